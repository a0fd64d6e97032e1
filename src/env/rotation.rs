//! Who plays in which seat, from game to game.

use crate::bots::encoding::Setup;
use crate::bots::{Agent, BotSpec, FunctionBot, Supplies};
use crate::cards::MAX_SEATS;
use crate::error::{Result, refuse};
use crate::input::{counted, fold, quoted};
use crate::random::{Purpose, Seed};
use crate::rules::Rules;
use crate::sim::live::{Lineup, Seated};
use crate::sim::{Seating, SeatingChart};
use std::path::Path;
use std::sync::Arc;

/// A seat notes its agent in a byte.
const MOST_AGENTS: usize = 256;

/// Bots as `--bots` names them, with weights. One of them is drawn for each game.
pub type Mixture = Vec<(String, f64)>;

/// The bots of a table.
#[derive(Clone, Default)]
pub struct Roster {
    /// One for each seat or team that bots play. The last fills the rest.
    pub bots: Vec<Mixture>,
    /// For the caller's partners, which may be `self`. By default they are like the last of `bots`.
    pub partner: Option<Mixture>,
    /// Those that are named as `@NAME`.
    pub functions: Vec<FunctionBot>,
}

impl Roster {
    /// With one bot for each place.
    pub fn of(names: &[&str]) -> Self {
        Self { bots: names.iter().map(|&name| vec![(name.into(), 1.0)]).collect(), ..Self::default() }
    }
}

/// Positions in the lineup, with their weights.
pub(super) type Place = Vec<(u8, f64)>;
/// `None` is the caller.
type Candidates = Vec<(Option<BotSpec>, f64)>;

pub(super) struct Rotation {
    pub lineup: Arc<Lineup>,
    /// First one for each entry, then the entries' partners.
    pub places: Vec<Place>,
}

impl Rotation {
    pub fn of_caller(setup: &Arc<Setup>) -> Result<Self> {
        Self::new(setup, &vec![vec![(None, 1.0)]; setup.rules.players])
    }

    pub fn of_bots(setup: &Arc<Setup>, roster: &Roster) -> Result<Self> {
        let rules = &setup.rules;
        let entries = fill("bot", roster, rules.sides, rules)?;
        Self::new(setup, &Vec::from_iter(entries.into_iter().cycle().take(rules.players)))
    }

    /// The caller is entry 0.
    pub fn against(setup: &Arc<Setup>, roster: &Roster) -> Result<Self> {
        let rules = &setup.rules;
        let others = fill("opponent", roster, rules.sides - 1, rules)?;
        let partner = match roster.partner.as_deref() {
            Some([(name, _)]) if fold(name) == "self" => vec![(None, 1.0)],
            Some(mixture) => find(mixture, roster, rules)?,
            None => others[others.len() - 1].clone(),
        };
        let mut places = Vec::from_iter([partner].into_iter().chain(others).cycle().take(rules.players));
        places[0] = vec![(None, 1.0)];
        Self::new(setup, &places)
    }

    fn new(setup: &Arc<Setup>, places: &[Candidates]) -> Result<Self> {
        let mut specs = Vec::<&Option<BotSpec>>::new();
        let mut position_of = |spec| {
            // Each seat of a program is a process, and is counted as one.
            let known = specs
                .iter()
                .position(|&known| known == spec && known.as_ref().is_none_or(|it| it.command.is_empty()));
            specs.extend(known.is_none().then_some(spec));
            known.unwrap_or(specs.len() - 1) as u8
        };
        let places = places
            .iter()
            .map(|place| place.iter().map(|(spec, weight)| (position_of(spec), *weight)).collect())
            .collect();
        if specs.len() > MOST_AGENTS {
            refuse!(
                "{} different bots are above the limit of {}; name fewer",
                specs.len() - 1,
                MOST_AGENTS - 1
            );
        }
        Ok(Self { lineup: lineup_of(setup, specs)?, places })
    }

    /// For this game of a run.
    pub fn seat(&self, seed: u64, game: u64) -> Seated {
        let (root, rules) = (Seed::for_play(seed), &self.lineup.setup.rules);
        let (players, sides) = (rules.players, rules.sides);
        let entries = SeatingChart::at_game(Seating::Rotate, root, sides, game).entries_of(game);
        // Partners take turns at being their entry's first.
        let turned =
            if rules.has_teams() { ((game - game % sides as u64) % players as u64) as usize } else { 0 };
        let mut seated = [0; MAX_SEATS];
        for (seat, position) in seated.iter_mut().enumerate().take(players) {
            let (team, entry) = (rules.team_of(seat), usize::from(entries[rules.team_of(seat)]));
            let first = seat - team + turned;
            *position = match &self.places[entry + if first < players { first } else { first - players }][..]
            {
                [(only, _)] => *only,
                several => {
                    draw(several, root.deal(game).deal(entry as u64).stream(Purpose::Opponents).unit())
                }
            };
        }
        seated
    }
}

pub(super) fn lineup_of<'s>(
    setup: &Arc<Setup>,
    specs: impl IntoIterator<Item = &'s Option<BotSpec>>,
) -> Result<Arc<Lineup>> {
    let supplies = &mut Supplies::default();
    let agents = specs.into_iter().map(|spec| match spec {
        Some(spec) => Agent::new(spec, supplies, &setup.rules),
        None => Ok(Agent::caller("caller")),
    });
    Ok(Arc::new(Lineup { agents: agents.collect::<Result<_>>()?, setup: setup.clone() }))
}

fn draw(place: &[(u8, f64)], quantile: f64) -> u8 {
    let mut left = quantile * place.iter().map(|(_, weight)| weight).sum::<f64>();
    let is_drawn = |(_, weight): &&(u8, f64)| {
        left -= weight;
        left < 0.0
    };
    place.iter().find(is_drawn).unwrap_or(&place[0]).0
}

fn find(mixture: &[(String, f64)], roster: &Roster, rules: &Rules) -> Result<Candidates> {
    let mut candidates = Vec::new();
    for (name, weight) in mixture {
        let mut spec = BotSpec::parse(name, Path::new(""), &rules.options, rules.players)?;
        if !(weight.is_finite() && *weight >= 0.0) {
            refuse!("the weight of {} is {weight}; give a number of at least 0", quoted(&spec.label));
        }
        spec.supply(&roster.functions);
        candidates.extend((*weight > 0.0).then_some((Some(spec), *weight)));
    }
    if candidates.is_empty() {
        refuse!("no bot of a mixture has a weight above 0; give at least one");
    }
    Ok(candidates)
}

/// The last one fills the rest.
fn fill(what: &str, roster: &Roster, room: usize, rules: &Rules) -> Result<Vec<Candidates>> {
    let mut specs =
        roster.bots.iter().map(|mixture| find(mixture, roster, rules)).collect::<Result<Vec<_>>>()?;
    let Some(last) = specs.last().cloned() else {
        refuse!("the list of {what}s is empty; name at least one")
    };
    if specs.len() > room {
        let (side, fix) = match rules.has_teams() {
            true => ("team", "name one for each team"),
            false => ("seat", "name fewer, or raise the number of players"),
        };
        let side = if room < rules.sides { format!("other {side}") } else { side.to_owned() };
        refuse!("{} {what}s do not fit {}; {fix}", specs.len(), counted(room as u64, &side));
    }
    specs.resize(room, last);
    Ok(specs)
}
