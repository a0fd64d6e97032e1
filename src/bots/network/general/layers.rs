//! The network's arithmetic. Features sum into a wide layer, which two narrow heads read: one rates an action,
//! and one the position.

use super::features::Features;
use crate::bots::network::numbers::{NARROW, add, dot};
use std::hint::black_box;
use wide::bytemuck::{cast_slice, cast_slice_mut};
use wide::f32x16;

pub(super) const RULE_FEATURES: usize = 193;
pub(super) const POSITION_FEATURES: usize = 1574;
pub(super) const FORMAT_2_FEATURES: usize = RULE_FEATURES + POSITION_FEATURES + 1826;
pub(super) const FEATURES: usize = FORMAT_2_FEATURES + 1211;
const FORMAT_2_TRAITS: usize = 10;
pub(super) const TRAITS: usize = FORMAT_2_TRAITS + 4;
pub(crate) const WIDE: usize = 64;
/// The slope of a narrow unit below zero, which keeps it able to learn.
pub(crate) const LEAK: f32 = 0.0625;
/// A head's weights: a row for each wide unit, then the biases, then the output weights.
const HEAD_ROWS: usize = WIDE + 2;

/// By trait: whether its policy head applies, and whether its value head does.
pub(crate) type Traits = [[bool; 2]; TRAITS];
pub(crate) type Sum = [f32; WIDE];
pub(crate) type Head = [[f32; NARROW]; HEAD_ROWS];

#[repr(align(64))]
pub(crate) struct Heads {
    pub policy: Head,
    pub value: Head,
}

impl Heads {
    pub const ZERO: Self = Self { policy: [[0.0; NARROW]; HEAD_ROWS], value: [[0.0; NARROW]; HEAD_ROWS] };

    /// The sum of the heads that apply.
    pub(super) fn for_traits(by_trait: &[[Head; 2]], traits: Traits) -> Self {
        let mut heads = Self::ZERO;
        for ([policy, value], applies) in by_trait.iter().zip(traits) {
            add_heads([&mut heads.policy, &mut heads.value], [policy, value], applies);
        }
        heads
    }
}

/// Weights, or a gradient of the same shape: a row for each feature, then the two heads for each trait.
#[derive(Clone)]
pub(crate) struct Weights(Vec<f32x16>);

impl Weights {
    pub const IN_ROWS: usize = FEATURES * WIDE;
    pub const COUNT: usize = Self::IN_ROWS + TRAITS * 2 * HEAD_ROWS * NARROW;

    pub const FORMAT_2_COUNT: usize = FORMAT_2_FEATURES * WIDE + FORMAT_2_TRAITS * 2 * HEAD_ROWS * NARROW;

    /// Takes a number for each weight of format 2, and adds a zero for each further one.
    pub fn widened<T: Copy + Default>(numbers: &[T]) -> Vec<T> {
        let (mut all, (rows, heads)) =
            (vec![T::default(); Self::COUNT], numbers.split_at(FORMAT_2_FEATURES * WIDE));
        all[..rows.len()].copy_from_slice(rows);
        all[Self::IN_ROWS..][..heads.len()].copy_from_slice(heads);
        all
    }

    pub fn zeroed() -> Self {
        Self(vec![f32x16::ZERO; Self::COUNT / 16])
    }

    pub fn of(floats: &[f32]) -> Self {
        Self(floats.as_chunks().0.iter().copied().map(f32x16::new).collect())
    }

    #[inline(always)]
    pub fn all(&self) -> &[f32] {
        cast_slice(&self.0)
    }

    #[inline(always)]
    pub fn all_mut(&mut self) -> &mut [f32] {
        cast_slice_mut(&mut self.0)
    }

    #[inline(always)]
    pub fn rows(&self) -> &[Sum] {
        self.all()[..Self::IN_ROWS].as_chunks().0
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> &mut [Sum] {
        self.all_mut()[..Self::IN_ROWS].as_chunks_mut().0
    }

    /// By trait: the policy's head and the value's.
    pub fn heads(&self) -> &[[Head; 2]] {
        self.all()[Self::IN_ROWS..].as_chunks().0.as_chunks().0.as_chunks().0
    }

    pub fn heads_mut(&mut self) -> &mut [[Head; 2]] {
        self.all_mut()[Self::IN_ROWS..].as_chunks_mut().0.as_chunks_mut().0.as_chunks_mut().0
    }

    /// Zeroes all that the policy reads.
    pub fn keep_only_value_heads(&mut self) {
        self.rows_mut().fill([0.0; WIDE]);
        self.heads_mut().iter_mut().for_each(|[policy, _]| *policy = Heads::ZERO.policy);
    }
}

/// Fused, which rounds alike on every processor.
#[inline(always)]
pub(crate) fn add_scaled<const N: usize>(target: &mut [f32; N], row: &[f32; N], factor: f32) {
    for unit in 0..N {
        target[unit] = row[unit].mul_add(factor, target[unit]);
    }
}

/// Adds the policy's head and the value's, each if it applies.
pub(crate) fn add_heads(targets: [&mut Head; 2], heads: [&Head; 2], applies: [bool; 2]) {
    for ((target, head), _) in targets.into_iter().zip(heads).zip(applies).filter(|(_, applies)| *applies) {
        target.iter_mut().zip(head).for_each(|(target, row)| add(target, row));
    }
}

#[inline(always)]
pub(super) fn sum_of<const ROOM: usize>(rows: &[Sum], mut sum: Sum, features: &Features<ROOM>) -> Sum {
    for feature in features.iter() {
        add(&mut sum, &rows[feature]);
    }
    sum
}

/// Fills `narrow`, and returns the head's output.
#[inline(always)]
pub(super) fn run_head(head: &Head, wide: &Sum, narrow: &mut [f32; NARROW]) -> f32 {
    // Four running sums, so that additions do not wait for each other.
    let (mut a, mut b, mut c, mut d) = (head[WIDE], [0.0; NARROW], [0.0; NARROW], [0.0; NARROW]);
    for (rows, units) in head.as_chunks::<4>().0.iter().zip(wide.as_chunks::<4>().0) {
        add_scaled(&mut a, &rows[0], units[0]);
        add_scaled(&mut b, &rows[1], units[1]);
        add_scaled(&mut c, &rows[2], units[2]);
        add_scaled(&mut d, &rows[3], units[3]);
    }
    for unit in 0..NARROW {
        narrow[unit] = (a[unit] + b[unit]) + (c[unit] + d[unit]);
    }
    output(head, narrow)
}

/// Takes the narrow units through the leaky ReLU, and on to the head's output.
#[inline(always)]
pub(super) fn output(head: &Head, narrow: &mut [f32; NARROW]) -> f32 {
    for unit in &mut *narrow {
        *unit = if *unit > LEAK * *unit { *unit } else { LEAK * *unit };
    }
    // Without the black box the compiler splits the sums above into narrower vectors.
    dot(black_box(narrow), &head[WIDE + 1])
}
