//! The evaluator and the evidence that a search plays by: as it is, and as it becomes in one simulation.

use crate::bots::network::{Evaluator, Scratch};
use crate::bots::{Evidence, EvidenceBySeat};
use crate::cards::{Choice, Scope};
use crate::engine::{Event, Legal, ONLOOKER, View};
use crate::rules::Rules;

pub(super) struct Searcher {
    pub evaluator: Evaluator,
    pub scratch: Scratch,
    pub evidence: Evidence,
    /// What every seat knows, which stands in for the evidence of a mirrored opponent.
    public: Evidence,
    pub simulated: EvidenceBySeat,
}

impl Searcher {
    pub fn new(evaluator: Evaluator, rules: &Rules) -> Self {
        let evidence = Evidence::new(rules);
        Self {
            evaluator,
            scratch: Scratch::default(),
            evidence,
            public: evidence,
            simulated: EvidenceBySeat::default(),
        }
    }

    pub fn start_game(&mut self, rules: &Rules) {
        self.evaluator.fit_to(rules);
        [self.evidence, self.public] = [Evidence::new(rules); 2];
        self.simulated = EvidenceBySeat::default();
    }

    pub fn observe(&mut self, view: &View, event: Event) {
        self.evidence.observe_in_any_scope(view, event);
        self.public.observe_as_onlooker(view, event);
    }

    #[inline(always)]
    pub fn begin_simulation(&mut self, rules: &Rules, scope: Scope, me: usize, is_mirrored: bool) {
        self.simulated.go_on_from(me, &self.evidence, is_mirrored.then_some(&self.public), rules, scope);
    }

    #[inline(never)]
    pub fn mirrored_move(&mut self, view: &View, legal: Legal) -> Choice {
        self.evaluator.favorite(&mut self.scratch, view, self.simulated.of(ONLOOKER), legal)
    }
}
