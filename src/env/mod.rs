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
mod memory;
mod options;
mod play;
mod prefetch;
mod resample;
mod samples;
mod saved;
mod setup;
mod step;
mod table;
mod thread_pool;
mod trail;

pub use encoding::Encoding;
pub use game::OwnedGame;

/// What the Python package needs beyond the library's interface.
pub mod bindings;

#[cfg(test)]
mod tests;
