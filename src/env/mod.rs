//! Games for learners: one that owns its rules, its numbers for a network, batches of games, and data sets.
//!
//! A game is kept as its origin and its actions. Records, copies with other hidden cards, a bot's advice and
//! saved games all come from playing those again.

mod advice;
mod batch;
mod chunk;
mod due;
mod explicit;
mod game;
mod options;
mod resample;
mod rotation;
mod sampler;
mod samples;
mod saved;
mod schedule;
mod self_play;
mod step;
mod thread_pool;
mod trail;
mod worlds;

pub use crate::bots::encoding::{Encoding, Setup};
#[cfg(unix)]
pub use crate::bots::external::watchdog::leave_parents_bots;
pub use crate::bots::{Answers, BotFunction, Decisions, FunctionBot, FunctionOptions, Position, Slot, Slots};
pub use batch::Env;
pub use chunk::Chunk;
pub use game::OwnedGame;
pub use options::{EnvOptions, Number};
pub use rotation::{Mixture, Roster};
pub use samples::Samples;
pub use self_play::SelfPlayOptions;
pub use step::{Endings, Step};
pub use worlds::Belief;

#[cfg(test)]
mod explicit_tests;
#[cfg(test)]
mod function_tests;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod world_tests;
