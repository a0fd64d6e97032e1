//! The numbers by which network files know phases, attacks and cards. They are part of the format.
//!
//! What no network was trained on takes the number of the nearest thing that it was.

use crate::cards::{Choice, Face, Faces, Scope};
use crate::engine::{Legal, Phase, View};
use crate::rules::{AttackKind, EffectKind, Rules, Wild4};

pub(super) const ROLES: u32 = 20;
const WILD_ROLE: u32 = 12;
const WILD4_ROLE: u32 = 13;
pub(super) const COLOR_ROLE: u32 = 18;
pub(super) const SEAT_ROLE: u32 = 19;

#[inline(always)]
pub(super) fn phase_number(phase: Phase) -> u32 {
    match phase {
        Phase::Attacked => 0,
        Phase::LateColor | Phase::Roulette => 1,
        Phase::Free | Phase::JumpIn | Phase::Laid | Phase::Effect | Phase::Done => 2,
        Phase::Drawn => 3,
        Phase::Laying => 4,
        Phase::Color => 6,
        Phase::Swap | Phase::Aim => 8,
        Phase::Discard => 9,
        Phase::Shed => 10,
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

const ROLE_BY_EFFECT: [u8; EffectKind::COUNT] = {
    let (mut roles, mut row) = ([0; EffectKind::COUNT], 0);
    while row < BY_ROLE.len() {
        let mut column = 0;
        while column < BY_ROLE[row].len() {
            roles[BY_ROLE[row][column] as usize] = row as u8 + 1;
            column += 1;
        }
        row += 1;
    }
    roles
};

#[inline(always)]
fn faces_of_role(rules: &Rules, role: usize, scope: Scope) -> Faces {
    let effects = if scope.is_full() { BY_ROLE[role - 1] } else { &BY_ROLE[role - 1][..1] };
    rules.with_effects(effects)
}

#[inline(always)]
pub(super) fn faces_by_role(rules: &Rules, scope: Scope) -> impl Iterator<Item = Faces> {
    (1..BY_ROLE.len() + 1).map(
        #[inline(always)]
        move |role| faces_of_role(rules, role, scope),
    )
}

/// The wilds that count as the `wild`, and those that count as the +4.
#[derive(Clone, Copy)]
pub(super) struct Wilds {
    plain: Faces,
    drawing: Faces,
}

impl Wilds {
    #[inline(always)]
    pub fn of(rules: &Rules, scope: Scope) -> Self {
        let all = rules.ranks.wilds().within(scope);
        let declared = all.only_declared();
        let drawing = Faces::of(Face::WILD4) | declared & faces_of_role(rules, DRAW_ROLE, scope);
        Self { plain: all & !drawing, drawing }
    }

    #[inline(always)]
    pub fn all(self) -> Faces {
        self.plain | self.drawing
    }

    /// A count summed over the plain wilds, and over the drawing ones.
    #[inline(always)]
    pub fn sums(self, count: impl Fn(Face) -> u32) -> [u32; 2] {
        [self.plain.iter().map(&count).sum(), self.drawing.iter().map(&count).sum()]
    }
}

#[inline(always)]
pub(super) fn role_of(view: &View, legal: Legal, choice: Choice) -> u32 {
    let (rules, face) = (view.rules, choice.face(view.scope));
    match choice {
        _ if legal.phase.asks_color() => COLOR_ROLE,
        _ if legal.phase.asks_seat() => SEAT_ROLE,
        Choice::DRAW => 14,
        // Like a draw by choice, this pass keeps a card that could go.
        Choice::PASS if legal.phase == Phase::JumpIn => 14,
        Choice::ACCEPT => 15,
        Choice::PASS => 16,
        Choice::CHALLENGE => 17,
        _ if Wilds::of(rules, view.scope).drawing.has(face) => WILD4_ROLE,
        _ if rules.ranks.is_wild(face) => WILD_ROLE,
        _ => ROLE_BY_EFFECT[rules.effect_of(face.rank()).kind() as usize].into(),
    }
}
