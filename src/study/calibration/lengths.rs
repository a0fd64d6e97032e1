//! Whether people's games take as many turns as those of the fitted bot.

use super::observed::Observed;
use crate::bots::encoding::Setup;
use crate::bots::{Agent, BotKind, BotSpec};
use crate::engine::End;
use crate::error::Result;
use crate::notation::Origin;
use crate::rules::Rules;
use crate::sim::live::{Lineup, LiveGame};
use crate::stats::{Estimate, normal_tail};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A table is simulated so many times for each of its real games, up to the limit.
const SIMULATED_FOR_EACH: usize = 100;
const MOST_SIMULATED: usize = 5000;

pub(crate) struct Lengths {
    pub real: Estimate,
    /// The mean at the same tables.
    pub simulated: f64,
    /// Of the test that the two are equal.
    pub p_value: f64,
    /// The bots that could not be played again, each with the one that took its place.
    pub stand_ins: BTreeSet<(String, String)>,
}

/// A record names its bots only by their labels, and must start no program. Search would take too long.
fn bot_called(label: &str, rules: &Rules) -> Option<Agent> {
    let spec = BotSpec::parse(label, Path::new(""), &rules.options, rules.players).ok()?;
    match spec.kind {
        kind if kind.is_users_own() => None,
        BotKind::Mcts => Agent::named("network", rules).ok(),
        _ => Agent::of_spec(&spec, rules).ok(),
    }
}

impl Lengths {
    /// `None` if no game was won. `fitted` plays the people's seats.
    pub(super) fn of(games: &[Observed], fitted: &str, interrupt: &AtomicBool) -> Result<Option<Self>> {
        let mut tables: Vec<(&Observed, Vec<f64>)> = Vec::new();
        for (game, length) in games.iter().filter_map(|game| Some((game, f64::from(game.length?)))) {
            let is_same = |it: &Observed| {
                (it.people, &it.bots, it.rules.players, &it.rules.options)
                    == (game.people, &game.bots, game.rules.players, &game.rules.options)
            };
            match tables.iter_mut().find(|(table, _)| is_same(table)) {
                Some((_, lengths)) => lengths.push(length),
                None => tables.push((game, vec![length])),
            }
        }
        let (mut real, mut expected, mut variance, mut stand_ins) = (Vec::new(), 0.0, 0.0, BTreeSet::new());
        for (table, lengths) in tables {
            let person = Agent { label: "the fitted bot".into(), ..Agent::named(fitted, &table.rules)? };
            let agents = (0..table.rules.players).map(|seat| {
                let label = table.bots.get(seat).map_or("an unnamed bot", String::as_str);
                if table.people.has(seat) {
                    return person.clone();
                }
                let bot = bot_called(label, &table.rules).unwrap_or_else(|| person.clone());
                stand_ins.extend((bot.label != label).then(|| (label.to_owned(), bot.label.clone())));
                bot
            });
            let games = (SIMULATED_FOR_EACH * lengths.len()).min(MOST_SIMULATED);
            let simulated = simulate(&table.rules, agents.collect(), games, interrupt)?;
            let (count, samples) = (lengths.len() as f64, simulated.len() as f64);
            let Some(mean) = Estimate::of_values(&simulated).value.filter(|_| samples > 1.0) else {
                continue;
            };
            let spread = simulated.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (samples - 1.0);
            (expected, variance) =
                (expected + count * mean, variance + spread * count * (1.0 + count / samples));
            real.extend(lengths);
        }
        let gap = (real.iter().sum::<f64>() - expected).abs();
        let p_value = if gap == 0.0 { 1.0 } else { 2.0 * normal_tail(gap / variance.sqrt()) };
        let simulated = expected / real.len() as f64;
        Ok((!real.is_empty()).then(|| Self {
            real: Estimate::of_values(&real),
            simulated,
            p_value,
            stand_ins,
        }))
    }
}

/// The turns of those games that are won. `agents` are by seat.
fn simulate(rules: &Rules, agents: Vec<Agent>, games: usize, interrupt: &AtomicBool) -> Result<Vec<f64>> {
    let lineup = Arc::new(Lineup { setup: Setup::of(rules.clone()), agents });
    let (mut live, mut lengths) = (LiveGame::blank(&lineup), Vec::new());
    for game in 0..games as u64 {
        let in_order = std::array::from_fn(|seat| seat as u8);
        live.deal(&lineup, Origin { game, ..Origin::default() }, in_order, interrupt)?;
        let table = &live.play.state.public;
        lengths.extend((table.end == Some(End::Won)).then_some(f64::from(table.turns)));
    }
    Ok(lengths)
}
