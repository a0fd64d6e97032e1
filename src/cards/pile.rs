//! A list of cards with room for the largest deck.

use super::{Card, Hand};

/// A power of two above the 1,728 cards of the largest deck, so that a mask replaces bounds checks.
const ROOM: usize = 2048;

#[derive(Clone)]
pub(crate) struct Pile {
    len: usize,
    cards: [Card; ROOM],
}

impl Pile {
    pub const EMPTY: Self = Self { len: 0, cards: [Card::from_index(0); ROOM] };

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[Card] {
        &self.cards[..self.len % ROOM]
    }

    /// All cards but the last.
    #[inline(always)]
    pub fn under_top(&self) -> &[Card] {
        &self.cards[..self.len.saturating_sub(1) % ROOM]
    }

    #[inline(always)]
    pub fn push(&mut self, card: Card) {
        self.cards[self.len % ROOM] = card;
        self.len += 1;
    }

    /// Takes out the card at `position`; the last card fills the gap.
    #[inline(always)]
    pub fn take(&mut self, position: usize) -> Card {
        let card = self.cards[position % ROOM];
        self.len -= 1;
        self.cards[position % ROOM] = self.cards[self.len % ROOM];
        card
    }

    /// Fills `taken` as that many calls of [`Self::take`] would, and adds those cards to `hand`.
    #[inline(always)]
    pub fn deal(&mut self, hand: &mut Hand, taken: &mut [Card], mut pick: impl FnMut(&[Card]) -> usize) {
        let mut len = self.len % ROOM;
        hand.add_each(taken.iter_mut().map(
            #[inline(always)]
            |card| {
                let position = pick(&self.cards[..len]) % ROOM;
                len = len.wrapping_sub(1) % ROOM;
                *card = self.cards[position];
                self.cards[position] = self.cards[len];
                *card
            },
        ));
        self.len = len;
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Copies only the live part.
    #[inline(always)]
    pub fn fill_from(&mut self, cards: &[Card]) {
        self.cards[..cards.len()].copy_from_slice(cards);
        self.len = cards.len();
    }
}
