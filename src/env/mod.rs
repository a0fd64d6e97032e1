//! Games for learners: one that owns its rules, its numbers for a network, batches of games, and data sets.
//!
//! A game is kept as its origin and its actions. Records, copies with other hidden cards, a bot's advice and
//! saved games all come from playing those again.

mod batch;
mod chance;
mod encoding;
mod features;
mod game;
mod lineup;
mod live_game;
mod memory;
mod options;
mod play;
mod prefetch;
mod resample;
mod samples;
mod saved;
mod setup;
mod step;
mod thread_pool;
mod trail;

#[cfg(unix)]
pub use crate::bots::external::watchdog::leave_parents_bots;
pub use batch::Env;
pub use encoding::Encoding;
pub use game::OwnedGame;
pub(crate) use lineup::Lineup;
pub(crate) use live_game::LiveGame;
pub use options::{EnvOptions, Number};
pub use samples::{Chunk, Samples};
pub use setup::Setup;
pub use step::{Endings, Step};

#[cfg(test)]
mod tests;
