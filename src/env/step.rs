//! What a step gives back, and one game's part of it.

use super::options::EnvOptions;
use super::schedule::Schedule;
use crate::bots::encoding::Setup;
use crate::cards::Choice;
use crate::engine::{End, Pending};
use crate::error::{Error, Result, refuse};
use crate::sim::live::{LiveGame, picked};
use crate::stats::GameStats;
use std::sync::atomic::{AtomicBool, Ordering};

/// Games in a row that may end before the caller has a choice, and their turns.
const MOST_SKIPPED_GAMES: u64 = 100_000;
const MOST_SKIPPED_TURNS: u64 = 20_000_000;

/// By how many rows each part of a game is asked for early. It takes the one before to find it.
const HEAD_AHEAD: usize = 6;
const CARDS_AHEAD: usize = 4;
const REST_AHEAD: usize = 2;

/// The caller's arrays, each with a row for every game. `docs/python.md` describes them.
#[allow(missing_docs)]
pub struct Step<'a> {
    pub observation: &'a mut [u8],
    pub action_mask: &'a mut [bool],
    /// Empty unless it was asked for.
    pub hidden_state: &'a mut [u8],
    /// -1 where no game is left to play.
    pub seat: &'a mut [i64],
    pub game: &'a mut [i64],
    pub rewards: &'a mut [f32],
    pub reward: &'a mut [f32],
    pub terminated: &'a mut [bool],
    pub truncated: &'a mut [bool],
    pub illegal: &'a mut [bool],
}

impl Step<'_> {
    pub(super) fn fits(&self, setup: &Setup, seats: usize, options: &EnvOptions) -> bool {
        let (encoding, rows) = (&setup.encoding, options.size);
        let hidden = if options.hidden_state { encoding.hidden_features.len() } else { 0 };
        let plain = [self.seat.len(), self.game.len(), self.reward.len()];
        let flags = [self.terminated.len(), self.truncated.len(), self.illegal.len()];
        self.observation.len() == rows * encoding.features().len()
            && self.action_mask.len() == rows * encoding.actions().len()
            && self.hidden_state.len() == rows * hidden
            && self.rewards.len() == rows * seats
            && [plain, flags] == [[rows; 3]; 2]
    }

    /// As if no game were left.
    fn clear(&mut self) {
        let Self {
            observation,
            action_mask,
            hidden_state,
            seat,
            game,
            rewards,
            reward,
            terminated,
            truncated,
            illegal,
        } = self;
        [observation, hidden_state].into_iter().for_each(|array| array.fill(0));
        [seat, game].into_iter().for_each(|array| array.fill(-1));
        [rewards, reward].into_iter().for_each(|array| array.fill(0.0));
        [action_mask, terminated, truncated, illegal].into_iter().for_each(|array| array.fill(false));
    }

    /// Takes the first rows away.
    pub(super) fn split_off(&mut self, rows: usize) -> Self {
        fn front<'a, T>(array: &mut &'a mut [T], rows: usize, all: usize) -> &'a mut [T] {
            array.split_off_mut(..array.len() / all * rows).unwrap_or_default()
        }
        let all = self.seat.len();
        Self {
            observation: front(&mut self.observation, rows, all),
            action_mask: front(&mut self.action_mask, rows, all),
            hidden_state: front(&mut self.hidden_state, rows, all),
            seat: front(&mut self.seat, rows, all),
            game: front(&mut self.game, rows, all),
            rewards: front(&mut self.rewards, rows, all),
            reward: front(&mut self.reward, rows, all),
            terminated: front(&mut self.terminated, rows, all),
            truncated: front(&mut self.truncated, rows, all),
            illegal: front(&mut self.illegal, rows, all),
        }
    }
}

#[inline(always)]
fn row_of<T>(array: &mut [T], row: usize, width: usize) -> &mut [T] {
    &mut array[row * width..][..width]
}

/// What is left of the games that ended in a step.
#[derive(Default)]
pub struct Endings {
    /// The last observation of each of the caller's seats, one after another.
    pub observations: Vec<u8>,
    /// For each of those: its game's row, its seat, and 1 if that seat took the last action.
    pub observers: Vec<[i64; 3]>,
    /// If they were asked for, also of games in which the caller never had a choice.
    pub records: Vec<String>,
    /// For each row, the bots of the game in which the action was taken, or after a reset of the new game. They are
    /// positions in [`Env::names`](super::Env::names), in the order of the seats from the caller's on.
    pub opponents: Vec<u32>,
    /// For each row: the position of the rules of the game that it now shows.
    pub rule_sets: Vec<u32>,
    /// If the number of games is limited: each one's measures and winning entry.
    pub(super) results: Vec<(GameStats, Option<usize>)>,
}

