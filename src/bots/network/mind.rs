//! A network at work: fitted to a rule set, and asked about positions.

use super::general::{self, ActionSums, Player, Setting};
use super::{Network, Opinion, Wanted, early};
use crate::bots::Never;
use crate::bots::memory::Memory;
use crate::cards::{Choice, Choices};
use crate::engine::{Legal, Mechanic, View};
use crate::rules::{Options, Rules};
use std::sync::Arc;

/// A network that is ready for one rule set. It never changes, so seats and threads can share it.
#[derive(Clone)]
pub(crate) enum Rater {
    Early(Arc<early::Weights>),
    General(Arc<GeneralRater>),
}

pub(crate) struct GeneralRater {
    draws_by_choice: bool,
    player: Player,
    /// What it is fitted to: the options and the number of seats.
    game: (Options, usize),
}

/// The room that a rater thinks in.
#[derive(Default)]
pub(crate) struct Notepad {
    sums: ActionSums,
    opinion: Opinion,
}

impl Rater {
    pub fn new(network: &Network, never: Never, rules: &Rules) -> Self {
        match network {
            Network::Early(weights) => Self::Early(weights.clone()),
            Network::General(stored) => {
                Self::general(stored.clone(), !never.has(Mechanic::DrawByChoice), rules)
            }
        }
    }

    fn general(stored: Arc<general::Stored>, draws_by_choice: bool, rules: &Rules) -> Self {
        let player = Player::new(stored, Setting::new(rules, draws_by_choice));
        let game = (rules.options.clone(), rules.players);
        Self::General(Arc::new(GeneralRater { draws_by_choice, player, game }))
    }

    #[inline(always)]
    fn considered(&self, view: &View, memory: &Memory, legal: Legal) -> Choices {
        if let Self::General(_) = self { general::considered(view, memory, legal) } else { legal.choices }
    }

    #[inline(always)]
    pub fn favorite(&self, notepad: &mut Notepad, view: &View, memory: &Memory, legal: Legal) -> Choice {
        let wanted = Wanted {
            legal,
            actions: self.considered(view, memory, legal),
            only_favorite: true,
            value: false,
        };
        self.think(notepad, view, memory, &wanted).favorite()
    }

    #[inline(always)]
    fn think<'n>(
        &self,
        Notepad { sums, opinion }: &'n mut Notepad,
        view: &View,
        memory: &Memory,
        wanted: &Wanted,
    ) -> &'n Opinion {
        opinion.logits.clear();
        match self {
            Self::Early(weights) => early::think(weights, view, memory, wanted, opinion),
            Self::General(rater) => general::rate(&rater.player, view, memory, wanted, sums, opinion),
        }
        opinion
    }
}

/// A rater with a notepad of its own.
pub(crate) struct Mind {
    rater: Rater,
    notepad: Notepad,
}

impl Mind {
    pub fn new(rater: Rater) -> Self {
        Self { rater, notepad: Notepad::default() }
    }

    /// One bot may serve the tables of several variants.
    pub fn fit_to(&mut self, rules: &Rules) {
        if let Rater::General(rater) = &self.rater
            && (rater.game.1 != rules.players || rater.game.0 != rules.options)
        {
            self.rater = Rater::general(rater.player.stored.clone(), rater.draws_by_choice, rules);
        }
    }

    /// The legal choices that it would ever make.
    #[inline(always)]
    pub fn considered(&self, view: &View, memory: &Memory, legal: Legal) -> Choices {
        self.rater.considered(view, memory, legal)
    }

    /// Rates the position and each action that it considers.
    pub fn rate(&mut self, view: &View, memory: &Memory, legal: Legal) -> &Opinion {
        let wanted = Wanted {
            legal,
            actions: self.considered(view, memory, legal),
            only_favorite: false,
            value: true,
        };
        self.rater.think(&mut self.notepad, view, memory, &wanted)
    }

    #[inline(always)]
    pub fn favorite(&mut self, view: &View, memory: &Memory, legal: Legal) -> Choice {
        self.rater.favorite(&mut self.notepad, view, memory, legal)
    }

    pub fn favorite_and_value(&mut self, view: &View, memory: &Memory, legal: Legal) -> (Choice, f32) {
        let wanted =
            Wanted { legal, actions: self.considered(view, memory, legal), only_favorite: true, value: true };
        let opinion = self.rater.think(&mut self.notepad, view, memory, &wanted);
        (opinion.favorite(), opinion.value())
    }

    pub fn value(&mut self, view: &View, memory: &Memory, legal: Legal) -> f32 {
        let wanted = Wanted { legal, actions: Choices::NONE, only_favorite: false, value: true };
        self.rater.think(&mut self.notepad, view, memory, &wanted).value()
    }
}
