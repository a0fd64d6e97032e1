//! The points at which a game is shown to people.
//!
//! The engine makes forced moves itself, and so runs ahead of what they have seen. A table therefore counts the stops
//! that it has shown, and finds the next by hearing its game again.

use crate::cards::{Action, Choice, Seats};
use crate::engine::{Actions, Ask, Event, Legal, Listener, State};
use crate::env::OwnedGame;
use crate::error::Result;
use crate::rules::Rules;

/// Stops follow from what everyone sees, and from the people's own moves. So none tells that a bot had a choice.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    /// This seat's turn has begun, and it is not the viewer's.
    Turn(usize),
    /// The viewer must take one of these actions, of which there may be only one.
    Move(Actions),
    RoundEnded,
    End,
}

pub(super) struct Moment {
    pub stop: Stop,
    /// The stops before it.
    pub position: usize,
    /// The events before it.
    pub events: usize,
    /// The person who was the last to have a move.
    pub viewer: usize,
    pub state: Box<State>,
}

struct Seeker<'a> {
    rules: &'a Rules,
    people: Seats,
    wanted: usize,
    stops: usize,
    events: usize,
    viewer: usize,
    found: Option<Moment>,
}

impl Moment {
    /// `None` if a bot must decide before the game comes to this stop. Beyond the last that there can be, it is that one.
    pub fn find(game: &OwnedGame, people: Seats, wanted: usize) -> Result<Option<Self>> {
        let (rules, viewer) = (game.rules(), people.lowest());
        let mut seeker = Seeker { rules, people, wanted, stops: 0, events: 0, viewer, found: None };
        game.retell(&mut seeker)?;
        seeker.wanted = wanted.min(seeker.stops);
        match game.to_act() {
            None => seeker.stop(&game.play.state, Stop::End),
            Some(seat) if people.has(seat) => seeker.ask(&game.play.state, seat, game.legal()),
            Some(_) => {}
        }
        Ok(seeker.found)
    }
}

impl Seeker<'_> {
    fn stop(&mut self, state: &State, stop: Stop) {
        let Self { stops: position, events, viewer, .. } = *self;
        if position == self.wanted && self.found.is_none() {
            self.found = Some(Moment { stop, position, events, viewer, state: Box::new(state.clone()) });
        }
        self.stops += 1;
    }

    fn ask(&mut self, state: &State, seat: usize, legal: Actions) {
        self.viewer = seat;
        self.stop(state, Stop::Move(legal));
    }
}

impl Listener for Seeker<'_> {
    fn event(&mut self, state: &State, event: Event) {
        self.events += 1;
        match event {
            Event::Turn { seat } if seat != self.viewer => self.stop(state, Stop::Turn(seat)),
            Event::RoundEnded { .. } => self.stop(state, Stop::RoundEnded),
            _ => {}
        }
    }

    /// People also draw, take an attack and lay a card themselves when they have no choice.
    fn acting(&mut self, state: &State, seat: usize, legal: Legal, choice: Choice) {
        let actions = legal.named_by(self.rules.ranks);
        let is_a_turn = matches!(actions.asks(), Some(Ask::Play | Ask::Answer | Ask::PlayDrawn));
        if self.people.has(seat) && (actions.len() > 1 || is_a_turn && actions.action(choice) != Action::Pass)
        {
            self.ask(state, seat, actions);
        }
    }
}
