//! A turn that faces no attack: play a card, or draw.

use super::{DRAW, DrawReason, End, Event, Host, PASS, Phase, State};
use crate::cards::{Card, mask};
use crate::rules::{Draw, Rules};

impl State {
    /// Plays free turns for as long as each is one quiet card, and leaves `seat` at the last.
    /// Each turn waits for the card before it, so the seat and what fits stay in registers.
    #[inline(always)]
    pub(super) fn free_turns(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        seat: &mut usize,
    ) -> Option<Phase> {
        let mut matching = self.public.matching;
        loop {
            // The mask changes nothing, but spares the bots and the watch their own.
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
    pub(super) fn offer_drawn_card(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        seat: usize,
    ) -> Option<Phase> {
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
