//! Information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012), guided by a network.
//!
//! At the root, the actions race on common random numbers: the same determinizations and the same draws.
//! The determinizations follow a belief about each seat's hand and opponent type.
//! Below the root lies a tree keyed by what the searcher observes.

mod belief;
mod belief_update;
mod beliefs;
mod believer;
mod likelihoods;
mod race;
mod searcher;
mod simulation;
mod tree;
mod tuning;

use super::greedy::{Greedy, Weights};
use super::network::{Evaluator, Wanted};
use super::{Advice, Context, Never, Strategy};
use crate::cards::{Action, Choice};
use crate::engine::{Actions, Determinizer, Event, Host, Legal, State, View};
use crate::error::Result;
use crate::rules::Rules;
pub(crate) use beliefs::Beliefs;
pub(crate) use believer::Believer;
use race::Race;
use searcher::Searcher;
use simulation::{CommonRandomNumbers, Guide, Simulation};
use tree::Tree;
pub(crate) use tuning::Tuning;

pub(crate) struct Mcts {
    tuning: Tuning,
    never: Never,
    model: Greedy,
    searcher: Searcher,
    beliefs: Beliefs,
    /// That of the last decision.
    race: Race,
    // Kept between decisions only so that a warm search allocates nothing.
    determinizer: Determinizer,
    world: State,
    game: State,
    tree: Tree,
}

impl Mcts {
    pub fn new(tuning: Tuning, evaluator: Evaluator, never: Never, rules: &Rules) -> Self {
        let model = Greedy::new(&Weights::from_fn(|_| None), rules);
        let searcher = Searcher::new(evaluator, rules);
        let (determinizer, world, game, tree) =
            (Determinizer::new(), State::new(), State::new(), Tree::default());
        let (beliefs, race) = (Beliefs::new(&tuning), Race::new());
        Self { tuning, never, model, searcher, beliefs, race, determinizer, world, game, tree }
    }

    /// Returns the chosen action and how many turns were simulated.
    #[inline(always)]
    pub fn search<const FULL: bool>(
        &mut self,
        view: &View,
        legal: Legal,
        context: &mut Context,
    ) -> (Choice, u64) {
        let (scope, mut race) = (Simulation::<FULL>::SCOPE, Race::new());
        let Searcher { evaluator, scratch, evidence, .. } = &mut self.searcher;
        let output = evaluator.evaluate(Wanted::PolicyAndValue, scratch, view, evidence, legal);
        output.logits.iter().for_each(|&(action, logit)| race.enter(action, logit));
        let (rules, tuning) = (view.rules, &self.tuning);
        let guide = Guide { rules, tuning, model: &self.model, never: self.never, me: view.seat };
        self.determinizer.prepare(view, legal, &self.searcher.evidence.info);
        self.tree.clear();
        let (mut budget, mut turns) = (tuning.iterations as usize, 0);
        while (2..=budget).contains(&race.len()) && !context.is_cancelled() {
            budget -= race.len();
            let (beliefs, stream) = (&self.beliefs, &mut *context.stream);
            let types = beliefs.sample_types(rules, view.seat, stream);
            self.determinizer.sample(&mut self.world, rules, scope, stream, beliefs.chances_to_keep(&types));
            let common = CommonRandomNumbers::new(&guide, types, stream.next_u64());
            let mut values = [0.0; race::LANES];
            for (lane, value) in values.iter_mut().enumerate().take(race.len()) {
                self.game.copy_from(&self.world, rules, scope);
                let simulation = Simulation::<FULL>::new(
                    &guide,
                    &mut self.tree,
                    &mut self.searcher,
                    race.action(lane),
                    common.clone(),
                    context.cancel,
                );
                *value = simulation.run(&mut self.game);
                turns += u64::from(self.game.public.turns - view.turns());
            }
            race.add_round(&values, tuning);
        }
        self.race = race;
        (self.race.action(self.race.leader(tuning)), turns)
    }
}

crate::cpu::for_each_cpu! {
    pub(crate) fn search(mcts: &mut Mcts, view: &View, legal: Legal, context: &mut Context) -> (Choice, u64) {
        if crate::cpu::is_old_processor!() || view.rules.scope.is_full() {
            mcts.search::<true>(view, legal, context)
        } else {
            mcts.search::<false>(view, legal, context)
        }
    }
}

impl Strategy for Mcts {
    fn start_game(&mut self, rules: &Rules, _: usize, _: &mut Context) -> Result<()> {
        self.model = Greedy::new(&Weights::from_fn(|_| None), rules);
        self.searcher.start_game(rules);
        self.beliefs = Beliefs::new(&self.tuning);
        Ok(())
    }

    fn wants_events(&self) -> bool {
        true
    }

    fn observe(&mut self, view: &View, event: Event) {
        self.beliefs.observe(view, &self.searcher.evidence.info, event);
        self.searcher.observe(view, event);
    }

    fn decide(&mut self, view: &View, legal: Actions, context: &mut Context) -> Result<Action> {
        Ok(legal.action(search(self, view, legal.legal, context).0))
    }

    fn advise(&mut self, view: &View, legal: Actions, context: &mut Context) -> Result<Advice> {
        let action = self.decide(view, legal, context)?;
        let Self { race, tuning, searcher: Searcher { evaluator, scratch, evidence, .. }, .. } = self;
        let shares = race.policy(tuning).map(|(choice, share)| (legal.action(choice), share)).collect();
        // With one action worth trying, or too few iterations for a round, nothing was simulated.
        let value = race.value(tuning).unwrap_or_else(|| {
            evaluator.evaluate(Wanted::Value, scratch, view, evidence, legal.legal).value()
        });
        Ok(Advice {
            action,
            probabilities: Some(shares),
            value: Some(evaluator.goal.chance_to_win(view, value)),
        })
    }
}
