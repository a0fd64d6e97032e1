//! A batch: some games under one rule set against one rival, and the gradient that they give.

use super::TrainingSettings;
use super::any_rules::any_rules;
use super::gradient::{Backpropagation, Gradient, learn};
use super::rollouts::{Learner, Rollouts};
use crate::bots::network::general::{Fitted, Rival, Setting, Weights};
use crate::bots::network::{Evaluator, Network, Shortcuts};
use crate::bots::{Agent, Controller, Matchup, Never, Policy, Supplies};
use crate::engine::{Mechanic, State};
use crate::error::{Error, Result};
use crate::random::{Purpose, Seed};
use crate::rules::Rules;
use crate::sim::live::Tape;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

pub(super) const GAMES_PER_BATCH: u64 = 32;
/// In a league of two sides: the shares of batches against itself and against an earlier self. They fall with the square
/// of the sides: each such game then gives more decisions, and no one rival can do as much with its faults.
const SELF_PLAY: f64 = 0.45;
const EARLIER_SELF: f64 = 0.12;
/// In a league: the share of batches under `never=draw_by_choice`.
const NO_DRAWING_BY_CHOICE: f64 = 0.08;
/// A batch under random rules ends after so many, or a few sets with endless games would outweigh the others.
const MOST_DECISIONS: usize = 5000;
/// A round of a match moves the return less than a win does.
const MATCH_EMPHASIS: f32 = 2.0;

/// What all batches of one step share.
pub(super) struct GradientStep<'a> {
    pub settings: &'a TrainingSettings,
    pub weights: &'a Weights,
    pub earlier_selves: &'a [Network],
    /// By variant.
    pub shortcuts: &'a [Shortcuts],
    pub entropy: f32,
    pub lambda: f32,
    pub supplies: &'a Mutex<Supplies>,
    pub cancel: &'a AtomicBool,
}

/// One thread's share of a step.
pub(super) struct Worker {
    pub gradient: Gradient,
    state: State,
    rollouts: Rollouts,
    batches: Batches,
}

pub(super) struct Batch {
    number: u64,
    pub rules: Arc<Rules>,
    /// The first is the network, and the last its rival.
    pub agents: Vec<Agent>,
    setting: Setting,
    shortcuts: Shortcuts,
}

/// Sets batches up. It keeps the rules of the last, so that training on one rule set compiles it once.
#[derive(Default)]
pub(super) struct Batches(Option<Task>);

struct Task {
    variant: usize,
    rules: Arc<Rules>,
    /// Those that have been fitted to the rules, by their places among the variant's bots.
    rivals: HashMap<usize, Agent>,
}

impl Task {
    fn new(variant: usize, rules: Rules) -> Self {
        Self { variant, rules: rules.into(), rivals: HashMap::new() }
    }
}

impl GradientStep<'_> {
    pub fn deal(&self, number: u64) -> Seed {
        Seed::for_tuning(self.settings.manifest.settings.seed).deal(number)
    }
}

impl Batch {
    pub fn learner<'a>(&'a self, weights: &'a Weights) -> Learner<'a> {
        Learner { network: Fitted::new(weights, &self.setting), shortcuts: self.shortcuts }
    }

    pub fn deals(&self) -> std::ops::Range<u64> {
        self.number * GAMES_PER_BATCH..(self.number + 1) * GAMES_PER_BATCH
    }
}

impl Batches {
    pub fn set_up(&mut self, step: &GradientStep, number: u64) -> Result<Batch> {
        if step.cancel.load(Ordering::Relaxed) {
            return Err(Error::interrupted("interrupted"));
        }
        let TrainingSettings { manifest, league, value_only, .. } = step.settings;
        let (variants, stream) =
            (&manifest.settings.variants, &mut step.deal(number * GAMES_PER_BATCH).stream(Purpose::Seating));
        let position = (number % variants.len() as u64) as usize;
        let variant = &variants[position];
        let task = match (step.settings.any_rules.then(|| any_rules(stream)), self.0.take()) {
            (Some(rules), _) => Task::new(position, rules),
            (None, Some(last)) if last.variant == position => last,
            (None, _) => Task::new(position, variant.compile()?),
        };
        let Task { rules, rivals, .. } = self.0.insert(task);
        let draws_by_choice = !(*league && stream.chance(NO_DRAWING_BY_CHOICE));
        let never = if draws_by_choice { Never::NONE } else { Never::only(Mechanic::DrawByChoice) };
        let network_as = |controller| Agent { never, ..Agent::plain("network".into(), controller) };

        let mut agents = vec![network_as(Controller::Learner)];
        let ticket = if *league { stream.unit() * rules.sides.pow(2) as f64 / 4.0 } else { 1.0 };
        match step.earlier_selves {
            _ if *value_only || ticket < SELF_PLAY => {}
            selves @ [_, ..] if ticket < SELF_PLAY + EARLIER_SELF => {
                let earlier = Evaluator::new(&selves[stream.below(selves.len())], never, rules);
                agents.push(network_as(Controller::Network(earlier)));
            }
            _ => agents.push(match rivals.entry(stream.below(variant.bots.len())) {
                Entry::Occupied(fitted) => fitted.get().clone(),
                Entry::Vacant(place) => {
                    let supplies = &mut step.supplies.lock().unwrap_or_else(PoisonError::into_inner);
                    let rival = Agent::new(&variant.bots[*place.key()], supplies, rules)?;
                    place.insert(rival).clone()
                }
            }),
        }

        // Outside a league it meets no other kind, and its value is that against its rivals.
        let rival = match agents[agents.len() - 1].controller {
            _ if !league => Rival::OwnKind,
            Controller::Learner => Rival::OwnKind,
            Controller::Policy(Policy::Random | Policy::Weighted(_) | Policy::Uniform) => Rival::Random,
            // Even an earlier self is no equal, for it does not explore.
            _ => Rival::Other,
        };
        Ok(Batch {
            number,
            shortcuts: step.shortcuts[position],
            setting: Setting::new(rules, draws_by_choice, rival),
            rules: rules.clone(),
            agents,
        })
    }
}

impl Default for Worker {
    fn default() -> Self {
        let (rollouts, batches) = Default::default();
        Self { gradient: Gradient::zeroed(), state: State::new(), rollouts, batches }
    }
}

impl Worker {
    /// Adds to the gradient. Against a function it needs the tapes of the batch's games.
    pub fn play_batch(&mut self, step: &GradientStep, number: u64, tapes: Vec<Tape>) -> Result<()> {
        let (batch, mut tapes) = (self.batches.set_up(step, number)?, tapes.into_iter());
        let (rules, learner @ Learner { network, .. }) = (&*batch.rules, &batch.learner(step.weights));
        let matchup = Matchup { rules, agents: &batch.agents, cancel: step.cancel };
        let emphasis = if rules.options.is_match() { MATCH_EMPHASIS } else { 1.0 };
        let mut back =
            Backpropagation::new(network, rules.sides as f32 / 2.0 * emphasis, step.entropy, step.lambda);
        let mut decisions = 0;
        for deal in batch.deals() {
            let returns =
                self.rollouts.play(matchup, learner, step.deal(deal), tapes.next(), &mut self.state)?;
            learn(&mut back, &self.rollouts.round, returns, &mut self.gradient);
            decisions += self.rollouts.round.decisions.len();
            if step.settings.any_rules && decisions >= MOST_DECISIONS {
                break;
            }
        }
        back.finish(network, &mut self.gradient);
        Ok(())
    }
}
