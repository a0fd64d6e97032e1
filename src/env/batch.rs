//! Many games that take one action each at a time.

use super::OwnedGame;
use super::options::EnvOptions;
use super::rotation::{Roster, Rotation};
use super::step::{Endings, Move, Round, Share, Step, note_opponents};
use super::thread_pool::ThreadPool;
use crate::bots::FunctionBot;
use crate::bots::encoding::Setup;
use crate::engine::Pending;
use crate::error::{Result, refuse};
use crate::input::quoted;
use crate::sim::live::{Bookmark, Lineup, LiveGame, MOST_PROGRAMS, ask, ask_functions, prefetch};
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
    pub(super) setup: Arc<Setup>,
    pub(super) options: EnvOptions,
    /// For the games that start from now on.
    pub(super) rotation: Rotation,
    pub(super) seed: u64,
    /// None until the first reset.
    pub(super) tables: Vec<LiveGame>,
    /// By row. They are checked before any game moves, and so lie together.
    questions: Vec<Option<Pending>>,
    /// Of every bot that has had a seat, or may get one.
    names: Vec<String>,
    /// For each row and each of its bots' seats: a position in `names`.
    opponents: Vec<u32>,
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
    /// Without `opponents`, the caller plays every seat.
    pub fn new(
        setup: Arc<Setup>,
        mut options: EnvOptions,
        opponents: Option<&Roster>,
        seed: u64,
    ) -> Result<Self> {
        let rotation =
            opponents.map_or_else(|| Rotation::of_caller(&setup), |it| Rotation::against(&setup, it))?;
        if let Some(games) = options.games {
            // The size changes nothing about which games are played.
            options.size =
                options.size.min(rotation.lineup.usual_tables()).min(games.try_into().unwrap_or(usize::MAX));
        }
        Self::with_rotation(options, rotation, seed)
    }

    pub(super) fn with_rotation(options: EnvOptions, rotation: Rotation, seed: u64) -> Result<Self> {
        let lineup = rotation.lineup.clone();
        check_programs(&lineup, options.size)?;
        let bots = rotation
            .places
            .iter()
            .filter(|place| !lineup.agents[usize::from(place[0].0)].is_caller())
            .count();
        let mut env = Self {
            pool: ThreadPool::new(options.threads),
            may_take_long: false,
            has_function: false,
            questions: vec![None; options.size],
            names: Vec::new(),
            opponents: vec![0; options.size * bots],
            tables: Vec::new(),
            tally: Tally::default(),
            owner: Some(std::process::id()),
            shown_seeds: HashSet::new(),
            setup: lineup.setup.clone(),
            options,
            rotation,
            seed,
        };
        env.welcome(&lineup);
        Ok(env)
    }

    /// Takes note of bots that are about to get seats.
    fn welcome(&mut self, lineup: &Lineup) {
        self.may_take_long |= lineup.may_take_long();
        self.has_function |= lineup.has_function();
        for agent in lineup.agents.iter().filter(|agent| !agent.is_caller()) {
            self.names.extend((!self.names.contains(&agent.label)).then(|| agent.label.clone()));
        }
    }

    /// By agent: the position of its name.
    fn name_numbers(&self, lineup: &Lineup) -> Vec<u32> {
        let number = |label| self.names.iter().position(|name| name == label).unwrap_or(0) as u32;
        lineup.agents.iter().map(|agent| number(&agent.label)).collect()
    }

    /// The names that [`Endings::opponents`] refers to. Later ones are added at the end.
    pub fn names(&self) -> &[String] {
        &self.names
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
    pub fn set_opponents(&mut self, opponents: &Roster) -> Result<()> {
        if self.opponents.is_empty() {
            refuse!("the caller plays every seat here; make a new Env with `opponents`");
        }
        let rotation = Rotation::against(&self.setup, opponents)?;
        check_programs(&rotation.lineup, self.options.size)?;
        self.welcome(&rotation.lineup);
        self.rotation = rotation;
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
        if self.rotation.lineup.programs() > 0 && starts_over && self.shown_seeds.contains(&seed) {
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
        if !step.fits(&self.setup, &self.options) {
            refuse!("the arrays of a step do not have its shapes");
        }
        // Other bots neither fail nor give time for an interruption.
        let before: Option<Vec<Bookmark>> = (self.may_take_long || self.has_function)
            .then(|| self.tables.iter().map(LiveGame::bookmark).collect());
        self.make_tables()?;
        let played = self.own_bots(moves).and_then(|()| self.play_shares(moves, seed, step, cancel));
        if self.rotation.lineup.programs() > 0 {
            self.shown_seeds.insert(seed);
        }
        match played {
            Ok(mut endings) => {
                self.seed = seed;
                let lineups =
                    || [&self.rotation.lineup].into_iter().chain(self.tables.iter().map(|it| &it.lineup));
                self.may_take_long = self.may_take_long && lineups().any(|it| it.may_take_long());
                self.has_function = self.has_function && lineups().any(|it| it.has_function());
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
        self.tables.resize_with(size, || LiveGame::blank(&self.rotation.lineup));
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
        let (width, names) =
            (self.opponents.len() / self.options.size, self.name_numbers(&self.rotation.lineup));
        let mut endings = Endings { opponents: self.opponents.clone(), ..Endings::default() };
        let mut opponents = &mut self.opponents[..];
        let pieces =
            self.tables.chunks_mut(size).zip(self.questions.chunks_mut(size)).zip(moves.chunks(size));
        let mut shares: Vec<Share> = (pieces.enumerate())
            .map(|(index, ((tables, questions), moves))| Share {
                first_row: index * size,
                step: step.split_off(tables.len()),
                opponents: opponents.split_off_mut(..tables.len() * width).unwrap_or_default(),
                tables,
                moves,
                questions,
                waiting: Vec::new(),
                endings: Endings::default(),
                result: Ok(()),
            })
            .collect();
        let (setup, options, rotation) = (&*self.setup, &self.options, &self.rotation);
        let round = Round { setup, options, rotation, names: &names, seed, cancel };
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
        // A reset tells of the new games.
        for row in (0..moves.len()).filter(|&row| matches!(moves[row], Move::Deal(_))) {
            endings.opponents[row * width..][..width]
                .copy_from_slice(&self.opponents[row * width..][..width]);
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
        let width = self.opponents.len() / self.options.size;
        for (row, (table, bookmark)) in tables.iter_mut().zip(bookmarks).enumerate() {
            table.restore(bookmark)?;
            self.questions[row] = table.play.state.question();
            self.welcome(&bookmark.lineup);
            note_opponents(
                table,
                &self.name_numbers(&bookmark.lineup),
                &mut self.opponents[row * width..][..width],
            );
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

fn check_programs(lineup: &Lineup, size: usize) -> Result<()> {
    if lineup.programs() * size > MOST_PROGRAMS {
        let most = MOST_PROGRAMS / lineup.programs();
        refuse!("every game runs its own copy of an external bot; lower num_envs to {most} or less");
    }
    Ok(())
}
