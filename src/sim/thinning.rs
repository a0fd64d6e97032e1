//! Which deals a side table plays. That depends on a deal's number alone, so shards and longer runs agree.

use super::Role;
use crate::bots::BotSpec;

/// Deals are played or left out in runs of this many, in which most tables seat every bot equally often.
const RUN: u64 = 60;
/// Every table plays the first runs, so that a small study loses nothing.
const FIRST_RUNS: u64 = 20;
/// A network takes over ten times as long for a turn, and can make games several times as long.
const STRIDE_OF_NETWORKS: u64 = 30;
const STRIDE_OF_ONE_NETWORK: u64 = 8;
/// Even so, its figures are closer than those of the networks beside it.
const STRIDE_OF_THE_PANEL: u64 = 4;

/// A side table of `others`, with the `first` bot in one seat, plays one run in so many.
pub(crate) fn stride_of((role, [first, others]): (Role, [&BotSpec; 2])) -> u64 {
    match (first.kind.uses_network(), others.kind.uses_network()) {
        (_, true) => STRIDE_OF_NETWORKS,
        (true, false) => STRIDE_OF_ONE_NETWORK,
        _ if role == Role::Panel => STRIDE_OF_THE_PANEL,
        _ => 1,
    }
}

#[inline(always)]
pub(super) fn plays(stride: u64, deal: u64) -> bool {
    stride == 1 || deal / RUN < FIRST_RUNS || (deal / RUN).is_multiple_of(stride)
}

/// The most deals that tables with these strides can play in so many games, wherever they begin.
pub(crate) fn deals_within(games: u64, strides: &[u64]) -> u64 {
    let head_start = strides.iter().filter(|&&stride| stride > 1).count() as u64 * (FIRST_RUNS + 1) * RUN;
    let games_a_deal: f64 = strides.iter().map(|&stride| 1.0 / stride as f64).sum();
    (games / strides.len() as u64).max((games.saturating_sub(head_start) as f64 / games_a_deal) as u64)
}
