//! Knows a run's lines of `games.csv` and of the record file by sight, where no fingerprint covers them:
//! after the last checkpoint, and in early folders.

use super::Run;
use super::columns::Columns;
use crate::engine::End;
use crate::notation::Recorder;
use crate::sim::{Role, Settings, Shard, csv_text};
use crate::stats::Tally;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;

/// One of the lines that every deal has.
struct Slot {
    table: usize,
    label: String,
    /// Which of the table's games of a deal, and of how many.
    seating: u64,
    seatings: u64,
}

fn slots(settings: &Settings) -> Vec<Slot> {
    let mut slots = Vec::new();
    for (index, table) in settings.tables().iter().enumerate().filter(|(_, table)| table.role != Role::Skill)
    {
        let seatings = settings.seating.games_per_deal(table.variant.sides());
        let played = if settings.only_game.is_some() { 1 } else { seatings };
        slots.extend((0..played).map(|seating| Slot {
            table: index,
            label: table.label.clone(),
            seating,
            seatings,
        }));
    }
    slots
}

pub(super) fn lines_per_deal(settings: &Settings) -> u64 {
    slots(settings).len() as u64
}

/// The game that a line must tell of.
pub(super) struct Expected<'a> {
    pub table: usize,
    label: &'a str,
    game: u64,
    deal: u64,
}

/// The order of a run's lines.
pub(super) struct Order {
    slots: Vec<Slot>,
    shard: Shard,
    only_game: Option<u64>,
}

impl Order {
    pub fn of(run: &Run) -> Self {
        let settings = &run.manifest.settings;
        Self { slots: slots(settings), shard: run.manifest.shard, only_game: settings.only_game }
    }

    pub fn lines_in(&self, deals: u64) -> u64 {
        deals.saturating_mul(self.slots.len() as u64)
    }

    /// Lines count from 0, without the header.
    pub fn expected(&self, line: u64) -> Expected<'_> {
        let per_deal = self.slots.len() as u64;
        let slot = &self.slots[(line % per_deal) as usize];
        let deal = line / per_deal * self.shard.count + self.shard.index - 1;
        let game = self.only_game.unwrap_or(deal * slot.seatings + slot.seating);
        Expected { table: slot.table, label: &slot.label, game, deal: game / slot.seatings }
    }
}

/// What a line says that the tallies say too.
pub(super) struct Outcome {
    /// `None` for a forfeit.
    end: Option<End>,
    turns: u32,
    winner_seat: Option<usize>,
    /// A record does not tell it.
    winner_entry: Option<usize>,
}

fn end_named(name: &str) -> Option<End> {
    End::ALL.into_iter().find(|end| end.name() == name)
}

impl Expected<'_> {
    fn row_start(&self) -> String {
        let text = csv_text(self.label);
        let cell =
            if text.contains([',', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text };
        format!("{cell},{},{},", self.game, self.deal)
    }

    /// The named cells after `deal`, if each is of its column's kind.
    fn cells<'a>(&self, row: &'a [u8], columns: &'a Columns) -> Option<Vec<(&'a str, &'a str)>> {
        let mut texts = str::from_utf8(row).ok()?.strip_prefix(&self.row_start())?.split(',');
        let cells: Vec<_> = columns.names().skip(3).zip(&mut texts).collect();
        let is_valid = |&(name, text): &(&str, &str)| match name {
            "end" | "opening_hand" => {
                text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b' ' | b'-' | b'_'))
            }
            _ => text.bytes().all(|byte| byte.is_ascii_digit() || byte == b' '),
        };
        (texts.next().is_none() && cells.iter().all(is_valid)).then_some(cells)
    }

    pub fn read_row(&self, row: &[u8], columns: &Columns) -> Option<Outcome> {
        let cells = self.cells(row, columns).filter(|cells| cells.len() + 3 == columns.names().count())?;
        let cell = |wanted| cells.iter().find(|(name, _)| *name == wanted).map(|(_, text)| *text);
        Some(Outcome {
            end: match cell("end")? {
                "forfeit" => None,
                name => Some(end_named(name)?),
            },
            turns: cell("turns")?.parse().ok()?,
            winner_seat: cell("winner_seat")?.parse().ok(),
            winner_entry: cell("winner_entry")?.parse().ok(),
        })
    }

    pub fn begins_row(&self, part: &[u8], columns: &Columns) -> bool {
        self.row_start().as_bytes().starts_with(part) || self.cells(part, columns).is_some()
    }

    pub fn read_record(&self, line: &[u8]) -> Option<Outcome> {
        let record =
            Record::read(line).filter(|it| it.game == self.game && it.label() == Some(self.label))?;
        let state = record.state;
        Some(Outcome {
            end: Some(end_named(&state.end)?),
            turns: state.turns,
            winner_seat: state.winner,
            winner_entry: None,
        })
    }
}

/// A record with the keys that `Recorder` writes, and no others.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "some keys only have to be there")]
struct Record {
    generator: IgnoredAny,
    format: IgnoredAny,
    players: IgnoredAny,
    name: String,
    game: u64,
    bots: IgnoredAny,
    rules: IgnoredAny,
    cards: IgnoredAny,
    decisions: IgnoredAny,
    caught: IgnoredAny,
    state: LastState,
}

#[derive(Deserialize)]
struct LastState {
    end: String,
    turns: u32,
    winner: Option<usize>,
}

impl Record {
    /// The table's part of the name.
    fn label(&self) -> Option<&str> {
        let (label, remark) = self.name.rsplit_once(&format!(", game {}", self.game))?;
        (remark.is_empty() || remark.starts_with(" (forfeited by ")).then_some(label)
    }

    fn read(line: &[u8]) -> Option<Self> {
        serde_json::from_slice(line).ok().filter(|_| line.starts_with(Recorder::SIGNATURE.as_bytes()))
    }
}

/// Whether some run wrote this line.
pub(super) fn is_record(line: &[u8]) -> bool {
    Record::read(line).is_some_and(|record| record.label().is_some())
}

pub(super) fn begins_record(part: &[u8]) -> bool {
    let signature = Recorder::SIGNATURE.as_bytes();
    // A cut just after a sign or a point leaves an invalid number, which the digit mends.
    let is_unfinished =
        |text: &[u8]| serde_json::from_slice::<Record>(text).is_err_and(|fault| fault.is_eof());
    signature.starts_with(part)
        || (part.starts_with(signature)
            && (is_record(part) || is_unfinished(part) || is_unfinished(&[part, b"0"].concat())))
}

/// The outcomes of one table's lines.
#[derive(Clone, Default)]
pub(super) struct Recount {
    lengths: BTreeMap<(Option<usize>, u32), u64>,
    seat_wins: BTreeMap<usize, u64>,
    entry_wins: BTreeMap<usize, u64>,
}

impl Recount {
    pub fn add(&mut self, outcome: &Outcome) {
        *self.lengths.entry((outcome.end.map(|end| end as usize), outcome.turns)).or_default() += 1;
        outcome.winner_seat.into_iter().for_each(|seat| *self.seat_wins.entry(seat).or_default() += 1);
        outcome.winner_entry.into_iter().for_each(|entry| *self.entry_wins.entry(entry).or_default() += 1);
    }

    pub fn agrees_with(&self, tally: &Tally) -> bool {
        self.lengths
            .iter()
            .all(|(&(end, turns), games)| end.and_then(|end| tally.lengths[end].get(&turns)) == Some(games))
            && self.seat_wins.iter().all(|(&seat, &wins)| tally.seat(seat).0 == wins)
            && self.entry_wins.iter().all(|(&entry, &wins)| tally.entry(entry).0 == wins)
    }
}
