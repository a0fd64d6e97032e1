//! Turns a request into a study, and refuses what cannot be played.

use super::variants::grid;
use super::{Key, Request, same_bots, stopping};
use crate::bots::BotSpec;
use crate::error::{Result, refuse};
use crate::input::{count, limits, quoted};
use crate::sim::{OnFault, Question, Seating, Settings, Shard, default_threads, stride_of};
use crate::store::{Manifest, Opening, Spec, is_page};
use std::collections::BTreeSet;
use std::path::PathBuf;

const DEFAULT_GAMES: u64 = 100_000;
/// A stopping rule should end the run, not the default size.
const DEFAULT_CAP: u64 = 100_000_000;
const GAMES_TO_FIT_WEIGHTS: u64 = 20_000_000;
const GAMES_TO_TRAIN_A_NETWORK: u64 = 2_000_000;

/// A study, and where and how to carry it out.
pub(crate) struct Study<S = Settings> {
    pub manifest: Manifest<S>,
    pub out: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub opening: Opening,
    pub threads: usize,
    /// On what the user may not have meant.
    pub remarks: Vec<String>,
}

impl Request {
    /// A study goes on with the default that it began with, though this release has another.
    pub(super) fn keep_unless_given<T: Clone>(&self, key: Key, setting: &mut T, stored: &T) {
        if self.get(key).is_none() {
            setting.clone_from(stored);
        }
    }

    /// Lets a stored or a file's program start if the user allows all, or has named that very one elsewhere.
    pub(super) fn allow_programs(&self, bots: Vec<&mut BotSpec>) {
        let named: Vec<_> = bots.iter().filter(|bot| bot.may_start).map(|bot| bot.program()).collect();
        for bot in bots.into_iter().filter(|bot| !bot.command.is_empty()) {
            bot.may_start = self.allows_programs || named.contains(&bot.program());
        }
    }
}

impl<S: Spec> Study<S> {
    /// The settings are a stored file's, those of the folder to go on in, or else what `read` makes of the request.
    /// That gets the settings of the folder, if there is one, and adds their usual number of games and its remarks.
    pub(super) fn of(
        request: &Request,
        has_folder: bool,
        read: impl FnOnce(Option<&S>) -> Result<(S, u64, Vec<String>)>,
    ) -> Result<Self> {
        if request.stored.is_some() && request.names_a_study() {
            refuse!(
                "a run.json or a report fixes what is played; only --games, --only-game, --shard, --on-fault and where to write can change"
            );
        }
        request.refuse_other_commands_keys()?;
        let path = |key| request.get(key).map(|given| given.output_path(key)).transpose();
        let (out, record, mut remarks) = (path(Key::Out)?, path(Key::Record)?, request.remarks.clone());
        let opening = match (request.resume, request.force) {
            (true, true) => refuse!("--resume goes on with a run and --force replaces it; choose one"),
            (true, _) if out.is_none() => {
                refuse!("--resume needs --out, the folder of the run to go on with")
            }
            (true, _) => Opening::Resume,
            (_, true) => Opening::Replace,
            _ => Opening::Refuse,
        };
        let has_any = |keys: &[Key]| keys.iter().any(|&key| request.get(key).is_some());
        let is_a_part = has_any(&[Key::OnlyGame, Key::Shard]);
        let could_start = request.names_a_study() || is_a_part || has_any(&[Key::Games, Key::Record]);
        let resumed = request.resumed.as_ref().filter(|_| has_folder).map(|it| it.playable::<S>());
        let mut manifest = match (&request.stored, resumed.transpose()?) {
            (Some(stored), _) => {
                let (mut stored, goes_on) = (stored.playable::<S>()?, request.resume || is_a_part);
                stored.settings.bots_mut().into_iter().for_each(|bot| bot.shares_deals &= goes_on);
                stored
            }
            (None, Some(stored)) if !request.names_a_study() => stored,
            (None, None) if has_folder && request.resume && !could_start => refuse!(
                "there is nothing to resume: {} holds no run; check --out, or leave out --resume to start one",
                out.unwrap_or_default().display()
            ),
            (None, mut resumed) => {
                for bot in resumed.iter_mut().flat_map(|stored| stored.settings.bots_mut()) {
                    bot.check_not_retired()
                        .map_err(|error| error.at(format!("bot {}", quoted(&bot.label))))?;
                }
                let (settings, usual_games, more) = read(resumed.as_ref().map(|stored| &stored.settings))?;
                remarks.extend(more);
                let mut manifest = Manifest::new(settings, resumed.map_or(usual_games, |it| it.games));
                (manifest.question, manifest.command_line) =
                    (request.question.clone(), request.command_line.clone());
                manifest
            }
        };
        request.allow_programs(manifest.settings.bots_mut());
        manifest.settings.bots_mut().into_iter().for_each(|bot| bot.supply(&request.functions));
        let of_bots = manifest.settings.bots_mut().into_iter().flat_map(|bot| bot.remarks.drain(..));
        remarks.extend(of_bots.collect::<BTreeSet<_>>());
        let threads = request.threads.unwrap_or_else(default_threads);
        Ok(Self { manifest, out, record, opening, remarks, threads })
    }
}

