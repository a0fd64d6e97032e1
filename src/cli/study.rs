//! The commands that play a study, and those that work on stored results.

use super::console;
use super::flags::{Common, Pairs};
use crate::error::Result;
use crate::input::counted;
use crate::job::{self, Answer, Monitor, Request};
use crate::output::thousands;
use crate::store::Opening;
use crate::study::Key;
use std::path::{Path, PathBuf};

pub(super) fn run(command: &str, common: &Common, pairs: Pairs) -> Result<()> {
    let mut request = Request::new(command, common.file.as_deref())?;
    pairs.iter().try_for_each(|(name, value)| request.flag(name, value.as_deref()))?;
    if common.dry_run {
        let settings = job::check(&request, &Monitor { ready: &console::remark, ..Monitor::default() })?;
        return console::print(&(settings + "\n")).map(drop);
    }
    let quiet = request.is_on(Key::Quiet)?;
    let answer = console::with_progress(quiet, |monitor| job::run(&request, monitor))?;
    show(&answer, quiet)?;
    let speed = answer.played.filter(|_| !quiet).map(|(games, time)| {
        let (seconds, pace) = (time.as_secs_f64(), thousands((games as f64 / time.as_secs_f64()) as u64));
        format!("{} in {seconds:.1} s, {pace} a second. ", counted(games, "game"))
    });
    console::note(speed.unwrap_or_default() + &answer.closing);
    Ok(())
}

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
    show(&job::merge(shards, out, record.as_deref(), opening, console::interrupt())?, *quiet)?;
    console::note(format!("Merged {} into {}", counted(shards.len() as u64, "shard"), out.display()));
    Ok(())
}

pub(super) fn report(path: &Path, quiet: bool) -> Result<()> {
    console::catch_interrupts();
    show(&job::report(path, console::interrupt())?, quiet)?;
    console::note(format!("Wrote {}", path.join("report.html").display()));
    Ok(())
}

/// Quiet leaves out the findings, but nothing that would make the files mislead.
fn show(answer: &Answer, quiet: bool) -> Result<()> {
    if quiet {
        answer.warnings.iter().for_each(|warning| console::note(format!("warning: {warning}")));
    } else {
        console::print(&answer.summary)?;
    }
    console::remark(&answer.remarks);
    Ok(())
}
