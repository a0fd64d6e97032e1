//! The network and the memories that a search plays by: as they are, and as they become in one imagined game.

use crate::bots::memories::Memories;
use crate::bots::memory::{Memory, ONLOOKER};
use crate::bots::network::Mind;
use crate::cards::{Choice, Scope};
use crate::engine::{Event, Legal, View};
use crate::rules::Rules;

pub(super) struct Minds {
    pub mind: Mind,
    pub memory: Memory,
    /// What every seat knows, which stands in for the memory of a mirrored opponent.
    public: Memory,
    pub imagined: Memories,
}

impl Minds {
    pub fn new(mind: Mind, rules: &Rules) -> Self {
        let memory = Memory::new(rules);
        Self { mind, memory, public: memory, imagined: Memories::default() }
    }

    pub fn start_game(&mut self, rules: &Rules) {
        self.mind.fit_to(rules);
        [self.memory, self.public] = [Memory::new(rules); 2];
        self.imagined = Memories::default();
    }

    pub fn observe(&mut self, view: &View, event: Event) {
        self.memory.observe_in_any_scope(view, event);
        self.public.observe_as_onlooker(view, event);
    }

    #[inline(always)]
    pub fn begin_imagining(&mut self, rules: &Rules, scope: Scope, me: usize, is_mirrored: bool) {
        self.imagined.forget_all(rules);
        self.imagined.add(me, &self.memory, rules, scope);
        if is_mirrored {
            self.imagined.add(ONLOOKER, &self.public, rules, scope);
        }
    }

    #[inline(never)]
    pub fn mirrored_move(&mut self, view: &View, legal: Legal) -> Choice {
        self.mind.favorite(view, self.imagined.of(ONLOOKER), legal)
    }
}
