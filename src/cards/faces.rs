//! Sets of faces.

use super::{Colors, Face, RankSlot, Scope};
use derive_more::{BitAnd, BitOr, BitOrAssign, Not};
use std::hint::select_unpredictable;
use wide::bytemuck::cast;
use wide::u8x16;

/// The lowest face of each rank.
pub(super) const EACH_RANK: u64 = 0x1111_1111_1111_1111;

/// A bit for each face. The words are apart, so that all work on `declared` vanishes where it is known to be empty.
/// `!` is only for use with `&`, since it also sets bits that are no card's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BitAnd, BitOr, BitOrAssign, Not)]
pub(crate) struct Faces {
    pub(super) built_in: u64,
    pub(super) declared: u64,
}

impl Faces {
    pub const NONE: Self = Self::built_in(0);
    pub const NUMBERS: Self = Self::built_in((1 << 40) - 1);
    pub(super) const BUILT_IN_COLORED: u64 = (1 << 52) - 1;
    pub(super) const BUILT_IN_WILDS: u64 = Face::WILD.bit() | Face::WILD4.bit();
    /// Every face that some deck has.
    pub const ANY: Self = Self { built_in: Self::BUILT_IN_COLORED | Self::BUILT_IN_WILDS, declared: !0 };

    #[inline(always)]
    pub(super) const fn built_in(bits: u64) -> Self {
        Self { built_in: bits, declared: 0 }
    }

    /// `bits` in the word of `face`.
    #[inline(always)]
    fn beside(face: Face, bits: u64) -> Self {
        let built_in = select_unpredictable(face.is_declared(), 0, bits);
        Self { built_in, declared: select_unpredictable(face.is_declared(), bits, 0) }
    }

    #[inline(always)]
    fn word_of(self, face: Face) -> u64 {
        select_unpredictable(face.is_declared(), self.declared, self.built_in)
    }

    #[inline(always)]
    pub fn of(face: Face) -> Self {
        Self::beside(face, face.bit())
    }

    /// Those that have this rank.
    #[inline(always)]
    pub fn of_rank(self, rank: RankSlot) -> Self {
        let lowest = Face(rank.0 * 4);
        self & Self::beside(lowest, lowest.bit().wrapping_mul(15))
    }

    /// The colors in which the set has this colored rank.
    #[inline(always)]
    pub fn colors_of(self, rank: RankSlot) -> Colors {
        let lowest = Face(rank.0 * 4);
        Colors((self.word_of(lowest) >> (lowest.0 % 64)) as u8 & 15)
    }

    /// The same set, now known to the compiler to lie in `scope`.
    #[inline(always)]
    pub fn within(self, scope: Scope) -> Self {
        Self { declared: if scope.is_full() { self.declared } else { 0 }, ..self }
    }

    #[inline(always)]
    pub fn only_declared(self) -> Self {
        Self { built_in: 0, ..self }
    }

    /// The set if `condition` holds, else none, without a branch.
    #[inline(always)]
    pub fn when(self, condition: bool) -> Self {
        let kept = u64::from(condition).wrapping_neg();
        self & Self { built_in: kept, declared: kept }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.built_in | self.declared == 0
    }

    #[inline(always)]
    pub fn has(self, face: Face) -> bool {
        self.word_of(face) & face.bit() != 0
    }

    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn has_several(self) -> bool {
        !self.without_first().is_empty()
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.built_in.count_ones() + self.declared.count_ones()
    }

    #[inline(always)]
    pub fn count_ranks(self) -> u32 {
        let ranks = |word: u64| ((word | word >> 1 | word >> 2 | word >> 3) & EACH_RANK).count_ones();
        ranks(self.built_in) + ranks(self.declared)
    }

    /// By slot: a byte of ones if the set has a face of that rank.
    #[inline(always)]
    pub fn ranks_as_lanes(self) -> [u8x16; 2] {
        let bytes: u8x16 = cast([self.built_in.to_le_bytes(), self.declared.to_le_bytes()]);
        let halves: u8x16 = cast([[0x0f_u8, 0xf0]; 8]);
        let has_any = |twice: u8x16| !(twice & halves).simd_eq(u8x16::ZERO);
        [has_any(u8x16::unpack_low(bytes, bytes)), has_any(u8x16::unpack_high(bytes, bytes))]
    }

    /// The set must not be empty.
    #[inline(always)]
    pub fn first(self) -> Face {
        let is_declared = (self.built_in == 0) & (self.declared != 0);
        let word = select_unpredictable(is_declared, self.declared, self.built_in);
        Face(word.trailing_zeros() as u8 % 64 + 64 * u8::from(is_declared))
    }

    #[inline(always)]
    pub fn first_or_blank(self) -> Face {
        (self | Self::of(Face::BLANK).when(self.declared == 0)).first()
    }

    #[inline(always)]
    pub fn without_first(self) -> Self {
        Self {
            built_in: without_lowest(self.built_in),
            declared: self.declared & self.declared.wrapping_sub((self.built_in == 0).into()),
        }
    }

    /// For a set of built-in faces.
    #[inline(always)]
    pub fn without_last(self) -> Self {
        Self::built_in(self.built_in & (u64::MAX >> 1) >> (self.built_in | 1).leading_zeros())
    }

    /// The built-in faces one rank above these, in the same colors.
    #[inline(always)]
    pub fn rank_up(self) -> Self {
        Self::built_in(self.built_in << 4)
    }

