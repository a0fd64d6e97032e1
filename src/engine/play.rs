//! A play, from its first card to its effect.

use super::{Chance, DrawReason, End, Event, Host, PASS, Phase, Run, State};
use crate::cards::{Card, Color, mask};
use crate::rules::{AttackKind, BACKWARD, Matching, Reaction, Rules};
use std::hint::select_unpredictable;

impl State {
    #[inline(always)]
    pub(super) fn lay(&mut self, rules: &Rules, host: &mut impl Host, seat: usize, card: Card) {
        self.remove(seat, card);
        self.played.push(card);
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
        if rules.long_plays {
            (self.public.under, self.public.laid, self.public.run) = (self.public.top, 1, Run::Single);
        }
        self.lay(rules, host, seat, card);
        if rules.long_plays { Phase::Laying } else { Phase::Laid }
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
        if self.public.attack == AttackKind::None && self.public.is_quiet(rules, top) {
            let cards = self.close_play();
            self.end_quiet_play(rules, host, seat, top, cards);
            return Some(Phase::Done);
        }
        // No branch on the wild itself: one that needs neither a color nor a challenge is like any other card.
        self.public.wild_player = select_unpredictable(top.is_wild(), seat as u8, self.public.wild_player);
        if top.bit() & (mask::WILDS & !rules.leaves_color_open | rules.challengeable) == 0 {
            return Some(Phase::Effect);
        }
        if rules.challengeable != 0 {
            self.allow_challenge(rules);
        }
        Some(if top.bit() & rules.leaves_color_open == 0 { Phase::Color } else { Phase::Effect })
    }

    #[cold]
    fn allow_challenge(&mut self, rules: &Rules) {
        let table = &mut self.public;
        table.may_challenge = table.top.bit() & rules.challengeable != 0 && table.attack == AttackKind::None;
        let under = self.played.under_top().last().and_then(|card| card.color());
        table.color_before = under.map_or(table.named, |color| color as u8);
        self.judge_wild4();
    }

    /// Most plays at most turn the direction. Skipping the tables for them shortens the wait for the next seat,
    /// which this returns.
    #[inline(always)]
    pub(super) fn end_quiet_play(
        &mut self,
        rules: &Rules,
        host: &mut impl Host,
        seat: usize,
        top: Card,
        cards: u32,
    ) -> usize {
        // Rotated, a reverse's bit lands on that of `BACKWARD`, as does the lowest bit of the set's size.
        let turned = rules.reverses.rotate_left(BACKWARD.ilog2()).rotate_right(top.index() as u32) as u32;
        self.public.backward ^= turned & (cards * u32::from(BACKWARD)) & u32::from(BACKWARD);
        if host.chance().calls_can_be_missed() {
            self.check_calls(rules, host, 1 << seat);
        }
        self.public.seat = self.public.next(seat);
        self.public.seat
    }

    /// Returns how many of the play's cards count.
    #[inline(always)]
    fn close_play(&mut self) -> u32 {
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
        if rules.effect(self.public.top.rank()).draws() > 0 {
            let (reaction, cards) = (self.reaction(rules), self.close_play());
            self.change_attack(host, reaction, u32::from(reaction.growth) * reaction.times(cards));
            let next = self.public.next(self.public.seat());
            let drawn = self.draw_many(host, next, self.public.attack_size, DrawReason::Attack);
            host.attack_drew(self, drawn);
        }
        self.public.end = Some(End::Won);
        None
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
        self.public.named = self.public.color;
        let color_faces = mask::of_color(self.public.color.into());
        self.public.matching = Matching { fits: color_faces | mask::WILDS, color_faces };
        host.event(self, Event::Named { seat, color: Color::from_index(self.public.color) });
        Some(())
    }

    #[inline(always)]
    fn reaction<'r>(&self, rules: &'r Rules) -> &'r Reaction {
        let row = &rules.reactions[usize::from(self.public.ring.two_seats)][self.public.attack as usize];
        &row[self.public.top.rank().index()]
    }

    #[inline(always)]
    fn change_attack(&mut self, host: &mut impl Host, reaction: &Reaction, growth: u32) {
        let table = &mut self.public;
        table.attack = reaction.attack;
        if reaction.carries {
            table.attack_size += growth;
            let restarted = table.attack_size - u32::from(reaction.skips_spent);
            table.skips_left = select_unpredictable(growth > 0, restarted, table.skips_left);
            host.attack_answered(self, growth);
        } else {
            (table.attack_size, table.skips_left) = (growth, growth);
            host.attack_began(self);
        }
    }

    #[inline(always)]
    pub(super) fn take_effect(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) -> Phase {
        if self.public.top.bit() & rules.moves_hands != 0 {
            self.close_play();
            // Only a cancelling wild can bring this effect to an attack.
            self.public.attack = AttackKind::None;
            return self.begin_moving_hands(rules, host);
        }
        let reaction = self.reaction(rules);
        let (mut flip, mut growth, mut jumps) = (u32::from(reaction.flip), u32::from(reaction.growth), 0);
        if self.public.set_size > 1 {
            let cards = self.close_play();
            let times = reaction.times(cards);
            (flip, growth, jumps) =
                (flip * (times % 2), growth * times, (cards - 1) * u32::from(reaction.jumps));
        }
        self.public.backward ^= flip;
        self.change_attack(host, reaction, growth);
        if host.chance().calls_can_be_missed() {
            self.check_calls(rules, host, 1 << seat);
        }
        self.public.seat = self.public.hop(seat, reaction.hop);
        (0..jumps).for_each(|_| self.public.pass_turn());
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
