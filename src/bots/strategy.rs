//! The contract between the harness and a bot.

use crate::cards::Action;
use crate::engine::{Actions, Event, Outcome, View};
use crate::error::Error;
use crate::random::Stream;
use crate::rules::Rules;
use rand_pcg::rand_core::{TryRng, utils};
use std::convert::Infallible;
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

    /// Like [`Strategy::decide`], for a bot that can also tell what it thinks. It must pick the same action,
    /// and take the same numbers from the context.
    fn advise(&mut self, view: &View, legal: Actions, context: &mut Context) -> Result<Advice, Error> {
        self.decide(view, legal, context).map(Advice::new)
    }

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

/// A bot's action, and what it thinks of the position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// What the bot does.
    pub action: Action,
    /// Its policy. The shares add up to 1, and an action that is left out has none.
    pub probabilities: Option<Vec<(Action, f32)>>,
    /// The deciding seat's chance to win, by the bot's estimate.
    pub value: Option<f32>,
}

impl Advice {
    /// An action, with no probabilities and no value.
    pub fn new(action: Action) -> Self {
        Self { action, probabilities: None, value: None }
    }
}

/// A bot's own random stream for this game, and word of an interruption.
///
/// It is a generator for the crate `rand`, version 0.10:
///
/// ```
/// use rand::seq::IteratorRandom;
/// use unolab::{Action, Actions, Context};
///
/// fn any_action(legal: Actions, context: &mut Context) -> Option<Action> {
///     legal.iter().choose(context)
/// }
/// ```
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

impl TryRng for Context<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.stream.next_u64() >> 32) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.stream.next_u64())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

/// The first number of a seat's stream, for a bot outside the library. 53 bits are exact in every language's JSON numbers.
pub(crate) fn seed_for_user(stream: &mut Stream) -> u64 {
    stream.next_u64() >> 11
}
