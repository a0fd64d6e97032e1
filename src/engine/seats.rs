//! Moving the turn round the table, and seats that leave and join.

use super::ring::Ring;
use super::{DrawReason, End, Event, Host, Public, State};
use crate::cards::{Face, SEAT_SLOTS};
use crate::rules::{Change, EffectKind, Hop, Rules};

impl Public {
    #[inline(always)]
    pub fn hop(&self, seat: usize, hop: Hop) -> usize {
        self.ring.targets[seat % SEAT_SLOTS].wrapping_shr(self.direction.place_of(hop)) as usize % SEAT_SLOTS
    }

    #[inline(always)]
    pub fn next(&self, seat: usize) -> usize {
        self.hop(seat, Hop::Next)
    }

    /// The other present seats, in the order of play from the one after `seat`, which must be present.
    #[inline(always)]
    pub fn others_in_order(&self, seat: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.next(seat)), |&other| Some(self.next(other)))
            .take_while(move |&other| other != seat)
    }

    /// For a quiet play of this many cards. With a branch the next turn can begin before `top` is known.
    #[inline(always)]
    pub(super) fn turn_if_reverse(&mut self, rules: &Rules, top: Face, cards: u32) {
        if rules.with_effect(EffectKind::Reverse).has(top) {
            std::hint::cold_path();
            self.direction.flip(cards);
        }
    }

    #[inline(always)]
    pub(super) fn pass_turn(&mut self) {
        self.seat = self.next(self.seat());
    }
}

impl State {
    /// The rare part of beginning a turn: the turn limit and table changes.
    #[inline(always)]
    pub(super) fn check_table(&mut self, rules: &Rules, host: &mut impl Host) -> Option<()> {
        let max_turns = self.standing.turn_limit(rules);
        if self.public.turns >= max_turns {
            self.public.end = Some(End::TurnLimit);
            return None;
        }
        if self.public.attack().is_none() {
            self.change_seats(rules, host);
        }
        let waiting = rules.options.table_changes.get(self.public.changes_made);
        self.public.next_check = waiting.map_or(max_turns, |change| change.turn.min(max_turns));
        Some(())
    }

    #[inline(always)]
    fn change_seats<H: Host>(&mut self, rules: &Rules, host: &mut H) {
        let hand_size = rules.options.hand_size.0;
        for change in &rules.options.table_changes[self.public.changes_made..] {
            let seat = usize::from(change.seat);
            let lacks_cards = change.change == Change::Join
                && self.pile.len() + self.played.under_top().len() < hand_size as usize;
            if change.turn > self.public.turns || lacks_cards {
                break;
            }
            self.public.ring = Ring::new(self.public.ring.present.toggled(seat), rules.players);
            if change.change == Change::Join {
                host.event(self, Event::Joined { seat });
                self.draw_many(rules, host, seat, hand_size, DrawReason::Join);
            } else {
                let hand = self.hands[seat];
                for face in hand.each_copy() {
                    self.discard(rules, host, seat, face.within(H::SCOPE));
                }
                host.event(self, Event::Left { seat });
            }
            self.public.changes_made += 1;
            self.public.dry_draws = 0;
        }
        if !self.public.ring.has(self.public.seat()) {
            self.public.pass_turn();
        }
    }
}
