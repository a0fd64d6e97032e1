//! Running a batch of games from Rust.

use super::{Plan, Seating, Table, default_threads, thread_pool};
use crate::bots::{Agent, Strategy};
use crate::error::{Error, refuse};
use crate::input::counted;
use crate::random::Seed;
use crate::rules::Rules;
use crate::stats::{Estimate, FairShares, Metric, Tally, Topics};
use std::sync::atomic::AtomicBool;

/// A bot for one seat or team of a [`Batch`].
#[derive(Clone)]
pub struct Bot(Source);

#[derive(Clone)]
enum Source {
    Name(String),
    Custom(Agent),
}

impl Bot {
    /// A bot as `--bots` names it: `greedy`, `mcts:iterations=500` or the path of a strategy file.
    /// The name is checked when the batch runs.
    pub fn named(name: &str) -> Self {
        Self(Source::Name(name.to_owned()))
    }

    /// A bot of your own. `make` is called once for each worker thread and seat.
    pub fn custom<S: Strategy + 'static>(name: &str, make: impl Fn() -> S + Send + Sync + 'static) -> Self {
        Self(Source::Custom(Agent::custom(name, make)))
    }
}

/// Many games between the same bots, with the seats rotated. They are the games that `unolab run` plays.
#[derive(Clone)]
#[must_use]
pub struct Batch {
    rules: Rules,
    bots: Vec<Bot>,
    games: u64,
    seed: u64,
    threads: usize,
}

impl Batch {
    /// One bot for each seat, or with teams for each team. By default 100,000 games from seed 0, on all cores.
    pub fn new(rules: &Rules, bots: impl IntoIterator<Item = Bot>) -> Self {
        Self {
            rules: rules.clone(),
            bots: bots.into_iter().collect(),
            games: 100_000,
            seed: 0,
            threads: default_threads(),
        }
    }

    /// Sets the number of games.
    pub fn games(self, games: u64) -> Self {
        Self { games, ..self }
    }

    /// Sets the seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of threads, which changes no result.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Plays the games.
    pub fn run(&self) -> Result<Results, Error> {
        let (sides, side) = (self.rules.sides, if self.rules.has_teams() { "team" } else { "seat" });
        if self.bots.len() != sides {
            let bots = counted(self.bots.len() as u64, "bot");
            refuse!("the rules have {sides} {side}s, but the batch has {bots}; give one for each {side}");
        }
        let agents = self.bots.iter().map(|bot| match &bot.0 {
            Source::Name(name) => Agent::named(name, &self.rules),
            Source::Custom(agent) => Ok(agent.clone()),
        });
        let table = Table::new(self.rules.clone(), agents.collect::<Result<_, _>>()?, Seating::Rotate);
        let plan = Plan { all_stats: true, ..Plan::new(Seed::for_play(self.seed), vec![table]) };
        let mut totals = plan.totals(0..self.games, &thread_pool(self.threads)?, &AtomicBool::new(false))?;
        let tally = totals.tables.pop().unwrap_or_default();
        Ok(Results { shares: FairShares::new(&self.rules, &tally, false), tally, topics: plan.topics })
    }
}

/// What a [`Batch`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    tally: Tally,
    shares: FairShares,
    topics: Topics,
}

impl Results {
    /// The share of all games won by the bot at position `entry` of the list.
    pub fn win_rate(&self, entry: usize) -> Estimate {
        self.tally.entry(entry).1
    }

    /// An estimated metric of a run's `summary.csv`, such as `turns_mean`.
    pub fn metric(&self, name: &str) -> Option<Estimate> {
        Metric::named(name)
            .filter(|metric| !metric.is_skill && self.topics.covers(metric.needs))
            .map(|metric| self.tally.metric(metric, &self.shares))
    }
}
