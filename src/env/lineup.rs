//! Who plays at a table, and in which seat.

use crate::bots::{Agent, BotSpec, Supplies};
use crate::error::{Result, refuse};
use crate::input::{counted, fold};
use crate::random::Seed;
use crate::rules::Rules;
use crate::sim::{Seating, SeatingChart};
use std::path::Path;
use std::sync::Arc;

/// Every game runs its own copy of an external bot, which takes three file descriptors. Some systems allow 256.
pub(super) const MOST_PROGRAMS: usize = 64;

pub(crate) struct Lineup {
    /// First one for each entry, then the entries' partners.
    pub agents: Vec<Agent>,
    pub seating: Seating,
}

impl Lineup {
    /// `None` is the caller.
    pub(super) fn of_specs(specs: Vec<Option<BotSpec>>, rules: &Rules) -> Result<Arc<Self>> {
        let supplies = &mut Supplies::default();
        let agents = specs.iter().map(|spec| match spec {
            Some(spec) => Agent::new(spec, supplies, rules),
            None => Ok(Agent::caller("caller")),
        });
        Ok(Arc::new(Self { agents: agents.collect::<Result<_>>()?, seating: Seating::Rotate }))
    }

    /// As `--bots` names them.
    pub(super) fn of_bots(names: &[String], rules: &Rules) -> Result<Arc<Self>> {
        let entries = fill("bot", names, rules.sides, rules)?;
        Self::of_specs(entries.into_iter().map(Some).cycle().take(rules.players).collect(), rules)
    }

    /// The caller is entry 0. Its partners are `partner`, which may be `self`, or else the last opponent.
    pub(super) fn against(opponents: &[String], partner: Option<&str>, rules: &Rules) -> Result<Arc<Self>> {
        let others = fill("opponent", opponents, rules.sides - 1, rules)?;
        let partner = match partner {
            Some(name) if fold(name) == "self" => None,
            Some(name) => Some(find(name, rules)?),
            None => others.last().cloned(),
        };
        let entries = std::iter::once(partner).chain(others.into_iter().map(Some));
        let mut places: Vec<_> = entries.cycle().take(rules.players).collect();
        places[0] = None;
        Self::of_specs(places, rules)
    }

    /// By seat: the position of its agent in this game of a run.
    pub(super) fn seat(&self, rules: &Rules, root: Seed, game: u64) -> impl Iterator<Item = u8> {
        let (players, sides) = (rules.players, rules.sides);
        let entries = SeatingChart::at_game(self.seating, root, sides, game).entries_of(game);
        // Partners take turns at being their entry's first.
        let turned =
            if rules.has_teams() { ((game - game % sides as u64) % players as u64) as usize } else { 0 };
        (0..players).map(move |seat| {
            let team = rules.team_of(seat);
            let first = seat - team + turned;
            (if first < players { first } else { first - players }) as u8 + entries[team]
        })
    }

    pub(super) fn may_take_long(&self) -> bool {
        self.agents.iter().any(Agent::may_take_long)
    }

    pub(super) fn programs(&self) -> usize {
        self.agents.iter().filter(|agent| agent.is_program()).count()
    }

    /// How many games to play at once unless the caller says, so that its own files find room too.
    pub(super) fn usual_tables(&self) -> usize {
        (MOST_PROGRAMS / 2).checked_div(self.programs()).unwrap_or(usize::MAX)
    }
}

fn find(name: &str, rules: &Rules) -> Result<BotSpec> {
    BotSpec::parse(name, Path::new(""), &rules.options, rules.players)
}

/// The last one fills the rest.
fn fill(what: &str, names: &[String], room: usize, rules: &Rules) -> Result<Vec<BotSpec>> {
    let mut specs = names.iter().map(|name| find(name, rules)).collect::<Result<Vec<_>>>()?;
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
