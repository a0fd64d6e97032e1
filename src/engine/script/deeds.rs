//! What seats do in a script, each in turn.

use super::values::cut;
use crate::cards::{Choices, Colors, Faces, SEAT_SLOTS, Scope, SeatList, Seats};
use crate::engine::scripting::Stage;
use crate::engine::{DrawReason, Event, Host, Phase, State};
use crate::rules::Rules;
use crate::rules::script::syntax::{At, Deed, HowFar, Who};

impl State {
    /// Begins the step, or goes on with it. `None` if the game is suspended.
    #[inline(always)]
    pub(super) fn do_deed(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        who: &Who,
        deed: &Deed,
        at: At,
    ) -> Option<()> {
        if self.scripting.run.step.stage == Stage::Start {
            let doers = self.list(rules, host, who, self.scripting.run.you.into(), at)?;
            match deed {
                Deed::Handle(..) | Deed::Swap(_) | Deed::NameColor | Deed::PickColor => {
                    let step = &mut self.scripting.run.step;
                    (step.stage, step.doers, step.handled, step.swapped) =
                        (Stage::NextDoer, doers, 0, Seats::NONE);
                }
                // The rest ask nothing, so they need not keep their place.
                Deed::Draw { how_far, is_face_up } => {
                    self.draw_each(rules, host, doers, (how_far, *is_face_up), at)
                }
                Deed::Pool => self.pool(rules, host, doers),
                Deed::PlayNext => doers.first().into_iter().for_each(|seat| self.name_next_seat(host, seat)),
                _ => doers.iter().for_each(|seat| self.mark(rules, host, seat, deed, at)),
            }
        }
        if self.scripting.run.step.stage == Stage::Start {
            Some(())
        } else {
            self.do_with_choices(rules, host, deed, at)
        }
    }

    /// No seat leaves the round in these deeds.
    #[inline(never)]
    fn do_with_choices(&mut self, rules: &Rules, host: &mut impl Host, deed: &Deed, at: At) -> Option<()> {
        loop {
            let step = &mut self.scripting.run.step;
            if step.stage == Stage::NextDoer {
                let Some(doer) = step.doers.pop() else { break };
                (step.doer, step.stage) = (doer as u8, Stage::Doing);
            }
            let seat = usize::from(step.doer);
            match deed {
                Deed::Handle(handling, portion, others) => {
                    self.handle(rules, host, (*handling, portion, others.as_ref()), at)?
                }
                Deed::Swap(_) if step.swapped.has(seat) => {}
                Deed::Swap(others) => self.swap_once(rules, host, seat, others, at)?,
                Deed::NameColor => self.ask_color(host, Phase::NameColor, seat)?,
                _ => {
                    let color = self.ask(host, Phase::PickColor, seat, Choices::COLORS)?.color();
                    self.scripting.picked = Some(color);
                    host.event(self, Event::Picked { seat, color });
                }
            }
            self.scripting.run.step.stage = Stage::NextDoer;
        }
        if let Deed::Handle(..) = deed {
            self.scripting.run.moved = cut(self.scripting.run.step.handled.into());
            self.deliver(host);
        }
        Some(())
    }

    #[inline(always)]
    fn swap_once(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        seat: usize,
        others: &Who,
        at: At,
    ) -> Option<()> {
        let taken = self.scripting.run.step.swapped | Seats::of(seat);
        if let Some(other) = self.list(rules, host, others, seat, at)?.iter().find(|&other| !taken.has(other))
        {
            self.scripting.run.step.swapped = taken | Seats::of(other);
            self.swap_hands(host, seat, other, Scope::Full);
        }
        Some(())
    }

    #[inline(always)]
    fn draw_each<H: Host>(
        &mut self,
        rules: &Rules,
        host: &mut H,
        seats: SeatList,
        (how_far, is_face_up): (&HowFar, bool),
        at: At,
    ) {
        let (reason, mut total) = (if is_face_up { DrawReason::FaceUp } else { DrawReason::Effect }, 0);
        for seat in seats.iter() {
            let due = u32::from(self.limit(rules, host, &how_far.amount, seat, at));
            let wanted = how_far.until.as_ref().map_or(Faces::NONE, |cards| self.values(rules).cards(cards));
            let mut drawn = 0;
            while drawn < due
                && let Some(face) = self.draw(rules, host, seat, reason)
            {
                (drawn, self.public.drew_on[seat]) = (drawn + 1, Colors::NONE);
                if is_face_up {
                    self.scripting.run.it = face;
                }
                if wanted.has(face) | self.is_at_limit::<H>(seat) {
                    break;
                }
            }
            total += drawn;
            host.effect_drew(self, seat, drawn);
            if drawn > 0 && self.is_at_limit::<H>(seat) {
                self.knock_out(rules, host, seat);
                if self.public.end.is_some() {
                    break;
                }
            }
        }
        self.scripting.run.moved = cut(total);
    }

    #[inline(never)]
    fn pool(&mut self, rules: &Rules, host: &mut impl Host, seats: SeatList) {
        if seats.len() >= 2 {
            host.event(self, Event::PooledAmong { seats });
            self.deal_out_hands(rules, host, seats.as_set(), self.scripting.run.you.into());
        }
    }

    /// The deeds that change what is noted of a seat.
    #[inline(always)]
    fn mark(&mut self, rules: &Rules, host: &mut impl Host, seat: usize, deed: &Deed, at: At) {
        match deed {
            Deed::Set(counter, amount) => {
                let value = self.measure(rules, host, amount, seat, at);
                let kept = &mut self.scripting.counters[usize::from(counter.index)][seat % SEAT_SLOTS];
                if std::mem::replace(kept, value) != value {
                    host.event(self, Event::Counted { seat, counter: counter.index.into(), value });
                }
            }
            Deed::Miss(amount) => {
                let turns = self.measure(rules, host, amount, seat, at);
                self.scripting.misses[seat] = self.scripting.misses[seat].saturating_add(turns);
                if turns > 0 {
                    host.event(self, Event::WillMiss { seat, turns });
                }
            }
            Deed::MayOnlyPlay(cards) | Deed::MayAlsoPlay(cards) => {
                let (faces, terms) =
                    (self.values(rules).cards(cards), &mut self.scripting.stored_terms[seat]);
                if let Deed::MayOnlyPlay(_) = deed {
                    terms.only = terms.only & faces
                } else {
                    terms.also |= faces
                }
                host.event(self, Event::GotTerms { at, seat });
            }
            _ if self.public.end.is_none() => self.knock_out(rules, host, seat),
            _ => {}
        }
    }
}
