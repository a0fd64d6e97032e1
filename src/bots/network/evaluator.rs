//! The evaluator: a network that is fitted to a rule set, and gives the policy and the value of a position.

use super::general::{self, ActionSums, Player, Setting};
use super::{Network, PolicyAndValue, Wanted, early};
use crate::bots::Never;
use crate::bots::info_state::InfoState;
use crate::cards::{Choice, Choices};
use crate::engine::{Legal, Mechanic, View};
use crate::rules::{Options, Rules};
use std::sync::Arc;

/// A network that is ready for one rule set. It never changes, so seats and threads can share it.
#[derive(Clone)]
pub(crate) enum Evaluator {
    Early(Arc<early::Weights>),
    General(Arc<GeneralEvaluator>),
}

pub(crate) struct GeneralEvaluator {
    draws_by_choice: bool,
    player: Player,
    /// What it is fitted to: the options and the number of seats.
    game: (Options, usize),
}

/// The buffers of one evaluation.
#[derive(Default)]
pub(crate) struct Scratch {
    sums: ActionSums,
    output: PolicyAndValue,
}

impl Evaluator {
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
        Self::General(Arc::new(GeneralEvaluator { draws_by_choice, player, game }))
    }

    #[inline(always)]
    fn considered(&self, view: &View, info: &InfoState, legal: Legal) -> Choices {
        if let Self::General(_) = self { general::considered(view, info, legal) } else { legal.choices }
    }

    #[inline(always)]
    pub fn favorite(&self, scratch: &mut Scratch, view: &View, info: &InfoState, legal: Legal) -> Choice {
        let wanted =
            Wanted { legal, actions: self.considered(view, info, legal), only_favorite: true, value: false };
        self.forward(scratch, view, info, &wanted).favorite()
    }

    #[inline(always)]
    fn forward<'n>(
        &self,
        Scratch { sums, output }: &'n mut Scratch,
        view: &View,
        info: &InfoState,
        wanted: &Wanted,
    ) -> &'n PolicyAndValue {
        output.logits.clear();
        match self {
            Self::Early(weights) => early::forward(weights, view, info, wanted, output),
            Self::General(evaluator) => general::rate(&evaluator.player, view, info, wanted, sums, output),
        }
        output
    }
}

/// An evaluator with buffers of its own.
pub(crate) struct OwnedEvaluator {
    evaluator: Evaluator,
    scratch: Scratch,
}

impl OwnedEvaluator {
    pub fn new(evaluator: Evaluator) -> Self {
        Self { evaluator, scratch: Scratch::default() }
    }

    /// One bot may serve the tables of several variants.
    pub fn fit_to(&mut self, rules: &Rules) {
        if let Evaluator::General(evaluator) = &self.evaluator
            && (evaluator.game.1 != rules.players || evaluator.game.0 != rules.options)
        {
            self.evaluator =
                Evaluator::general(evaluator.player.stored.clone(), evaluator.draws_by_choice, rules);
        }
    }

    /// The legal choices that it would ever make.
    #[inline(always)]
    pub fn considered(&self, view: &View, info: &InfoState, legal: Legal) -> Choices {
        self.evaluator.considered(view, info, legal)
    }

    /// Rates the position and each action that it considers.
    pub fn rate(&mut self, view: &View, info: &InfoState, legal: Legal) -> &PolicyAndValue {
        let wanted =
            Wanted { legal, actions: self.considered(view, info, legal), only_favorite: false, value: true };
        self.evaluator.forward(&mut self.scratch, view, info, &wanted)
    }

    #[inline(always)]
    pub fn favorite(&mut self, view: &View, info: &InfoState, legal: Legal) -> Choice {
        self.evaluator.favorite(&mut self.scratch, view, info, legal)
    }

    pub fn favorite_and_value(&mut self, view: &View, info: &InfoState, legal: Legal) -> (Choice, f32) {
        let wanted =
            Wanted { legal, actions: self.considered(view, info, legal), only_favorite: true, value: true };
        let output = self.evaluator.forward(&mut self.scratch, view, info, &wanted);
        (output.favorite(), output.value())
    }

    pub fn value(&mut self, view: &View, info: &InfoState, legal: Legal) -> f32 {
        let wanted = Wanted { legal, actions: Choices::NONE, only_favorite: false, value: true };
        self.evaluator.forward(&mut self.scratch, view, info, &wanted).value()
    }
}
