//! The network and the memories that a search plays by: as they are, and as they become in one imagined game.

use crate::bots::memory::{Memory, Onlooker};
use crate::bots::network::Mind;
use crate::cards::{Choice, Scope};
use crate::engine::{Event, Legal, View};
use crate::rules::Rules;

pub(super) struct Minds {
    pub mind: Mind,
    pub memory: Memory,
    pub imagined: Memory,
    /// What every seat knows, which stands in for the memory of a mirrored opponent.
    public: Onlooker,
    imagined_public: Onlooker,
}

impl Minds {
    pub fn new(mind: Mind, rules: &Rules) -> Self {
        let (memory, public) = (Memory::new(rules), Onlooker::new(rules));
        Self { mind, memory, imagined: memory, public, imagined_public: public }
    }

    pub fn start_game(&mut self, rules: &Rules) {
        self.mind.fit_to(rules);
        [self.memory, self.imagined] = [Memory::new(rules); 2];
        [self.public, self.imagined_public] = [Onlooker::new(rules); 2];
    }

    pub fn observe(&mut self, view: &View, event: Event) {
        self.memory.observe_in_any_scope(view, event);
        if self.mind.is_general() {
            self.public.observe(view, event);
        }
    }

    #[inline(always)]
    pub fn begin_imagining(&mut self, rules: &Rules, scope: Scope, is_mirrored: bool) {
        self.imagined.copy_from(&self.memory, rules.players, scope);
        if is_mirrored {
            self.imagined_public.memory.copy_from(&self.public.memory, rules.players, scope);
        }
    }

    #[inline(never)]
    pub fn imagine_in_public(&mut self, view: &View, event: Event) {
        self.imagined_public.observe(view, event);
    }

    #[inline(never)]
    pub fn mirrored_move(&mut self, view: &View, legal: Legal) -> Choice {
        self.mind.favorite(view, &self.imagined_public.memory, legal)
    }
}
