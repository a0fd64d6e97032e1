//! What the network sees: one-hot features of a position and of an action.
//!
//! Cards are described by effect and colors by their place in the hand, not by name, so that
//! what was learned carries over to other rules. Any change here is a new network format.

use crate::bots::memory::{Memory, color_kind};
use crate::cards::{Card, Color, Rank, mask};
use crate::engine::{Actions, Phase, View};
use crate::rules::{AttackKind, Hop, Trains};

const POSITION_FEATURES: usize = 768;
pub(super) const FEATURES: usize = POSITION_FEATURES + 640;

/// Takes the numbers of the features that are on.
pub(crate) trait Features {
    fn add(&mut self, feature: usize);
}

impl Features for Vec<u16> {
    #[inline(always)]
    fn add(&mut self, feature: usize) {
        self.push(feature as u16);
    }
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

/// Roles of cards, 0 to 13, and of the other actions, up to 19.
const ROLES: u32 = 20;
const COLOR_ROLE: u32 = 18;
const SEAT_ROLE: u32 = 19;

pub(crate) struct Position<'a> {
    view: &'a View<'a>,
    memory: &'a Memory,
    held: u64,
    next: usize,
    previous: usize,
    smallest_other: u32,
    /// Colored faces that cost another seat its turn or give this one another.
    tempo: u64,
    /// The reciprocal of the number of unseen cards.
    per_unseen: f32,
}

impl<'a> Position<'a> {
    #[inline(always)]
    pub fn new(view: &'a View<'a>, memory: &'a Memory) -> Self {
        let table = view.table;
        let (mut smallest_other, mut unseen) = (u32::MAX, view.draw_pile_size() as u32);
        for seat in table.ring.seats().filter(|&seat| seat != view.seat) {
            smallest_other = smallest_other.min(table.size(seat).into());
            unseen += u32::from(table.size(seat));
        }
        Self {
            view,
            memory,
            held: view.hand.faces(),
            next: view.next_seat(),
            previous: table.hop(view.seat, Hop::Previous),
            smallest_other,
            tempo: view.rules.tempo[usize::from(table.ring.two_seats)] & mask::COLORED,
            per_unseen: 1.0 / unseen.max(1) as f32,
        }
    }

    #[inline(always)]
    fn size(&self, seat: usize) -> u32 {
        self.view.table.size(seat).into()
    }

    /// The share of a kind among the unseen cards, in `steps`.
    #[inline(always)]
    fn unseen_share(&self, kind: usize, own: u32, steps: f32) -> u32 {
        ((i32::from(self.memory.in_play[kind]) - own as i32) as f32 * self.per_unseen * steps) as u32
    }

    #[inline(always)]
    fn describe_color(&self, held: u64, color: usize, groups: &mut Groups<impl Features>) {
        let own = held & mask::of_color(color);
        let room = |seat| self.memory.room_for_color(seat, Color::from_index(color as u8));
        let known = (self.memory.hands[self.next].known.faces() & mask::of_color(color)).count_ones();
        groups.pair(((own & !self.tempo).count_ones(), 6), ((own & self.tempo).count_ones(), 4));
        groups
            .pair((room(self.next), 6), (known.max(u32::from(self.memory.named[self.next] >> color & 1)), 3));
        groups.one(room(self.previous), 4);
        groups.one(self.unseen_share(color_kind(color), own.count_ones(), 24.0), 9);
    }

    #[inline(always)]
    pub fn describe(&self, legal: Actions, features: &mut impl Features) {
        let (view, table, held) = (self.view, self.view.table, self.held);
        let (rules, own) = (view.rules, self.size(view.seat));
        let groups = &mut Groups { features, start: 0 };
        groups.one(0, 1);
        groups.one(legal.phase as u32, 11);
        groups.pair((table.ring.present.count_ones() - 2, 6), (rules.options.wild4 as u32, 3));
        groups.one(own, 24);
        groups.one(self.size(self.next), 16);
        groups.one(self.size(self.previous), 12);
        groups.pair((own - 1, 7), (self.smallest_other.saturating_sub(1), 7));
        groups.one(self.size(table.hop(view.seat, Hop::Second)), 10);
        let threat = if table.attack == AttackKind::Draw { table.attack_size / 2 } else { table.attack_size };
        groups.pair((table.attack as u32, 4), (threat * u32::from(table.attack != AttackKind::None), 7));
        groups.pair((legal.cards().count_ones(), 5), (u32::from(table.seat() == view.seat), 2));
        groups.one(u32::from(table.discards_size).div_ceil(2), 12);
        groups.one(view.draw_pile_size() as u32 / 8, 8);

        let (wilds, wild4s) = (view.hand.count(Card::WILD) as u32, view.hand.count(Card::WILD4) as u32);
        groups.pair((wilds, 4), (wild4s, 4));
        groups.one((held & mask::COLORED & !self.tempo).count_ones(), 12);
        groups.one(own - held.count_ones(), 5);
        for faces in rules.by_role {
            groups.one((held & faces).count_ones(), 4);
        }
        let ranks = (held | held >> 1 | held >> 2 | held >> 3) & mask::of_color(0);
        groups.one(ranks.count_ones(), 11);
        groups.one((held & mask::COLORED).count_ones() - ranks.count_ones(), 6);
        let tempo = held & self.tempo;
        groups.one(
            tempo.count_ones()
                - ((tempo | tempo >> 1 | tempo >> 2 | tempo >> 3) & mask::of_color(0)).count_ones(),
            4,
        );
        let numbers = held & mask::NUMBERS & mask::when(rules.options.trains != Trains::Off);
        groups.pair(
            ((numbers & numbers >> 4).count_ones(), 4),
            ((numbers & numbers >> 4 & numbers >> 8).count_ones(), 3),
        );

        let next = &self.memory.hands[self.next];
        let room = |card: Card| u32::from(next.room_for(card)) + 3 * next.known.count(card) as u32;
        groups.one(room(Card::WILD).max(room(Card::WILD4)), 7);
        groups.one(u32::from(next.known_size) * 3 / self.size(self.next).max(1), 4);
        let doubts = self.memory.doubts[self.next];
        groups.pair((doubts.colored.into(), 3), (doubts.wild.into(), 2));
        groups.one(self.unseen_share(Rank::WILD.index(), wilds, 64.0), 7);
        groups.one(self.unseen_share(Rank::WILD4.index(), wild4s, 64.0), 7);

        // The current color first, then the others by how many of them are held.
        let key = |color: usize| {
            let count = (held & mask::of_color(color)).count_ones();
            u32::from(color == usize::from(table.color)) << 8 | count << 2 | color as u32
        };
        let order = |a: u32, b: u32| (a.max(b), a.min(b));
        let ((a, b), (c, d)) = (order(key(0), key(1)), order(key(2), key(3)));
        let ((first, c), (b, fourth)) = (order(a, c), order(b, d));
        let (second, third) = order(b, c);
        for key in [first, second, third, fourth] {
            self.describe_color(held, key as usize & 3, groups);
        }
        debug_assert!(groups.start <= POSITION_FEATURES);
    }

