//! `tune --method network`: begins or resumes a training, and writes its network.

use super::confirm::Trial;
use super::destination::Destination;
use super::training::{Training, TrainingSettings};
use super::{Tuned, comments_text, is_confirmed};
use crate::bots::network::Network;
use crate::bots::{BotSpec, GENERAL_NETWORK, Kind, consent_for};
use crate::error::{Error, Result, refuse};
use crate::input::{fold, quoted};
use crate::rules::Options;
use crate::store::Spec;
use crate::study::request::Given;
use crate::study::{Controls, Key, Request, Study};
use std::path::Path;

pub(super) fn begun_or_resumed(
    asked: TrainingSettings,
    destination: &Destination,
    request: &Request,
) -> Result<Training> {
    match destination.interrupted_training(request.get(Key::Method).is_some())? {
        Some(stored) => resumed(stored, &asked, request),
        None => Training::begin(asked),
    }
}

pub(super) fn tune(
    mut training: Training,
    mut destination: Destination,
    controls: &Controls,
) -> Result<Tuned> {
    let advice = destination.resuming_advice() + consent_for(training.settings.manifest.settings.bots());
    let with_advice = |error: Error| if error.is_interruption() { error.advise(&advice) } else { error };
    training.run(controls, |training| destination.save(training)).map_err(with_advice)?;

    let TrainingSettings { manifest, start, league, any_rules } = &training.settings;
    let trained = destination.draft_network(&training.weights)?;
    let path = trained.draft.path();
    let tuned = network_bot(
        &path.file_name().unwrap_or_default().to_string_lossy(),
        path.parent().unwrap_or(Path::new("")),
    )?;
    let is_unchanged = match start.as_ref().map(BotSpec::load_network).transpose()? {
        Some(Network::General(first)) => first.to_weights().to_bytes() == training.weights.to_bytes(),
        _ => false,
    };
    // A blank network is no yardstick.
    let start = start.clone().unwrap_or_else(|| BotSpec::new(Kind::Greedy));
    let trial = Trial {
        settings: &manifest.settings,
        tuned: &tuned,
        fresh_deal: training.games_done(),
        games_tuned: manifest.games,
    };
    let confirmations = trial.run(|variant| (&start, &variant.bots), controls).map_err(with_advice)?;

    let (comments, rival) = (comments_text(manifest, &confirmations), (&start, is_confirmed(&confirmations)));
    let written = destination.write(&comments, "format = 1\nbot = \"mcts\"\n", Some(trained), rival)?;
    let is_best_response = !league && !any_rules && confirmations.len() == 1;
    Ok(Tuned {
        written,
        seed: manifest.seed,
        start: start.label.clone(),
        confirmations,
        is_best_response,
        is_unchanged,
    })
}

pub(super) fn training_settings(study: &Study, request: &Request) -> Result<TrainingSettings> {
    let general = || network_bot(GENERAL_NETWORK, Path::new("")).map(Some);
    Ok(TrainingSettings {
        manifest: study.manifest.clone(),
        start: request.get(Key::Start).map_or_else(general, start)?,
        league: request.is_on(Key::League)?,
        any_rules: request.is_on(Key::AnyRules)?,
    })
}

fn start(given: &Given) -> Result<Option<BotSpec>> {
    given.node.parse(|name| match fold(name) {
        folded if folded == "blank" => Ok(None),
        folded if folded.ends_with(".toml") => {
            let bot = BotSpec::parse(name, &given.folder, &Options::default(), 4)?;
            if !bot.kind.uses_network() {
                refuse!(
                    "{} has no network; give a file from `tune --method network`, or `general`",
                    quoted(name)
                );
            }
            Ok(Some(BotSpec {
                strategy_files: bot.strategy_files,
                ..network_bot(&bot.network, &bot.folder)?
            }))
        }
        _ => network_bot(name, &given.folder).map(Some),
    })
}

fn network_bot(name: &str, folder: &Path) -> Result<BotSpec> {
    let mut bot = BotSpec::new(Kind::Network);
    bot.label = bot.change("network", name, folder)?;
    Ok(bot)
}

/// The rates of learning fall over the whole training, so not even its length can change.
fn resumed(mut stored: Training, asked: &TrainingSettings, request: &Request) -> Result<Training> {
    let TrainingSettings { manifest, start, league, any_rules } = &stored.settings;
    let games = manifest.games;
    let identity = |start: &Option<BotSpec>| {
        start.as_ref().map(|bot| (bot.label.clone(), bot.files.values().cloned().collect::<Vec<_>>()))
    };
    let is_same_study = asked.manifest.differences_from(manifest).is_empty()
        && (identity(&asked.start), asked.league, asked.any_rules) == (identity(start), *league, *any_rules);
    if request.names_a_study() && !is_same_study
        || request.get(Key::Games).is_some() && asked.manifest.games != manifest.games
    {
        refuse!(
            "the interrupted training is another one: `{}`. Give only --resume and --out to go on with it, or replace it with --force",
            super::command_of(manifest)
        );
    }
    if request.names_a_study() {
        stored.settings = asked.clone();
        stored.settings.manifest.games = games;
    }
    request.allow_programs(stored.settings.manifest.settings.bots_mut())?;
    Ok(stored)
}
