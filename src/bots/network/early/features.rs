//! What the network sees: one-hot features of a position and of an action.
//!
//! Cards are described by effect and colors by their place in the hand, not by name, so that
//! what was learned carries over to other rules. They are part of format 1, and never change.

use super::roles::{
    COLOR_ROLE, ROLES, Roles, SEAT_ROLE, attack_number, occasion, phase_number, wild4_number,
};
use crate::bots::network::groups::{Groups, Rows, Sink, colors_by, flag, train};
use crate::bots::tempo::tempo_faces;
use crate::bots::{Attribute, Evidence};
use crate::cards::{Choice, Color, Face, Faces, RankSlot};
use crate::engine::{Legal, View};
use crate::rules::{AttackKind, Hop, Trains};

const POSITION_FEATURES: usize = 768;
pub(super) const FEATURES: usize = POSITION_FEATURES + 640;
/// The format has rows to spare.
const USED_BY_POSITION: usize = 560;
const USED_BY_ACTION: usize = 489;

pub(super) struct Position<'a> {
    view: &'a View<'a>,
    evidence: &'a Evidence,
    roles: &'a Roles,
    held: Faces,
    next: usize,
    previous: usize,
    smallest_other: u32,
    /// Colored faces that cost another seat its turn or give this one another.
    tempo: Faces,
    /// The reciprocal of the number of unseen cards.
    per_unseen: f32,
}

impl<'a> Position<'a> {
    #[inline(always)]
    pub fn new(view: &'a View<'a>, evidence: &'a Evidence, roles: &'a Roles) -> Self {
        let table = view.table;
        let (mut smallest_other, mut unseen) =
            (u32::MAX, (view.draw_pile_size() + view.set_aside_size()) as u32);
        for seat in table.ring.present.without(view.seat).iter() {
            smallest_other = smallest_other.min(table.size(seat).into());
            unseen += u32::from(table.size(seat));
        }
        Self {
            view,
            evidence,
            roles,
            held: view.held(),
            next: view.next_seat(),
            previous: table.hop(view.seat, Hop::Previous),
            smallest_other,
            tempo: tempo_faces(view.rules, table.ring.two_seats, view.scope) & view.rules.ranks.colored(),
            per_unseen: 1.0 / unseen.max(1) as f32,
        }
    }

    #[inline(always)]
    fn size(&self, seat: usize) -> u32 {
        self.view.table.size(seat).into()
    }

    #[inline(always)]
    fn of_color(&self, color: Color) -> Faces {
        self.view.rules.ranks.of_color(color)
    }

    /// The share that cards in play, less this seat's own, have among the unseen cards, in `steps`.
    #[inline(always)]
    fn unseen_share(&self, in_play: u16, own: u32, steps: f32) -> u32 {
        ((i32::from(in_play) - own as i32) as f32 * self.per_unseen * steps) as u32
    }

    #[inline(always)]
    fn numbers_for_trains(&self, held: Faces) -> Faces {
        (held & Faces::NUMBERS).when(self.view.rules.options.trains != Trains::Off)
    }

    #[inline(always)]
    fn describe_color(&self, held: Faces, color: Color, groups: &mut Groups<impl Sink>) {
        let (own, evidence, scope) = (held & self.of_color(color), self.evidence, self.view.scope);
        let room = |seat| evidence.room_for_color(seat, color, scope);
        let known = (evidence.known(self.next).faces(scope) & self.of_color(color)).count();
        groups.cross([((own & !self.tempo).count(), 6), ((own & self.tempo).count(), 4)]);
        groups.cross([
            (room(self.next), 6),
            (known.max(u32::from(evidence.named[self.next] == Some(color))), 3),
        ]);
        groups.one(room(self.previous), 4);
        groups.one(self.unseen_share(evidence.in_play(Attribute::of_color(color)), own.count(), 24.0), 9);
    }

