//! Views, events and states as JSON.

use crate::cards::Scope;
use crate::engine::{Actions, Event, State, View};
use crate::rules::Rules;
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

impl Serialize for Actions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

pub(crate) fn names_json(items: impl IntoIterator<Item = impl ToString>) -> Json {
    items.into_iter().map(|item| item.to_string()).collect()
}

pub(crate) fn view_json(view: &View) -> Json {
    let rules = view.rules;
    let mut all = json!({
        "seat": view.seat(),
        "hand": names_json(view.hand().cards()),
        "hand_sizes": (0..rules.players).map(|seat| view.hand_size(seat)).collect::<Json>(),
        "top": view.top(),
        "color": view.color(),
        "direction": view.direction(),
        "next_seat": view.next_seat(),
        "attack": view.attack(),
        "turns": view.turns(),
        "draw_pile": view.draw_pile_size(),
        "discards": names_json(view.discards().cards()),
    });
    if rules.options.has_knockouts() {
        all["out"] = view.table.out.iter().collect();
        all["set_aside"] = view.set_aside_size().into();
    }
    if rules.has_teams() {
        all["partners"] = rules.team_seats(view.seat).without(view.seat).iter().collect();
    }
    if rules.options.is_match() {
        all["scores"] = view.scores().into();
        all["round"] = view.round().into();
    }
    all
}

/// One seat's events as programs get them. An event that gives the seat another hand lists its cards.
#[derive(Default)]
pub(crate) struct EventLog {
    events: Vec<Json>,
    /// The hands move only after their event, so the next view has the new one.
    awaits_hand: bool,
}

impl EventLog {
    pub fn observe(&mut self, view: &View, event: Event) {
        self.note_new_hand(view);
        self.events.push(json!(event));
        self.awaits_hand = event.giver(view.table, view.seat).is_some();
    }

    /// Hands over the events so far. `view` is the seat's present one, if it has any.
    pub fn take(&mut self, view: Option<&View>) -> Vec<Json> {
        view.inspect(|view| self.note_new_hand(view));
        std::mem::take(self).events
    }

    fn note_new_hand(&mut self, view: &View) {
        if let Some(event) = self.events.last_mut().filter(|_| self.awaits_hand) {
            event["hand"] = names_json(view.hand().cards());
        }
    }
}

/// The `state` of a record.
pub(super) fn state_json(rules: &Rules, state: &State) -> Json {
    let outcome = state.outcome(rules);
    let mut all = json!({
        "end": outcome.map(|outcome| outcome.end),
        "winner": outcome.and_then(|outcome| outcome.winner),
        "points": state.points(rules, Scope::Full),
        "turns": state.public.turns,
        "top": rules.ranks.card(state.public.top),
        "hands": (0..rules.players).map(|seat| names_json(state.hand(seat).cards())).collect::<Json>(),
        "discards": names_json(state.discards.cards()),
    });
    if rules.options.has_knockouts() {
        all["out"] = state.public.out.iter().collect();
    }
    if rules.options.is_match() {
        all["scores"] = state.standing.totals[..rules.sides].into();
        all["rounds"] = (state.standing.round + 1).into();
    }
    if outcome.is_none() {
        let view = view_json(&state.view(rules, state.pending.seat.into()));
        all["to_act"] = state.pending.seat.into();
        all["legal"] = json!(state.pending.legal.named_by(rules.ranks));
        for key in ["color", "direction", "attack"] {
            all[key] = view[key].clone();
        }
    }
    all
}
