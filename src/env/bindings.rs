pub use super::batch::Env;
pub use super::options::EnvOptions;
pub use super::samples::{Chunk, Samples};
pub use super::setup::Setup;
pub use super::step::{Endings, Step};
#[cfg(unix)]
pub use crate::bots::external::watchdog::leave_parents_bots;

use crate::cards::MAX_SEATS;
use crate::error::Error;
use crate::input::{count, limits};
use std::ops::RangeInclusive;

/// The kinds of whole number that a caller gives.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Number {
    Seed,
    Players,
    Games,
    Threads,
    /// Games at once, or rows of a chunk.
    Batch,
}

impl Number {
    pub(super) fn range(self) -> RangeInclusive<u64> {
        match self {
            Self::Seed => 0..=u64::MAX,
            Self::Players => 2..=MAX_SEATS as u64,
            Self::Games => 1..=limits::GAMES,
            Self::Threads => 1..=limits::THREADS,
            Self::Batch => 1..=1 << 18,
        }
    }

    /// Reads it as a flag would. `name` begins the error.
    pub fn read(self, name: &str, text: &str) -> Result<u64, Error> {
        count(text, self.range()).map_err(|error| error.at(name))
    }
}

/// Whether the command line would end with status 2.
pub fn is_bad_input(error: &Error) -> bool {
    error.exit_status() == 2
}
