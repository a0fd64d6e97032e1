//! Work for all threads, whose results keep their order.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// `work(0)`, `work(1)` and so on. They are begun in that order.
pub(in crate::study) fn in_parallel<T: Send + Sync>(
    pool: &rayon::ThreadPool,
    count: usize,
    work: &(dyn Fn(usize) -> T + Sync),
) -> Vec<T> {
    let results: Vec<OnceLock<T>> = (0..count).map(|_| OnceLock::new()).collect();
    for_each(pool, count, &|index| _ = results[index].set(work(index)));
    results.into_iter().filter_map(OnceLock::into_inner).collect()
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
