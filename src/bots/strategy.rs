//! The contract between the harness and a bot.

use crate::cards::Action;
use crate::engine::{Actions, Event, Outcome, View};
use crate::error::Error;
use crate::random::Stream;
use crate::rules::Rules;
use std::sync::atomic::{AtomicBool, Ordering};

/// A bot. Each worker thread has its own instance for each seat that the bot fills.
///
/// For results that do not depend on the number of threads, carry nothing from one game to the
/// next and take all randomness from the [`Context`].
pub trait Strategy {
    /// Picks one of two or more legal actions; forced moves are made without asking.
    /// [`Actions::asks`] tells what the question is.
    /// An error, or an action that is not legal, ends the run.
    fn decide(&mut self, view: &View, legal: Actions, context: &mut Context) -> Result<Action, Error>;

    /// Comes before the deal.
    fn start_game(&mut self, _rules: &Rules, _seat: usize, _context: &mut Context) -> Result<(), Error> {
        Ok(())
    }

    /// Return true to have [`Strategy::observe`] called.
    fn wants_events(&self) -> bool {
        false
    }

    /// Something happened that this seat can see.
    fn observe(&mut self, _view: &View, _event: Event) {}

    /// Comes after the last turn.
    fn end_game(&mut self, _outcome: Outcome, _context: &mut Context) -> Result<(), Error> {
        Ok(())
    }
}

/// A bot's own random stream for this game, and word of an interruption.
pub struct Context<'a> {
    pub(crate) stream: &'a mut Stream,
    pub(crate) cancel: &'a AtomicBool,
}

impl Context<'_> {
    /// A uniform number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.stream.below(bound)
    }

    /// 64 random bits, for instance to seed a generator of your own.
    pub fn next_u64(&mut self) -> u64 {
        self.stream.next_u64()
    }

    /// True once the run is stopping. A slow bot should then return anything; the game is thrown away.
    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }
}
