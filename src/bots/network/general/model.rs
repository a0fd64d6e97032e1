//! Plays by the weights of a file. It rates actions as training does, to the last bit, but faster.

use super::lanes::{Pairs, Rows, WideSteps, portable, widest};
use super::layers::{FEATURES, Head, Heads, Sum, WIDE, output, run_head};
use super::{Quantized, Setting, Situation};
use crate::bots::network::groups::Sink;
use crate::bots::network::numbers::{NARROW, STEPS_PER_UNIT, in_steps};
use crate::bots::network::output::{PolicyAndValue, Query, Wanted};
use crate::cards::{Choice, Scope};
use std::hint::select_unpredictable;
use std::sync::Arc;

/// A network with the rules worked into it.
pub(crate) struct Model {
    weights: Arc<Quantized>,
    setting: Setting,
    /// The wide layer's response to the rules.
    start: WideSteps,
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

    /// Takes the dense layer's sums on to the head's output.
    #[inline(always)]
    fn logit(head: &Head, sums: [i32; NARROW]) -> f32 {
        let mut narrow = head[WIDE];
        for unit in 0..NARROW {
            narrow[unit] += sums[unit] as f32 / (STEPS_PER_UNIT * STEPS_PER_UNIT);
        }
        output(head, &mut narrow)
    }

    /// Whether floats would have the same favorite as these logits, of which those are the two highest.
    #[inline(always)]
    fn has_clear_favorite(
        &self,
        [best, second]: [f32; 2],
        logits: &[(Choice, f32)],
        sums: &[WideSteps],
    ) -> bool {
        let least = best - self.doubt;
        second < least || {
            // Most ties are between actions that look the same.
            let mut close = sums.iter().zip(logits).filter(|(_, rated)| rated.1 >= least).map(|(sum, _)| sum);
            let first = close.next();
            close.all(|sum| Some(sum) == first)
        }
    }
}

impl Model {
    pub fn new(weights: Arc<Quantized>, setting: Setting) -> Self {
        let mut heads = Heads::for_traits(&*weights.heads, setting.traits);
        let quick_policy = QuickPolicy::of(&heads.policy);
        for head in [&mut heads.policy, &mut heads.value] {
            head[..WIDE].as_flattened_mut().iter_mut().for_each(|weight| *weight /= STEPS_PER_UNIT);
        }
        let start = setting
            .features
            .iter()
            .fold(WideSteps([0; WIDE]), |sum, feature| portable::add_row(sum, &weights.rows[feature]));
        Self { weights, setting, start, heads, quick_policy }
    }
}

crate::cpu::for_each_vector_width! {
    fn run(head: &Head, sum: &WideSteps) -> f32 {
        #[repr(align(64))]
        struct Aligned(Sum);
        let Aligned(wide) = &mut Aligned([0.0; WIDE]);
        for (unit, &steps) in wide.iter_mut().zip(&sum.0) {
            *unit = f32::from(steps.max(0));
        }
        run_head(head, wide, &mut [0.0; _])
    }
}

/// Adds each feature's row as soon as it is known, so that the wait for memory overlaps with finding the next.
struct Summing<'a, F> {
    sum: &'a mut WideSteps,
    rows: &'a Rows,
    /// A closure, since only that can carry the caller's vector instructions into generic code.
    add_row: F,
}

impl<F: Fn(WideSteps, &WideSteps) -> WideSteps> Sink for Summing<'_, F> {
    #[inline(always)]
    fn add_if(&mut self, condition: bool, feature: u32) {
        let row = select_unpredictable(condition, feature as usize, FEATURES);
        *self.sum = (self.add_row)(*self.sum, &self.rows[row]);
    }
}

