//! The decisions of a game that was played ahead, for a loop that cannot wait for a function.

use super::live_game::{Lineup, LiveGame};
use crate::bots::Clocks;
use crate::cards::Choice;
use crate::engine::{Legal, Pending};
use crate::error::Error;
use std::sync::Arc;

pub(crate) struct Tape {
    lineup: Arc<Lineup>,
    actions: std::vec::IntoIter<u8>,
    pub faults: Vec<(usize, Error)>,
    pub clocks: Option<Box<Clocks>>,
}

impl Tape {
    pub fn of(game: &mut LiveGame) -> Self {
        let (faults, clocks) = (std::mem::take(&mut game.arena.faults), game.arena.clocks.take());
        Self { lineup: game.lineup.clone(), actions: game.play.actions.clone().into_iter(), faults, clocks }
    }

    /// It must be asked for every decision, whoever makes it.
    pub fn next(&mut self, seat: usize, legal: Legal) -> Choice {
        let (encoding, question) = (&self.lineup.setup.numbering, Pending { legal, seat: seat as u8 });
        let choice = self.actions.next().and_then(|number| encoding.choice_of(question, number.into()));
        choice.expect("a game plays the same way twice")
    }
}
