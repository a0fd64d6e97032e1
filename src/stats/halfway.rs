//! Who leads and who is last in the middle of a game.

use crate::cards::{SEAT_SLOTS, Seats};
use wide::bytemuck::cast;
use wide::{i8x16, i16x16};

/// The seat that alone holds the fewest cards, and the one that alone holds the most. A seat without cards is away.
#[inline(always)]
pub(super) fn sole_extremes(sizes: [u16; SEAT_SLOTS]) -> [Seats; 2] {
    let fewest =
        sizes.into_iter().fold(u16::MAX, |least, size| least.min(size.wrapping_sub(1))).wrapping_add(1);
    [fewest, sizes.into_iter().fold(0, u16::max)].map(
        #[inline(always)]
        |size| {
            let holders = cast::<_, i16x16>(sizes).simd_eq(i16x16::splat(size as i16));
            let holders = i8x16::from_i16x16_saturate(holders).to_bitmask();
            Seats::from_bits(if holders.is_power_of_two() { holders } else { 0 })
        },
    )
}
