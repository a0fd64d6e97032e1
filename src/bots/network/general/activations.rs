//! The forward pass of training, in floats. It keeps all that the way back needs.

use super::features::Features;
use super::layers::{Head, Heads, Sum, WIDE, Weights, run_head, sum_of};
use super::{Setting, Situation, considered};
use crate::bots::Evidence;
use crate::bots::network::forecasts::Forecasts;
use crate::bots::network::numbers::{NARROW, rectified, softmax};
use crate::cards::{Choice, Scope};
use crate::engine::{Legal, View};
use std::ops::{Deref, Range};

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

/// A list that keeps its items when it is cleared, since making a large one anew takes about as long as filling it in.
pub(crate) struct Reused<T> {
    items: Vec<T>,
    len: usize,
}

impl<T> Default for Reused<T> {
    fn default() -> Self {
        Self { items: Vec::new(), len: 0 }
    }
}

impl<T> Reused<T> {
    /// The new items hold anything.
    #[inline(always)]
    fn grow(&mut self, by: usize, blank: impl Fn() -> T) -> &mut [T] {
        self.len += by;
        if self.len > self.items.len() {
            self.items.resize_with(self.len, blank);
        }
        &mut self.items[self.len - by..self.len]
    }
}

impl<T> Deref for Reused<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

#[derive(Default)]
pub(crate) struct Activations {
    pub decisions: Reused<Decision>,
    pub actions: Reused<(Choice, Rated<64>)>,
    /// The policy: one for each action.
    pub chances: Vec<f32>,
    forecasts: Forecasts,
}

impl Activations {
    pub fn clear(&mut self) {
        (self.decisions.len, self.actions.len) = (0, 0);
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
        let (first, considered) = (self.actions.len(), considered(view, evidence, legal));
        self.forecasts.make(network.setting.summary.as_deref(), view, evidence, legal, considered);
        let blank = || Decision { position: Rated::NONE, seat: 0, actions: 0..0, chosen: 0 };
        let decision = &mut self.decisions.grow(1, blank)[0];
        let actions = self.actions.grow(considered.count(), || (Choice::PASS, Rated::NONE));
        (decision.seat, decision.actions, decision.chosen) = (view.seat, first..first + actions.len(), first);
        actions.iter_mut().zip(considered.iter()).for_each(|(action, choice)| action.0 = choice);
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
