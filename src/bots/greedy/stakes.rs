//! The parts of a score that look at the whole table: whom a card hits, what it sheds, and what it would cost
//! to be left with. Only rules beyond `Scope::Basic` have them.

use super::Weights;
use super::pick::{STEP, only_if, scaled};
use crate::cards::{Face, Faces, RankSlot, Seats};
use crate::engine::View;
use crate::rules::{AttackKind, EffectKind, Hop, MOST_DRAWN, Rules};
use std::hint::select_unpredictable;

/// About what a roulette costs.
const ROULETTE_CARDS: u16 = 4;
const FAR_FROM_LIMIT: usize = MOST_DRAWN as usize + 1;
const CERTAIN_WIN: f64 = 1000.0;

#[derive(Clone)]
pub(super) struct Stakes {
    /// The faces whose effect can have such a part, however far the next seat is from the hand limit.
    concerned: Faces,
    /// By the cards that the next seat is short of the limit: the faces that make it draw as many.
    reaching: [Faces; FAR_FROM_LIMIT + 1],
    /// By the threat from the smallest hand of an opponent, and by rank.
    points: [[i64; RankSlot::COUNT]; 3],
    knock_out: i64,
    hit_partner: i64,
    accept_each: i64,
    discard_color_each: i64,
    exchange_gain: i64,
}

impl Stakes {
    /// `None` if these rules give no card such a part.
    pub fn new(w: &Weights, rules: &Rules) -> Option<Self> {
        use EffectKind::{
            AimDraw, AllDraw, DiscardColor, Draw, Pickup, ReverseDraw, ReverseSkip, Roulette, ShuffleHands,
            Skip,
        };
        let of = |kinds: &[EffectKind]| rules.with_effects(kinds);
        let has_knockouts = rules.options.has_knockouts();
        let concerned = of(&[DiscardColor, ShuffleHands, ReverseDraw])
            | of(&[Pickup, AimDraw, AllDraw]).when(has_knockouts || rules.has_teams())
            | of(&[Draw, Roulette, Skip, ReverseSkip]).when(rules.has_teams());
        let reaching = std::array::from_fn(|short| {
            let draws_enough = |face: &Face| usize::from(rules.effect_of(face.rank()).strength()) >= short;
            let draws: Faces = of(&[Draw]).iter().filter(draws_enough).collect();
            draws | of(&[Roulette]).when(usize::from(ROULETTE_CARDS) >= short)
        });
        let is_match = rules.options.is_match();
        let points = [0.0, 1.0, 2.0].map(|threat| {
            rules.points.map(|points| {
                only_if(is_match, scaled(f64::from(points) * (w.points + threat * w.points_threat)))
            })
        });
        (is_match || has_knockouts || !concerned.is_empty()).then(|| Self {
            concerned,
            reaching,
            points,
            knock_out: scaled(w.knock_out),
            hit_partner: scaled(w.hit_partner),
            accept_each: scaled(w.accept_each),
            discard_color_each: scaled(w.discard_color_each),
            exchange_gain: scaled(w.exchange_gain),
        })
    }

    /// The row of points for this decision.
    #[inline(always)]
    pub fn points(&self, view: &View) -> &[i64; RankSlot::COUNT] {
        let smallest = if view.rules.options.is_match() { smallest_hand(view, opponents(view)) } else { 0 };
        &self.points[usize::from(smallest <= 1) + usize::from(smallest <= 3)]
    }

    /// The faces for which [`Self::of_effect`] can be other than 0 in this decision.
    #[inline(always)]
    pub fn concerned(&self, view: &View) -> Faces {
        let table = view.table;
        let stack = select_unpredictable(table.attack == AttackKind::Draw, table.attack_size, 0);
        let short =
            u32::from(table.hand_limit).saturating_sub(u32::from(table.size(view.next_seat())) + stack);
        self.concerned | self.reaching[(short as usize).min(FAR_FROM_LIMIT)]
    }

