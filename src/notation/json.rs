//! Views, events and states as JSON.

use crate::cards::Scope;
use crate::engine::{Attack, DrawReason, Event, State, View};
use crate::rules::Rules;
use serde_json::{Value as Json, json};

pub(crate) fn names_json(items: impl IntoIterator<Item = impl ToString>) -> Json {
    items.into_iter().map(|item| item.to_string()).collect()
}

fn attack_json(attack: Option<Attack>) -> Json {
    match attack {
        None => Json::Null,
        Some(Attack::Draw { cards }) => json!({"kind": "draw", "cards": cards}),
        Some(Attack::Pickup) => json!({"kind": "pickup"}),
        Some(Attack::Roulette) => json!({"kind": "roulette"}),
        Some(Attack::Skip { down, left }) => json!({"kind": "skip", "down": down, "left": left}),
    }
}

pub(crate) fn view_json(view: &View) -> Json {
    let mut all = json!({
        "seat": view.seat(),
        "hand": names_json(view.hand().cards()),
        "hand_sizes": (0..view.rules().players()).map(|seat| view.hand_size(seat)).collect::<Json>(),
        "top": view.top().to_string(),
        "color": view.color().map(|color| color.name()),
        "direction": view.direction(),
        "next_seat": view.next_seat(),
        "attack": attack_json(view.attack()),
        "turns": view.turns(),
        "draw_pile": view.draw_pile_size(),
        "discards": names_json(view.discards().cards()),
    });
    let rules = view.rules;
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

pub(crate) fn event_json(event: Event) -> Json {
    let by = |kind: &str, seat: usize| json!({"event": kind, "seat": seat});
    let with =
        |kind: &str, seat: usize, key: &str, value: Json| json!({"event": kind, "seat": seat, key: value});
    match event {
        Event::Opened { card } => json!({"event": "opened", "card": card.to_string()}),
        Event::Turn { seat } => by("turn", seat),
        Event::Draws { seat } => by("draws", seat),
        Event::Drew { seat, card, reason } => {
            let reason = match reason {
                DrawReason::Deal => "deal",
                DrawReason::Turn => "turn",
                DrawReason::Attack => "attack",
                DrawReason::Uno => "uno",
                DrawReason::Join => "join",
                DrawReason::Effect => "effect",
                DrawReason::Roulette => "roulette",
                DrawReason::Shuffle => "shuffle",
            };
            json!({"event": "drew", "seat": seat, "card": card.map(|card| card.to_string()), "reason": reason})
        }
        Event::Played { seat, card } => with("played", seat, "card", card.to_string().into()),
        Event::Named { seat, color } => with("named", seat, "color", color.name().into()),
        Event::Accepted { seat, attack } => with("accepted", seat, "attack", attack_json(Some(attack))),
        Event::Challenged { seat, player, guilty } => {
            json!({"event": "challenged", "seat": seat, "player": player, "guilty": guilty})
        }
        Event::Discarded { seat, card } => with("discarded", seat, "card", card.to_string().into()),
        Event::Swapped { seat, other } => with("swapped", seat, "other", other.into()),
        Event::Rotated => json!({"event": "rotated"}),
        Event::Reshuffled => json!({"event": "reshuffled"}),
        Event::Caught { seat } => by("caught", seat),
        Event::Left { seat } => by("left", seat),
        Event::Joined { seat } => by("joined", seat),
        Event::Aimed { seat, target } => with("aimed", seat, "target", target.into()),
        Event::DiscardsColor { seat, color } => with("discards_color", seat, "color", color.name().into()),
        Event::LaidUnder { seat, card } => with("laid_under", seat, "card", card.to_string().into()),
        Event::Pooled => json!({"event": "pooled"}),
        Event::KnockedOut { seat } => by("knocked_out", seat),
        Event::JumpedIn { seat } => by("jumped_in", seat),
        Event::RoundEnded { end, winner } => {
            json!({"event": "round_ended", "end": end.name(), "winner": winner})
        }
        Event::RoundBegan { round } => json!({"event": "round_began", "round": round}),
    }
}

pub(super) const STATE_KEYS: [&str; 15] = [
    "end",
    "winner",
    "points",
    "turns",
    "top",
    "hands",
    "discards",
    "out",
    "scores",
    "rounds",
    "to_act",
    "legal",
    "color",
    "direction",
    "attack",
];

/// The `state` of a record.
pub(super) fn state_json(rules: &Rules, state: &State) -> Json {
    let outcome = state.outcome(rules);
    let mut all = json!({
        "end": outcome.map(|outcome| outcome.end.name()),
        "winner": outcome.and_then(|outcome| outcome.winner),
        "points": state.points(rules, Scope::Full),
        "turns": state.public.turns,
        "top": rules.ranks.card(state.public.top).to_string(),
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
        all["legal"] = names_json(state.pending.legal.named_by(rules.ranks).iter());
        for key in ["color", "direction", "attack"] {
            all[key] = view[key].clone();
        }
    }
    all
}
