//! Actor-critic learning: the value moves toward the λ-return, and the policy toward actions that beat the value.

use crate::bots::network::general::{
    Activations, Activity, Fitted, Head, Heads, LEAK, NARROW, Sum, WIDE, Weights, add, add_head, add_scaled,
};
use crate::bots::network::logistic;
use crate::cards::SEAT_SLOTS;
use std::hint::black_box;
use wide::f32x4;

/// The λ of generalized advantage estimation (Schulman and others, 2016).
const LAMBDA: f32 = 0.75;
/// Actions that the policy has written off add next to nothing.
const LEAST_SLOPE: f32 = 3e-5;

/// What the network saw and did in a round.
#[derive(Default)]
pub(super) struct Trace {
    pub activations: Activations,
    /// One for each position.
    pub moves: Vec<Move>,
    /// One for each action.
    pub chances: Vec<f32>,
}

pub(super) struct Move {
    pub seat: usize,
    /// Its place in `Activations::actions`.
    pub chosen: usize,
}

impl Trace {
    pub fn clear(&mut self) {
        self.activations.clear();
        self.moves.clear();
        self.chances.clear();
    }
}

/// How the policy's part of the gradient is weighed.
#[derive(Clone, Copy)]
pub(super) struct Emphasis {
    pub advantage: f32,
    /// The weight of the entropy bonus.
    pub entropy: f32,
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
    fn run(&self, activity: &Activity, slope: f32, changes: &mut Head) -> Sum {
        let (mut narrow, mut back) = ([0.0; NARROW], [0.0; WIDE]);
        for ((change, output), &unit) in narrow.iter_mut().zip(&self.outputs).zip(&activity.narrow) {
            *change = output * if unit > 0.0 { slope } else { LEAK * slope };
        }
        // Without the black box the compiler takes the vectors apart. The copy tells it that no row overlaps them.
        let narrow = &{ *black_box(&narrow) };
        add_scaled(&mut changes[WIDE + 1], &activity.narrow, slope);
        add(&mut changes[WIDE], narrow);
        let mut active = 0;
        for (first, &units) in (0..).step_by(4).zip(activity.wide.as_chunks().0) {
            active |= u64::from(f32x4::new(units).simd_gt(f32x4::ZERO).to_bitmask()) << first;
        }
        while active != 0 {
            let row = active.trailing_zeros() as usize;
            add_scaled(&mut changes[row], narrow, activity.wide[row]);
            active &= active - 1;
        }
        for (column, &change) in self.columns.iter().zip(narrow) {
            add_scaled(&mut back, column, change);
        }
        for (change, &unit) in back.iter_mut().zip(&activity.wide) {
            *change = if unit > 0.0 { *change } else { 0.0 };
        }
        back
    }
}

/// Gathers the gradient of some games under the same rules.
pub(super) struct Gathering {
    policy: Backward,
    value: Backward,
    /// For the parts that are fitted to the rules.
    heads: Heads,
    start: Sum,
}

impl Gathering {
    pub fn new(network: &Fitted) -> Self {
        let (policy, value) = (Backward::of(&network.heads.policy), Backward::of(&network.heads.value));
        Self { policy, value, heads: Heads::ZERO, start: [0.0; WIDE] }
    }

    /// Hands the change of each fitted part on to the weights that it is made of.
    pub fn finish(&self, network: &Fitted, gradient: &mut Weights) {
        network
            .setting
            .features
            .iter()
            .for_each(|feature| add(&mut gradient.rows_mut()[feature], &self.start));
        let by_trait = gradient.heads_mut().iter_mut().zip(network.setting.traits);
        for ([policy, value], _) in by_trait.filter(|(_, applies)| *applies) {
            add_head(policy, &self.heads.policy);
            add_head(value, &self.heads.value);
        }
    }
}

crate::cpu::for_each_vector_width! {
    /// `returns` starts as each seat's return at the end of the round.
    pub(super) fn learn(
        trace: &Trace,
        mut returns: [f32; SEAT_SLOTS],
        emphasis: Emphasis,
        gathering: &mut Gathering,
        gradient: &mut Weights,
    ) {
        let (rows, heads) = (gradient.rows_mut(), &mut gathering.heads);
        for (position, &Move { seat, chosen }) in trace.activations.positions.iter().zip(&trace.moves).rev() {
            let value = logistic(position.logit);
            let advantage = returns[seat] - value;
            returns[seat] = value + LAMBDA * advantage;
            let mut shared = gathering.value.run(&position.activity, advantage, &mut heads.value);
            let options = || position.actions.clone().map(|at| (at, &trace.activations.actions[at], trace.chances[at]));
            let mean_logit: f32 = options().map(|(_, action, chance)| chance * action.logit).sum();
            for (at, action, chance) in options() {
                let slope = emphasis.advantage * advantage * (f32::from(at == chosen) - chance)
                    - emphasis.entropy * chance * (action.logit - mean_logit);
                if slope.abs() > LEAST_SLOPE {
                    let change = gathering.policy.run(&action.activity, slope, &mut heads.policy);
                    for feature in action.features.iter() {
                        add(&mut rows[feature], &change);
                    }
                    add(&mut shared, &change);
                }
            }
            for feature in position.features.iter() {
                add(&mut rows[feature], &shared);
            }
            add(&mut gathering.start, &shared);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bots::info_state::InfoState;
    use crate::bots::network::general::{Description, Setting, forward};
    use crate::bots::network::softmax;
    use crate::random::Stream;
    use crate::rules::Rules;
    use std::sync::Arc;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (rules, mut stream, mut weights) =
            (Rules::new("no_mercy", 2).unwrap(), Stream::new(1), Weights::zeroed());
        weights.all_mut().fill_with(|| (stream.unit() as f32 - 0.5) * 0.15);
        let game = crate::Game::new(&rules, 1);
        let (view, legal) = (game.view(game.to_act().unwrap()).unwrap(), game.legal().legal);
        let trace_of = |weights: &Weights| {
            let (network, mut trace) =
                (Fitted::new(Arc::new(weights.clone()), Setting::new(&rules, true)), Trace::default());
            let mut description = Description::default();
            description.fill(&network.setting, &view, &InfoState::new(&rules), legal, legal.choices);
            forward(&network, &description, &mut trace.activations);
            trace.chances.extend(trace.activations.actions.iter().map(|action| action.logit));
            softmax(&mut trace.chances);
            trace.moves.push(Move { seat: 0, chosen: 1 });
            (network, trace)
        };
        let (network, trace) = trace_of(&weights);
        let (mut gathering, mut gradient) = (Gathering::new(&network), Weights::zeroed());
        learn(
            &trace,
            [1.0; SEAT_SLOTS],
            Emphasis { advantage: 1.0, entropy: 0.0 },
            &mut gathering,
            &mut gradient,
        );
        gathering.finish(&network, &mut gradient);

        let value = |trace: &Trace| logistic(trace.activations.positions[0].logit);
        let goal = |nudged: &Trace| value(nudged).ln() + (1.0 - value(&trace)) * nudged.chances[1].ln();
        let steep = (0..Weights::COUNT).filter(|&index| gradient.all()[index].abs() > 0.01);
        let checked = steep.step_by(60).inspect(|&index| {
            let mut nudged = weights.clone();
            nudged.all_mut()[index] += 0.001;
            let slope = (goal(&trace_of(&nudged).1) - goal(&trace)) / 0.001;
            assert!((slope - gradient.all()[index]).abs() < 0.002, "weight {index}");
        });
        assert!(checked.count() > 20);
    }
}
