//! Plays a record through the engine and finds the first difference.

use super::Record;
use super::json::state_json;
use super::record::{Caught, Decision};
use crate::cards::{Choice, Choices, DeckRanks, Face, Faces, SeatList, Seats};
use crate::engine::{Chance, Event, Legal, Listener, Luck, Pending, Pick, State};
use crate::input::fold;
use serde_json::Value as Json;
use std::cell::OnceCell;

/// Replays `record`, telling `observe` of each event. The error is the first difference.
pub(crate) fn replay(record: &Record, mut observe: impl FnMut(&State, Event)) -> Result<State, String> {
    replay_to(record, &mut observe)
}

pub(crate) fn replay_to(record: &Record, listener: &mut dyn Listener) -> Result<State, String> {
    replay_with_calls(record, listener, None)
}

/// Also adds each call of UNO that falls due to `calls`, whether it was missed or not.
pub(crate) fn replay_with_calls(
    record: &Record,
    listener: &mut dyn Listener,
    calls: Option<&mut Vec<Caught>>,
) -> Result<State, String> {
    let (mut caught, difference) = (record.caught.clone(), OnceCell::new());
    caught.sort_by(|a, b| b.cmp(a));
    let (mut state, mut chance) =
        (State::new(), Recorded { record, cards: 0, rolls: 0, caught, calls, difference: &difference });
    let mut listener = UntilDifference(listener, &difference);
    let mut step = |state: &mut State, choice| {
        state.step(&record.rules, &mut chance, &mut listener, choice);
        difference.get().cloned().map_or(Ok(()), Err)
    };
    step(&mut state, None)?;
    for (number, decision) in (1..).zip(&record.decisions) {
        let question =
            state.question().ok_or_else(|| format!("decision {number}: the game is already over"))?;
        let choice = choice_of(decision, question, record.rules.ranks)
            .map_err(|fault| format!("decision {number} (turn {}): {fault}", state.public.turns))?;
        step(&mut state, Some(choice))?;
    }
    if let Some(&face) = record.cards.get(chance.cards) {
        return Err(format!("card {} ({}) is never drawn", chance.cards + 1, record.rules.ranks.card(face)));
    }
    if let Some(roll) = record.rolls.get(chance.rolls) {
        return Err(format!("roll {} ({roll}) is never used", chance.rolls + 1));
    }
    if let Some(&call) = chance.caught.last() {
        return Err(no_call(call));
    }
    let actual = state_json(&record.rules, &state);
    for (key, expected) in &record.state {
        let key = &*fold(key);
        let comparable = |value| comparable(value, key, record.rules.ranks);
        let is_in_script = state.question().is_some() && state.public.script.is_some();
        let is_claim = ["to_act", "legal", "out", "places", "counters"].contains(&key)
            && !["[]", ""].contains(&&*comparable(expected));
        let is_known = actual.get(key).is_some() || is_claim && !is_in_script;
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
        Json::Object(counters) if key == "counters" => sorted(
            counters
                .iter()
                .map(|(name, by_seat)| fold(name) + ":" + &comparable(by_seat, key, ranks))
                .collect(),
        ),
        Json::Array(items) if ["hands", "scores", "counters", "misses", "places"].contains(&key) => {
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

/// The error says how the decision differs from the question.
fn choice_of(
    decision: &Decision,
    Pending { seat, legal }: Pending,
    ranks: DeckRanks,
) -> Result<Choice, String> {
    let actions = legal.named_by(ranks);
    if let Some(listed) = decision.seat.filter(|&listed| listed != u32::from(seat)) {
        return Err(format!("the record has seat {listed} decide, the rules give seat {seat}"));
    }
    let add = |all, &action| Some(all | Choices::of(actions.choice_of(action)?));
    if let Some(listed) = &decision.legal
        && listed.iter().try_fold(Choices::NONE, add) != Some(legal.choices)
    {
        let listed: Vec<String> =
            listed.iter().take(2 * Choice::COUNT).map(|action| action.to_string()).collect();
        return Err(format!(
            "the record's legal actions are {}; the rules give {actions}",
            listed.join(", ")
        ));
    }
    let illegal =
        || format!("{} is not legal for seat {seat}; the legal actions are {actions}", decision.action);
    actions.choice_of(decision.action).ok_or_else(illegal)
}

struct UntilDifference<'a>(&'a mut dyn Listener, &'a OnceCell<String>);

impl Listener for UntilDifference<'_> {
    fn event(&mut self, state: &State, event: Event) {
        if self.1.get().is_none() {
            self.0.event(state, event);
        }
    }

    fn acting(&mut self, state: &State, seat: usize, legal: Legal, choice: Choice) {
        self.0.acting(state, seat, legal, choice);
    }

    fn luck(&mut self, luck: Luck) {
        self.0.luck(luck);
    }
}

/// Chance as a record has it.
struct Recorded<'a> {
    record: &'a Record,
    /// How many of each have been used.
    cards: usize,
    rolls: usize,
    /// Those not yet used, the earliest last.
    caught: Vec<Caught>,
    calls: Option<&'a mut Vec<Caught>>,
    difference: &'a OnceCell<String>,
}

impl Recorded<'_> {
    /// The engine cannot stop in a draw, so it goes on to the next decision unwatched.
    fn differ(&self, difference: String) {
        _ = self.difference.set(difference);
    }
}

impl Chance for Recorded<'_> {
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
            (None, Pick::Revealed | Pick::FromHand(_)) => {
                format!("`cards` ends, but a script needs card {number}")
            }
            (Some(card), Pick::FromHand(seat)) => {
                format!("card {number} ({card}) is not among those that chance can pick from seat {seat}")
            }
            (Some(card), Pick::Pooled(_)) => format!("card {number} ({card}) is not among the pooled hands"),
            (Some(card), _) => format!("card {number} ({card}) is not in the draw pile"),
        });
        0
    }

    fn roll(&mut self, outcomes: SeatList) -> usize {
        self.rolls += 1;
        let (roll, number) =
            (self.record.rolls.get(self.rolls - 1).map(|&roll| usize::from(roll)), self.rolls);
        if let Some(outcome) = outcomes.iter().find(|&outcome| Some(outcome) == roll) {
            return outcome;
        }
        self.differ(match roll {
            Some(roll) => format!("roll {number} is {roll}, but must be one of {outcomes:?}"),
            None => format!("`rolls` ends, but a script needs roll {number}"),
        });
        outcomes.first().unwrap_or(0)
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
        !self.caught.is_empty() || self.calls.is_some()
    }

    fn is_caught(&mut self, seat: usize, _present: Seats, turn: u32) -> bool {
        let now = Caught { turn, seat: seat as u32 };
        self.calls.iter_mut().for_each(|calls| calls.push(now));
        // Calls come in order of turn and seat, so an earlier one can no longer be used.
        if let Some(&missed) = self.caught.last().filter(|&&call| call < now) {
            self.differ(no_call(missed));
        }
        self.caught.pop_if(|call| *call == now).is_some()
    }
}
