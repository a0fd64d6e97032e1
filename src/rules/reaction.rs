//! What a play does to the direction, the attack and the turn, as data that the engine applies without branching.

use super::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum AttackKind {
    #[default]
    None,
    Draw,
    Pickup,
    Skip,
}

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

/// What the direction toward lower seats adds to a `Hop`.
pub(crate) const BACKWARD: u8 = 32;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Reaction {
    /// `BACKWARD` if the direction turns, else 0.
    pub flip: u8,
    pub attack: AttackKind,
    pub growth: u8,
    /// Whether every further card of a set flips and grows again.
    pub repeats: bool,
    /// The pending attack goes on, so its size is the start of the new one.
    pub carries: bool,
    /// Skips of the grown attack that the answering seat has already taken on itself.
    pub skips_spent: u8,
    pub hop: Hop,
    /// Every card after the first moves the attack one seat further.
    pub jumps: bool,
}

/// Whether a card answers an attack when it has the color, and when it has the symbol.
pub(super) fn answers(options: &Options, attack: AttackKind, effect: Effect) -> (bool, bool) {
    let stacks = (options.draw_stacking == DrawStacking::Any, options.draw_stacking != DrawStacking::Off);
    let deflects = (options.deflect != Deflect::Off, options.deflect == Deflect::Match);
    let stacks_skips = options.skip_stacking != SkipStacking::Off;
    match (attack, effect) {
        (AttackKind::Draw, Effect::Draw(_)) | (AttackKind::Pickup, Effect::Pickup) => stacks,
        (
            AttackKind::Draw | AttackKind::Pickup,
            Effect::Skip | Effect::Reverse | Effect::ReverseSkip | Effect::PushBack | Effect::Again,
        ) => deflects,
        (AttackKind::Skip, Effect::Skip) => (stacks_skips, stacks_skips),
        (AttackKind::Skip, Effect::Reverse) => (options.skip_reversing, false),
        _ => (false, false),
    }
}

impl Reaction {
    /// How often a set of this many cards flips and grows.
    #[inline(always)]
    pub fn times(&self, cards: u32) -> u32 {
        if self.repeats { cards } else { 1 }
    }

    pub(super) fn on_free_turn(effect: Effect, reverse_skips: bool) -> Self {
        let plain = Self { repeats: true, ..Self::default() };
        let skip = Self { attack: AttackKind::Skip, growth: 1, ..plain };
        match effect {
            Effect::Skip => skip,
            Effect::Reverse => Self { flip: BACKWARD, ..if reverse_skips { skip } else { plain } },
            Effect::Draw(cards) => Self { attack: AttackKind::Draw, growth: cards, ..plain },
            Effect::Pickup => Self { attack: AttackKind::Pickup, growth: 1, repeats: false, ..plain },
            Effect::ReverseSkip => Self { flip: BACKWARD, repeats: false, ..skip },
            Effect::Again => Self { hop: Hop::Same, ..plain },
            Effect::PushBack => Self { hop: Hop::Previous, ..plain },
            Effect::None | Effect::Rotate | Effect::Swap | Effect::Discard | Effect::Shed => plain,
        }
    }

    pub(super) fn as_answer(options: &Options, attack: AttackKind, effect: Effect) -> Self {
        let passed = Self { attack, carries: true, repeats: true, ..Self::default() };
        match effect {
            Effect::Draw(cards) => Self { growth: cards, ..passed },
            Effect::Pickup => Self { growth: 1, repeats: false, ..passed },
            Effect::Skip if attack == AttackKind::Skip => Self {
                growth: 1,
                skips_spent: (options.skip_stacking == SkipStacking::FromSelf).into(),
                ..passed
            },
            Effect::Skip if options.skip_deflects == SkipDeflects::OverNext => {
                Self { jumps: true, hop: Hop::Second, ..passed }
            }
            Effect::Skip => Self { jumps: true, ..passed },
            Effect::Reverse => Self { flip: BACKWARD, ..passed },
            Effect::ReverseSkip => Self { flip: BACKWARD, hop: Hop::Second, repeats: false, ..passed },
            Effect::PushBack => Self { hop: Hop::Previous, ..passed },
            Effect::Again if options.again_deflects == AgainDeflects::Stays => {
                Self { hop: Hop::Same, ..passed }
            }
            _ => passed,
        }
    }
}
