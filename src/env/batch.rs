//! Many games that take one action each at a time.

use super::OwnedGame;
use super::lineup::{Lineup, MOST_PROGRAMS};
use super::live_game::{Bookmark, LiveGame};
use super::options::EnvOptions;
use super::prefetch;
use super::setup::Setup;
use super::step::{Endings, Move, Round, Share, Step};
use super::thread_pool::ThreadPool;
use crate::engine::Pending;
use crate::error::{Error, Result, refuse};
use crate::stats::{BlockSums, Counters, Estimate, GameStats, Sample, Tally, Topics};
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Games for each piece of a step: enough to outweigh handing it out, and few enough to keep the threads even.
const SHARE: usize = 64;
/// Fewer quick games than this are played sooner than a thread wakes.
const FEWEST_TO_SHARE: usize = 256;

/// Games that the caller plays in step, against bots or against itself.
pub struct Env {
    pub(super) setup: Arc<Setup>,
    pub(super) options: EnvOptions,
    /// For the games that start from now on.
    pub(super) lineup: Arc<Lineup>,
    pub(super) seed: u64,
    /// None until the first reset.
    pub(super) tables: Vec<LiveGame>,
    /// By row. They are checked before any game moves, and so lie together.
    questions: Vec<Option<Pending>>,
    pool: ThreadPool,
    may_take_long: bool,
    tally: Tally,
    /// The process that runs the external bots of the games under way; none once they are ended.
    owner: Option<u32>,
    /// The seeds of which those bots have been dealt games.
    shown_seeds: HashSet<u64>,
}

impl Env {
    /// Without `opponents`, the caller plays every seat.
    pub fn new(
        setup: Arc<Setup>,
        mut options: EnvOptions,
        opponents: Option<&[String]>,
        partner: Option<&str>,
        seed: u64,
    ) -> Result<Self> {
        let lineup = match (opponents, partner) {
            (Some(names), _) => Lineup::against(names, partner, &setup.rules)?,
            (None, None) => Lineup::of_specs(vec![None; setup.rules.players], &setup.rules)?,
            (None, Some(_)) => {
                refuse!("`partner` needs `opponents`; without them the caller plays every seat")
            }
        };
        if let Some(games) = options.games {
            // The size changes nothing about which games are played.
            options.size =
                options.size.min(lineup.usual_tables()).min(games.try_into().unwrap_or(usize::MAX));
        }
        Self::with_lineup(setup, options, lineup, seed)
    }

    pub(super) fn with_lineup(
        setup: Arc<Setup>,
        options: EnvOptions,
        lineup: Arc<Lineup>,
        seed: u64,
    ) -> Result<Self> {
        check_programs(&lineup, options.size)?;
        Ok(Self {
            pool: ThreadPool::new(options.threads),
            may_take_long: lineup.may_take_long(),
            questions: vec![None; options.size],
            tables: Vec::new(),
            tally: Tally::default(),
            owner: Some(std::process::id()),
            shown_seeds: HashSet::new(),
            setup,
            options,
            lineup,
            seed,
        })
    }

    /// The rules and their encoding.
    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    /// How it was set up.
    pub fn options(&self) -> &EnvOptions {
        &self.options
    }

    /// Whether a step should be watched for an interruption.
    pub fn may_take_long(&self) -> bool {
        self.may_take_long || self.options.games.is_some()
    }

    /// The games under way keep their opponents.
    pub fn set_opponents(&mut self, names: &[String], partner: Option<&str>) -> Result<()> {
        if self.lineup.agents.iter().all(|agent| agent.is_caller()) {
            refuse!("the caller plays every seat here; make a new Env with `opponents`");
        }
        let lineup = Lineup::against(names, partner, &self.setup.rules)?;
        check_programs(&lineup, self.options.size)?;
        self.may_take_long |= lineup.may_take_long();
        self.lineup = lineup;
        Ok(())
    }

    /// With a seed, or the first time, it starts from game 0. Otherwise every row moves on to its next game.
    pub fn reset(&mut self, seed: Option<u64>, step: Step, cancel: &AtomicBool) -> Result<Endings> {
        let size = self.options.size;
        let moves: Vec<Move> = match seed {
            None if !self.tables.is_empty() => {
                self.tables.iter().map(|table| Move::Deal(table.number + size as u64)).collect()
            }
            _ => (0..size as u64).map(Move::Deal).collect(),
        };
        let starts_over = seed.is_some() || self.tables.is_empty();
        let seed = seed.unwrap_or(self.seed);
        // A program that remembers would know the cards.
        if self.lineup.programs() > 0 && starts_over && self.shown_seeds.contains(&seed) {
            self.close();
        }
        self.play(&moves, seed, step, cancel)
    }

