//! What the network sees: one-hot features of a position and of an action.
//!
//! Cards are described by effect and colors by their place in the hand, not by name, so that
//! what was learned carries over to other rules. They are part of format 1, and never change.

use super::roles::{
    COLOR_ROLE, ROLES, SEAT_ROLE, Wilds, attack_number, faces_by_role, occasion, phase_number, role_of,
    wild4_number,
};
use crate::bots::info_state::{Attribute, InfoState};
use crate::bots::network::colors_by;
use crate::bots::tempo::tempo_faces;
use crate::cards::{Choice, Color, Face, Faces, RankSlot};
use crate::engine::{Legal, View};
use crate::rules::{AttackKind, Hop, Trains};

const POSITION_FEATURES: usize = 768;
pub(super) const FEATURES: usize = POSITION_FEATURES + 640;

/// Takes the numbers of the features that are on.
pub(super) trait Features {
    fn add(&mut self, feature: usize);
}

/// Lays groups of features end to end.
struct Groups<'a, F> {
    features: &'a mut F,
    start: usize,
}

impl<F: Features> Groups<'_, F> {
    /// One of `size` features; larger values share the last.
    #[inline(always)]
    fn one(&mut self, value: u32, size: u32) {
        self.features.add(self.start + value.min(size - 1) as usize);
        self.start += size as usize;
    }

    #[inline(always)]
    fn pair(&mut self, (first, rows): (u32, u32), (second, columns): (u32, u32)) {
        self.one(first.min(rows - 1) * columns + second.min(columns - 1), rows * columns);
    }
}

