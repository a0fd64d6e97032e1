//! `play`: a seat at the table for the user.

mod keyboard;
mod person;
mod screen;

use super::console;
use crate::bots::{Agent, BotSpec};
use crate::cards::MAX_SEATS;
use crate::env::{OwnedGame, Setup};
use crate::error::{Error, Result, refuse};
use crate::input::{count, counted, path_word, split_list};
use crate::notation::{Origin, Story, TERMINAL_USER};
use crate::output::{RuleSheet, fitted};
use crate::rules::Rules;
use crate::sim::Variant;
use crate::sim::live::{Lineup, LiveGame};
use crate::store::{Draft, Scaffold, create_new, read_if_there};
use crate::study::{Request, Study, Transcript};
use clap::ColorChoice;
use person::Person;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{SystemTime, UNIX_EPOCH};

/// In a new folder under `results/`, unless `--record` names a file.
pub(super) const RECORD_NAME: &str = "game.jsonl";

#[derive(clap::Args)]
pub(super) struct Play {
    /// A preset or a rules file [default: classic]
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<String>,
    /// Change one rule option or bot parameter: effects.7=swap, bot.all.forget_uno=0.2. Repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The bots of the other seats, in order; with teams, one for each team. The last fills the rest
    #[arg(long, value_name = "A,B,...", default_value = "greedy")]
    bots: String,
    /// Seats, yours included [default: one more than the bots, or 4 for a lone bot; with teams, two for each]
    #[arg(long, value_name = "N")]
    players: Option<String>,
    /// Your seat, counted from 0
    #[arg(long, value_name = "N", default_value = "0")]
    seat: String,
    /// The same seed and the same choices give the same game [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<String>,
    /// The bot that gives hints. It sees only what you see
    #[arg(long, value_name = "BOT", default_value = "mcts")]
    hint: String,
    /// A new file for the game's record [default: game.jsonl in a new folder under results/]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Let a strategy file start the program of another file that it builds on
    #[arg(long)]
    allow_programs: bool,
    /// Whether cards are shown in their colors; `auto` does so on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto", ignore_case = true)]
    color: ColorChoice,
}

impl Play {
    /// Reads the flags as `run` would. Without teams, its last bot is one too many.
    fn resolve(&self, players: Option<&str>) -> Result<Study> {
        let mut request = Request::new("run", None)?;
        let seed = self.seed.clone().unwrap_or_else(|| new_seed().to_string());
        let flags = [
            ("rules", self.rules.as_deref()),
            ("bots", Some(&*self.bots)),
            ("players", players),
            ("seed", Some(&*seed)),
        ];
        let changes = self.set.iter().map(|text| ("set", Some(text.as_str())));
        for (name, value) in flags.into_iter().filter(|(_, value)| value.is_some()).chain(changes) {
            request.flag(name, value)?;
        }
        if self.allow_programs {
            request.flag("allow_programs", None)?;
        }
        Study::resolve(&request)
    }

    fn study(&self) -> Result<Study> {
        let study = self.resolve(self.players.as_deref())?;
        let (variant, listed) = (&study.manifest.settings.variants[0], split_list(&self.bots)?.len());
        match self.players {
            _ if variant.sides() < variant.players || listed < variant.players => Ok(study),
            None if listed < MAX_SEATS => self.resolve(Some(&(listed + 1).to_string())),
            _ => refuse!(
                "--bots: you and {} do not fit {} seats; name fewer, or raise --players, up to {MAX_SEATS}",
                counted(listed as u64, "bot"),
                variant.players
            ),
        }
    }
}

/// Short enough to type again.
fn new_seed() -> u128 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() % 1_000_000
}

