//! Writes a game as a record.

use super::json::state_json;
use super::{ForcedMove, People, RECORD_FORMAT};
use crate::cards::{Action, Card, Choice, Face};
use crate::engine::{Actions, Event, Legal, Listener, Luck, State};
use crate::rules::Rules;
use serde::Serialize;
use serde_json::{Map, Value as Json};
use std::borrow::Cow;

/// What a record says about where its game was played.
#[derive(Default, Serialize)]
pub(crate) struct Heading<'a> {
    pub name: String,
    /// Its number in the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<u64>,
    /// By seat.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bots: Vec<&'a str>,
    #[serde(skip)]
    pub people: People,
}

#[derive(Serialize)]
struct Line<'a> {
    generator: &'static str,
    format: u32,
    players: usize,
    #[serde(flatten)]
    heading: &'a Heading<'a>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    people: &'a [usize],
    rules: &'a Json,
    #[serde(skip_serializing_if = "Map::is_empty")]
    look: Map<String, Json>,
    cards: Vec<Card>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    rolls: &'a [u8],
    decisions: Vec<Decision>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    forced: &'a [ForcedMove],
    caught: &'a [(u32, usize)],
    state: Json,
}

#[derive(Serialize)]
struct Decision {
    seat: usize,
    legal: Actions,
    action: Action,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
}

/// Collects one game. It keeps its buffers from game to game.
#[derive(Default)]
pub(crate) struct Recorder {
    cards: Vec<Face>,
    rolls: Vec<u8>,
    decisions: Vec<(usize, Legal, Choice)>,
    caught: Vec<(u32, usize)>,
}

impl Recorder {
    /// How every record that this program writes begins.
    pub const SIGNATURE: &str = r#"{"generator":"unolab","#;

    pub fn clear(&mut self) {
        self.cards.clear();
        self.rolls.clear();
        self.decisions.clear();
        self.caught.clear();
    }

    /// Appends the record as one line.
    pub fn write_line(&self, out: &mut Vec<u8>, heading: &Heading, rules: &Rules, state: &State) {
        let (mut options, limit) = (Cow::Borrowed(rules.json()), rules.options.max_turns.turns);
        // A match that ended within the first limit is the same game under it, and so has the same record.
        if rules.options.has_rising_limit() && state.public.end.is_some() && state.public.turns <= limit {
            options.to_mut()["max_turns"] = limit.into();
        }
        let mut seconds = heading.people.seconds.iter().copied();
        let decisions = self.decisions.iter().map(|&(seat, legal, choice)| {
            let legal = legal.named_by(rules.ranks);
            Decision { seat, legal, action: legal.action(choice), seconds: seconds.next().flatten() }
        });
        let line = Line {
            generator: "unolab",
            format: RECORD_FORMAT,
            players: rules.players,
            heading,
            people: &heading.people.seats,
            forced: &heading.people.forced,
            rules: &options,
            look: rules.options.look.to_json(),
            cards: self.cards.iter().map(|&face| rules.ranks.card(face)).collect(),
            rolls: &self.rolls,
            decisions: decisions.collect(),
            caught: &self.caught,
            state: state_json(rules, state),
        };
        // Writing to a `Vec` cannot fail.
        _ = serde_json::to_writer(&mut *out, &line);
        out.push(b'\n');
    }
}

impl Listener for Recorder {
    fn event(&mut self, state: &State, event: Event) {
        match event {
            Event::Opened { card } | Event::Revealed { card } | Event::Drew { card: Some(card), .. } => {
                self.cards.push(card.face())
            }
            Event::Caught { seat } => self.caught.push((state.public.turns, seat)),
            _ => {}
        }
    }

    fn luck(&mut self, luck: Luck) {
        match luck {
            Luck::Card(face) => self.cards.push(face),
            Luck::Roll(outcome) => self.rolls.push(outcome),
        }
    }

    fn acting(&mut self, _: &State, seat: usize, legal: Legal, choice: Choice) {
        self.decisions.extend(legal.choices.has_several().then_some((seat, legal, choice)));
    }
}