impl Endings {
    pub(super) fn append(&mut self, mut more: Self) {
        self.observations.append(&mut more.observations);
        self.observers.append(&mut more.observers);
        self.records.append(&mut more.records);
        self.results.append(&mut more.results);
    }
}

/// What happens to a game.
#[derive(Clone, Copy)]
pub(super) enum Move {
    /// It makes way for the game with this number.
    Deal(u64),
    Choose(Choice),
    /// The caller's action was illegal.
    GiveUp,
    /// Nothing happens.
    Rest,
}

/// What every game of a step shares.
pub(super) struct Round<'a> {
    pub options: &'a EnvOptions,
    pub schedule: &'a Schedule,
    pub seed: u64,
    pub cancel: &'a AtomicBool,
}

/// Some neighboring games: one thread's piece of a step.
pub(super) struct Share<'a> {
    pub first_row: usize,
    pub tables: &'a mut [LiveGame],
    pub moves: &'a [Move],
    pub questions: &'a mut [Option<Pending>],
    pub notes: &'a mut [u32],
    pub step: Step<'a>,
    /// The rows that wait for a function, in order. Those in which the caller has had no choice yet count what they skip.
    pub waiting: Vec<(usize, Option<Skipped>)>,
    pub endings: Endings,
    pub result: Result<()>,
}

/// Games in a row that have ended before the caller had a choice.
#[derive(Default)]
pub(super) struct Skipped {
    games: u64,
    turns: u64,
}

