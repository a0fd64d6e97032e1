//! What a seat can do.

use super::{Card, Color};
use serde::{Serialize, Serializer};

/// One thing that a seat can do. It parses from and prints as in records: `r-5`, `blue`, `seat-2`, `draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Action {
    /// Play this card, or do with it what is asked.
    Card(Card),
    /// Name this color.
    Color(Color),
    /// Choose this seat, as to exchange hands with it or to make it draw.
    #[display("seat-{_0}")]
    Seat(usize),
    /// Draw instead of playing.
    Draw,
    /// Take the attack.
    Accept,
    /// Lay or pick no more cards, or do not jump in.
    Pass,
    /// Challenge a +4.
    Challenge,
    /// Take this option of a script's `choose`, counted from 1.
    #[display("option-{_0}")]
    Option(usize),
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
