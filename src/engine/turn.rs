//! The loop over turns, and the free turn.

use super::state::Pending;
use super::{Actions, DRAW, DrawReason, End, Event, Host, PASS, Phase, State};
use crate::cards::{Card, mask};
use crate::rules::{AttackKind, Draw, Rules};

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
    fn begin_turn(&mut self, host: &mut impl Host, seat: usize) {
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

    /// Plays free turns for as long as each is one quiet card, and leaves `seat` at the last.
    /// Each turn waits for the card before it, so the seat and what fits stay in registers.
    #[inline(always)]
    fn free_turns(&mut self, rules: &Rules, host: &mut impl Host, seat: &mut usize) -> Option<Phase> {
        let mut matching = self.public.matching;
        loop {
            let playable = self.public.playable_on(rules, matching, self.hand(*seat).faces()) & mask::CARDS;
            if playable == 0 {
                self.ask(host, Phase::Free, *seat, 1 << DRAW)?;
                break;
            }
            let legal = playable | u64::from(!rules.options.must_play) << DRAW;
            let action = self.ask(host, Phase::Free, *seat, legal)?;
            if action == DRAW {
                std::hint::cold_path();
                break;
            }
            let card = Card::from_index(action);
            let at = self.lay_first(rules, host, *seat, card);
            if at != Phase::Laid || !self.public.is_quiet(rules, card) {
                return Some(at);
            }
            if self.hand(*seat).faces() == 0 || self.public.turns >= self.public.next_check {
                std::hint::cold_path();
                return Some(at);
            }
            *seat = self.end_quiet_play(rules, host, *seat, card, 1);
            matching = rules.on_top[card.index()].matching;
            host.turn_passed(self);
            self.begin_turn(host, *seat);
        }
        self.draw_for_turn(rules, host, *seat)
    }

    #[inline(always)]
    fn draw_for_turn(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) -> Option<Phase> {
        host.event(self, Event::Draws { seat });
        self.public.drew_on[seat] = 1 << (self.public.color & 3);
        let mut found_any = false;
        while let Some(card) = self.draw(host, seat, DrawReason::Turn) {
            found_any = true;
            let until_playable = rules.options.draw == Draw::UntilPlayable;
            if !until_playable && !rules.options.play_drawn {
                break;
            }
            // The first test is implied by the second, but settles most draws sooner.
            if self.public.matching.fits & card.bit() != 0
                && self.public.playable(rules, self.hand(seat).faces()) & card.bit() != 0
            {
                if !rules.options.play_drawn {
                    break;
                }
                self.pending.legal = card.bit() | u64::from(!rules.options.must_play) << PASS;
                return Some(Phase::Drawn);
            }
            if !until_playable {
                break;
            }
        }
        if !found_any && self.is_stalemate() {
            self.public.end = Some(End::Stalemate);
            return None;
        }
        self.public.seat = self.public.next(seat);
        Some(Phase::Done)
    }

    #[inline(always)]
    fn offer_drawn_card(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) -> Option<Phase> {
        let action = self.ask(host, Phase::Drawn, seat, self.pending.legal)?;
        if action == PASS {
            self.public.pass_turn();
            return Some(Phase::Done);
        }
        self.lay(rules, host, seat, Card::from_index(self.pending.legal.trailing_zeros() as u8));
        Some(Phase::Laid)
    }

    /// Counts a draw that found no card.
    #[cold]
    fn is_stalemate(&mut self) -> bool {
        let table = &mut self.public;
        table.dry_draws = if table.last_dry_turn + 1 == table.turns { table.dry_draws + 1 } else { 1 };
        table.last_dry_turn = table.turns;
        table.dry_draws >= table.ring.present.count_ones()
    }
}
