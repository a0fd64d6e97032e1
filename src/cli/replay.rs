//! `replay`.

use super::console;
use crate::error::{Error, Result, refuse};
use crate::input::{count, quoted_up_to};
use crate::notation::{RecordFile, Story, replay};
use crate::output::thousands;
use std::path::PathBuf;

/// Differences beyond this many are only counted.
const MOST_SHOWN: u64 = 20;

#[derive(clap::Args)]
pub(super) struct Replay {
    /// Record files, as --record writes them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Verify each record against the rules, and name the first difference
    #[arg(long)]
    check: bool,
    /// Only the I-th record of the file, counted from 0
    #[arg(long, value_name = "I")]
    only_game: Option<String>,
}

/// Room for what a run puts in a record's name, which ends with who forfeited and who counts as the winner.
const LONGEST_NAME: usize = 1000;

pub(super) fn run(arguments: &Replay) -> Result<()> {
    let only = arguments
        .only_game
        .as_deref()
        .map(|text| count(text, 0..=u64::MAX).map_err(|error| error.at("--only-game")))
        .transpose()?;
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
