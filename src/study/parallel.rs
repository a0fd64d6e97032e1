//! Work for all threads, whose results keep their order.

use crate::error::{Error, Result};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// `work(0)`, `work(1)` and so on. They are begun in that order.
pub(super) fn in_parallel<T: Send + Sync>(
    pool: &rayon::ThreadPool,
    count: usize,
    work: &(dyn Fn(usize) -> T + Sync),
) -> Vec<T> {
    let results: Vec<OnceLock<T>> = (0..count).map(|_| OnceLock::new()).collect();
    for_each(pool, count, &|index| _ = results[index].set(work(index)));
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// The same for work that can fail, after which no more is begun. Returns the results up to the first that is
/// missing, and the error.
pub(super) fn in_parallel_until_failure<T: Send + Sync>(
    pool: &rayon::ThreadPool,
    count: usize,
    work: &(dyn Fn(usize) -> Result<T> + Sync),
) -> (Vec<T>, Option<Error>) {
    let has_failed = AtomicBool::new(false);
    let results = in_parallel(pool, count, &|index| {
        let result = (!has_failed.load(Ordering::Relaxed)).then(|| work(index))?;
        Some(result.inspect_err(|_| has_failed.store(true, Ordering::Relaxed)))
    });
    let failure = results.iter().flatten().find_map(|result| result.as_ref().err()).cloned();
    (results.into_iter().map_while(|result| result?.ok()).collect(), failure)
}

fn for_each(pool: &rayon::ThreadPool, count: usize, work: &(dyn Fn(usize) + Sync)) {
    let next = AtomicUsize::new(0);
    let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count);
    pool.in_place_scope(|scope| {
        for _ in 0..pool.current_num_threads().min(count) {
            scope.spawn(|_| std::iter::from_fn(claim).for_each(work));
        }
    });
}
