//! A list of cards with room for the largest deck.

use super::{Face, Hand, Scope};

pub(crate) const MOST_CARDS: u32 = 2000;
/// A power of two, so that a mask replaces bounds checks.
const ROOM: usize = (MOST_CARDS as usize).next_power_of_two();

#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Pile<T> {
    len: usize,
    cards: [T; ROOM],
}

impl<T: Copy> Pile<T> {
    pub fn empty(filler: T) -> Self {
        Self { len: 0, cards: [filler; ROOM] }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        &self.cards[..self.len % ROOM]
    }

    /// All cards but the last.
    #[inline(always)]
    pub fn under_top(&self) -> &[T] {
        &self.cards[..self.len.saturating_sub(1) % ROOM]
    }

    #[inline(always)]
    pub fn push(&mut self, card: T) {
        self.cards[self.len % ROOM] = card;
        self.len += 1;
    }

    /// The pile must not be empty.
    #[inline(always)]
    pub fn push_under_top(&mut self, card: T) {
        let top = std::mem::replace(&mut self.cards[self.len.wrapping_sub(1) % ROOM], card);
        self.push(top);
    }

    /// Takes out the card at `position`; the last card fills the gap.
    #[inline(always)]
    pub fn take(&mut self, position: usize) -> T {
        let card = self.cards[position % ROOM];
        self.len -= 1;
        self.cards[position % ROOM] = self.cards[self.len % ROOM];
        card
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// The cards before the last `kept`, and those.
    #[inline(always)]
    pub fn split_off_last(&self, kept: usize) -> (&[T], &[T]) {
        self.as_slice().split_at(self.len.saturating_sub(kept))
    }

    pub fn keep_last(&mut self, kept: usize) {
        self.cards.copy_within(self.len - kept..self.len, 0);
        self.len = kept;
    }

    /// Copies only the live part.
    #[inline(always)]
    pub fn fill_from(&mut self, cards: &[T]) {
        self.cards[..cards.len()].copy_from_slice(cards);
        self.len = cards.len();
    }

    pub fn extend(&mut self, cards: impl Iterator<Item = T>) {
        self.len += self.cards[self.len..].iter_mut().zip(cards).map(|(place, card)| *place = card).count();
    }
}

impl Pile<Face> {
    /// Fills `taken` as that many calls of [`Self::take`] would, and adds those cards to `hand`.
    #[inline(always)]
    pub fn deal(
        &mut self,
        hand: &mut Hand,
        taken: &mut [Face],
        scope: Scope,
        mut pick: impl FnMut(&[Face]) -> usize,
    ) {
        let mut len = self.len % ROOM;
        let cards = taken.iter_mut().map(
            #[inline(always)]
            |place| {
                let position = pick(&self.cards[..len]) % ROOM;
                len = len.wrapping_sub(1) % ROOM;
                let card = self.cards[position];
                self.cards[position] = self.cards[len];
                *place = card;
                card.within(scope)
            },
        );
        hand.add_each(cards, scope);
        self.len = len;
    }
}
