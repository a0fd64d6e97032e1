//! The bots of a table, and asking one.

use crate::bots::registry::{Maker, Supplies};
use crate::bots::{Advice, BotSpec, Context, Kind, Never, Policy, Strategy};
use crate::cards::Choice;
use crate::engine::{Attention, Legal, View};
use crate::error::{Error, Result, refuse};
use crate::input::{counted, fold, quoted};
use crate::rules::Rules;
use crate::sim::offered;
use std::path::Path;
use std::sync::Arc;

/// Every game runs its own copy of an external bot, which takes three file descriptors. Some systems allow 256.
pub(super) const MOST_PROGRAMS: usize = 64;

/// A bot's state in one game. A bot without memory has none.
pub(super) type Instance = Option<Box<dyn Strategy + Send>>;

/// A bot that is ready for one rule set.
pub(super) struct Contestant {
    pub spec: BotSpec,
    pub attention: Attention,
    never: Never,
    maker: Maker,
}

impl Contestant {
    pub fn find(name: &str, rules: &Rules) -> Result<BotSpec> {
        BotSpec::parse(name, Path::new(""), &rules.options, rules.players)
    }

    pub fn new(spec: BotSpec, supplies: &mut Supplies, rules: &Rules) -> Result<Self> {
        let maker =
            spec.maker(supplies, rules).map_err(|error| error.at(format!("bot {}", quoted(&spec.label))))?;
        Ok(Self { never: Never::from_names(&spec.never)?, attention: spec.attention(), maker, spec })
    }

    #[inline(always)]
    pub fn policy(&self) -> Option<&Policy> {
        if let Maker::Policy(policy) = &self.maker { Some(policy) } else { None }
    }

    /// Whether its policy is all there is to it, under basic rules.
    pub fn is_plain(&self) -> bool {
        self.policy().is_some() && self.never == Never::default() && self.attention.forget_uno == 0.0
    }

    pub fn instance(&self, rules: &Rules) -> Instance {
        self.maker.instance(rules)
    }

    /// Whether one decision can take long enough for the user to interrupt it.
    pub fn may_take_long(&self) -> bool {
        matches!(self.spec.kind, Kind::Mcts | Kind::External)
    }

    pub fn failed(&self, seat: usize, error: Error) -> Error {
        error.at(format!("bot {} in seat {seat} failed", quoted(&self.spec.label)))
    }

    /// Chooses as it would in a run. With `advice`, it also adds what it thinks to that list.
    #[inline]
    pub fn choose(
        &self,
        instance: &mut Instance,
        view: &View,
        legal: Legal,
        context: &mut Context,
        advice: Option<&mut Vec<Advice>>,
    ) -> Result<Choice> {
        let legal = offered(self.never, self.attention.notice_jump as f32, context.stream, view, legal);
        let actions = legal.named_by(view.rules.ranks);
        let choice = match (&self.maker, instance) {
            (Maker::Policy(policy), _) => policy.choose(view, legal, context.stream),
            (_, Some(bot)) if legal.choices.has_several() => {
                let answer = match advice {
                    Some(_) => bot.advise(view, actions, context),
                    None => bot.decide(view, actions, context).map(Advice::new),
                };
                // A bot that was cut short has not played its real game.
                if context.is_cancelled() {
                    return Err(Error::interrupted("interrupted"));
                }
                let answer = answer.map_err(|error| self.failed(view.seat, error))?;
                let illegal = || Error::new(format!("it chose the illegal action `{}`", answer.action));
                let choice =
                    actions.choice_of(answer.action).ok_or_else(|| self.failed(view.seat, illegal()))?;
                advice.into_iter().for_each(|list| list.push(answer.clone()));
                return Ok(choice);
            }
            _ => legal.choices.first(),
        };
        advice.into_iter().for_each(|list| list.push(Advice::new(actions.action(choice))));
        Ok(choice)
    }
}

/// Who plays, by place: first one for each entry, then the entries' partners. `None` is the caller.
pub(super) struct Lineup(pub Vec<Option<Contestant>>);

impl Lineup {
    pub fn of_specs(specs: Vec<Option<BotSpec>>, rules: &Rules) -> Result<Arc<Self>> {
        let supplies = &mut Supplies::default();
        let places = specs.into_iter().map(|spec| spec.map(|spec| Contestant::new(spec, supplies, rules)));
        Ok(Arc::new(Self(places.map(Option::transpose).collect::<Result<_>>()?)))
    }

    pub fn of_caller(rules: &Rules) -> Arc<Self> {
        Arc::new(Self((0..rules.players).map(|_| None).collect()))
    }

    /// As `--bots` names them.
    pub fn of_bots(names: &[String], rules: &Rules) -> Result<Arc<Self>> {
        let entries = fill("bot", names, rules.sides, rules)?;
        Self::of_specs(entries.into_iter().map(Some).cycle().take(rules.players).collect(), rules)
    }

    /// The caller is entry 0. Its partners are `partner`, which may be `self`, or else the last opponent.
    pub fn against(opponents: &[String], partner: Option<&str>, rules: &Rules) -> Result<Arc<Self>> {
        let others = fill("opponent", opponents, rules.sides - 1, rules)?;
        let partner = match partner {
            Some(name) if fold(name) == "self" => None,
            Some(name) => Some(Contestant::find(name, rules)?),
            None => others.last().cloned(),
        };
        let entries = std::iter::once(partner).chain(others.into_iter().map(Some));
        let mut places: Vec<_> = entries.cycle().take(rules.players).collect();
        places[0] = None;
        Self::of_specs(places, rules)
    }

    pub fn bots(&self) -> impl Iterator<Item = &Contestant> {
        self.0.iter().flatten()
    }

    pub fn may_take_long(&self) -> bool {
        self.bots().any(Contestant::may_take_long)
    }

    pub fn programs(&self) -> usize {
        self.bots().filter(|bot| bot.spec.kind == Kind::External).count()
    }

    /// How many games to play at once unless the caller says, so that its own files find room too.
    pub fn usual_tables(&self) -> usize {
        (MOST_PROGRAMS / 2).checked_div(self.programs()).unwrap_or(usize::MAX)
    }
}

/// The last one fills the rest.
fn fill(what: &str, names: &[String], room: usize, rules: &Rules) -> Result<Vec<BotSpec>> {
    let mut specs = names.iter().map(|name| Contestant::find(name, rules)).collect::<Result<Vec<_>>>()?;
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
