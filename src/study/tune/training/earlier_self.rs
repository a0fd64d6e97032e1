//! A rival that plays an earlier state of the network, before its weights are rounded for a file.

use crate::bots::info_state::InfoState;
use crate::bots::network::favorite;
use crate::bots::network::general::{Activations, Description, Fitted, considered, forward};
use crate::bots::{Context, Strategy};
use crate::cards::Action;
use crate::engine::{Actions, Event, View};
use crate::error::Result;
use crate::rules::Rules;

pub(super) struct EarlierSelf {
    network: Fitted,
    info: InfoState,
    description: Description,
    activations: Activations,
}

impl EarlierSelf {
    /// It plays only under the rules that `network` is fitted to.
    pub fn new(network: Fitted, rules: &Rules) -> Self {
        Self {
            network,
            info: InfoState::new(rules),
            description: Description::default(),
            activations: Activations::default(),
        }
    }
}

impl Strategy for EarlierSelf {
    fn start_game(&mut self, rules: &Rules, _: usize, _: &mut Context) -> Result<()> {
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
        let choices = considered(view, &self.info, legal.legal);
        self.description.fill(&self.network.setting, view, &self.info, legal.legal, choices);
        self.activations.clear();
        forward(&self.network, &self.description, &mut self.activations);
        Ok(legal
            .action(favorite(self.activations.actions.iter().map(|action| (action.choice, action.logit)))))
    }
}
