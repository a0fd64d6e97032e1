//! The features of a position. Colors are described by their place in the hand and seats by their place in the
//! order of play, never by name.

use super::deck::{Contents, Deck, EFFECTS};
use crate::bots::network::groups::{Among, Crosses, Groups, Rows, Sink, flag, roughly};
use crate::bots::{Attribute, Evidence};
use crate::cards::{Color, Faces, MAX_SEATS, RankSlot, SEAT_SLOTS, Seats, Target};
use crate::engine::{Legal, Phase, View};
use crate::rules::{AttackKind, DrawStacking, Trains};
use wide::{f32x4, i32x4};

/// The present seats in the order of play from the viewer on, in four bits each.
#[derive(Clone, Copy)]
struct Order(u64);

impl Order {
    #[inline(always)]
    fn seat_at(self, place: u32) -> usize {
        self.0.wrapping_shr(4 * place) as usize % SEAT_SLOTS
    }
}

/// It holds no array: one that is read at a variable place would keep all the fields, the scope too, in memory.
pub(super) struct Position<'a> {
    pub view: &'a View<'a>,
    pub evidence: &'a Evidence,
    pub deck: &'a Deck,
    pub held: Faces,
    pub contents: Contents,
    order: Order,
    pub present: u32,
    pub team: Seats,
    pub next: usize,
    pub previous: usize,
    /// The first opponent among those with the fewest cards.
    pub leader: usize,
    /// The reciprocal of the number of unseen cards.
    per_unseen: f32,
}

impl<'a> Position<'a> {
    #[inline(always)]
    pub fn new(view: &'a View<'a>, evidence: &'a Evidence, deck: &'a Deck) -> Self {
        let (table, team, held) = (view.table, view.rules.team_seats(view.seat), view.held());
        let present = table.ring.present.count().clamp(2, MAX_SEATS as u32);
        let (mut order, mut seat, mut leader) = (Order(view.seat as u64), view.seat, u32::MAX);
        let mut unseen = (view.draw_pile_size() + view.set_aside_size()) as u32;
        for step in 1..present {
            seat = table.next(seat);
            order.0 |= (seat as u64) << (4 * step);
            unseen += u32::from(table.size(seat));
            leader = leader.min(u32::from(team.has(seat)) << 24 | u32::from(table.size(seat)) << 4 | step);
        }
        Self {
            view,
            evidence,
            deck,
            held,
            contents: Contents::of(view.hand, deck, view.scope),
            order,
            present,
            team,
            next: order.seat_at(1),
            previous: seat,
            leader: order.seat_at(leader),
            per_unseen: 1.0 / unseen.max(1) as f32,
        }
    }

    #[inline(always)]
    pub fn seen_through(&self, view: &'a View<'a>) -> Self {
        Self { view, ..*self }
    }

    #[inline(always)]
    pub fn seat_at(&self, steps: i8) -> usize {
        // By the seats present, since a division is slow.
        const PLACES: [[u8; 128]; SEAT_SLOTS] = {
            let (mut places, mut entry) = ([[0; 128]; SEAT_SLOTS], 128);
            while entry < 128 * SEAT_SLOTS {
                let (present, steps) = (entry / 128, entry % 128);
                places[present][steps] = (steps as i32 - 64).rem_euclid(present as i32) as u8;
                entry += 1;
            }
            places
        };
        debug_assert!(steps.abs() < 64);
        let place = PLACES[self.present as usize % SEAT_SLOTS][(steps + 64) as usize % 128];
        self.order.seat_at(place.into())
    }

    #[inline(always)]
    pub fn size(&self, seat: usize) -> u32 {
        self.view.table.size(seat).into()
    }

    /// For a seat that holds a card.
    #[inline(always)]
    pub fn spare_cards(&self, seat: usize) -> u32 {
        self.size(seat).saturating_sub(1)
    }

    /// The cards that a seat may still draw without being out.
    #[inline(always)]
    pub fn room(&self, seat: usize) -> u32 {
        u32::from(self.view.table.hand_limit).saturating_sub(self.size(seat) + 1)
    }

    #[inline(always)]
    pub fn is_duel(&self) -> Among {
        flag(self.present == 2)
    }

    #[inline(always)]
    pub fn is_partner(&self, seat: usize) -> Among {
        flag(self.team.has(seat))
    }

    /// An opponent, a partner, or the viewer itself.
    #[inline(always)]
    pub fn relation(&self, seat: usize) -> Among {
        (u32::from(self.team.has(seat)) + u32::from(seat == self.view.seat), 3)
    }

    #[inline(always)]
    pub fn of_color(&self, color: Color) -> Faces {
        self.deck.by_color[color as usize].within(self.view.scope)
    }

    #[inline(always)]
    pub fn known(&self, seat: usize) -> Faces {
        self.evidence.known(seat).faces(self.view.scope)
    }

    /// How much of a hand is known: none, some, most or all of it.
    #[inline(always)]
    pub fn known_part(&self, seat: usize) -> Among {
        let (known, size) = (u32::from(self.evidence.known_size(seat)), self.size(seat));
        (u32::from(known > 0) * (1 + u32::from(2 * known > size) + u32::from(known >= size)), 4)
    }

