//! Verdicts on skill hold only as far as the steps of the ladder agree.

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

    pub fn of_change(self) -> &'static str {
        match self {
            AllUp => "the reward for skill rises at every step",
            AllDown => "the reward for skill falls at every step",
            Opposed => "there is no verdict on the change in skill, since the steps disagree",
            Partial => "there is no verdict on the change in skill, since only some steps change clearly",
            AllNoise => "no step shows a clear change in the reward for skill",
        }
    }
}
