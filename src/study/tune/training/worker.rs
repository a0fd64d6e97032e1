//! A batch: some games under one rule set against one rival, and the gradient that they give.

use super::TrainingSettings;
use super::any_rules::any_rules;
use super::gradient::{Backpropagation, learn};
use super::rollouts::Rollouts;
use crate::bots::network::general::{Fitted, Rival, Setting, Weights};
use crate::bots::network::{Evaluator, Network};
use crate::bots::{Agent, Controller, Matchup, Never, Policy, Supplies};
use crate::engine::{Mechanic, State};
use crate::error::{Error, Result};
use crate::random::{Purpose, Seed};
use crate::rules::Rules;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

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
    pub entropy: f32,
    pub supplies: &'a Mutex<Supplies>,
    pub cancel: &'a AtomicBool,
}

/// One thread's share of a step.
pub(super) struct Worker {
    pub gradient: Weights,
    state: State,
    rollouts: Rollouts,
    /// That of the last batch. Training on one rule set keeps it throughout.
    task: Option<Task>,
}

struct Task {
    variant: usize,
    rules: Rules,
    /// Those that have been fitted to the rules, by their places among the variant's bots.
    rivals: HashMap<usize, Agent>,
}

impl Task {
    fn new(variant: usize, rules: Rules) -> Self {
        Self { variant, rules, rivals: HashMap::new() }
    }
}

impl Default for Worker {
    fn default() -> Self {
        Self { gradient: Weights::zeroed(), state: State::new(), rollouts: Rollouts::default(), task: None }
    }
}

impl Worker {
    /// Adds to the gradient.
    pub fn play_batch(&mut self, step: &GradientStep, batch: u64) -> Result<()> {
        if step.cancel.load(Ordering::Relaxed) {
            return Err(Error::interrupted("interrupted"));
        }
        let (TrainingSettings { manifest, league, value_only, .. }, first_deal) =
            (step.settings, batch * GAMES_PER_BATCH);
        let (variants, seed) = (&manifest.settings.variants, Seed::for_tuning(manifest.settings.seed));
        let number = (batch % variants.len() as u64) as usize;
        let (variant, stream) = (&variants[number], &mut seed.deal(first_deal).stream(Purpose::Seating));
        let task = match (step.settings.any_rules.then(|| any_rules(stream)), self.task.take()) {
            (Some(rules), _) => Task::new(number, rules),
            (None, Some(last)) if last.variant == number => last,
            (None, _) => Task::new(number, variant.compile()?),
        };
        let Task { rules, rivals, .. } = self.task.insert(task);
        let draws_by_choice = !(*league && stream.chance(NO_DRAWING_BY_CHOICE));
        let never = if draws_by_choice { Never::NONE } else { Never::only(Mechanic::DrawByChoice) };
        let network_as = |controller| Agent { never, ..Agent::plain("network".into(), controller) };

        let mut agents = vec![network_as(Controller::Caller)];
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

        let matchup = Matchup { rules, agents: &agents, cancel: step.cancel };
        // Outside a league it meets no other kind, and its value is that against its rivals.
        let rival = match agents[agents.len() - 1].controller {
            _ if !league => Rival::OwnKind,
            Controller::Caller => Rival::OwnKind,
            // Even an earlier self is no equal, for it does not explore.
            Controller::Network(_) | Controller::Policy(Policy::Greedy(_)) | Controller::Strategy(_) => {
                Rival::Other
            }
            Controller::Policy(_) => Rival::Random,
        };
        let setting = Setting::new(rules, draws_by_choice, rival);
        let network = &Fitted::new(step.weights, &setting);
        let emphasis = if rules.options.is_match() { MATCH_EMPHASIS } else { 1.0 };
        let mut back = Backpropagation::new(network, rules.sides as f32 / 2.0 * emphasis, step.entropy);
        let mut decisions = 0;
        for deal in first_deal..first_deal + GAMES_PER_BATCH {
            let returns = self.rollouts.play(matchup, network, seed.deal(deal), &mut self.state)?;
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