crate::cpu::for_each_vector_width! {
    /// `sums` is room for the wide layer's response to each action.
    pub(in crate::bots::network) fn evaluate(
        model: &Model,
        situation: &Situation,
        query: &Query,
        sums: &mut Vec<WideSteps>,
        output: &mut PolicyAndValue,
    ) {
        let logits = &mut output.logits;
        let add_row = |sum, row: &WideSteps| widest!(add_row(sum, row));
        let (rows, mut position_sum) = (&*model.weights.rows, model.start);
        sums.clear();
        (if crate::cpu::is_old_processor!() { Scope::Full } else { situation.view.rules.scope }).specialized(
            #[inline(always)]
            |scope| {
                model.setting.describe(
                    *situation,
                    scope,
                    #[inline(always)]
                    |description| {
                        description.of_position(&mut Summing { sum: &mut position_sum, rows, add_row });
                        for choice in query.actions.within(scope).iter() {
                            let mut sum = position_sum;
                            description.of_action(choice, &mut Summing { sum: &mut sum, rows, add_row });
                            sums.push(sum);
                            logits.push((choice, 0.0));
                        }
                    },
                )
            },
        );
        if query.wanted != Wanted::Favorite {
            output.value_logit = run(&model.heads.value, &{ position_sum });
        }
        let policy = &model.heads.policy;
        if let Some(quick) = model.quick_policy.as_ref().filter(|_| query.wanted != Wanted::PolicyAndValue) {
            let (mut best, mut second) = (f32::NEG_INFINITY, f32::NEG_INFINITY);
            for (rated, sum) in logits.iter_mut().zip(&*sums) {
                rated.1 = QuickPolicy::logit(policy, widest!(dense(&quick.weights, sum)));
                let (higher, lower) = select_unpredictable(rated.1 > best, (rated.1, best), (best, rated.1));
                (best, second) = (higher, select_unpredictable(lower > second, lower, second));
            }
            if quick.has_clear_favorite([best, second], logits, sums) {
                return;
            }
        }
        logits.iter_mut().zip(&*sums).for_each(|(rated, sum)| rated.1 = run(policy, sum));
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Activations, Fitted, Rival, considered};
    use super::*;
    use crate::bots::Policy;
    use crate::bots::network::Network;
    use crate::bots::network::forecasts::Forecasts;
    use crate::bots::tests::{spec, watch_game};
    use crate::rules::arbitrary::rules;

    crate::cpu::for_each_cpu! {
        fn without_avx512(model: &Model, features: &[usize], weights: &Pairs) -> [i32; NARROW] {
            let add = |sum, &feature: &usize| widest!(add_row(sum, &model.weights.rows[feature]));
            widest!(dense(weights, &features.iter().fold(model.start, add)))
        }
    }

    #[test]
    fn a_stored_network_plays_as_it_does_in_training_on_every_cpu() {
        let networks = ["general", "general-2"].map(|name| {
            let Ok(Network::General(stored)) =
                spec(&format!("network:network={name}"), &rules(0)).load_network()
            else {
                panic!("`{name}` is of format 1")
            };
            (stored.to_weights(), stored)
        });
        let mut quick_decisions = 0;
        for ((seed, rules), (weights, stored)) in
            (0..150).map(|seed| (seed, rules(seed))).zip(networks.iter().cycle())
        {
            let model = Model::new(stored.clone(), Setting::new(&rules, true, Rival::OwnKind));
            let fitted = Fitted::new(weights, &model.setting);
            watch_game(&rules, seed, Policy::Uniform, &[], &mut |state, legal, evidence, _| {
                let (view, mut activations) = (state.view(&rules, 0), Activations::default());
                activations.sample(&fitted, &view, evidence, legal, 0.0);
                let position = &activations.decisions[0].position;
                let [exact, quick] = [Wanted::PolicyAndValue, Wanted::Favorite].map(|wanted| {
                    let (actions, mut output) =
                        (considered(&view, evidence, legal), PolicyAndValue::default());
                    let mut forecasts = Forecasts::default();
                    forecasts.make(model.setting.summary.as_deref(), &view, evidence, legal, actions);
                    let situation = Situation { view: &view, evidence, legal, forecasts: &forecasts };
                    evaluate(&model, &situation, &Query { actions, wanted }, &mut Vec::new(), &mut output);
                    forecasts.add_head_starts(&view, output.logits_mut());
                    output
                });
                let trained = activations.actions.iter().map(|(choice, action)| (*choice, action.logit));
                assert!(exact.logits.iter().copied().eq(trained));
                assert_eq!((exact.value_logit, exact.favorite()), (position.logit, quick.favorite()));

                let features: Vec<usize> = position.features.iter().collect();
                let add = |sum, &feature: &usize| portable::add_row(sum, &stored.rows[feature]);
                let sum = features.iter().fold(model.start, add);
                if let Some(QuickPolicy { weights, .. }) = &model.quick_policy {
                    assert_eq!(portable::dense(weights, &sum), without_avx512(&model, &features, weights));
                    quick_decisions += 1;
                }
                let is_near_limit = sum.0.iter().any(|unit| unit.unsigned_abs() >= 28_000);
                assert!(!is_near_limit, "seed {seed}");
            });
        }
        assert!(quick_decisions > 1000, "{quick_decisions}");
    }

    #[test]
    fn a_head_whose_sums_could_overflow_has_no_quick_copy() {
        assert!(QuickPolicy::of(&[[0.4; _]; _]).is_some() && QuickPolicy::of(&[[0.6; _]; _]).is_none());
    }
}
