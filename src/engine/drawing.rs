//! Taking cards from the draw pile, and the knock-out that can follow.

use super::ring::Ring;
use super::{Chance, DrawReason, Event, Host, Pick, State};
use crate::cards::{Colors, Face, SEAT_SLOTS, Scope, Seats};
use crate::rules::Rules;

impl State {
    /// Draws one card, if there is one even after reshuffling. The caller looks after the hand limit.
    #[inline(always)]
    pub(super) fn draw<H: Host>(
        &mut self,
        rules: &Rules,
        host: &mut H,
        seat: usize,
        reason: DrawReason,
    ) -> Option<Face> {
        self.stock_pile(rules, host).then(
            #[inline(always)]
            || self.take_from_pile(rules, host, seat, reason),
        )
    }

    /// Reshuffles if the draw pile is empty. Returns whether it has a card.
    #[inline(always)]
    fn stock_pile(&mut self, rules: &Rules, host: &mut impl Host) -> bool {
        if self.pile.len() == 0 {
            std::hint::cold_path();
            if self.played.under_top().is_empty() && self.public.aside_size == 0 {
                return false;
            }
            host.event(self, Event::Reshuffled);
            self.reshuffle(rules);
        }
        true
    }

    #[inline(always)]
    fn take_from_pile<H: Host>(
        &mut self,
        rules: &Rules,
        host: &mut H,
        seat: usize,
        reason: DrawReason,
    ) -> Face {
        let face =
            self.pile.take(host.chance().pick(Pick::Draw(seat), self.pile.as_slice())).within(H::SCOPE);
        self.give(seat, face);
        host.event(self, Event::Drew { seat, card: Some(rules.ranks.card(face)), reason });
        face
    }

    #[cold]
    fn reshuffle(&mut self, rules: &Rules) {
        self.pile.extend(self.played.under_top().iter().map(|card| card.face()));
        self.played.fill_from(&[rules.ranks.card(self.public.top)]);
        if std::mem::take(&mut self.public.aside_size) > 0 {
            self.pile.extend(self.aside.each_copy());
            self.aside.clear(Scope::Full);
        }
    }

    /// Draws up to `due` cards. It stops at the hand limit, and the seat is then out.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn draw_many<H: Host>(
        &mut self,
        rules: &Rules,
        host: &mut H,
        seat: usize,
        due: u32,
        reason: DrawReason,
    ) {
        self.public.drew_on[seat % SEAT_SLOTS] = Colors::NONE;
        let (mut drawn, mut is_out) = (0, false);
        while drawn < due && !is_out && self.stock_pile(rules, host) {
            // With no reshuffle in it, this loop keeps its counts in registers.
            let stocked = due.min(drawn + self.pile.len() as u32);
            while drawn < stocked && !is_out {
                self.take_from_pile(rules, host, seat, reason);
                (drawn, is_out) = (drawn + 1, self.is_at_limit::<H>(seat));
            }
        }
        match reason {
            DrawReason::Attack => host.attack_drew(self, seat, drawn),
            DrawReason::Effect => host.effect_drew(self, seat, drawn),
            _ => {}
        }
        if H::IS_FULL && is_out {
            self.knock_out(rules, &mut *host.lend(), seat);
        }
    }

    #[inline(always)]
    pub(super) fn is_at_limit<H: Host>(&self, seat: usize) -> bool {
        H::IS_FULL && self.public.size(seat) >= self.public.hand_limit
    }

    #[cold]
    #[inline(never)]
    pub(super) fn knock_out(&mut self, rules: &Rules, host: &mut impl Host, seat: usize) {
        host.event(self, Event::KnockedOut { seat });
        self.aside.add_all(&self.hands[seat], Scope::Full);
        self.hands[seat].clear(Scope::Full);
        let table = &mut self.public;
        table.aside_size += std::mem::take(&mut table.sizes[seat]);
        table.out |= Seats::of(seat);
        table.may_challenge &= usize::from(table.wild_player) != seat;
        let present = table.ring.present.without(seat);
        table.ring = Ring::new(present, rules.players);
        if (present & !rules.team_seats(present.lowest())).is_empty() {
            table.declare_winner(present.lowest());
        }
    }

    /// Whether a knock-out, or a discarded color, has ended the round in the middle of a turn.
    #[inline(always)]
    pub(super) fn is_cut_short<H: Host>(&self) -> bool {
        H::IS_FULL && self.public.end.is_some()
    }

    #[inline(always)]
    pub(super) fn is_out<H: Host>(&self, seat: usize) -> bool {
        H::IS_FULL && self.public.out.has(seat)
    }
}
