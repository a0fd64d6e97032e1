//! The parts of a score that look at the whole table: whom a card hits, what it sheds, and what it would cost
//! to be left with. The presets `classic`, `super` and `extreme` have none.

use super::Weights;
use super::pick::{STEP, only_if, scaled};
use crate::cards::{Face, Faces, Seats};
use crate::engine::View;
use crate::rules::{AttackKind, Effect, EffectKind, Hop, MOST_DRAWN, Rules};
use std::hint::select_unpredictable;

/// About what a roulette costs.
const ROULETTE_CARDS: u16 = 4;
const FAR_FROM_LIMIT: usize = MOST_DRAWN as usize + 1;
const CERTAIN_WIN: f64 = 1000.0;

pub(super) struct Stakes {
    /// The faces whose effect can have such a part, whoever sits next to the player.
    concerned: Faces,
    hitting_next: Hitting,
    hitting_previous: Hitting,
    w: Weights<i64>,
}

/// The faces whose effect hits one neighbor of the player.
struct Hitting {
    all: Faces,
    /// By the cards that the neighbor is short of the limit: those that make it draw as many.
    reaching: [Faces; FAR_FROM_LIMIT + 1],
}

impl Hitting {
    fn new(rules: &Rules, all: Faces) -> Self {
        let cards = |face: Face| match rules.effect_of(face.rank()) {
            Effect::Draw(cards) | Effect::ReverseDraw(cards) => usize::from(cards),
            Effect::Roulette => ROULETTE_CARDS.into(),
            _ => 0,
        };
        Self {
            all,
            reaching: std::array::from_fn(|short| all.iter().filter(|&face| cards(face) >= short).collect()),
        }
    }

    /// Those that would hit the player's own side, or may put `seat` out.
    #[inline(always)]
    fn concerned(&self, view: &View, seat: usize, stack: u32) -> Faces {
        let mut concerned = self.all.when(view.rules.team_seats(view.seat).has(seat));
        if view.scope.is_full() {
            let short =
                u32::from(view.table.hand_limit).saturating_sub(u32::from(view.table.size(seat)) + stack);
            concerned |= self.reaching[(short as usize).min(FAR_FROM_LIMIT)];
        }
        concerned
    }
}

impl Stakes {
    /// `None` if these rules give no card such a part.
    pub fn new(w: Weights<i64>, rules: &Rules) -> Option<Self> {
        use EffectKind::{
            AimDraw, AllDraw, DiscardColor, Draw, Pickup, ReverseDraw, ReverseSkip, Roulette, ShuffleHands,
            Skip,
        };
        let of = |kinds: &[EffectKind]| rules.with_effects(kinds);
        let has_victims = rules.options.has_hand_limit() || rules.has_teams();
        let long_skips: Faces =
            of(&[Skip]).iter().filter(|face| rules.effect_of(face.rank()).strength() > 1).collect();
        let concerned = of(&[DiscardColor, ShuffleHands])
            | of(&[Pickup, AimDraw, AllDraw]).when(has_victims)
            | long_skips.when(rules.has_teams());
        (rules.options.is_match() || has_victims || !(concerned | of(&[ReverseDraw])).is_empty()).then(|| {
            Self {
                concerned,
                hitting_next: Hitting::new(rules, of(&[Draw, Roulette, Skip])),
                hitting_previous: Hitting::new(rules, of(&[ReverseDraw, ReverseSkip])),
                w,
            }
        })
    }

    /// The faces for which [`Self::of_effect`] can be other than 0 in this decision.
    #[inline(always)]
    pub fn concerned(&self, view: &View) -> Faces {
        let table = view.table;
        let stack = select_unpredictable(table.attack == AttackKind::Draw, table.attack_size, 0);
        let concerned = self.concerned | self.hitting_next.concerned(view, view.next_seat(), stack);
        if self.hitting_previous.all.is_empty() {
            return concerned;
        }
        // At two seats a card that turns the direction can come back to its player.
        concerned
            | self.hitting_previous.concerned(view, table.hop(view.seat, Hop::Previous), stack)
            | self.hitting_previous.all.when(table.ring.two_seats)
    }

    #[inline(never)]
    pub fn of_effect(&self, view: &View, face: Face) -> i64 {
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
                self.w.exchange_gain * (i64::from(table.size(me)) - 1 - share)
            }
            _ => 0,
        }
    }

    /// For accepting an attack of this many cards.
    #[inline(always)]
    pub fn of_taking(&self, view: &View, cards: u32) -> i64 {
        only_if(
            u32::from(view.table.size(view.seat)) + cards >= view.table.hand_limit.into(),
            -self.w.knock_out,
        )
    }

    /// For making `seat` lose a turn or take this many cards.
    #[inline(always)]
    pub fn of_hit(&self, view: &View, seat: usize, cards: u16) -> i64 {
        let is_out = cards > 0 && view.table.size(seat).saturating_add(cards) >= view.table.hand_limit;
        match view.rules.team_seats(view.seat).has(seat) {
            true => {
                self.w.hit_partner + self.w.accept_each * i64::from(cards) - only_if(is_out, self.w.knock_out)
            }
            false => only_if(is_out, self.w.knock_out),
        }
    }

    fn of_discarding_color(&self, view: &View, face: Face) -> i64 {
        let held = view.hand.by_color();
        let most = || held.into_iter().fold(0, u32::max);
        let cards = view.rules.ranks.color(face).map_or_else(most, |color| held[color as usize] - 1);
        let empties_hand = cards + 1 == u32::from(view.table.size(view.seat));
        self.w.discard_color_each * i64::from(cards) + only_if(empties_hand, scaled(CERTAIN_WIN))
    }
}

pub(super) const DANGERS: usize = 3;

/// In a match: how near any opponent is to winning the round, which would score the cards in this hand.
#[inline(always)]
pub(super) fn danger(view: &View) -> usize {
    if !view.rules.options.is_match() {
        return 0;
    }
    let smallest = smallest_hand(view, opponents(view));
    usize::from(smallest <= 1) + usize::from(smallest <= 3)
}

#[inline(always)]
pub(super) fn opponents(view: &View) -> Seats {
    view.table.ring.present & !view.rules.team_seats(view.seat)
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
