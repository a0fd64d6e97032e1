//! `merge` and `report`, which work on stored results.

use super::console;
use crate::error::Result;
use crate::output;
use crate::store::{self, Folder, Opening};
use crate::study::Analysis;
use std::path::{Path, PathBuf};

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
    let opening = if arguments.force { Opening::Replace } else { Opening::Refuse };
    let mut folder = store::merge(&arguments.shards, &arguments.out, arguments.record.as_deref(), opening)?;
    publish(&mut folder, arguments.quiet)?;
    console::note(format!("Merged {} shards into {}", arguments.shards.len(), arguments.out.display()));
    Ok(())
}

pub(super) fn report(path: &Path, quiet: bool) -> Result<()> {
    publish(&mut Folder::reopen(path)?, quiet)?;
    console::note(format!("Wrote {}", path.join("report.html").display()));
    Ok(())
}

/// Writes the files first, so that a closed pipe loses none of them.
pub(super) fn publish(folder: &mut Folder, quiet: bool) -> Result<()> {
    let analysis = Analysis::new(&folder.run.manifest.settings, folder.run.totals());
    let files = output::files(&folder.run, &analysis)?;
    let summary = if quiet { String::new() } else { output::summary(&folder.run, &analysis) };
    folder.publish(&files)?;
    console::print(&summary).map(drop)
}