    #[inline(always)]
    pub fn describe(&self, legal: Legal, sink: &mut impl Sink) {
        let (view, table, held) = (self.view, self.view.table, self.held);
        let (rules, own) = (view.rules, self.size(view.seat));
        let mut groups = Groups::in_rows(0..USED_BY_POSITION, sink);
        groups.one(0, 1);
        groups.one(phase_number(legal.phase), 11);
        groups.cross([(table.ring.present.count() - 2, 6), (wild4_number(rules.options.wild4), 3)]);
        groups.one(own, 24);
        groups.one(self.size(self.next), 16);
        groups.one(self.size(self.previous), 12);
        groups.cross([(own.saturating_sub(1), 7), (self.smallest_other.saturating_sub(1), 7)]);
        groups.one(self.size(table.hop(view.seat, Hop::Second)), 10);
        let threat = if table.attack == AttackKind::Draw { table.attack_size / 2 } else { table.attack_size };
        groups.cross([
            (attack_number(table.attack), 4),
            (threat * u32::from(table.attack != AttackKind::None), 7),
        ]);
        groups.cross([(legal.cards().count(), 5), flag(table.seat() == view.seat)]);
        groups.one(u32::from(table.discards_size).div_ceil(2), 12);
        groups.one(view.draw_pile_size() as u32 / 8, 8);

        let wilds = self.roles.wilds.map(|wilds| wilds.within(view.scope));
        let [plain, drawing] = wilds.map(|wilds| wilds.iter().map(|face| view.hand.copies(face)).sum());
        let colored = held & rules.ranks.colored();
        groups.cross([(plain, 4), (drawing, 4)]);
        groups.one((colored & !self.tempo).count(), 12);
        groups.one(own - held.count(), 5);
        for faces in self.roles.by_effect {
            groups.one((colored & faces).count(), 4);
        }
        groups.one(colored.count_ranks(), 11);
        groups.one(colored.count() - colored.count_ranks(), 6);
        groups.one((held & self.tempo).count() - (held & self.tempo).count_ranks(), 4);
        let numbers = self.numbers_for_trains(held);
        let pairs = numbers & numbers.rank_down();
        groups.cross([(pairs.count(), 4), ((pairs & pairs.rank_down()).count(), 3)]);

        let (evidence, next) = (self.evidence, self.next);
        let room = |face: Face| {
            u32::from(evidence.room(next, Attribute::of_rank(face.rank())))
                + 3 * evidence.known(next).copies(face)
        };
        groups.one((wilds[0] | wilds[1]).iter().map(room).fold(0, u32::max), 7);
        groups.one(u32::from(evidence.known_size(next)) * 3 / self.size(self.next).max(1), 4);
        let doubts = self.evidence.doubts[self.next];
        groups.cross([(doubts.colored.into(), 3), (doubts.wild.into(), 2)]);
        let in_play = |face: Face| self.evidence.in_play(Attribute::of_rank(face.rank()));
        groups.one(self.unseen_share(wilds[0].iter().map(in_play).sum(), plain, 64.0), 7);
        groups.one(self.unseen_share(wilds[1].iter().map(in_play).sum(), drawing, 64.0), 7);

        // The current color first, then the others by how many of them are held.
        let key = |color: Color| {
            u32::from(Some(color) == view.color()) << 8
                | (held & self.of_color(color)).count() << 2
                | color as u32
        };
        for color in colors_by(key) {
            self.describe_color(held, color, &mut groups);
        }
    }

    #[inline(always)]
    pub fn describe_action(&self, legal: Legal, choice: Choice, sink: &mut impl Sink) {
        let view = self.view;
        let face = choice.face(view.scope);
        let (is_card, role) =
            (legal.cards().has(face), self.roles.of_choice(legal.phase, choice, view.scope));
        let mut groups = Groups::in_rows(POSITION_FEATURES..POSITION_FEATURES + USED_BY_ACTION, sink);
        groups.cross([(role, ROLES), (occasion(legal.phase), 5)]);
        groups.cross([(role, ROLES), (self.size(view.seat) - 1, 6)]);
        groups.cross([(role, ROLES), (self.size(self.next).saturating_sub(1), 6)]);
        if let Some(groups) = &mut groups.when(role == SEAT_ROLE, Rows(22)) {
            let seat = choice.seat();
            groups.cross([(self.size(seat) - self.smallest_other, 4), flag(seat == self.next)]);
            groups.one(self.size(seat), 10);
            groups.one(self.evidence.room(seat, Attribute::of_rank(RankSlot::WILD)).into(), 4);
        }
        if let Some(groups) =
            &mut groups.when(role == COLOR_ROLE || is_card && !view.rules.ranks.is_wild(face), Rows(127))
        {
            let held = self.held & !Faces::of(face).when(is_card && view.hand.copies(face) == 1);
            let color = if is_card { face.color_unless_wild() } else { choice.color() };
            self.describe_color(held, color, groups);
            let held_of = |color| (held & self.of_color(color)).count();
            let strongest = Color::ALL.into_iter().map(held_of).fold(0, u32::max);
            groups.cross([(strongest - held_of(color), 4), flag(Some(color) == view.color())]);
            if let Some(groups) = &mut groups.when(is_card, Rows(64)) {
                self.describe_rank(held, face, groups);
            }
        }
    }

    #[inline(always)]
    fn describe_rank(&self, held: Faces, face: Face, groups: &mut Groups<impl Sink>) {
        let (view, rank, next) = (self.view, face.rank(), self.next);
        let (kin, kind) = (held.of_rank(rank) & !Faces::of(face), Attribute::of_rank(rank));
        groups.cross([(kin.count() + 4 * u32::from(self.tempo.has(face)), 8), flag(held.has(face))]);
        // The colors that this rank leads on to, and what they hold.
        let reached = held & view.rules.ranks.of_colors(kin.colors_of(rank)) & !kin;
        groups.cross([((reached & !self.tempo).count(), 5), ((reached & self.tempo).count(), 3)]);
        let known = u32::from(!self.evidence.known(next).faces(view.scope).of_rank(rank).is_empty());
        groups.cross([(self.evidence.room(next, kind).into(), 4), (known, 2)]);
        groups.one(self.unseen_share(self.evidence.in_play(kind), view.hand.count_rank(rank), 64.0), 9);
        groups.cross(train(
            Faces::of(face),
            self.numbers_for_trains(held),
            Faces::of(view.table.top(view.scope)),
        ));
    }
}
