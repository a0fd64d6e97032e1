//! Views, events and states as JSON.

use crate::cards::{Hand, Scope};
use crate::engine::{Actions, CardMove, Event, State, View, Zone};
use crate::rules::Rules;
use crate::rules::script::Question;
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
    if rules.options.has_hand_limit() || rules.is_scripted {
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
    if rules.is_scripted {
        add_marks(view, &mut all);
        all["picked"] = json!(view.picked_color());
        let terms = |seat| json!({"only": view.may_only_play(seat), "also": view.may_also_play(seat)});
        all["terms"] = (0..rules.players).map(terms).collect();
    }
    all
}

/// With the step of a script that asks. Any other seat would learn from it that there is a choice.
pub(crate) fn deciding_view_json(view: &View) -> Json {
    let (mut all, options) = (view_json(view), &view.rules.options);
    if let (Some((text, at)), Some(instruction)) = (view.script_step(), view.instruction()) {
        let Question { step, options: choices, .. } = options.question_of(instruction);
        all["script"] = json!({"option": options.key_of(instruction.source), "text": text, "at": at, "words": step, "options": choices});
    }
    all
}

/// What views and records both have of scripted rules.
fn add_marks(view: &View, all: &mut Json) {
    let (rules, seats) = (view.rules, 0..view.rules.players);
    for name in rules.counters() {
        all["counters"][name] = seats.clone().map(|seat| view.counter(name, seat)).collect();
    }
    all["misses"] = seats.map(|seat| view.turns_to_miss(seat)).collect();
    if rules.options.play_on {
        all["places"] = json!(view.places());
    }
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
        let mut hand = *view.hand();
        // A single card has moved by the time of its event.
        event.moves(view.table, |moved| match moved {
            CardMove::One { from, face: Some(face), .. } if from == Zone::Hand(view.seat) => hand.add(face),
            CardMove::One { to, face: Some(face), .. } if to == Zone::Hand(view.seat) => {
                _ = hand.remove_if_held(face)
            }
            _ => {}
        });
        self.note_new_hand(&hand);
        let mut json = json!(event);
        if let Event::Counted { counter, .. } = event {
            json["counter"] = view.rules.counters().nth(counter).into();
        }
        if let Event::RoundEnded { .. } = event {
            json["scores"] = view.scores().into();
        }
        self.events.push(json);
        self.awaits_hand = event.giver(view.table, view.seat).is_some();
    }

    /// Hands over the events so far. `view` is the seat's present one, if it has any.
    pub fn take(&mut self, view: Option<&View>) -> Vec<Json> {
        view.inspect(|view| self.note_new_hand(view.hand()));
        std::mem::take(self).events
    }

    fn note_new_hand(&mut self, hand: &Hand) {
        if let Some(event) = self.events.last_mut().filter(|_| self.awaits_hand) {
            event["hand"] = names_json(hand.cards());
        }
    }
}

/// The `state` of a record.
pub(super) fn state_json(rules: &Rules, state: &State) -> Json {
    let outcome = state.outcome(rules);
    let (seat, legal) = (state.pending.seat, state.pending.legal.named_by(rules.ranks));
    if outcome.is_none() && state.public.script.is_some() {
        return json!({"end": null, "turns": state.public.turns, "to_act": seat, "legal": legal});
    }
    let mut all = json!({
        "end": outcome.map(|outcome| outcome.end),
        "winner": outcome.and_then(|outcome| outcome.winner),
        "points": state.points(rules, Scope::Full),
        "turns": state.public.turns,
        "top": rules.ranks.card(state.public.top),
        "hands": (0..rules.players).map(|seat| names_json(state.hand(seat).cards())).collect::<Json>(),
        "discards": names_json(state.discards.cards()),
    });
    if rules.options.has_hand_limit() || rules.is_scripted {
        all["out"] = state.public.out.iter().collect();
    }
    if rules.is_scripted {
        add_marks(&state.view(rules, 0), &mut all);
    }
    if rules.options.is_match() {
        all["scores"] = state.standing.totals[..rules.sides].into();
        all["rounds"] = (state.standing.round + 1).into();
    }
    if outcome.is_none() {
        let view = view_json(&state.view(rules, seat.into()));
        all["to_act"] = seat.into();
        all["legal"] = json!(legal);
        for key in ["color", "direction", "attack"] {
            all[key] = view[key].clone();
        }
    }
    all
}
