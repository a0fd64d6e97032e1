//! What a card does when it is played.

use super::value::{OptionValue, Span, unknown_in_rules};
use crate::error::{Error, Result, refuse};
use crate::input::{Node, fold, quoted};
use serde::{Serialize, Serializer};
use std::str::FromStr;

/// The effect of a rank. `docs/rules.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    /// Nothing happens.
    None,
    /// A skip attack on the next seat.
    Skip,
    /// The direction flips.
    Reverse,
    /// A draw attack of this many cards.
    #[strum(to_string = "draw{0}")]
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
    #[strum(to_string = "skip{0}")]
    SkipSeveral(u8),
    /// The direction flips, then a draw attack of this many cards.
    #[strum(to_string = "reverse_draw{0}")]
    ReverseDraw(u8),
    /// A seat of the player's choice draws this many cards at once.
    #[strum(to_string = "aim_draw{0}")]
    AimDraw(u8),
    /// Every other seat draws this many cards at once.
    #[strum(to_string = "all_draw{0}")]
    AllDraw(u8),
    /// The player's cards of the current color go under the top card.
    DiscardColor,
    /// All hands are pooled and dealt out again.
    ShuffleHands,
    /// The next seat names a color, and draws until it finds it.
    Roulette,
    /// A script, whose text [`Rules::option`](crate::Rules::option) gives.
    Script,
}

/// An effect without its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumCount)]
#[rustfmt::skip]
pub(crate) enum EffectKind {
    None, Skip, Reverse, Draw, Pickup, ReverseSkip, Again, PushBack, Rotate, Swap, Discard, Shed,
    ReverseDraw, AimDraw, AllDraw, DiscardColor, ShuffleHands, Roulette, Script,
}

impl EffectKind {
    pub const COUNT: usize = <Self as strum::EnumCount>::COUNT;
}

#[rustfmt::skip]
const PLAIN: &[Effect] = {
    use Effect::*;
    &[None, Skip, Reverse, Pickup, ReverseSkip, Again, PushBack, Rotate, Swap, Discard, Shed, DiscardColor, ShuffleHands, Roulette]
};

pub(crate) const MOST_DRAWN: u8 = 10;

type Numbered = fn(u8) -> Effect;

/// The effects whose name ends in a number, each with its names.
const FAMILIES: [(Numbered, Span); 5] = [
    (Effect::Draw, Span::series("draw", 1, MOST_DRAWN as u32)),
    (Effect::SkipSeveral, Span::series("skip", 2, 9)),
    (Effect::ReverseDraw, Span::series("reverse_draw", 1, MOST_DRAWN as u32)),
    (Effect::AimDraw, Span::series("aim_draw", 1, MOST_DRAWN as u32)),
    (Effect::AllDraw, Span::series("all_draw", 1, MOST_DRAWN as u32)),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum AttackKind {
    #[default]
    None,
    Draw,
    Pickup,
    Skip,
    Roulette,
}

impl AttackKind {
    pub const ALL: [Self; 5] = [Self::None, Self::Draw, Self::Pickup, Self::Skip, Self::Roulette];
}

impl Effect {
    pub(crate) fn names() -> Vec<String> {
        Self::values()
    }

    pub(super) fn every_name() -> impl Iterator<Item = String> {
        Self::spans().into_iter().flat_map(|span| (0..span.count()).map(move |position| span.at(position)))
    }

    /// The effect of this name, in any spelling.
    pub(super) fn named(text: &str) -> Option<Self> {
        let name = squeezed(text);
        let (stem, number) = stem_and_number(&name);
        let numbered = || {
            let (with_number, span) = family(stem)?;
            number.filter(|&number| span.has(number)).map(|number| with_number(number as u8))
        };
        PLAIN.iter().copied().find(|effect| squeezed(effect.into()) == name).or_else(numbered)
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
            Self::Script => EffectKind::Script,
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

    /// The kind of attack that it makes at a table of three or more.
    pub(crate) fn attack(self) -> AttackKind {
        match self.kind() {
            EffectKind::Skip | EffectKind::ReverseSkip => AttackKind::Skip,
            EffectKind::Draw | EffectKind::ReverseDraw => AttackKind::Draw,
            EffectKind::Pickup => AttackKind::Pickup,
            EffectKind::Roulette => AttackKind::Roulette,
            _ => AttackKind::None,
        }
    }

    /// Whether it moves cards at once. Any other named effect is a [`Reaction`](super::Reaction).
    pub(crate) fn moves_cards(self) -> bool {
        use EffectKind::{AimDraw, AllDraw, Discard, DiscardColor, Rotate, Shed, ShuffleHands, Swap};
        matches!(
            self.kind(),
            Rotate | Swap | Discard | Shed | AimDraw | AllDraw | DiscardColor | ShuffleHands
        )
    }

    /// Whether `Scope::Basic` covers it.
    pub(super) fn is_basic(self) -> bool {
        self.kind() as u8 <= EffectKind::Shed as u8 && !matches!(self, Self::SkipSeveral(_))
    }
}

impl Serialize for Effect {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl OptionValue for Effect {
    fn read(node: &Node) -> Result<Self> {
        node.parse(str::parse)
    }

    fn spans() -> Vec<Span> {
        PLAIN.iter().map(|effect| Span::one(effect.into())).chain(FAMILIES.map(|(_, span)| span)).collect()
    }
}

fn squeezed(name: &str) -> String {
    let name = fold(name).replace('_', "").replace('+', "draw");
    if name == "off" { "none".into() } else { name }
}

fn stem_and_number(name: &str) -> (&str, Option<u32>) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem, name[stem.len()..].parse().ok())
}

fn family(stem: &str) -> Option<(Numbered, Span)> {
    FAMILIES.into_iter().find(|(_, span)| squeezed(span.stem) == stem)
}

impl FromStr for Effect {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(effect) = Self::named(text) {
            return Ok(effect);
        }
        let name = squeezed(text);
        let (stem, number) = stem_and_number(&name);
        if let Some((_, span)) = family(stem) {
            refuse!(
                "the effect {} needs a number in range; choose from {}",
                quoted(text),
                span.written(" to ")
            );
        }
        if ["skipall", "skipeveryone"].contains(&name.as_str()) {
            refuse!("there is no effect {}; to skip every other seat, use `again`", quoted(text));
        }
        // With the user's own number, so that a misspelt stem finds its family.
        let number = number.unwrap_or(2);
        let numbered = FAMILIES.iter().filter(|(_, span)| span.has(number));
        let candidates: Vec<String> = numbered.map(|(_, span)| format!("{}{number}", span.stem)).collect();
        Err(unknown_in_rules("effect", text, &Self::values(), &candidates))
    }
}