    /// The marked rows move on to their next game, and the others stay as they are.
    pub fn reset_rows(&mut self, rows: &[bool], step: Step, cancel: &AtomicBool) -> Result<Endings> {
        self.check_started()?;
        let next = |(row, table): (usize, &LiveGame)| match rows.get(row) {
            Some(true) => Move::Deal(table.number + self.options.size as u64),
            _ => Move::Rest,
        };
        let moves: Vec<Move> = self.tables.iter().enumerate().map(next).collect();
        self.play(&moves, self.seed, step, cancel)
    }

    /// Takes one action in each game but those that `resting` marks. An error or an interruption leaves every game
    /// as it was.
    pub fn step(
        &mut self,
        actions: &[i64],
        resting: &[bool],
        step: Step,
        cancel: &AtomicBool,
    ) -> Result<Endings> {
        self.check_started()?;
        if actions.len() != self.options.size {
            refuse!("expected {} actions, one for each game, found {}", self.options.size, actions.len());
        }
        let (encoding, mut moves) = (&self.setup.encoding, Vec::with_capacity(actions.len()));
        for (row, (&action, &question)) in actions.iter().zip(&self.questions).enumerate() {
            let number = usize::try_from(action).unwrap_or(usize::MAX);
            let question = question.filter(|_| resting.get(row) != Some(&true));
            moves.push(match question.map(|question| (question, encoding.choice_of(question, number))) {
                None => Move::Rest,
                Some((_, Some(choice))) => Move::Choose(choice),
                Some(_) if self.options.illegal_loses && number < encoding.actions().len() => Move::GiveUp,
                Some((question, None)) => return Err(self.illegal(row, question, action)),
            });
        }
        self.play(&moves, self.seed, step, cancel)
    }

    /// Shows where the games stand, and changes none.
    pub fn observe(&mut self, step: Step, cancel: &AtomicBool) -> Result<Endings> {
        self.check_started()?;
        self.play(&vec![Move::Rest; self.options.size], self.seed, step, cancel)
    }

    /// Ends the external bots. The games stay, and a later step starts new programs for them.
    pub fn close(&mut self) {
        // Side by side, since each program gets a moment to exit by itself.
        std::thread::scope(|scope| {
            for table in self.tables.iter_mut().filter(|table| table.lineup.programs() > 0) {
                let bots = table.arena.dismiss();
                _ = std::thread::Builder::new().spawn_scoped(scope, || drop(bots));
            }
        });
        self.owner = None;
        self.shown_seeds.clear();
    }

    fn check_started(&self) -> Result<()> {
        if self.tables.is_empty() {
            refuse!("no game has been dealt; call reset() first");
        }
        Ok(())
    }

    #[cold]
    fn illegal(&self, row: usize, question: Pending, action: i64) -> Error {
        let names = self.setup.encoding.actions();
        let legal = question.legal.choices.iter_cards_first().map(|choice| {
            let number = self.setup.encoding.number_of(question, choice);
            format!("{number} ({})", names[number])
        });
        let legal = legal.collect::<Vec<_>>().join(", ");
        let fault = match usize::try_from(action).ok().and_then(|number| names.get(number)) {
            Some(name) => format!("action {action} ({name}) is not legal"),
            None => format!("there is no action {action}, only 0 to {}", names.len() - 1),
        };
        // An evaluation's rows are none of the policy's business.
        let game = if self.options.games.is_some() { self.tables[row].number } else { row as u64 };
        Error::input(format!("game {game}: {fault}; the legal actions are {legal}"))
    }

    fn play(&mut self, moves: &[Move], seed: u64, step: Step, cancel: &AtomicBool) -> Result<Endings> {
        if !step.fits(&self.setup, &self.options) {
            refuse!("the arrays of a step do not have its shapes");
        }
        // Other bots neither fail nor give time for an interruption.
        let before: Option<Vec<Bookmark>> =
            self.may_take_long.then(|| self.tables.iter().map(LiveGame::bookmark).collect());
        self.make_tables()?;
        let played = self.own_bots(moves).and_then(|()| self.play_shares(moves, seed, step, cancel));
        if self.lineup.programs() > 0 {
            self.shown_seeds.insert(seed);
        }
        match played {
            Ok(mut endings) => {
                self.seed = seed;
                self.may_take_long = self.may_take_long
                    && (self.lineup.may_take_long()
                        || self.tables.iter().any(|it| it.lineup.may_take_long()));
                self.count(&std::mem::take(&mut endings.results));
                Ok(endings)
            }
            Err(error) => {
                // If even that fails, the next step asks for a reset.
                _ = self.restore(&before.unwrap_or_default());
                Err(error)
            }
        }
    }

