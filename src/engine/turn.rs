//! The loop over the turns of a round, the order of their stages, and asking the host.

use super::state::Pending;
use super::{Event, Host, Legal, Phase, State};
use crate::cards::{Choice, Choices};
use crate::rules::{AttackKind, Rules};

impl State {
    /// Plays on from the decision that the host declined, at most to the end of the round.
    #[inline(always)]
    pub fn resume_round(&mut self, rules: &Rules, host: &mut impl Host) {
        if self.pending.legal.phase == Phase::JumpIn || self.resume_turn(rules, host).is_some() {
            self.play_turns(rules, host);
        }
    }

    #[inline(always)]
    pub(super) fn play_turns<H: Host>(&mut self, rules: &Rules, host: &mut H) -> Option<()> {
        loop {
            let (seat, at) = if H::IS_FULL
                && let Some(layer) = self.jumpable_layer(rules)
                && self.offer_jump_in(rules, host, layer)?
            {
                (self.public.seat(), Phase::Laid)
            } else {
                self.begin_due_turn(rules, host)?
            };
            self.finish_turn(rules, host, seat, at)?;
        }
    }

    /// Returns the seat, and the stage that its turn has reached.
    #[inline(always)]
    fn begin_due_turn(&mut self, rules: &Rules, host: &mut impl Host) -> Option<(usize, Phase)> {
        if self.public.turns >= self.public.next_check {
            std::hint::cold_path();
            self.check_table(rules, host)?;
        }
        let seat = self.public.seat();
        self.begin_turn(host, seat);
        let is_free = self.public.attack == AttackKind::None;
        Some((seat, if is_free { Phase::Free } else { self.face_attack(rules, host, seat)? }))
    }

    #[inline(always)]
    pub(super) fn begin_turn<H: Host>(&mut self, host: &mut H, seat: usize) {
        self.public.turns += 1;
        if H::IS_FULL {
            self.public.layer = None;
        }
        host.event(self, Event::Turn { seat });
    }

    /// A copy of its own, or every turn would start with a jump on the phase.
    #[inline(never)]
    fn resume_turn(&mut self, rules: &Rules, host: &mut impl Host) -> Option<()> {
        let (seat, phase) = (self.public.seat(), self.pending.legal.phase);
        let at = if phase == Phase::Attacked { self.face_attack(rules, host, seat)? } else { phase };
        self.finish_turn(rules, host, seat, at)
    }

    /// Each stage returns the next, or `None` to stop. Stages only lead down this list.
    #[inline(always)]
    fn finish_turn<H: Host>(
        &mut self,
        rules: &Rules,
        host: &mut H,
        mut seat: usize,
        mut at: Phase,
    ) -> Option<()> {
        if H::IS_FULL && at == Phase::Roulette {
            at = self.draw_for_color(rules, host, seat)?;
        }
        if at == Phase::LateColor {
            at = self.name_late_color(host)?;
        }
        if at == Phase::Free {
            at = self.free_turns(rules, host, &mut seat)?;
        }
        if at == Phase::Drawn {
            at = self.offer_drawn_card(rules, host, seat)?;
        }
        if at == Phase::Laying {
            at = self.lay_more(rules, host, seat)?;
        }
        if at == Phase::Laid {
            at = self.end_play(rules, host, seat)?;
        }
        if at == Phase::Color {
            self.ask_color(host, Phase::Color, seat)?;
            at = Phase::Effect;
        }
        if at == Phase::Effect {
            at = self.take_effect(rules, host, seat);
        }
        if at != Phase::Done {
            self.move_cards(rules, host, at)?;
        }
        if self.is_cut_short::<H>() {
            return None;
        }
        if self.is_out::<H>(self.public.seat()) {
            std::hint::cold_path();
            self.public.pass_turn();
        }
        host.turn_passed(self);
        Some(())
    }

    /// Gets one of the choices, from the host unless it is the only one.
    #[inline(always)]
    pub(super) fn ask(
        &mut self,
        host: &mut impl Host,
        phase: Phase,
        seat: usize,
        choices: Choices,
    ) -> Option<Choice> {
        let legal = Legal { phase, choices };
        let choice = if choices.has_several() {
            let Some(choice) = host.decide(self, seat, legal) else {
                self.pending = Pending { legal, seat: seat as u8 };
                return None;
            };
            choice
        } else {
            if phase == Phase::Free && choices != Choices::of(Choice::DRAW) {
                std::hint::cold_path();
            }
            choices.first()
        };
        host.acting(self, seat, legal, choice);
        Some(choice)
    }
}
