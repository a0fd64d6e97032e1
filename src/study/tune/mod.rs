//! `tune`: fits a bot to a rule set on deals that no other command plays, and confirms the gain on fresh ones.

mod adam;
mod confirm;
mod destination;
mod network;
mod short_games;
mod training;
mod weights;

use super::tuning_method::TuningMethod;
use super::{Controls, Key, Request, Study};
use crate::bots::{BotSpec, Kind};
use crate::error::{Error, Result, refuse};
use crate::input::{command_without_folders, quoted};
use crate::random::Seed;
use crate::sim::Plan;
use crate::stats::Estimate;
use crate::store::Manifest;
use confirm::{Confirmation, Trial};
use destination::{Destination, Written};
use std::fmt::Write;
use training::Training;

pub(crate) struct Tuned {
    pub written: Written,
    pub seed: u64,
    pub start: String,
    pub confirmations: Vec<Confirmation>,
    /// Whether it was trained to beat one bot under one rule set.
    pub is_best_response: bool,
    /// Whether the training was too short to move a weight of the network.
    pub is_unchanged: bool,
}

/// A request that has been checked, with its place to write. Dropping it leaves nothing behind.
pub(crate) struct TuneJob {
    destination: Destination,
    fitting: Fitting,
}

enum Fitting {
    Weights(Box<Manifest>),
    Network(Box<Training>),
}

impl TuneJob {
    pub fn of(study: &Study, request: &Request) -> Result<Self> {
        let prepare = |has_network| Destination::prepare(study, has_network).map_err(Error::into_bad_input);
        let (destination, fitting) = match TuningMethod::of(request)? {
            TuningMethod::Weights => {
                check_for_weights(study, request)?;
                (prepare(false)?, Fitting::Weights(study.manifest.clone().into()))
            }
            TuningMethod::Network => {
                let (asked, destination) = (network::training_settings(study, request)?, prepare(true)?);
                let training = network::begun_or_resumed(asked, &destination, request)?;
                (destination, Fitting::Network(training.into()))
            }
        };
        let job = Self { destination, fitting };
        let settings = &job.manifest().settings;
        let start = match &job.fitting {
            Fitting::Weights(_) => settings.bots().next(),
            Fitting::Network(training) => training.settings.start.as_ref(),
        };
        job.destination.check_spares(settings.bots(), start)?;
        Plan::of_settings(settings)?;
        Ok(job)
    }

    /// That of the checkpoint, if the job goes on from one.
    pub fn manifest(&self) -> &Manifest {
        match &self.fitting {
            Fitting::Weights(manifest) => manifest,
            Fitting::Network(training) => &training.settings.manifest,
        }
    }

    pub fn run(self, controls: &Controls) -> Result<Tuned> {
        match self.fitting {
            Fitting::Weights(manifest) => tune_weights(&manifest, self.destination, controls),
            Fitting::Network(training) => network::tune(*training, self.destination, controls),
        }
    }
}

fn check_for_weights(study: &Study, request: &Request) -> Result<()> {
    let only_for_networks = [Key::Start, Key::League, Key::AnyRules, Key::Resume];
    if let Some(given) = only_for_networks.into_iter().find_map(|key| request.get(key)) {
        return Err(given.node.error("this is for --method network, not for --method weights"));
    }
    let start = &study.manifest.settings.variants[0].bots[0];
    if start.kind != Kind::Greedy {
        refuse!(
            "the first bot is the one to tune, and must be `greedy` or a file built on it, not {}; \
             to train against it, add --method network",
            quoted(&start.label)
        );
    }
    Ok(())
}

fn tune_weights(manifest: &Manifest, destination: Destination, controls: &Controls) -> Result<Tuned> {
    let (settings, start) = (&manifest.settings, &manifest.settings.variants[0].bots[0]);
    let (bot, fresh_deal) =
        weights::fit(&settings.variants, Seed::for_tuning(settings.seed), manifest.games, controls)?;
    let trial = Trial { settings, tuned: &bot, fresh_deal, games_tuned: manifest.games };
    let confirmations = trial
        .run(|variant| (&variant.bots[0], &variant.bots[usize::from(variant.bots.len() > 1)..]), controls)?;
    let (comments, rival) = (comments_text(manifest, &confirmations), (start, is_confirmed(&confirmations)));
    Ok(Tuned {
        written: destination.write(&comments, &settings_text(&bot), None, rival)?,
        seed: manifest.seed,
        start: start.label.clone(),
        confirmations,
        is_best_response: false,
        is_unchanged: false,
    })
}

/// Whether the result was clearly better in every test.
pub(crate) fn is_confirmed(confirmations: &[Confirmation]) -> bool {
    confirmations.iter().all(|it| it.gain.estimate.interval.is_some_and(|(low, _)| low > 0.0))
}

fn command_of(manifest: &Manifest) -> String {
    command_without_folders(&manifest.reproduction(None))
        .replacen("unolab run", "unolab tune", 1)
        .replace(char::is_control, " ")
}

fn comments_text(manifest: &Manifest, confirmations: &[Confirmation]) -> String {
    let mut text = format!("# Written by `{}`\n", command_of(manifest));
    let percent = |estimate: Estimate| 100.0 * estimate.value.unwrap_or(0.0);
    for Confirmation { variant, opponent, before, after, .. } in confirmations {
        _ = writeln!(
            text,
            "# {variant}, against {opponent}, on fresh deals: {:.1}% before, {:.1}% after.",
            percent(*before),
            percent(*after)
        );
    }
    text
}

fn settings_text(bot: &BotSpec) -> String {
    let mut text = "format = 1\nbot = \"greedy\"\n".to_owned();
    if !bot.never.is_empty() {
        _ = writeln!(text, "never = \"{}\"", bot.never.join("+"));
    }
    for param in bot.kind.params() {
        _ = writeln!(text, "{} = {:?}", param.name, bot.param(param.name).unwrap_or(param.default));
    }
    text
}
