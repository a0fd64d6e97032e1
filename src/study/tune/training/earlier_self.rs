//! A rival that plays an earlier state of the network, before its weights are rounded for a file.

use crate::bots::memory::Memory;
use crate::bots::network::favorite;
use crate::bots::network::general::{Description, Fitted, Thoughts, considered, think};
use crate::bots::{Context, Strategy};
use crate::cards::Action;
use crate::engine::{Actions, Event, View};
use crate::error::Result;
use crate::rules::Rules;

pub(super) struct EarlierSelf {
    network: Fitted,
    memory: Memory,
    description: Description,
    thoughts: Thoughts,
}

impl EarlierSelf {
    /// It plays only under the rules that `network` is fitted to.
    pub fn new(network: Fitted, rules: &Rules) -> Self {
        Self {
            network,
            memory: Memory::new(rules),
            description: Description::default(),
            thoughts: Thoughts::default(),
        }
    }
}

impl Strategy for EarlierSelf {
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
        let choices = considered(view, &self.memory, legal.legal);
        self.description.fill(&self.network.setting, view, &self.memory, legal.legal, choices);
        self.thoughts.clear();
        think(&self.network, &self.description, &mut self.thoughts);
        Ok(legal.action(favorite(self.thoughts.actions.iter().map(|action| (action.choice, action.logit)))))
    }
}
