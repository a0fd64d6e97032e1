//! What only some games need: bots with memory, records, clocks and tapes.

use super::live::Tape;
use crate::bots::{Arena, Matchup};
use crate::cards::Choice;
use crate::engine::{Event, Legal, Listener, State};
use crate::error::Error;
use crate::notation::Recorder;

pub(super) struct Extras<'p> {
    pub matchup: Matchup<'p>,
    pub arena: Arena,
    pub recorder: Option<Recorder>,
    /// If the game has been played ahead.
    pub tape: Option<Tape>,
    /// Why the game has stopped.
    pub failure: Option<Error>,
}

impl<'p> Extras<'p> {
    pub fn new(matchup: Matchup<'p>) -> Self {
        Self { matchup, arena: Arena::default(), recorder: None, tape: None, failure: None }
    }

    #[inline(never)]
    pub fn decide(&mut self, state: &State, seat: usize, legal: Legal) -> Option<Choice> {
        let choice = match &mut self.tape {
            Some(tape) => tape.next(seat, legal),
            None => {
                let choice = self.arena.decide(self.matchup, state, seat, legal, None);
                choice.map_err(|error| self.failure = Some(error)).ok()?
            }
        };
        if let Some(recorder) = &mut self.recorder {
            recorder.acting(state, seat, legal, choice);
        }
        Some(choice)
    }

    #[inline(always)]
    pub fn event(&mut self, state: &State, event: Event) {
        self.arena.observe(self.matchup.rules, state, event);
        if let Some(recorder) = &mut self.recorder {
            recorder.event(state, event);
        }
    }
}
