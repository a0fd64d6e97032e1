//! A small learned network: a policy that rates actions, and an estimate of the chance to win.

mod features;
mod file;
mod layers;
mod roles;

pub(crate) use features::Position;
pub(crate) use layers::{Activity, Head, Network, Sum};

use super::memory::Memory;
use super::{Context, Strategy};
use crate::cards::{Action, Choice};
use crate::engine::{Actions, Event, Legal, View};
use crate::error::Result;
use crate::rules::Rules;
use std::sync::Arc;

impl Network {
    /// Calls `each` with every legal action and its logit.
    #[inline(always)]
    pub fn rate(&self, position: &Position, sum: &Sum, legal: Legal, mut each: impl FnMut(Choice, f32)) {
        for action in legal.choices.iter() {
            let mut with_action = self.adder(*sum);
            position.describe_action(legal, action, &mut with_action);
            each(action, self.run(Head::Policy, &with_action.sum).output);
        }
    }

    /// The first layer's response to the position, which the value and every action share.
    #[inline(always)]
    pub fn perceive(&self, position: &Position, legal: Legal) -> Sum {
        let mut adder = self.adder(Sum::default());
        position.describe(legal, &mut adder);
        adder.sum
    }

    #[inline(always)]
    pub fn favorite(&self, position: &Position, sum: &Sum, legal: Legal) -> Choice {
        let mut best = (f32::NEG_INFINITY, legal.choices.first());
        self.rate(
            position,
            sum,
            legal,
            #[inline(always)]
            |action, logit| {
                best = std::hint::select_unpredictable(logit > best.0, (logit, action), best);
            },
        );
        best.1
    }

    /// The deciding seat's chance to win.
    #[inline(always)]
    pub fn value(&self, sum: &Sum) -> f32 {
        logistic(self.run(Head::Value, sum).output)
    }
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

/// Plays the policy's favorite action, with no search.
pub(super) struct NetworkBot {
    network: Arc<Network>,
    memory: Memory,
}

impl NetworkBot {
    pub fn new(network: Arc<Network>, rules: &Rules) -> Self {
        Self { network, memory: Memory::new(rules) }
    }
}

impl Strategy for NetworkBot {
    fn start_game(&mut self, rules: &Rules, _: usize, _: &mut Context) -> Result<()> {
        self.memory = Memory::new(rules);
        Ok(())
    }

    fn wants_events(&self) -> bool {
        true
    }

    fn observe(&mut self, view: &View, event: Event) {
        self.memory.observe_in_any_scope(view, event);
    }

    fn decide(&mut self, view: &View, legal: Actions, _: &mut Context) -> Result<Action> {
        Ok(legal.action(favorite(&self.network, &self.memory, view, legal.legal)))
    }
}

crate::cpu::for_each_cpu! {
    fn favorite(network: &Network, memory: &Memory, view: &View, legal: Legal) -> Choice {
        view.rules.scope.specialized(
            #[inline(always)]
            |scope| {
                let (view, legal) = (view.within(scope), legal.within(scope));
                let position = Position::new(&view, memory);
                network.favorite(&position, &network.perceive(&position, legal), legal)
            },
        )
    }
}
