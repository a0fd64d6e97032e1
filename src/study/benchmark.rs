//! A fixed suite of games, on which any bot gets one score. A suite never changes: a new one gets a new name.

use super::Controls;
use crate::bots::{Agent, BotSpec, FunctionBot};
use crate::error::{Error, Result};
use crate::input::Node;
use crate::random::Seed;
use crate::rules::{Options, Rules};
use crate::sim::{Plan, Seating, Table};
use crate::stats::Estimate;
use serde::Deserialize;
use std::path::Path;

const SUITE: &str = "v1";
const RULE_SETS: &str = include_str!("benchmark-v1.jsonl");
const OPPONENTS: [&str; 2] = ["greedy", "network:network=general-2:name=general-2"];
/// For each cell. Every table size divides it.
pub(crate) const BENCHMARK_GAMES: u64 = 12_000;

#[derive(Deserialize)]
struct RuleSet {
    name: String,
    players: usize,
    rules: serde_json::Value,
}

/// How a bot has done on the suite.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Benchmark {
    /// The suite's name.
    pub suite: &'static str,
    /// The bot's.
    pub bot: String,
    /// One for each rule set and opponent.
    pub cells: Vec<Cell>,
    /// The mean of the cells' multiples.
    pub score: Estimate,
}

/// The bot among copies of one opponent, under one rule set.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Cell {
    pub rules: String,
    pub players: usize,
    pub opponent: String,
    pub wins: u64,
    pub win_rate: Estimate,
    /// The win rate, as a multiple of the fair share.
    pub multiple: Estimate,
}

impl Benchmark {
    /// `games` are for each cell.
    pub(crate) fn play(
        bot: &str,
        functions: &[FunctionBot],
        games: u64,
        controls: &Controls,
    ) -> Result<Self> {
        let (mut cells, mut label) = (Vec::new(), String::new());
        let all = games * (RULE_SETS.lines().count() * OPPONENTS.len()) as u64;
        for line in RULE_SETS.lines() {
            let RuleSet { name, players, rules } =
                serde_json::from_str(line).map_err(|it| Error::new(it.to_string()))?;
            let rules = Rules::compile(Options::from_table(&Node::from_json(&rules)?)?, players)?;
            let mut spec = BotSpec::parse(bot, Path::new(""), &rules.options, players)?;
            spec.supply(functions);
            let own = Agent::of_spec(&spec, &rules)?;
            for opponent in OPPONENTS {
                (controls.progress)(games * cells.len() as u64, all);
                let mut agents = vec![Agent::named(opponent, &rules)?; rules.sides];
                let opponent = std::mem::replace(&mut agents[0], own.clone()).label;
                // Each cell has deals of its own, so that their errors are independent.
                let plan = Plan::new(
                    Seed::for_benchmark(cells.len() as u64),
                    vec![Table::new(rules.clone(), agents, Seating::Rotate)],
                );
                let totals = plan.totals(0..games, controls.pool, controls.interrupt);
                let (wins, win_rate) =
                    totals.map_err(|error| error.at(format!("{name} at {players} seats")))?.tables[0]
                        .entry(0);
                let multiple = win_rate.map(|rate| rate * rules.sides as f64);
                cells.push(Cell { rules: name.clone(), players, opponent, wins, win_rate, multiple });
            }
            label = spec.label;
        }
        let score = mean(cells.iter().map(|cell| cell.multiple));
        Ok(Self { suite: SUITE, bot: label, cells, score })
    }
}

/// Of independent estimates.
fn mean(all: impl ExactSizeIterator<Item = Estimate> + Clone) -> Estimate {
    let count = all.len() as f64;
    let value = all.clone().filter_map(|it| it.value).sum::<f64>() / count;
    let squares: Option<f64> = all.clone().map(|it| it.margin().map(|margin| margin * margin)).sum();
    let interval = squares
        .map(|squares| squares.sqrt() / count)
        .map(|margin| ((value - margin).max(0.0), value + margin));
    Estimate { value: Some(value), interval, games: all.map(|it| it.games).sum() }
}
