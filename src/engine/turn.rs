//! The loop over the turns of a round, the order of their stages, and asking the host.

use super::state::Pending;
use super::{Event, Host, Legal, Phase, State};
use crate::cards::{Choice, Choices};
use crate::rules::script::Source;
use crate::rules::{AttackKind, JumpIn, Rules};

/// The next turn. It waits for these, so they pass from turn to turn in registers.
#[derive(Clone, Copy)]
struct Due {
    seat: usize,
    attack: AttackKind,
}

impl State {
    /// Plays on from the decision that the host declined, at most to the end of the round.
    #[inline(always)]
    pub fn resume_round(&mut self, rules: &Rules, host: &mut impl Host) {
        self.play_turns(rules, host, true);
    }

    /// If `resumes`, the first turn is the one in which the host declined a decision.
    #[inline(always)]
    pub(super) fn play_turns<H: Host>(&mut self, rules: &Rules, host: &mut H, resumes: bool) -> Option<()> {
        let (mut due, mut is_under_way) =
            (self.due(), resumes && !matches!(self.pending.legal.phase, Phase::JumpIn | Phase::Done));
        loop {
            let (seat, at) = if std::mem::take(&mut is_under_way) {
                (due.seat, self.suspended_stage::<H>())
            } else if rules.options.jump_in != JumpIn::Off && self.offer_jump_in(rules, host)? {
                (self.public.seat(), Phase::Laid)
            } else {
                self.begin_due_turn(rules, host, due)?
            };
            due = self.finish_turn(rules, host, seat, at)?;
        }
    }

    #[inline(always)]
    fn suspended_stage<H: Host>(&self) -> Phase {
        match self.public.script.filter(|_| H::HAS_SCRIPTS) {
            None => self.pending.legal.phase,
            Some(Source::BeforeTurn) => Phase::BeforeTurn,
            Some(Source::AfterTurn) => Phase::AfterTurn,
            Some(Source::Effect(_) | Source::Answer(_)) => Phase::Script,
        }
    }

    #[inline(always)]
    fn due(&self) -> Due {
        Due { seat: self.public.seat(), attack: self.public.attack }
    }

    /// Returns the seat, and the stage that its turn has reached.
    #[inline(always)]
    fn begin_due_turn<H: Host>(
        &mut self,
        rules: &Rules,
        host: &mut H,
        mut due: Due,
    ) -> Option<(usize, Phase)> {
        if self.public.turns >= self.public.next_check {
            std::hint::cold_path();
            self.check_table(rules, host)?;
            due = self.due();
        }
        self.public.layer = None;
        self.begin_turn(host, due.seat);
        if H::HAS_SCRIPTS && rules.program.needs.turns {
            return Some((due.seat, Phase::BeforeTurn));
        }
        Some((due.seat, if due.attack == AttackKind::None { Phase::Free } else { Phase::Attacked }))
    }

    #[inline(always)]
    pub(super) fn begin_turn(&mut self, host: &mut impl Host, seat: usize) {
        self.public.turns += 1;
        host.event(self, Event::Turn { seat });
    }

    /// Each stage returns the next, or `None` to stop. Stages only lead down this list.
    #[inline(always)]
    fn finish_turn<H: Host>(
        &mut self,
        rules: &Rules,
        host: &mut H,
        mut seat: usize,
        mut at: Phase,
    ) -> Option<Due> {
        if H::HAS_SCRIPTS && at == Phase::BeforeTurn {
            at = self.before_turn(rules, host, seat)?;
        }
        if at == Phase::Attacked {
            at = self.face_attack(rules, host, seat)?;
        }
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
        if H::HAS_SCRIPTS && at == Phase::Script {
            at = self.finish_scripted_play(rules, host, seat)?;
        }
        if at != Phase::Done && !(H::HAS_SCRIPTS && at == Phase::AfterTurn) {
            self.move_cards(rules, host, at, rules.effect_of(self.public.top.rank()))?;
            self.end_moving_play(rules, host);
        }
        if H::HAS_SCRIPTS && rules.program.needs.turns | rules.options.play_on {
            self.after_turn(rules, host, seat)?;
        }
        if self.is_cut_short::<H>() {
            return None;
        }
        if self.has_left::<H>(self.public.seat()) {
            std::hint::cold_path();
            self.public.pass_turn();
        }
        let due = self.due();
        host.turn_passed(self);
        Some(due)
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
