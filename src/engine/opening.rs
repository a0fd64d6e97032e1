//! The deal and the opening card.

use super::ring::Ring;
use super::{Chance, DrawReason, Event, Host, Phase, Pick, Public, Secrets, State, is_scripted};
use crate::cards::Scope;
use crate::rules::{Effect, OpeningCard, Rules};

impl State {
    /// Deals the round that the standing has reached; `turns` were played before it.
    #[inline(always)]
    pub(super) fn deal<H: Host>(&mut self, rules: &Rules, host: &mut H, turns: u32) {
        let options = &rules.options;
        clear_table(self, rules, turns);
        if is_scripted::<H>(rules) {
            self.scripting.begin_round(rules);
            self.secrets[..rules.players].fill(Secrets::none(rules.ranks));
        }
        let (ring, size) = (self.public.ring, options.hand_size.0 as usize);
        let round = self.standing.round as usize;
        let first = if round == 0 { ring.present.lowest() } else { round % rules.players };
        let in_order = || ring.present.iter_from(first);
        for seat in in_order() {
            // Unlike `draw`, this knows that the pile is large enough, and keeps its counts in registers.
            self.pile.deal(
                &mut self.hands[seat],
                &mut self.dealt[seat][..size],
                H::SCOPE,
                #[inline(always)]
                |pile| host.chance().pick(Pick::Draw(seat), pile),
            );
            self.public.sizes[seat] = size as u16;
        }
        let face =
            self.pile.take(host.chance().pick_opening(self.pile.as_slice(), rules.may_open)).within(H::SCOPE);
        let card = rules.ranks.card(face);
        self.played.push(card);
        self.public.set_top(face);
        self.public.seat = first;

        // Only now, so that every view has a real top card.
        if round > 0 {
            host.event(self, Event::RoundBegan { round: self.standing.round });
        }
        for seat in in_order() {
            for &face in &self.dealt[seat][..size] {
                host.event(
                    self,
                    Event::Drew { seat, card: Some(rules.ranks.card(face)), reason: DrawReason::Deal },
                );
            }
        }
        host.dealt(self);
        host.event(self, Event::Opened { card });
        if matches!(options.opening, OpeningCard::Official | OpeningCard::Acts) {
            self.let_opening_card_act(rules, host, first);
        }
        self.public.wild_player = self.public.seat as u8;
        if H::IS_FULL && options.has_hand_limit() {
            self.public.hand_limit = options.hand_limit.0 as u16;
        }
        if H::HAS_SCRIPTS && options.hand_cap.0 > 0 {
            self.scripting.hand_cap = options.hand_cap.0 as u16;
        }
    }

    #[inline(always)]
    fn clear_table(&mut self, rules: &Rules, turns: u32) {
        self.adopt(rules);
        let (options, scope) = (&rules.options, rules.scope);
        if !self.starting_ring.is_of(rules.starting_seats, rules.players) {
            self.starting_ring = Ring::new(rules.starting_seats, rules.players);
        }
        if self.public.aside_size > 0 {
            self.aside.clear(Scope::Full);
        }
        let first_change = options.table_changes.first().map_or(u32::MAX, |change| change.turn);
        let next_check = first_change.min(self.standing.turn_limit(rules));
        self.public = Public { turns, next_check, ..Public::BEFORE_DEAL };
        self.public.ring = self.starting_ring;
        self.pending.legal.phase = Phase::Done;
        scope.specialized(
            #[inline(always)]
            |scope| {
                self.discards.clear(scope);
                self.hands.iter_mut().take(rules.players).for_each(|hand| hand.clear(scope));
            },
        );
        self.played.clear();
        self.pile.fill_from(&rules.deck);
    }

    #[inline(always)]
    fn let_opening_card_act(&mut self, rules: &Rules, host: &mut impl Host, first: usize) {
        match rules.effect_of(self.public.top.rank()) {
            Effect::Skip => {}
            Effect::Reverse => self.public.direction.flip(1),
            Effect::Draw(cards) => self.draw_many(rules, host, first, cards.into(), DrawReason::Attack),
            _ => return,
        }
        self.public.pass_turn();
    }
}

crate::cpu::for_each_cpu! {
    /// Out of line, or the game loop would set aside much for it that it needs only once.
    fn clear_table(state: &mut State, rules: &Rules, turns: u32) {
        state.clear_table(rules, turns);
    }
}
