//! The numbers by which network files know phases, attacks and cards. They are part of the format.
//!
//! What no network was trained on takes the number of the nearest thing that it was.

use crate::cards::{Choice, Face, Faces, Scope};
use crate::engine::Phase;
use crate::rules::{AttackKind, EffectKind, Rules, Wild4};

pub(super) const ROLES: u32 = 20;
const WILD_ROLE: u8 = 12;
const WILD4_ROLE: u8 = 13;
pub(super) const COLOR_ROLE: u32 = 18;
pub(super) const SEAT_ROLE: u32 = 19;

#[inline(always)]
pub(super) fn phase_number(phase: Phase) -> u32 {
    match phase {
        Phase::Attacked => 0,
        Phase::LateColor | Phase::Roulette => 1,
        Phase::Drawn => 3,
        Phase::Laying => 4,
        Phase::Color => 6,
        Phase::Swap | Phase::Aim => 8,
        Phase::Discard => 9,
        Phase::Shed => 10,
        _ => 2,
    }
}

#[inline(always)]
pub(super) fn occasion(phase: Phase) -> u32 {
    match phase {
        Phase::Attacked => 1,
        Phase::Drawn => 2,
        Phase::Laying => 3,
        Phase::Discard | Phase::Shed => 4,
        _ => 0,
    }
}

#[inline(always)]
pub(super) fn attack_number(attack: AttackKind) -> u32 {
    match attack {
        AttackKind::None => 0,
        AttackKind::Draw | AttackKind::Roulette => 1,
        AttackKind::Pickup => 2,
        AttackKind::Skip => 3,
    }
}

#[inline(always)]
pub(super) fn wild4_number(wild4: Wild4) -> u32 {
    match wild4 {
        Wild4::Free => 0,
        Wild4::Restricted => 1,
        Wild4::Challenge => 2,
    }
}

/// The effects of colored cards by role, from role 1 on. The first of each is the one that was learned.
const BY_ROLE: [&[EffectKind]; 11] = {
    use EffectKind::*;
    [
        &[Skip],
        &[Reverse],
        &[Draw, ReverseDraw, AimDraw, AllDraw, Roulette],
        &[Pickup],
        &[ReverseSkip],
        &[Again],
        &[PushBack],
        &[Rotate, ShuffleHands],
        &[Swap],
        &[Discard],
        &[Shed, DiscardColor],
    ]
};
const DRAW_ROLE: usize = 3;

/// The deck, sorted by role.
pub(super) struct Roles {
    by_face: [u8; Face::COUNT],
    /// The faces with each row of effects in `BY_ROLE`.
    pub by_effect: [Faces; BY_ROLE.len()],
    /// The wilds that count as the `wild`, and those that count as the +4.
    pub wilds: [Faces; 2],
}

impl Roles {
    pub fn of(rules: &Rules) -> Self {
        let (by_effect, wilds) = (BY_ROLE.map(|effects| rules.with_effects(effects)), rules.ranks.wilds());
        let drawing = Faces::of(Face::WILD4) | wilds.only_declared() & by_effect[DRAW_ROLE - 1];
        let mut by_face = [0; Face::COUNT];
        for (role, faces) in (1..).zip(by_effect).chain([(WILD_ROLE, wilds), (WILD4_ROLE, drawing)]) {
            faces.iter().for_each(|face| by_face[face.index()] = role);
        }
        Self { by_face, by_effect, wilds: [wilds & !drawing, drawing] }
    }

    #[inline(always)]
    pub fn of_choice(&self, phase: Phase, choice: Choice, scope: Scope) -> u32 {
        match choice {
            _ if phase.asks_color() => COLOR_ROLE,
            _ if phase.asks_seat() => SEAT_ROLE,
            Choice::DRAW => 14,
            // Like a draw by choice, this pass keeps a card that could go.
            Choice::PASS if phase == Phase::JumpIn => 14,
            Choice::ACCEPT => 15,
            Choice::PASS => 16,
            Choice::CHALLENGE => 17,
            _ => self.by_face[choice.face(scope).index()].into(),
        }
    }
}
