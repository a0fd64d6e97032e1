//! Sets of seats.

use derive_more::{BitAnd, BitOr, BitOrAssign, Not};

pub(crate) const MAX_SEATS: usize = 10;
/// Arrays over seats have this length, so that a mask replaces bounds checks.
pub(crate) const SEAT_SLOTS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, BitAnd, BitOr, BitOrAssign, Not)]
pub(crate) struct Seats(pub(super) u16);

impl Seats {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn of(seat: usize) -> Self {
        Self(1 << (seat % SEAT_SLOTS))
    }

    pub fn first(count: usize) -> Self {
        (0..count).collect()
    }

    #[inline(always)]
    pub fn has(self, seat: usize) -> bool {
        self.0 >> (seat % SEAT_SLOTS) & 1 == 1
    }

    #[inline(always)]
    pub fn without(self, seat: usize) -> Self {
        self & !Self::of(seat)
    }

    /// With `seat` added if it is missing, and removed if not.
    pub fn toggled(self, seat: usize) -> Self {
        Self(self.0 ^ Self::of(seat).0)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn from_bits(bits: u32) -> Self {
        Self(bits as u16)
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.into()
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// How many of these lie below `seat`.
    #[inline(always)]
    pub fn position(self, seat: usize) -> usize {
        (self.0 & (Self::of(seat).0 - 1)).count_ones() as usize
    }

    #[inline(always)]
    pub fn lowest(self) -> usize {
        self.0.trailing_zeros() as usize % SEAT_SLOTS
    }

    /// The first of these seats above `seat`, wrapping round.
    #[inline(always)]
    pub fn above(self, seat: usize) -> usize {
        (seat + 1 + self.0.rotate_right(seat as u32 + 1).trailing_zeros() as usize) % SEAT_SLOTS
    }

    /// The first of these seats below `seat`, wrapping round.
    #[inline(always)]
    pub fn below(self, seat: usize) -> usize {
        seat.wrapping_sub(1 + self.0.rotate_right(seat as u32).leading_zeros() as usize) % SEAT_SLOTS
    }

    /// Lowest first.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        self.iter_from(0)
    }

    /// Upward from `first`, wrapping round.
    #[inline(always)]
    pub fn iter_from(self, first: usize) -> impl Iterator<Item = usize> {
        let mut left = self.0.rotate_right(first as u32);
        std::iter::from_fn(move || {
            let seat = (left != 0).then_some((first + left.trailing_zeros() as usize) % SEAT_SLOTS);
            left &= left.wrapping_sub(1);
            seat
        })
    }
}

impl FromIterator<usize> for Seats {
    fn from_iter<T: IntoIterator<Item = usize>>(seats: T) -> Self {
        seats.into_iter().fold(Self::NONE, |all, seat| all | Self::of(seat))
    }
}
