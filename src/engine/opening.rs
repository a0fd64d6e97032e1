//! The deal and the opening card.

use super::seats::Ring;
use super::{Chance, DrawReason, Event, Host, Public, State};
use crate::cards::{Card, Hand};
use crate::rules::{BACKWARD, Effect, MAX_HAND_SIZE, Opening, Rules};

impl State {
    #[inline(always)]
    pub(super) fn deal(&mut self, rules: &Rules, host: &mut impl Host) {
        let same_seats = self.public.ring.present == rules.starting_seats;
        let ring = if same_seats { self.public.ring } else { Ring::new(rules.starting_seats) };
        let first_change = rules.options.table_changes.first().map_or(u32::MAX, |change| change.turn);
        self.public =
            Public { ring, next_check: first_change.min(rules.options.max_turns.0), ..Public::BEFORE_DEAL };
        self.discards = Hand::EMPTY;
        self.hands[..rules.players].fill(Hand::EMPTY);
        self.played.clear();
        self.pile.fill_from(&rules.deck);
        for seat in ring.seats() {
            self.deal_hand(host, seat, rules.options.hand_size.0 as usize);
        }

        let card = self.pile.take(host.chance().pick_opening(self.pile.as_slice(), rules.may_open));
        let first = ring.present.trailing_zeros() as usize;
        self.played.push(card);
        self.public.set_top(rules, card);
        self.public.seat = first;
        host.event(self, Event::Opened { card });
        if matches!(rules.options.opening, Opening::Official | Opening::Acts) {
            match rules.effect(card.rank()) {
                Effect::Skip => self.public.pass_turn(),
                Effect::Reverse => {
                    self.public.backward = BACKWARD.into();
                    self.public.pass_turn();
                }
                Effect::Draw(cards) => {
                    let drawn = self.draw_many(host, first, cards.into(), DrawReason::Attack);
                    host.attack_drew(self, drawn);
                    self.public.pass_turn();
                }
                _ => {}
            }
        }
        self.public.wild_player = self.public.seat as u8;
    }

    /// Unlike `draw`, this knows that the pile is large enough, and keeps its counts in registers.
    #[inline(always)]
    fn deal_hand(&mut self, host: &mut impl Host, seat: usize, size: usize) {
        let mut cards = [Card::WILD; MAX_HAND_SIZE];
        self.pile.deal(
            &mut self.hands[seat],
            &mut cards[..size],
            #[inline(always)]
            |pile| host.chance().pick(seat, pile),
        );
        self.public.sizes[seat] = size as u16;
        host.dealt(seat, &cards);
        for &card in &cards[..size] {
            host.event(self, Event::Drew { seat, card: Some(card), reason: DrawReason::Deal });
        }
    }
}
