//! The evaluator: a network that is fitted to a rule set, and gives the policy and the value of a position.

use super::output::{PolicyAndValue, Query, Wanted};
use super::{Network, early, general};
use crate::bots::script_choices::rate;
use crate::bots::{Advice, Evidence, Never};
use crate::cards::{Choice, Choices};
use crate::engine::{Legal, Mechanic, View};
use crate::random::mix;
use crate::rules::{Options, Rules};
use std::sync::Arc;

/// It never changes, so seats and threads can share it.
#[derive(Clone)]
pub(crate) struct Evaluator {
    model: Model,
    /// What it is made from: a network, what is kept from it, the options and the number of seats.
    origin: Arc<(Network, Never, Options, usize)>,
}

#[derive(Clone)]
enum Model {
    Early(Arc<early::Model>),
    General(Arc<general::Model>),
}

/// The buffers of one evaluation.
#[derive(Default)]
pub(crate) struct Scratch {
    sums: Vec<general::WideSteps>,
    output: PolicyAndValue,
}

impl Evaluator {
    pub fn new(network: &Network, never: Never, rules: &Rules) -> Self {
        let model = match network.clone() {
            Network::Early(weights) => Model::Early(early::Model::new(weights, rules).into()),
            Network::General(weights) => {
                let setting = general::Setting::new(rules, !never.has(Mechanic::DrawByChoice));
                Model::General(general::Model::new(weights, setting).into())
            }
        };
        Self { model, origin: Arc::new((network.clone(), never, rules.options.clone(), rules.players)) }
    }

    /// One bot may serve the tables of several variants.
    pub fn fit_to(&mut self, rules: &Rules) {
        let (network, never, options, players) = &*self.origin;
        if (*players, options) != (rules.players, &rules.options) {
            *self = Self::new(network, *never, rules);
        }
    }

    /// The legal choices that it would ever make.
    #[inline(always)]
    pub fn considered(&self, view: &View, evidence: &Evidence, legal: Legal) -> Choices {
        match self.model {
            Model::Early(_) => legal.choices,
            Model::General(_) => general::considered(view, evidence, legal),
        }
    }

    #[inline(always)]
    pub fn evaluate<'a>(
        &self,
        wanted: Wanted,
        Scratch { sums, output }: &'a mut Scratch,
        view: &View,
        evidence: &Evidence,
        legal: Legal,
    ) -> &'a PolicyAndValue {
        let actions =
            if wanted == Wanted::Value { Choices::NONE } else { self.considered(view, evidence, legal) };
        let mut query = Query { legal, actions, wanted };
        // A network has no features for what only a script asks, and so gives just its value.
        if legal.phase.is_scripted() {
            query = Query { legal: Legal::NONE, actions: Choices::NONE, wanted: Wanted::Value };
        }
        let query = &query;
        output.logits.clear();
        match &self.model {
            Model::Early(model) => early::evaluate(model, view, evidence, query, output),
            Model::General(model) => general::evaluate(model, view, evidence, query, sums, output),
        }
        if legal.phase.is_scripted() {
            output
                .logits
                .extend(actions.iter().map(|choice| (choice, logit_by_rule_of_thumb(view, legal, choice))));
        }
        output
    }

    #[inline(always)]
    pub fn favorite(&self, scratch: &mut Scratch, view: &View, evidence: &Evidence, legal: Legal) -> Choice {
        self.evaluate(Wanted::Favorite, scratch, view, evidence, legal).favorite()
    }

    pub fn advise(&self, scratch: &mut Scratch, view: &View, evidence: &Evidence, legal: Legal) -> Advice {
        let output = self.evaluate(Wanted::PolicyAndValue, scratch, view, evidence, legal);
        let actions = legal.named_by(view.rules.ranks);
        let probabilities = output.probabilities().map(|(choice, share)| (actions.action(choice), share));
        Advice {
            action: actions.action(output.favorite()),
            probabilities: Some(probabilities.collect()),
            value: Some(output.value()),
        }
    }
}

/// A network draws no random numbers, so the position itself breaks ties.
#[inline(never)]
fn logit_by_rule_of_thumb(view: &View, legal: Legal, choice: Choice) -> f32 {
    let counts = [view.turns() as usize, view.draw_pile_size(), view.seat, choice.index().into()];
    let hash = counts.into_iter().fold(0, |hash, count| mix(hash ^ count as u64));
    rate(view, legal, choice) as f32 + (hash >> 58) as f32 / 128.0
}
