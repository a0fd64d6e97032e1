//! Many games that take one action each at a time.

use super::OwnedGame;
use super::options::EnvOptions;
use super::rotation::{Roster, Rotation};
use super::schedule::Schedule;
use super::step::{Endings, Move, Round, Share, Step};
use super::thread_pool::ThreadPool;
use crate::bots::FunctionBot;
use crate::bots::encoding::Setup;
use crate::engine::Pending;
use crate::error::{Result, refuse};
use crate::input::quoted;
use crate::sim::live::{Bookmark, LiveGame, MOST_PROGRAMS, ask, ask_functions, prefetch};
use crate::stats::{BlockSums, Counters, Estimate, GameStats, Sample, Tally, Topics};
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Games for each piece of a step: enough to outweigh handing it out, and few enough to keep the threads even.
const SHARE: usize = 64;
/// Fewer quick games than this are played sooner than a thread wakes.
const FEWEST_TO_SHARE: usize = 256;
/// The pieces of a step with slow bots.
const SLOW_SHARES: usize = 512;

/// Games that the caller plays in step, against bots or against itself.
pub struct Env {
    /// One for each rule set. They have the same columns.
    setups: Vec<Arc<Setup>>,
    pub(super) options: EnvOptions,
    /// For the games that start from now on.
    pub(super) schedule: Schedule,
    pub(super) seed: u64,
    /// None until the first reset.
    pub(super) tables: Vec<LiveGame>,
    /// By row. They are checked before any game moves, and so lie together.
    questions: Vec<Option<Pending>>,
    /// By row: [which rules and bots](Schedule::note_width) its game has.
    notes: Vec<u32>,
    pool: ThreadPool,
    /// Of the games under way and the next ones: whether a bot searches or is a program, and whether one is a function.
    may_take_long: bool,
    has_function: bool,
    tally: Tally,
    /// The process that runs the external bots of the games under way; none once they are ended.
    owner: Option<u32>,
    /// The seeds of which those bots have been dealt games.
    shown_seeds: HashSet<u64>,
}

impl Env {
    /// Each game gets one of the rule sets at random. Without `opponents`, the caller plays every seat.
    pub fn new(
        setups: &[Arc<Setup>],
        mut options: EnvOptions,
        opponents: Option<&Roster>,
        seed: u64,
    ) -> Result<Self> {
        let rotations = Schedule::rotations_for(setups, opponents)?;
        if let Some(games) = options.games {
            if setups.len() > 1 {
                refuse!("wins are counted under one rule set at a time");
            }
            // The size changes nothing about which games are played.
            options.size = options
                .size
                .min(rotations[0].lineup.usual_tables())
                .min(games.try_into().unwrap_or(usize::MAX));
        }
        Self::with_rotations(options, rotations, seed)
    }

    pub(super) fn with_rotations(options: EnvOptions, rotations: Vec<Rotation>, seed: u64) -> Result<Self> {
        let schedule = Schedule::new(rotations, &[]);
        check_programs(&schedule, options.size)?;
        let mut env = Self {
            pool: ThreadPool::new(options.threads),
            may_take_long: true,
            has_function: true,
            questions: vec![None; options.size],
            notes: vec![0; options.size * schedule.note_width()],
            tables: Vec::new(),
            tally: Tally::default(),
            owner: Some(std::process::id()),
            shown_seeds: HashSet::new(),
            setups: schedule.lineups().map(|lineup| lineup.setup.clone()).collect(),
            options,
            schedule,
            seed,
        };
        env.look_at_bots(true);
        Ok(env)
    }

    /// Unless `has_new_bots`, some may only have left.
    fn look_at_bots(&mut self, has_new_bots: bool) {
        let lineups = || self.schedule.lineups().chain(self.tables.iter().map(|it| &it.lineup));
        self.may_take_long = (has_new_bots || self.may_take_long) && lineups().any(|it| it.may_take_long());
        self.has_function = (has_new_bots || self.has_function) && lineups().any(|it| it.has_function());
    }

    /// The names that [`Endings::opponents`] refers to. The first is empty, and later ones are added at the end.
    pub fn names(&self) -> &[String] {
        &self.schedule.names
    }

