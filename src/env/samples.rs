//! Data sets: a row for each decision of games that bots play, or that a record file holds.

use super::chance::{Calls, Origin};
use super::lineup::Lineup;
use super::live_game::LiveGame;
use super::play::Play;
use super::setup::Setup;
use super::thread_pool::ThreadPool;
use crate::bots::Advice;
use crate::cards::Seats;
use crate::engine::End;
use crate::engine::{Outcome, Pending};
use crate::error::{Error, Result, refuse};
use crate::notation::{Record, RecordFile, replay};
use crate::sim::default_threads;
use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// Games that each thread plays ahead. Only their actions are kept until their rows are due.
const GAMES_AHEAD: u64 = 128;
const SLOW_GAMES_AHEAD: u64 = 8;

/// Rows of one encoding. `docs/python.md` describes the arrays.
#[allow(missing_docs)]
pub struct Chunk {
    pub setup: Arc<Setup>,
    pub observation: Vec<u8>,
    pub action_mask: Vec<bool>,
    pub action: Vec<i64>,
    pub seat: Vec<i64>,
    pub game: Vec<i64>,
    pub result: Vec<f32>,
    pub probabilities: Vec<f32>,
    pub value: Vec<f32>,
}

/// A game whose rows are still to come.
struct Played {
    setup: Arc<Setup>,
    origin: Origin,
    actions: Vec<u8>,
    /// For each action, or for none.
    advice: Vec<Advice>,
    outcome: Option<Outcome>,
    record: Option<String>,
}

struct SelfPlay {
    setup: Arc<Setup>,
    lineup: Arc<Lineup>,
    seed: u64,
    games_left: Range<u64>,
    keeps_records: bool,
    pool: ThreadPool,
    /// One for each thread.
    tables: Vec<LiveGame>,
    /// The process that started the tables' bots.
    owner: u32,
}

struct Reading {
    path: PathBuf,
    file: RecordFile,
    games_read: u64,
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
    records: Vec<String>,
    cut_off: u64,
    /// It is raised once the rows before it have been given.
    failure: Option<Error>,
}

impl Samples {
    /// The games that `unolab run` plays with these bots and this seed.
    pub fn of_bots(
        setup: Arc<Setup>,
        bots: &[String],
        (games, seed): (u64, u64),
        threads: Option<usize>,
        keeps_records: bool,
    ) -> Result<Self> {
        let lineup = Lineup::of_bots(bots, &setup.rules)?;
        let pool = ThreadPool::new(threads.or_else(|| Some(default_threads().min(lineup.usual_tables()))));
        let tables = (0..games.min(pool.threads as u64)).map(|_| LiveGame::blank(&lineup)).collect();
        Ok(Self::of(Source::SelfPlay(SelfPlay {
            setup,
            lineup,
            seed,
            games_left: 0..games,
            keeps_records,
            pool,
            tables,
            owner: std::process::id(),
        })))
    }

    /// Each record is checked as `replay --check` would.
    pub fn of_records(path: &Path) -> Result<Self> {
        let file = RecordFile::open(path)?;
        Ok(Self::of(Source::Records(Reading {
            path: path.to_owned(),
            file,
            games_read: 0,
            last_setup: None,
        })))
    }

