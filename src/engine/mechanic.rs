//! Names for kinds of action, which statistics count and `never=` hides.

use super::{Actions, CHALLENGE, DRAW, Phase, Public, Run};
use crate::cards::mask;
use crate::rules::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mechanic {
    SkipStack,
    DrawStack,
    PickupStack,
    Deflect,
    SkipReverse,
    WildCancel,
    Challenge,
    Set,
    Train,
    DrawByChoice,
    Shed,
}

impl Mechanic {
    pub const NAMES: [&str; 11] = [
        "skip_stack",
        "draw_stack",
        "pickup_stack",
        "deflect",
        "skip_reverse",
        "wild_cancel",
        "challenge",
        "set",
        "train",
        "draw_by_choice",
        "shed",
    ];

    /// Calls `each` with every mechanic that this kind of decision can offer, the legal actions
    /// that use it (perhaps none) and the size of the stack concerned.
    #[inline(always)]
    pub fn sort(rules: &Rules, table: &Public, legal: Actions, mut each: impl FnMut(Self, u64, u32)) {
        let cards = legal.cards();
        match legal.phase {
            Phase::Attacked => {
                // A table, since a branch on the attack would often be mispredicted.
                const BY_ATTACK: [[Mechanic; 2]; 4] = [
                    [Mechanic::DrawStack, Mechanic::Deflect],
                    [Mechanic::DrawStack, Mechanic::Deflect],
                    [Mechanic::PickupStack, Mechanic::Deflect],
                    [Mechanic::SkipStack, Mechanic::SkipReverse],
                ];
                let [stacking, moving] = BY_ATTACK[table.attack as usize];
                let [stacks, moves] = rules.stacks_or_moves[table.attack as usize];
                each(stacking, legal.bits & stacks, table.attack_size);
                each(moving, legal.bits & moves, table.attack_size);
                if rules.cancels != 0 {
                    each(Self::WildCancel, cards & rules.cancels, table.attack_size);
                }
                if rules.challengeable != 0 {
                    each(Self::Challenge, legal.bits & 1 << CHALLENGE, table.attack_size);
                }
            }
            Phase::Laying => {
                let set =
                    mask::of_rank(table.top.rank()) & mask::when(matches!(table.run, Run::Single | Run::Set));
                each(Self::Set, cards & set, u32::from(table.laid) + 1);
                each(Self::Train, cards & !set, u32::from(table.laid) + 1);
            }
            Phase::Free => each(Self::DrawByChoice, legal.bits & 1 << DRAW & mask::when(cards != 0), 1),
            Phase::Shed => each(Self::Shed, cards, 1),
            _ => {}
        }
    }
}
