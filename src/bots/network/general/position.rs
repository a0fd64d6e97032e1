//! The features of a position. Colors are described by their place in the hand and seats by their place in the
//! order of play, never by name.

use super::groups::{Among, Features, Groups, Rows, flag, roughly};
use super::setting::{Contents, Deck, EFFECTS};
use super::{POSITION_FEATURES, RULE_FEATURES};
use crate::bots::memory::{Kind, Memory};
use crate::bots::network::colors_by;
use crate::cards::{Color, Faces, MAX_SEATS, SEAT_SLOTS, Scope, Seats, Target};
use crate::engine::{Legal, Phase, View};
use crate::rules::{AttackKind, DrawStacking, EffectKind, Trains};
use wide::u16x8;

pub(crate) type PositionFeatures = Features<64>;

pub(super) struct Position<'a> {
    pub view: &'a View<'a>,
    pub memory: &'a Memory,
    pub deck: &'a Deck,
    pub held: Faces,
    pub contents: Contents,
    /// The present seats in the order of play, from the viewer on.
    order: [u8; SEAT_SLOTS],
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
    pub fn new(view: &'a View<'a>, memory: &'a Memory, deck: &'a Deck) -> Self {
        let (table, team, held) = (view.table, view.rules.team_seats(view.seat), view.held());
        let present = table.ring.present.count().clamp(2, MAX_SEATS as u32);
        let (mut order, mut seat, mut leader) = ([view.seat as u8; SEAT_SLOTS], view.seat, u32::MAX);
        let mut unseen = (view.draw_pile_size() + view.set_aside_size()) as u32;
        for step in 1..present {
            seat = table.next(seat);
            order[step as usize % SEAT_SLOTS] = seat as u8;
            unseen += u32::from(table.size(seat));
            leader = leader.min(u32::from(team.has(seat)) << 24 | u32::from(table.size(seat)) << 4 | step);
        }
        let mut contents = u16x8::ZERO;
        for face in held.iter() {
            contents += deck.contents[face.index()] * u16x8::splat(view.hand.copies(face) as u16);
        }
        Self {
            view,
            memory,
            deck,
            held,
            contents: Contents::from_lanes(contents),
            order,
            present,
            team,
            next: order[1].into(),
            previous: seat,
            leader: order[leader as usize % SEAT_SLOTS].into(),
            per_unseen: 1.0 / unseen.max(1) as f32,
        }
    }

    #[inline(always)]
    pub fn seat_at(&self, steps: i32) -> usize {
        self.order[steps.rem_euclid(self.present as i32) as usize % SEAT_SLOTS].into()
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
        self.view.rules.ranks.of_color(color)
    }

    #[inline(always)]
    pub fn known(&self, seat: usize) -> Faces {
        self.memory.hands[seat].known.faces(Scope::Full)
    }

    /// How much of a hand is known: none, some, most or all of it.
    #[inline(always)]
    pub fn known_part(&self, seat: usize) -> Among {
        let (known, size) = (u32::from(self.memory.hands[seat].known_size), self.size(seat));
        (u32::from(known > 0) * (1 + u32::from(2 * known > size) + u32::from(known >= size)), 4)
    }

    /// The share that the cards in play, less the viewer's own, have among the unseen ones. 0 only if there is none.
    #[inline(always)]
    pub fn unseen_share(&self, in_play: u16, own: u32, steps: u32) -> u32 {
        let unseen = u32::from(in_play).saturating_sub(own);
        (unseen as f32 * self.per_unseen * steps as f32) as u32 + u32::from(unseen > 0)
    }

    /// About how many of the cards in `held` are left after laying one on `target`, and more for as long as they keep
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

    /// `held` and `cards` are the faces and the number of cards of this color that the viewer would have.
    #[inline(always)]
    pub fn describe_color<const N: usize>(
        &self,
        groups: &mut Groups<N>,
        (color, held, cards): (Color, Faces, u32),
        watched: usize,
    ) {
        let (memory, tempo) = (self.memory, (held & self.deck.tempo).count());
        let room = |seat| memory.room_for_color(seat, color, Scope::Full);
        let known = (self.known(watched) & self.of_color(color)).count();
        let shown = known.max((memory.named[watched] == Some(color)).into());
        let other = if watched == self.leader { self.previous } else { self.leader };
        let in_play = memory.in_play(Kind::of_color(color));
        groups.cross([(cards.saturating_sub(tempo), 8), (tempo, 4)]);
        groups.cross([(room(watched), 6), (shown, 3), self.is_partner(watched)]);
        groups.cross([(self.unseen_share(in_play, cards, 20), 9), (room(other), 3)]);
    }

    /// What is certain or likely about another hand.
    #[inline(always)]
    pub fn describe_hand_of<const N: usize>(&self, groups: &mut Groups<N>, seat: usize) {
        let (deck, known, wilds) = (self.deck, self.known(seat), self.view.rules.ranks.wilds());
        let room = |rank| self.memory.hands[seat].room_for_kind(Kind::of_rank(rank)).into();
        groups.cross([(room(deck.usual_wild), 6), (room(deck.usual_draw), 3)]);
        groups.when(
            !known.is_empty(),
            Rows(57),
            #[inline(always)]
            |groups| {
                groups.cross([
                    self.known_part(seat),
                    ((known & wilds).count(), 3),
                    ((known & deck.tempo).count(), 4),
                ]);
                groups.cross([((known & deck.exchanging).count(), 3), ((known & deck.drawing).count(), 3)]);
            },
        );
    }

    #[inline(always)]
    pub fn describe(&self, legal: Legal) -> PositionFeatures {
        let mut groups = Groups::starting_at(RULE_FEATURES);
        self.describe_question(&mut groups, legal);
        self.describe_seats(&mut groups);
        self.describe_own_hand(&mut groups, legal);
        self.describe_unseen(&mut groups);
        for color in self.colors_in_order() {
            let cards = self.contents.by_color[color as usize].into();
            self.describe_color(&mut groups, (color, self.held & self.of_color(color), cards), self.next);
        }
        groups.finish(RULE_FEATURES + POSITION_FEATURES)
    }

    #[inline(always)]
    fn describe_question<const N: usize>(&self, groups: &mut Groups<N>, legal: Legal) {
        let (view, table) = (self.view, self.view.table);
        groups.cross([(question_number(legal.phase), 11), (legal.cards().count(), 5)]);
        groups.when(
            legal.phase != Phase::Free,
            Rows(36),
            #[inline(always)]
            |groups| {
                let effect = self.deck.effects[table.top.rank().index()].into();
                groups.cross([(effect, EFFECTS.len() as u32), flag(table.seat() == view.seat)]);
            },
        );
        groups.when(
            table.attack != AttackKind::None,
            Rows(61),
            #[inline(always)]
            |groups| {
                let size = if table.attack == AttackKind::Pickup {
                    table.discards_size.into()
                } else {
                    table.attack_size
                };
                groups.cross([((table.attack as u32).saturating_sub(1), 4), (roughly(size).0, 15)]);
                groups.unless_zero((size > self.room(view.seat)).into(), 1);
            },
        );
        groups.unless_zero(roughly(table.discards_size.into()).0, 16);
        groups.one(roughly(view.draw_pile_size() as u32 / 2).0, 19);
        groups.one(roughly((view.draw_pile_size() + view.play_pile().len()) as u32 / 2).0, 19);
        groups.one(roughly(self.memory.turns / 8).0, 19);
    }

    #[inline(always)]
    fn describe_seats<const N: usize>(&self, groups: &mut Groups<N>) {
        let (view, me, next) = (self.view, self.view.seat, self.next);
        groups.cross([roughly(self.size(me)), self.is_duel()]);
        groups.cross([roughly(self.size(next)), self.is_duel()]);
        groups.cross([(self.spare_cards(me), 8), (self.spare_cards(self.leader), 8), self.is_duel()]);
        groups.when(
            self.present > 2,
            Rows(80),
            #[inline(always)]
            |groups| {
                let (second, previous) = (self.order[2].into(), self.previous);
                groups.cross([(self.present, 8), self.is_partner(next)]);
                groups.cross([(self.spare_cards(previous), 12), flag(previous == self.leader)]);
                groups.cross([
                    (self.spare_cards(second), 10),
                    flag(second == self.leader),
                    self.is_partner(second),
                ]);
            },
        );
        groups.when(
            view.rules.has_teams(),
            Rows(40),
            #[inline(always)]
            |groups| {
                let partners = (self.team & view.table.ring.present).without(me);
                let best = partners.iter().map(|seat| self.spare_cards(seat)).min().unwrap_or(u32::MAX);
                groups.cross([(best, 10), (self.spare_cards(self.leader), 4)]);
            },
        );
        groups.when(
            view.rules.options.has_knockouts(),
            Rows(48),
            #[inline(always)]
            |groups| {
                groups.one(roughly(self.room(me)).0, 16);
                groups.cross([(roughly(self.room(next)).0, 16), self.is_duel()]);
            },
        );
        self.describe_hand_of(groups, next);
        let doubts = self.memory.doubts[next];
        groups.cross([(doubts.colored.into(), 4), (doubts.wild.into(), 2)]);
    }

    #[inline(always)]
    fn describe_own_hand<const N: usize>(&self, groups: &mut Groups<N>, legal: Legal) {
        let (rules, held, contents, own) =
            (self.view.rules, self.held, &self.contents, self.size(self.view.seat));
        let (colored, tempo) = (held & rules.ranks.colored(), held & self.deck.tempo);
        let plain = own - u32::from(contents.plain_wilds + contents.drawing_wilds + contents.tempo);
        groups.cross([(contents.plain_wilds.into(), 5), (contents.drawing_wilds.into(), 5)]);
        groups.cross([(roughly(plain).0, 16), (u32::from(contents.tempo).div_ceil(2), 6)]);
        groups.cross([(colored.count_ranks(), 12), (own - held.count(), 4)]);
        groups
            .cross([(colored.count() - colored.count_ranks(), 6), (tempo.count() - tempo.count_ranks(), 4)]);
        for &effect in &EFFECTS[1..] {
            groups.unless_zero((held & rules.with_effect(effect)).count(), 4);
        }
        let fitting = if legal.phase == Phase::Free { legal.cards() } else { Faces::ANY };
        groups.cross([(self.left_after_chain(fitting, held, own), 8), flag(legal.phase == Phase::Free)]);
        groups.when(
            rules.options.trains != Trains::Off,
            Rows(20),
            #[inline(always)]
            |groups| {
                let pairs = held & (held & Faces::NUMBERS).rank_down();
                groups.cross([(pairs.count(), 5), ((pairs & pairs.rank_down()).count(), 4)]);
            },
        );
        groups.when(
            rules.options.draw_stacking == DrawStacking::Rising,
            Rows(11),
            #[inline(always)]
            |groups| {
                let draws =
                    held & (rules.with_effect(EffectKind::Draw) | rules.with_effect(EffectKind::ReverseDraw));
                let strongest = draws.iter().map(|face| rules.effect_of(face.rank()).strength()).max();
                groups.one(strongest.unwrap_or(0).into(), 11);
            },
        );
        groups.when(
            held.overlaps(rules.never_last),
            Rows(16),
            #[inline(always)]
            |groups| {
                groups
                    .cross([((held & rules.never_last).count(), 4), ((held & !rules.never_last).count(), 4)])
            },
        );
        groups.when(
            rules.options.is_match(),
            Rows(60),
            #[inline(always)]
            |groups| {
                groups.cross([roughly(u32::from(contents.points) / 4), (self.spare_cards(self.leader), 3)])
            },
        );
    }

    /// The cards that matter most: how likely they are to be drawn, and to be in the next hand.
    #[inline(always)]
    fn describe_unseen<const N: usize>(&self, groups: &mut Groups<N>) {
        let exchanging = (self.held & self.deck.exchanging).count();
        let own = [self.contents.plain_wilds.into(), self.contents.drawing_wilds.into(), exchanging];
        for (counted, own) in self.deck.counted.iter().zip(own) {
            let mut in_play = 0;
            for (cards, counts) in self.memory.in_play_by_rank().iter().zip(counted) {
                in_play += cards * counts;
            }
            let in_next_hand = self.unseen_share(in_play, own, 3 * self.size(self.next));
            groups.cross([(self.unseen_share(in_play, own, 50), 7), (in_next_hand, 6)]);
        }
    }

    /// The current color first, then the others by how many cards of them are held.
    #[inline(always)]
    fn colors_in_order(&self) -> [Color; 4] {
        let key = |color: Color| {
            u32::from(Some(color) == self.view.color()) << 20
                | u32::from(self.contents.by_color[color as usize]) << 2
                | color as u32
        };
        colors_by(key)
    }
}

#[inline(always)]
pub(super) fn question_number(phase: Phase) -> u32 {
    match phase {
        Phase::Free | Phase::Laid | Phase::Effect | Phase::Done => 0,
        Phase::Attacked => 1,
        Phase::Drawn => 2,
        Phase::Laying => 3,
        Phase::JumpIn => 4,
        Phase::Discard => 5,
        Phase::Shed => 6,
        Phase::Color | Phase::LateColor => 7,
        Phase::Roulette => 8,
        Phase::Swap => 9,
        Phase::Aim => 10,
    }
}
