//! What a card does when it is played.

use super::unknown_in_rules;
use crate::error::{Error, refuse};
use crate::input::{fold, quoted};
use std::fmt;
use std::ops::RangeInclusive;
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
    /// A skip attack on this many turns, two or more.
    SkipSeveral(u8),
    /// The direction flips, then a draw attack of this many cards.
    ReverseDraw(u8),
    /// A seat of the player's choice draws this many cards at once.
    AimDraw(u8),
    /// Every other seat draws this many cards at once.
    AllDraw(u8),
    /// The player's cards of the current color go under the top card.
    DiscardColor,
    /// All hands are pooled and dealt out again.
    ShuffleHands,
    /// The next seat names a color, and draws until it finds it.
    Roulette,
}

/// Declares the kinds and counts them, so that a table by kind has room for a new one.
macro_rules! effect_kinds {
    ($($kind:ident,)+) => {
        /// An effect without its number.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum EffectKind { $($kind),+ }

        impl EffectKind {
            pub const COUNT: usize = [$(Self::$kind),+].len();
        }
    };
}

effect_kinds! {
    None, Skip, Reverse, Draw, Pickup, ReverseSkip, Again, PushBack, Rotate, Swap, Discard, Shed,
    ReverseDraw, AimDraw, AllDraw, DiscardColor, ShuffleHands, Roulette,
}

const PLAIN: [(&str, Effect); 14] = [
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
    ("discard_color", Effect::DiscardColor),
    ("shuffle_hands", Effect::ShuffleHands),
    ("roulette", Effect::Roulette),
];

/// Effects whose name ends in a number.
struct Family {
    stem: &'static str,
    numbers: RangeInclusive<u8>,
    with_number: fn(u8) -> Effect,
}

pub(crate) const MOST_DRAWN: u8 = 10;

const FAMILIES: [Family; 5] = [
    Family { stem: "draw", numbers: 1..=MOST_DRAWN, with_number: Effect::Draw },
    Family { stem: "skip", numbers: 2..=9, with_number: Effect::SkipSeveral },
    Family { stem: "reverse_draw", numbers: 1..=MOST_DRAWN, with_number: Effect::ReverseDraw },
    Family { stem: "aim_draw", numbers: 1..=MOST_DRAWN, with_number: Effect::AimDraw },
    Family { stem: "all_draw", numbers: 1..=MOST_DRAWN, with_number: Effect::AllDraw },
];

impl Family {
    fn range(&self) -> String {
        format!("{0}{1} to {0}{2}", self.stem, self.numbers.start(), self.numbers.end())
    }
}

impl Effect {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let numbered = FAMILIES.iter().flat_map(|family| family.numbers.clone().map(family.with_number));
        PLAIN.iter().map(|(_, effect)| *effect).chain(numbered)
    }

    /// Each name, or range of names.
    pub(crate) fn names() -> Vec<String> {
        PLAIN.iter().map(|(name, _)| (*name).to_owned()).chain(FAMILIES.iter().map(Family::range)).collect()
    }

    #[inline(always)]
    pub(crate) fn kind(self) -> EffectKind {
        match self {
            Self::None => EffectKind::None,
            Self::Skip | Self::SkipSeveral(_) => EffectKind::Skip,
            Self::Reverse => EffectKind::Reverse,
            Self::Draw(_) => EffectKind::Draw,
            Self::Pickup => EffectKind::Pickup,
            Self::ReverseSkip => EffectKind::ReverseSkip,
            Self::Again => EffectKind::Again,
            Self::PushBack => EffectKind::PushBack,
            Self::Rotate => EffectKind::Rotate,
            Self::Swap => EffectKind::Swap,
            Self::Discard => EffectKind::Discard,
            Self::Shed => EffectKind::Shed,
            Self::ReverseDraw(_) => EffectKind::ReverseDraw,
            Self::AimDraw(_) => EffectKind::AimDraw,
            Self::AllDraw(_) => EffectKind::AllDraw,
            Self::DiscardColor => EffectKind::DiscardColor,
            Self::ShuffleHands => EffectKind::ShuffleHands,
            Self::Roulette => EffectKind::Roulette,
        }
    }

    /// The number in its name, or 1.
    #[inline(always)]
    pub(crate) fn strength(self) -> u8 {
        match self {
            Self::Draw(n)
            | Self::SkipSeveral(n)
            | Self::ReverseDraw(n)
            | Self::AimDraw(n)
            | Self::AllDraw(n) => n,
            _ => 1,
        }
    }

    /// Whether `Scope::Basic` covers it.
    pub(super) fn is_basic(self) -> bool {
        self.kind() as u8 <= EffectKind::Shed as u8 && !matches!(self, Self::SkipSeveral(_))
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match FAMILIES.iter().find(|family| (family.with_number)(self.strength()) == *self) {
            Some(family) => write!(f, "{}{}", family.stem, self.strength()),
            None => f.write_str(PLAIN.iter().find(|(_, effect)| effect == self).map_or("", |(name, _)| name)),
        }
    }
}

impl FromStr for Effect {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let squeezed = |name: &str| name.replace('_', "");
        let name = squeezed(&fold(text)).replace('+', "draw");
        let name = if name == "off" { "none" } else { &name };
        if let Some((_, effect)) = PLAIN.iter().find(|(known, _)| squeezed(known) == name) {
            return Ok(*effect);
        }
        let (stem, digits) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let Some(family) = FAMILIES.iter().find(|family| squeezed(family.stem) == stem) else {
            if ["skipall", "skipeveryone"].contains(&name) {
                refuse!("there is no effect {}; to skip every other seat, use `again`", quoted(text));
            }
            // With the user's own number, so that a misspelt stem finds its family.
            let number = digits.parse().unwrap_or(2);
            let numbered = FAMILIES.iter().filter(|family| family.numbers.contains(&number));
            let candidates: Vec<String> = numbered.map(|family| format!("{}{number}", family.stem)).collect();
            return Err(unknown_in_rules("effect", text, &Self::names(), &candidates));
        };
        match digits.parse().ok().filter(|number| family.numbers.contains(number)) {
            Some(number) => Ok((family.with_number)(number)),
            None => {
                refuse!("the effect {} needs a number in range; choose from {}", quoted(text), family.range())
            }
        }
    }
}
