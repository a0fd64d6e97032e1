//! The search's beliefs without the search, for a user who wants its worlds.

use super::{Beliefs, Tuning};
use crate::bots::Evidence;
use crate::cards::Scope;
use crate::engine::{Determinizer, Event, State, View};
use crate::random::Stream;
use crate::rules::Rules;

pub(crate) struct Believer {
    beliefs: Beliefs,
    evidence: Evidence,
}

impl Believer {
    pub fn new(rules: &Rules) -> Self {
        Self { beliefs: Beliefs::new(&Tuning::from_fn(|_| None)), evidence: Evidence::new(rules) }
    }

    pub fn observe(&mut self, view: &View, event: Event) {
        self.beliefs.observe(view, &self.evidence.info, event);
        self.evidence.observe_in_any_scope(view, event);
    }

    /// The determinizer must be prepared for `seat`.
    pub fn sample(
        &self,
        determinizer: &Determinizer,
        rules: &Rules,
        seat: usize,
        world: &mut State,
        stream: &mut Stream,
    ) {
        let types = self.beliefs.sample_types(rules, seat, stream);
        determinizer.sample(world, rules, Scope::Full, stream, self.beliefs.chances_to_keep(&types));
    }
}