    /// It takes a copy of the view, or the caller's would be kept in memory on the hot path too.
    #[inline(never)]
    pub fn of_effect(&self, view: View, face: Face) -> i64 {
        let view = &view;
        let (rules, table, me) = (view.rules, view.table, view.seat);
        let effect = rules.effect_of(face.rank());
        let (next, previous, strength) =
            (table.next(me), table.hop(me, Hop::Previous), u16::from(effect.strength()));
        let stacked =
            strength + if table.attack == AttackKind::Draw { table.attack_size.min(1000) as u16 } else { 0 };
        match effect.kind() {
            EffectKind::Draw => self.of_hit(view, next, stacked),
            EffectKind::ReverseDraw if table.ring.two_seats && rules.options.two_player_reverse_skips => {
                self.of_hit(view, me, stacked)
            }
            EffectKind::ReverseDraw => self.of_hit(view, previous, stacked),
            EffectKind::Pickup => self.of_hit(view, next, table.discards_size),
            EffectKind::Roulette => self.of_hit(view, next, ROULETTE_CARDS),
            EffectKind::AimDraw => {
                opponents(view).iter().map(|seat| self.of_hit(view, seat, strength)).max().unwrap_or(0)
            }
            EffectKind::AllDraw => {
                table.ring.present.without(me).iter().map(|seat| self.of_hit(view, seat, strength)).sum()
            }
            EffectKind::ReverseSkip => self.of_hit(view, previous, 0),
            EffectKind::Skip => {
                let skipped =
                    std::iter::successors(Some(next), |&seat| Some(table.next(seat))).take(strength.into());
                skipped.filter(|&seat| seat != me).map(|seat| self.of_hit(view, seat, 0)).sum()
            }
            EffectKind::DiscardColor => self.of_discarding_color(view, face),
            EffectKind::ShuffleHands => {
                let pool: i64 = table.ring.seats().map(|seat| i64::from(table.size(seat))).sum();
                let share = (pool - 1) / i64::from(table.ring.present.count());
                self.exchange_gain * (i64::from(table.size(me)) - 1 - share)
            }
            _ => 0,
        }
    }

    /// For accepting an attack of this many cards.
    #[inline(always)]
    pub fn of_taking(&self, view: &View, cards: u32) -> i64 {
        only_if(
            u32::from(view.table.size(view.seat)) + cards >= view.table.hand_limit.into(),
            -self.knock_out,
        )
    }

    /// For making `seat` lose a turn or take this many cards.
    #[inline(always)]
    pub fn of_hit(&self, view: &View, seat: usize, cards: u16) -> i64 {
        let is_out = cards > 0 && view.table.size(seat).saturating_add(cards) >= view.table.hand_limit;
        match view.rules.team_seats(view.seat).has(seat) {
            true => self.hit_partner + self.accept_each * i64::from(cards) - only_if(is_out, self.knock_out),
            false => only_if(is_out, self.knock_out),
        }
    }

    fn of_discarding_color(&self, view: &View, face: Face) -> i64 {
        let held = view.hand.by_color();
        let most = || held.into_iter().fold(0, u32::max);
        let cards = view.rules.ranks.color(face).map_or_else(most, |color| held[color as usize] - 1);
        let empties_hand = cards + 1 == u32::from(view.table.size(view.seat));
        self.discard_color_each * i64::from(cards) + only_if(empties_hand, scaled(CERTAIN_WIN))
    }
}

#[inline(always)]
pub(super) fn opponents(view: &View) -> Seats {
    let own_side = if view.scope.is_full() { view.rules.team_seats(view.seat) } else { Seats::of(view.seat) };
    view.table.ring.present & !own_side
}

#[inline(always)]
pub(super) fn smallest_hand(view: &View, seats: Seats) -> u16 {
    seats.iter().fold(u16::MAX, |least, seat| least.min(view.table.size(seat)))
}

crate::cpu::for_each_cpu! {
    /// By color, for drawing until a card has it: the fewer of it have been seen, the sooner one comes.
    pub(super) fn of_roulette_colors(view: View) -> [i64; 4] {
        let (own, discarded) = (view.hand.by_color(), view.discards().by_color());
        let mut seen: [u32; 4] = std::array::from_fn(|color| own[color] + discarded[color]);
        // The four counts share a word, so that one pass in vector lanes makes them all.
        for cards in view.play_pile().chunks(u8::MAX.into()) {
            let mut counts = 0;
            for card in cards {
                counts += u32::from(!card.rank().is_wild()) << (8 * card.face().color_unless_wild() as u32);
            }
            seen.iter_mut().zip(counts.to_le_bytes()).for_each(|(seen, cards)| *seen += u32::from(cards));
        }
        seen.map(|cards| -i64::from(cards) * STEP)
    }
}
