//! The bot `network`, which plays the policy's favorite action with no search.

use super::{Mind, Rater};
use crate::bots::memory::Memory;
use crate::bots::{Advice, Context, Strategy};
use crate::cards::Action;
use crate::engine::{Actions, Event, View};
use crate::error::Result;
use crate::rules::Rules;

pub(crate) struct NetworkBot {
    mind: Mind,
    memory: Memory,
}

impl NetworkBot {
    pub fn new(rater: Rater, rules: &Rules) -> Self {
        Self { mind: Mind::new(rater), memory: Memory::new(rules) }
    }
}

impl Strategy for NetworkBot {
    fn start_game(&mut self, rules: &Rules, _: usize, _: &mut Context) -> Result<()> {
        self.mind.fit_to(rules);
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
        Ok(legal.action(self.mind.favorite(view, &self.memory, legal.legal)))
    }

    fn advise(&mut self, view: &View, legal: Actions, _: &mut Context) -> Result<Advice> {
        let opinion = self.mind.rate(view, &self.memory, legal.legal);
        Ok(Advice {
            action: legal.action(opinion.favorite()),
            probabilities: Some(
                opinion.probabilities().map(|(choice, share)| (legal.action(choice), share)).collect(),
            ),
            value: Some(opinion.value()),
        })
    }
}