    /// The rule sets and their encoding.
    pub fn setups(&self) -> &[Arc<Setup>] {
        &self.setups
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
    pub fn set_opponents(&mut self, opponents: &Roster) -> Result<()> {
        if self.schedule.bots == 0 {
            refuse!("the caller plays every seat here; make a new Env with `opponents`");
        }
        let schedule = Schedule::new(Schedule::rotations_for(&self.setups, Some(opponents))?, self.names());
        check_programs(&schedule, self.options.size)?;
        if schedule.bots != self.schedule.bots {
            refuse!("the caller's seats cannot change; make a new Env for another `partner`");
        }
        self.schedule = schedule;
        self.look_at_bots(true);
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
        if self.schedule.programs > 0 && starts_over && self.shown_seeds.contains(&seed) {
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
        let (width, mut moves) = (self.schedule.note_width(), Vec::with_capacity(actions.len()));
        for (row, (&action, &question)) in actions.iter().zip(&self.questions).enumerate() {
            let encoding = &*self.setups[self.notes[row * width] as usize].encoding;
            let number = usize::try_from(action).unwrap_or(usize::MAX);
            let question = question.filter(|_| resting.get(row) != Some(&true));
            moves.push(match question.map(|question| (question, encoding.choice_of(question, number))) {
                None => Move::Rest,
                Some((_, Some(choice))) => Move::Choose(choice),
                Some(_) if self.options.illegal_loses && number < encoding.actions().len() => Move::GiveUp,
                Some((question, None)) => Move::Choose(
                    encoding.require(question, action).map_err(|it| it.at(format!("game {row}")))?,
                ),
            });
        }
        self.play(&moves, self.seed, step, cancel)
    }

    /// Like [`Env::step`], with the actions of a function.
    pub fn step_with(&mut self, bot: &FunctionBot, step: Step, cancel: &AtomicBool) -> Result<Endings> {
        self.check_started()?;
        let asked = self.tables.iter_mut().zip(&self.questions).filter(|(_, question)| question.is_some());
        let mut choices = ask(bot, &mut Vec::from_iter(asked.map(|(table, _)| table)))?.into_iter();
        let next =
            |(table, question): (&LiveGame, &Option<Pending>)| match question.and_then(|_| choices.next()) {
                Some(choice) => choice.map(Move::Choose).map_err(|it| {
                    it.at(format!("bot {} failed", quoted(&bot.options.name))).in_game(table.number)
                }),
                None => Ok(Move::Rest),
            };
        let moves = self.tables.iter().zip(&self.questions).map(next).collect::<Result<Vec<_>>>()?;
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

    fn play(&mut self, moves: &[Move], seed: u64, step: Step, cancel: &AtomicBool) -> Result<Endings> {
        if !step.fits(&self.setups[0], self.schedule.seats, &self.options) {
            refuse!("the arrays of a step do not have its shapes");
        }
        // Other bots neither fail nor give time for an interruption.
        let before: Option<Vec<Bookmark>> = (self.may_take_long || self.has_function)
            .then(|| self.tables.iter().map(LiveGame::bookmark).collect());
        self.make_tables()?;
        let played = self.own_bots(moves).and_then(|()| self.play_shares(moves, seed, step, cancel));
        if self.schedule.programs > 0 {
            self.shown_seeds.insert(seed);
        }
        match played {
            Ok(mut endings) => {
                self.seed = seed;
                self.look_at_bots(false);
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
                table.restore(&table.bookmark())?;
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
        self.tables.resize_with(size, || LiveGame::blank(&self.schedule.rotations[0].lineup));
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
            all if self.may_take_long => all.div_ceil(SLOW_SHARES),
            all if all < FEWEST_TO_SHARE => all,
            _ => SHARE,
        };
        let (width, notes_before) = (self.schedule.note_width(), self.notes.clone());
        let (mut notes, mut endings) = (&mut self.notes[..], Endings::default());
        let pieces =
            self.tables.chunks_mut(size).zip(self.questions.chunks_mut(size)).zip(moves.chunks(size));
        let mut shares: Vec<Share> = (pieces.enumerate())
            .map(|(index, ((tables, questions), moves))| Share {
                first_row: index * size,
                step: step.split_off(tables.len()),
                notes: notes.split_off_mut(..tables.len() * width).unwrap_or_default(),
                tables,
                moves,
                questions,
                waiting: Vec::new(),
                endings: Endings::default(),
                result: Ok(()),
            })
            .collect();
        let round = Round { options: &self.options, schedule: &self.schedule, seed, cancel };
        self.pool.share(&mut shares, |share| share.play(&round))?;
        while shares.iter().all(|share| share.result.is_ok())
            && shares.iter().any(|share| !share.waiting.is_empty())
        {
            let mut waiting = Vec::from_iter(shares.iter_mut().filter(|share| !share.waiting.is_empty()));
            ask_functions(waiting.iter_mut().flat_map(|share| share.waiting_tables()))?;
            self.pool.share(&mut waiting, |share| share.take_answers(&round))?;
        }
        endings.observations.reserve(shares.iter().map(|share| share.endings.observations.len()).sum());
        for share in shares {
            share.result?;
            endings.append(share.endings);
        }
        endings.rule_sets = self.notes.iter().step_by(width).copied().collect();
        endings.opponents.reserve(self.notes.len());
        for ((next, before), after) in
            moves.iter().zip(notes_before.chunks(width)).zip(self.notes.chunks(width))
        {
            let note = if matches!(next, Move::Deal(_)) { after } else { before };
            note[1..].iter().for_each(|&name| endings.opponents.push(name));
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
        let rows = self.questions.iter_mut().zip(self.notes.chunks_mut(self.schedule.note_width()));
        for ((table, bookmark), (question, note)) in tables.iter_mut().zip(bookmarks).zip(rows) {
            table.restore(bookmark)?;
            *question = table.play.state.question();
            self.schedule.note(table, note);
        }
        (self.tables, self.owner) = (tables, Some(std::process::id()));
        self.shown_seeds.insert(self.seed);
        self.look_at_bots(true);
        Ok(())
    }

    fn count(&mut self, results: &[(GameStats, Option<usize>)]) {
        if !results.is_empty() {
            let (mut sample, mut sums) =
                (Sample::new(&self.setups[0].rules, false, Topics::NONE, 1), BlockSums::EMPTY);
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
            Some(table) => Ok(OwnedGame::copy_of(table)),
            None => refuse!("there is no game {row}, only 0 to {}", self.tables.len() - 1),
        }
    }
}

impl Drop for Env {
    fn drop(&mut self) {
        self.close();
    }
}

fn check_programs(schedule: &Schedule, size: usize) -> Result<()> {
    if schedule.programs * size > MOST_PROGRAMS {
        let most = MOST_PROGRAMS / schedule.programs;
        refuse!("every game runs its own copy of an external bot; lower num_envs to {most} or less");
    }
    Ok(())
}