    /// After `close`, and in a forked process, new programs hear the games that go on.
    fn own_bots(&mut self, moves: &[Move]) -> Result<()> {
        if !self.may_take_long || self.owner == Some(std::process::id()) {
            return Ok(());
        }
        self.close();
        for (table, next) in self.tables.iter_mut().zip(moves) {
            if table.lineup.programs() > 0 && !matches!(next, Move::Deal(_)) {
                table.restore(&self.setup, &table.bookmark())?;
            }
        }
        self.owner = Some(std::process::id());
        Ok(())
    }

    fn make_tables(&mut self) -> Result<()> {
        let size = self.options.size;
        if self.tables.try_reserve_exact(size - self.tables.len()).is_err() {
            refuse!("{size} games do not fit in memory; lower num_envs");
        }
        prefetch::use_large_pages(self.tables.spare_capacity_mut());
        self.tables.resize_with(size, || LiveGame::blank(&self.lineup));
        Ok(())
    }

    fn play_shares(
        &mut self,
        moves: &[Move],
        seed: u64,
        mut step: Step,
        cancel: &AtomicBool,
    ) -> Result<Endings> {
        let size = match self.options.size {
            all if self.may_take_long => all.div_ceil(SHARE * self.pool.threads),
            all if all < FEWEST_TO_SHARE => all,
            _ => SHARE,
        };
        let pieces =
            self.tables.chunks_mut(size).zip(self.questions.chunks_mut(size)).zip(moves.chunks(size));
        let mut shares: Vec<Share> = (pieces.enumerate())
            .map(|(index, ((tables, questions), moves))| Share {
                first_row: index * size,
                step: step.split_off(tables.len()),
                tables,
                moves,
                questions,
                endings: Endings::default(),
                result: Ok(()),
            })
            .collect();
        let round = Round { setup: &self.setup, options: &self.options, lineup: &self.lineup, seed, cancel };
        self.pool.share(&mut shares, |share| share.play(&round))?;
        let mut endings = Endings::default();
        endings.observations.reserve(shares.iter().map(|share| share.endings.observations.len()).sum());
        for share in shares {
            share.result?;
            endings.append(share.endings);
        }
        Ok(endings)
    }

    /// With no bookmarks, or after an error, it is as before the first reset.
    pub(super) fn restore(&mut self, bookmarks: &[Bookmark]) -> Result<()> {
        self.close();
        self.tables.clear();
        if bookmarks.is_empty() {
            return Ok(());
        }
        self.make_tables()?;
        let mut tables = std::mem::take(&mut self.tables);
        for ((table, question), bookmark) in tables.iter_mut().zip(&mut self.questions).zip(bookmarks) {
            table.restore(&self.setup, bookmark)?;
            *question = table.play.state.question();
            self.may_take_long |= bookmark.lineup.may_take_long();
        }
        (self.tables, self.owner) = (tables, Some(std::process::id()));
        self.shown_seeds.insert(self.seed);
        Ok(())
    }

    fn count(&mut self, results: &[(GameStats, Option<usize>)]) {
        if !results.is_empty() {
            let (mut sample, mut sums) =
                (Sample::new(&self.setup.rules, false, Topics::NONE, 1), BlockSums::EMPTY);
            let mut counters = Counters::new();
            for (stats, winning_entry) in results {
                counters.length(stats.end, stats.turns);
                sample.clear();
                sample.add_game(stats, *winning_entry, &[]);
                sums.add(&sample);
            }
            self.tally.merge(Tally::of_block(results.len() as u64, &sample, &sums, &counters));
        }
    }

    /// The caller's wins and win rate so far, if the number of games is limited.
    pub fn wins(&self) -> (u64, Estimate) {
        self.tally.entry(0)
    }

    /// How many of those games had no winner.
    pub fn unfinished(&self) -> u64 {
        self.tally.games() - self.tally.won_games()
    }

    /// A copy of the game in this row, in which the caller plays every seat.
    pub fn game(&self, row: usize) -> Result<OwnedGame> {
        self.check_started()?;
        match self.tables.get(row) {
            Some(table) => Ok(OwnedGame::copy_of(&self.setup, table)),
            None => refuse!("there is no game {row}, only 0 to {}", self.tables.len() - 1),
        }
    }
}

impl Drop for Env {
    fn drop(&mut self) {
        self.close();
    }
}

fn check_programs(lineup: &Lineup, size: usize) -> Result<()> {
    if lineup.programs() * size > MOST_PROGRAMS {
        let most = MOST_PROGRAMS / lineup.programs();
        refuse!("every game runs its own copy of an external bot; lower num_envs to {most} or less");
    }
    Ok(())
}
