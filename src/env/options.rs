//! The settings of a batch of games.

use crate::cards::MAX_SEATS;
use crate::error::Error;
use crate::input::{count, limits};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// How an [`Env`](super::Env) is set up.
#[derive(Clone, Serialize, Deserialize)]
pub struct EnvOptions {
    /// Games at once. Row `r` plays the games `r`, `r + size`, `r + 2 × size` and so on.
    pub size: usize,
    /// All cores by default.
    pub threads: Option<usize>,
    /// Whether steps have the hidden state.
    pub hidden_state: bool,
    /// Whether steps have the records of the games that ended.
    pub records: bool,
    /// Whether an illegal action ends its game, instead of being refused.
    pub illegal_loses: bool,
    /// If given, only the games below this number are played, and the caller's wins are counted.
    pub games: Option<u64>,
}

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
    /// The number of one game of a run.
    Game,
    Worlds,
}

impl Number {
    pub(super) fn range(self) -> RangeInclusive<u64> {
        match self {
            Self::Seed => 0..=u64::MAX,
            Self::Players => 2..=MAX_SEATS as u64,
            Self::Games => 1..=limits::GAMES,
            Self::Threads => 1..=limits::THREADS,
            Self::Game => 0..=limits::GAMES - 1,
            Self::Worlds => 0..=1 << 16,
            Self::Batch => 1..=1 << 18,
        }
    }

    /// Reads it as a flag would. `name` begins the error.
    pub fn read(self, name: &str, text: &str) -> Result<u64, Error> {
        count(text, self.range()).map_err(|error| error.at(name))
    }
}
