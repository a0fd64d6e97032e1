//! Plays by a stored network. It rates actions as training does, to the last bit, but faster.

use super::description::{DescribedAction, Description};
use super::lanes::{Pairs, Row, portable, widest};
use super::layers::{Head, Heads, NARROW, Sum, WIDE, output, run_head};
use super::{Setting, Stored};
use crate::bots::network::file::{STEPS_PER_UNIT, in_steps};
use crate::bots::network::{Opinion, Wanted};
use std::hint::select_unpredictable;
use std::sync::Arc;

/// A stored network with the rules worked into it.
pub(crate) struct Player {
    pub stored: Arc<Stored>,
    pub setting: Setting,
    /// The wide layer's response to the rules.
    start: Row,
    /// They read the wide layer in steps.
    heads: Heads,
    /// `None` if the weights are so large that its sums could overflow.
    quick_policy: Option<QuickPolicy>,
}

/// The policy's dense layer in whole numbers. It rounds less than the floats do, so it only picks out the
/// actions that can be their favorite.
struct QuickPolicy {
    weights: Pairs,
    /// An action that trails by more than this is behind with floats too.
    doubt: f32,
}

impl QuickPolicy {
    fn of(head: &Head) -> Option<Self> {
        const WIDEST: f32 = 32768.0 / STEPS_PER_UNIT;
        /// More than lie between the wide layer and the logit, on both ways together.
        const ROUNDINGS: f32 = 32.0;
        let (mut weights, mut largest_logit) = (Pairs([[0; _]; _]), 0.0);
        for unit in 0..NARROW {
            let column = || head[..WIDE].iter().map(|row| row[unit]);
            // No wide unit is negative, so the weights of one sign bound the sum.
            let [up, down] =
                [1.0, -1.0].map(|sign| column().map(|weight| (sign * weight).max(0.0)).sum::<f32>());
            let reach = up.max(down);
            if reach >= 2.0 * WIDEST || column().any(|weight| weight.abs() >= WIDEST) {
                return None;
            }
            for (row, weight) in column().enumerate() {
                weights.0[row / 2][2 * unit + row % 2] = in_steps(weight);
            }
            largest_logit += (WIDEST * reach + head[WIDE][unit].abs()) * head[WIDE + 1][unit].abs();
        }
        Some(Self { weights, doubt: ROUNDINGS * f32::EPSILON * largest_logit })
    }
}

impl Player {
    pub fn new(stored: Arc<Stored>, setting: Setting) -> Self {
        let mut heads = Heads::for_traits(&*stored.heads, setting.traits);
        let quick_policy = QuickPolicy::of(&heads.policy);
        for head in [&mut heads.policy, &mut heads.value] {
            head[..WIDE].as_flattened_mut().iter_mut().for_each(|weight| *weight /= STEPS_PER_UNIT);
        }
        let start = portable::add_rows(&Row([0; WIDE]), &stored.rows, &setting.features);
        Self { stored, setting, start, heads, quick_policy }
    }
}

crate::cpu::for_each_vector_width! {
    fn run(head: &Head, sum: &Row) -> f32 {
        #[repr(align(64))]
        struct Aligned(Sum);
        let Aligned(wide) = &mut Aligned([0.0; WIDE]);
        for (unit, &steps) in wide.iter_mut().zip(&sum.0) {
            *unit = f32::from(steps.max(0));
        }
        run_head(head, wide, &mut [0.0; _])
    }
}

