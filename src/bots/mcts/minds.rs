//! The network and the memories that a search plays by: as they are, and as they become in one imagined game.

use crate::bots::memory::Memory;
use crate::bots::network::Mind;
use crate::cards::{Choice, Hand, Scope};
use crate::engine::{Event, Legal, View};
use crate::rules::Rules;

pub(super) struct Minds {
    pub mind: Mind,
    pub memory: Memory,
    pub imagined: Memory,
    /// What every seat knows, which stands in for the memory of a mirrored opponent.
    public: Memory,
    imagined_public: Memory,
}

impl Minds {
    pub fn new(mind: Mind, rules: &Rules) -> Self {
        let memory = Memory::new(rules);
        Self { mind, memory, imagined: memory, public: memory, imagined_public: memory }
    }

    pub fn start_game(&mut self, rules: &Rules) {
        self.mind.fit_to(rules);
        [self.memory, self.imagined, self.public, self.imagined_public] = [Memory::new(rules); 4];
    }

    pub fn observe(&mut self, view: &View, event: Event) {
        self.memory.observe_in_any_scope(view, event);
        look_on(&mut self.public, view, event);
    }

    #[inline(always)]
    pub fn begin_imagining(&mut self, rules: &Rules, scope: Scope, is_mirrored: bool) {
        self.imagined.copy_from(&self.memory, rules.players, scope);
        if is_mirrored {
            self.imagined_public.copy_from(&self.public, rules.players, scope);
        }
    }

    #[inline(always)]
    pub fn imagine_in_public(&mut self, view: &View, event: Event) {
        look_on(&mut self.imagined_public, view, event);
    }

    #[inline(never)]
    pub fn mirrored_move(&mut self, view: &View, legal: Legal) -> Choice {
        self.mind.rate(view, &self.imagined_public, legal).favorite()
    }
}

#[inline(never)]
fn look_on(memory: &mut Memory, view: &View, event: Event) {
    let (mut view, no_cards) = (*view, Hand::empty(view.rules.ranks));
    (view.seat, view.hand) = (Memory::ONLOOKER, &no_cards);
    memory.observe_in_any_scope(&view, event.seen_by(Memory::ONLOOKER));
}
