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
    pub fn step<const N: usize>(
        &mut self,
        weights: &mut [f32],
        parts: [&mut [f32]; N],
        rate: f32,
        floor: f32,
    ) {
        const STRETCH: usize = 4096;
        self.decayed = [self.decayed[0] * DECAY.0, self.decayed[1] * DECAY.1];
        // This corrects for the means' start at zero.
        let rate = rate * (1.0 - self.decayed[1]).sqrt() / (1.0 - self.decayed[0]);
        let mut parts = parts.map(|part| part.chunks_mut(STRETCH));
        let moments = self.means.chunks_mut(STRETCH).zip(self.squares.chunks_mut(STRETCH));
        let with_parts = |stretch| (stretch, parts.each_mut().map(|part| part.next().unwrap_or_default()));
        let stretches: Vec<_> = weights.chunks_mut(STRETCH).zip(moments).map(with_parts).collect();
        stretches.into_par_iter().for_each(|((weights, (means, squares)), mut parts)| {
            let [sums, others @ ..] = &mut parts[..] else { return };
            others.iter_mut().for_each(|other| move_into(sums, other));
            climb(weights, means, squares, sums, rate, floor);
            sums.fill(0.0);
        });
    }
}

crate::cpu::for_each_cpu! {
    fn move_into(sums: &mut [f32], more: &mut [f32]) {
        for (sums, more) in sums.chunks_mut(64).zip(more.chunks_mut(64)) {
            // Most of a network's rows are of no use under one rule set, and writing is what takes the time.
            if more.iter().fold(0, |bits, slope| bits | slope.to_bits()) != 0 {
                sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += std::mem::take(more));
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
