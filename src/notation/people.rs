//! What a record holds about the people who played: their seats, and how long they took.

use serde::{Deserialize, Serialize};

/// In a record's `bots`: a person in the browser.
#[cfg(any(test, feature = "browser"))]
pub(crate) const PERSON: &str = "person";
/// The same at the terminal, where calls of UNO are made for them.
pub(crate) const TERMINAL_USER: &str = "you";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct People {
    pub seats: Vec<usize>,
    /// For each decision in order, if it was timed.
    pub seconds: Vec<Option<f64>>,
    pub forced: Vec<ForcedMove>,
}

/// The turn, the seat and the seconds of a move that a person had no choice about.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ForcedMove(pub u32, pub usize, pub f64);
