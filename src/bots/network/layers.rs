//! The network's arithmetic. One-hot features sum into a shared layer; two small heads read it.

use super::features::{FEATURES, Features};
use crate::random::Stream;

const WIDE: usize = 32;
const NARROW: usize = 16;
/// A head's weights: a row for each wide unit, then the biases, then the output weights.
const HEAD_ROWS: usize = WIDE + 2;
pub(super) const WEIGHTS: usize = FEATURES * WIDE + 2 * HEAD_ROWS * NARROW;

pub(crate) type Sum = [f32; WIDE];

#[derive(Clone, Copy)]
pub(crate) enum Head {
    Policy,
    Value,
}

/// Weights, or a gradient of the same shape.
#[derive(Clone)]
pub(crate) struct Network {
    pub weights: Box<[f32; WEIGHTS]>,
}

/// One pass through a head, kept for the way back.
#[derive(Clone, Copy)]
pub(crate) struct Activity {
    wide: Sum,
    narrow: [f32; NARROW],
    pub output: f32,
}

/// Adds each feature's row to a sum.
pub(crate) struct Adder<'a> {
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

impl Network {
    pub fn zeroed() -> Self {
        Self { weights: Box::new([0.0; WEIGHTS]) }
    }

    /// A starting point for training. Features start at zero, so one that training never meets says nothing.
    pub fn untrained(stream: &mut Stream) -> Self {
        let mut network = Self::zeroed();
        let (features, heads) = network.weights.split_at_mut(FEATURES * WIDE);
        heads.fill_with(|| (stream.unit() as f32 - 0.5) * 0.6);
        features[..WIDE].fill_with(|| stream.unit() as f32 * 0.3);
        network
    }

    #[inline(always)]
    pub fn adder(&self, sum: Sum) -> Adder<'_> {
        Adder { rows: self.weights[..FEATURES * WIDE].as_chunks().0, sum }
    }

    #[inline(always)]
    pub fn sum(&self, start: Sum, features: &[u16]) -> Sum {
        let mut adder = self.adder(start);
        for &feature in features {
            adder.add(feature.into());
        }
        adder.sum
    }

    #[inline(always)]
    fn head(&self, head: Head) -> &[[f32; NARROW]] {
        &self.weights[FEATURES * WIDE..].as_chunks().0[head as usize * HEAD_ROWS..][..HEAD_ROWS]
    }

    #[inline(always)]
    pub fn run(&self, head: Head, sum: &Sum) -> Activity {
        let (rows, wide) = (self.head(head), rectified(*sum));
        // Two running sums, so that additions do not wait for each other.
        let (mut even, mut odd) = (rows[WIDE], [0.0; NARROW]);
        for pair in 0..WIDE / 2 {
            add_scaled(&mut even, &rows[2 * pair], wide[2 * pair]);
            add_scaled(&mut odd, &rows[2 * pair + 1], wide[2 * pair + 1]);
        }
        add_scaled(&mut even, &odd, 1.0);
        let narrow = rectified(even);
        Activity { wide, narrow, output: dot(&narrow, &rows[WIDE + 1]) }
    }

    /// Adds `slope` times the output's gradient to the head in `gradient`, and returns it for the sum.
    #[inline(always)]
    pub fn run_back(&self, head: Head, activity: &Activity, slope: f32, gradient: &mut Self) -> Sum {
        let rows = self.head(head);
        let changes = &mut gradient.weights[FEATURES * WIDE..].as_chunks_mut().0[head as usize * HEAD_ROWS..]
            [..HEAD_ROWS];
        let narrow: [f32; NARROW] =
            std::array::from_fn(
                |unit| if activity.narrow[unit] > 0.0 { slope * rows[WIDE + 1][unit] } else { 0.0 },
            );
        add_scaled(&mut changes[WIDE + 1], &activity.narrow, slope);
        add_scaled(&mut changes[WIDE], &narrow, 1.0);
        let mut back = Sum::default();
        for unit in 0..WIDE {
            add_scaled(&mut changes[unit], &narrow, activity.wide[unit]);
            back[unit] = dot(&rows[unit], &narrow) * f32::from(activity.wide[unit] > 0.0);
        }
        back
    }

    /// Adds `change` to the rows of these features.
    #[inline(always)]
    pub fn add_to_features(&mut self, features: &[u16], change: &Sum) {
        let rows: &mut [Sum] = self.weights[..FEATURES * WIDE].as_chunks_mut().0;
        for &feature in features {
            add_scaled(&mut rows[usize::from(feature)], change, 1.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let mut stream = Stream::new(1);
        let mut network = Network::zeroed();
        network.weights.fill_with(|| stream.unit() as f32 - 0.4);
        let run = |network: &Network| {
            let mut adder = network.adder(Sum::default());
            adder.add(3);
            network.run(Head::Value, &adder.sum)
        };
        let mut gradient = Network::zeroed();
        let back = network.run_back(Head::Value, &run(&network), 1.0, &mut gradient);
        gradient.add_to_features(&[3], &back);
        for index in (3 * WIDE..4 * WIDE).chain(WEIGHTS - HEAD_ROWS * NARROW..WEIGHTS) {
            let mut nudged = network.clone();
            nudged.weights[index] += 0.001;
            let slope = (run(&nudged).output - run(&network).output) / 0.001;
            assert!((slope - gradient.weights[index]).abs() < 0.01, "weight {index}");
        }
    }
}
