//! Actor-critic learning: the value moves toward the λ-return, and the policy toward actions that beat the value.

use crate::bots::network::general::{
    Activations, Fitted, Head, Heads, LEAK, Rated, Sum, WIDE, Weights, add_heads, add_scaled,
};
use crate::bots::network::{NARROW, add, logistic};
use crate::cards::SEAT_SLOTS;
use crate::study::tune::adam::{BLOCK, Part};
use std::hint::black_box;
use wide::f32x4;

/// Actions that the policy has written off add next to nothing.
const LEAST_SLOPE: f32 = 3e-5;

/// A slope for each weight.
pub(super) struct Gradient {
    slopes: Weights,
    /// By row, and then by block of the heads.
    is_touched: Vec<bool>,
}

impl Gradient {
    pub fn zeroed() -> Self {
        const { assert!(WIDE == BLOCK) };
        Self { slopes: Weights::zeroed(), is_touched: vec![false; Weights::COUNT / BLOCK] }
    }

    pub fn keep_only_value_heads(&mut self) {
        self.slopes.keep_only_value_heads();
    }

    pub fn part(&mut self) -> Part<'_> {
        Part { slopes: self.slopes.all_mut(), is_touched: &mut self.is_touched }
    }

    #[inline(always)]
    fn add_to_rows(&mut self, features: impl Iterator<Item = usize>, change: &Sum) {
        let (rows, is_touched) = (self.slopes.rows_mut(), &mut self.is_touched[..]);
        for feature in features {
            add(&mut rows[feature], change);
            is_touched[feature] = true;
        }
    }

    fn add_to_heads(&mut self, traits: &[[bool; 2]], Heads { policy, value }: &Heads) {
        let by_trait = self.is_touched[Weights::IN_ROWS / BLOCK..]
            .chunks_mut(size_of::<Heads>() / size_of::<[f32; BLOCK]>());
        for ((pair, is_touched), &applies) in self.slopes.heads_mut().iter_mut().zip(by_trait).zip(traits) {
            if applies != [false; 2] {
                add_heads(pair.each_mut(), [policy, value], applies);
                is_touched.fill(true);
            }
        }
    }
}

/// A head turned about, for the way back: by narrow unit, its weight on each wide one.
#[repr(align(64))]
struct Backward {
    columns: [Sum; NARROW],
    outputs: [f32; NARROW],
}

impl Backward {
    fn of(head: &Head) -> Self {
        Self {
            columns: std::array::from_fn(|unit| std::array::from_fn(|row| head[row][unit])),
            outputs: head[WIDE + 1],
        }
    }

    /// Adds `slope` times the output's gradient to `changes`, and returns it for the wide layer.
    #[inline(always)]
    fn run<const ROOM: usize>(&self, rated: &Rated<ROOM>, slope: f32, changes: &mut Head) -> Sum {
        let (mut narrow, mut back) = ([0.0; NARROW], [0.0; WIDE]);
        for ((change, output), &unit) in narrow.iter_mut().zip(&self.outputs).zip(&rated.narrow) {
            *change = output * if unit > 0.0 { slope } else { LEAK * slope };
        }
        // Without the black box the compiler takes the vectors apart. The copy tells it that no row overlaps them.
        let narrow = &{ *black_box(&narrow) };
        add_scaled(&mut changes[WIDE + 1], &rated.narrow, slope);
        add(&mut changes[WIDE], narrow);
        let mut active = 0;
        for (first, &units) in (0..).step_by(4).zip(rated.wide.as_chunks().0) {
            active |= u64::from(f32x4::new(units).simd_gt(f32x4::ZERO).to_bitmask()) << first;
        }
        while active != 0 {
            let row = active.trailing_zeros() as usize;
            add_scaled(&mut changes[row], narrow, rated.wide[row]);
            active &= active - 1;
        }
        for (column, &change) in self.columns.iter().zip(narrow) {
            add_scaled(&mut back, column, change);
        }
        for (change, &unit) in back.iter_mut().zip(&rated.wide) {
            *change = if unit > 0.0 { *change } else { 0.0 };
        }
        back
    }
}

/// Gathers the gradient of some games under the same rules.
pub(super) struct Backpropagation {
    policy: Backward,
    value: Backward,
    /// The weights of the advantage and of the entropy bonus in the policy's part.
    advantage: f32,
    entropy: f32,
    /// That of generalized advantage estimation (Schulman and others, 2016).
    lambda: f32,
    /// The gradient of the parts that are fitted to the rules.
    heads: Heads,
    start: Sum,
}

