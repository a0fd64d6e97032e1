//! Taking cards from the draw pile.

use super::{Chance, DrawReason, Event, Host, Pick, State, is_scripted};
use crate::cards::{Colors, Face, SEAT_SLOTS, Scope};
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
        if self.room_below_cap::<H>(rules, seat) == 0 || !self.stock_pile(host) {
            return None;
        }
        Some(self.take_from_pile(rules, host, seat, reason))
    }

    /// How many cards `hand_cap` lets the seat draw.
    #[inline(always)]
    fn room_below_cap<H: Host>(&self, rules: &Rules, seat: usize) -> u32 {
        if is_scripted::<H>(rules) {
            self.scripting.hand_cap.saturating_sub(self.public.size(seat)).into()
        } else {
            u32::MAX
        }
    }

    /// Reshuffles if the draw pile is empty. Returns whether it has a card.
    #[inline(always)]
    pub(super) fn stock_pile(&mut self, host: &mut impl Host) -> bool {
        if self.pile.len() == 0 {
            std::hint::cold_path();
            if self.played.len() <= self.public.kept_by_reshuffle() && self.public.aside_size == 0 {
                return false;
            }
            host.event(self, Event::Reshuffled);
            self.reshuffle();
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
        if H::HAS_SCRIPTS {
            self.note_draw(rules, seat, face);
        }
        host.event(self, Event::Drew { seat, card: Some(rules.ranks.card(face)), reason });
        face
    }

    #[cold]
    fn reshuffle(&mut self) {
        let kept = self.public.kept_by_reshuffle();
        self.pile.extend(self.played.split_off_last(kept).0.iter().map(|card| card.face()));
        self.played.keep_last(kept);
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
        let (due, mut drawn, mut is_out) = (due.min(self.room_below_cap::<H>(rules, seat)), 0, false);
        while drawn < due && !is_out && self.stock_pile(host) {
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
}
