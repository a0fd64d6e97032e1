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
        // Whole numbers, since the compiler would compare floats with branches.
        let key = |&(choice, logit): &(Choice, f32)| {
            let bits = (logit + 0.0).to_bits().cast_signed();
            i64::from(bits ^ bits >> 31 & i32::MAX) << 8 | i64::from(!choice.index())
        };
        self.logits.iter().map(key).max().map_or(Choice::PASS, |key| Choice::from_index(!key as u8))
    }

    pub fn probabilities(&self) -> impl Iterator<Item = (Choice, f32)> {
        let mut chances = [0.0; Choice::COUNT];
        chances.iter_mut().zip(&self.logits).for_each(|(chance, rated)| *chance = rated.1);
        softmax(&mut chances[..self.logits.len()]);
        self.logits.iter().map(|rated| rated.0).zip(chances)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_favorite_is_the_first_with_the_highest_logit() {
        let favorite = |logits: [f32; 3]| {
            let logits = [3, 60, 127].map(Choice::from_index).into_iter().zip(logits).collect();
            PolicyAndValue { logits, value_logit: 0.0 }.favorite().index()
        };
        let cases = [[-2.0, -1.0, -3.0], [-1.0, 0.5, 2.0], [-0.0, 0.0, -1.0], [1.0, 7.5, 7.5]];
        assert_eq!(cases.map(favorite), [60, 127, 3, 60]);
    }
}
