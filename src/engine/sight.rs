//! All that a seat learns from one event.

use super::{Event, State};
use crate::cards::{Hand, MAX_SEATS};

#[derive(Clone, PartialEq)]
pub(crate) struct Sight {
    /// As the seat sees it.
    pub event: Event,
    /// The hand that an exchange gives the seat.
    pub hand: Option<Box<Hand>>,
    /// By team, at the end of a round of a match.
    pub totals: Option<[u32; MAX_SEATS]>,
}

impl Sight {
    pub fn of(viewer: usize, state: &State, event: Event) -> Option<Self> {
        Some(Self {
            event: event.seen_by(viewer)?,
            hand: event.giver(&state.public, viewer).map(|giver| Box::new(*state.hand(giver))),
            totals: matches!(event, Event::RoundEnded { .. }).then_some(state.standing.totals),
        })
    }
}
