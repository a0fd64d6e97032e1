//! Integer tallies that add up in any order, and the estimates made from them.

mod counters;
mod estimate;
mod fair;
mod game;
mod halfway;
mod lead;
mod metric;
mod mixture;
mod observer;
mod pace;
mod quantile;
mod ratings;
mod sprt;
mod sums;
mod tally;

pub(crate) use counters::{CardCount, Counters, Happening, ScriptCount, mechanic_names};
pub use estimate::Estimate;
pub(crate) use estimate::{Difference, gap_p_value, holm, normal_tail, stands_out};
pub(crate) use fair::{FairShares, Showing};
pub(crate) use game::GameStats;
pub(crate) use metric::{METRICS, Metric, Topics, Unit};
pub(crate) use mixture::{Likelihoods, mixture_share};
pub(crate) use observer::Observer;
pub(crate) use pace::Pace;
pub(crate) use ratings::{Pairing, Ratings, Scores, ratings};
pub(crate) use sprt::{Sprt, Verdict};
pub(crate) use sums::{BlockSums, Placed, Sample};
pub(crate) use tally::Tally;

#[cfg(test)]
mod tests;
