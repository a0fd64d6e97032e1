//! What a card does when it is played.

use crate::error::Error;
use crate::input::{fold, unknown};
use std::fmt;
use std::str::FromStr;

/// The effect of a rank. `docs/rules.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// Nothing happens.
    None,
    /// A skip attack on the next seat.
    Skip,
    /// The direction flips.
    Reverse,
    /// A draw attack of this many cards.
    Draw(u8),
    /// The next seat must take the discard pile.
    Pickup,
    /// The direction flips, then a skip attack.
    ReverseSkip,
    /// The same seat has another turn.
    Again,
    /// The previous seat has the next turn.
    PushBack,
    /// Every hand passes to the next seat.
    Rotate,
    /// The player exchanges hands with a seat of its choice.
    Swap,
    /// Every seat discards a card.
    Discard,
    /// Every seat may discard its cards that have this effect.
    Shed,
}

const NAMED: [(&str, Effect); 11] = [
    ("none", Effect::None),
    ("skip", Effect::Skip),
    ("reverse", Effect::Reverse),
    ("pickup", Effect::Pickup),
    ("reverse_skip", Effect::ReverseSkip),
    ("again", Effect::Again),
    ("push_back", Effect::PushBack),
    ("rotate", Effect::Rotate),
    ("swap", Effect::Swap),
    ("discard", Effect::Discard),
    ("shed", Effect::Shed),
];

impl Effect {
    pub(crate) fn names() -> Vec<&'static str> {
        NAMED.iter().map(|(name, _)| *name).chain(["draw1 to draw10"]).collect()
    }

    /// A number for each kind of effect, 0 to 11. Network files depend on it.
    #[inline(always)]
    pub(crate) fn role(self) -> u32 {
        match self {
            Self::None => 0,
            Self::Skip => 1,
            Self::Reverse => 2,
            Self::Draw(_) => 3,
            Self::Pickup => 4,
            Self::ReverseSkip => 5,
            Self::Again => 6,
            Self::PushBack => 7,
            Self::Rotate => 8,
            Self::Swap => 9,
            Self::Discard => 10,
            Self::Shed => 11,
        }
    }

    /// The cards that one such card makes a seat draw.
    #[inline(always)]
    pub(crate) fn draws(self) -> u32 {
        if let Self::Draw(cards) = self { u32::from(cards) } else { 0 }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match NAMED.iter().find(|(_, effect)| effect == self) {
            Some((name, _)) => f.write_str(name),
            None => write!(f, "draw{}", self.draws()),
        }
    }
}

impl FromStr for Effect {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = fold(text).replace('_', "");
        let name = if name == "off" { "none" } else { &name };
        let named = NAMED.iter().find(|(known, _)| known.replace('_', "") == name).map(|(_, effect)| *effect);
        let cards = name.strip_prefix("draw").or(name.strip_prefix('+')).and_then(|cards| cards.parse().ok());
        let draw = cards.filter(|cards| (1..=10).contains(cards)).map(Self::Draw);
        named.or(draw).ok_or_else(|| unknown("effect", text, &Self::names()))
    }
}
