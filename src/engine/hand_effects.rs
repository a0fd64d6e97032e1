//! The effects that move cards other than the ones played: rotate, swap, discard and shed.

use super::{Chance, Event, Host, PASS, Phase, State};
use crate::cards::{Card, mask};
use crate::rules::{Effect, Rules, SEAT_SLOTS};

impl State {
    #[inline(always)]
    pub(super) fn begin_moving_hands(&mut self, rules: &Rules, host: &mut impl Host) -> Phase {
        let table = &mut self.public;
        if host.chance().calls_can_be_missed() {
            let with_one: u16 =
                table.ring.seats().map(|seat| u16::from(table.sizes[seat] == 1) << seat).sum();
            // The player held more before its play, whatever it holds now.
            table.had_one = with_one & !(1 << table.seat);
        }
        self.pending.seat = table.seat as u8;
        match rules.effect(table.top.rank()) {
            Effect::Swap => Phase::Swap,
            Effect::Discard => Phase::Discard,
            Effect::Shed => Phase::Shed,
            _ => {
                self.rotate(host);
                self.end_moving_hands(rules, host);
                Phase::Done
            }
        }
    }

    #[inline(always)]
    pub(super) fn move_hands(&mut self, rules: &Rules, host: &mut impl Host, phase: Phase) -> Option<()> {
        let player = self.public.seat();
        if phase == Phase::Swap {
            let others = self.public.ring.present & !(1 << player);
            let other = usize::from(self.ask(host, Phase::Swap, player, others.into())?);
            host.event(self, Event::Swapped { seat: player, other });
            self.exchange(player, other);
        } else if phase == Phase::Shed {
            let mut queue = self.queue(rules.sheddable);
            while queue != 0 {
                let seat = (queue & 15) as usize - 1;
                let action =
                    self.ask(host, Phase::Shed, seat, self.hand(seat).faces() & rules.sheddable | 1 << PASS)?;
                if action != PASS {
                    self.discard(host, seat, Card::from_index(action));
                }
                queue >>= 4 * u32::from((action == PASS) | !self.can_part_with(seat, rules.sheddable));
            }
        } else {
            let mut queue = self.queue(mask::CARDS);
            while queue != 0 {
                let seat = (queue & 15) as usize - 1;
                let card = self.ask(host, Phase::Discard, seat, self.hand(seat).faces())?;
                self.discard(host, seat, Card::from_index(card));
                queue >>= 4;
            }
        }
        self.end_moving_hands(rules, host);
        Some(())
    }

    #[inline(always)]
    fn can_part_with(&self, seat: usize, faces: u64) -> bool {
        (self.hand(seat).faces() & faces != 0) & (self.public.size(seat) > 1)
    }

    /// The seats still to be asked that can part with one of `faces`, in order, as seat + 1 in four bits each.
    /// A loop over these mispredicts once, where a test for each seat would do so often.
    #[inline(always)]
    fn queue(&self, faces: u64) -> u64 {
        let (mut seat, mut queue, mut length) = (usize::from(self.pending.seat), 0, 0);
        loop {
            let is_asked = u64::from(self.can_part_with(seat, faces));
            queue |= (is_asked * (seat as u64 + 1)) << length;
            length += 4 * is_asked;
            seat = self.public.next(seat);
            if seat == self.public.seat() {
                return queue;
            }
        }
    }

    #[inline(always)]
    fn rotate(&mut self, host: &mut impl Host) {
        host.event(self, Event::Rotated);
        // The player's place holds each hand on its way to the next seat.
        let player = self.public.seat();
        let mut seat = self.public.next(player);
        while seat != player {
            self.exchange(player, seat);
            seat = self.public.next(seat);
        }
    }

    #[inline(always)]
    fn exchange(&mut self, seat: usize, other: usize) {
        let (seat, other) = (seat % SEAT_SLOTS, other % SEAT_SLOTS);
        self.hands.swap(seat, other);
        self.public.sizes.swap(seat, other);
        self.public.drew_on.swap(seat, other);
    }

    #[inline(always)]
    fn end_moving_hands(&mut self, rules: &Rules, host: &mut impl Host) {
        if host.chance().calls_can_be_missed() {
            self.check_calls(rules, host, !self.public.had_one);
        }
        self.public.pass_turn();
    }
}