crate::cpu::for_each_vector_width! {
    pub(in crate::bots::network) fn rate(player: &Player, description: &Description, wanted: Wanted, opinion: &mut Opinion) {
        let (rows, actions, policy) = (&*player.stored.rows, description.actions(), &player.heads.policy);
        let position = widest!(add_rows(&player.start, rows, &description.position));
        if wanted.value {
            opinion.value_logit = run(&player.heads.value, &position);
        }
        let exactly = |action: &DescribedAction| run(policy, &widest!(add_rows(&position, rows, &action.features)));
        let Some(quick) = player.quick_policy.as_ref().filter(|_| wanted.only_favorite) else {
            return opinion.logits.extend(actions.iter().map(|action| (action.choice, exactly(action))));
        };
        let (mut best, mut second) = (f32::NEG_INFINITY, f32::NEG_INFINITY);
        for action in actions {
            let sums = widest!(dense(&quick.weights, &widest!(add_rows(&position, rows, &action.features))));
            let mut narrow = policy[WIDE];
            for unit in 0..NARROW {
                narrow[unit] += sums[unit] as f32 / (STEPS_PER_UNIT * STEPS_PER_UNIT);
            }
            let logit = output(policy, &mut narrow);
            let (higher, lower) = select_unpredictable(logit > best, (logit, best), (best, logit));
            (best, second) = (higher, select_unpredictable(lower > second, lower, second));
            opinion.logits.push((action.choice, logit));
        }
        if second >= best - quick.doubt {
            let least = best - quick.doubt;
            let mut close = actions.iter().zip(&opinion.logits).filter(|(_, rated)| rated.1 >= least).map(|(action, _)| action);
            let first = close.next();
            // Most ties are between actions that look the same.
            if close.any(|action| Some(&action.features) != first.map(|first| &first.features)) {
                opinion.logits.iter_mut().zip(actions).for_each(|(rated, action)| rated.1 = exactly(action));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Fitted, Thoughts, think};
    use super::*;
    use crate::bots::Policy;
    use crate::bots::network::Network;
    use crate::bots::tests::{spec, watch_game};
    use crate::rules::arbitrary::rules;

    crate::cpu::for_each_cpu! {
        fn without_avx512(player: &Player, description: &Description, weights: &Pairs) -> [i32; NARROW] {
            widest!(dense(weights, &widest!(add_rows(&player.start, &player.stored.rows, &description.position))))
        }
    }

    #[test]
    fn a_stored_network_plays_as_it_does_in_training_on_every_cpu() {
        let Ok(Network::General(stored)) = spec("network:network=general", &rules(0)).load_network() else {
            panic!("`general` is of format 2")
        };
        let (weights, mut description) = (Arc::new(stored.to_weights()), Description::default());
        let mut quick_decisions = 0;
        for (seed, rules) in (0..150).map(|seed| (seed, rules(seed))) {
            let setting = Setting::new(&rules, true);
            let (player, fitted) =
                (Player::new(stored.clone(), setting.clone()), Fitted::new(weights.clone(), setting));
            watch_game(&rules, seed, Policy::Uniform, &[], &mut |state, legal, memory, _| {
                description.fill(&player.setting, &state.view(&rules, 0), memory, legal, legal.choices);
                let mut thoughts = Thoughts::default();
                think(&fitted, &description, &mut thoughts);
                let [exact, quick] = [false, true].map(|only_favorite| {
                    let (wanted, mut opinion) =
                        (Wanted { actions: legal.choices, only_favorite, value: true }, Opinion::default());
                    rate(&player, &description, wanted, &mut opinion);
                    opinion
                });
                assert!(
                    exact.logits.iter().copied().eq(thoughts.actions.iter().map(|it| (it.choice, it.logit)))
                );
                assert_eq!(
                    (exact.value_logit, exact.favorite()),
                    (thoughts.positions[0].logit, quick.favorite())
                );

                let sum = portable::add_rows(&player.start, &stored.rows, &description.position);
                if let Some(QuickPolicy { weights, .. }) = &player.quick_policy {
                    assert_eq!(
                        portable::dense(weights, &sum),
                        without_avx512(&player, &description, weights)
                    );
                    quick_decisions += 1;
                }
                assert!(
                    sum.0.iter().all(|unit| unit.unsigned_abs() < 28_000),
                    "seed {seed}: a sum is near its limit"
                );
            });
        }
        assert!(quick_decisions > 1000, "{quick_decisions}");
    }

    #[test]
    fn a_head_whose_sums_could_overflow_has_no_quick_copy() {
        assert!(QuickPolicy::of(&[[0.4; _]; _]).is_some() && QuickPolicy::of(&[[0.6; _]; _]).is_none());
    }
}
