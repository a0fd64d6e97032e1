//! The rules of a batch, and its rivals fitted to them.

use crate::bots::{BotSpec, Maker, Supplies};
use crate::error::Result;
use crate::rules::{Options, Rules};
use crate::study::tune::short_games::with_short_games;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::{Mutex, PoisonError};

pub(super) struct Task {
    pub rules: Rules,
    pub rivals: FittedRivals,
}

/// By their places among the variant's bots.
#[derive(Default)]
pub(super) struct FittedRivals(HashMap<usize, Maker>);

impl Task {
    /// The network does not read a match's totals, so one round teaches it as much as another.
    pub fn new(mut options: Options, players: usize) -> Result<Self> {
        options.match_to.0 = options.match_to.0.min(1);
        Ok(Self { rules: with_short_games(options, players)?, rivals: FittedRivals::default() })
    }
}

impl FittedRivals {
    pub fn get(
        &mut self,
        bots: &[BotSpec],
        place: usize,
        rules: &Rules,
        supplies: &Mutex<Supplies>,
    ) -> Result<&Maker> {
        Ok(match self.0.entry(place) {
            Entry::Occupied(fitted) => fitted.into_mut(),
            Entry::Vacant(entry) => entry.insert(
                bots[place].maker(&mut supplies.lock().unwrap_or_else(PoisonError::into_inner), rules)?,
            ),
        })
    }
}
