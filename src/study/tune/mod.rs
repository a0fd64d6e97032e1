//! `tune`: fits a bot to a rule set on deals that no other command plays, and confirms the gain on fresh ones.

mod adam;
mod confirm;
mod destination;
mod short_games;
mod training;
mod weights;

use super::same_bots::keep_as_begun;
use super::{Controls, Key, Request, Study};
use crate::bots::registry::BotKind;
use crate::bots::{BotSpec, consent_for, has_function};
use crate::error::{Error, Result, refuse};
use crate::input::{command_without_folders, quoted};
use crate::sim::Plan;
use crate::stats::Estimate;
use crate::store::{Manifest, Spec};
pub use confirm::Confirmation;
use confirm::confirm;
use destination::{Destination, NetworkDraft, Written};
use std::fmt::Write;
use std::path::Path;
pub(crate) use training::any_rules;
use training::{Training, TrainingSettings, network_bot};

pub(crate) struct Tuned {
    pub written: Written,
    pub seed: u64,
    pub start: String,
    /// None if only the value was fitted.
    pub confirmations: Vec<Confirmation>,
    /// Whether it was trained to beat one bot under one rule set.
    pub is_best_response: bool,
    /// Whether the training was too short to move a weight of the network.
    pub is_unchanged: bool,
}

/// A request that has been checked, with its place to write. Dropping it leaves nothing behind.
pub(crate) struct TuneJob {
    destination: Destination,
    /// That of the checkpoint, if the job goes on from one.
    manifest: Manifest,
    /// `None` for the weights of `greedy`.
    training: Option<Training>,
}

impl TuneJob {
    pub fn of(study: &Study, request: &Request) -> Result<Self> {
        let asked = match request.trains_network() {
            false => check_for_weights(study, request).map(|()| None)?,
            true => Some(TrainingSettings::of(study, request)?),
        };
        let destination = Destination::prepare(study, asked.is_some()).map_err(Error::into_bad_input)?;
        let training = asked.map(|asked| begun_or_resumed(asked, &destination, request)).transpose()?;
        let (manifest, start) = match &training {
            Some(Training { settings, .. }) => (settings.manifest.clone(), settings.start.as_ref()),
            None => (study.manifest.clone(), study.manifest.settings.bots().next()),
        };
        destination.check_spares(manifest.settings.bots(), start)?;
        Plan::of_settings(&manifest.settings)?;
        Ok(Self { destination, manifest, training })
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub fn run(self, controls: &Controls) -> Result<Tuned> {
        match self.training {
            Some(training) => train(training, self.destination, controls),
            None => tune_weights(&self.manifest, self.destination, controls),
        }
    }
}

fn check_for_weights(study: &Study, request: &Request) -> Result<()> {
    let only_for_networks = [Key::Start, Key::League, Key::AnyRules, Key::ValueOnly, Key::Resume];
    if let Some(given) = only_for_networks.into_iter().find_map(|key| request.get(key)) {
        return Err(given.node.error("this is for --method network, not for --method weights"));
    }
    let start = &study.manifest.settings.variants[0].bots[0];
    if start.kind != BotKind::Greedy {
        refuse!(
            "the first bot is the one to tune, and must be `greedy` or a file built on it, not {}; \
             to train against it, add --method network",
            quoted(&start.label)
        );
    }
    Ok(())
}

/// The rates of learning fall over the whole training, so not even its length can change.
fn begun_or_resumed(
    mut asked: TrainingSettings,
    destination: &Destination,
    request: &Request,
) -> Result<Training> {
    let Some(mut stored) = destination.interrupted_training(request.get(Key::Method).is_some())? else {
        return Training::begin(asked);
    };
    if request.get(Key::Start).is_none() {
        asked.keep_start_of(&stored.settings);
    }
    keep_as_begun(&mut asked.manifest.settings.variants, &stored.settings.manifest.settings.variants);
    let games = stored.settings.manifest.games;
    if request.names_a_study() && !asked.is_same_study(&stored.settings)
        || request.games.is_some_and(|asked| asked != games)
    {
        refuse!(
            "the interrupted training is another one: `{}`. Give only --resume and --out to go on with it, or replace it with --force",
            command_of(&stored.settings.manifest)
        );
    }
    if request.names_a_study() {
        asked.manifest.games = games;
        stored.settings = asked;
    }
    request.allow_programs(stored.settings.manifest.settings.bots_mut());
    Ok(stored)
}

fn tune_weights(manifest: &Manifest, destination: Destination, controls: &Controls) -> Result<Tuned> {
    let (bot, fresh_deal) = weights::fit(manifest, controls)?;
    let confirmations = confirm(manifest, &bot, None, fresh_deal, controls)?;
    let start = &manifest.settings.variants[0].bots[0];
    Tuned::write(manifest, start, confirmations, destination, &settings_text(&bot), None)
}

fn train(mut training: Training, mut destination: Destination, controls: &Controls) -> Result<Tuned> {
    let bots = || training.settings.manifest.settings.bots();
    let (advice, is_call) = match has_function(bots()) {
        true => ("Go on with the same call, and resume=True.".into(), true),
        false => (destination.resuming_advice() + consent_for(bots()), false),
    };
    let with_advice =
        |error: Error| if is_call || error.is_interruption() { error.advise(&advice) } else { error };
    training.run(controls, |training| destination.save(training)).map_err(with_advice)?;

    let TrainingSettings { manifest, start, league, any_rules, value_only } = &training.settings;
    let is_unchanged =
        start.is_some() && training.settings.first_weights()?.to_bytes() == training.weights.to_bytes();
    let trained = destination.draft_network(&training.weights)?;
    let path = trained.draft.path();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut bot = network_bot(&name, path.parent().unwrap_or(Path::new("")))?;
    // A blank network is no yardstick.
    let start = &mut start.clone().unwrap_or_else(|| BotSpec::new(BotKind::Greedy));
    [&mut bot, start].into_iter().for_each(|bot| bot.take_shortcuts_by_default(true));
    let confirmations = match value_only {
        true => Vec::new(),
        false => {
            confirm(manifest, &bot, Some(start), training.games_done(), controls).map_err(with_advice)?
        }
    };
    let is_best_response = !league && !any_rules && confirmations.len() == 1;
    let settings = "format = 1\nbot = \"mcts\"\nshortcuts = 1\n";
    let tuned = Tuned::write(manifest, start, confirmations, destination, settings, Some(trained))?;
    Ok(Tuned { is_best_response, is_unchanged, ..tuned })
}

impl Tuned {
    fn write(
        manifest: &Manifest,
        start: &BotSpec,
        confirmations: Vec<Confirmation>,
        destination: Destination,
        settings: &str,
        network: Option<NetworkDraft>,
    ) -> Result<Self> {
        let comments = comments_text(manifest, &confirmations);
        let written =
            destination.write(&comments, settings, network, (start, is_confirmed(&confirmations)))?;
        let (seed, start) = (manifest.seed, start.label.clone());
        Ok(Self { written, seed, start, confirmations, is_best_response: false, is_unchanged: false })
    }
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
