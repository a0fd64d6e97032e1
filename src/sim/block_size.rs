//! How many deals a worker takes at a time. That changes no result, so it can go by the clock.

use super::Plan;
use std::time::Duration;

/// Keeps a block's 64-bit sums of squares from overflowing.
const MOST_DEALS: u64 = 16_384;
/// More time for each table, which pays for turning its counters into a tally.
const TIME_PER_TABLE: Duration = Duration::from_micros(500);

pub(super) struct BlockSize {
    wanted: u64,
    most: u64,
    /// What a block should take.
    time: Duration,
    bytes: usize,
    /// The most that it grows by from one block to the next.
    growth: u64,
    /// The last blocks are at least this part of a usual one.
    smallest_part: u64,
    /// A block may always take so many times as long as the first, of one deal.
    first_blocks: Option<u32>,
}

impl BlockSize {
    pub fn new(plan: &Plan) -> Self {
        let usual = Self {
            wanted: 1,
            // A block that fails is lost whole, so a program that may crash gets one deal at a time.
            most: if plan.starts_processes() { 1 } else { MOST_DEALS },
            time: Duration::from_millis(30) + TIME_PER_TABLE * plan.tables.len() as u32,
            bytes: 128 << 10,
            growth: 4,
            smallest_part: 24,
            first_blocks: None,
        };
        if plan.lineups().next().is_none() {
            return usual;
        }
        // A function is called for each decision of a block's longest game, however few games go with that.
        let time = usual.time + Duration::from_secs(1);
        Self { time, bytes: 8 << 20, growth: 32, smallest_part: 4, first_blocks: Some(8), ..usual }
    }

    /// Blocks shrink toward the end, so that the workers finish together.
    pub fn with_left(&self, left: u64, threads: usize) -> u64 {
        let share = if threads > 1 { left.div_ceil(2 * threads as u64) } else { left };
        share.clamp(self.wanted.div_ceil(self.smallest_part), self.wanted).min(left)
    }

    pub fn learn(&mut self, deals: u64, time: Duration, bytes: usize) {
        self.time = self.time.max(time * self.first_blocks.take().unwrap_or(0));
        let fullness = (time.as_secs_f64() / self.time.as_secs_f64()).max(bytes as f64 / self.bytes as f64);
        self.wanted = ((deals as f64 / fullness) as u64).clamp(1, self.most.min(self.growth * self.wanted));
    }
}