pub(super) struct Position<'a> {
    view: &'a View<'a>,
    info: &'a InfoState,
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
    pub fn new(view: &'a View<'a>, info: &'a InfoState) -> Self {
        let table = view.table;
        let (mut smallest_other, mut unseen) =
            (u32::MAX, (view.draw_pile_size() + view.set_aside_size()) as u32);
        for seat in table.ring.present.without(view.seat).iter() {
            smallest_other = smallest_other.min(table.size(seat).into());
            unseen += u32::from(table.size(seat));
        }
        Self {
            view,
            info,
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
    fn describe_color(&self, held: Faces, color: Color, groups: &mut Groups<impl Features>) {
        let (own, info, scope) = (held & self.of_color(color), self.info, self.view.scope);
        let room = |seat| info.room_for_color(seat, color, scope);
        let known = (info.hands[self.next].known.faces(scope) & self.of_color(color)).count();
        groups.pair(((own & !self.tempo).count(), 6), ((own & self.tempo).count(), 4));
        groups.pair((room(self.next), 6), (known.max(u32::from(info.named[self.next] == Some(color))), 3));
        groups.one(room(self.previous), 4);
        groups.one(self.unseen_share(info.in_play(Attribute::of_color(color)), own.count(), 24.0), 9);
    }

    #[inline(always)]
    pub fn describe(&self, legal: Legal, features: &mut impl Features) {
        let (view, table, held) = (self.view, self.view.table, self.held);
        let (rules, own) = (view.rules, self.size(view.seat));
        let groups = &mut Groups { features, start: 0 };
        groups.one(0, 1);
        groups.one(phase_number(legal.phase), 11);
        groups.pair((table.ring.present.count() - 2, 6), (wild4_number(rules.options.wild4), 3));
        groups.one(own, 24);
        groups.one(self.size(self.next), 16);
        groups.one(self.size(self.previous), 12);
        groups.pair((own - 1, 7), (self.smallest_other.saturating_sub(1), 7));
        groups.one(self.size(table.hop(view.seat, Hop::Second)), 10);
        let threat = if table.attack == AttackKind::Draw { table.attack_size / 2 } else { table.attack_size };
        groups.pair(
            (attack_number(table.attack), 4),
            (threat * u32::from(table.attack != AttackKind::None), 7),
        );
        groups.pair((legal.cards().count(), 5), (u32::from(table.seat() == view.seat), 2));
        groups.one(u32::from(table.discards_size).div_ceil(2), 12);
        groups.one(view.draw_pile_size() as u32 / 8, 8);

        let wilds = Wilds::of(rules, view.scope);
        let [plain, drawing] = wilds.sums(|face| view.hand.copies(face));
        let colored = held & rules.ranks.colored();
        groups.pair((plain, 4), (drawing, 4));
        groups.one((colored & !self.tempo).count(), 12);
        groups.one(own - held.count(), 5);
        for faces in faces_by_role(rules, view.scope) {
            groups.one((colored & faces).count(), 4);
        }
        groups.one(colored.count_ranks(), 11);
        groups.one(colored.count() - colored.count_ranks(), 6);
        groups.one((held & self.tempo).count() - (held & self.tempo).count_ranks(), 4);
        let numbers = self.numbers_for_trains(held);
        let pairs = numbers & numbers.rank_down();
        groups.pair((pairs.count(), 4), ((pairs & pairs.rank_down()).count(), 3));

        let next = &self.info.hands[self.next];
        let room = |face: Face| {
            u32::from(next.room_for_attribute(Attribute::of_rank(face.rank()))) + 3 * next.known.copies(face)
        };
        groups.one(wilds.all().iter().map(room).fold(0, u32::max), 7);
        groups.one(u32::from(next.known_size) * 3 / self.size(self.next).max(1), 4);
        let doubts = self.info.doubts[self.next];
        groups.pair((doubts.colored.into(), 3), (doubts.wild.into(), 2));
        let in_play = wilds.sums(|face| self.info.in_play(Attribute::of_rank(face.rank())).into());
        groups.one(self.unseen_share(in_play[0] as u16, plain, 64.0), 7);
        groups.one(self.unseen_share(in_play[1] as u16, drawing, 64.0), 7);

        // The current color first, then the others by how many of them are held.
        let key = |color: Color| {
            u32::from(Some(color) == view.color()) << 8
                | (held & self.of_color(color)).count() << 2
                | color as u32
        };
        for color in colors_by(key) {
            self.describe_color(held, color, groups);
        }
        debug_assert!(groups.start <= POSITION_FEATURES);
    }

    #[inline(always)]
    pub fn describe_action(&self, legal: Legal, choice: Choice, features: &mut impl Features) {
        let view = self.view;
        let face = choice.face(view.scope);
        let (is_card, role) = (legal.cards().has(face), role_of(view, legal, choice));
        let groups = &mut Groups { features, start: POSITION_FEATURES };
        groups.pair((role, ROLES), (occasion(legal.phase), 5));
        groups.pair((role, ROLES), (self.size(view.seat) - 1, 6));
        groups.pair((role, ROLES), (self.size(self.next).saturating_sub(1), 6));

        // Each kind of action has a stretch of its own from here.
        let start = groups.start;
        if role == SEAT_ROLE {
            let seat = choice.seat();
            groups.pair((self.size(seat) - self.smallest_other, 4), (u32::from(seat == self.next), 2));
            groups.one(self.size(seat), 10);
            groups
                .one(self.info.hands[seat].room_for_attribute(Attribute::of_rank(RankSlot::WILD)).into(), 4);
        } else if role == COLOR_ROLE || (is_card && !view.rules.ranks.is_wild(face)) {
            let held = self.held & !Faces::of(face).when(is_card && view.hand.copies(face) == 1);
            let color = if is_card { face.color_unless_wild() } else { choice.color() };
            groups.start = start + 22;
            self.describe_color(held, color, groups);
            let held_of = |color| (held & self.of_color(color)).count();
            let strongest = Color::ALL.into_iter().map(held_of).fold(0, u32::max);
            groups.pair((strongest - held_of(color), 4), (u32::from(Some(color) == view.color()), 2));
            if is_card {
                self.describe_rank(held, face, groups);
            }
        }
        debug_assert!(groups.start <= FEATURES);
    }

    #[inline(always)]
    fn describe_rank(&self, held: Faces, face: Face, groups: &mut Groups<impl Features>) {
        let (view, rank, next) = (self.view, face.rank(), &self.info.hands[self.next]);
        let (kin, kind) = (held.of_rank(rank) & !Faces::of(face), Attribute::of_rank(rank));
        groups.pair((kin.count() + 4 * u32::from(self.tempo.has(face)), 8), (u32::from(held.has(face)), 2));
        // The colors that this rank leads on to, and what they hold.
        let reached = held & view.rules.ranks.of_colors(kin.colors_of(rank)) & !kin;
        groups.pair(((reached & !self.tempo).count(), 5), ((reached & self.tempo).count(), 3));
        let known = u32::from(!next.known.faces(view.scope).of_rank(rank).is_empty());
        groups.pair((next.room_for_attribute(kind).into(), 4), (known, 2));
        groups.one(self.unseen_share(self.info.in_play(kind), view.hand.count_rank(rank), 64.0), 9);
        let numbers = self.numbers_for_trains(held);
        let reach = |step: fn(Faces) -> Faces| {
            let second = step(Faces::of(face)) & numbers;
            let third = step(second) & numbers;
            (second | third | step(third) & numbers).count()
        };
        let top = Faces::of(view.table.top(view.scope));
        let follows_top = u32::from((top.rank_up() | top.rank_down()).has(face));
        let (up, down) = (reach(Faces::rank_up), reach(Faces::rank_down));
        groups.pair((up.max(down), 4), (up.min(down).min(1) * 2 + follows_top, 4));
    }
}
