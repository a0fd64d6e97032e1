//! The evaluator: a network that is fitted to a rule set, and gives the policy and the value of a position.

use super::forecasts::Forecasts;
use super::general::{Goal, Rival, Situation};
use super::output::{PolicyAndValue, Query, Wanted};
use super::{Network, early, general};
use crate::bots::trial::Summary;
use crate::bots::{Advice, Evidence, Never};
use crate::cards::{Choice, Choices};
use crate::engine::{Legal, Mechanic, Phase, View};
use crate::random::mix;
use crate::rules::{Options, Rules};
use std::sync::Arc;

/// From this turn of a round on, a network of format 3 adds ever more noise to its logits. With no card left to draw,
/// a table of networks could otherwise repeat the same moves for ever.
const RESTLESS: u32 = 1000;

/// It never changes, so seats and threads can share it.
#[derive(Clone)]
pub(crate) struct Evaluator {
    model: Model,
    summary: Option<Arc<Summary>>,
    pub goal: Goal,
    restless_from: u32,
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
    forecasts: Forecasts,
    output: PolicyAndValue,
}

impl Evaluator {
    pub fn new(network: &Network, never: Never, rules: &Rules) -> Self {
        let (format, model) = match network.clone() {
            Network::Early(weights) => (1, Model::Early(early::Model::new(weights, rules).into())),
            Network::General(weights) => {
                let setting =
                    general::Setting::new(rules, !never.has(Mechanic::DrawByChoice), Rival::OwnKind);
                (weights.format, Model::General(general::Model::new(weights, setting).into()))
            }
        };
        let (goal, restless_from) =
            if format < 3 { (Goal::Points, u32::MAX) } else { (Goal::Match, RESTLESS) };
        Self {
            model,
            summary: Summary::of(rules),
            goal,
            restless_from,
            origin: Arc::new((network.clone(), never, rules.options.clone(), rules.players)),
        }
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
            // Playing each card that it draws can be part of a cycle too.
            _ if evidence.turns > self.restless_from && legal.phase == Phase::Drawn => legal.choices,
            Model::General(_) => general::considered(view, evidence, legal),
        }
    }

    #[inline(always)]
    pub fn evaluate<'a>(
        &self,
        wanted: Wanted,
        Scratch { sums, forecasts, output }: &'a mut Scratch,
        view: &View,
        evidence: &Evidence,
        legal: Legal,
    ) -> &'a PolicyAndValue {
        let actions =
            if wanted == Wanted::Value { Choices::NONE } else { self.considered(view, evidence, legal) };
        forecasts.make(self.summary.as_deref(), view, evidence, legal, actions);
        let has_head_starts = forecasts.give_head_starts(view) || evidence.turns > self.restless_from;
        // The quick way finds the favorite without the head starts.
        let query = &Query { actions, wanted: if has_head_starts { Wanted::PolicyAndValue } else { wanted } };
        output.logits.clear();
        match &self.model {
            Model::General(model) => {
                general::evaluate(model, &Situation { view, evidence, legal, forecasts }, query, sums, output)
            }
            // Format 1 has no features for what only a script asks.
            Model::Early(model) if legal.phase.is_scripted() => {
                early::evaluate(
                    model,
                    view,
                    evidence,
                    Legal::NONE,
                    &Query { actions: Choices::NONE, ..*query },
                    output,
                );
                output.logits.extend(actions.iter().map(|choice| (choice, 0.0)));
            }
            Model::Early(model) => early::evaluate(model, view, evidence, legal, query, output),
        }
        if has_head_starts {
            forecasts.add_head_starts(view, output.logits_mut());
            add_noise(view, evidence.turns.saturating_sub(self.restless_from), output);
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
            value: Some(self.goal.chance_to_win(view, output.value())),
        }
    }
}

/// A network draws no random numbers, so the turn's number stands for one.
fn add_noise(view: &View, restless_turns: u32, output: &mut PolicyAndValue) {
    for (choice, logit) in output.logits_mut() {
        let unit = (mix(u64::from(view.turns()) << 8 | u64::from(choice.index())) >> 48) as f32 / 65536.0;
        *logit += restless_turns as f32 / 50.0 * unit;
    }
}
