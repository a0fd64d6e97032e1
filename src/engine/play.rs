//! A play, from its first card to its effect.

use super::{Chance, DrawReason, Event, Host, Phase, PlayShape, State, is_scripted};
use crate::cards::{Choice, Choices, Face, Scope, Seats};
use crate::rules::{AttackKind, EffectKind, Reaction, Rules, Rung};
use std::hint::select_unpredictable;

impl State {
    #[inline(always)]
    pub(super) fn lay<H: Host>(&mut self, rules: &Rules, host: &mut H, seat: usize, face: Face) {
        let card = rules.ranks.card(face);
        if H::HAS_SCRIPTS && rules.program.needs.plays {
            self.note_laying(rules, seat, face);
        }
        self.remove(seat, face);
        self.played.push(card);
        self.public.set_top(face);
        host.event(self, Event::Played { seat, card });
    }

    /// Lays a card that more cards may follow.
    #[inline(always)]
    pub(super) fn lay_first<H: Host>(
        &mut self,
        rules: &Rules,
        host: &mut H,
        seat: usize,
        face: Face,
    ) -> Phase {
        let mut may_go_on = false;
        if rules.long_plays {
            may_go_on = self.public.may_be_continued(rules, self.hand(seat), face, H::SCOPE);
            (self.public.under, self.public.laid, self.public.shape) =
                (self.public.top, 1, PlayShape::Single);
        }
        self.lay(rules, host, seat, face);
        if may_go_on { Phase::Laying } else { Phase::Laid }
    }

    #[inline(always)]
    pub(super) fn lay_more<H: Host>(&mut self, rules: &Rules, host: &mut H, seat: usize) -> Option<Phase> {
        loop {
            let (faces, may_end) = self.public.continuations(rules, self.held::<H>(seat), H::SCOPE);
            if faces.is_empty() {
                return Some(Phase::Laid);
            }
            let choice =
                self.ask(host, Phase::Laying, seat, Choices::of_faces(faces).with_if(Choice::PASS, may_end))?;
            if choice == Choice::PASS {
                return Some(Phase::Laid);
            }
            self.public.extend_play(rules, choice.face(H::SCOPE));
            self.lay(rules, host, seat, choice.face(H::SCOPE));
        }
    }

    #[inline(always)]
    pub(super) fn end_play<H: Host>(&mut self, rules: &Rules, host: &mut H, seat: usize) -> Option<Phase> {
        let top = self.public.top(H::SCOPE);
        if self.public.size(seat) == 0 {
            std::hint::cold_path();
            if !(H::HAS_SCRIPTS && rules.options.play_on) {
                return self.win(rules, host, seat);
            }
            // With others left to play on, the seat goes out when its play is finished.
            if self.public.ring.two_seats {
                return Some(Phase::Done);
            }
        }
        if self.public.attack != AttackKind::None || !self.public.is_quiet(rules, top) {
            return Some(self.prepare_effect::<H>(rules, seat, top));
        }
        // Most plays at most turn the direction. Skipping the tables for them shortens the wait for the next seat.
        let cards = self.close_play();
        self.public.layer = Some(seat as u8);
        self.public.turn_if_reverse(rules, top, cards);
        if host.calls_can_be_missed() {
            self.check_calls(rules, &mut *host.lend(), Seats::of(seat));
        }
        self.public.seat = self.public.next(seat);
        Some(Phase::Done)
    }

    /// For a play that is not quiet, and has not won. Returns the stage that comes next.
    #[inline(always)]
    pub(super) fn prepare_effect<H: Host>(&mut self, rules: &Rules, seat: usize, top: Face) -> Phase {
        self.public.layer = Some(seat as u8);
        // No branch on the wild itself: one that needs neither a color nor a challenge is like any other card.
        self.public.wild_player =
            select_unpredictable(rules.ranks.is_wild(top), seat as u8, self.public.wild_player);
        if is_scripted::<H>(rules)
            && let Some(at) = self.settle_color(rules, top)
        {
            return at;
        }
        if !(rules.names_color | rules.challengeable).has(top) {
            return Phase::Effect;
        }
        if !rules.challengeable.within(Scope::Basic).is_empty() {
            self.allow_challenge(rules);
        }
        if rules.names_color.has(top) { Phase::Color } else { Phase::Effect }
    }

    #[cold]
    fn allow_challenge(&mut self, rules: &Rules) {
        let table = &mut self.public;
        table.may_challenge = rules.challengeable.has(table.top) && table.attack == AttackKind::None;
        let on_color = self.scripting.play.on_color.filter(|_| rules.is_scripted);
        table.color_before =
            on_color.or(self.played.under_top().last().and_then(|card| card.color())).unwrap_or(table.named);
        self.judge_wild4(rules);
    }

    /// Returns how many of the play's cards count.
    #[inline(always)]
    pub(super) fn close_play(&mut self) -> u32 {
        std::mem::replace(&mut self.public.set_size, 1)
    }

