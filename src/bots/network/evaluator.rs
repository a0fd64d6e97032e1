//! The evaluator: a network that is fitted to a rule set, and gives the policy and the value of a position.

use super::output::{PolicyAndValue, Query};
use super::{Network, early, general};
use crate::bots::Evidence;
use crate::bots::{Advice, Never};
use crate::cards::{Choice, Choices};
use crate::engine::{Legal, Mechanic, View};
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

    #[inline(always)]
    fn considered(&self, view: &View, evidence: &Evidence, legal: Legal) -> Choices {
        if let Model::General(_) = self.model {
            general::considered(view, evidence, legal)
        } else {
            legal.choices
        }
    }

    #[inline(always)]
    pub fn favorite(&self, scratch: &mut Scratch, view: &View, evidence: &Evidence, legal: Legal) -> Choice {
        let query = Query {
            legal,
            actions: self.considered(view, evidence, legal),
            only_favorite: true,
            value: false,
        };
        self.answer(scratch, view, evidence, &query).favorite()
    }

    pub fn advise(&self, scratch: &mut Scratch, view: &View, evidence: &Evidence, legal: Legal) -> Advice {
        let (output, actions) = (self.rate(scratch, view, evidence, legal), legal.named_by(view.rules.ranks));
        let probabilities = output.probabilities().map(|(choice, share)| (actions.action(choice), share));
        Advice {
            action: actions.action(output.favorite()),
            probabilities: Some(probabilities.collect()),
            value: Some(output.value()),
        }
    }

    fn rate<'a>(
        &self,
        scratch: &'a mut Scratch,
        view: &View,
        evidence: &Evidence,
        legal: Legal,
    ) -> &'a PolicyAndValue {
        let query = Query {
            legal,
            actions: self.considered(view, evidence, legal),
            only_favorite: false,
            value: true,
        };
        self.answer(scratch, view, evidence, &query)
    }

    #[inline(always)]
    fn answer<'a>(
        &self,
        scratch: &'a mut Scratch,
        view: &View,
        evidence: &Evidence,
        query: &Query,
    ) -> &'a PolicyAndValue {
        let Scratch { sums, output } = scratch;
        output.logits.clear();
        match &self.model {
            Model::Early(model) => early::evaluate(model, view, evidence, query, output),
            Model::General(model) => general::evaluate(model, view, evidence, query, sums, output),
        }
        output
    }
}

/// An evaluator with buffers of its own.
pub(crate) struct OwnedEvaluator {
    pub(super) evaluator: Evaluator,
    pub(super) scratch: Scratch,
}

impl OwnedEvaluator {
    pub fn new(evaluator: Evaluator) -> Self {
        Self { evaluator, scratch: Scratch::default() }
    }

    /// One bot may serve the tables of several variants.
    pub fn fit_to(&mut self, rules: &Rules) {
        let (network, never, options, players) = &*self.evaluator.origin;
        if (*players, options) != (rules.players, &rules.options) {
            self.evaluator = Evaluator::new(network, *never, rules);
        }
    }

    /// The legal choices that it would ever make.
    #[inline(always)]
    pub fn considered(&self, view: &View, evidence: &Evidence, legal: Legal) -> Choices {
        self.evaluator.considered(view, evidence, legal)
    }

    /// Rates the position and each action that it considers.
    pub fn rate(&mut self, view: &View, evidence: &Evidence, legal: Legal) -> &PolicyAndValue {
        self.evaluator.rate(&mut self.scratch, view, evidence, legal)
    }

    #[inline(always)]
    pub fn favorite(&mut self, view: &View, evidence: &Evidence, legal: Legal) -> Choice {
        self.evaluator.favorite(&mut self.scratch, view, evidence, legal)
    }

    pub fn favorite_and_value(&mut self, view: &View, evidence: &Evidence, legal: Legal) -> (Choice, f32) {
        let query = Query {
            legal,
            actions: self.considered(view, evidence, legal),
            only_favorite: true,
            value: true,
        };
        let output = self.evaluator.answer(&mut self.scratch, view, evidence, &query);
        (output.favorite(), output.value())
    }

    pub fn value(&mut self, view: &View, evidence: &Evidence, legal: Legal) -> f32 {
        let query = Query { legal, actions: Choices::NONE, only_favorite: false, value: true };
        self.evaluator.answer(&mut self.scratch, view, evidence, &query).value()
    }
}
