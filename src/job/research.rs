//! The benchmark, and rule sets to train on.

use super::Monitor;
use crate::bots::FunctionBot;
use crate::error::Result;
use crate::random::{Purpose, Seed};
use crate::rules::Rules;
use crate::sim::{default_threads, thread_pool};
use crate::study::benchmark::{BENCHMARK_GAMES, Benchmark};
use crate::study::tune::any_rules;

/// Plays the benchmark with a bot, which may be one of the `functions`. `games` are for each cell.
pub fn benchmark(
    bot: &str,
    functions: &[FunctionBot],
    games: Option<u64>,
    threads: Option<usize>,
    monitor: &Monitor,
) -> Result<Benchmark> {
    let pool = thread_pool(threads.unwrap_or_else(default_threads))?;
    monitor.tell(&[]);
    Benchmark::play(bot, functions, games.unwrap_or(BENCHMARK_GAMES), &monitor.controls(&pool))
}

/// A rule set from the distribution that the general network was trained on.
pub fn random_rules(seed: u64) -> Rules {
    any_rules(&mut Seed::for_play(seed).stream(Purpose::Rules))
}
