//! The points at which a game is shown to people.
//!
//! The engine makes forced moves itself, and so runs ahead of what they have seen. A table therefore counts the stops
//! that it has shown, and finds the next by hearing its game again.

use crate::cards::{Action, Choice, Hand, Seats};
use crate::engine::{Actions, Ask, Event, Legal, Listener, State, View};
use crate::env::OwnedGame;
use crate::error::Result;
use crate::rules::Rules;
use crate::rules::script::syntax::{Deed, Picking, Simple};
use crate::rules::script::{Instruction, Op};

/// Stops follow from what everyone sees, and from the people's own moves. So none tells whether a seat holds a card, but
/// for a person's chance to jump in or to shed.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    /// This bot's turn has begun.
    Turn(usize),
    /// Another person is next, but the viewer has yet to see the cards that they have got.
    Parting,
    /// A rule asks the viewer for cards. They get the device whether they hold any that fit or not.
    Addressed,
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
    /// Whether it has heard the whole game so far.
    is_at_end: bool,
    stops: usize,
    events: usize,
    viewer: usize,
    /// Their hand at the last stop, if they have had one.
    seen: Option<Hand>,
    found: Option<Moment>,
}

impl Moment {
    /// `None` if a bot must decide before the game comes to this stop. Beyond the last that there can be, it is that one.
    pub fn find(game: &OwnedGame, people: Seats, wanted: usize) -> Result<Option<Self>> {
        let (rules, viewer) = (game.rules(), people.lowest());
        let mut seeker = Seeker {
            rules,
            people,
            wanted,
            is_at_end: false,
            stops: 0,
            events: 0,
            viewer,
            seen: None,
            found: None,
        };
        game.retell(&mut seeker)?;
        seeker.is_at_end = true;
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
        if position == self.wanted || self.is_at_end && position < self.wanted {
            self.found = Some(Moment { stop, position, events, viewer, state: Box::new(state.clone()) });
        }
        self.stops += 1;
        self.seen = self.seen.map(|_| *state.hand(viewer));
    }

    fn turn_to(&mut self, state: &State, seat: usize) {
        let hand = state.hand(self.viewer);
        let has_news = |seen: Hand| hand.cards().any(|card| hand.count(card) > seen.count(card));
        if seat != self.viewer && self.seen.is_some_and(has_news) {
            self.stop(state, Stop::Parting);
        }
        (self.viewer, self.seen) = (seat, Some(*state.hand(seat)));
    }

    /// Among several people, passing one over would tell the others that they hold no such card.
    fn address(&mut self, state: &State, seat: usize) {
        if self.people.has(seat) && self.people.count() > 1 && seat != self.viewer {
            self.turn_to(state, seat);
            self.stop(state, Stop::Addressed);
        }
    }

    fn ask(&mut self, state: &State, seat: usize, legal: Actions) {
        self.turn_to(state, seat);
        self.stop(state, Stop::Move(legal));
    }
}

impl Listener for Seeker<'_> {
    fn event(&mut self, state: &State, event: Event) {
        self.events += 1;
        match event {
            Event::Turn { seat } if !self.people.has(seat) => self.stop(state, Stop::Turn(seat)),
            Event::PortionBegan { seat, .. } if may_choose(&state.view(self.rules, seat)) => {
                self.address(state, seat)
            }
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

/// Whether the step of a script that is under way leaves it to a seat which cards it takes.
fn may_choose(view: &View) -> bool {
    let step = &view.scripting.run.step;
    let is_by_choice = |it: &Instruction| matches!(&it.op, Op::Do(Simple::Deed(_, Deed::Handle(_, portion, _))) if portion.picking != Picking::Random);
    step.left > 0 && !step.is_whole && view.instruction().is_some_and(is_by_choice)
}
