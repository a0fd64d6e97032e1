//! What one seat may know.

use super::state::Pending;
use super::{Actions, Attack, Public, State};
use crate::cards::{Card, Color, Hand, Pile};
use crate::rules::{OPEN_COLOR, Rules};

/// The table as one seat sees it. Nothing in it leads to a hidden card.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) table: &'a Public,
    pub(crate) hand: &'a Hand,
    pub(crate) seat: usize,
    discards: &'a Hand,
    played: &'a Pile,
    draw_pile: usize,
}

impl State {
    #[inline(always)]
    pub fn view<'a>(&'a self, rules: &'a Rules, seat: usize) -> View<'a> {
        let (table, hand, draw_pile) = (&self.public, self.hand(seat), self.pile.len());
        View { rules, table, hand, seat, discards: &self.discards, played: &self.played, draw_pile }
    }

    /// Becomes the game at the viewer's decision, with the other hands empty and every unseen card in the pile.
    pub fn fill_from_view(&mut self, view: &View, legal: Actions) {
        (self.public, self.discards) = (*view.table, *view.discards);
        self.pending = Pending { phase: legal.phase, seat: view.seat as u8, legal: legal.bits };
        self.played.fill_from(view.played.as_slice());
        self.hands[..view.rules.players].fill(Hand::EMPTY);
        self.hands[view.seat] = *view.hand;
        self.pile.clear();
        view.unseen().cards().for_each(|card| self.pile.push(card));
    }
}

impl<'a> View<'a> {
    /// The rules of this game.
    pub fn rules(&self) -> &'a Rules {
        self.rules
    }

    /// The seat whose view this is.
    pub fn seat(&self) -> usize {
        self.seat
    }

    /// This seat's cards.
    pub fn hand(&self) -> &'a Hand {
        self.hand
    }

    /// How many cards a seat holds; 0 if it is away or there is no such seat.
    pub fn hand_size(&self, seat: usize) -> usize {
        self.table.sizes.get(seat).map_or(0, |&size| size.into())
    }

    /// The present seat after this one, in the current direction.
    pub fn next_seat(&self) -> usize {
        self.table.next(self.seat)
    }

    /// 1 toward higher seats, -1 toward lower.
    pub fn direction(&self) -> i8 {
        if self.table.backward == 0 { 1 } else { -1 }
    }

    /// The top card of the play pile.
    pub fn top(&self) -> Card {
        self.table.top
    }

    /// The current color, unless it is open or about to be named.
    pub fn color(&self) -> Option<Color> {
        (self.table.color != OPEN_COLOR).then(|| Color::from_index(self.table.color))
    }

    /// The pending attack.
    pub fn attack(&self) -> Option<Attack> {
        self.table.attack()
    }

    /// Turns begun.
    pub fn turns(&self) -> u32 {
        self.table.turns
    }

    /// The cards under the top card, oldest first.
    pub fn play_pile(&self) -> &'a [Card] {
        self.played.under_top()
    }

    /// The face-up discard pile.
    pub fn discards(&self) -> &'a Hand {
        self.discards
    }

    /// How many cards the draw pile holds.
    pub fn draw_pile_size(&self) -> usize {
        self.draw_pile
    }

    /// The cards that are in other hands or in the draw pile.
    pub(crate) fn unseen(&self) -> Hand {
        let mut unseen = Hand::EMPTY;
        self.rules.deck.iter().for_each(|&card| unseen.add(card));
        let open = self.play_pile().iter().copied().chain([self.top()]).chain(self.discards.cards());
        open.chain(self.hand.cards()).for_each(|card| unseen.remove(card));
        unseen
    }
}
