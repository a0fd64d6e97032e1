//! Plays games of a stored run again, to tell them in words.

use crate::bots::{BotSpec, registry::BotKind};
use crate::cards::{Action, Choice};
use crate::engine::{Actions, Event, Legal, Listener, State};
use crate::error::{Error, Result};
use crate::notation::{RecordFile, Story, replay_to};
use crate::rules::Rules;
use crate::sim::{PLAY_VERSION, Plan, Settings, play_one_game};
use crate::store::{Manifest, Spec};
use crate::study::TableResult;
use std::io::Cursor;
use std::path::Path;
use std::sync::atomic::AtomicBool;

/// What a report may spend on playing one table again, in turns of a simple bot: a second or less. It is no
/// time, so that a report is the same on every machine.
const EFFORT: f64 = 150_000.0;

pub(crate) struct Transcript {
    /// The table and the game's number.
    pub name: String,
    pub lines: Vec<String>,
    pub(super) moments: Vec<Moment>,
}

/// An event, and how it came about.
pub(super) struct Moment {
    pub event: Event,
    /// The turns begun.
    pub turns: u32,
    /// The choice that came just before it, free or forced, and all that were legal.
    pub cause: Option<(Action, Actions)>,
}

struct Transcriber<'a> {
    rules: &'a Rules,
    story: Story<'a>,
    cause: Option<(Action, Actions)>,
    moments: Vec<Moment>,
}

impl Listener for Transcriber<'_> {
    fn event(&mut self, state: &State, event: Event) {
        self.story.event(state, event);
        self.moments.push(Moment { event, turns: state.public.turns, cause: self.cause.take() });
    }

    fn acting(&mut self, _: &State, _: usize, legal: Legal, choice: Choice) {
        let legal = legal.named_by(self.rules.ranks);
        self.cause = Some((legal.action(choice), legal));
    }
}

impl Transcript {
    /// A turn's line starts with its number.
    pub fn is_turn(line: &str) -> bool {
        line.trim_start().starts_with(|letter: char| letter.is_ascii_digit())
    }

    /// The line of this turn; for turn 0, the first.
    pub(super) fn line_of(&self, turn: u32) -> usize {
        let start = format!("{turn}. ");
        self.lines.iter().position(|line| line.trim_start().starts_with(&start)).unwrap_or(0)
    }

    pub fn of_records(records: Vec<u8>) -> Result<Vec<Self>> {
        let (mut file, mut transcripts) = (RecordFile::new(Path::new(""), Cursor::new(records)), Vec::new());
        while let Some((_, record)) = file.next_record()? {
            let rules = &*record.rules;
            let mut transcriber =
                Transcriber { rules, story: Story::new(rules), cause: None, moments: Vec::new() };
            let state = replay_to(&record, &mut transcriber).map_err(Error::new)?;
            let text = transcriber.story.finish(Some(&state));
            let (name, lines) = (record.name.unwrap_or_default(), text.lines().map(String::from).collect());
            transcripts.push(Self { name, lines, moments: transcriber.moments });
        }
        Ok(transcripts)
    }
}

/// Settings that play the same games at the main tables, and nothing else.
pub(super) fn main_tables(settings: &Settings) -> Settings {
    let mut settings =
        Settings { stop: None, only_game: None, per_game: false, record: false, ..settings.clone() };
    settings
        .variants
        .iter_mut()
        .for_each(|variant| (variant.skill, variant.panel, variant.baseline) = Default::default());
    // All that a strategy file said is stored, so it may have changed since.
    settings.bots_mut().into_iter().for_each(|bot| bot.strategy_files.clear());
    settings
}

/// Plays the same games, and records them.
pub(super) fn recording(settings: &Settings) -> Result<Plan> {
    Plan::of_settings(&Settings { record: true, ..main_tables(settings) })
}

/// How many deals a report can play again at these tables. The error says why it can play none.
pub(super) fn affordable_deals(manifest: &Manifest, tables: &[&TableResult]) -> Result<u64> {
    let bots = || tables.iter().flat_map(|table| &table.spec.bots);
    if bots().any(|bot| bot.kind == BotKind::External) {
        return Err(Error::new("a bot is a program, which drawing a report does not start"));
    }
    if bots().any(|bot| bot.kind == BotKind::Function) {
        return Err(Error::new("a bot is a Python function, which the results do not hold"));
    }
    if bots().any(|bot| !bot.files.is_empty()) {
        return Err(Error::new("a bot needs a file of its own, which drawing a report does not read"));
    }
    if manifest.play_version != PLAY_VERSION {
        return Err(Error::new("this version's seeds give other games than those of the run"));
    }
    let of_bot =
        |bot: &BotSpec| bot.param("iterations").unwrap_or(if bot.kind.uses_network() { 5.0 } else { 1.0 });
    let of_game = |table: &&TableResult| {
        let of_turn =
            table.spec.bots.iter().map(|bot| of_bot(bot)).sum::<f64>() / table.spec.bots.len() as f64;
        of_turn * table.tally.turns() / table.tally.games().max(1) as f64
    };
    match (EFFORT / tables.iter().map(of_game).fold(1.0, f64::max)) as u64 {
        0 => Err(Error::new("playing one again would take too long")),
        deals => Ok(deals),
    }
}

/// The game of an `--only-game` run at each of its tables.
pub(crate) fn only_game(manifest: &Manifest, tables: &[TableResult]) -> Result<Vec<Transcript>> {
    affordable_deals(manifest, &tables.iter().collect::<Vec<_>>())?;
    let plan = recording(&manifest.settings)?;
    let block = play_one_game(&plan, manifest.settings.only_game.unwrap_or(0), &AtomicBool::new(false))?;
    Transcript::of_records(block.records().to_vec())
}
