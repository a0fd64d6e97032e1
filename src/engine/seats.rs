//! Who sits next to whom, and seats that leave and join.

use super::{DrawReason, End, Event, Host, Public, State};
use crate::cards::{Face, SEAT_SLOTS, Seats};
use crate::rules::{Change, EffectKind, Hop, Rules};

/// The present seats, with a table in place of modular arithmetic.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(crate) struct Ring {
    pub present: Seats,
    pub two_seats: bool,
    players: u8,
    /// By seat, present or not: a byte for each direction and hop. One word can be loaded before the card is known.
    targets: [u64; SEAT_SLOTS],
}

impl Ring {
    pub(super) const EMPTY: Self =
        Self { present: Seats::NONE, two_seats: false, players: 0, targets: [0; SEAT_SLOTS] };

    pub(super) fn new(present: Seats, players: usize) -> Self {
        let mut targets = [0; SEAT_SLOTS];
        for (seat, target) in targets.iter_mut().enumerate().take(players) {
            let (up, down) = (present.above(seat), present.below(seat));
            let (two_up, two_down) = (present.above(up), present.below(down));
            // In the order of `Hop`, forward and then backward.
            *target =
                u64::from_le_bytes([up, two_up, down, seat, down, two_down, up, seat].map(|to| to as u8));
        }
        Self { present, two_seats: present.count() == 2, players: players as u8, targets }
    }

    #[inline(always)]
    pub(super) fn is_of(&self, present: Seats, players: usize) -> bool {
        self.present == present && usize::from(self.players) == players
    }

    #[inline(always)]
    pub fn seats(&self) -> impl Iterator<Item = usize> + use<> {
        self.present.iter()
    }

    #[inline(always)]
    pub fn has(&self, seat: usize) -> bool {
        self.present.has(seat)
    }
}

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
