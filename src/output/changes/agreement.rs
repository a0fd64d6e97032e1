//! That skill pays holds only as far as the steps of the ladder agree.

use Agreement::{AllDown, AllNoise, AllUp, Opposed, Partial};
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// What the steps say together, when each is clearly up, clearly down or within noise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::output) enum Agreement {
    AllUp,
    AllDown,
    Opposed,
    /// Some go one way, and the rest are within noise.
    Partial,
    AllNoise,
}

impl Agreement {
    pub fn of(sides: impl IntoIterator<Item = Ordering>) -> Self {
        let sides: Vec<Ordering> = sides.into_iter().collect();
        match [Greater, Less, Equal].map(|side| sides.contains(&side)) {
            [true, true, _] => Opposed,
            [false, false, _] => AllNoise,
            [_, _, true] => Partial,
            [true, ..] => AllUp,
            [false, ..] => AllDown,
        }
    }
}
