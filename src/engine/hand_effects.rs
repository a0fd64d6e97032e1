//! The effects that move cards other than the ones played: rotate, swap, discard and shed.

use super::{Chance, Event, Host, PASS, Phase, State};
use crate::cards::Card;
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
        } else {
            let mut seat = usize::from(self.pending.seat);
            loop {
                if phase == Phase::Shed {
                    self.shed(rules, host, seat)?;
                } else if self.public.size(seat) > 1 {
                    let card = self.ask(host, Phase::Discard, seat, self.hand(seat).faces())?;
                    self.discard(host, seat, Card::from_index(card));
                }
                seat = self.public.next(seat);
                if seat == player {
                    break;
                }
            }
        }
        self.end_moving_hands(rules, host);
        Some(())
    }

    #[inline(always)]
    fn shed(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) -> Option<()> {
        loop {
            let cards = self.hand(seat).faces() & rules.sheddable;
            if (cards == 0) | (self.public.size(seat) == 1) {
                return Some(());
            }
            match self.ask(host, Phase::Shed, seat, cards | 1 << PASS)? {
                PASS => return Some(()),
                card => self.discard(host, seat, Card::from_index(card)),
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
