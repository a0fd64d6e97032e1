//! Data sets: a row for each decision of games that bots play, or that a record file holds.

use super::chunk::{Chunk, Played};
use super::rotation::Roster;
use super::schedule::position_in;
use super::self_play::{SelfPlay, SelfPlayOptions};
use crate::bots::encoding::{Encoding, Setup};
use crate::cards::Seats;
use crate::engine::End;
use crate::error::{Error, Result, refuse};
use crate::notation::{RecordFile, replay};
use crate::sim::live::Play;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

struct Reading {
    path: PathBuf,
    file: RecordFile,
    games_read: u64,
    encoding: u32,
    last_setup: Option<Arc<Setup>>,
}

enum Source {
    SelfPlay(SelfPlay),
    Records(Reading),
}

/// Hands out chunks in the order of the games, and holds no more than one at a time.
pub struct Samples {
    source: Source,
    waiting: VecDeque<Played>,
    /// The first of those at its next row, once it is begun.
    play: Box<Play>,
    is_begun: bool,
    /// The bots so far, and by seat those of that game.
    names: Vec<String>,
    bots: Vec<usize>,
    has_hidden_state: bool,
    records: Vec<String>,
    cut_off: u64,
    /// It is raised once the rows before it have been given.
    failure: Option<Error>,
}

impl Samples {
    /// The games that `unolab run` plays with these bots and this seed.
    pub fn of_bots(setup: &Arc<Setup>, bots: &Roster, options: SelfPlayOptions) -> Result<Self> {
        let (source, mut names) = (SelfPlay::new(setup, bots, options)?, Vec::new());
        source.names().for_each(|name| _ = position_in(&mut names, name));
        Ok(Self { names, ..Self::of(Source::SelfPlay(source)) })
    }

    /// Has the rows hold what their seat may not know, too.
    #[must_use]
    pub fn with_hidden_state(self, has_hidden_state: bool) -> Self {
        Self { has_hidden_state, ..self }
    }

    /// Each record is checked as `replay --check` would.
    pub fn of_records(path: &Path, encoding: u64) -> Result<Self> {
        let file = RecordFile::open(path)?;
        Ok(Self::of(Source::Records(Reading {
            path: path.to_owned(),
            file,
            games_read: 0,
            encoding: Encoding::check_version(encoding).map_err(|error| error.at("encoding"))?,
            last_setup: None,
        })))
    }

    fn of(source: Source) -> Self {
        let (waiting, records, names, bots) = Default::default();
        Self {
            source,
            waiting,
            play: Box::new(Play::blank()),
            is_begun: false,
            names,
            bots,
            has_hidden_state: false,
            records,
            cut_off: 0,
            failure: None,
        }
    }

    /// Up to `rows` rows. A chunk ends early where the actions or features change.
    pub fn next_chunk(&mut self, rows: usize, cancel: &AtomicBool) -> Result<Option<Chunk>> {
        let mut chunk: Option<Chunk> = None;
        while chunk.as_ref().is_none_or(|chunk| chunk.action.len() < rows) && self.has_game(cancel) {
            let game = &mut self.waiting[0];
            if !std::mem::replace(&mut self.is_begun, true) {
                self.play.deal(
                    &game.setup,
                    game.origin.clone(),
                    Seats::first(game.setup.rules.players),
                    None,
                );
                self.bots = game.bots.iter().map(|name| position_in(&mut self.names, name)).collect();
                self.records.extend(game.record.take());
                self.cut_off += u64::from(game.outcome.is_some_and(|outcome| outcome.end == End::TurnLimit));
            }
            if self.play.actions.len() == game.actions.len() {
                self.waiting.pop_front();
                self.is_begun = false;
                continue;
            }
            let chunk = chunk.get_or_insert_with(|| Chunk::empty(&game.setup, self.has_hidden_state));
            if chunk.setup.encoding.fingerprint != game.setup.encoding.fingerprint {
                break;
            }
            chunk.add_next_row(game, &self.bots, &mut self.play);
        }
        match self.failure.take_if(|_| chunk.is_none()) {
            Some(error) => Err(error),
            None => Ok(chunk.map(|chunk| Chunk { bots: self.names.clone(), ..chunk })),
        }
    }

    /// The records of the games that were begun since the last call, if they were asked for.
    pub fn take_records(&mut self) -> Vec<String> {
        std::mem::take(&mut self.records)
    }

    /// How many of the games so far the turn limit has ended.
    pub fn cut_off(&self) -> u64 {
        self.cut_off
    }

    fn has_game(&mut self, cancel: &AtomicBool) -> bool {
        if self.waiting.is_empty() && self.failure.is_none() {
            let result = match &mut self.source {
                _ if cancel.load(Ordering::Relaxed) => Err(Error::interrupted("interrupted")),
                Source::SelfPlay(source) => source.play_ahead(&mut self.waiting, cancel),
                Source::Records(source) => source.read_one().map(|game| self.waiting.extend(game)),
            };
            self.failure = result.err();
        }
        !self.waiting.is_empty()
    }
}

impl Reading {
    fn read_one(&mut self) -> Result<Option<Played>> {
        let Some((line, record)) = self.file.next_record()? else {
            if self.games_read == 0 {
                refuse!("{} holds no record", self.path.display());
            }
            return Ok(None);
        };
        if let Err(difference) = replay(&record, |_, _| {}) {
            refuse!("{}, line {line}: {difference}", self.path.display());
        }
        let is_known = |setup: &Arc<Setup>| {
            (&setup.rules.options, setup.rules.players) == (&record.rules.options, record.rules.players)
        };
        let setup =
            self.last_setup.take().filter(is_known).unwrap_or_else(|| Setup::of((*record.rules).clone()));
        self.games_read += 1;
        let setup = self.last_setup.insert(setup).using(self.encoding);
        Ok(Some(Played::of(setup, &Play::of_record(setup, &record, self.games_read - 1), record.bots)))
    }
}
