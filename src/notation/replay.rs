//! Plays a record through the engine and finds the first difference.

use super::Record;
use super::json::state_json;
use super::record::Caught;
use crate::cards::{Choice, Choices, DeckRanks, Face, Faces, Seats};
use crate::engine::{Chance, Event, Host, Legal, Pick, State};
use crate::input::fold;
use serde_json::Value as Json;

/// Replays `record`, telling `observe` of each event. The error is the first difference.
pub(crate) fn replay(record: &Record, mut observe: impl FnMut(&State, Event)) -> Result<State, String> {
    let mut caught = record.caught.clone();
    caught.sort();
    caught.reverse();
    let mut host =
        Replayer { record, observe: &mut observe, cards: 0, decisions: 0, caught, difference: None };
    let mut state = State::new();
    state.start(&record.rules, &mut host);
    if let Some(difference) = host.difference {
        return Err(difference);
    }
    if host.decisions < record.decisions.len() {
        return Err(format!("decision {}: the game is already over", host.decisions + 1));
    }
    if let Some(&face) = record.cards.get(host.cards) {
        return Err(format!("card {} ({}) is never drawn", host.cards + 1, record.rules.ranks.card(face)));
    }
    if let Some(&call) = host.caught.last() {
        return Err(no_call(call));
    }
    let actual = state_json(&record.rules, &state);
    for (key, expected) in &record.state {
        let key = &*fold(key);
        let comparable = |value| comparable(value, key, record.rules.ranks);
        let is_known = actual.get(key).is_some()
            || ["to_act", "legal", "out"].contains(&key) && *expected != Json::Array(vec![]);
        if is_known && comparable(expected) != comparable(&actual[key]) {
            return Err(format!("state.{key}: the record has {expected}, the rules give {}", actual[key]));
        }
    }
    Ok(state)
}

fn no_call(Caught { turn, seat }: Caught) -> String {
    format!("caught: seat {seat} has no UNO to call in turn {turn}")
}

/// Removes what means nothing: spelling, and the order of cards, actions and keys.
fn comparable(value: &Json, key: &str, ranks: DeckRanks) -> String {
    let inner = |value| comparable(value, "", ranks);
    let sorted = |mut parts: Vec<String>| {
        parts.sort();
        parts.join(",")
    };
    match value {
        Json::String(text) => {
            fold(&ranks.read_action(text).map_or_else(|_| text.clone(), |action| action.to_string()))
        }
        Json::Array(items) if ["hands", "scores"].contains(&key) => {
            items.iter().map(|item| inner(item) + ";").collect()
        }
        Json::Array(items) => format!("[{}]", sorted(items.iter().map(inner).collect())),
        Json::Object(attack) => {
            let known =
                attack.iter().filter(|(key, _)| ["kind", "cards", "down", "left"].contains(&&*fold(key)));
            sorted(known.map(|(key, value)| fold(key) + &inner(value)).collect())
        }
        Json::Number(number) => fold(&number.as_f64().unwrap_or_default().to_string()),
        other => other.to_string(),
    }
}

struct Replayer<'a> {
    record: &'a Record,
    /// Not generic, so that the engine is compiled only once for replaying.
    observe: &'a mut dyn FnMut(&State, Event),
    /// How many cards and decisions have been used.
    cards: usize,
    decisions: usize,
    /// Those not yet used, the earliest last.
    caught: Vec<Caught>,
    difference: Option<String>,
}

impl Replayer<'_> {
    /// The engine cannot stop in a draw, so it goes on to the next decision unwatched.
    fn differ(&mut self, difference: String) {
        self.difference.get_or_insert(difference);
    }
}

impl Chance for Replayer<'_> {
    #[inline(never)]
    fn pick(&mut self, purpose: Pick, pile: &[Face]) -> usize {
        self.cards += 1;
        let face = self.record.cards.get(self.cards - 1);
        if let Some(position) = pile.iter().position(|held| Some(held) == face) {
            return position;
        }
        let number = self.cards;
        self.differ(match (face.map(|&face| self.record.rules.ranks.card(face)), purpose) {
            (None, Pick::Opening) => "`cards` ends before the opening card".into(),
            (None, Pick::Draw(seat) | Pick::Pooled(seat)) => {
                format!("`cards` ends, but seat {seat} must draw card {number}")
            }
            (Some(card), Pick::Pooled(_)) => format!("card {number} ({card}) is not among the pooled hands"),
            (Some(card), _) => format!("card {number} ({card}) is not in the draw pile"),
        });
        0
    }

    fn pick_opening(&mut self, pile: &[Face], allowed: Faces) -> usize {
        let position = self.pick(Pick::Opening, pile);
        if !allowed.has(pile[position]) && pile.iter().any(|&face| allowed.has(face)) {
            let card = self.record.rules.ranks.card(pile[position]);
            self.differ(format!("card {} ({card}) cannot be the opening card", self.cards));
        }
        position
    }

    fn calls_can_be_missed(&self) -> bool {
        !self.caught.is_empty()
    }

    fn is_caught(&mut self, seat: usize, _present: Seats, turn: u32) -> bool {
        let now = Caught { turn, seat: seat as u32 };
        // Calls come in order of turn and seat, so an earlier one can no longer be used.
        if let Some(&missed) = self.caught.last().filter(|&&call| call < now) {
            self.differ(no_call(missed));
        }
        self.caught.pop_if(|call| *call == now).is_some()
    }
}

impl Host for Replayer<'_> {
    type Chance = Self;

    fn chance(&mut self) -> &mut Self {
        self
    }

    #[inline(never)]
    fn decide(&mut self, state: &State, seat: usize, legal: Legal) -> Option<Choice> {
        let record = self.record;
        let decision = record.decisions.get(self.decisions).filter(|_| self.difference.is_none())?;
        self.decisions += 1;
        let actions = legal.named_by(record.rules.ranks);
        let differing = decision.legal.as_ref().filter(|listed| {
            let add = |all, &action| Some(all | Choices::of(actions.choice_of(action)?));
            listed.iter().try_fold(Choices::NONE, add) != Some(legal.choices)
        });
        let fault = if let Some(listed) = decision.seat.filter(|&listed| listed as usize != seat) {
            format!("the record has seat {listed} decide, the rules give seat {seat}")
        } else if let Some(listed) = differing {
            let listed: Vec<String> =
                listed.iter().take(2 * Choice::COUNT).map(|action| action.to_string()).collect();
            format!("the record's legal actions are {}; the rules give {actions}", listed.join(", "))
        } else if let Some(choice) = actions.choice_of(decision.action) {
            return Some(choice);
        } else {
            format!("{} is not legal for seat {seat}; the legal actions are {actions}", decision.action)
        };
        self.differ(format!("decision {} (turn {}): {fault}", self.decisions, state.public.turns));
        None
    }

    #[inline(never)]
    fn event(&mut self, state: &State, event: Event) {
        if self.difference.is_none() {
            (self.observe)(state, event);
        }
    }
}