    fn of(source: Source) -> Self {
        let (waiting, records) = Default::default();
        Self {
            source,
            waiting,
            play: Box::new(Play::blank()),
            is_begun: false,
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
                self.records.extend(game.record.take());
                self.cut_off += u64::from(game.outcome.is_some_and(|outcome| outcome.end == End::TurnLimit));
            }
            if self.play.actions.len() == game.actions.len() {
                self.waiting.pop_front();
                self.is_begun = false;
                continue;
            }
            let chunk = chunk.get_or_insert_with(|| Chunk::empty(&game.setup));
            if !chunk.suits(&game.setup) {
                break;
            }
            chunk.add_next_row(game, &mut self.play);
        }
        match self.failure.take_if(|_| chunk.is_none()) {
            Some(error) => Err(error),
            None => Ok(chunk),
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

impl SelfPlay {
    fn play_ahead(&mut self, waiting: &mut VecDeque<Played>, cancel: &AtomicBool) -> Result<()> {
        let Self { setup, lineup, seed, games_left, keeps_records, pool, tables, owner } = self;
        if std::mem::replace(owner, std::process::id()) != *owner {
            tables.fill_with(|| LiveGame::blank(lineup));
        }
        let ahead = if lineup.may_take_long() { SLOW_GAMES_AHEAD } else { GAMES_AHEAD };
        let end = games_left.end.min(games_left.start + ahead * tables.len() as u64);
        let next = AtomicU64::new(std::mem::replace(&mut games_left.start, end));
        let play = |table: &mut LiveGame, game: u64| {
            let mut advice = Vec::new();
            table.deal(setup, lineup, (*seed, game), cancel, Some(&mut advice))?;
            Ok(Played::of(setup, &table.play, advice, keeps_records.then(|| table.record(setup))))
        };
        let mut jobs: Vec<_> = tables.iter_mut().map(|table| (table, Vec::new())).collect();
        pool.share(&mut jobs, |(table, results): &mut (_, Vec<(u64, Result<Played>)>)| {
            while results.last().is_none_or(|(_, result)| result.is_ok())
                && let game = next.fetch_add(1, Ordering::Relaxed)
                && game < end
            {
                results.push((game, play(table, game)));
            }
        })?;
        let mut results: Vec<_> = jobs.into_iter().flat_map(|(_, results)| results).collect();
        results.sort_by_key(|(game, _)| *game);
        results.into_iter().try_for_each(|(_, result)| result.map(|game| waiting.push_back(game)))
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
        Ok(Some(Played::of_record(self.last_setup.insert(setup), &record, self.games_read - 1)))
    }
}

impl Played {
    fn of(setup: &Arc<Setup>, play: &Play, advice: Vec<Advice>, record: Option<String>) -> Self {
        let (origin, actions, outcome) =
            (play.origin().clone(), play.actions.clone(), play.state.outcome(&setup.rules));
        Self { setup: setup.clone(), origin, actions, advice, outcome, record }
    }

    /// The record must replay.
    fn of_record(setup: &Arc<Setup>, record: &Record, game: u64) -> Self {
        let (calls, mut play) = (Calls::listed(record.caught.clone()), Play::blank());
        let origin =
            Origin { seed: 0, game, cards: record.cards.clone(), rolls: record.rolls.clone(), calls };
        play.deal(setup, origin, Seats::NONE, None);
        for action in record.actions() {
            let legal = play.state.pending.legal.named_by(setup.rules.ranks);
            legal.choice_of(action).into_iter().for_each(|choice| play.apply(setup, choice, None));
        }
        Self::of(setup, &play, Vec::new(), None)
    }
}

fn new_row<T: Clone>(array: &mut Vec<T>, width: usize, value: T) -> &mut [T] {
    let start = array.len();
    array.resize(start + width, value);
    &mut array[start..]
}

impl Chunk {
    fn empty(setup: &Arc<Setup>) -> Self {
        let (observation, action_mask, action, seat, game, result, probabilities, value) = Default::default();
        Self {
            setup: setup.clone(),
            observation,
            action_mask,
            action,
            seat,
            game,
            result,
            probabilities,
            value,
        }
    }

    fn suits(&self, setup: &Setup) -> bool {
        let (own, theirs) = (&self.setup.rules, &setup.rules);
        (own.ranks, own.players) == (theirs.ranks, theirs.players)
    }

    /// Adds the decision at which `play` stands, and moves it on.
    fn add_next_row(&mut self, game: &Played, play: &mut Play) {
        let (setup, encoding, position) = (&game.setup, &game.setup.encoding, play.actions.len());
        let question @ Pending { seat, legal } = play.state.pending;
        let (seat, number, actions) = (usize::from(seat), game.actions[position], encoding.actions().len());
        play.observe(setup, seat, new_row(&mut self.observation, encoding.features().len(), 0));
        encoding.write_mask(Some(question), new_row(&mut self.action_mask, actions, false));
        self.action.push(number.into());
        self.seat.push(seat as i64);
        self.game.push(game.origin.game as i64);
        self.result.push(game.outcome.map_or(f32::NAN, |outcome| outcome.payoff(seat) as f32));

        let advice = game.advice.get(position);
        self.value.push(advice.and_then(|advice| advice.value).unwrap_or(f32::NAN));
        let shares = advice.and_then(|advice| advice.probabilities.as_ref());
        let row = new_row(&mut self.probabilities, actions, if shares.is_some() { 0.0 } else { f32::NAN });
        for &(action, share) in shares.into_iter().flatten() {
            let choice = legal.named_by(setup.rules.ranks).choice_of(action);
            choice.into_iter().for_each(|choice| row[encoding.number_of(question, choice)] = share);
        }
        let Some(choice) = encoding.choice_of(question, number.into()) else {
            unreachable!("a game plays the same way twice")
        };
        play.apply(setup, choice, None);
    }
}
