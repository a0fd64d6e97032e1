//! One simulation: down the tree, a short rollout, and the leaf evaluation.

use super::Tuning;
use super::beliefs::OpponentTypes;
use super::likelihoods::OpponentType;
use super::searcher::Searcher;
use super::tree::{Tree, Visit};
use crate::bots::greedy::{Greedy, choose_greedily};
use crate::bots::network::Wanted;
use crate::bots::seat_chance::SeatChance;
use crate::bots::trial::thumb;
use crate::bots::{Never, random};
use crate::cards::{Choice, SEAT_SLOTS, Scope};
use crate::engine::{Event, Host, Legal, Phase, State, View};
use crate::random::{Stream, mix};
use crate::rules::Rules;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering};

/// A simulation answers so many questions of scripts with care, and any more by rules of thumb. Each takes trials,
/// and a script may ask hundreds.
const CAREFUL_ANSWERS: u32 = 4;

/// What stays the same through a search.
pub(super) struct Guide<'a> {
    pub rules: &'a Rules,
    pub tuning: &'a Tuning,
    pub model: &'a Greedy,
    pub never: Never,
    pub me: usize,
}

/// How the other seats play in one simulation.
#[derive(Clone, Copy)]
struct Opponents {
    types: OpponentTypes,
    /// Those that do not play by the network search the tree, for as long as the game is in it.
    are_searching: bool,
}

/// What the actions of one round of the race share, beside the hidden cards.
#[derive(Clone)]
pub(super) struct CommonRandomNumbers {
    seed: u64,
    stream: Stream,
    opponents: Opponents,
}

impl CommonRandomNumbers {
    #[inline(always)]
    pub fn new(guide: &Guide, types: OpponentTypes, seed: u64) -> Self {
        let mut stream = Stream::new(seed);
        let are_searching = stream.chance(guide.tuning.adversary);
        Self { seed, stream, opponents: Opponents { types, are_searching } }
    }
}

/// `FULL` stands for its scope.
pub(super) struct Simulation<'a, const FULL: bool> {
    guide: &'a Guide<'a>,
    tree: &'a mut Tree,
    searcher: &'a mut Searcher,
    cancel: &'a AtomicBool,
    chance: SeatChance,
    stream: Stream,
    opponents: Opponents,
    root_action: Option<Choice>,
    /// A hash of all that the searcher has observed since the root, forced moves included.
    history: u64,
    in_tree: bool,
    /// Own turns to play before the last estimate.
    rollout_left: u32,
    estimates_left: u32,
    careful_answers_left: u32,
    /// The sum of the estimates so far.
    estimated: f32,
}

impl<'a, const FULL: bool> Simulation<'a, FULL> {
    #[inline(always)]
    pub fn new(
        guide: &'a Guide,
        tree: &'a mut Tree,
        searcher: &'a mut Searcher,
        root_action: Choice,
        CommonRandomNumbers { seed, stream, opponents }: CommonRandomNumbers,
        cancel: &'a AtomicBool,
    ) -> Self {
        let Tuning { rollout, blend, .. } = *guide.tuning;
        let is_mirrored = opponents.types.iter().fold(false, |any, &it| any | (it == OpponentType::Network));
        searcher.begin_simulation(guide.rules, Self::SCOPE, guide.me, is_mirrored);
        Self {
            guide,
            tree,
            searcher,
            cancel,
            chance: SeatChance::new(seed),
            stream,
            opponents,
            root_action: Some(root_action),
            history: 0,
            in_tree: true,
            rollout_left: (rollout as u32).max(blend as u32 - 1),
            estimates_left: blend as u32,
            careful_answers_left: CAREFUL_ANSWERS,
            estimated: 0.0,
        }
    }

    /// Returns the chance that the searcher's side wins the round from here.
    #[inline(always)]
    pub fn run(mut self, game: &mut State) -> f32 {
        let Guide { rules, tuning, me, .. } = *self.guide;
        game.resume_round(rules, &mut self);
        // The result stands for each estimate that the end of the round has cut off.
        let goal = self.searcher.evaluator.goal;
        let result = game.outcome(rules).map_or(0.0, |_| goal.round_return(game, rules, me));
        let value = (self.estimated + result * self.estimates_left as f32) / tuning.blend as f32;
        self.tree.back_up(value);
        value
    }