    #[inline(always)]
    pub fn describe_action(&self, legal: Actions, action: u8, features: &mut impl Features) {
        let (view, rules, table) = (self.view, self.view.rules, self.view.table);
        let card = Card::from_index(action);
        let is_card = legal.cards() & card.bit() != 0;
        let role = match legal.phase {
            Phase::Color | Phase::LateColor => COLOR_ROLE,
            Phase::Swap => SEAT_ROLE,
            _ if !is_card => u32::from(action) - 46,
            _ if card.is_wild() => card.rank().index() as u32 - 1,
            _ => rules.effect(card.rank()).role(),
        };
        let occasion = match legal.phase {
            Phase::Attacked => 1,
            Phase::Drawn => 2,
            Phase::Laying => 3,
            Phase::Discard | Phase::Shed => 4,
            _ => 0,
        };
        let groups = &mut Groups { features, start: POSITION_FEATURES };
        groups.pair((role, ROLES), (occasion, 5));
        groups.pair((role, ROLES), (self.size(view.seat) - 1, 6));
        groups.pair((role, ROLES), (self.size(self.next).saturating_sub(1), 6));

        // Each kind of action has a stretch of its own from here.
        let start = groups.start;
        if role == SEAT_ROLE {
            let seat = usize::from(action);
            groups.pair((self.size(seat) - self.smallest_other, 4), (u32::from(seat == self.next), 2));
            groups.one(self.size(seat), 10);
            groups.one(self.memory.hands[seat].room_for(Card::WILD).into(), 4);
        } else if role == COLOR_ROLE || (is_card && !card.is_wild()) {
            let held = self.held & !(card.bit() & mask::when(is_card && view.hand.count(card) == 1));
            let color = card.color_index();
            groups.start = start + 22;
            self.describe_color(held, color, groups);
            let strongest = (0..4).map(|other| (held & mask::of_color(other)).count_ones()).fold(0, u32::max);
            let behind = strongest - (held & mask::of_color(color)).count_ones();
            groups.pair((behind, 4), (u32::from(color == usize::from(table.color)), 2));
            if is_card {
                self.describe_rank(held, card, groups);
            }
        }
        debug_assert!(groups.start <= FEATURES);
    }

    #[inline(always)]
    fn describe_rank(&self, held: u64, card: Card, groups: &mut Groups<impl Features>) {
        let (rank, next) = (card.rank(), &self.memory.hands[self.next]);
        let (kin, own) = (held & mask::of_rank(rank) & !card.bit(), self.view.hand.count_rank(rank));
        let is_tempo = u32::from(self.tempo & card.bit() != 0);
        groups.pair((kin.count_ones() + 4 * is_tempo, 8), (u32::from(held & card.bit() != 0), 2));
        // The colors that this rank leads on to, and what they hold.
        let reached = held & mask::of_color(0).wrapping_mul(kin >> (rank.index() * 4)) & !kin;
        groups.pair(((reached & !self.tempo).count_ones(), 5), ((reached & self.tempo).count_ones(), 3));
        let known = u32::from(next.known.faces() & mask::of_rank(rank) != 0);
        groups.pair((next.open[rank.index()].into(), 4), (known, 2));
        groups.one(self.unseen_share(rank.index(), own, 64.0), 9);
        let numbers = held & mask::NUMBERS & mask::when(self.view.rules.options.trains != Trains::Off);
        let reach = |step: fn(u64) -> u64| {
            let second = step(card.bit()) & numbers;
            let third = step(second) & numbers;
            (second | third | step(third) & numbers).count_ones()
        };
        let top = self.view.top().bit();
        let follows_top = u32::from((top << 4 | top >> 4) & card.bit() != 0);
        let (up, down) = (reach(|bit| bit << 4), reach(|bit| bit >> 4));
        groups.pair((up.max(down), 4), (up.min(down).min(1) * 2 + follows_top, 4));
    }
}
