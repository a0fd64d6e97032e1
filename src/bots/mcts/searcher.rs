//! The evaluator and the information states that a search plays by: as they are, and as they become in one simulation.

use crate::bots::info_state::{InfoState, ONLOOKER};
use crate::bots::info_states::InfoStates;
use crate::bots::network::OwnedEvaluator;
use crate::cards::{Choice, Scope};
use crate::engine::{Event, Legal, View};
use crate::rules::Rules;

pub(super) struct Searcher {
    pub evaluator: OwnedEvaluator,
    pub info: InfoState,
    /// What every seat knows, which stands in for the information state of a mirrored opponent.
    public: InfoState,
    pub simulated: InfoStates,
}

impl Searcher {
    pub fn new(evaluator: OwnedEvaluator, rules: &Rules) -> Self {
        let info = InfoState::new(rules);
        Self { evaluator, info, public: info, simulated: InfoStates::default() }
    }

    pub fn start_game(&mut self, rules: &Rules) {
        self.evaluator.fit_to(rules);
        [self.info, self.public] = [InfoState::new(rules); 2];
        self.simulated = InfoStates::default();
    }

    pub fn observe(&mut self, view: &View, event: Event) {
        self.info.observe_in_any_scope(view, event);
        self.public.observe_as_onlooker(view, event);
    }

    #[inline(always)]
    pub fn begin_simulation(&mut self, rules: &Rules, scope: Scope, me: usize, is_mirrored: bool) {
        self.simulated.forget_all(rules);
        self.simulated.add(me, &self.info, rules, scope);
        if is_mirrored {
            self.simulated.add(ONLOOKER, &self.public, rules, scope);
        }
    }

    #[inline(never)]
    pub fn mirrored_move(&mut self, view: &View, legal: Legal) -> Choice {
        self.evaluator.favorite(view, self.simulated.of(ONLOOKER), legal)
    }
}
