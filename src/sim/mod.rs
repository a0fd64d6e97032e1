//! Plays many games: settings, seating, the workers and the runner that commits their blocks in order.

mod ahead;
mod batch;
mod block_size;
mod extras;
mod forfeit;
pub(crate) mod live;
mod loops;
mod plan;
mod referee;
mod rows;
mod runner;
mod seating;
mod settings;
mod thinning;
mod totals;
mod worker;
mod worker_state;

pub use batch::{Batch, Bot, Results};
pub(crate) use forfeit::Forfeits;
pub(crate) use plan::{Plan, Table, csv_text};
pub(crate) use rows::{PlayedGame, games_header};
pub(crate) use runner::{Schedule, Shard, default_threads, run, thread_pool};
pub(crate) use seating::{Seating, SeatingChart};
pub(crate) use settings::{OnFault, Question, Role, Settings, Stop, TableSpec, Variant};
pub(crate) use thinning::{deals_within, stride_of};
pub(crate) use totals::Totals;
pub(crate) use worker::{Block, play_one_game};

/// Rises whenever a seed gives other games than before. Runs with different ones cannot be joined.
pub(crate) const PLAY_VERSION: u32 = 1;

#[cfg(test)]
mod secrecy_tests;
#[cfg(test)]
mod tests;
