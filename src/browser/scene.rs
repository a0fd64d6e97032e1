//! What the page shows of a game.

use super::moment::{Moment, Stop};
use super::table::Table;
use crate::cards::{Action, Card, Color, Seats};
use crate::engine::{Actions, Ask, Event, InfoStates, ONLOOKER, State, View};
use crate::error::Result;
use crate::input::{capitalized, counted};
use crate::notation::{Paint, Story};
use crate::output::{CardFace, RuleSheet, prompts};
use serde::Serialize;

const PLAIN: Paint = |name, _| name;
/// A match can have a million.
const MOST_LINES: usize = 500;

/// The table at one moment. Cards are spelled as in records.
#[derive(Serialize)]
pub struct Scene {
    /// Tells one moment from another.
    position: usize,
    stop: &'static str,
    /// What is going on, in words for everyone.
    status: String,
    seats: Vec<SeatScene>,
    is_forward: bool,
    top: String,
    color: Option<ColorScene>,
    draw_pile: usize,
    discards: Vec<String>,
    notes: Vec<String>,
    /// While the hand is covered, it has only what everyone has seen.
    log: Vec<String>,
    /// The person whose hand it is, or would be.
    viewer: usize,
    /// Missing while the hand is covered.
    own: Option<OwnScene>,
}

#[derive(Serialize)]
struct SeatScene {
    player: String,
    cards: usize,
    has_turn: bool,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct ColorScene {
    color: &'static str,
    name: String,
}

/// What only the viewer may know.
#[derive(Serialize)]
struct OwnScene {
    hand: Vec<String>,
    /// On the cards that it knows to be in other hands.
    notes: Vec<String>,
    question: Option<Question>,
}

#[derive(Serialize)]
struct Question {
    words: String,
    choices: Vec<ChoiceScene>,
    /// Whether UNO has been called, if it can be.
    has_called: Option<bool>,
}

#[derive(Serialize)]
struct ChoiceScene {
    action: String,
    words: String,
    /// `held` for a card of the hand, `card` for one of another's, `color` or `other`.
    kind: &'static str,
}

/// What stays the same through a game.
#[derive(Serialize)]
struct Kit<'a> {
    title: &'a str,
    faces: Vec<CardFace>,
    sheet: RuleSheet,
}

fn spelled(cards: impl Iterator<Item = Card>) -> Vec<String> {
    prompts::as_held(cards.collect()).iter().map(Card::to_string).collect()
}

impl Table {
    /// The game's title, card faces and rule sheet.
    pub fn kit(&self) -> impl Serialize {
        let (title, rules) = (self.title(), self.game.rules());
        Kit { title, faces: CardFace::all(rules), sheet: RuleSheet::new(title, &rules.options).shortened() }
    }

    /// Among several people, a hand is shown only if its seat is the one that is `ready`.
    pub fn scene(&self, ready: Option<usize>) -> Result<Scene> {
        let (Moment { stop, position, viewer, state, .. }, rules) = (&self.moment, self.game.rules());
        let (view, is_open) =
            (state.view(rules, *viewer), self.people().count() == 1 || ready == Some(*viewer));
        let (log, memory) = self.hear(if is_open { *viewer } else { ONLOOKER })?;
        let (kind, on_turn, status) = match *stop {
            Stop::Turn(seat) => ("turn", Some(seat), format!("It is seat {seat}'s turn.")),
            Stop::Move(_) => ("move", Some(*viewer), format!("It is seat {viewer}'s move.")),
            Stop::Parting => ("look", None, "Look at your new cards before you pass the device on.".into()),
            Stop::Addressed => (
                "look",
                Some(*viewer),
                "A rule asks for cards of yours. If you have a choice, it comes next.".into(),
            ),
            Stop::RoundEnded => ("round", None, format!("Round {} is over.", view.round() + 1)),
            Stop::End => ("end", None, Story::new(rules).ending(state) + "."),
        };
        let seat = |seat| SeatScene {
            player: self.label(seat).to_owned(),
            cards: view.hand_size(seat),
            has_turn: on_turn == Some(seat),
            notes: seat_notes(&view, seat),
        };
        let color = |color: Color| ColorScene {
            color: color.name(),
            name: rules.options.color_name(color).to_owned(),
        };
        Ok(Scene {
            position: *position,
            stop: kind,
            status,
            seats: (0..rules.players).map(seat).collect(),
            is_forward: view.direction() > 0,
            top: view.top().to_string(),
            color: view.color().map(color),
            draw_pile: view.draw_pile_size(),
            discards: spelled(view.discards().cards()),
            notes: table_notes(&view, on_turn.is_some()),
            viewer: *viewer,
            log,
            own: is_open.then(|| self.own_scene(&memory)),
        })
    }

