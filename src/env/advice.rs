//! What a bot would do in a game.

use super::OwnedGame;
use crate::bots::{Advice, Agent, Arena, Controller, Matchup, Policy};
use crate::cards::{Action, Seats};
use crate::engine::{Event, ONLOOKER, State};
use crate::error::{Error, refuse};
use crate::random::{Purpose, Stream, mix};
use std::sync::PoisonError;
use std::sync::atomic::AtomicBool;

/// A sweep over a bot's parameters must not keep a network for each value.
const KEPT_ADVISERS: usize = 8;

impl OwnedGame {
    /// What a bot, named as in `--bots`, would do for the seat to act. The same position gives the same answer.
    pub fn ask(&self, bot: &str) -> Result<Advice, Error> {
        self.ask_until(bot, None, &AtomicBool::new(false))
    }

    /// Whether the bot searches or is a program.
    pub fn may_take_long_to_ask(&self, bot: &str) -> Result<bool, Error> {
        Ok(self.adviser(bot)?.may_take_long())
    }

    /// Like [`OwnedGame::ask`], but it stops once `cancel` is set. Without a seed, the bot's chance comes from the game's.
    pub fn ask_until(&self, bot: &str, seed: Option<u64>, cancel: &AtomicBool) -> Result<Advice, Error> {
        self.advice_of(&self.adviser(bot)?, seed, cancel)
    }

    /// The chance of each action that a bot may take, for the seat to act. It is exact for `random`, `uniform`, `greedy`
    /// and `network` unless they make mistakes. For other bots it is the share of so many seeds.
    pub fn policy_of(
        &self,
        bot: &str,
        samples: u64,
        cancel: &AtomicBool,
    ) -> Result<Vec<(Action, f64)>, Error> {
        /// These find each of ten equal choices in all but one position in a million.
        const SEEDS_FOR_TIES: u64 = 160;
        let bot = self.adviser(bot)?;
        let (seeds, is_even) = match bot.controller {
            _ if bot.mistakes > 0.0 || bot.attention.notice_jump < 1.0 => (samples, false),
            Controller::Policy(Policy::Random | Policy::Uniform | Policy::Greedy(_)) => {
                (SEEDS_FOR_TIES, true)
            }
            Controller::Network(_) => (1, true),
            _ => (samples, false),
        };
        let mut counts = Vec::from_iter(self.legal().iter().map(|action| (action, 0.0)));
        for seed in 0..seeds.max(1) {
            let taken = self.advice_of(&bot, Some(seed), cancel)?.action;
            counts
                .iter_mut()
                .filter(|it| it.0 == taken)
                .for_each(|it| it.1 = if is_even { 1.0 } else { it.1 + 1.0 });
        }
        let all: f64 = counts.iter().map(|it| it.1).sum();
        Ok(counts.into_iter().map(|(action, count)| (action, count / all)).collect())
    }

    fn adviser(&self, name: &str) -> Result<Agent, Error> {
        let mut advisers = self.advisers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = advisers.iter().find(|(known, _)| known == name) {
            return Ok(known.clone());
        }
        let adviser = Agent::named(name, self.rules())?;
        advisers.insert(0, (name.to_owned(), adviser.clone()));
        advisers.truncate(KEPT_ADVISERS);
        Ok(adviser)
    }

    /// The bot hears the game from its start. In a seat whose past is not known, a network hears it as an onlooker.
    pub(crate) fn advice_of(
        &self,
        bot: &Agent,
        seed: Option<u64>,
        cancel: &AtomicBool,
    ) -> Result<Advice, Error> {
        self.check_no_chance_is_due()?;
        let Some(question) = self.play.state.question() else {
            refuse!("no bot can be asked: the game is over")
        };
        let (rules, seat, mut arena) = (self.rules(), usize::from(question.seat), Arena::default());
        if bot.may_take_long() {
            self.check_has_past_of(seat).map_err(|error| {
                error.advise("Ask `network` or `greedy`, which need no more than the table shows.")
            })?;
        }
        let matchup = Matchup { rules, agents: &[Agent::caller(""), bot.clone()], cancel };
        let seed = seed.unwrap_or_else(|| self.play.origin().deal().stream(Purpose::Bot(seat)).next_u64());
        (arena.seating[seat], arena.streams[seat]) = (1, Stream::new(seed));
        arena.start_game(matchup)?;
        // The number of actions so far would tell who else has had a choice.
        let (mut events, mut advice) = (0, Vec::new());
        if self.sampled.is_some() && !bot.has_memory(rules) {
            // A search asks such a bot at every move of its worlds.
            events = self.play.actions.len() as u64;
        } else if self.has_past_of(seat) {
            self.retell(&mut |state: &State, event: Event| {
                events += u64::from(event.seen_by(seat).is_some());
                arena.observe(rules, state, event);
            })?;
        } else {
            arena.evidence.start_game(rules, Seats::of(ONLOOKER));
            self.retell(&mut |state: &State, event: Event| arena.evidence.observe(rules, state, event))?;
            events = self.play.actions.len() as u64;
        }
        arena.streams[seat] = Stream::new(seed ^ mix(events));
        arena.decide(matchup, &self.play.state, seat, question.legal, Some(&mut advice))?;
        Ok(advice.swap_remove(0))
    }
}