    /// The built-in faces one rank below these, in the same colors.
    #[inline(always)]
    pub fn rank_down(self) -> Self {
        Self::built_in(self.built_in >> 4)
    }

    /// For a set of colored faces: a set that has the built-in wilds exactly if this one is empty.
    /// Subtracting one borrows up to their bits only then.
    #[inline(always)]
    pub fn wilds_if_empty(self) -> Self {
        Self::built_in((self.built_in | u64::from(self.declared != 0)).wrapping_sub(1))
    }

    /// In the order of the deck.
    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = Face> {
        std::iter::from_fn(move || {
            let first = if self.is_empty() { None } else { Some(self.first()) };
            self = self.without_first();
            first
        })
    }

    /// Quicker than [`Self::iter`] for a large set, at the price of two copies of `each`.
    #[inline(always)]
    pub fn for_each(self, mut each: impl FnMut(Face)) {
        for (mut word, first) in [(self.built_in, 0), (self.declared, 64)] {
            while word != 0 {
                each(Face(first + word.trailing_zeros() as u8));
                word = without_lowest(word);
            }
        }
    }

    /// Sets the first of `marks` to whether the set has each built-in face. A loop over the set would be mispredicted.
    #[inline(always)]
    pub fn mark_built_in(self, marks: &mut [bool]) {
        static BY_BYTE: [[bool; 8]; 256] = {
            let (mut table, mut bit) = ([[false; 8]; 256], 0);
            while bit < 8 * 256 {
                table[bit / 8][bit % 8] = (bit / 8) >> (bit % 8) & 1 == 1;
                bit += 1;
            }
            table
        };
        let marks = &mut marks[..Face::BUILT_IN_COUNT];
        for (part, byte) in marks.chunks_mut(8).zip(self.built_in.to_le_bytes()) {
            part.copy_from_slice(&BY_BYTE[usize::from(byte)][..part.len()]);
        }
        marks[Face::BUILT_IN_COUNT - 1] = self.has(Face::WILD4);
    }

    /// The face that has `n` before it. Up to the fourth of a word this takes no branch.
    #[inline(always)]
    pub fn nth(self, n: usize) -> Face {
        self.pick(n, nth_bit)
    }

    /// Like [`Self::nth`], for a whole hand: it takes no branch up to the twelfth.
    #[inline(always)]
    pub fn nth_of_many(self, n: usize) -> Face {
        self.pick(n, nth_bit_of_many)
    }

    #[inline(always)]
    fn pick(self, n: usize, in_word: impl Fn(u64, usize) -> u8) -> Face {
        let built_in = self.built_in.count_ones() as usize;
        let is_declared = (n >= built_in) & (self.declared != 0);
        let word = select_unpredictable(is_declared, self.declared, self.built_in);
        let n = select_unpredictable(is_declared, n.wrapping_sub(built_in), n);
        Face(in_word(word, n) + 64 * u8::from(is_declared))
    }
}

#[inline(always)]
fn without_lowest(word: u64) -> u64 {
    word & word.wrapping_sub(1)
}

#[inline(always)]
fn without_lowest_four(word: u64) -> u64 {
    without_lowest(without_lowest(without_lowest(without_lowest(word))))
}

#[inline(always)]
fn nth_bit(mut word: u64, mut n: usize) -> u8 {
    while n >= 4 {
        std::hint::cold_path();
        (word, n) = (without_lowest_four(word), n - 4);
    }
    let word = select_unpredictable(n < 2, word, without_lowest(without_lowest(word)));
    (word & word.wrapping_sub(n as u64 % 2)).trailing_zeros() as u8
}

#[inline(always)]
fn nth_bit_of_many(mut word: u64, mut n: usize) -> u8 {
    for _ in 0..2 {
        (word, n) = select_unpredictable(n >= 4, (without_lowest_four(word), n.wrapping_sub(4)), (word, n));
    }
    nth_bit(word, n)
}

impl FromIterator<Face> for Faces {
    fn from_iter<T: IntoIterator<Item = Face>>(faces: T) -> Self {
        faces.into_iter().fold(Self::NONE, |all, face| all | Self::of(face))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::mix;

    #[test]
    fn a_set_agrees_with_a_list_of_its_faces() {
        for seed in 0..900 {
            let word = |salt: u64| {
                [0, 1 << (mix(seed) % 60), mix(seed ^ salt << 32) >> 4][(seed / salt % 3) as usize]
            };
            let set = Faces { built_in: word(1), declared: word(3) };
            let list: Vec<Face> = (0..128).map(Face).filter(|&face| set.has(face)).collect();
            assert_eq!(set.iter().collect::<Vec<_>>(), list);
            assert_eq!((set.count() as usize, set.has_several()), (list.len(), list.len() > 1));
            assert_eq!(set.count_ranks() as usize, list.chunk_by(|a, b| a.rank() == b.rank()).count());
            let mut visited = Vec::new();
            set.for_each(|face| visited.push(face));
            assert_eq!(visited, list);
            let has_rank = |slot| if list.iter().any(|face| face.rank().index() == slot) { 0xff } else { 0 };
            assert_eq!(cast::<_, [u8; RankSlot::COUNT]>(set.ranks_as_lanes()), std::array::from_fn(has_rank));
            assert_eq!(set.first_or_blank(), list.first().copied().unwrap_or(Face::BLANK));
            for (n, &face) in list.iter().enumerate() {
                assert_eq!((set.nth(n), set.nth_of_many(n)), (face, face));
            }
        }
    }
}
