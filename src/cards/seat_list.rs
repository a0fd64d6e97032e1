//! Seats in an order.

use super::{SEAT_SLOTS, Seats};
use serde::{Serialize, Serializer};
use std::fmt;

/// Some seats of a table, in an order.
// Each is seat + 1 in four bits, the first in the lowest.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SeatList(u64);

impl SeatList {
    pub(crate) const EMPTY: Self = Self(0);

    /// The seats in their order.
    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || self.pop())
    }

    /// How many there are.
    #[inline(always)]
    pub fn len(self) -> usize {
        (u64::BITS - self.0.leading_zeros()).div_ceil(4) as usize
    }

    /// Whether there is none.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) fn of(seat: usize) -> Self {
        Self(seat as u64 + 1)
    }

    /// Those that come with `true`, without a branch on it.
    #[inline(always)]
    pub(crate) fn of_those(seats: impl IntoIterator<Item = (usize, bool)>) -> Self {
        let add = |(list, shift): (u64, u64), (seat, is_in): (usize, bool)| {
            (list | (u64::from(is_in) * (seat as u64 + 1)) << shift, shift + 4 * u64::from(is_in))
        };
        Self(seats.into_iter().fold((0, 0), add).0)
    }

    #[inline(always)]
    pub(crate) fn first(self) -> Option<usize> {
        (self.0 != 0).then(|| (self.0 as usize).wrapping_sub(1) % SEAT_SLOTS)
    }

    /// Takes off the first.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<usize> {
        let first = self.first();
        self.pop_if(true);
        first
    }

    #[inline(always)]
    pub(crate) fn pop_if(&mut self, condition: bool) {
        self.0 >>= 4 * u32::from(condition);
    }

    #[inline(always)]
    pub(crate) fn then(self, later: Self) -> Self {
        Self(self.0 | later.0 << (4 * self.len()))
    }

    #[inline(always)]
    pub(crate) fn keeping(self, mut test: impl FnMut(usize) -> bool) -> Self {
        Self::of_those(self.iter().map(|seat| (seat, test(seat))))
    }

    #[inline(always)]
    pub(crate) fn as_set(self) -> Seats {
        self.iter().collect()
    }
}

impl FromIterator<usize> for SeatList {
    #[inline(always)]
    fn from_iter<T: IntoIterator<Item = usize>>(seats: T) -> Self {
        Self::of_those(seats.into_iter().map(|seat| (seat, true)))
    }
}

impl fmt::Debug for SeatList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for SeatList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
