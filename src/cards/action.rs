//! What a seat can do.

use super::{Card, Color};
use serde::{Serialize, Serializer};
use std::fmt;

/// One thing that a seat can do. It parses from and prints as in records: `r-5`, `blue`, `seat-2`, `draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Play this card, or discard it if that is what is asked.
    Card(Card),
    /// Name this color.
    Color(Color),
    /// Exchange hands with this seat, or make it draw.
    Seat(usize),
    /// Draw instead of playing.
    Draw,
    /// Take the attack.
    Accept,
    /// Lay no more cards, or do not jump in.
    Pass,
    /// Challenge a +4.
    Challenge,
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Card(card) => card.fmt(f),
            Self::Color(color) => color.fmt(f),
            Self::Seat(seat) => write!(f, "seat-{seat}"),
            Self::Draw => f.write_str("draw"),
            Self::Accept => f.write_str("accept"),
            Self::Pass => f.write_str("pass"),
            Self::Challenge => f.write_str("challenge"),
        }
    }
}
