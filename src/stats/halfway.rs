//! Who leads and who is last in the middle of a game.

use crate::cards::{SEAT_SLOTS, Seats};
use wide::bytemuck::cast;
use wide::{i8x16, i16x16, u16x16};

/// The seat that alone holds the fewest cards, and the one that alone holds the most. A seat without cards is away.
#[inline(always)]
pub(super) fn sole_extremes(sizes: [u16; SEAT_SLOTS]) -> [Seats; 2] {
    let lanes = u16x16::new(sizes);
    let sole_holder = |size: u16| {
        let holders = cast::<_, i16x16>(sizes).simd_eq(i16x16::splat(size as i16));
        let holders = i8x16::from_i16x16_saturate(holders).to_bitmask();
        Seats::from_bits(if holders.is_power_of_two() { holders } else { 0 })
    };
    [sole_holder((lanes - 1).reduce_min().wrapping_add(1)), sole_holder(lanes.reduce_max())]
}