impl Share<'_> {
    pub fn play(&mut self, round: &Round) {
        self.tables.iter().take(HEAD_AHEAD).for_each(LiveGame::prefetch_head);
        self.step.clear();
        self.tables
            .iter()
            .take(CARDS_AHEAD)
            .for_each(|table| table.play.prefetch_cards(round.schedule.seats));
        self.result = (0..self.tables.len()).try_for_each(|row| self.play_row(round, row));
    }

    pub fn waiting_tables(&mut self) -> impl Iterator<Item = &mut LiveGame> {
        picked(self.tables, self.waiting.iter().map(|&(row, _)| row))
    }

    pub fn take_answers(&mut self, round: &Round) {
        self.result = std::mem::take(&mut self.waiting).into_iter().try_for_each(|(row, skipped)| {
            self.tables[row].take_answer(round.cancel)?;
            match skipped {
                None => self.follow_move(round, row)?,
                Some(skipped) => self.find_choice(round, row, skipped)?,
            }
            self.write_position(round, row);
            Ok(())
        });
    }

    #[inline(always)]
    fn follow_move(&mut self, round: &Round, row: usize) -> Result<()> {
        match self.tables[row].play.state.question() {
            _ if self.tables[row].waits_for_function() => self.waiting.push((row, None)),
            Some(question) => self.questions[row] = Some(question),
            None => self.end_game(round, row)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn play_row(&mut self, round: &Round, row: usize) -> Result<()> {
        let players = round.schedule.seats;
        // In small batches, since a processor can wait for only about ten lines at once.
        self.tables.get(row + HEAD_AHEAD).into_iter().for_each(LiveGame::prefetch_head);
        let table = &mut self.tables[row];
        match self.moves[row] {
            Move::Choose(choice) => {
                table.step(choice, round.cancel)?;
                self.follow_move(round, row)?
            }
            Move::GiveUp => self.end_game(round, row)?,
            Move::Deal(game) => self.deal(round, row, game)?,
            Move::Rest => {}
        }
        self.tables.get(row + CARDS_AHEAD).into_iter().for_each(|table| table.play.prefetch_cards(players));
        self.write_position(round, row);
        self.tables.get(row + REST_AHEAD).into_iter().for_each(|table| table.play.prefetch_rest());
        Ok(())
    }

    fn end_game(&mut self, round: &Round, row: usize) -> Result<()> {
        let (setup, play, step) = (&*self.tables[row].lineup.setup, &self.tables[row].play, &mut self.step);
        let actor = self.questions[row].map_or(0, |question| question.seat.into());
        if let Some(outcome) = play.state.outcome(&setup.rules) {
            let rewards = row_of(step.rewards, row, round.schedule.seats);
            rewards.iter_mut().enumerate().for_each(|(seat, reward)| *reward = outcome.payoff(seat) as f32);
            step.reward[row] = rewards[actor];
        }
        step.illegal[row] = play.state.question().is_some();
        step.truncated[row] = play.state.public.end == Some(End::TurnLimit);
        step.terminated[row] = !step.truncated[row];
        let Endings { observations, observers, .. } = &mut self.endings;
        if observations.is_empty() {
            // Fewer than one game in eight ends in a usual step.
            observations.reserve(self.moves.len() / 8 * setup.encoding.features().len());
        }
        for seat in play.observers().iter().filter(|&seat| self.tables[row].agent(seat).is_caller()) {
            let start = observations.len();
            observations.resize(start + setup.encoding.features().len(), 0);
            play.observe(setup, seat, &mut observations[start..]);
            observers.push([(self.first_row + row) as i64, seat as i64, (seat == actor).into()]);
        }
        self.keep_result(round, row);
        self.deal(round, row, self.tables[row].number + round.options.size as u64)
    }

    fn keep_result(&mut self, round: &Round, row: usize) {
        let (rules, table) = (&self.tables[row].lineup.setup.rules, &self.tables[row]);
        if round.options.records {
            self.endings.records.push(table.record());
        }
        if let Some(outcome) = table.play.state.outcome(rules).filter(|_| round.options.games.is_some()) {
            let is_callers =
                |seat: usize| rules.team_seats(seat).iter().any(|seat| table.agent(seat).is_caller());
            let winning_entry = outcome.winner.map(|seat| usize::from(!is_callers(seat)));
            self.endings.results.push((GameStats::of_outcome(&table.play.state, outcome), winning_entry));
        }
    }

    /// Deals this row's games from `first` on, until the caller has a choice in one or none is left.
    fn deal(&mut self, round: &Round, row: usize, first: u64) -> Result<()> {
        self.questions[row] = None;
        if self.deal_one(round, row, first)? {
            self.find_choice(round, row, Skipped::default())
        } else {
            Ok(())
        }
    }

    /// Returns whether there is such a game.
    fn deal_one(&mut self, round: &Round, row: usize, game: u64) -> Result<bool> {
        let exists = round.options.games.is_none_or(|games| game < games);
        if exists {
            let note = row_of(self.notes, row, round.schedule.note_width());
            round.schedule.deal(&mut self.tables[row], round.seed, game, note, round.cancel)?;
        }
        Ok(exists)
    }

    /// For a game in which the caller has had no choice so far.
    fn find_choice(&mut self, round: &Round, row: usize, mut skipped: Skipped) -> Result<()> {
        while self.tables[row].play.state.question().is_none() {
            skipped.games += 1;
            skipped.turns += u64::from(self.tables[row].play.state.public.turns);
            self.keep_result(round, row);
            if round.cancel.load(Ordering::Relaxed) {
                return Err(Error::interrupted("interrupted"));
            }
            if round.options.games.is_none()
                && (skipped.games == MOST_SKIPPED_GAMES || skipped.turns > MOST_SKIPPED_TURNS)
            {
                refuse!(
                    "{} games in a row ended before the caller had a choice; change the rules",
                    skipped.games
                );
            }
            if !self.deal_one(round, row, self.tables[row].number + round.options.size as u64)? {
                return Ok(());
            }
        }
        match self.tables[row].waits_for_function() {
            true => self.waiting.push((row, Some(skipped))),
            false => self.questions[row] = self.tables[row].play.state.question(),
        }
        Ok(())
    }

    #[inline(always)]
    fn write_position(&mut self, round: &Round, row: usize) {
        let (encoding, table, step) =
            (&*self.tables[row].lineup.setup.encoding, &self.tables[row], &mut self.step);
        let Some(question) = self.questions[row].filter(|_| !table.waits_for_function()) else { return };
        let seat = usize::from(question.seat);
        (step.seat[row], step.game[row]) = (seat as i64, table.number as i64);
        encoding.write_mask(Some(question), row_of(step.action_mask, row, encoding.actions().len()));
        table.play.observe(
            &table.lineup.setup,
            seat,
            row_of(step.observation, row, encoding.features().len()),
        );
        if round.options.hidden_state {
            encoding.reveal(
                &table.play.state,
                seat,
                row_of(step.hidden_state, row, encoding.hidden_features.len()),
            );
        }
    }
}
