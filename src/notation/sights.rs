//! Reads a seat's events as programs get them.

use crate::cards::{Action, Card, Color, Hand, MAX_SEATS, Rank, SeatList};
use crate::engine::{Attack, DrawReason, End, Event, ScriptKind, Sight};
use crate::error::{Error, Result, refuse};
use crate::input::quoted;
use crate::rules::Rules;
use serde::Deserialize;
use serde_json::Value as Json;

/// `text` is a JSON list.
pub(crate) fn read_sights(text: &str, rules: &Rules) -> Result<Vec<Sight>> {
    let events: Vec<Json> =
        serde_json::from_str(text).map_err(|_| Error::input("expected a list of events"))?;
    let read =
        |(position, json)| read_sight(json, rules).map_err(|error| error.at(format!("event {position}")));
    events.iter().enumerate().map(read).collect()
}

fn read_sight(json: &Json, rules: &Rules) -> Result<Sight> {
    let event = read_event(json, rules)?;
    let totals = match event {
        Event::RoundEnded { .. } => Some(field::<Vec<u32>>(json, "scores", rules)?),
        _ => None,
    };
    let totals = totals.map(|told| {
        std::array::from_fn(|team| told.get(team).map_or(0, |&total| total * u32::from(team < rules.sides)))
    });
    Ok(Sight { event, hand: field(json, "hand", rules)?, totals })
}

fn field<T: Field>(event: &Json, key: &str, rules: &Rules) -> Result<T> {
    let wrong =
        || Error::input(format!("`{key}` cannot be {} under these rules", quoted(&event[key].to_string())));
    T::read(&event[key], rules).ok_or_else(wrong)
}

/// The compiler asks for each new kind of event here.
macro_rules! events {
    ($($kind:ident { $($field:ident $(: $read:ident)?),* })*) => {
        fn read_event(json: &Json, rules: &Rules) -> Result<Event> {
            let _ = |event| match event { $(Event::$kind { .. } => {})* };
            let name = json["event"].as_str().unwrap_or_default().replace('_', "");
            $(if name.eq_ignore_ascii_case(stringify!($kind)) {
                return Ok(Event::$kind { $($field: field(json, stringify!($field), rules)$(.map(|$read(it)| it))??),* });
            })*
            refuse!("{} is no event of the protocol", quoted(&json.to_string()))
        }
    };
}

events! {
    Opened { card } Turn { seat } Draws { seat } Drew { seat, card, reason } Played { seat, card }
    Named { seat, color } Accepted { seat, attack } Challenged { seat, player, guilty } Discarded { seat, card }
    Swapped { seat, other } Rotated {} Reshuffled {} Caught { seat } Left { seat } Joined { seat }
    Aimed { seat, target } DiscardsColor { seat, color } LaidUnder { seat, card } Pooled {} KnockedOut { seat }
    JumpedIn { seat } RoundEnded { end, winner } RoundBegan { round } WentOut { seat, place: Count }
    ScriptBegan { seat, script } Repeated { rank } Listed { at, seats } Measured { at, amount } Tested { at, holds }
    Chose { at, seat, option: Count } Rolled { at, option: Count } ChoseSeat { seat, target } RolledSeat { target }
    Picked { seat, color } Revealed { card } PortionBegan { at, seat, holder } Showed { seat, card, copy }
    ShowedTo { seat, to, card, copy } Saw { seat, holder, card, copy } Gave { seat, to, card } Took { seat, from, card }
    Received { seat, cards } PooledAmong { seats } AttackChanged { attack } PlaysNext { seat } WillMiss { seat, turns }
    Missed { seat } GotTerms { at, seat } Counted { seat, counter: Counter, value }
}

trait Field: Sized {
    fn read(json: &Json, rules: &Rules) -> Option<Self>;
}

macro_rules! plain_fields {
    ($($kind:ty),*) => {$(
        impl Field for $kind {
            fn read(json: &Json, _: &Rules) -> Option<Self> {
                Self::deserialize(json).ok()
            }
        }
    )*};
}

plain_fields!(bool, u8, u16, u32, Attack, DrawReason, End, ScriptKind);

/// A seat.
impl Field for usize {
    fn read(json: &Json, rules: &Rules) -> Option<Self> {
        Self::deserialize(json).ok().filter(|&seat| seat < rules.players)
    }
}

/// A place or an option, from 1.
struct Count(usize);

impl Field for Count {
    fn read(json: &Json, _: &Rules) -> Option<Self> {
        usize::deserialize(json).ok().filter(|count| (1..=MAX_SEATS).contains(count)).map(Self)
    }
}

struct Counter(usize);

impl Field for Counter {
    fn read(json: &Json, rules: &Rules) -> Option<Self> {
        rules.counters().position(|name| json == name).map(Self)
    }
}

impl Field for Card {
    fn read(json: &Json, rules: &Rules) -> Option<Self> {
        rules.ranks.read_card(json.as_str()?).ok().map(|face| rules.ranks.card(face))
    }
}

impl Field for Color {
    fn read(json: &Json, rules: &Rules) -> Option<Self> {
        if let Ok(Action::Color(color)) = rules.ranks.read_action(json.as_str()?) {
            Some(color)
        } else {
            None
        }
    }
}

impl Field for Rank {
    fn read(json: &Json, rules: &Rules) -> Option<Self> {
        rules.options.slot_named(json.as_str()?).map(|slot| rules.ranks.rank(slot))
    }
}

impl Field for SeatList {
    fn read(json: &Json, rules: &Rules) -> Option<Self> {
        let seats = Vec::<usize>::read(json, rules).filter(|seats| seats.len() <= rules.players)?;
        Some(Self::of_those(seats.into_iter().map(|seat| (seat, true))))
    }
}

impl Field for Box<Hand> {
    fn read(json: &Json, rules: &Rules) -> Option<Self> {
        let mut hand = Hand::empty(rules.ranks);
        for card in Vec::<Card>::read(json, rules)? {
            (hand.copies(card.face()) < u8::MAX.into()).then(|| hand.add(card.face()))?;
        }
        Some(hand.into())
    }
}

impl<T: Field> Field for Option<T> {
    fn read(json: &Json, rules: &Rules) -> Option<Self> {
        if json.is_null() { Some(None) } else { T::read(json, rules).map(Some) }
    }
}

impl<T: Field> Field for Vec<T> {
    fn read(json: &Json, rules: &Rules) -> Option<Self> {
        json.as_array()?.iter().map(|item| T::read(item, rules)).collect()
    }
}