impl Backpropagation {
    pub fn new(network: &Fitted, advantage: f32, entropy: f32, lambda: f32) -> Self {
        let (policy, value) = (Backward::of(&network.heads.policy), Backward::of(&network.heads.value));
        Self { policy, value, advantage, entropy, lambda, heads: Heads::ZERO, start: [0.0; WIDE] }
    }

    /// Hands the change of each fitted part on to the weights that it is made of.
    pub fn finish(&self, Fitted { setting, .. }: &Fitted, gradient: &mut Gradient) {
        gradient.add_to_rows(setting.features.iter(), &self.start);
        gradient.add_to_heads(&setting.traits, &self.heads);
    }
}

crate::cpu::for_each_vector_width! {
    /// `returns` starts as each seat's return at the end of the round.
    pub(super) fn learn(back: &mut Backpropagation, round: &Activations, mut returns: [f32; SEAT_SLOTS], gradient: &mut Gradient) {
        let heads = &mut back.heads;
        for decision in round.decisions.iter().rev() {
            let (position, value) = (&decision.position, logistic(decision.position.logit));
            let advantage = returns[decision.seat] - value;
            returns[decision.seat] = value + back.lambda * advantage;
            let mut shared = back.value.run(position, advantage, &mut heads.value);
            let options = || decision.actions.clone().map(|at| (at, &round.actions[at].1, round.chances[at]));
            let mean_logit: f32 = options().map(|(_, action, chance)| chance * action.logit).sum();
            for (at, action, chance) in options() {
                let slope = back.advantage * advantage * (f32::from(at == decision.chosen) - chance)
                    - back.entropy * chance * (action.logit - mean_logit);
                if slope.abs() > LEAST_SLOPE {
                    let change = back.policy.run(action, slope, &mut heads.policy);
                    gradient.add_to_rows(action.features.iter(), &change);
                    add(&mut shared, &change);
                }
            }
            gradient.add_to_rows(position.features.iter(), &shared);
            add(&mut back.start, &shared);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bots::Evidence;
    use crate::bots::network::general::{Rival, Setting};
    use crate::random::Stream;
    use crate::rules::Rules;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (rules, mut stream, mut weights) =
            (Rules::new("no_mercy", 2).unwrap(), Stream::new(1), Weights::zeroed());
        weights.all_mut().fill_with(|| (stream.unit() as f32 - 0.5) * 0.15);
        let game = crate::Game::new(&rules, 1);
        let (view, legal) = (game.view(game.to_act().unwrap()).unwrap(), game.legal().legal);
        let (setting, evidence) = (Setting::new(&rules, true, Rival::Other), Evidence::new(&rules));
        let pass = |weights: &Weights| {
            let mut round = Activations::default();
            round.sample(&Fitted::new(weights, &setting), &view, &evidence, legal, 0.0);
            round
        };
        let (network, round, mut gradient) =
            (Fitted::new(&weights, &setting), pass(&weights), Gradient::zeroed());
        let mut back = Backpropagation::new(&network, 1.0, 0.0, 1.0);
        learn(&mut back, &round, [1.0; SEAT_SLOTS], &mut gradient);
        back.finish(&network, &mut gradient);
        let Gradient { slopes: gradient, is_touched } = gradient;
        let mut blocks = gradient.all().chunks(BLOCK).zip(is_touched);
        assert!(blocks.all(|(slopes, is_touched)| is_touched || slopes == [0.0; BLOCK]));

        let value = |round: &Activations| logistic(round.decisions[0].position.logit);
        let goal = |nudged: &Activations| value(nudged).ln() + (1.0 - value(&round)) * nudged.chances[0].ln();
        let steep = (0..Weights::COUNT).filter(|&index| gradient.all()[index].abs() > 0.01);
        let checked = steep.step_by(60).inspect(|&index| {
            let mut nudged = weights.clone();
            nudged.all_mut()[index] += 0.001;
            let slope = (goal(&pass(&nudged)) - goal(&round)) / 0.001;
            assert!((slope - gradient.all()[index]).abs() < 0.002, "weight {index}");
        });
        assert!(checked.count() > 20);
    }
}
