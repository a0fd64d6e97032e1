//! The arithmetic that all networks share. Floats are summed in a fixed order, and `libm` gives the same results on
//! every platform.

use wide::f32x4;

/// The hidden units of a head.
pub(crate) const NARROW: usize = 16;
/// A file holds each weight as a whole number of steps.
pub(super) const STEPS_PER_UNIT: f32 = 2048.0;

pub(super) fn in_steps(weight: f32) -> i16 {
    (weight * STEPS_PER_UNIT).round() as i16
}

pub(super) fn in_units(steps: i16) -> f32 {
    f32::from(steps) / STEPS_PER_UNIT
}

#[inline(always)]
pub(crate) fn add<const N: usize>(target: &mut [f32; N], row: &[f32; N]) {
    for unit in 0..N {
        target[unit] += row[unit];
    }
}

#[inline(always)]
pub(super) fn rectified<const N: usize>(mut units: [f32; N]) -> [f32; N] {
    for unit in &mut units {
        *unit = if *unit > 0.0 { *unit } else { 0.0 };
    }
    units
}

#[inline(always)]
pub(super) fn dot(left: &[f32; NARROW], right: &[f32; NARROW]) -> f32 {
    let (left, right) = (left.as_chunks().0, right.as_chunks().0);
    let product = |part: usize| f32x4::new(left[part]) * f32x4::new(right[part]);
    let four = ((product(0) + product(2)) + (product(1) + product(3))).to_array();
    (four[0] + four[2]) + (four[1] + four[3])
}

#[inline(always)]
pub(crate) fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logit))
}

/// Turns logits into probabilities.
#[inline(always)]
pub(crate) fn softmax(logits: &mut [f32]) {
    let top = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    logits.iter_mut().for_each(|logit| *logit = libm::expf(*logit - top));
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|weight| *weight /= total);
}
