//! The commands that play a study, and those that work on stored results.

use super::{console, flags};
use crate::env::Number;
use crate::error::Result;
use crate::input::{counted, thousands};
use crate::job::{self, Answer, Monitor};
use crate::store::Opening;
use std::path::{Path, PathBuf};

pub(super) fn run((command, matches): (&str, &clap::ArgMatches)) -> Result<()> {
    let request = flags::request(command, matches)?;
    if matches.get_flag("dry_run") {
        let settings = console::with_progress(true, |monitor| job::check(&request, monitor))?;
        return console::print(&(settings + "\n")).map(drop);
    }
    let answer = shown(request.quiet, |monitor| job::run(&request, monitor))?;
    let speed = answer.played.filter(|_| !request.quiet).map(|(games, time)| {
        let (seconds, pace) = (time.as_secs_f64(), thousands((games as f64 / time.as_secs_f64()) as u64));
        format!("{} in {seconds:.1} s, {pace} a second. ", counted(games, "game"))
    });
    console::note(speed.unwrap_or_default() + &answer.closing);
    Ok(())
}

#[derive(clap::Args)]
pub(super) struct Benchmark {
    /// A bot or a strategy file, as --bots names it
    bot: String,
    /// Games for each of the 40 cells [default: 12000]
    #[arg(long, value_name = "N")]
    games: Option<String>,
    /// Worker threads, which change no result [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<String>,
}

pub(super) fn benchmark(Benchmark { bot, games, threads }: &Benchmark) -> Result<()> {
    let games = games.as_deref().map(|text| Number::Games.read("--games", text)).transpose()?;
    let threads = threads.as_deref().map(|text| Number::Threads.read("--threads", text)).transpose()?;
    let play = |monitor: &Monitor| job::benchmark(bot, &[], games, threads.map(|it| it as usize), monitor);
    console::print_styled(&console::with_progress(false, play)?.summary()).map(drop)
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
    shown(*quiet, |monitor| job::merge(shards, out, record.as_deref(), opening, monitor))?;
    console::note(format!("Merged {} into {}", counted(shards.len() as u64, "shard"), out.display()));
    Ok(())
}

pub(super) fn report(path: &Path, quiet: bool) -> Result<()> {
    console::catch_interrupts();
    shown(quiet, |monitor| job::report(path, monitor))?;
    console::note(format!("Wrote {}", path.join("report.html").display()));
    Ok(())
}

/// Quiet leaves out the findings, but nothing that would make the files mislead.
fn shown(quiet: bool, job: impl FnOnce(&Monitor) -> Result<Answer>) -> Result<Answer> {
    let answer = console::with_progress(quiet, job)?;
    console::print_styled(&answer.summary)?;
    answer.warnings.iter().filter(|_| quiet).for_each(|warning| console::note(format!("warning: {warning}")));
    Ok(answer)
}
