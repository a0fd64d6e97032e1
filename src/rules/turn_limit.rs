//! The option `max_turns`: a number, or a limit that keeps ahead of a match.

use super::value::{Bounded, OptionValue};
use crate::error::Result;
use crate::input::{Node, fold};
use serde::{Serialize, Serializer};

type Turns = Bounded<1, 1_000_000>;

const AUTO: &str = "auto";
/// Keeps the turns of a deal's games within 32 bits.
const LONGEST_MATCH: u32 = 100_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TurnLimit {
    /// The limit before any round has scored.
    pub turns: u32,
    /// Whether it rises with each round that scores.
    pub is_auto: bool,
}

impl TurnLimit {
    pub const AUTO: Self = Self { turns: 10_000, is_auto: true };

    /// The limit once a round has scored at this turn. Rules that stop scoring then cost at most twice what was
    /// played until then, and a long match can afford a freak round.
    #[inline(always)]
    pub fn after(self, scored_at: u32) -> u32 {
        if self.is_auto { (self.turns + 2 * scored_at).min(LONGEST_MATCH) } else { self.turns }
    }
}

impl OptionValue for TurnLimit {
    fn read(node: &Node) -> Result<Self> {
        if fold(node.text()?) == AUTO {
            return Ok(Self::AUTO);
        }
        let turns = Turns::read(node).map_err(|error| error.advise("`auto` gives a match what it needs."))?;
        Ok(Self { turns: turns.0, is_auto: false })
    }

    fn values() -> Vec<String> {
        [vec![AUTO.into()], Turns::values()].concat()
    }
}

impl Serialize for TurnLimit {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        if self.is_auto { AUTO.serialize(serializer) } else { self.turns.serialize(serializer) }
    }
}
