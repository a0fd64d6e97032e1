//! Turns a request into a study, and refuses what cannot be played.

use super::request::{DESIGN, Given};
use super::tuning_method::TuningMethod;
use super::variants::{Grid, grid};
use super::{Key, Request, same_bots, stopping};
use crate::error::{Result, refuse};
use crate::input::{count, limits};
use crate::sim::{OnFault, Question, Seating, Settings, Shard, default_threads};
use crate::stats::Pace;
use crate::store::{Manifest, Opening, Run};
use std::path::PathBuf;

const DEFAULT_GAMES: u64 = 100_000;
/// A stopping rule should end the run, not the default size.
const DEFAULT_CAP: u64 = 100_000_000;

pub(crate) struct Study {
    pub manifest: Manifest,
    pub out: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub opening: Opening,
    pub threads: usize,
    /// On what the user may not have meant.
    pub remarks: Vec<String>,
}

impl Study {
    /// `stored` is a `run.json` or a report to take the settings from.
    pub fn resolve(
        request: &Request,
        command: Question,
        command_line: &str,
        stored: Option<Manifest>,
    ) -> Result<Self> {
        let path = |key| request.get(key).map(|given| given.path()).transpose();
        let (out, mut record) = (path(Key::Out)?, path(Key::Record)?);
        let opening = opening(request)?;
        // `tune` keeps no results folder, and goes on from files of its own.
        let resumes_a_run = opening == Opening::Resume && question(request, command)? != Question::Tune;
        let resumed = out.as_ref().filter(|out| resumes_a_run && Run::is_in(out));
        let resumed = resumed.map(|out| Run::read(out).map(|run| (out, run.manifest))).transpose()?;

        let mut remarks = Vec::new();
        let mut manifest = match (stored, &resumed) {
            (Some(_), _) if request.names_a_study() => {
                refuse!(
                    "a run.json or a report fixes what is played; only --games, --only-game, --shard, --on-fault and where to write can change"
                )
            }
            (Some(mut stored), _) => {
                stored.settings.record = record.is_some();
                repeated(stored)
            }
            (None, Some((out, stored))) if !request.names_a_study() => {
                record = record.or(stored.record.as_ref().map(|record| out.join(record)));
                Manifest { shard: stored.shard, ..repeated(stored.clone()) }
            }
            (None, None) if resumes_a_run && !request.could_start_a_run() => refuse!(
                "there is nothing to resume: {} holds no run; check --out, or leave out --resume to start one",
                out.unwrap_or_default().display()
            ),
            (None, _) => {
                let mut settings;
                (settings, remarks) = settings_and_remarks(request, command)?;
                if let Some((_, stored)) = &resumed {
                    settings.on_fault = stored.settings.on_fault;
                    same_bots::keep_networks(&mut settings.variants, &stored.settings.variants);
                    // A run must end as it began, or its tallies would mix two kinds of table.
                    settings.skill_seating.take_if(|_| stored.settings.has_fixed_skill_table());
                }
                let default = match settings.command {
                    Question::Tune => TuningMethod::of(request, opening)?.default_games(),
                    _ if settings.stop.is_some() => DEFAULT_CAP,
                    _ => DEFAULT_GAMES,
                };
                let games = resumed.as_ref().map_or(default, |(_, stored)| stored.games);
                let question = request.parse(Key::Question, |text| Ok(text.to_owned()))?;
                Manifest { question, command_line: command_line.to_owned(), ..Manifest::new(settings, games) }
            }
        };
        choose_games(request, &mut manifest)?;
        choose_on_fault(request, &mut manifest)?;
        Ok(Self { manifest, out, record, opening, remarks, threads: threads(request)? })
    }
}

pub(super) fn opening(request: &Request) -> Result<Opening> {
    Ok(match (request.is_on(Key::Resume)?, request.is_on(Key::Force)?) {
        (true, true) => refuse!("--resume goes on with a run and --force replaces it; choose one"),
        (true, _) if request.get(Key::Out).is_none() => {
            refuse!("--resume needs --out, the folder of the run to go on with")
        }
        (true, _) => Opening::Resume,
        (_, true) => Opening::Replace,
        _ => Opening::Refuse,
    })
}

pub(super) fn threads(request: &Request) -> Result<usize> {
    let threads = request.parse(Key::Threads, |text| count(text, 1..=limits::THREADS))?;
    Ok(threads.map_or_else(default_threads, |threads| threads as usize))
}

/// The same study, to be played by this version.
fn repeated(stored: Manifest) -> Manifest {
    Manifest {
        question: stored.question,
        command_line: stored.command_line,
        ..Manifest::new(stored.settings, stored.games)
    }
}

fn choose_games(request: &Request, manifest: &mut Manifest) -> Result<()> {
    let games = request.parse(Key::Games, |text| count(text, 1..=limits::GAMES))?;
    manifest.games = games.unwrap_or(manifest.games);
    manifest.shard = request.parse(Key::Shard, Shard::parse)?.unwrap_or(manifest.shard);
    let last_game =
        games.map_or(limits::GAMES, |games| games.next_multiple_of(manifest.settings.games_per_deal())) - 1;
    if let Some(game) = request.parse(Key::OnlyGame, |text| count(text, 0..=last_game))? {
        (manifest.settings.only_game, manifest.settings.stop, manifest.shard) =
            (Some(game), None, Shard::WHOLE);
    }
    if request.get(Key::Shard).is_some() && manifest.settings.stop.is_some() {
        refuse!(
            "--shard cannot go with --precision or --sprt, since no shard sees all games; give --games instead"
        );
    }
    Ok(())
}

