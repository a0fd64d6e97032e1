//! The bot `network`, which plays the policy's favorite action with no search.

use super::{Mind, Network};
use crate::bots::memory::Memory;
use crate::bots::{Advice, Context, Never, Strategy};
use crate::cards::Action;
use crate::engine::{Actions, Event, View};
use crate::error::Result;
use crate::rules::Rules;

pub struct NetworkBot {
    pub(super) mind: Mind,
    memory: Memory,
}

impl NetworkBot {
    pub(crate) fn new(network: &Network, never: Never, rules: &Rules) -> Self {
        Self { mind: Mind::new(network, never, rules), memory: Memory::new(rules) }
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

    fn __as_network(&mut self) -> Option<&mut NetworkBot> {
        Some(self)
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
