//! An unordered heap of cards.

use super::{Card, DeckRanks, Face, Faces, RankSlot, Scope};
use std::fmt;

/// Cards in no order: a hand or the discard pile.
// Work on a whole hand takes a scope: in `Basic` the counts of declared faces are zero, and stay untouched.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Hand {
    /// The two words of the faces with a count above zero. They lie next to the built-in counts, in two cache lines.
    words: [u64; 2],
    ranks: DeckRanks,
    counts: [u8; Face::COUNT],
}

impl Hand {
    pub(crate) const fn empty(ranks: DeckRanks) -> Self {
        Self { counts: [0; Face::COUNT], words: [0; 2], ranks }
    }

    /// How many copies of `card` there are.
    #[inline(always)]
    pub fn count(&self, card: Card) -> usize {
        self.ranks.face_of(card).map_or(0, |face| self.copies(face) as usize)
    }

    /// Every card, with each copy.
    pub fn cards(&self) -> impl Iterator<Item = Card> + '_ {
        self.each_copy().map(|face| self.ranks.card(face))
    }

    pub(crate) fn each_copy(&self) -> impl Iterator<Item = Face> + '_ {
        self.faces(Scope::Full).iter().flat_map(|face| std::iter::repeat_n(face, self.copies(face) as usize))
    }

    #[inline(always)]
    pub(crate) fn ranks(&self) -> DeckRanks {
        self.ranks
    }

    #[inline(always)]
    pub(crate) fn faces(&self, scope: Scope) -> Faces {
        Faces { built_in: self.words[0], declared: self.words[1] }.within(scope)
    }

    #[inline(always)]
    pub(crate) fn copies(&self, face: Face) -> u32 {
        self.counts[face.index()].into()
    }

    /// Writes the copies of each face that the deck's ranks have, in their order.
    #[inline(always)]
    pub(crate) fn write_counts(&self, out: &mut [u8]) {
        const COLORED: usize = Face::WILD.index();
        let (built_in, mut declared) = out.split_at_mut(Face::BUILT_IN_COUNT);
        built_in[..COLORED].copy_from_slice(&self.counts[..COLORED]);
        (built_in[COLORED], built_in[COLORED + 1]) =
            (self.counts[Face::WILD.index()], self.counts[Face::WILD4.index()]);
        let mut slot = RankSlot::at(RankSlot::BUILT_IN).index();
        while !declared.is_empty() {
            let counts: [u8; 4] = self.counts.as_chunks().0[slot];
            if self.ranks.colored_slots()[slot] == 0 {
                declared[0] = counts[0];
                declared = &mut declared[1..];
            } else {
                declared[..4].copy_from_slice(&counts);
                declared = &mut declared[4..];
            }
            slot += 1;
        }
    }

    /// The cards with one of these faces, each copy counted.
    #[inline(always)]
    pub(crate) fn count_among(&self, faces: Faces) -> u32 {
        (self.faces(Scope::Full) & faces).iter().map(|face| self.copies(face)).sum()
    }

    /// The colored cards of each color, without a branch.
    #[inline(always)]
    pub(crate) fn by_color(&self) -> [u32; 4] {
        let (mut even, mut odd) = (0, 0);
        for (&counts, if_colored) in self.counts.as_chunks().0.iter().zip(self.ranks.colored_slots()) {
            let counts = u32::from_le_bytes(counts) & if_colored;
            (even, odd) = (even + (counts & 0x00ff_00ff), odd + (counts >> 8 & 0x00ff_00ff));
        }
        [even & 0xffff, odd & 0xffff, even >> 16, odd >> 16]
    }

    /// Besides one card with this face.
    #[inline(always)]
    pub(crate) fn has_more_of_rank(&self, face: Face) -> bool {
        let counts = u32::from_le_bytes(self.counts.as_chunks().0[face.rank().index()]);
        counts != 1 << (8 * face.color_unless_wild() as u32)
    }

    #[inline(always)]
    pub(crate) fn count_rank(&self, rank: RankSlot) -> u32 {
        sum_of_four(self.counts.as_chunks().0[rank.index()])
    }

    /// The cards of each slot of `scope`.
    #[inline(always)]
    pub(crate) fn by_rank(&self, scope: Scope) -> impl Iterator<Item = u32> {
        self.counts[..scope.faces()].as_chunks().0.iter().copied().map(sum_of_four)
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, face: Face) {
        self.counts[face.index()] += 1;
        self.words[usize::from(face.is_declared())] |= face.bit();
    }

    #[inline(always)]
    pub(super) fn add_each(&mut self, cards: impl Iterator<Item = Face>, scope: Scope) {
        let mut faces = self.faces(scope);
        for face in cards {
            self.counts[face.index()] += 1;
            faces |= Faces::of(face);
        }
        self.set_faces(faces, scope);
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, face: Face) {
        let count = &mut self.counts[face.index()];
        *count -= 1;
        self.words[usize::from(face.is_declared())] ^= u64::from(*count == 0) << (face.index() % 64);
    }

    /// Returns whether there was one.
    #[inline(always)]
    pub(crate) fn remove_if_held(&mut self, face: Face) -> bool {
        let is_held = self.copies(face) > 0;
        if is_held {
            self.remove(face);
        }
        is_held
    }

    #[inline(always)]
    fn set_faces(&mut self, faces: Faces, scope: Scope) {
        self.words[0] = faces.built_in;
        if scope.is_full() {
            self.words[1] = faces.declared;
        }
    }

    #[inline(always)]
    pub(crate) fn add_all(&mut self, other: &Self, scope: Scope) {
        self.counts[..scope.faces()].iter_mut().zip(&other.counts).for_each(|(count, more)| *count += more);
        self.set_faces(self.faces(scope) | other.faces(scope), scope);
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self, scope: Scope) {
        self.counts[..scope.faces()].fill(0);
        self.words = [0; 2];
    }

    /// Both must be of the same deck.
    #[inline(always)]
    pub(crate) fn copy_from(&mut self, other: &Self, scope: Scope) {
        self.counts[..scope.faces()].copy_from_slice(&other.counts[..scope.faces()]);
        self.set_faces(other.faces(scope), scope);
    }

    /// Both must be of the same deck.
    #[inline(always)]
    pub(crate) fn exchange(&mut self, other: &mut Self, scope: Scope) {
        self.counts[..scope.faces()].swap_with_slice(&mut other.counts[..scope.faces()]);
        let own = self.faces(scope);
        self.set_faces(other.faces(scope), scope);
        other.set_faces(own, scope);
    }

    /// `points` is by slot.
    #[inline(always)]
    pub(crate) fn worth(&self, points: &[u32; RankSlot::COUNT], scope: Scope) -> u32 {
        let (counts, mut worth) = (self.counts.as_chunks().0, 0);
        for slot in 0..scope.faces() / 4 {
            worth += sum_of_four(counts[slot]) * points[slot];
        }
        worth
    }
}

/// Adds a rank's four counts in two steps, since they can come to 256.
#[inline(always)]
fn sum_of_four(counts: [u8; 4]) -> u32 {
    let word = u32::from_le_bytes(counts);
    let pairs = (word + (word >> 8)) & 0x00ff_00ff;
    (pairs + (pairs >> 16)) & 0xffff
}

impl fmt::Debug for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.cards()).finish()
    }
}
