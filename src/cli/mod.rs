//! The command line.

mod calibrate;
mod catalog;
mod console;
mod flags;
mod replay;
mod study;
mod table;

use crate::error::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
use std::ffi::OsString;
use std::path::PathBuf;

/// Plays millions of games of UNO and its variants between bots, and tells you what it finds.
#[derive(Parser)]
#[command(name = "unolab", version, args_override_self = true, max_term_width = 110, after_help = EXAMPLES)]
enum Command {
    /// What happens when these bots play these rules? Also runs an experiment file of any kind
    Run,
    /// What does this rule change do?
    Compare,
    /// What does each card do for the game?
    Cards,
    /// Which rules give the game that I want?
    Design,
    /// Which bot is stronger, and by how much?
    Tournament,
    /// Which weights make a bot strongest under these rules?
    Tune,
    /// How does this bot score on the fixed suite?
    Benchmark(study::Benchmark),
    /// Play a game yourself, against bots
    Play(table::Play),
    /// Which bot plays like the people in these records?
    Calibrate(calibrate::Calibrate),
    /// Tell games in words: recorded ones, or those of a run that fit a condition
    Replay(replay::Replay),
    /// List the rule options, show one rule set, or write its rule sheet or its cards
    Rules(catalog::RulesArgs),
    /// List the bots and their parameters
    Bots {
        /// Show only this bot or strategy file
        name: Option<String>,
    },
    /// Join the shards of a run
    Merge(study::Merge),
    /// Write the CSV files, charts and report again from stored results
    Report {
        /// A results folder
        dir: PathBuf,
        /// No tables
        #[arg(long, short)]
        quiet: bool,
    },
    /// Print a completion script for a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

const EXAMPLES: &str = "Examples:
  unolab run --rules super --bots greedy,random,random,random --games 2m
  unolab compare --rules super --vary skip_stacking=off,from_self,from_next
  unolab compare --variant 'seven-zero:effects.7=swap,effects.0=rotate' --pace turn=6,draw=2
  unolab design --vary hand_size=4..10 --vary draw_stacking=all --want turns_mean=30..40 --maximize skill_edge
  unolab rules no_mercy --sheet
  unolab play --rules no_mercy --bots tuned
  unolab tournament --bots greedy,tuned,mcts --games 1000

UNO is a trademark of Mattel, which is not affiliated with unolab.";

/// Runs the `unolab` command with these arguments, the first of which names the program, and returns its exit status.
/// It prints, handles Ctrl-C, and ends the process after a usage error or `--help`.
pub fn run_command(arguments: Vec<OsString>) -> u8 {
    let Err(error) = run(&parser().get_matches_from(flags::respelled(arguments.into_iter()))) else {
        return 0;
    };
    console::note(format!("{}{error}", if error.is_interruption() { "" } else { "error: " }));
    error.exit_status()
}

fn parser() -> clap::Command {
    Command::command().mut_subcommands(flags::with_study_flags)
}

fn run(matches: &ArgMatches) -> Result<()> {
    match Command::from_arg_matches(matches).unwrap_or_else(|error| error.exit()) {
        Command::Run
        | Command::Compare
        | Command::Cards
        | Command::Design
        | Command::Tournament
        | Command::Tune => matches.subcommand().map_or(Ok(()), study::run),
        Command::Benchmark(arguments) => study::benchmark(&arguments),
        Command::Play(arguments) => table::run(&arguments),
        Command::Calibrate(arguments) => calibrate::run(&arguments),
        Command::Replay(arguments) => replay::run(&arguments),
        Command::Rules(arguments) => catalog::rules(&arguments),
        Command::Bots { name } => catalog::bots(name.as_deref()),
        Command::Merge(arguments) => study::merge(&arguments),
        Command::Report { dir, quiet } => study::report(&dir, quiet),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut parser(), "unolab", &mut script);
            console::print(&String::from_utf8_lossy(&script)).map(drop)
        }
    }
}
