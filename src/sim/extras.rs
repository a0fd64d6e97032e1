//! What only some games need: bots with memory, records and clocks.

use crate::bots::{Arena, Matchup};
use crate::cards::{Choice, MAX_SEATS};
use crate::engine::{Event, Legal, Listener, State};
use crate::error::Error;
use crate::notation::Recorder;
use std::time::Instant;

pub(super) struct Extras<'p> {
    pub matchup: Matchup<'p>,
    pub arena: Arena,
    pub recorder: Option<Recorder>,
    /// By seat: decisions and nanoseconds.
    pub clocks: Option<[[u64; 2]; MAX_SEATS]>,
    /// Why the game has stopped.
    pub failure: Option<Error>,
}

impl<'p> Extras<'p> {
    pub fn new(matchup: Matchup<'p>) -> Self {
        Self { matchup, arena: Arena::default(), recorder: None, clocks: None, failure: None }
    }

    #[inline(never)]
    pub fn decide(&mut self, state: &State, seat: usize, legal: Legal) -> Option<Choice> {
        let started = self.clocks.is_some().then(Instant::now);
        let choice = self.arena.decide(self.matchup, state, seat, legal, None);
        let choice = choice.map_err(|error| self.failure = Some(error)).ok()?;
        if let (Some(clocks), Some(started)) = (&mut self.clocks, started) {
            clocks[seat] = [clocks[seat][0] + 1, clocks[seat][1] + started.elapsed().as_nanos() as u64];
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.acting(seat, legal, choice);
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
