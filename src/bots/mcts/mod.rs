//! Information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012), guided by a network.
//!
//! At the root, the actions race on the same sampled worlds and the same draws, so that luck
//! cancels between them. The worlds follow what the other seats' moves say of their hands. Below it lies a tree keyed by what the searcher observes.

mod hunch;
mod inference;
mod lesson;
mod minds;
mod race;
mod tells;
mod tree;
mod walk;
mod worlds;

use super::greedy::{Greedy, Weights};
use super::network::{Mind, Network, Rater};
use super::params::{Range, params};
use super::{Advice, Context, Never, Strategy};
use crate::cards::{Action, Choice};
use crate::engine::{Actions, Event, Host, Legal, State, View};
use crate::error::Result;
use crate::input::limits;
use crate::rules::Rules;
pub(crate) use inference::Inference;
use minds::Minds;
use race::Race;
use tree::Tree;
use walk::{Fate, Guide, Walk};
pub(crate) use worlds::Worlds;

params! {
    Tuning {
        /// Most simulations for a decision; it stops sooner once one action is clearly best
        iterations = 1000 in Range::Whole(1, limits::ITERATIONS),
        /// Own turns with a choice that the policy plays beyond the tree before the value estimate takes over
        rollout = 1 in Range::Whole(0, 1_000_000),
        /// Weight of the policy's opinion at the root, in simulations won for each unit of logit
        prior = 0.5 in Range::Real(0.0, 1000.0),
        /// Exploration constant in the tree
        exploration = 0.5 in Range::Real(0.0, 100.0),
        /// Standard errors by which an action must trail to leave the race at the root
        confidence = 2.5 in Range::Real(0.0, 1000.0),
        /// Share of worlds in which opponents play like `random`; in the others they play like `greedy`
        noise = 0.3 in Range::Share,
        /// Share of worlds in which opponents search the tree for their best reply
        adversary = 0.05 in Range::Share,
        /// Share of worlds in which the other seats play by the network instead
        mirror = 0.5 in Range::Share,
        /// The last own turns of a rollout whose value estimates are averaged, which may lengthen it
        blend = 3 in Range::Whole(1, 1000),
    }
}

pub(crate) struct Mcts {
    tuning: Tuning,
    never: Never,
    model: Greedy,
    minds: Minds,
    inference: Inference,
    /// That of the last decision.
    race: Race,
    // Kept between decisions only so that a warm search allocates nothing.
    worlds: Worlds,
    game: State,
    tree: Tree,
}

impl Mcts {
    pub fn new(tuning: Tuning, network: &Network, never: Never, rules: &Rules) -> Self {
        let model = Greedy::new(&Weights::from_fn(|_| None), rules);
        let minds = Minds::new(Mind::new(Rater::new(network, never, rules)), rules);
        let (worlds, game, tree) = (Worlds::new(), State::new(), Tree::default());
        let (inference, race) = (Inference::new(&tuning), Race::new());
        Self { tuning, never, model, minds, inference, race, worlds, game, tree }
    }

    /// Returns the chosen action and how many turns were simulated.
    #[inline(always)]
    pub fn search<const FULL: bool>(
        &mut self,
        view: &View,
        legal: Legal,
        context: &mut Context,
    ) -> (Choice, u64) {
        let (scope, mut race) = (Walk::<FULL>::SCOPE, Race::new());
        let opinion = self.minds.mind.rate(view, &self.minds.memory, legal);
        opinion.logits.iter().for_each(|&(action, logit)| race.enter(action, logit));
        let (rules, tuning) = (view.rules, &self.tuning);
        let guide = Guide { rules, tuning, model: &self.model, never: self.never, me: view.seat };
        self.worlds.prepare(view, legal, &self.minds.memory);
        self.tree.clear();
        let (mut budget, mut turns) = (tuning.iterations as usize, 0);
        while (2..=budget).contains(&race.len()) && !context.is_cancelled() {
            budget -= race.len();
            let (memory, stream) = (&self.minds.memory, &mut *context.stream);
            let manners = self.inference.sample_manners(view, stream);
            let world = self.worlds.sample(rules, scope, memory, (&self.inference, &manners), stream);
            let fate = Fate::new(&guide, manners, stream.next_u64());
            let mut values = [0.0; race::LANES];
            for (lane, value) in values.iter_mut().enumerate().take(race.len()) {
                self.game.copy_from(world, rules, scope);
                let walk = Walk::<FULL>::new(
                    &guide,
                    &mut self.tree,
                    &mut self.minds,
                    race.action(lane),
                    fate.clone(),
                    context.cancel,
                );
                *value = walk.run(&mut self.game);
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
        self.minds.start_game(rules);
        self.inference = Inference::new(&self.tuning);
        Ok(())
    }

    fn wants_events(&self) -> bool {
        true
    }

    fn observe(&mut self, view: &View, event: Event) {
        self.inference.observe(view, &self.minds.memory, event);
        self.minds.observe(view, event);
    }

    fn decide(&mut self, view: &View, legal: Actions, context: &mut Context) -> Result<Action> {
        Ok(legal.action(search(self, view, legal.legal, context).0))
    }

    fn advise(&mut self, view: &View, legal: Actions, context: &mut Context) -> Result<Advice> {
        let action = self.decide(view, legal, context)?;
        let Self { race, tuning, minds: Minds { mind, memory, .. }, .. } = self;
        let shares = race.policy(tuning).map(|(choice, share)| (legal.action(choice), share)).collect();
        // With one action worth trying, or too few iterations for a round, nothing was simulated.
        let value = race.value(tuning).unwrap_or_else(|| mind.value(view, memory, legal.legal));
        Ok(Advice { action, probabilities: Some(shares), value: Some(value) })
    }
}
