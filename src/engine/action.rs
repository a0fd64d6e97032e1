//! Actions, and a set of them in one word.

use super::Phase;
use crate::cards::{Card, Color, mask};
use crate::error::{Error, refuse};
use crate::input::{fold, quoted};
use std::fmt;
use std::str::FromStr;

// Inside the engine an action is the position of its bit. These four sit above the cards.
pub(crate) const DRAW: u8 = 60;
pub(crate) const ACCEPT: u8 = 61;
pub(crate) const PASS: u8 = 62;
pub(crate) const CHALLENGE: u8 = 63;

/// One thing that a seat can do. It parses from and prints as in records: `r-5`, `blue`, `seat-2`, `draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Play this card, or discard it if that is what is asked.
    Card(Card),
    /// Name this color.
    Color(Color),
    /// Exchange hands with this seat.
    Seat(usize),
    /// Draw instead of playing.
    Draw,
    /// Take the attack.
    Accept,
    /// Lay no more cards.
    Pass,
    /// Challenge a +4.
    Challenge,
}

/// The legal actions at one decision. Equal cards appear once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Actions {
    /// Says whether the bits are colors, seats or cards.
    pub(crate) phase: Phase,
    pub(crate) bits: u64,
}

impl Actions {
    /// How many there are.
    pub fn len(self) -> usize {
        self.bits.count_ones() as usize
    }

    /// True only once the game is over.
    pub fn is_empty(self) -> bool {
        self.bits == 0
    }

    /// Whether `action` is one of them.
    pub fn contains(self, action: Action) -> bool {
        self.bit_of(action).is_some()
    }

    /// The actions in a fixed order, cards first.
    pub fn iter(self) -> impl Iterator<Item = Action> {
        mask::bits(self.bits).map(move |bit| self.action(bit))
    }

    #[inline(always)]
    pub(crate) fn cards(self) -> u64 {
        if self.phase.asks_color() || self.phase == Phase::Swap { 0 } else { self.bits & mask::CARDS }
    }

    pub(crate) fn action(self, bit: u8) -> Action {
        match bit {
            _ if self.phase.asks_color() => Action::Color(Color::from_index(bit)),
            _ if self.phase == Phase::Swap => Action::Seat(bit.into()),
            DRAW => Action::Draw,
            ACCEPT => Action::Accept,
            PASS => Action::Pass,
            CHALLENGE => Action::Challenge,
            _ => Action::Card(Card::from_index(bit)),
        }
    }

    pub(crate) fn bit_of(self, action: Action) -> Option<u8> {
        mask::bits(self.bits).find(|&bit| self.action(bit) == action)
    }
}

impl fmt::Display for Actions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(|action| action.to_string()).collect::<Vec<_>>().join(", "))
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

impl FromStr for Action {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = fold(text);
        let seat = || name.strip_prefix("seat")?.trim_start_matches('_').parse().ok().map(Self::Seat);
        let action = match name.as_str() {
            "draw" => Some(Self::Draw),
            "accept" => Some(Self::Accept),
            "pass" => Some(Self::Pass),
            "challenge" => Some(Self::Challenge),
            _ => Color::named(&name)
                .map(Self::Color)
                .or_else(seat)
                .or_else(|| text.parse().ok().map(Self::Card)),
        };
        match action {
            Some(action) => Ok(action),
            None => refuse!(
                "{} is no action; an action is a card (r-5, wild4), a color, seat-N, draw, accept, pass or challenge",
                quoted(text)
            ),
        }
    }
}
