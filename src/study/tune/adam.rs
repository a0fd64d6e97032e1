//! The Adam optimizer (Kingma and Ba, 2015), climbing.

use rayon::prelude::*;

pub(super) struct Adam {
    /// Running means of each weight's gradient and of its square.
    means: Vec<f32>,
    squares: Vec<f32>,
    /// The two decay rates, each to the power of the steps taken.
    decayed: [f32; 2],
}

const DECAY: (f32, f32) = (0.9, 0.995);

/// A part of a gradient. Under one rule set most of a network's rows are of no use, and passing over them all would
/// empty the cache in every step.
pub(super) struct Part<'a> {
    pub slopes: &'a mut [f32],
    /// For each [`BLOCK`] of them: whether any may be other than zero.
    pub is_touched: &'a mut [bool],
}

pub(super) const BLOCK: usize = 64;

impl Adam {
    pub fn new(weights: usize) -> Self {
        Self { means: vec![0.0; weights], squares: vec![0.0; weights], decayed: [1.0; 2] }
    }

    pub fn state(&self) -> impl Iterator<Item = f32> {
        self.decayed.iter().chain(&self.means).chain(&self.squares).copied()
    }

    /// The inverse of [`Self::state`]. Also returns the numbers that follow.
    pub fn from_state(weights: usize, state: &[f32]) -> Option<(Self, &[f32])> {
        let (&decayed, rest) = state.split_first_chunk()?;
        let (moments, rest) = rest.split_at_checked(2 * weights)?;
        Some((Self { means: moments[..weights].into(), squares: moments[weights..].into(), decayed }, rest))
    }

    /// The gradient is the sum of `parts`, which it leaves at zero. `floor` damps weights whose gradient is seldom larger.
    pub fn step<const N: usize>(&mut self, weights: &mut [f32], parts: [Part; N], rate: f32, floor: f32) {
        const STRETCH: usize = 64 * BLOCK;
        self.decayed = [self.decayed[0] * DECAY.0, self.decayed[1] * DECAY.1];
        // This corrects for the means' start at zero.
        let rate = rate * (1.0 - self.decayed[1]).sqrt() / (1.0 - self.decayed[0]);
        let mut parts = parts
            .map(|part| part.slopes.chunks_mut(STRETCH).zip(part.is_touched.chunks_mut(STRETCH / BLOCK)));
        let moments = self.means.chunks_mut(STRETCH).zip(self.squares.chunks_mut(STRETCH));
        let with_parts = |stretch| (stretch, parts.each_mut().map(|part| part.next().unwrap_or_default()));
        let stretches: Vec<_> = weights.chunks_mut(STRETCH).zip(moments).map(with_parts).collect();
        stretches.into_par_iter().for_each(|((weights, (means, squares)), parts)| {
            let sums = &mut [0.0; STRETCH][..weights.len()];
            parts.into_iter().for_each(|(slopes, is_touched)| move_into(sums, Part { slopes, is_touched }));
            climb(weights, means, squares, sums, rate, floor);
        });
    }
}

crate::cpu::for_each_cpu! {
    fn move_into(sums: &mut [f32], part: Part) {
        let blocks = sums.chunks_mut(BLOCK).zip(part.slopes.chunks_mut(BLOCK));
        for ((sums, slopes), is_touched) in blocks.zip(part.is_touched) {
            if std::mem::take(is_touched) {
                sums.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += std::mem::take(slope));
            }
        }
    }
}

crate::cpu::for_each_cpu! {
    fn climb(weights: &mut [f32], means: &mut [f32], squares: &mut [f32], gradient: &[f32], rate: f32, floor: f32) {
        let moments = means.iter_mut().zip(squares);
        for ((weight, (mean, square)), slope) in weights.iter_mut().zip(moments).zip(gradient) {
            // The tiny terms keep unused weights away from slow subnormal numbers.
            *mean = DECAY.0 * *mean + (1.0 - DECAY.0) * slope + 1e-20;
            *square = DECAY.1 * *square + (1.0 - DECAY.1) * slope * slope + 1e-20;
            *weight += rate * *mean / (square.sqrt() + floor);
        }
    }
}
