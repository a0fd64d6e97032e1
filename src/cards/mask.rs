//! Sets of faces as the bits of a `u64`.

use super::{Card, Rank};
use std::hint::select_unpredictable;

pub(crate) const COLORED: u64 = (1 << 52) - 1;
pub(crate) const NUMBERS: u64 = (1 << 40) - 1;
pub(crate) const WILDS: u64 = Card::WILD.bit() | Card::WILD4.bit();
pub(crate) const CARDS: u64 = COLORED | WILDS;

/// The 13 colored faces of a color, given as 0 to 3.
#[inline(always)]
pub(crate) const fn of_color(color: usize) -> u64 {
    0x1_1111_1111_1111 << (color & 3)
}

#[inline(always)]
pub(crate) fn of_rank(rank: Rank) -> u64 {
    (0xf << (rank.index() * 4)) & CARDS
}

#[inline(always)]
pub(crate) fn has_several(mask: u64) -> bool {
    mask & mask.wrapping_sub(1) != 0
}

/// All ones if `condition` holds, else zero.
#[inline(always)]
pub(crate) fn when(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as u8);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

#[inline(always)]
pub(crate) fn cards(mask: u64) -> impl Iterator<Item = Card> {
    bits(mask & CARDS).map(Card::from_index)
}

/// The position of the set bit that has `n` set bits below it.
/// A seat seldom has more than four cards to choose from, and up to there this takes no branch.
#[inline(always)]
pub(crate) fn nth_bit(mut mask: u64, mut n: usize) -> u8 {
    let drop_one = |mask: u64| mask & mask.wrapping_sub(1);
    while n >= 4 {
        std::hint::cold_path();
        (mask, n) = (drop_one(drop_one(drop_one(drop_one(mask)))), n - 4);
    }
    let (second, third) = (drop_one(mask), drop_one(drop_one(mask)));
    let early = select_unpredictable(n & 1 == 0, mask, second);
    let late = select_unpredictable(n & 1 == 0, third, drop_one(third));
    select_unpredictable(n < 2, early, late).trailing_zeros() as u8
}

/// Like [`nth_bit`], for a whole hand: it takes no branch up to twelve.
#[inline(always)]
pub(crate) fn nth_of_many(mut mask: u64, mut n: usize) -> u8 {
    for _ in 0..2 {
        let rest = (0..4).fold(mask, |rest, _| rest & rest.wrapping_sub(1));
        (mask, n) = select_unpredictable(n >= 4, (rest, n.wrapping_sub(4)), (mask, n));
    }
    nth_bit(mask, n)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nth_bit_agrees_with_counting() {
        for mask in (0..500).map(crate::random::mix) {
            for (n, bit) in bits(mask).enumerate() {
                assert_eq!((nth_bit(mask, n), nth_of_many(mask, n)), (bit, bit));
            }
        }
    }
}
