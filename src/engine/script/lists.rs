//! The lists and amounts of a step itself. Unlike those inside a test, they are public, and a list may need picks.

use super::values::Picks;
use crate::cards::{Choices, MAX_SEATS, SeatList};
use crate::engine::scripting::Wanted;
use crate::engine::{Chance, Event, Host, Luck, Phase, State};
use crate::rules::Rules;
use crate::rules::script::syntax::{Amount, At, Who};

impl State {
    /// Works out a list, and tells it.
    #[inline(always)]
    pub(super) fn list(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        who: &Who,
        subject: usize,
        at: At,
    ) -> Option<SeatList> {
        let seats = match self.values(rules).plain_seats(who, subject) {
            Some(seats) => seats,
            None => self.list_with_picks(rules, host, who, subject)?,
        };
        host.event(self, Event::Listed { at, seats });
        Some(seats)
    }

    #[inline(never)]
    fn list_with_picks(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        who: &Who,
        subject: usize,
    ) -> Option<SeatList> {
        loop {
            if let Some(wanted) = self.scripting.run.step.wanted {
                let seat = self.pick_seat(host, wanted)?;
                let run = &mut self.scripting.run;
                run.picks[usize::from(run.step.picks)] = seat as u8;
                (run.step.picks, run.step.wanted) = (run.step.picks + 1, None);
            }
            let run = &self.scripting.run;
            let mut tell = |at, seats| host.event(self, Event::Listed { at, seats });
            let picks = &mut Picks { made: &run.picks[..run.step.picks.into()], tell: &mut tell };
            match self.values(rules).picked_seats(who, subject, picks) {
                Ok(seats) => {
                    self.scripting.run.step.picks = 0;
                    return Some(seats);
                }
                Err(wanted) => self.scripting.run.step.wanted = Some(wanted),
            }
        }
    }

    #[inline(always)]
    fn pick_seat(&mut self, host: &mut impl Host, Wanted { chooser, among }: Wanted) -> Option<usize> {
        if among.len() < 2 {
            return Some(among.first().unwrap_or(MAX_SEATS));
        }
        let Some(seat) = chooser.map(usize::from) else {
            let target = self.roll(host, among);
            host.event(self, Event::RolledSeat { target });
            return Some(target);
        };
        let target = self.ask(host, Phase::Seat, seat, Choices::of_seats(among.as_set()))?.seat();
        host.event(self, Event::ChoseSeat { seat, target });
        Some(target)
    }

    /// One of two or more outcomes: seats, or the numbers of options.
    pub(super) fn roll(&self, host: &mut impl Host, outcomes: SeatList) -> usize {
        let outcome = host.chance().roll(outcomes);
        host.luck(Luck::Roll(outcome as u8));
        outcome
    }

    /// Works out an amount, and tells it.
    #[inline(always)]
    pub(super) fn measure(
        &self,
        rules: &Rules,
        host: &mut impl Host,
        amount: &Amount,
        subject: usize,
        at: At,
    ) -> u8 {
        let amount = self.values(rules).amount(amount, subject);
        host.event(self, Event::Measured { at, amount });
        amount
    }

    /// Like [`Self::measure`], where no amount means no limit.
    #[inline(always)]
    pub(super) fn limit(
        &self,
        rules: &Rules,
        host: &mut impl Host,
        amount: &Option<Amount>,
        subject: usize,
        at: At,
    ) -> u16 {
        amount.as_ref().map_or(u16::MAX, |amount| self.measure(rules, host, amount, subject, at).into())
    }
}