pub(super) fn run(arguments: &Play) -> Result<()> {
    let study = arguments.study()?;
    console::remark(&study.remarks);
    let (variant, seed) = (&study.manifest.settings.variants[0], study.manifest.seed);
    let (rules, name) = (variant.compile()?, variant.base.as_deref().unwrap_or(&variant.label));
    let seat =
        count(&arguments.seat, 0..=rules.players as u64 - 1).map_err(|error| error.at("--seat"))? as usize;
    let adviser = BotSpec::parse(&arguments.hint, Path::new(""), &rules.options, rules.players);
    let adviser = adviser.map(|bot| BotSpec { may_start: bot.may_start || arguments.allow_programs, ..bot });
    let adviser = adviser.and_then(|bot| Agent::of_spec(&bot, &rules)).map_err(|error| error.at("--hint"))?;
    let name = rules.options.look.title.as_deref().unwrap_or(name);
    let sheet = RuleSheet::new(name, &rules.options).markdown();
    let paint = screen::paint(arguments.color);
    let story = Story::for_seat(rules.clone(), seat, paint);
    let person = Person { seat, adviser, sheet, paint, story, events_told: 0 };
    let seated = seat_everyone(variant, &rules, seat)?;

    let mut scaffold = Scaffold::default();
    let new_place = || scaffold.new_results_folder("play", "--record").map(|folder| folder.join(RECORD_NAME));
    let path = arguments.record.clone().map_or_else(new_place, Ok)?;
    if path.symlink_metadata().is_ok() {
        refuse!("{} exists; move it, or choose another path", path.display());
    }
    console::print(&fitted(&screen::welcome(name, &seated, seat, seed)))?;
    console::catch_interrupts();
    let mut saved = None;
    let save = |record: Vec<u8>| match saved.replace(record.clone()) {
        None => create_new(&path, &record),
        Some(own) if read_if_there(&path)?.is_none_or(|found| found == own) => {
            Draft::new(&path, &record, true)?.put_in_place()
        }
        Some(_) => refuse!("{} was changed by another program during the game", path.display()),
    };
    let played = play(rules, seated, seed, person, save);
    let Some(record) = saved.filter(|_| path.exists()) else { return played };
    scaffold.keep();
    let kept = format!("Seed {seed}. See the game with every hand open: unolab replay {}", path_word(&path));
    match played {
        Ok(()) => {
            let ending = Transcript::of_records(record)?.pop().and_then(|mut it| it.lines.pop());
            console::print(&format!("{}\n", ending.unwrap_or_default()))?;
        }
        Err(error) if !error.is_interruption() => return Err(error.advise(kept)),
        Err(_) if console::interrupt().load(Ordering::Relaxed) => {
            return Err(Error::interrupted(format!("\nInterrupted. {kept}")));
        }
        Err(_) => _ = console::print("You left before the end of the game.\n")?,
    }
    console::note(kept);
    Ok(())
}

/// Plays the first deal of the seed. `save` gets the record so far whenever the game stops.
fn play(
    rules: Rules,
    agents: Vec<Agent>,
    seed: u64,
    mut person: Person,
    mut save: impl FnMut(Vec<u8>) -> Result<()>,
) -> Result<()> {
    let lineup = Arc::new(Lineup { setup: Setup::of(rules), agents });
    let (mut game, in_order) = (LiveGame::blank(&lineup), std::array::from_fn(|seat| seat as u8));
    let mut played = game.deal(&lineup, Origin { seed, ..Origin::default() }, in_order, console::interrupt());
    loop {
        if game.is_dealt() {
            save(game.record().into_bytes())?;
        }
        let position = played.map(|()| OwnedGame::copy_of(&game))?;
        let Some(action) = person.decide(&position)? else { return Ok(()) };
        played = game.step(position.legal().require(action)?, console::interrupt());
    }
}

fn seat_everyone(variant: &Variant, rules: &Rules, own_seat: usize) -> Result<Vec<Agent>> {
    let agent = |seat: usize| match rules.has_teams() {
        _ if seat == own_seat => Ok(Agent::caller(TERMINAL_USER)),
        true => Agent::of_spec(&variant.bots[rules.team_of(seat)], rules),
        false => Agent::of_spec(&variant.bots[seat - usize::from(seat > own_seat)], rules),
    };
    (0..rules.players).map(agent).collect()
}
