//! The bot `network`, which plays the policy's favorite action with no search.

use super::{Evaluator, OwnedEvaluator};
use crate::bots::Evidence;
use crate::bots::{Advice, Context, Strategy};
use crate::cards::Action;
use crate::engine::{Actions, Event, View};
use crate::error::Result;
use crate::rules::Rules;

pub(crate) struct NetworkBot {
    evaluator: OwnedEvaluator,
    evidence: Evidence,
}

impl NetworkBot {
    pub fn new(evaluator: Evaluator, rules: &Rules) -> Self {
        Self { evaluator: OwnedEvaluator::new(evaluator), evidence: Evidence::new(rules) }
    }
}

impl Strategy for NetworkBot {
    fn start_game(&mut self, rules: &Rules, _: usize, _: &mut Context) -> Result<()> {
        self.evaluator.fit_to(rules);
        self.evidence = Evidence::new(rules);
        Ok(())
    }

    fn wants_events(&self) -> bool {
        true
    }

    fn observe(&mut self, view: &View, event: Event) {
        self.evidence.observe_in_any_scope(view, event);
    }

    fn decide(&mut self, view: &View, legal: Actions, _: &mut Context) -> Result<Action> {
        Ok(legal.action(self.evaluator.favorite(view, &self.evidence, legal.legal)))
    }

    fn advise(&mut self, view: &View, legal: Actions, _: &mut Context) -> Result<Advice> {
        Ok(self.evaluator.evaluator.advise(&mut self.evaluator.scratch, view, &self.evidence, legal.legal))
    }
}