    /// The game so far as this seat has seen it, with the latest line first, and what the seat remembers.
    fn hear(&self, seat: usize) -> Result<(Vec<String>, InfoStates)> {
        let rules = self.game.rules();
        let (mut story, mut memory) =
            (Story::for_seat(rules.clone(), seat, PLAIN), InfoStates::new(Seats::of(seat)));
        let mut to_come = 0..self.moment.events;
        self.game.retell(&mut |state: &State, event: Event| {
            if to_come.next().is_some() {
                memory.observe(rules, state, event);
                event.seen_by(seat).into_iter().for_each(|it| story.seen(&state.view(rules, seat), it));
            }
        })?;
        Ok((
            story.so_far().lines().rev().take(MOST_LINES).map(|line| line.trim().to_owned()).collect(),
            memory,
        ))
    }

    fn own_scene(&self, memory: &InfoStates) -> OwnScene {
        let (Moment { stop, viewer, state, .. }, rules) = (&self.moment, self.game.rules());
        let view = memory.view(rules, state, *viewer);
        let known = |seat| {
            let cards = prompts::card_list(&view, view.known_cards(seat).cards(), PLAIN);
            (!cards.is_empty()).then(|| format!("You know that seat {seat} holds {cards}."))
        };
        OwnScene {
            hand: spelled(view.hand().cards()),
            notes: (0..rules.players).filter_map(known).collect(),
            question: if let Stop::Move(legal) = *stop { Some(self.question(&view, legal)) } else { None },
        }
    }

    fn question(&self, view: &View, legal: Actions) -> Question {
        let choice = |action: Action| {
            let words = prompts::choice(view, legal, action, PLAIN);
            let (kind, words) = match action {
                Action::Card(_) if legal.asks() == Some(Ask::Take) => ("card", words),
                Action::Card(_) => ("held", words),
                Action::Color(_) => ("color", words),
                _ => ("other", capitalized(&words)),
            };
            ChoiceScene { action: action.to_string(), words, kind }
        };
        Question {
            words: prompts::asked(view, legal),
            choices: prompts::in_order(legal).into_iter().map(choice).collect(),
            has_called: self.possible_call().map(|_| self.has_called()),
        }
    }
}

fn seat_notes(view: &View, seat: usize) -> Vec<String> {
    let (rules, team, misses) = (view.rules, view.rules.team_of(seat), view.turns_to_miss(seat));
    let absence = match view.places().iter().position(|placed| placed == seat) {
        Some(place) => Some(format!("place {}", place + 1)),
        None if view.is_out(seat) => Some("out".into()),
        None => (!view.table.ring.has(seat)).then(|| "away".into()),
    };
    let notes = [
        absence,
        rules.has_teams().then(|| format!("team {team}")),
        rules.options.is_match().then(|| counted(view.scores()[team].into(), "point")),
        (misses > 0).then(|| format!("misses {}", counted(misses.into(), "turn"))),
    ];
    let counters = rules
        .counters()
        .map(|name| Some(format!("{} {}", name.replace('_', " "), view.counter(name, seat)?)));
    notes.into_iter().chain(counters).flatten().collect()
}

fn table_notes(view: &View, is_under_way: bool) -> Vec<String> {
    let options = &view.rules.options;
    let notes = [
        view.attack().filter(|_| is_under_way).map(|_| format!("Attack: {}.", prompts::attack(view))),
        view.picked_color().map(|color| format!("The picked color is {}.", options.color_name(color))),
        options
            .is_match()
            .then(|| format!("Round {}. The match ends at {} points.", view.round() + 1, options.match_to.0)),
    ];
    notes.into_iter().flatten().collect()
}
