//! The forward pass of training, in floats. It keeps all that the way back needs.

use super::features::Features;
use super::layers::{Head, Heads, Sum, WIDE, Weights, run_head, sum_of};
use super::{Setting, Situation, considered};
use crate::bots::Evidence;
use crate::bots::network::forecasts::Forecasts;
use crate::bots::network::numbers::{NARROW, rectified, softmax};
use crate::cards::{Choice, Scope};
use crate::engine::{Legal, View};
use std::ops::Range;

/// A network in training, with the rules worked into it.
pub(crate) struct Fitted<'a> {
    weights: &'a Weights,
    pub setting: &'a Setting,
    /// The wide layer's response to the rules.
    start: Sum,
    pub heads: Heads,
}

impl<'a> Fitted<'a> {
    pub fn new(weights: &'a Weights, setting: &'a Setting) -> Self {
        let heads = Heads::for_traits(weights.heads(), setting.traits);
        Self { start: sum_of(weights.rows(), [0.0; WIDE], &setting.features), weights, setting, heads }
    }
}

/// A position or an action, and what a head made of it.
#[repr(C, align(64))]
pub(crate) struct Rated<const ROOM: usize> {
    pub wide: Sum,
    pub narrow: [f32; NARROW],
    pub features: Features<ROOM>,
    pub logit: f32,
}

impl<const ROOM: usize> Rated<ROOM> {
    const NONE: Self = Self { wide: [0.0; _], narrow: [0.0; _], features: Features::NONE, logit: 0.0 };

    /// Adds its features' rows to `start`, and returns that sum.
    #[inline(always)]
    fn run(&mut self, rows: &[Sum], start: Sum, head: &Head) -> Sum {
        let sum = sum_of(rows, start, &self.features);
        self.wide = rectified(sum);
        self.logit = run_head(head, &self.wide, &mut self.narrow);
        sum
    }
}

pub(crate) struct Decision {
    pub position: Rated<128>,
    pub seat: usize,
    /// The places in `Activations::actions` of its actions, and of the one that was taken.
    pub actions: Range<usize>,
    pub chosen: usize,
}

#[derive(Default)]
pub(crate) struct Activations {
    pub decisions: Vec<Decision>,
    pub actions: Vec<(Choice, Rated<64>)>,
    /// The policy: one for each action.
    pub chances: Vec<f32>,
    forecasts: Forecasts,
}

impl Activations {
    pub fn clear(&mut self) {
        self.decisions.clear();
        self.actions.clear();
        self.chances.clear();
    }

    /// Adds a decision, and takes the action at this quantile of the policy.
    pub fn sample(
        &mut self,
        network: &Fitted,
        view: &View,
        evidence: &Evidence,
        legal: Legal,
        mut quantile: f32,
    ) -> Choice {
        let first = self.actions.len();
        let decision =
            Decision { position: Rated::NONE, seat: view.seat, actions: first..first, chosen: first };
        let decision = self.decisions.push_mut(decision);
        let considered = considered(view, evidence, legal);
        self.forecasts.make(network.setting.summary.as_deref(), view, evidence, legal, considered);
        self.actions.extend(considered.iter().map(|choice| (choice, Rated::NONE)));
        decision.actions.end = self.actions.len();
        let actions = &mut self.actions[first..];
        let situation = Situation { view, evidence, legal, forecasts: &self.forecasts };
        describe(network.setting, &situation, &mut decision.position, actions);
        forward(network, &mut decision.position, actions);
        self.forecasts
            .add_head_starts(view, actions.iter_mut().map(|(choice, action)| (*choice, &mut action.logit)));
        self.chances.extend(actions.iter().map(|(_, action)| action.logit));
        softmax(&mut self.chances[first..]);
        for chance in &self.chances[first..self.chances.len() - 1] {
            quantile -= chance;
            decision.chosen += usize::from(quantile > 0.0);
        }
        self.actions[decision.chosen].0
    }
}

crate::cpu::for_each_cpu! {
    fn describe(setting: &Setting, situation: &Situation, rated: &mut Rated<128>, actions: &mut [(Choice, Rated<64>)]) {
        (if crate::cpu::is_old_processor!() { Scope::Full } else { situation.view.rules.scope }).specialized(
            #[inline(always)]
            |scope| {
                setting.describe(
                    *situation,
                    scope,
                    #[inline(always)]
                    |description| {
                        rated.features.rewrite(#[inline(always)] |listing| description.of_position(listing));
                        for (choice, action) in actions {
                            action.features.rewrite(#[inline(always)] |listing| description.of_action(*choice, listing));
                        }
                    },
                )
            },
        )
    }
}

crate::cpu::for_each_vector_width! {
    fn forward(network: &Fitted, position: &mut Rated<128>, actions: &mut [(Choice, Rated<64>)]) {
        let sum = position.run(network.weights.rows(), network.start, &network.heads.value);
        for (_, action) in actions {
            action.run(network.weights.rows(), sum, &network.heads.policy);
        }
    }
}
