//! The loop over turns, the order of their stages, and asking the host.

use super::state::Pending;
use super::{Actions, DRAW, Event, Host, Phase, State};
use crate::cards::mask;
use crate::rules::{AttackKind, Rules};

impl State {
    /// Deals a new game, whatever this state held before, and plays until it ends or the host declines a decision.
    #[inline(always)]
    pub fn start(&mut self, rules: &Rules, host: &mut impl Host) {
        self.deal(rules, host);
        if !self.public.top.is_wild() || self.name_late_color(host).is_some() {
            self.play_turns(rules, host);
        }
    }

    /// Plays on from the decision that the host declined.
    #[inline(always)]
    pub fn resume(&mut self, rules: &Rules, host: &mut impl Host) {
        if self.public.end.is_none() && self.resume_turn(rules, host).is_some() {
            self.play_turns(rules, host);
        }
    }

    #[inline(always)]
    fn play_turns(&mut self, rules: &Rules, host: &mut impl Host) -> Option<()> {
        loop {
            if self.public.turns >= self.public.next_check {
                std::hint::cold_path();
                self.check_table(rules, host)?;
            }
            let seat = self.public.seat();
            self.begin_turn(host, seat);
            let at = if self.public.attack == AttackKind::None {
                Phase::Free
            } else {
                self.face_attack(rules, host, seat)?
            };
            self.finish_turn(rules, host, seat, at)?;
        }
    }

    #[inline(always)]
    pub(super) fn begin_turn(&mut self, host: &mut impl Host, seat: usize) {
        self.public.turns += 1;
        host.event(self, Event::Turn { seat });
    }

    /// A copy of its own, or every turn would start with a jump on the phase.
    #[inline(never)]
    fn resume_turn(&mut self, rules: &Rules, host: &mut impl Host) -> Option<()> {
        let seat = self.public.seat();
        let at = if self.pending.phase == Phase::Attacked {
            self.face_attack(rules, host, seat)?
        } else {
            self.pending.phase
        };
        self.finish_turn(rules, host, seat, at)
    }

    /// Each stage returns the next, or `None` to stop. Stages only lead down this list.
    #[inline(always)]
    fn finish_turn(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        mut seat: usize,
        mut at: Phase,
    ) -> Option<()> {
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
            at = self.name_color(host)?;
        }
        if at == Phase::Effect {
            at = self.take_effect(rules, host, seat);
        }
        if at != Phase::Done {
            self.move_hands(rules, host, at)?;
        }
        host.turn_passed(self);
        Some(())
    }

    /// Gets one of the actions in `bits`, from the host unless it is the only one.
    #[inline(always)]
    pub(super) fn ask(&mut self, host: &mut impl Host, phase: Phase, seat: usize, bits: u64) -> Option<u8> {
        let legal = Actions { phase, bits };
        let action = if mask::has_several(bits) {
            let Some(action) = host.decide(self, seat, legal) else {
                self.pending = Pending { phase, seat: seat as u8, legal: bits };
                return None;
            };
            action
        } else {
            if phase == Phase::Free && bits != 1 << DRAW {
                std::hint::cold_path();
            }
            bits.trailing_zeros() as u8
        };
        host.acting(self, seat, legal, action);
        Some(action)
    }
}
