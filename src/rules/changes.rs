//! Seats that leave and join during a game.

use super::value::{Bounded, OptionValue, choices};
use crate::cards::Seats;
use crate::error::{Result, refuse};
use crate::input::{Node, Value, choose, fold, limits, parse_toml, quoted};
use serde::Serialize;

choices! { Change { Leave, Join } }

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct TableChange {
    pub turn: u32,
    pub seat: u8,
    pub change: Change,
}

impl TableChange {
    /// A table, or the form without commas for flags: `20:1:leave`.
    fn read(node: &Node) -> Result<Self> {
        let fields: Vec<Node> = match &node.value {
            Value::Text(text) => text.split(':').map(|field| Node::new(field, &node.place)).collect(),
            _ => {
                let mut fields = [None; 3];
                for (key, field) in node.entries()? {
                    let position = choose("key of a table change", &key, &["turn", "seat", "change"]);
                    fields[position.map_err(|error| error.at(&field.place))?] = Some(field);
                }
                fields.into_iter().flatten().cloned().collect()
            }
        };
        let [turn, seat, change] = &fields[..] else {
            return Err(node.error(node.text().map_or_else(
                |_| "a table change needs `turn`, `seat` and `change`".into(),
                |text| {
                    format!("expected TURN:SEAT:CHANGE, as in 20:1:leave+40:1:join, found {}", quoted(text))
                },
            )));
        };
        Ok(Self {
            turn: Bounded::<0, { u32::MAX }>::read(turn)?.0,
            seat: Bounded::<0, 9>::read(seat)?.0 as u8,
            change: Change::read(change)?,
        })
    }
}

impl OptionValue for Vec<TableChange> {
    fn read(node: &Node) -> Result<Self> {
        let items = match &node.value {
            Value::Text(text) if ["", "none", "off"].contains(&fold(text).as_str()) => Vec::new(),
            Value::Text(text) if text.trim_start().starts_with('[') => {
                return node.parse(|text| match serde_json::from_str(text) {
                    Ok(json) => Self::read(&Node::from_json(&json)?),
                    Err(_) => Self::read(parse_toml(&format!("list = {text}"), "the list")?.entries()?[0].1),
                });
            }
            Value::Text(text) => text.split('+').map(|item| Node::new(item, &node.place)).collect(),
            _ => node.items()?,
        };
        if items.len() > limits::TABLE_CHANGES {
            return Err(node.error(format!("more than the limit of {} table changes", limits::TABLE_CHANGES)));
        }
        items.iter().map(TableChange::read).collect()
    }

    fn values() -> Vec<String> {
        vec!["a list of { turn, seat, change }, or 20:1:leave+40:1:join".into()]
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
