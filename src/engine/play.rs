//! A play, from its first card to its effect.

use super::{Chance, DrawReason, End, Event, Host, PASS, Phase, Run, State};
use crate::cards::{Card, Color, mask};
use crate::rules::{AttackKind, Reaction, Rules};
use std::hint::select_unpredictable;

impl State {
    #[inline(always)]
    pub(super) fn lay(&mut self, rules: &Rules, host: &mut impl Host, seat: usize, card: Card) {
        self.remove(seat, card);
        self.played.push(self.public.top);
        self.public.set_top(rules, card);
        host.event(self, Event::Played { seat, card });
    }

    /// Lays a card that more cards may follow.
    #[inline(always)]
    pub(super) fn lay_first(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        seat: usize,
        card: Card,
    ) -> Phase {
        let under = self.public.top;
        self.lay(rules, host, seat, card);
        if !rules.long_plays {
            return Phase::Laid;
        }
        (self.public.under, self.public.laid) = (under, 1);
        Phase::Laying
    }

    #[inline(always)]
    pub(super) fn lay_more(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) -> Option<Phase> {
        loop {
            let (cards, may_end) = self.public.continuations(rules, self.hand(seat).faces());
            if cards == 0 {
                return Some(Phase::Laid);
            }
            let action = self.ask(host, Phase::Laying, seat, cards | u64::from(may_end) << PASS)?;
            if action == PASS {
                return Some(Phase::Laid);
            }
            self.public.extend_run(rules, Card::from_index(action));
            self.lay(rules, host, seat, Card::from_index(action));
        }
    }

    #[inline(always)]
    pub(super) fn end_play(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) -> Option<Phase> {
        let top = self.public.top;
        if self.public.size(seat) == 0 {
            std::hint::cold_path();
            return self.win(rules, host);
        }
        if top.bit() & rules.quiet[usize::from(self.public.ring.two_seats)][self.public.attack as usize] != 0
        {
            self.end_quiet_play(rules, host, seat);
            return Some(Phase::Done);
        }
        if !top.is_wild() {
            return Some(Phase::Effect);
        }
        let table = &mut self.public;
        table.wild_player = seat as u8;
        table.may_challenge = top.bit() & rules.challengeable != 0 && table.attack == AttackKind::None;
        self.judge_wild4();
        Some(if top.bit() & rules.leaves_color_open == 0 { Phase::Color } else { Phase::Effect })
    }

    /// Most plays at most turn the direction. Skipping the tables for them shortens the wait for the next seat.
    #[inline(always)]
    fn end_quiet_play(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) {
        let cards = self.close_play();

        let flips = (rules.reverses >> self.public.top.index()) as usize & cards as usize & 1;
        self.public.backward ^= flips;
        if host.chance().calls_can_be_missed() {
            self.check_calls(rules, host, 1 << seat);
        }
        self.public.seat = self.public.next(seat);
    }

    /// Returns how many of the play's cards count.
    #[inline(always)]
    fn close_play(&mut self) -> u32 {
        self.public.run = Run::Single;
        std::mem::replace(&mut self.public.set_size, 1)
    }

    /// Works out whether the last wild's player holds the color that it was played on.
    #[inline(always)]
    pub fn judge_wild4(&mut self) {
        let held = self.hand(self.public.wild_player.into()).faces();
        self.guilty = held & mask::of_color(self.public.color_before.into()) != 0;
    }

    #[inline(always)]
    fn win(&mut self, rules: &Rules, host: &mut impl Host) -> Option<Phase> {
        let (reaction, cards) = self.reaction(rules);
        if rules.effect(self.public.top.rank()).draws() > 0 {
            self.change_attack(host, reaction, cards);
            let next = self.public.next(self.public.seat());
            let drawn = self.draw_many(host, next, self.public.attack_size, DrawReason::Attack);
            host.attack_drew(self, drawn);
        }
        self.finish(host, End::Won)
    }

    #[inline(always)]
    pub(super) fn name_color(&mut self, host: &mut impl Host) -> Option<Phase> {
        self.ask_color(host, Phase::Color)?;
        Some(Phase::Effect)
    }

    #[inline(always)]
    pub(super) fn ask_color(&mut self, host: &mut impl Host, phase: Phase) -> Option<()> {
        let seat = usize::from(self.public.wild_player);
        self.public.color = self.ask(host, phase, seat, 0b1111)?;
        self.public.color_faces = mask::of_color(self.public.color.into());
        self.public.fits = self.public.color_faces | mask::WILDS;
        host.event(self, Event::Named { seat, color: Color::from_index(self.public.color) });
        Some(())
    }

    /// What the play does, and how many of its cards count. This closes the play.
    #[inline(always)]
    fn reaction<'r>(&mut self, rules: &'r Rules) -> (&'r Reaction, u32) {
        let row = &rules.reactions[usize::from(self.public.ring.two_seats)][self.public.attack as usize];
        (&row[self.public.top.rank().index()], self.close_play())
    }

    #[inline(always)]
    fn change_attack(&mut self, host: &mut impl Host, reaction: &Reaction, cards: u32) {
        let table = &mut self.public;
        let growth = u32::from(reaction.grows_each) * cards + u32::from(reaction.grows_once);
        table.attack = reaction.attack;
        table.attack_size = select_unpredictable(reaction.carries, table.attack_size, 0) + growth;
        let restarted = table.attack_size - u32::from(reaction.skips_spent);
        table.skips_left = select_unpredictable(growth > 0, restarted, table.skips_left);
        host.reacted(self, reaction, growth);
    }

    #[inline(always)]
    pub(super) fn take_effect(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) -> Phase {
        let (reaction, cards) = self.reaction(rules);
        self.public.backward ^= usize::from((reaction.flips_each & cards as u8) | reaction.flips_once);
        self.change_attack(host, reaction, cards);
        if reaction.moves_hands {
            return self.begin_moving_hands(rules, host);
        }
        if host.chance().calls_can_be_missed() {
            self.check_calls(rules, host, 1 << seat);
        }
        self.public.seat = self.public.hop(seat, reaction.hop);
        if (cards > 1) & reaction.jumps {
            (1..cards).for_each(|_| self.public.pass_turn());
        }
        Phase::Done
    }

    /// Checks those of `seats` that hold one card.
    #[cold]
    pub(super) fn check_calls(&mut self, rules: &Rules, host: &mut impl Host, seats: u16) {
        let present = self.public.ring.present;
        for seat in mask::bits((seats & present).into()).map(usize::from) {
            if self.public.size(seat) == 1 && host.chance().is_caught(seat, present, self.public.turns) {
                host.event(self, Event::Caught { seat });
                self.draw_many(host, seat, rules.options.uno_penalty.0, DrawReason::Uno);
            }
        }
    }
}
