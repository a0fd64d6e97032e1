//! The forward pass of training, in floats. It keeps all that the way back needs.

use super::considered;
use super::features::Features;
use super::layers::{Head, Heads, Sum, WIDE, Weights, run_head, sum_of};
use super::position::Position;
use super::setting::Setting;
use crate::bots::Evidence;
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
    pub position: Rated<64>,
    pub seat: usize,
    /// The places in `Activations::actions` of its actions, and of the one that was taken.
    pub actions: Range<usize>,
    pub chosen: usize,
}

#[derive(Default)]
pub(crate) struct Activations {
    pub decisions: Vec<Decision>,
    pub actions: Vec<(Choice, Rated<32>)>,
    /// The policy: one for each action.
    pub chances: Vec<f32>,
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
        self.actions.extend(considered(view, evidence, legal).iter().map(|choice| (choice, Rated::NONE)));
        decision.actions.end = self.actions.len();
        let actions = &mut self.actions[first..];
        describe(network.setting, view, evidence, legal, &mut decision.position, actions);
        forward(network, &mut decision.position, actions);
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
    fn describe(setting: &Setting, view: &View, evidence: &Evidence, legal: Legal, rated: &mut Rated<64>, actions: &mut [(Choice, Rated<32>)]) {
        (if crate::cpu::is_old_processor!() { Scope::Full } else { view.rules.scope }).specialized(
            #[inline(always)]
            |scope| {
                let (view, legal) = (view.within(scope), legal.within(scope));
                let position = Position::new(&view, evidence, &setting.deck);
                position.describe(legal, rated.features.rewrite()).close();
                let plain_colors = position.colors_after_plain_card();
                for (choice, action) in actions {
                    position.describe_action(legal, *choice, &plain_colors, action.features.rewrite()).close();
                }
            },
        )
    }
}

crate::cpu::for_each_vector_width! {
    fn forward(network: &Fitted, position: &mut Rated<64>, actions: &mut [(Choice, Rated<32>)]) {
        let sum = position.run(network.weights.rows(), network.start, &network.heads.value);
        for (_, action) in actions {
            action.run(network.weights.rows(), sum, &network.heads.policy);
        }
    }
}
