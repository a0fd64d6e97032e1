//! One memory for all the `network` bots at a table, so that each event is heard once.

use super::NetworkBot;
use crate::bots::memory::Onlooker;
use crate::cards::Choice;
use crate::engine::{Event, Legal, View};
use crate::rules::{EffectKind, Rules};

pub(crate) struct CommonMemory(Onlooker);

impl CommonMemory {
    /// `None` if a seat can learn more of another's hand than an onlooker does: from a hand that it has held,
    /// or at two seats from the cards that are left.
    pub fn for_game(rules: &Rules) -> Option<Self> {
        use EffectKind::{Rotate, ShuffleHands, Swap};
        let options = &rules.options;
        let can_become_a_duel =
            rules.players == 2 || options.has_knockouts() || !options.table_changes.is_empty();
        let moves_hands = !rules.with_effects(&[Rotate, ShuffleHands, Swap]).is_empty();
        (!can_become_a_duel && !moves_hands).then(|| Self(Onlooker::new(rules)))
    }

    /// The view may be any seat's.
    #[inline(always)]
    pub fn observe(&mut self, view: &View, event: Event) {
        self.0.observe(view, event);
    }

    /// What the bot would choose with a memory of its own.
    #[inline(always)]
    pub fn choose(&mut self, bot: &mut NetworkBot, view: &View, legal: Legal) -> Choice {
        self.0.memory.without_evidence_on(view.seat, |memory| bot.mind.favorite(view, memory, legal))
    }
}
