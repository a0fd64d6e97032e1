//! Knows a run's lines of `games.csv` and of the record file by sight, where no fingerprint covers them.

use crate::notation::Recorder;
use crate::sim::{Role, Settings, Shard, csv_cell, games_header};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// In the order of a block's streams.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Games,
    Records,
}

/// The part of a study that one folder is to hold.
#[derive(Clone, Copy)]
pub(crate) struct Portion {
    pub(super) games: u64,
    pub(super) shard: Shard,
}

impl Portion {
    pub(super) fn deals(self, settings: &Settings) -> u64 {
        match settings.only_game {
            Some(_) => 1,
            None => self.shard.share_of(self.games.div_ceil(settings.games_per_deal())),
        }
    }
}

/// The lines of a study's streams. They count from 0, without the header.
#[derive(Default)]
pub(crate) struct Layout {
    /// That of `games.csv`, if the study writes one.
    pub(super) header: Option<String>,
    /// How many the progress counts, and how many were asked for.
    pub(super) done: u64,
    pub(super) all: u64,
    /// One for each line of a deal.
    slots: Vec<Slot>,
}

/// A table's cell, and the numbers of its games: `first`, then one for each deal at this `step`.
struct Slot {
    cell: String,
    first: u64,
    step: u64,
}

impl Layout {
    pub(super) fn new(settings: &Settings, portion: Portion, deals_done: u64) -> Self {
        let (shard, mut slots) = (portion.shard, Vec::new());
        for table in settings.tables().iter().filter(|table| table.role != Role::Skill) {
            let seatings = settings.seating.games_per_deal(table.variant.sides());
            let firsts = match settings.only_game {
                Some(game) => game..=game,
                None => (shard.index - 1) * seatings..=shard.index * seatings - 1,
            };
            slots.extend(firsts.map(|first| Slot {
                cell: csv_cell(&table.label),
                first,
                step: shard.count * seatings,
            }));
        }
        Self {
            header: settings.per_game.then(|| games_header(settings.topics())),
            done: deals_done.saturating_mul(slots.len() as u64),
            all: portion.deals(settings).saturating_mul(slots.len() as u64),
            slots,
        }
    }

    pub(super) fn lines_per_deal(&self) -> u64 {
        self.slots.len() as u64
    }

    /// Whether this can be that line, or without a line end its beginning.
    pub(super) fn may_be(&self, kind: Kind, number: u64, line: &[u8]) -> bool {
        // A longer run's later games are not this one's to cut.
        if self.slots.is_empty() || number >= self.all && line.ends_with(b"\n") {
            return false;
        }
        let slot = &self.slots[(number % self.lines_per_deal()) as usize];
        let game = slot.first + number / self.lines_per_deal() * slot.step;
        if kind == Kind::Records {
            return may_be_record(line, Some(game));
        }
        let start = format!("{},{game},", slot.cell);
        let Some(cells) = line.strip_prefix(start.as_bytes()) else {
            return start.as_bytes().starts_with(line);
        };
        let commas = |text: &[u8]| text.iter().filter(|&&byte| byte == b',').count();
        let (own, due) = (commas(cells) + 2, commas(self.header.as_deref().unwrap_or_default().as_bytes()));
        cells.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b' ' | b'-' | b'_' | b',' | b'\n'))
            && if line.ends_with(b"\n") { own == due } else { own <= due }
    }
}

/// A record with the keys that `Recorder` writes, and no others.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "most keys only have to be there")]
struct Record {
    generator: IgnoredAny,
    format: IgnoredAny,
    players: IgnoredAny,
    name: IgnoredAny,
    game: u64,
    bots: IgnoredAny,
    rules: IgnoredAny,
    cards: IgnoredAny,
    decisions: IgnoredAny,
    caught: IgnoredAny,
    state: IgnoredAny,
}

/// Whether a run can have written this line, or without a line end its beginning. `None` is any game.
pub(super) fn may_be_record(line: &[u8], game: Option<u64>) -> bool {
    let signature = Recorder::SIGNATURE.as_bytes();
    let is_unfinished =
        |text: &[u8]| serde_json::from_slice::<Record>(text).is_err_and(|fault| fault.is_eof());
    match serde_json::from_slice::<Record>(line) {
        _ if !line.starts_with(signature) => signature.starts_with(line),
        Ok(record) => game.is_none_or(|game| game == record.game),
        // A cut just after a sign leaves an invalid number, which the digit mends.
        Err(fault) => !line.ends_with(b"\n") && (fault.is_eof() || is_unfinished(&[line, b"0"].concat())),
    }
}
