//! Has bots play the games of a data set, some at a time.

use super::chunk::Played;
use super::rotation::{Roster, Rotation};
use super::thread_pool::ThreadPool;
use crate::bots::encoding::Setup;
use crate::error::Result;
use crate::notation::Origin;
use crate::sim::default_threads;
use crate::sim::live::{Fixtures, Lanes, Lineup, LiveGame};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// Games that each thread plays ahead, at least. Only their actions are kept until their rows are due.
const GAMES_AHEAD: u64 = 128;
const SLOW_GAMES_AHEAD: u64 = 8;

/// What [`Samples::of_bots`](super::Samples::of_bots) plays.
pub struct SelfPlayOptions {
    /// How many games.
    pub games: u64,
    /// As for `unolab run`.
    pub seed: u64,
    /// All cores by default.
    pub threads: Option<usize>,
    /// Whether the games' records are kept.
    pub records: bool,
}

pub(super) struct SelfPlay {
    rotation: Rotation,
    options: SelfPlayOptions,
    next_game: u64,
    pool: ThreadPool,
    /// One for each thread.
    lanes: Vec<Lanes>,
    /// The process that started the tables' bots.
    owner: u32,
}

/// One thread's part of some games.
struct Part<'a> {
    rotation: &'a Rotation,
    options: &'a SelfPlayOptions,
    next: &'a AtomicU64,
    end: u64,
    cancel: &'a AtomicBool,
    played: Vec<Played>,
}

impl SelfPlay {
    pub fn new(setup: &Arc<Setup>, bots: &Roster, options: SelfPlayOptions) -> Result<Self> {
        let rotation = Rotation::of_bots(setup, bots)?;
        let pool = ThreadPool::new(
            options.threads.or_else(|| Some(default_threads().min(rotation.lineup.usual_tables()))),
        );
        let lanes = (0..options.games.min(pool.threads as u64)).map(|_| Lanes::default()).collect();
        Ok(Self { rotation, options, next_game: 0, pool, lanes, owner: std::process::id() })
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.rotation.lineup.agents.iter().map(|agent| &agent.label)
    }

    /// After an error, `waiting` has the games up to the first that is missing.
    pub fn play_ahead(&mut self, waiting: &mut VecDeque<Played>, cancel: &AtomicBool) -> Result<()> {
        let Self { rotation, options, next_game, pool, lanes, owner } = self;
        if std::mem::replace(owner, std::process::id()) != *owner {
            lanes.fill_with(Lanes::default);
        }
        let width = Lanes::width([&*rotation.lineup].into_iter());
        let ahead = (if rotation.lineup.may_take_long() { SLOW_GAMES_AHEAD } else { GAMES_AHEAD })
            .max(2 * width as u64);
        let (first, end) = (*next_game, options.games.min(*next_game + ahead * lanes.len() as u64));
        let next = &AtomicU64::new(std::mem::replace(next_game, end));
        let part = |lanes| (lanes, Part { rotation, options, next, end, cancel, played: Vec::new() }, Ok(()));
        let mut jobs: Vec<(&mut Lanes, _, Result<()>)> = lanes.iter_mut().map(part).collect();
        pool.share(&mut jobs, |(lanes, part, result)| *result = lanes.play(width, part, cancel))?;
        let failure = jobs.iter().filter_map(|job| job.2.clone().err()).min_by_key(|error| error.game());
        let mut played = Vec::from_iter(jobs.into_iter().flat_map(|job| job.1.played));
        played.sort_by_key(|game| game.origin.game);
        waiting.extend(
            (first..).zip(played).map_while(|(number, game)| (game.origin.game == number).then_some(game)),
        );
        failure.map_or(Ok(()), Err)
    }
}

impl Fixtures for Part<'_> {
    type Key = u64;

    fn next(&mut self) -> Option<(u64, Arc<Lineup>)> {
        let game = self.next.fetch_add(1, Ordering::Relaxed);
        (game < self.end).then(|| (game, self.rotation.lineup.clone()))
    }

    fn deal(&mut self, &game: &u64, lineup: &Arc<Lineup>, live: &mut LiveGame) -> Result<()> {
        let seed = self.options.seed;
        live.advice = Some(Vec::new());
        live.deal(
            lineup,
            Origin { seed, game, ..Origin::default() },
            self.rotation.seat(seed, game),
            self.cancel,
        )
    }

    fn attend(&mut self, _: &u64, game: &mut LiveGame) -> Result<bool> {
        let is_over = game.play.state.question().is_none();
        if is_over {
            let played = Played::of(
                &game.lineup.setup,
                &game.play,
                game.agents().map(|it| it.label.clone()).collect(),
            );
            let record = self.options.records.then(|| game.record());
            self.played.push(Played { advice: game.advice.take().unwrap_or_default(), record, ..played });
        }
        Ok(is_over)
    }
}
