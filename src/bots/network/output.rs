//! What a network is asked, and what it answers.

use super::numbers::{logistic, softmax};
use crate::cards::{Choice, Choices};

/// Where only the favorite is wanted, the logits may be a little off as long as it stays the same.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Favorite,
    FavoriteAndValue,
    PolicyAndValue,
    Value,
}

pub(super) struct Query {
    /// Those of the decision that are to be rated.
    pub actions: Choices,
    pub wanted: Wanted,
}

#[derive(Default)]
pub(crate) struct PolicyAndValue {
    /// The actions that were rated, in the order of the deck.
    pub logits: Vec<(Choice, f32)>,
    pub(super) value_logit: f32,
}

impl PolicyAndValue {
    /// What the deciding seat can expect of the round, by the network's [`Goal`](super::general::Goal).
    #[inline(always)]
    pub fn value(&self) -> f32 {
        logistic(self.value_logit)
    }

    pub(super) fn logits_mut(&mut self) -> impl Iterator<Item = (Choice, &mut f32)> {
        self.logits.iter_mut().map(|(choice, logit)| (*choice, logit))
    }

    /// The first choice with the highest logit.
    #[inline(always)]
    pub fn favorite(&self) -> Choice {
        let mut rated = self.logits.iter().copied();
        let first = rated.next().unwrap_or((Choice::PASS, 0.0));
        rated.fold(first, |best, next| std::hint::select_unpredictable(next.1 > best.1, next, best)).0
    }

    pub fn probabilities(&self) -> impl Iterator<Item = (Choice, f32)> {
        let mut chances = [0.0; Choice::COUNT];
        chances.iter_mut().zip(&self.logits).for_each(|(chance, rated)| *chance = rated.1);
        softmax(&mut chances[..self.logits.len()]);
        self.logits.iter().map(|rated| rated.0).zip(chances)
    }
}
