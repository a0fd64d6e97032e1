//! Seats that leave a round before it is over: by a knock-out, or by going out under `play_on`.

use super::ring::Ring;
use super::{Event, Host, State};
use crate::cards::{Scope, SeatList, Seats};
use crate::rules::Rules;

impl State {
    #[cold]
    #[inline(never)]
    pub(super) fn knock_out(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) {
        host.event(self, Event::KnockedOut { seat });
        self.aside.add_all(&self.hands[seat], Scope::Full);
        self.hands[seat].clear(Scope::Full);
        let table = &mut self.public;
        table.aside_size += std::mem::take(&mut table.sizes[seat]);
        table.out |= Seats::of(seat);
        if rules.options.play_on {
            self.scripting.knocked_out = SeatList::of(seat).then(self.scripting.knocked_out);
        }
        self.leave_round(rules, seat);
    }

    /// For a present seat whose hand is empty.
    #[cold]
    #[inline(never)]
    pub(super) fn go_out(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) {
        if !rules.options.play_on {
            return self.public.declare_winner(seat);
        }
        self.scripting.places = self.scripting.places.then(SeatList::of(seat));
        host.event(self, Event::WentOut { seat, place: self.scripting.places.len() });
        self.leave_round(rules, seat);
    }

    fn leave_round(&mut self, rules: &Rules, seat: usize) {
        let table = &mut self.public;
        table.may_challenge &= usize::from(table.wild_player) != seat;
        let present = table.ring.present.without(seat);
        table.ring = Ring::new(present, rules.players);
        let mut winner = present.lowest();
        if !(present & !rules.team_seats(winner)).is_empty() {
            return;
        }
        if rules.options.play_on {
            let places = &mut self.scripting.places;
            *places = places.then(SeatList::of(winner)).then(self.scripting.knocked_out);
            winner = places.first().unwrap_or(winner);
        }
        table.declare_winner(winner);
    }

    /// Whether the round has ended in the middle of a turn, by other means than a last card.
    #[inline(always)]
    pub(super) fn is_cut_short<H: Host>(&self) -> bool {
        H::IS_FULL && self.public.end.is_some()
    }

    /// For a seat that was present when the last attack or turn began.
    #[inline(always)]
    pub(super) fn has_left<H: Host>(&self, seat: usize) -> bool {
        H::IS_FULL && !self.public.ring.has(seat)
    }
}
