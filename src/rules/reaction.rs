//! What a play does to the direction, the attack and the turn, as data that the engine applies without branching.

use super::effect::MOST_DRAWN;
use super::*;

/// Who has the next turn, counted in the direction that holds after the play.
/// The value is its place among the 64 bits of a seat's neighbors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Hop {
    #[default]
    Next = 0,
    Second = 8,
    Previous = 16,
    Same = 24,
}

/// The direction of play, held as what it adds to a `Hop`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Direction(u32);

impl Direction {
    /// Toward higher seats.
    pub const FORWARD: Self = Self(0);

    /// Flips it if `times` is odd.
    #[inline(always)]
    pub fn flip(&mut self, times: u32) {
        self.0 ^= times % 2 * 32;
    }

    /// Where the seat that `hop` leads to lies among the bits of a seat's neighbors.
    #[inline(always)]
    pub fn place_of(self, hop: Hop) -> u32 {
        self.0 + hop as u32
    }
}

/// What an answer must reach under `draw_stacking = rising`: the N of the last draw card, or a pickup.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rung(u8);

impl Rung {
    pub const COUNT: usize = 16;
    /// Nothing can be stacked on it.
    pub const NONE: Self = Self(0);
    const PICKUP: Self = Self(MOST_DRAWN + 1);

    pub(super) fn all() -> [Self; Self::COUNT] {
        std::array::from_fn(|rung| Self(rung as u8))
    }

    /// That of a script's `attack`, which may be beyond any card's.
    pub fn of_draw(cards: u8) -> Self {
        Self(if cards <= MOST_DRAWN { cards } else { Self::PICKUP.0 + 1 })
    }

    fn of(effect: Effect) -> Self {
        match effect {
            Effect::Draw(cards) | Effect::ReverseDraw(cards) => Self(cards),
            Effect::Pickup => Self::PICKUP,
            _ => Self::NONE,
        }
    }

