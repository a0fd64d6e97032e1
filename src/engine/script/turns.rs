//! What scripted rules add before and after a turn.

use crate::cards::{Face, Scope};
use crate::engine::scripting::Terms;
use crate::engine::{End, Event, Host, Phase, State};
use crate::rules::script::Source;
use crate::rules::{AttackKind, Rules};

impl State {
    /// For a turn that is not missed, where scripts govern turns.
    #[inline(always)]
    pub(in crate::engine) fn open_turn(&mut self, rules: &Rules, seat: usize) {
        self.scripting.turn_seat = Some(seat as u8);
        if rules.program.needs.draws {
            for (secrets, size) in self.secrets.iter_mut().zip(&mut self.scripting.drawn_sizes) {
                if std::mem::take(size) > 0 {
                    secrets.drawn.clear(Scope::Full);
                }
            }
        }
    }

    #[inline(always)]
    pub(in crate::engine) fn note_draw(&mut self, rules: &Rules, seat: usize, face: Face) {
        if rules.program.needs.draws && self.scripting.turn_seat.is_some() {
            let (drawn, size) = (&mut self.secrets[seat].drawn, &mut self.scripting.drawn_sizes[seat]);
            *size = size.saturating_add(1);
            // No amount is larger.
            if drawn.copies(face) < u8::MAX.into() {
                drawn.add(face);
            }
        }
    }

    /// Begins a turn that has been counted, or goes on with its script. Returns the stage that comes next.
    #[inline(always)]
    pub(in crate::engine) fn before_turn(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        seat: usize,
    ) -> Option<Phase> {
        let is_free = self.public.attack == AttackKind::None;
        if self.public.script.is_none() {
            if self.scripting.misses[seat] > 0 && is_free {
                self.scripting.misses[seat] -= 1;
                self.scripting.stored_terms[seat] = Terms::NONE;
                host.event(self, Event::Missed { seat });
                self.public.pass_turn();
                return Some(Phase::Done);
            }
            self.open_turn(rules, seat);
            if rules.program.before_turn.is_some() {
                self.begin_turn_script(rules, host, Source::BeforeTurn, seat);
            }
        }
        if self.public.script.is_some() {
            self.run_script(rules, host)?;
        }
        if rules.program.needs.terms {
            self.scripting.terms = std::mem::replace(&mut self.scripting.stored_terms[seat], Terms::NONE);
        }
        if !self.public.ring.has(seat) {
            self.public.may_challenge = false;
            self.public.pass_turn();
            return Some(Phase::Done);
        }
        Some(if is_free { Phase::Free } else { Phase::Attacked })
    }

    /// Ends the turn of `seat`, or goes on with the script after it.
    #[inline(always)]
    pub(in crate::engine) fn after_turn(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        seat: usize,
    ) -> Option<()> {
        if self.public.end.is_some() {
            return None;
        }
        if self.public.script.is_none() {
            if self.public.size(seat) == 0 && self.public.ring.has(seat) {
                self.go_out(rules, &mut *host.lend(), seat);
            }
            let turn_seat = self.scripting.turn_seat.take();
            let Some(you) =
                turn_seat.filter(|_| rules.program.after_turn.is_some() && self.public.end.is_none())
            else {
                return Some(());
            };
            self.begin_turn_script(rules, host, Source::AfterTurn, you.into());
        }
        if self.public.script.is_some() {
            self.run_script(rules, host)?;
        }
        if self.public.is_stalemate() {
            self.public.end = Some(End::Stalemate);
        }
        Some(())
    }
}