    /// Works out whether the last wild's player holds a card that counts against it.
    #[inline(always)]
    pub fn judge_wild4(&mut self, rules: &Rules) {
        let held = self.hand(self.public.wild_player.into()).faces(Scope::Full);
        let blockers = if rules.is_scripted {
            self.scripting.play.blockers
        } else {
            rules.ranks.of_color(self.public.color_before)
        };
        self.guilty = held.overlaps(blockers);
    }

    #[inline(always)]
    fn win(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) -> Option<Phase> {
        if rules.effect_of(self.public.top.rank()).kind() == EffectKind::Draw {
            let (reaction, cards) = (self.reaction(rules), self.close_play());
            self.change_attack(host, reaction, reaction.growth_of(cards));
            self.draw_many(rules, host, self.public.next(seat), self.public.attack_size, DrawReason::Attack);
        }
        self.public.declare_winner(seat);
        None
    }

    #[inline(always)]
    pub(super) fn ask_color(&mut self, host: &mut impl Host, phase: Phase, seat: usize) -> Option<()> {
        let color = self.ask(host, phase, seat, Choices::COLORS)?.color();
        self.public.set_color(color);
        host.event(self, Event::Named { seat, color });
        Some(())
    }

    #[inline(always)]
    fn reaction<'r>(&self, rules: &'r Rules) -> &'r Reaction {
        let row = &rules.reactions[usize::from(self.public.ring.two_seats)][self.public.attack as usize];
        &row[self.public.top.rank().index()]
    }

    #[inline(always)]
    fn change_attack<H: Host>(&mut self, host: &mut H, reaction: &Reaction, growth: u32) {
        let table = &mut self.public;
        table.attack = reaction.attack;
        if H::IS_FULL {
            let is_only_moved = reaction.carries & (reaction.rung == Rung::NONE);
            table.rung = select_unpredictable(is_only_moved, table.rung, reaction.rung);
        }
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
    pub(super) fn take_effect<H: Host>(&mut self, rules: &Rules, host: &mut H, seat: usize) -> Phase {
        if is_scripted::<H>(rules)
            && let Some(at) = self.divert_effect(rules, host, seat)
        {
            return at;
        }
        if rules.moves_cards.has(self.public.top(H::SCOPE)) {
            // Only a cancelling wild can bring this effect to an attack.
            self.public.attack = AttackKind::None;
            self.note_single_cards(host, seat);
            let at = self.begin_moving_cards(rules, host, rules.effect_of(self.public.top.rank()));
            if at == Phase::Done {
                self.end_moving_play(rules, host);
            }
            return at;
        }
        let reaction = self.reaction(rules);
        let (mut flips, mut growth, mut further) = (u32::from(reaction.flips), u32::from(reaction.growth), 0);
        if self.public.set_size > 1 || H::IS_FULL && reaction.stride > 1 {
            let cards = self.close_play();
            (flips, growth) = (reaction.flips_of(cards), reaction.growth_of(cards));
            further = (cards * u32::from(reaction.stride)).saturating_sub(1);
        }
        self.public.direction.flip(flips);
        self.change_attack(host, reaction, growth);
        // The next seat is fixed before a missed call can put the player out.
        self.public.seat = self.public.hop(seat, reaction.hop);
        (0..further).for_each(|_| self.public.pass_turn());
        if host.calls_can_be_missed() {
            self.check_calls(rules, &mut *host.lend(), Seats::of(seat));
        }
        Phase::Done
    }

    /// For a play whose named effect has moved its cards.
    #[inline(always)]
    pub(super) fn end_moving_play<H: Host>(&mut self, rules: &Rules, host: &mut H) {
        self.close_play();
        let seat = self.public.seat();
        if H::IS_FULL && self.public.size(seat) == 0 && self.public.ring.has(seat) {
            self.go_out(rules, &mut *host.lend(), seat);
        }
        self.check_new_single_cards(rules, host);
        self.public.pass_turn();
    }

    /// Comes before an effect that can bring other seats to one card.
    #[inline(always)]
    pub(super) fn note_single_cards(&mut self, host: &mut impl Host, player: usize) {
        if host.calls_can_be_missed() {
            let table = &mut self.public;
            // The player held more before its play, whatever it holds now.
            table.had_one =
                table.ring.seats().filter(|&seat| table.size(seat) == 1).collect::<Seats>().without(player);
        }
    }

    #[inline(always)]
    pub(super) fn check_new_single_cards(&mut self, rules: &Rules, host: &mut impl Host) {
        if host.calls_can_be_missed() {
            self.check_calls(rules, &mut *host.lend(), !self.public.had_one);
        }
    }

    /// Checks those of `seats` that hold one card.
    #[cold]
    pub(super) fn check_calls(&mut self, rules: &Rules, host: &mut impl Host, seats: Seats) {
        for seat in (seats & self.public.ring.present).iter() {
            let table = &self.public;
            if table.end.is_none()
                && table.size(seat) == 1
                && host.chance().is_caught(seat, table.ring.present, table.turns)
            {
                host.event(self, Event::Caught { seat });
                self.draw_many(rules, host, seat, rules.options.uno_penalty.0, DrawReason::Uno);
            }
        }
    }
}