    #[inline(always)]
    fn view<'s>(&self, state: &'s State, seat: usize) -> View<'s>
    where
        'a: 's,
    {
        state.view(self.guide.rules, seat).within(Self::SCOPE)
    }
}

crate::cpu::for_each_cpu! {
    /// Out of line, since the engine asks in many places.
    fn own_move<const FULL: bool>(simulation: &mut Simulation<FULL>, state: &State, legal: Legal) -> Option<Choice> {
        let Guide { rules, tuning, never, me, .. } = *simulation.guide;
        let view = simulation.view(state, me);
        let legal = never.filter(rules, &state.public, legal).within(view.scope);
        let Searcher { evaluator, scratch, simulated, .. } = &mut *simulation.searcher;
        let evidence = simulated.of(me);
        let considered = evaluator.considered(&view, evidence, legal);
        let visit = if simulation.in_tree { simulation.tree.visit(simulation.history) } else { Visit::First };
        if let Visit::Expanded(value) = visit {
            return Some(simulation.tree.select(simulation.history, considered, value, 1.0, tuning.exploration as f32));
        }
        simulation.in_tree = false;
        if let Visit::Second = visit {
            let output = evaluator.evaluate(Wanted::PolicyAndValue, scratch, &view, evidence, legal);
            let value = output.value();
            simulation.tree.expand(simulation.history, value, output.probabilities());
            return Some(simulation.tree.select(simulation.history, considered, value, 1.0, tuning.exploration as f32));
        }
        // Estimates err differently in the middle of a turn, which would favor some actions over others.
        if !matches!(legal.phase, Phase::Free | Phase::Attacked) {
            return Some(evaluator.favorite(scratch, &view, evidence, legal));
        }
        let (value, choice) = if simulation.rollout_left == 0 || simulation.cancel.load(Ordering::Relaxed) {
            (evaluator.evaluate(Wanted::Value, scratch, &view, evidence, legal).value(), None)
        } else {
            simulation.rollout_left -= 1;
            if simulation.rollout_left + 1 >= simulation.estimates_left {
                return Some(evaluator.favorite(scratch, &view, evidence, legal));
            }
            let output = evaluator.evaluate(Wanted::FavoriteAndValue, scratch, &view, evidence, legal);
            (output.value(), Some(output.favorite()))
        };
        simulation.estimated += value;
        simulation.estimates_left -= 1;
        choice
    }
}

impl<const FULL: bool> Host for Simulation<'_, FULL> {
    const SCOPE: Scope = if FULL { Scope::Full } else { Scope::Basic };

    type Chance = SeatChance;

    #[inline(always)]
    fn chance(&mut self) -> &mut SeatChance {
        &mut self.chance
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decide(&mut self, state: &State, seat: usize, legal: Legal) -> Option<Choice> {
        let Guide { rules, tuning, me, model, .. } = *self.guide;
        if FULL && state.public.script.is_some() && self.root_action.is_none() {
            let Some(left) = self.careful_answers_left.checked_sub(1) else {
                return Some(thumb::choose(&state.view(rules, seat), legal, &mut self.chance));
            };
            self.careful_answers_left = left;
        }
        if seat == me {
            let action = match self.root_action.take() {
                Some(action) => action,
                None => own_move(self, state, legal)?,
            };
            self.history = mix(self.history ^ u64::from(action.index()));
            return Some(action);
        }
        let is_partner = rules.team_seats(me).has(seat);
        Some(match self.opponents.types[seat % SEAT_SLOTS] {
            OpponentType::Network => self.searcher.mirrored_move(&state.view(rules, seat), legal),
            _ if self.opponents.are_searching && self.in_tree && self.tree.has_room() && !is_partner => {
                let (history, fair_share) = (self.history ^ (seat as u64 + 1) << 8, 1.0 / rules.sides as f32);
                self.tree.select(history, legal.choices, fair_share, -1.0, tuning.exploration as f32)
            }
            OpponentType::Random if !is_partner => random::random(legal, &mut self.stream),
            _ => choose_greedily(model, &self.view(state, seat), legal, &mut self.stream),
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn event(&mut self, state: &State, event: Event) {
        self.searcher.simulated.observe(self.guide.rules, state, event);
        if let Some(event) = event.seen_by(self.guide.me).filter(|_| self.in_tree) {
            self.history = FxBuildHasher.hash_one((self.history, event));
        }
    }
}
