//! Finds games of a stored run by playing them again.

mod condition;

use super::parallel::in_parallel_until_failure;
use super::transcript::main_tables;
use super::{Controls, Transcript};
use crate::error::{Error, Result, refuse};
use crate::input::counted;
use crate::sim::{Block, PLAY_VERSION, Plan, Settings, Shard, games_header, play_one_game};
use crate::stats::Pace;
use crate::store::Manifest;
use condition::{Condition, Facts, KeyCalled};
use std::ops::Range;

/// Batches of games grow to this size, so that an early find is quick and a late one uses every thread.
const LARGEST_BATCH: u64 = 4096;

pub(crate) struct GameFinder {
    /// One writes each game's row, and one its record.
    measuring: Plan,
    recording: Plan,
    columns: Vec<String>,
    pace: Option<Pace>,
    conditions: Vec<Condition>,
    numbers: Range<u64>,
    /// The deals that were played, unless one game was asked for.
    played: Option<(Shard, u64)>,
}

struct Find {
    game: u64,
    table: usize,
    /// Its values for the conditions.
    values: Vec<String>,
}

impl GameFinder {
    pub fn new(
        manifest: &Manifest,
        conditions: &[String],
        only: Option<u64>,
        key_called: KeyCalled,
    ) -> Result<Self> {
        if manifest.play_version != PLAY_VERSION {
            refuse!(
                "another version played this run, and its seeds give other games; replay its record file"
            );
        }
        let stored = &manifest.settings;
        // Any pace has the cards drawn counted.
        let settings =
            Settings { all_stats: true, pace: stored.pace.or(Some(Pace::default())), ..main_tables(stored) };
        let columns: Vec<String> =
            games_header(settings.topics()).trim_end().split(',').map(String::from).collect();
        let conditions =
            conditions.iter().map(|text| Condition::parse_all(text, &columns, stored, key_called));
        let conditions = conditions.collect::<Result<Vec<_>>>().map_err(|error| error.at("--find"))?;
        let mut finder = Self {
            measuring: Plan::of_settings(&Settings { per_game: true, ..settings.clone() })?,
            recording: Plan::of_settings(&Settings { record: true, ..settings })?,
            columns,
            pace: stored.pace,
            conditions: conditions.into_iter().flatten().collect(),
            numbers: 0..0,
            played: None,
        };
        let deals = manifest.games_done / stored.games_per_deal();
        let seatings =
            (0..finder.measuring.tables.len()).map(|table| finder.seatings(table)).max().unwrap_or(1);
        (finder.numbers, finder.played) = match stored.only_game {
            Some(game) => (game..game.saturating_add(1), None),
            None => (0..deals.saturating_mul(manifest.shard.count * seatings), Some((manifest.shard, deals))),
        };
        if let Some(game) = only {
            if !(finder.numbers.contains(&game) && finder.tables_of(game).next().is_some()) {
                refuse!(
                    "--only-game: the run has {}, counted from 0, and game {game} is not among them",
                    counted(manifest.games_done, "game")
                );
            }
            finder.numbers = game..game + 1;
        }
        Ok(finder)
    }

    fn seatings(&self, table: usize) -> u64 {
        let table = &self.measuring.tables[table];
        table.seating.games_per_deal(table.rules.sides)
    }

    /// The tables at which the run played a game of this number.
    fn tables_of(&self, game: u64) -> impl Iterator<Item = usize> {
        (0..self.measuring.tables.len()).filter(move |&table| {
            let deal = game / self.seatings(table);
            self.played.is_none_or(|(Shard { index, count }, deals)| {
                deal % count == index - 1 && deal / count < deals
            })
        })
    }

    /// How many games there are to look at.
    pub fn games(&self) -> u64 {
        self.numbers.clone().map(|game| self.tables_of(game).count() as u64).sum()
    }

    /// The first games that fit, each named with its values for the conditions.
    pub fn first(&self, limit: usize, controls: &Controls) -> Result<Vec<Transcript>> {
        let (mut finds, mut start, mut size) = (Vec::new(), self.numbers.start, 1);
        while start < self.numbers.end && finds.len() < limit {
            let games = size.min(self.numbers.end - start);
            let look = |index: usize| self.finds_in(start + index as u64, controls);
            let (found, failure) = in_parallel_until_failure(controls.pool, games as usize, &look);
            failure.map_or(Ok(()), Err)?;
            finds.extend(found.into_iter().flatten());
            (start, size) = (start + games, LARGEST_BATCH.min(2 * size));
            (controls.progress)(start, self.numbers.end);
        }
        finds.truncate(limit);
        let mut transcripts = Vec::new();
        for finds in finds.chunk_by(|a, b| a.game == b.game) {
            let block = play_one_game(&self.recording, finds[0].game, controls.interrupt)?;
            let records: Vec<&[u8]> = block.records().split(|&byte| byte == b'\n').collect();
            for Find { table, values, .. } in finds {
                let remark =
                    if values.is_empty() { String::new() } else { format!(": {}", values.join(", ")) };
                let told = Transcript::of_records(records[*table].to_vec())?.into_iter();
                transcripts.extend(told.map(|it| Transcript { name: it.name + &remark, ..it }));
            }
        }
        Ok(transcripts)
    }

    fn finds_in(&self, game: u64, controls: &Controls) -> Result<Vec<Find>> {
        if self.tables_of(game).next().is_none() {
            return Ok(Vec::new());
        }
        let block: Block = play_one_game(&self.measuring, game, controls.interrupt)?;
        let rows = str::from_utf8(block.rows()).map_err(|cause| Error::new(cause.to_string()))?;
        let rows: Vec<&str> = rows.lines().collect();
        let find = |table: usize| {
            // Only the first cell can hold a comma.
            let mut cells: Vec<&str> = rows[table].rsplitn(self.columns.len(), ',').collect();
            cells.reverse();
            let facts = Facts {
                variant: self.measuring.tables[table].variant,
                columns: &self.columns,
                cells,
                tally: &block.totals.tables[table],
                pace: self.pace,
            };
            let values: Option<Vec<_>> = self.conditions.iter().map(|it| it.met_by(&facts)).collect();
            Some(Find { game, table, values: values?.into_iter().flatten().collect() })
        };
        Ok(self.tables_of(game).filter_map(find).collect())
    }
}
