//! `merge` and `report`, which work on stored results.

use super::console::{self, path_word};
use crate::error::{Error, Result};
use crate::input::counted;
use crate::output::Report;
use crate::store::{self, Context, DesignManifest, Drawn, Folder, Opening, Run};
use crate::study::Analysis;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const INTERRUPT_POLL: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub(super) struct Merge {
    /// The shards' folders, in any order
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Where to write the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Where the shards' records go, if they have any [default: records.jsonl in --out]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Replace what unolab wrote there before
    #[arg(long)]
    force: bool,
    /// No tables
    #[arg(long, short)]
    quiet: bool,
}

pub(super) fn merge(arguments: &Merge) -> Result<()> {
    let Merge { shards, out, record, force, quiet } = arguments;
    let opening = if *force { Opening::Replace } else { Opening::Refuse };
    console::catch_interrupts();
    let merged = store::merge(shards, out, record.as_deref(), opening, &context());
    let mut folder = merged.map_err(|error| match error.is_interruption() {
        true => error.advise("The shards are unchanged. Merge them again with --force."),
        false => error,
    })?;
    publish(&mut folder, None, *quiet)?;
    console::note(format!("Merged {} into {}", counted(shards.len() as u64, "shard"), out.display()));
    Ok(())
}

pub(super) fn report(path: &Path, quiet: bool) -> Result<()> {
    console::catch_interrupts();
    match DesignManifest::in_folder(path)? {
        Some(manifest) => super::design::report(path, manifest, quiet)?,
        None => publish(&mut Folder::reopen(path, &context())?, None, quiet)?,
    }
    console::note(format!("Wrote {}", path.join("report.html").display()));
    Ok(())
}

pub(super) fn context() -> Context<'static> {
    Context { interrupt: console::interrupt(), draw: &|run| Ok(draw(run, None, true)?.files) }
}

/// Writes the files first, so that a closed pipe loses none of them. `records` are those of `--only-game`.
pub(super) fn publish(folder: &mut Folder, records: Option<Vec<u8>>, quiet: bool) -> Result<()> {
    let again = format!("Draw the report with: unolab report {}", path_word(&folder.path));
    let drawing = draw(&folder.run, records, quiet)
        .map_err(|error| if error.is_interruption() { error.advise(again) } else { error })?;
    folder.publish(&drawing.files)?;
    let forfeited: u64 = folder.run.totals().forfeits.values().map(|table| table.games).sum();
    // The summary says so otherwise.
    if quiet && forfeited > 0 {
        let games = counted(forfeited, "game");
        console::note(format!("warning: a bot's fault forfeited {games}; report.html lists the bots"));
    }
    console::print(&drawing.summary).map(drop)
}

struct Drawing {
    files: Drawn,
    summary: String,
}

/// Drawing writes nothing, so it runs on a thread that Ctrl-C can simply leave behind.
fn draw(run: &Run, records: Option<Vec<u8>>, quiet: bool) -> Result<Drawing> {
    let (run, (sender, receiver)) = (run.clone(), mpsc::channel());
    let work = move || {
        let analysis = Analysis::new(&run.manifest.settings, run.totals());
        let report = Report::new(&run, &analysis, records);
        let summary = if quiet { String::new() } else { report.summary() };
        _ = sender.send(report.files().map(|files| Drawing { files, summary }));
    };
    let failed = |cause: &dyn std::fmt::Display| Error::new(format!("cannot draw the report: {cause}"));
    std::thread::Builder::new().spawn(work).map_err(|cause| failed(&cause))?;
    while !console::interrupt().load(Ordering::Relaxed) {
        match receiver.recv_timeout(INTERRUPT_POLL) {
            Ok(drawing) => return drawing,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(failed(&"its thread stopped early")),
        }
    }
    Err(Error::interrupted("Interrupted."))
}
