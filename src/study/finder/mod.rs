//! Finds games of a stored run by playing them again.

mod condition;

use super::transcript::{main_tables, recording};
use super::{Controls, Transcript};
use crate::error::{Result, refuse};
use crate::input::counted;
use crate::sim::{PLAY_VERSION, Plan, Settings, Shard, play_one_game};
use crate::store::Manifest;
use condition::{Condition, Facts, KeyCalled};
use rayon::prelude::*;
use std::ops::Range;

/// Batches of games grow to this size, so that an early find is quick and a late one uses every thread.
const LARGEST_BATCH: u64 = 4096;

pub(crate) struct GameFinder {
    /// Only the games that fit are recorded, since that is slow.
    measuring: Plan,
    recording: Plan,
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
        let conditions = conditions.iter().map(|text| Condition::parse_all(text, stored, key_called));
        let conditions = conditions.collect::<Result<Vec<_>>>().map_err(|error| error.at("--find"))?;
        let mut finder = Self {
            measuring: Plan::of_settings(&Settings { all_stats: true, ..main_tables(stored) })?,
            recording: recording(stored)?,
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
            let end = start + size.min(self.numbers.end - start);
            let batch = (start..end).into_par_iter().map(|game| self.finds_in(game, controls));
            finds.extend(controls.pool.install(|| batch.collect::<Result<Vec<_>>>())?.into_iter().flatten());
            (start, size) = (end, LARGEST_BATCH.min(2 * size));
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
        let block = play_one_game(&self.measuring, game, controls.interrupt)?;
        let find = |table: usize| {
            let (variant, tally) = (self.measuring.tables[table].variant, &block.totals.tables[table]);
            let facts = Facts { number: game, variant, game: &block.games[table], tally };
            let values: Option<Vec<_>> = self.conditions.iter().map(|it| it.met_by(&facts)).collect();
            Some(Find { game, table, values: values?.into_iter().flatten().collect() })
        };
        Ok(self.tables_of(game).filter_map(find).collect())
    }
}
