//! Who sits next to whom, and seats that leave and join.

use super::{DrawReason, End, Event, Host, Public, State};
use crate::cards::mask;
use crate::rules::{Change, Hop, MAX_SEATS, Rules, SEAT_SLOTS};

/// The present seats, with a table in place of modular arithmetic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ring {
    pub present: u16,
    pub two_seats: bool,
    /// By seat: a byte for each direction and hop. One word can be loaded before the card is known.
    targets: [u64; SEAT_SLOTS],
}

impl Ring {
    pub(super) const EMPTY: Self = Self { present: 0, two_seats: false, targets: [0; SEAT_SLOTS] };

    pub(super) fn new(present: u16) -> Self {
        let neighbor = |seat: usize, step: usize| {
            let mut around = (1..=MAX_SEATS).map(|distance| (seat + distance * step) % MAX_SEATS);
            around.find(|other| present >> other & 1 == 1).unwrap_or(seat)
        };
        let targets = std::array::from_fn(|seat| {
            let [up, down] = [1, MAX_SEATS - 1].map(|step| neighbor(seat, step));
            let (two_up, two_down) = (neighbor(up, 1), neighbor(down, MAX_SEATS - 1));
            // In the order of `Hop`, forward and then backward.
            u64::from_le_bytes([up, two_up, down, seat, down, two_down, up, seat].map(|target| target as u8))
        });
        Self { present, two_seats: present.count_ones() == 2, targets }
    }

    #[inline(always)]
    pub fn seats(&self) -> impl Iterator<Item = usize> + use<> {
        mask::bits(self.present.into()).map(|seat| usize::from(seat) % SEAT_SLOTS)
    }

    #[inline(always)]
    pub fn has(&self, seat: usize) -> bool {
        self.present >> seat & 1 == 1
    }
}

impl Public {
    #[inline(always)]
    pub fn hop(&self, seat: usize, hop: Hop) -> usize {
        self.ring.targets[seat % SEAT_SLOTS].wrapping_shr(self.backward + hop as u32) as usize % SEAT_SLOTS
    }

    #[inline(always)]
    pub fn next(&self, seat: usize) -> usize {
        self.hop(seat, Hop::Next)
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
        let max_turns = rules.options.max_turns.0;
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
    fn change_seats(&mut self, rules: &Rules, host: &mut impl Host) {
        let hand_size = rules.options.hand_size.0;
        for change in &rules.options.table_changes[self.public.changes_made..] {
            let seat = usize::from(change.seat);
            let lacks_cards = change.change == Change::Join
                && self.pile.len() + self.played.under_top().len() < hand_size as usize;
            if change.turn > self.public.turns || lacks_cards {
                break;
            }
            self.public.ring = Ring::new(self.public.ring.present ^ 1 << seat);
            if change.change == Change::Join {
                host.event(self, Event::Joined { seat });
                self.draw_many(host, seat, hand_size, DrawReason::Join);
            } else {
                let hand = self.hands[seat];
                for card in hand.cards() {
                    self.discard(host, seat, card);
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
