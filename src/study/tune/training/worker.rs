//! A batch: some games under one rule set against one rival, and the gradient that they give.

use super::TrainingSettings;
use super::any_rules::any_rules;
use super::gradient::{Backpropagation, learn};
use super::rollouts::{Instance, Rival, Rollouts};
use super::task::Task;
use crate::bots::EvidenceBySeat;
use crate::bots::network::general::{Activations, Fitted, Setting, Weights, round_return};
use crate::bots::{Maker, Never, Policy, Supplies};
use crate::engine::{Attention, Mechanic, State};
use crate::error::Result;
use crate::random::{Purpose, Seed, Stream};
use crate::rules::Rules;
use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

pub(super) const GAMES_PER_BATCH: u64 = 32;
/// In a league of two sides: the shares of batches against itself and against an earlier self. They fall with more
/// sides, since each such game then gives more decisions.
const SELF_PLAY: f64 = 0.45;
const EARLIER_SELF: f64 = 0.12;
/// In a league: the share of batches under `never=draw_by_choice`.
const NO_DRAWING_BY_CHOICE: f64 = 0.08;
/// A round of a match moves the return less than a win does.
const MATCH_EMPHASIS: f32 = 2.5;

/// What all batches of one step share.
pub(super) struct GradientStep<'a> {
    pub settings: &'a TrainingSettings,
    pub weights: &'a Weights,
    pub earlier_selves: &'a [Weights],
    pub entropy: f32,
    pub supplies: &'a Mutex<Supplies>,
    pub cancel: &'a AtomicBool,
}

enum Opponent<'a> {
    Itself,
    Earlier(&'a Weights),
    /// By its place among the variant's bots.
    Listed(usize),
}

/// One thread's share of a step.
pub(super) struct Worker {
    pub gradient: Weights,
    state: State,
    trace: Activations,
    evidence: EvidenceBySeat,
    /// That of the last batch, with the number of its variant. Training on one rule set keeps it throughout.
    task: Option<(usize, Task)>,
    /// By a rival's description. They are kept, so that no batch starts a program anew.
    instances: HashMap<String, Vec<Instance>>,
}

impl GradientStep<'_> {
    fn opponent(&self, rules: &Rules, listed: usize, stream: &mut Stream) -> Opponent<'_> {
        let ticket = if self.settings.league { stream.unit() * rules.sides as f64 / 2.0 } else { 1.0 };
        match self.earlier_selves {
            _ if ticket < SELF_PLAY => Opponent::Itself,
            selves @ [_, ..] if ticket < SELF_PLAY + EARLIER_SELF => {
                Opponent::Earlier(&selves[stream.below(selves.len())])
            }
            _ => Opponent::Listed(stream.below(listed)),
        }
    }
}

impl Default for Worker {
    fn default() -> Self {
        Self {
            gradient: Weights::zeroed(),
            state: State::new(),
            trace: Activations::default(),
            evidence: EvidenceBySeat::default(),
            task: None,
            instances: HashMap::new(),
        }
    }
}

impl Worker {
    /// Adds to the gradient.
    pub fn play_batch(&mut self, step: &GradientStep, batch: u64) -> Result<()> {
        let (settings, first_deal) = (step.settings, batch * GAMES_PER_BATCH);
        let (variants, seed) =
            (&settings.manifest.settings.variants, Seed::for_tuning(settings.manifest.settings.seed));
        let number = (batch % variants.len() as u64) as usize;
        let (variant, stream) = (&variants[number], &mut seed.deal(first_deal).stream(Purpose::Seating));
        let task = match (settings.any_rules.then(|| any_rules(stream)), self.task.take()) {
            (Some(rules), _) => Task::new(rules.options, rules.players)?,
            (None, Some((last, task))) if last == number => task,
            (None, _) => Task::new(variant.rules.clone(), variant.players)?,
        };
        let (_, Task { rules, rivals }) = self.task.insert((number, task));
        let rules = &*rules;
        let draws_by_choice = !(settings.league && stream.chance(NO_DRAWING_BY_CHOICE));
        let never = if draws_by_choice { Never::default() } else { Never::only(Mechanic::DrawByChoice) };
        let setting = &Setting::new(rules, draws_by_choice);
        let network = &Fitted::new(step.weights, setting);

        let mut earlier = None;
        let rival = match step.opponent(rules, variant.bots.len(), stream) {
            Opponent::Itself => None,
            Opponent::Earlier(weights) => {
                earlier = Some((Fitted::new(weights, setting), Activations::default()));
                let attention = Attention::PERFECT;
                Some(Rival {
                    label: "network",
                    policy: &Policy::Random,
                    instances: &mut [],
                    never,
                    attention,
                })
            }
            Opponent::Listed(position) => {
                let bot = &variant.bots[position];
                let maker = rivals.get(&variant.bots, position, rules, step.supplies)?;
                let (policy, instances) = match maker {
                    Maker::Policy(policy) => (policy, &mut [][..]),
                    _ => {
                        let instances = self.instances.entry(format!("{bot:?}")).or_default();
                        instances
                            .extend((instances.len()..rules.players).filter_map(|_| maker.instance(rules)));
                        (&Policy::Random, &mut instances[..])
                    }
                };
                let (never, attention) = (Never::from_names(&bot.never)?, bot.attention());
                Some(Rival { label: &bot.label, policy, instances, never, attention })
            }
        };

        let advantage =
            rules.sides as f32 / 2.0 * if rules.options.is_match() { MATCH_EMPHASIS } else { 1.0 };
        let mut back = Backpropagation::new(network, advantage, step.entropy);
        let mut rollouts = Rollouts {
            rules,
            network,
            never,
            rival,
            trace: &mut self.trace,
            earlier,
            evidence: &mut self.evidence,
            cancel: step.cancel,
        };
        for deal in first_deal..first_deal + GAMES_PER_BATCH {
            rollouts.play(seed.deal(deal), &mut self.state)?;
            let returns = std::array::from_fn(|seat| {
                if seat < rules.players { round_return(&self.state, rules, seat) } else { 0.0 }
            });
            learn(&mut back, rollouts.trace, returns, &mut self.gradient);
        }
        back.finish(network, &mut self.gradient);
        Ok(())
    }
}
