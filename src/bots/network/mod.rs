//! Small learned networks: a policy that rates actions, and an estimate of the chance to win.

mod bot;
mod early;
mod evaluator;
mod file;
pub(crate) mod general;

pub(crate) use bot::NetworkBot;
pub(crate) use evaluator::{Evaluator, OwnedEvaluator, Scratch};

use crate::cards::{Choice, Choices, Color};
use crate::engine::Legal;
use std::sync::Arc;

/// What a network file holds.
#[derive(Clone)]
pub(crate) enum Network {
    Early(Arc<early::Weights>),
    General(Arc<general::Stored>),
}

#[derive(Default)]
pub(crate) struct PolicyAndValue {
    /// The actions that were rated, in the order of the deck.
    pub logits: Vec<(Choice, f32)>,
    value_logit: f32,
}

impl PolicyAndValue {
    /// The deciding seat's chance to win.
    #[inline(always)]
    pub fn value(&self) -> f32 {
        logistic(self.value_logit)
    }

    #[inline(always)]
    pub fn favorite(&self) -> Choice {
        favorite(self.logits.iter().copied())
    }

    pub fn probabilities(&self) -> impl Iterator<Item = (Choice, f32)> {
        let mut chances = [0.0; Choice::COUNT];
        chances.iter_mut().zip(&self.logits).for_each(|(chance, rated)| *chance = rated.1);
        softmax(&mut chances[..self.logits.len()]);
        self.logits.iter().map(|rated| rated.0).zip(chances)
    }
}

/// What to ask of a network.
#[derive(Clone, Copy)]
struct Wanted {
    /// The decision, and the actions of it to rate.
    legal: Legal,
    actions: Choices,
    /// The logits may be a little off, as long as the favorite stays the same.
    only_favorite: bool,
    value: bool,
}

/// The first choice with the highest logit.
#[inline(always)]
pub(crate) fn favorite(mut rated: impl Iterator<Item = (Choice, f32)>) -> Choice {
    let first = rated.next().unwrap_or((Choice::PASS, 0.0));
    rated.fold(first, |best, next| std::hint::select_unpredictable(next.1 > best.1, next, best)).0
}

/// The colors from the highest key down, without a branch. A key's two lowest bits must be its color.
#[inline(always)]
fn colors_by(key: impl Fn(Color) -> u32) -> [Color; 4] {
    let order = |a: u32, b: u32| (a.max(b), a.min(b));
    let ((a, b), (c, d)) =
        (order(key(Color::Red), key(Color::Yellow)), order(key(Color::Green), key(Color::Blue)));
    let ((first, c), (b, fourth)) = (order(a, c), order(b, d));
    let (second, third) = order(b, c);
    [first, second, third, fourth].map(|key| Color::from_index(key as u8))
}

/// From `libm`, whose results are the same on every platform.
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
