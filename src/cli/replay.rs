//! `replay`.

use super::console;
use super::table::RECORD_NAME;
use crate::error::{Error, Result, refuse};
use crate::input::{count, limits, quoted_up_to, thousands};
use crate::notation::{RecordFile, Story, replay};
use crate::output::key_called;
use crate::sim::{default_threads, thread_pool};
use crate::store::{Document, Manifest, Spec, is_page, is_study};
use crate::study::GameFinder;
use clap::builder::{PathBufValueParser, TypedValueParser};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// Differences beyond this many are only counted.
const MOST_SHOWN: u64 = 20;

#[derive(clap::Args)]
pub(super) struct Replay {
    /// Record files, as --record writes them; or one results folder or report.html, whose games are played again
    #[arg(required = true, value_name = "FILE|DIR", value_parser = PathBufValueParser::new().map(record_if_played))]
    files: Vec<PathBuf>,
    /// Verify each record against the rules, and name the first difference
    #[arg(long)]
    check: bool,
    /// Only the I-th record of the file, or game I of the run, counted from 0
    #[arg(long, value_name = "I")]
    only_game: Option<String>,
    /// Tell the run's first games that fit: 'largest_hand>=15', 'skip_stack>=3', end=stalemate, variant=NAME.
    /// It takes any column of games.csv that holds a number, or a mechanic. Repeat it to ask for all of several
    #[arg(long, value_name = "CONDITION")]
    find: Vec<String>,
    /// How many of the run's games to tell [default: 3]
    #[arg(long, value_name = "N")]
    limit: Option<String>,
    /// Threads that search [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<String>,
    /// Start the programs that the run's bots are
    #[arg(long)]
    allow_programs: bool,
}

const DEFAULT_LIMIT: u64 = 3;

/// Room for what a run puts in a record's name, which ends with who forfeited and who counts as the winner.
const LONGEST_NAME: usize = 1000;

fn number(text: &Option<String>, flag: &str, range: RangeInclusive<u64>) -> Result<Option<u64>> {
    text.as_deref().map(|text| count(text, range).map_err(|error| error.at(flag))).transpose()
}

/// A folder from `play` stands for the record in it.
pub(super) fn record_if_played(path: PathBuf) -> PathBuf {
    let record = path.join(RECORD_NAME);
    if record.is_file() && !is_study(&path) { record } else { path }
}

fn is_run(path: &Path) -> bool {
    path.is_dir() || is_page(path) || path.file_name().is_some_and(|name| name == "run.json")
}

pub(super) fn run(arguments: &Replay) -> Result<()> {
    let only = number(&arguments.only_game, "--only-game", 0..=u64::MAX)?;
    match arguments.files.as_slice() {
        [path] if is_run(path) => games_of_run(arguments, path, only),
        paths if paths.iter().any(|path| is_run(path)) => {
            refuse!("give one results folder or report at a time, without record files")
        }
        [path, ..] if !path.exists() => Err(Error::unreadable(path, "there is no such file or folder")),
        _ if !arguments.find.is_empty() || arguments.limit.is_some() => refuse!(
            "--find and --limit search a run, so give its results folder or its report.html, not a record file"
        ),
        _ => records(arguments, only),
    }
}

fn games_of_run(arguments: &Replay, path: &Path, only: Option<u64>) -> Result<()> {
    if arguments.check {
        refuse!(
            "--check verifies record files, and {} is none; `unolab run --record FILE` writes one",
            path.display()
        );
    }
    let document = if path.is_dir() { Document::in_folder(path) } else { Document::read(path) };
    let mut manifest: Manifest = document?.playable()?;
    manifest.settings.bots_mut().into_iter().for_each(|bot| bot.may_start = arguments.allow_programs);
    let finder = GameFinder::new(&manifest, &arguments.find, only, key_called)?;
    let limit = number(&arguments.limit, "--limit", 1..=limits::TOLD_GAMES)?;
    let limit = limit.unwrap_or(if only.is_some() { u64::MAX } else { DEFAULT_LIMIT });
    let threads = number(&arguments.threads, "--threads", 1..=limits::THREADS)?;
    console::catch_interrupts();
    let threads = threads.map_or_else(default_threads, |threads| threads as usize);
    let pool = thread_pool(threads)?;
    let found =
        console::with_progress(false, |monitor| finder.first(limit as usize, &monitor.controls(&pool)))?;
    if found.is_empty() {
        let games = thousands(finder.games());
        return console::print(&format!("No game fits, among the {games} that were played again.\n"))
            .map(drop);
    }
    let told = found.iter().map(|it| format!("{}\n{}\n\n", it.name, it.lines.join("\n")));
    console::print(&told.collect::<String>()).map(drop)
}

fn records(arguments: &Replay, only: Option<u64>) -> Result<()> {
    let (mut replayed, mut failed) = (0, 0);
    for path in &arguments.files {
        let (mut file, mut records) = (RecordFile::open(path)?, 0);
        while let Some((line, record)) = file.next_record()? {
            records += 1;
            if only.is_some_and(|only| only != records - 1) {
                continue;
            }
            let name = record
                .name
                .as_deref()
                .map_or(String::new(), |name| format!(" ({})", quoted_up_to(name, LONGEST_NAME)));
            let place = format!("{}, line {line}{name}", path.display());
            let mut story = (!arguments.check).then(|| Story::new(&record.rules));
            let result =
                replay(&record, |state, event| story.iter_mut().for_each(|story| story.event(state, event)));
            if let Some(story) = story
                && !console::print(&format!("{place}\n{}\n\n", story.finish(result.as_ref().ok())))?
            {
                return Ok(());
            }
            replayed += 1;
            failed += u64::from(result.is_err());
            if let (Err(difference), ..=MOST_SHOWN) = (result, failed) {
                console::note(format!("{place}: {difference}"));
            }
            if only.is_some() {
                break;
            }
        }
        if records <= only.unwrap_or(0) {
            refuse!(
                "{} holds {records} records; `unolab run --record FILE` writes them, and they count from 0",
                path.display()
            );
        }
    }
    if failed > 0 {
        return Err(Error::new(format!(
            "{} of {} records do not follow the rules",
            thousands(failed),
            thousands(replayed)
        )));
    }
    if arguments.check {
        console::print(&format!("{} of {0} records follow the rules\n", thousands(replayed)))?;
    }
    Ok(())
}
