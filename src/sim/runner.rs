//! Hands out blocks of deals to rayon workers and commits them in order, through a bounded window.
//!
//! Tallies are integers and streams are in deal order, so the size of a block changes no result.

use super::block_size::BlockSize;
use super::worker::Worker;
use super::{Block, Plan};
use crate::error::{Error, Result, refuse};
use crate::input::{count, limits, quoted};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Blocks for each thread that may be played but not yet committed.
const WINDOW: usize = 8;
const TICK: Duration = Duration::from_millis(50);

/// Part `index` of `count`, from 1. The parts take the deals in turn, so that a run can grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub fn parse(text: &str) -> Result<Self> {
        let Some((index, parts)) = text.split_once('/') else {
            refuse!("expected I/N, such as 2/7, found {}", quoted(text));
        };
        let parts = count(parts, 1..=limits::SHARDS)?;
        Ok(Self {
            index: count(index, 1..=parts).map_err(|error| error.at("shards count from 1"))?,
            count: parts,
        })
    }

    /// How many of a run's first `deals` are this shard's.
    pub fn share_of(self, deals: u64) -> u64 {
        (deals + self.count - self.index) / self.count
    }
}

/// Which deals to play.
pub(crate) struct Schedule {
    /// Positions among the shard's deals.
    pub deals: Range<u64>,
    pub shard: Shard,
    /// The first position after the given one at which a block must end.
    pub next_look: fn(u64) -> u64,
}

impl Schedule {
    pub fn whole(deals: Range<u64>) -> Self {
        Self { deals, shard: Shard::WHOLE, next_look: |_| u64::MAX }
    }
}

pub(crate) fn default_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| Error::new(format!("cannot start {threads} threads: {cause}; lower --threads")))
}

struct Queue {
    next: u64,
    uncommitted: usize,
}

/// Touched once for each block, never for each game.
struct Dispatch<'a> {
    schedule: &'a Schedule,
    threads: usize,
    queue: Mutex<Queue>,
    has_room: Condvar,
    stop: AtomicBool,
}

impl Dispatch<'_> {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn claim(&self, size: &BlockSize) -> Option<Range<u64>> {
        let is_stopped = || self.stop.load(Ordering::Relaxed);
        let is_full = |queue: &mut Queue| queue.uncommitted >= WINDOW * self.threads && !is_stopped();
        let mut queue =
            self.has_room.wait_while(self.queue(), is_full).unwrap_or_else(PoisonError::into_inner);
        let (start, left) = (queue.next, self.schedule.deals.end.saturating_sub(queue.next));
        if left == 0 || is_stopped() {
            return None;
        }
        queue.next = (start + size.with_left(left, self.threads)).min((self.schedule.next_look)(start));
        queue.uncommitted += 1;
        Some(start..queue.next)
    }

    fn work(&self, plan: &Plan, blocks: &mpsc::Sender<(u64, Result<Block>)>) {
        let _stop_if_a_bot_panics = StopOnDrop { dispatch: self, only_on_panic: true };
        let (mut worker, mut size) = (Worker::new(plan, &self.stop), BlockSize::new(plan));
        let Shard { index, count } = self.schedule.shard;
        while let Some(positions) = self.claim(&size) {
            let started = Instant::now();
            let block = worker.play_block(positions.clone().map(|position| position * count + index - 1));
            let bytes = block.as_ref().map_or(0, |block| block.streams.iter().map(Vec::len).sum());
            size.learn(positions.end - positions.start, started.elapsed(), bytes);
            let has_failed = block.is_err();
            if blocks.send((positions.start, block)).is_err() || has_failed {
                return;
            }
        }
    }
}

struct StopOnDrop<'a> {
    dispatch: &'a Dispatch<'a>,
    only_on_panic: bool,
}

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        if !self.only_on_panic || std::thread::panicking() {
            let _queue = self.dispatch.queue();
            self.dispatch.stop.store(true, Ordering::Relaxed);
            self.dispatch.has_room.notify_all();
        }
    }
}

/// Plays the schedule. `commit` gets each block in order, and `None` now and then while it waits.
/// After an error or an interruption, the blocks that were committed are still a whole prefix.
pub(crate) fn run(
    plan: &Plan,
    schedule: &Schedule,
    pool: &rayon::ThreadPool,
    interrupt: &AtomicBool,
    mut commit: impl FnMut(Option<Block>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let queue = Mutex::new(Queue { next: schedule.deals.start, uncommitted: 0 });
    let threads = pool.current_num_threads();
    let dispatch =
        &Dispatch { schedule, threads, queue, has_room: Condvar::new(), stop: AtomicBool::new(false) };
    pool.in_place_scope(|scope| {
        let (sender, blocks) = mpsc::channel();
        for sender in vec![sender; threads] {
            scope.spawn(move |_| dispatch.work(plan, &sender));
        }
        let _stop_when_done = StopOnDrop { dispatch, only_on_panic: false };
        let (mut waiting, mut next) = (BTreeMap::new(), schedule.deals.start);
        while next < schedule.deals.end {
            if interrupt.load(Ordering::Relaxed) {
                return Err(Error::interrupted("interrupted"));
            }
            let block: Option<Block> = waiting.remove(&next).transpose()?;
            if let Some(block) = &block {
                next += block.totals.deals;
                dispatch.queue().uncommitted -= 1;
                dispatch.has_room.notify_one();
            } else {
                match blocks.recv_timeout(TICK) {
                    Ok((start, block)) => _ = waiting.insert(start, block),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(Error::new("the workers stopped early"));
                    }
                }
            }
            if commit(block)?.is_break() {
                break;
            }
        }
        Ok(())
    })
}

impl Plan {
    /// Plays these deals on this thread.
    pub fn block(&self, deals: Range<u64>) -> Result<Block> {
        self.block_unless(&AtomicBool::new(false), deals)
    }

    /// The same, unless it is interrupted. They must be at most 16,384.
    pub fn block_unless(&self, interrupt: &AtomicBool, deals: Range<u64>) -> Result<Block> {
        Worker::new(self, interrupt).play_block(deals)
    }

    /// Plays these deals to the end and keeps only the totals.
    pub fn totals(
        &self,
        deals: Range<u64>,
        pool: &rayon::ThreadPool,
        interrupt: &AtomicBool,
    ) -> Result<super::Totals> {
        let mut totals = super::Totals::default();
        run(self, &Schedule::whole(deals), pool, interrupt, |block| {
            block.into_iter().for_each(|block| totals.merge(block.totals));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(totals)
    }
}

impl Block {
    /// The lines for `games.csv`.
    pub fn rows(&self) -> &[u8] {
        &self.streams[0]
    }

    /// The lines for a record file.
    pub fn records(&self) -> &[u8] {
        &self.streams[1]
    }
}