    /// The share that the cards in play, less the viewer's own, have among the unseen ones. 0 only if there is none.
    #[inline(always)]
    pub fn unseen_shares(&self, in_play: f32x4, own: f32x4, steps: u32) -> f32x4 {
        let unseen = (in_play - own).fast_max(f32x4::ZERO);
        (unseen * self.per_unseen * steps as f32).fast_trunc_int().round_float() + unseen.fast_min(f32x4::ONE)
    }

    /// The same for one kind of card.
    #[inline(always)]
    pub fn unseen_share(&self, in_play: u16, own: u32, steps: u32) -> u32 {
        let unseen = u32::from(in_play).saturating_sub(own);
        let share = f32x4::splat(unseen as i32 as f32 * self.per_unseen * steps as f32);
        // A cast would check the range.
        share.fast_trunc_int().to_array()[0] as u32 + u32::from(unseen > 0)
    }

    /// About how many of the cards in `held` are left after laying one that is `fitting`, and more for as long as they keep
    /// the turn. It counts every card that can be reached, so it errs on the hopeful side.
    #[inline(always)]
    pub fn left_after_chain(&self, mut fitting: Faces, held: Faces, size: u32) -> u32 {
        let keeping = held & self.deck.keeping_turn[self.present as usize];
        let (mut reached, mut laid) = (Faces::NONE, 0);
        while let new = keeping & fitting & !reached
            && !new.is_empty()
        {
            let face = new.first();
            (reached, laid) = (reached | Faces::of(face), laid + self.view.hand.copies(face));
            fitting |= self.view.rules.fitting.get(Target::card(face).index());
        }
        size.saturating_sub(laid + u32::from((held & !keeping).overlaps(fitting)))
    }

    /// What is certain or likely about another hand.
    #[inline(always)]
    pub fn describe_hand_of(&self, groups: &mut Groups<impl Sink>, seat: usize) {
        let (deck, known, wilds) = (self.deck, self.known(seat), self.view.rules.ranks.wilds());
        let room = |rank| self.evidence.room(seat, Attribute::of_rank(rank)).into();
        groups.cross([(room(deck.usual_wild), 6), (room(deck.usual_draw), 3)]);
        if let Some(groups) = &mut groups.when(!known.is_empty(), Rows(57)) {
            groups.cross([
                self.known_part(seat),
                ((known & wilds).count(), 3),
                ((known & deck.tempo).count(), 4),
            ]);
            groups.cross([((known & deck.exchanging).count(), 3), ((known & deck.drawing).count(), 3)]);
        }
    }

    #[inline(always)]
    pub fn describe(&self, groups: &mut Groups<impl Sink>, legal: Legal) {
        self.describe_question(groups, legal);
        self.describe_seats(groups);
        self.describe_own_hand(groups, legal);
        self.describe_unseen(groups);
    }

    #[inline(always)]
    fn describe_question(&self, groups: &mut Groups<impl Sink>, legal: Legal) {
        let (view, table) = (self.view, self.view.table);
        groups.cross([(question_number(legal.phase), 11), (legal.cards().count(), 5)]);
        if let Some(groups) = &mut groups.when(legal.phase != Phase::Free, Rows(36)) {
            let effect = self.deck.effects[table.top.rank().index()].into();
            groups.cross([(effect, EFFECTS.len() as u32), flag(table.seat() == view.seat)]);
        }
        if let Some(groups) = &mut groups.when(table.attack != AttackKind::None, Rows(61)) {
            let size = if table.attack == AttackKind::Pickup {
                table.discards_size.into()
            } else {
                table.attack_size
            };
            groups.cross([((table.attack as u32).saturating_sub(1), 4), (roughly(size).0, 15)]);
            groups.unless_zero((size > self.room(view.seat)).into(), 1);
        }
        groups.unless_zero(roughly(table.discards_size.into()).0, 16);
        groups.one(roughly(view.draw_pile_size() as u32 / 2).0, 19);
        groups.one(roughly((view.draw_pile_size() + view.play_pile().len()) as u32 / 2).0, 19);
        groups.one(roughly(self.evidence.turns / 8).0, 19);
    }

    #[inline(always)]
    fn describe_seats(&self, groups: &mut Groups<impl Sink>) {
        let (view, me, next) = (self.view, self.view.seat, self.next);
        groups.cross([roughly(self.size(me)), self.is_duel()]);
        groups.cross([roughly(self.size(next)), self.is_duel()]);
        groups.cross([(self.spare_cards(me), 8), (self.spare_cards(self.leader), 8), self.is_duel()]);
        if let Some(groups) = &mut groups.when(self.present > 2, Rows(80)) {
            let (second, previous) = (self.order.seat_at(2), self.previous);
            groups.cross([(self.present, 8), self.is_partner(next)]);
            groups.cross([(self.spare_cards(previous), 12), flag(previous == self.leader)]);
            groups.cross([
                (self.spare_cards(second), 10),
                flag(second == self.leader),
                self.is_partner(second),
            ]);
        }
        if let Some(groups) = &mut groups.when(view.rules.has_teams(), Rows(40)) {
            let partners = (self.team & view.table.ring.present).without(me);
            let best = partners.iter().map(|seat| self.spare_cards(seat)).min().unwrap_or(u32::MAX);
            groups.cross([(best, 10), (self.spare_cards(self.leader), 4)]);
        }
        if let Some(groups) = &mut groups.when(view.rules.options.has_hand_limit(), Rows(48)) {
            groups.one(roughly(self.room(me)).0, 16);
            groups.cross([(roughly(self.room(next)).0, 16), self.is_duel()]);
        }
        self.describe_hand_of(groups, next);
        let doubts = self.evidence.doubts[next];
        groups.cross([(doubts.colored.into(), 4), (doubts.wild.into(), 2)]);
    }

