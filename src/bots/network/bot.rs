//! The bot `network`, which plays the policy's favorite action with no search.

use super::{Evaluator, OwnedEvaluator};
use crate::bots::info_state::InfoState;
use crate::bots::{Advice, Context, Strategy};
use crate::cards::Action;
use crate::engine::{Actions, Event, View};
use crate::error::Result;
use crate::rules::Rules;

pub(crate) struct NetworkBot {
    evaluator: OwnedEvaluator,
    info: InfoState,
}

impl NetworkBot {
    pub fn new(evaluator: Evaluator, rules: &Rules) -> Self {
        Self { evaluator: OwnedEvaluator::new(evaluator), info: InfoState::new(rules) }
    }
}

impl Strategy for NetworkBot {
    fn start_game(&mut self, rules: &Rules, _: usize, _: &mut Context) -> Result<()> {
        self.evaluator.fit_to(rules);
        self.info = InfoState::new(rules);
        Ok(())
    }

    fn wants_events(&self) -> bool {
        true
    }

    fn observe(&mut self, view: &View, event: Event) {
        self.info.observe_in_any_scope(view, event);
    }

    fn decide(&mut self, view: &View, legal: Actions, _: &mut Context) -> Result<Action> {
        Ok(legal.action(self.evaluator.favorite(view, &self.info, legal.legal)))
    }

    fn advise(&mut self, view: &View, legal: Actions, _: &mut Context) -> Result<Advice> {
        let output = self.evaluator.rate(view, &self.info, legal.legal);
        Ok(Advice {
            action: legal.action(output.favorite()),
            probabilities: Some(
                output.probabilities().map(|(choice, share)| (legal.action(choice), share)).collect(),
            ),
            value: Some(output.value()),
        })
    }
}
