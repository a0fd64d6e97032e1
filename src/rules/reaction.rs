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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Hop {
    #[default]
    Next,
    Second,
    Previous,
    Same,
}

/// Fields named `each` apply once for every card of a set, those named `once` once for the play.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Reaction {
    pub flips_each: u8,
    pub flips_once: u8,
    pub attack: AttackKind,
    /// The pending attack goes on, so its size is the start of the new one.
    pub carries: bool,
    pub grows_each: u8,
    pub grows_once: u8,
    /// Skips of the grown attack that the answering seat has already taken on itself.
    pub skips_spent: u8,
    pub hop: Hop,
    /// Every card after the first moves the attack one seat further.
    pub jumps: bool,
    pub moves_hands: bool,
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
    pub(super) fn on_free_turn(effect: Effect, reverse_skips: bool) -> Self {
        let plain = Self::default();
        let skip = Self { attack: AttackKind::Skip, grows_each: 1, ..plain };
        match effect {
            Effect::None => plain,
            Effect::Skip => skip,
            Effect::Reverse => Self { flips_each: 1, ..if reverse_skips { skip } else { plain } },
            Effect::Draw(cards) => Self { attack: AttackKind::Draw, grows_each: cards, ..plain },
            Effect::Pickup => Self { attack: AttackKind::Pickup, grows_once: 1, ..plain },
            Effect::ReverseSkip => Self { flips_once: 1, grows_each: 0, grows_once: 1, ..skip },
            Effect::Again => Self { hop: Hop::Same, ..plain },
            Effect::PushBack => Self { hop: Hop::Previous, ..plain },
            Effect::Rotate | Effect::Swap | Effect::Discard | Effect::Shed => {
                Self { moves_hands: true, ..plain }
            }
        }
    }

    pub(super) fn as_answer(options: &Options, attack: AttackKind, effect: Effect) -> Self {
        let passed = Self { attack, carries: true, ..Self::default() };
        match effect {
            Effect::Draw(cards) => Self { grows_each: cards, ..passed },
            Effect::Pickup => Self { grows_once: 1, ..passed },
            Effect::Skip if attack == AttackKind::Skip => Self {
                grows_each: 1,
                skips_spent: (options.skip_stacking == SkipStacking::FromSelf).into(),
                ..passed
            },
            Effect::Skip if options.skip_deflects == SkipDeflects::OverNext => {
                Self { jumps: true, hop: Hop::Second, ..passed }
            }
            Effect::Skip => Self { jumps: true, ..passed },
            Effect::Reverse => Self { flips_each: 1, ..passed },
            Effect::ReverseSkip => Self { flips_once: 1, hop: Hop::Second, ..passed },
            Effect::PushBack => Self { hop: Hop::Previous, ..passed },
            Effect::Again if options.again_deflects == AgainDeflects::Stays => {
                Self { hop: Hop::Same, ..passed }
            }
            _ => passed,
        }
    }
}