    #[inline(always)]
    fn describe_own_hand(&self, groups: &mut Groups<impl Sink>, legal: Legal) {
        let (rules, held, contents, own) =
            (self.view.rules, self.held, &self.contents, self.size(self.view.seat));
        let (colored, tempo) = (held & rules.ranks.colored(), held & self.deck.tempo);
        let plain = own - u32::from(contents.plain_wilds + contents.drawing_wilds + contents.tempo);
        groups.cross([(contents.plain_wilds.into(), 5), (contents.drawing_wilds.into(), 5)]);
        groups.cross([(roughly(plain).0, 16), (u32::from(contents.tempo).div_ceil(2), 6)]);
        groups.cross([(colored.count_ranks(), 12), (own - held.count(), 4)]);
        groups
            .cross([(colored.count() - colored.count_ranks(), 6), (tempo.count() - tempo.count_ranks(), 4)]);
        let by_effect = self.deck.effects_in_use.iter().map(
            #[inline(always)]
            |&(place, faces)| (u32::from(place) - 1, (held & faces).count()),
        );
        groups.few_unless_zero(EFFECTS.len() as u32 - 1, by_effect, 4);
        let fitting = if legal.phase == Phase::Free { legal.cards() } else { Faces::ANY };
        groups.cross([(self.left_after_chain(fitting, held, own), 8), flag(legal.phase == Phase::Free)]);
        if let Some(groups) = &mut groups.when(rules.options.trains != Trains::Off, Rows(20)) {
            let pairs = held & (held & Faces::NUMBERS).rank_down();
            groups.cross([(pairs.count(), 5), ((pairs & pairs.rank_down()).count(), 4)]);
        }
        if let Some(groups) = &mut groups.when(rules.options.draw_stacking == DrawStacking::Rising, Rows(11))
        {
            groups.one(self.deck.strongest_draw(held), 11);
        }
        if let Some(groups) = &mut groups.when(held.overlaps(rules.never_last), Rows(16)) {
            groups.cross([((held & rules.never_last).count(), 4), ((held & !rules.never_last).count(), 4)]);
        }
        if let Some(groups) = &mut groups.when(rules.options.is_match(), Rows(60)) {
            groups.cross([roughly(u32::from(contents.points) / 4), (self.spare_cards(self.leader), 3)]);
        }
    }

    /// The cards that matter most: how likely they are to be drawn, and to be in the next hand.
    #[inline(always)]
    fn describe_unseen(&self, groups: &mut Groups<impl Sink>) {
        let slots = if self.view.scope.is_full() { RankSlot::COUNT } else { RankSlot::COUNT / 2 };
        let mut in_play = [0; 4];
        for (in_play, counted) in in_play.iter_mut().zip(&self.deck.counted) {
            let by_rank = self.evidence.in_play_by_rank()[..slots].iter().zip(counted);
            *in_play = by_rank.map(|(cards, counts)| cards * counts).sum::<u16>().into();
        }
        let exchanging = (self.held & self.deck.exchanging).count();
        let own =
            lanes([self.contents.plain_wilds.into(), self.contents.drawing_wilds.into(), exchanging, 0]);
        let in_next_hand = self.unseen_shares(lanes(in_play), own, 3 * self.size(self.next));
        let kinds = Crosses::of([(self.unseen_shares(lanes(in_play), own, 50), 7), (in_next_hand, 6)]);
        for kind in 0..self.deck.counted.len() {
            groups.one_of(&kinds, kind);
        }
    }
}

#[inline(always)]
pub(super) fn lanes([a, b, c, d]: [u32; 4]) -> f32x4 {
    i32x4::new([a as i32, b as i32, c as i32, d as i32]).round_float()
}

/// A table, since a jump on the phase would be mispredicted.
#[inline(always)]
pub(super) fn question_number(phase: Phase) -> u32 {
    const NUMBERS: [u8; 32] = {
        use Phase::*;
        let (asked, mut numbers, mut place) =
            ([Attacked, Drawn, Laying, JumpIn, Discard, Shed, Color, Roulette, Swap, Aim], [0; 32], 0);
        while place < asked.len() {
            numbers[asked[place] as usize] = place as u8 + 1;
            place += 1;
        }
        numbers[LateColor as usize] = numbers[Color as usize];
        numbers
    };
    NUMBERS[phase as usize].into()
}
