//! Seats that leave and join during a game.

use super::value::{Bounded, OptionValue, choices};
use crate::cards::Seats;
use crate::error::{Result, refuse};
use crate::input::{Node, Value, choose, fold, limits, quoted};
use serde_json::{Value as Json, json};

choices! { Change { Leave = "leave", Join = "join" } }

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TableChange {
    pub turn: u32,
    pub seat: u8,
    pub change: Change,
}

const KEYS: [&str; 3] = ["turn", "seat", "change"];

impl TableChange {
    fn read(node: &Node) -> Result<Self> {
        let mut fields = [None; 3];
        for (key, field) in node.entries()? {
            fields[choose("key of a table change", &key, &KEYS).map_err(|error| error.at(&field.place))?] =
                Some(field);
        }
        let [Some(turn), Some(seat), Some(change)] = fields else {
            return Err(node.error("a table change needs `turn`, `seat` and `change`"));
        };
        Self::from_fields(turn, seat, change)
    }

    fn from_fields(turn: &Node, seat: &Node, change: &Node) -> Result<Self> {
        Ok(Self {
            turn: Bounded::<0, { u32::MAX }>::read(turn)?.0,
            seat: Bounded::<0, 9>::read(seat)?.0 as u8,
            change: Change::read(change)?,
        })
    }

    /// The form without commas, for flags: `20:1:leave`.
    fn read_short(text: &str) -> Result<Self> {
        match text.split(':').map(|field| Node::new(field, "")).collect::<Vec<_>>().as_slice() {
            [turn, seat, change] => Self::from_fields(turn, seat, change),
            _ => refuse!("expected TURN:SEAT:CHANGE, as in 20:1:leave+40:1:join, found {}", quoted(text)),
        }
    }
}

impl OptionValue for Vec<TableChange> {
    fn read(node: &Node) -> Result<Self> {
        let changes: Self = match &node.value {
            Value::Text(text) if ["", "none", "off"].contains(&fold(text).as_str()) => Vec::new(),
            Value::Text(text) if text.trim_start().starts_with('[') => node.parse(|text| {
                let list = match serde_json::from_str(text) {
                    Ok(json) => Node::from_json(&json)?,
                    Err(_) => crate::input::parse_toml(&format!("list = {text}"), "the list")?.entries()?[0]
                        .1
                        .clone(),
                };
                list.items()?.iter().map(TableChange::read).collect()
            })?,
            Value::Text(_) => node.parse(|text| text.split('+').map(TableChange::read_short).collect())?,
            _ => node.items()?.iter().map(TableChange::read).collect::<Result<_>>()?,
        };
        if changes.len() > limits::TABLE_CHANGES {
            return Err(node.error(format!("more than the limit of {} table changes", limits::TABLE_CHANGES)));
        }
        Ok(changes)
    }

    fn to_json(&self) -> Json {
        self.iter()
            .map(|it| json!({"turn": it.turn, "seat": it.seat, "change": it.change.to_json()}))
            .collect()
    }

    fn values() -> String {
        "a list of { turn, seat, change }, or 20:1:leave+40:1:join".into()
    }
}

/// Checks the list and returns the seats that are present at the deal.
pub(super) fn starting_seats(changes: &[TableChange], players: usize) -> Result<Seats> {
    if let Some(stray) = changes.iter().find(|it| usize::from(it.seat) >= players) {
        refuse!("table_changes names seat {}, but the seats are 0 to {}", stray.seat, players - 1);
    }
    if !changes.is_sorted_by_key(|it| it.turn) {
        refuse!("table_changes must be in order of `turn`");
    }
    let starts_away = |seat| {
        changes.iter().find(|it| usize::from(it.seat) == seat).is_some_and(|it| it.change == Change::Join)
    };
    let start: Seats = (0..players).filter(|&seat| !starts_away(seat)).collect();
    if start.count() < 2 {
        refuse!("table_changes leaves fewer than two seats at the deal: a seat that first joins starts away");
    }
    let mut present = start;
    for TableChange { turn, seat, change } in changes {
        if present.has(usize::from(*seat)) == (*change == Change::Join) {
            refuse!(
                "table_changes: at turn {turn}, seat {seat} repeats its last change; leave and join must alternate"
            );
        }
        present = present.toggled(usize::from(*seat));
        if present.count() < 2 {
            refuse!(
                "table_changes: when seat {seat} leaves at turn {turn}, fewer than two seats are present"
            );
        }
    }
    Ok(start)
}
