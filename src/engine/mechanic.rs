//! Names for kinds of action, which statistics count and `never=` hides.

use super::{Legal, Phase, PlayShape, Public};
use crate::cards::{Choice, Choices, Faces, Scope};
use crate::rules::{EffectKind, Rules};
use strum::VariantNames;

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantNames)]
#[strum(serialize_all = "snake_case")]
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
    JumpIn,
    ReverseDraw,
    AimDraw,
    AllDraw,
    DiscardColor,
    ShuffleHands,
    Roulette,
    /// With a card that has an `answer_when`.
    Answer,
    /// Beginning a play with a card whose effect is a script.
    Script,
}

/// Beginning a play with a card of one of these effects is a mechanic of its own.
const BY_EFFECT: [(EffectKind, Mechanic); 7] = [
    (EffectKind::Script, Mechanic::Script),
    (EffectKind::ReverseDraw, Mechanic::ReverseDraw),
    (EffectKind::AimDraw, Mechanic::AimDraw),
    (EffectKind::AllDraw, Mechanic::AllDraw),
    (EffectKind::DiscardColor, Mechanic::DiscardColor),
    (EffectKind::ShuffleHands, Mechanic::ShuffleHands),
    (EffectKind::Roulette, Mechanic::Roulette),
];

/// By attack: the effects that add to it, the name for that, and the name for moving it.
/// A table, since a branch on the attack would often be mispredicted.
const BY_ATTACK: [([EffectKind; 2], Mechanic, Mechanic); 5] = {
    let draw = ([EffectKind::Draw, EffectKind::ReverseDraw], Mechanic::DrawStack, Mechanic::Deflect);
    let pickup = ([EffectKind::Pickup; 2], Mechanic::PickupStack, Mechanic::Deflect);
    let skip = ([EffectKind::Skip; 2], Mechanic::SkipStack, Mechanic::SkipReverse);
    // Nothing adds to no attack or to a roulette, so any row does for those.
    [draw, draw, pickup, skip, draw]
};

impl Mechanic {
    pub const NAMES: [&str; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    /// Calls `each` with every mechanic that this kind of decision can offer, the legal choices
    /// that use it (perhaps none) and the size of the stack concerned.
    #[inline(always)]
    pub fn sort(
        rules: &Rules,
        table: &Public,
        legal: Legal,
        scope: Scope,
        mut each: impl FnMut(Self, Choices, u32),
    ) {
        let (cards, of) = (legal.cards(), Choices::of_faces);
        match legal.phase {
            Phase::Attacked => {
                let ([effect, other_effect], stacking, moving) = BY_ATTACK[table.attack as usize];
                let also = if scope.is_full() { rules.with_effect(other_effect) } else { Faces::NONE };
                let tested = rules.program.answering.when(scope.is_full());
                let (stacks, others) = (rules.with_effect(effect) | also, cards & !rules.cancels & !tested);
                if !tested.is_empty() {
                    each(Self::Answer, of(cards & tested), table.attack_size);
                }
                each(stacking, of(others & stacks), table.attack_size);
                each(moving, of(others & !stacks), table.attack_size);
                if !rules.cancels.within(Scope::Basic).is_empty() {
                    each(Self::WildCancel, of(cards & rules.cancels), table.attack_size);
                }
                if !rules.challengeable.within(Scope::Basic).is_empty() {
                    each(Self::Challenge, legal.choices & Choices::of(Choice::CHALLENGE), table.attack_size);
                }
            }
            Phase::Laying => {
                let is_set = matches!(table.shape, PlayShape::Single | PlayShape::Set);
                let set = cards.of_rank(table.top(scope).rank()).when(is_set);
                each(Self::Set, of(set), u32::from(table.laid) + 1);
                each(Self::Train, of(cards & !set), u32::from(table.laid) + 1);
            }
            Phase::Free => each(
                Self::DrawByChoice,
                (legal.choices & Choices::of(Choice::DRAW)).when(!cards.is_empty()),
                1,
            ),
            Phase::Shed => each(Self::Shed, of(cards), 1),
            Phase::JumpIn => each(Self::JumpIn, of(cards), 1),
            _ => {}
        }
    }

    /// Whether [`Self::sort_by_effect`] has anything to tell.
    #[inline(always)]
    pub fn go_by_effect(rules: &Rules, legal: Legal) -> bool {
        matches!(legal.phase, Phase::Free | Phase::Drawn | Phase::Attacked | Phase::JumpIn)
            && legal.cards().overlaps(rules.further_effects)
    }

    /// Like [`Self::sort`], for the mechanics that consist in playing a card with a certain effect.
    #[inline(always)]
    pub fn sort_by_effect(rules: &Rules, legal: Legal, mut each: impl FnMut(Self, Choices, u32)) {
        for (effect, mechanic) in BY_EFFECT {
            if !rules.with_effect(effect).is_empty() {
                // Such an answer runs in place of the effect.
                let cards = legal.cards() & !rules.program.answering.when(legal.phase == Phase::Attacked);
                each(mechanic, Choices::of_faces(cards & rules.with_effect(effect)), 1);
            }
        }
    }
}
