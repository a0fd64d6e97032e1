//! Plays a record through the engine and finds the first difference.

use super::Record;
use super::json::state_json;
use crate::cards::Card;
use crate::engine::{Action, Actions, Chance, Event, Host, State};
use crate::input::fold;
use serde_json::Value as Json;

/// Replays `record`, telling `watch` of each event. The error is the first difference.
pub(crate) fn replay(record: &Record, watch: impl FnMut(&State, Event)) -> Result<State, String> {
    let mut host =
        Replayer { record, watch, cards: 0, decisions: 0, caught: record.caught.clone(), difference: None };
    let mut state = State::new();
    state.start(&record.rules, &mut host);
    if let Some(difference) = host.difference {
        return Err(difference);
    }
    if host.decisions < record.decisions.len() {
        return Err(format!("decision {}: the game is already over", host.decisions + 1));
    }
    if let Some(card) = record.cards.get(host.cards) {
        return Err(format!("card {} ({card}) is never drawn", host.cards + 1));
    }
    if let Some((turn, seat)) = host.caught.first() {
        return Err(format!("caught: seat {seat} has no UNO to call in turn {turn}"));
    }
    let actual = state_json(&record.rules, &state);
    for (key, expected) in &record.state {
        let key = key.as_str();
        let is_known = actual.get(key).is_some()
            || ["to_act", "legal"].contains(&key) && *expected != Json::Array(vec![]);
        if is_known && comparable(expected, key) != comparable(&actual[key], key) {
            return Err(format!("state.{key}: the record has {expected}, the rules give {}", actual[key]));
        }
    }
    Ok(state)
}

/// Removes what means nothing: spelling, and the order of cards, actions and keys.
fn comparable(value: &Json, key: &str) -> String {
    let sorted = |mut parts: Vec<String>| {
        parts.sort();
        parts.join(",")
    };
    match value {
        Json::String(text) => {
            text.parse::<Action>().map_or_else(|_| fold(text), |action| fold(&action.to_string()))
        }
        Json::Array(hands) if key == "hands" => hands.iter().map(|hand| comparable(hand, "") + ";").collect(),
        Json::Array(items) => {
            format!("[{}]", sorted(items.iter().map(|item| comparable(item, "")).collect()))
        }
        Json::Object(attack) => {
            let known =
                attack.iter().filter(|(key, _)| ["kind", "cards", "down", "left"].contains(&&*fold(key)));
            sorted(known.map(|(key, value)| fold(key) + &comparable(value, "")).collect())
        }
        Json::Number(number) => fold(&number.as_f64().unwrap_or_default().to_string()),
        other => other.to_string(),
    }
}

struct Replayer<'a, W> {
    record: &'a Record,
    watch: W,
    /// How many cards and decisions have been used.
    cards: usize,
    decisions: usize,
    /// Those not yet used.
    caught: Vec<(u32, usize)>,
    difference: Option<String>,
}

impl<W> Replayer<'_, W> {
    /// The engine cannot stop in a draw, so it goes on to the next decision unwatched.
    fn differ(&mut self, difference: String) {
        self.difference.get_or_insert(difference);
    }
}

impl<W> Chance for Replayer<'_, W> {
    fn pick(&mut self, seat: usize, pile: &[Card]) -> usize {
        self.cards += 1;
        let card = self.record.cards.get(self.cards - 1);
        let position = pile.iter().position(|held| Some(held) == card);
        match (card, position) {
            (None, _) if seat == usize::MAX => self.differ("`cards` ends before the opening card".into()),
            (None, _) => self.differ(format!("`cards` ends, but seat {seat} must draw card {}", self.cards)),
            (Some(card), None) => {
                self.differ(format!("card {} ({card}) is not in the draw pile", self.cards))
            }
            _ => {}
        }
        position.unwrap_or(0)
    }

    fn pick_opening(&mut self, pile: &[Card], allowed: u64) -> usize {
        let position = self.pick(usize::MAX, pile);
        if pile[position].bit() & allowed == 0 && pile.iter().any(|card| card.bit() & allowed != 0) {
            self.differ(format!("card {} ({}) cannot be the opening card", self.cards, pile[position]));
        }
        position
    }

    fn calls_can_be_missed(&self) -> bool {
        !self.caught.is_empty()
    }

    fn is_caught(&mut self, seat: usize, _present: u16, turn: u32) -> bool {
        self.caught
            .iter()
            .position(|&call| call == (turn, seat))
            .map(|position| self.caught.remove(position))
            .is_some()
    }
}

impl<W: FnMut(&State, Event)> Host for Replayer<'_, W> {
    type Chance = Self;

    fn chance(&mut self) -> &mut Self {
        self
    }

    fn decide(&mut self, state: &State, seat: usize, legal: Actions) -> Option<u8> {
        let decision = self.record.decisions.get(self.decisions).filter(|_| self.difference.is_none())?;
        self.decisions += 1;
        let is_same = |listed: &Vec<Action>| {
            listed.iter().all(|&action| legal.contains(action))
                && legal.iter().all(|action| listed.contains(&action))
        };
        let fault = if let Some(listed) = decision.seat.filter(|&listed| listed != seat) {
            format!("the record has seat {listed} decide, the rules give seat {seat}")
        } else if let Some(listed) = decision.legal.as_ref().filter(|listed| !is_same(listed)) {
            let listed: Vec<String> = listed.iter().map(Action::to_string).collect();
            format!("the record's legal actions are {}; the rules give {legal}", listed.join(", "))
        } else if let Some(bit) = legal.bit_of(decision.action) {
            return Some(bit);
        } else {
            format!("{} is not legal for seat {seat}; the legal actions are {legal}", decision.action)
        };
        self.differ(format!("decision {} (turn {}): {fault}", self.decisions, state.public.turns));
        None
    }

    fn event(&mut self, state: &State, event: Event) {
        if self.difference.is_none() {
            (self.watch)(state, event);
        }
    }
}
