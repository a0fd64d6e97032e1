//! Threads for short jobs. The calling thread works too, since waking another takes as long as a hundred steps.

use crate::error::Result;
use crate::sim::{default_threads, thread_pool};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// The last jobs of a step end sooner than the caller would wake from sleep.
const LONGEST_SPIN: Duration = Duration::from_micros(60);

pub(super) struct ThreadPool {
    pub threads: usize,
    /// Started on first use.
    workers: Option<Workers>,
}

struct Workers {
    pool: rayon::ThreadPool,
    process: u32,
}

impl ThreadPool {
    pub fn new(threads: Option<usize>) -> Self {
        Self { threads: threads.unwrap_or_else(default_threads), workers: None }
    }

    /// A forked process has none of its parent's threads, and their locks may be held for ever.
    fn forget_workers_of_parent(&mut self) {
        std::mem::forget(self.workers.take_if(|workers| workers.process != std::process::id()));
    }

    /// Does every job, in any order.
    pub fn share<T: Send>(&mut self, jobs: &mut [T], work: impl Fn(&mut T) + Sync) -> Result<()> {
        let wanted = self.threads.min(jobs.len());
        if wanted <= 1 {
            jobs.iter_mut().for_each(work);
            return Ok(());
        }
        self.forget_workers_of_parent();
        let workers = match &mut self.workers {
            Some(workers) => workers,
            none => {
                none.insert(Workers { pool: thread_pool(self.threads - 1)?, process: std::process::id() })
            }
        };
        let queue = Mutex::new(jobs.iter_mut());
        // From both ends, so that a job tends to stay with the core that has its data.
        let take = |from_front: bool| {
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            if from_front { queue.next() } else { queue.next_back() }
        };
        let drain = |from_front: bool| std::iter::from_fn(|| take(from_front)).for_each(&work);
        let busy_workers = AtomicUsize::new(wanted - 1);
        workers.pool.in_place_scope(|scope| {
            for _ in 1..wanted {
                scope.spawn(|_| {
                    drain(false);
                    busy_workers.fetch_sub(1, Ordering::Relaxed);
                });
            }
            drain(true);
            let idle_since = Instant::now();
            while busy_workers.load(Ordering::Relaxed) > 0 && idle_since.elapsed() < LONGEST_SPIN {
                std::hint::spin_loop();
            }
        });
        Ok(())
    }
}

impl Drop for ThreadPool {
    fn drop(&mut self) {
        self.forget_workers_of_parent();
    }
}