impl Study {
    pub fn resolve(request: &Request) -> Result<Self> {
        let command = request.command().parse().unwrap_or(Question::Run);
        // `tune` keeps no results folder, and goes on from files of its own.
        let mut study = Self::of(request, command != Question::Tune, |resumed: Option<&Settings>| {
            let mut remarks = Vec::new();
            let mut settings = settings(request, command, &mut remarks)?;
            if let Some(stored) = resumed {
                (settings.on_fault, settings.skill_seating) = (stored.on_fault, stored.skill_seating);
                (settings.measures_balance, settings.strides) =
                    (stored.measures_balance, stored.strides.clone());
                for (variant, earlier) in settings.variants.iter_mut().zip(&stored.variants) {
                    request.keep_unless_given(Key::Skill, &mut variant.skill, &earlier.skill);
                    request.keep_unless_given(Key::Panel, &mut variant.panel, &earlier.panel);
                }
                same_bots::keep_as_begun(&mut settings.variants, &stored.variants);
            }
            let games = match command {
                Question::Tune if request.trains_network() => GAMES_TO_TRAIN_A_NETWORK,
                Question::Tune => GAMES_TO_FIT_WEIGHTS,
                _ if settings.stop.is_some() => DEFAULT_CAP,
                _ => DEFAULT_GAMES,
            };
            Ok((settings, games, remarks))
        })?;
        // A page repeats the games that it tells of, and a run.json the whole study.
        let (shard, games) = match &request.stored {
            Some(stored) if is_page(&stored.path) => (study.manifest.shard, games_told_of(&study.manifest)),
            Some(_) => (Shard::WHOLE, study.manifest.games),
            None => (study.manifest.shard, study.manifest.games),
        };
        study.manifest = study.manifest.repeated();
        let manifest = &mut study.manifest;
        (manifest.shard, manifest.games) = (request.shard.unwrap_or(shard), request.games.unwrap_or(games));
        let settings = &mut manifest.settings;
        settings.record = study.record.is_some() || settings.record && request.stored.is_none();
        let most =
            request.games.map_or(limits::GAMES, |games| games.next_multiple_of(settings.games_per_deal()));
        if let Some(game) = request.parse(Key::OnlyGame, |text| count(text, 0..=most - 1))? {
            (settings.only_game, settings.stop, manifest.shard) = (Some(game), None, Shard::WHOLE);
        }
        if request.shard.is_some() && settings.stop.is_some() {
            refuse!(
                "--shard cannot go with --precision or --sprt, since no shard sees all games; give --games instead"
            );
        }
        // This may change while a run goes on, so the stored command ends with the latest choice.
        if let Some(choice) = request.on_fault.or(Some(settings.on_fault).filter(|it| !it.is_stop())) {
            let flag = |choice: OnFault| format!(" --on-fault {choice}");
            let command = manifest.command_line.trim_end_matches(&flag(settings.on_fault));
            (manifest.command_line, settings.on_fault) = (command.to_owned() + &flag(choice), choice);
        }
        Ok(study)
    }
}

/// If a run is partial, as far as it came.
fn games_told_of(manifest: &Manifest) -> u64 {
    let (per_deal, Shard { index, count }) = (manifest.settings.games_per_deal(), manifest.shard);
    let last = (manifest.games_done / per_deal).checked_sub(1).filter(|_| !manifest.complete);
    let deals = last.map_or(u64::MAX, |last| last.saturating_mul(count).saturating_add(index));
    manifest.games.min(deals.saturating_mul(per_deal))
}

fn settings(request: &Request, command: Question, remarks: &mut Vec<String>) -> Result<Settings> {
    let (axes, variants) = grid(request, command, remarks)?;
    let mut settings = Settings {
        command,
        seed: request.seed,
        all_stats: !request.outcomes_only,
        seating: match command {
            Question::Tournament | Question::Tune => Seating::Duplicate,
            _ if request.fixed_seating => Seating::Fixed,
            _ => Seating::Rotate,
        },
        skill_seating: Seating::Rotate,
        on_fault: OnFault::Stop,
        pace: request.pace,
        measures_balance: true,
        strides: variants[0].side_tables().map(stride_of).collect(),
        per_game: request.per_game,
        record: request.get(Key::Record).is_some(),
        gauntlet: request.gauntlet,
        stop: None,
        only_game: None,
        axes,
        variants,
    };
    if settings.pace.is_some() && !settings.all_stats {
        refuse!("--pace needs the cards drawn, which --stats outcomes does not count; leave one of them out");
    }
    let variants = settings.variants.iter();
    let (tables, fix): (usize, _) = match command {
        Question::Tournament => {
            (variants.map(|it| settings.pairings(it).len()).sum(), "use --gauntlet or fewer entrants")
        }
        _ => (
            variants.map(|it| 1 + it.side_tables().count()).sum(),
            "give --skill or --panel fewer bots, or vary fewer values",
        ),
    };
    if tables > limits::TABLES {
        refuse!("the study has {tables} tables, above the limit of {}; {fix}", limits::TABLES);
    }
    settings.stop = stopping::read_rule(request, &settings)?;
    Ok(settings)
}
