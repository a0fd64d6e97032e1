//! The tallies of every table of a run.

use super::Forfeits;
use crate::stats::{Scores, Tally};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub deals: u64,
    pub tables: Vec<Tally>,
    /// For each variant of a tournament.
    pub scores: Vec<Scores>,
    /// By table of a tournament and entry: decisions timed, and their nanoseconds. No CSV file holds these.
    pub clocks: BTreeMap<usize, Vec<[u64; 2]>>,
    /// By table, for those that have any.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub forfeits: BTreeMap<usize, Forfeits>,
}

impl Totals {
    pub fn merge(&mut self, other: Self) {
        self.deals += other.deals;
        self.tables.resize_with(other.tables.len().max(self.tables.len()), Tally::default);
        self.tables.iter_mut().zip(other.tables).for_each(|(total, more)| total.merge(more));
        self.scores.resize_with(other.scores.len().max(self.scores.len()), Scores::default);
        self.scores.iter_mut().zip(other.scores).for_each(|(total, more)| total.merge(more));
        for (table, more) in other.forfeits {
            self.forfeits.entry(table).or_default().merge(more);
        }
        for (table, more) in other.clocks {
            let clocks = self.clocks.entry(table).or_insert_with(|| vec![[0; 2]; more.len()]);
            clocks
                .as_flattened_mut()
                .iter_mut()
                .zip(more.as_flattened())
                .for_each(|(total, more)| *total += more);
        }
    }
}