    pub(super) fn is_reached_by(self, effect: Effect) -> bool {
        let own = Self::of(effect);
        self != Self::NONE && own.0 >= self.0 && (own == Self::PICKUP) == (self == Self::PICKUP)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Reaction {
    pub flips: bool,
    /// Whether every further card of a set flips again.
    pub flips_again: bool,
    pub attack: AttackKind,
    pub growth: u8,
    /// Whether every further card of a set grows the attack again.
    pub grows_again: bool,
    /// The pending attack goes on, so its size is the start of the new one.
    pub carries: bool,
    /// Skips of the grown attack that the answering seat has already taken on itself.
    pub skips_spent: u8,
    pub hop: Hop,
    /// The seats by which each card of a deflecting skip moves the attack; `hop` covers the very first.
    pub stride: u8,
    pub rung: Rung,
}

/// Whether a card answers an attack when it has the color, and when it has the symbol.
#[derive(Clone, Copy, Default)]
pub(super) struct Answers {
    pub with_color: bool,
    pub with_symbol: bool,
}

impl Answers {
    pub fn of(options: &Options, attack: AttackKind, rank: &RankOptions) -> Self {
        use EffectKind::{Again, Draw, Pickup, PushBack, Reverse, ReverseDraw, ReverseSkip, Skip};
        let (with_color, with_symbol) = match (attack, rank.effect.kind()) {
            _ if rank.has_answer() => (false, false),
            (AttackKind::Draw, Draw | ReverseDraw) | (AttackKind::Pickup, Pickup) if rank.stacks => (
                options.draw_stacking == DrawStacking::Any,
                matches!(options.draw_stacking, DrawStacking::Same | DrawStacking::Any),
            ),
            (AttackKind::Draw | AttackKind::Pickup, Skip | Reverse | ReverseSkip | PushBack | Again) => {
                (options.deflect != Deflect::Off, options.deflect == Deflect::Match)
            }
            (AttackKind::Skip, Skip) if options.skip_stacking != SkipStacking::Off => (true, true),
            (AttackKind::Skip, Reverse) => (options.skip_reversing, false),
            _ => (false, false),
        };
        Self { with_color, with_symbol }
    }
}

impl Options {
    /// Whether the options for that let some card of this rank answer some attack of this kind.
    pub fn can_answer(&self, attack: AttackKind, rank: &RankOptions) -> bool {
        use EffectKind::{Draw, Pickup, ReverseDraw};
        let Answers { with_color, with_symbol } = Answers::of(self, attack, rank);
        let is_of_a_kind = matches!(
            (attack, rank.effect.kind()),
            (AttackKind::Draw, Draw | ReverseDraw) | (AttackKind::Pickup, Pickup)
        );
        let rises = self.draw_stacking == DrawStacking::Rising && rank.stacks && is_of_a_kind;
        !rank.has_answer() && (with_color || with_symbol || rises || self.wild_cancels && rank.name == "wild")
    }
}

impl Reaction {
    /// What a set of this many cards adds to the attack.
    #[inline(always)]
    pub fn growth_of(&self, cards: u32) -> u32 {
        u32::from(self.growth) * if self.grows_again { cards } else { 1 }
    }

    /// How often a set of this many cards flips the direction.
    #[inline(always)]
    pub fn flips_of(&self, cards: u32) -> u32 {
        u32::from(self.flips) * if self.flips_again { cards } else { 1 }
    }

    /// `reverse_skips` is true at a table of two under `two_player_reverse_skips`.
    pub fn on_free_turn(effect: Effect, reverse_skips: bool) -> Self {
        let plain = Self { rung: Rung::of(effect), ..Self::default() };
        let attacking =
            Self { attack: effect.attack(), growth: effect.strength(), grows_again: true, ..plain };
        let single = Self { grows_again: false, ..attacking };
        match effect.kind() {
            EffectKind::Skip | EffectKind::Draw => attacking,
            EffectKind::Reverse => Self {
                flips: true,
                flips_again: true,
                ..if reverse_skips { Self { attack: AttackKind::Skip, ..attacking } } else { plain }
            },
            EffectKind::ReverseDraw => {
                let hop = if reverse_skips { Hop::Same } else { Hop::Next };
                Self { flips: true, hop, ..attacking }
            }
            EffectKind::Pickup | EffectKind::Roulette => single,
            EffectKind::ReverseSkip => Self { flips: true, ..single },
            EffectKind::Again => Self { hop: Hop::Same, ..plain },
            EffectKind::PushBack => Self { hop: Hop::Previous, ..plain },
            _ => plain,
        }
    }

    pub(super) fn as_answer(
        options: &Options,
        attack: AttackKind,
        effect: Effect,
        reverse_skips: bool,
    ) -> Self {
        let passed = Self { attack, carries: true, ..Self::default() };
        let stacked = Self { attack, carries: true, ..Self::on_free_turn(effect, reverse_skips) };
        match effect.kind() {
            EffectKind::Draw | EffectKind::ReverseDraw | EffectKind::Pickup => stacked,
            EffectKind::Skip if attack == AttackKind::Skip => {
                Self { skips_spent: (options.skip_stacking == SkipStacking::FromSelf).into(), ..stacked }
            }
            EffectKind::Skip => {
                let hop =
                    if options.skip_deflects == SkipDeflects::OverNext { Hop::Second } else { Hop::Next };
                Self { stride: effect.strength(), hop, ..passed }
            }
            EffectKind::Reverse => Self { flips: true, flips_again: true, ..passed },
            EffectKind::ReverseSkip => Self { flips: true, hop: Hop::Second, ..passed },
            EffectKind::PushBack => Self { hop: Hop::Previous, ..passed },
            EffectKind::Again if options.again_deflects == AgainDeflects::Stays => {
                Self { hop: Hop::Same, ..passed }
            }
            _ => passed,
        }
    }
}
