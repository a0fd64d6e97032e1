//! Trains the network by reinforcement learning.

use super::adam::Adam;
use super::lesson::{Lesson, Trace, learn_from_game};
use crate::bots::network::Network;
use crate::engine::State;
use crate::error::Result;
use crate::random::{Purpose, Seed};
use rayon::prelude::*;

/// A step's games are split the same way on any number of threads, so that floats add up alike.
const PARTS: u64 = 4;
const GAMES_PER_PART: u64 = 64;
const FIRST_RATE: f32 = 0.002;
/// The reward for entropy at the start and at the end.
const ENTROPY: (f32, f32) = (0.008, 0.002);

/// Returns the network and the first deal that it has not seen. `progress` gets the games played and may stop the training.
pub(super) fn train(
    lessons: &[Lesson],
    seed: Seed,
    games: u64,
    progress: impl Fn(u64) -> Result<()>,
) -> Result<(Network, u64)> {
    let mut network = Network::untrained(&mut seed.stream(Purpose::Tuning));
    let mut adam = Adam::new(network.weights.len());
    let mut parts: Vec<_> =
        (0..PARTS).map(|_| (Network::zeroed(), (State::new(), Trace::default()))).collect();
    let steps = games.div_ceil(PARTS * GAMES_PER_PART);
    for step in 0..steps {
        progress(step * PARTS * GAMES_PER_PART)?;
        let left = 1.0 - step as f32 / steps as f32;
        let entropy = ENTROPY.1 + (ENTROPY.0 - ENTROPY.1) * left;
        parts.par_iter_mut().enumerate().for_each(|(part, (gradient, scratch))| {
            gradient.weights.fill(0.0);
            let first = (step * PARTS + part as u64) * GAMES_PER_PART;
            for deal in first..first + GAMES_PER_PART {
                let lesson = &lessons[(deal % lessons.len() as u64) as usize];
                learn_from_game(lesson, &network, seed.deal(deal), entropy, scratch, gradient);
            }
        });
        if let [(total, _), others @ ..] = parts.as_mut_slice() {
            for (gradient, _) in others {
                total.weights.iter_mut().zip(gradient.weights.iter()).for_each(|(sum, more)| *sum += more);
            }
            adam.step(&mut network.weights[..], &total.weights[..], FIRST_RATE * left, 0.02);
        }
    }
    Ok((network, steps * PARTS * GAMES_PER_PART))
}
