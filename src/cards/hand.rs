//! An unordered heap of cards.

use super::{Card, Rank, mask};

/// Cards in no order: a hand or the discard pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hand {
    /// A bit for each face with a count above zero.
    faces: u64,
    counts: [u8; 64],
}

impl Hand {
    pub(crate) const EMPTY: Self = Self { faces: 0, counts: [0; 64] };

    /// How many copies of `card` there are.
    #[inline(always)]
    pub fn count(&self, card: Card) -> usize {
        usize::from(self.counts[card.index()])
    }

    /// Every card, with each copy.
    pub fn cards(&self) -> impl Iterator<Item = Card> + '_ {
        mask::cards(self.faces).flat_map(|card| std::iter::repeat_n(card, self.count(card)))
    }

    #[inline(always)]
    pub(crate) fn faces(&self) -> u64 {
        self.faces
    }

    #[inline(always)]
    pub(crate) fn count_rank(&self, rank: Rank) -> u32 {
        sum_of_four(self.counts.as_chunks().0[rank.index()])
    }

    #[inline(always)]
    pub(crate) fn by_rank(&self) -> [u32; 16] {
        std::array::from_fn(|rank| sum_of_four(self.counts.as_chunks().0[rank]))
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, card: Card) {
        self.counts[card.index()] += 1;
        self.faces |= card.bit();
    }

    #[inline(always)]
    pub(crate) fn add_each(&mut self, cards: impl Iterator<Item = Card>) {
        let mut faces = self.faces;
        for card in cards {
            self.counts[card.index()] += 1;
            faces |= card.bit();
        }
        self.faces = faces;
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, card: Card) {
        let count = &mut self.counts[card.index()];
        *count -= 1;
        self.faces ^= u64::from(*count == 0) << card.index();
    }

    #[inline(always)]
    pub(crate) fn add_all(&mut self, other: &Self) {
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
        self.faces |= other.faces;
    }

    #[inline(always)]
    pub(crate) fn points(&self) -> u32 {
        const POINTS: [u8; 64] = {
            let mut points = [0; 64];
            let mut index = 0;
            while index < 64 {
                points[index] = Card::from_index(index as u8).points();
                index += 1;
            }
            points
        };
        // A full deck is worth less than 2^16.
        u32::from(
            self.counts
                .iter()
                .zip(POINTS)
                .map(|(&count, each)| u16::from(count) * u16::from(each))
                .sum::<u16>(),
        )
    }
}

/// Adds a rank's four counts in one multiplication; they come to 128 at most.
#[inline(always)]
fn sum_of_four(counts: [u8; 4]) -> u32 {
    u32::from_le_bytes(counts).wrapping_mul(0x0101_0101) >> 24
}
