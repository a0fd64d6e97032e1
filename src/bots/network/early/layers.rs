//! The network's arithmetic. One-hot features sum into a shared layer; two small heads read it.

use super::features::{FEATURES, Features};

const WIDE: usize = 32;
const NARROW: usize = 16;
/// A head's weights: a row for each wide unit, then the biases, then the output weights.
const HEAD_ROWS: usize = WIDE + 2;
const WEIGHTS: usize = FEATURES * WIDE + 2 * HEAD_ROWS * NARROW;

pub(super) type Sum = [f32; WIDE];

#[derive(Clone, Copy)]
pub(super) enum Head {
    Policy,
    Value,
}

pub(crate) struct Weights {
    weights: Box<[f32; WEIGHTS]>,
}

/// Adds each feature's row to a sum.
pub(super) struct Adder<'a> {
    rows: &'a [Sum],
    pub sum: Sum,
}

impl Features for Adder<'_> {
    #[inline(always)]
    fn add(&mut self, feature: usize) {
        add_scaled(&mut self.sum, &self.rows[feature], 1.0);
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(target: &mut [f32; N], row: &[f32; N], factor: f32) {
    for unit in 0..N {
        target[unit] += row[unit] * factor;
    }
}

#[inline(always)]
fn rectified<const N: usize>(mut units: [f32; N]) -> [f32; N] {
    for unit in &mut units {
        *unit = if *unit > 0.0 { *unit } else { 0.0 };
    }
    units
}

/// Sums in a fixed order that suits vector lanes.
#[inline(always)]
fn dot(left: &[f32; NARROW], right: &[f32; NARROW]) -> f32 {
    let eight: [f32; 8] =
        std::array::from_fn(|lane| left[lane] * right[lane] + left[lane + 8] * right[lane + 8]);
    let four: [f32; 4] = std::array::from_fn(|lane| eight[lane] + eight[lane + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}

impl Weights {
    pub fn zeroed() -> Self {
        Self { weights: Box::new([0.0; WEIGHTS]) }
    }

    pub fn all_mut(&mut self) -> &mut [f32] {
        &mut self.weights[..]
    }

    #[inline(always)]
    pub(super) fn adder(&self, sum: Sum) -> Adder<'_> {
        Adder { rows: self.weights[..FEATURES * WIDE].as_chunks().0, sum }
    }

    #[inline(always)]
    fn head(&self, head: Head) -> &[[f32; NARROW]] {
        &self.weights[FEATURES * WIDE..].as_chunks().0[head as usize * HEAD_ROWS..][..HEAD_ROWS]
    }

    #[inline(always)]
    pub(super) fn run(&self, head: Head, sum: &Sum) -> f32 {
        let (rows, wide) = (self.head(head), rectified(*sum));
        // Two running sums, so that additions do not wait for each other.
        let (mut even, mut odd) = (rows[WIDE], [0.0; NARROW]);
        for pair in 0..WIDE / 2 {
            add_scaled(&mut even, &rows[2 * pair], wide[2 * pair]);
            add_scaled(&mut odd, &rows[2 * pair + 1], wide[2 * pair + 1]);
        }
        add_scaled(&mut even, &odd, 1.0);
        dot(&rectified(even), &rows[WIDE + 1])
    }
}
