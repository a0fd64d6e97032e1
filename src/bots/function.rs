//! A bot that is a function in the caller's own program, and answers many games at once.

use super::encoding::{Encoding, Setup};
use crate::error::{Error, refuse};
use crate::input::{fold, quoted, valid_label};
use crate::notation::Origin;
use std::any::Any;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// Where bots are named, this marks the name of a [`FunctionBot`].
pub(super) const MARK: char = '@';

/// Decides in many games at once. Any thread may call it, and several at a time.
pub trait BotFunction: Any + Send + Sync {
    /// An error ends the run.
    fn act(&self, decisions: Decisions) -> Result<Answers, Error>;
}

/// Decisions with the same columns, one a row.
#[derive(Default)]
#[non_exhaustive]
pub struct Decisions {
    /// How many there are.
    pub rows: usize,
    /// Rows × features.
    pub observation: Vec<u8>,
    /// Rows × actions.
    pub action_mask: Vec<bool>,
    /// One for each row if the bot [wants them](FunctionOptions::wants_positions), and else none.
    pub positions: Vec<Position>,
}

/// What a function has decided.
pub struct Answers {
    /// The number of an action for each row.
    pub actions: Vec<i64>,
    /// How long it took, without any wait for its turn. A tournament reports that.
    pub time: Duration,
}

/// Where a decision is asked. [`OwnedGame::sampled_at`](crate::OwnedGame::sampled_at) gives a game to search in.
pub struct Position {
    /// It stays with one seat of one game. No other game under way has it for this bot.
    pub slot: usize,
    /// Whether this is the first decision under that slot in its game.
    pub is_first: bool,
    /// The seat's own seed for this game, as the protocol's `start` gives it.
    pub seed: u64,
    pub(crate) setup: Arc<Setup>,
    pub(crate) origin: Origin,
    pub(crate) actions: Vec<u8>,
}

/// How a function is to be asked.
#[derive(Clone, Debug, PartialEq)]
pub struct FunctionOptions {
    /// Its name in results. A list of bots names it as `@NAME`.
    pub name: String,
    /// The version of its observations and action numbers.
    pub encoding: u32,
    /// Its promise to carry nothing from one game to the next. Only then does it meet a deal twice.
    pub stateless: bool,
    /// Whether its decisions come with their positions.
    pub wants_positions: bool,
    /// The most rows in one call.
    pub batch_size: usize,
}

/// A function as a bot. Its copies share their slots.
#[derive(Clone, derive_more::Debug)]
pub struct FunctionBot {
    pub(crate) options: Arc<FunctionOptions>,
    #[debug(skip)]
    pub(crate) function: Arc<dyn BotFunction>,
    #[debug(skip)]
    slots: Slots,
}

impl PartialEq for FunctionBot {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.function, &other.function)
    }
}

impl FunctionOptions {
    /// Refuses what no bot can have.
    pub fn check(&self) -> Result<(), Error> {
        let (name, is_separator) = (&self.name, |letter| ",:/\\".contains(letter));
        if valid_label(name)? != *name || name.contains(is_separator) || fold(name).ends_with(".toml") {
            refuse!(
                "the name {} cannot have a space at an end, a comma, a colon, a slash or `.toml`; choose another",
                quoted(name)
            );
        }
        if self.batch_size == 0 {
            refuse!("batch_size: expected at least 1");
        }
        Encoding::check_version(self.encoding.into()).map(drop).map_err(|error| error.at("encoding"))
    }
}

impl FunctionBot {
    /// Give the same `slots` to all bots whose functions share a memory.
    pub fn new(
        options: FunctionOptions,
        function: Arc<dyn BotFunction>,
        slots: Slots,
    ) -> Result<Self, Error> {
        options.check().map(|()| Self { options: options.into(), function, slots })
    }

    /// As it was given.
    pub fn function(&self) -> &dyn BotFunction {
        &*self.function
    }

    pub(crate) fn new_slot(&self) -> Slot {
        self.slots.take()
    }
}

/// Hands out the lowest number that is not in use, so that a memory can be an array.
#[derive(Clone, Default)]
pub struct Slots(Arc<Mutex<FreeSlots>>);

#[derive(Default)]
struct FreeSlots {
    returned: BinaryHeap<Reverse<usize>>,
    first_unused: usize,
}

/// It is in use until it is dropped.
pub struct Slot {
    number: usize,
    slots: Slots,
}

impl Slots {
    /// A slot that nothing else has.
    pub fn take(&self) -> Slot {
        let free = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let number = free.returned.pop().map_or(free.first_unused, |Reverse(number)| number);
        free.first_unused = free.first_unused.max(number + 1);
        Slot { number, slots: self.clone() }
    }
}

impl Slot {
    /// From 0.
    pub fn number(&self) -> usize {
        self.number
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.slots.0.lock().unwrap_or_else(PoisonError::into_inner).returned.push(Reverse(self.number));
    }
}