/// This may change while a run goes on, so the stored command ends with the latest choice.
fn choose_on_fault(request: &Request, manifest: &mut Manifest) -> Result<()> {
    let flag = |choice: OnFault| format!(" {} {}", Key::OnFault.flag(), choice.name());
    let given = request.choice(Key::OnFault, &OnFault::NAMES)?.map(|named| OnFault::ALL[named]);
    let earlier = manifest.settings.on_fault;
    if let Some(choice) = given.or((!earlier.is_stop()).then_some(earlier)) {
        let command = manifest.command_line.trim_end_matches(&flag(earlier));
        (manifest.command_line, manifest.settings.on_fault) = (command.to_owned() + &flag(choice), choice);
    }
    Ok(())
}

/// A file may also give it as a table or a list.
pub(super) fn read_pace(given: &Given) -> Result<Pace> {
    let node = &given.node;
    let parts: Result<Vec<String>> = match node.entries() {
        Ok(entries) => entries.iter().map(|(key, node)| Ok(format!("{key}={}", node.text()?))).collect(),
        Err(_) => node.items()?.iter().map(|item| item.text().map(String::from)).collect(),
    };
    Pace::parse(&parts?.join(",")).map_err(|error| error.at(&node.place))
}

/// `run` takes its kind from the file.
fn question(request: &Request, command: Question) -> Result<Question> {
    let varies = !(request.vary.is_empty() && request.variants.is_empty());
    let named = request.choice(Key::Command, &[&Question::NAMES[..], &[DESIGN]].concat())?;
    Ok(match named.and_then(|named| Question::ALL.get(named).copied()) {
        _ if command != Question::Run => command,
        Some(named) => named,
        None if request.get(Key::Sprt).or(request.get(Key::Gauntlet)).is_some() => Question::Tournament,
        None if varies => Question::Compare,
        None => Question::Run,
    })
}

fn settings_and_remarks(request: &Request, command: Question) -> Result<(Settings, Vec<String>)> {
    use Question::{Cards, Compare, Run, Tournament, Tune};
    let command = question(request, command)?;
    if let Some(given) = request.design_setting() {
        return Err(given.node.error(format!("this is for {DESIGN}, not for {}", command.name())));
    }
    let homes: [(&[Key], &[Question]); 5] = [
        (&[Key::Gauntlet, Key::Sprt, Key::Alpha, Key::Beta], &[Tournament]),
        (&[Key::Skill], &[Compare, Cards]),
        (&[Key::Seating], &[Run, Compare, Cards]),
        (&[Key::Method, Key::Start, Key::League, Key::AnyRules], &[Tune]),
        (
            &[Key::Pace, Key::Precision, Key::PerGame, Key::Record, Key::OnlyGame, Key::OnFault, Key::Shard],
            &[Run, Compare, Cards, Tournament],
        ),
    ];
    for (keys, home) in homes.iter().filter(|(_, home)| !home.contains(&command)) {
        if let Some(given) = keys.iter().find_map(|&key| request.get(key)) {
            let home: Vec<&str> = home.iter().map(|question| question.name()).collect();
            return Err(given.node.error(format!(
                "this is for {}, not for {}",
                home.join(", "),
                command.name()
            )));
        }
    }
    let Grid { axes, variants, remarks } = grid(request, command)?;
    let mut settings = Settings {
        command,
        seed: request.parse(Key::Seed, |text| count(text, 0..=u64::MAX))?.unwrap_or(0),
        all_stats: request.choice(Key::Stats, &["all", "outcomes"])? != Some(1),
        seating: match request.choice(Key::Seating, &["rotate", "fixed"])? {
            _ if matches!(command, Tournament | Tune) => Seating::Duplicate,
            Some(1) => Seating::Fixed,
            _ => Seating::Rotate,
        },
        skill_seating: None,
        on_fault: OnFault::Stop,
        pace: request.get(Key::Pace).map(read_pace).transpose()?,
        per_game: request.is_on(Key::PerGame)?,
        record: request.get(Key::Record).is_some(),
        gauntlet: request.is_on(Key::Gauntlet)?,
        stop: None,
        only_game: None,
        axes,
        variants,
    };
    if settings.pace.is_some() && !settings.all_stats {
        refuse!("--pace needs the cards drawn, which --stats outcomes does not count; leave one of them out");
    }
    if settings.has_fixed_skill_table() {
        settings.skill_seating = Some(Seating::Rotate);
    }
    let tables: usize = settings.variants.iter().map(|variant| settings.pairings(variant).len()).sum();
    if command == Tournament && tables > limits::TABLES {
        refuse!(
            "the tournament has {tables} tables, above the limit of {}; use --gauntlet or fewer entrants",
            limits::TABLES
        );
    }
    let tables: usize = settings.variants.iter().map(|variant| 1 + variant.skill_steps().count()).sum();
    if tables > limits::TABLES {
        refuse!(
            "the study has {tables} tables, above the limit of {}; give --skill fewer bots or vary fewer values",
            limits::TABLES
        );
    }
    settings.stop = stopping::read_rule(request, &settings)?;
    Ok((settings, remarks))
}
