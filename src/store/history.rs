//! Some of a process's past checkpoints.
//!
//! An editor saves `games.csv` or the record file as it was when it was opened, so the file can
//! fall behind the last checkpoint. The run then needs an earlier one to go on from.

use super::checkpoint::Stored;

#[derive(Default)]
pub(super) struct History {
    /// The oldest first.
    kept: Vec<Entry>,
    added: u64,
}

struct Entry {
    number: u64,
    checkpoint: Stored,
}

impl History {
    /// Keeps the first, the last, and about one for each doubling of age.
    pub fn add(&mut self, checkpoint: Stored) {
        let latest = self.added;
        self.added += 1;
        self.kept.push(Entry { number: latest, checkpoint });
        self.kept.retain(|Entry { number, .. }| (latest - number) / 2 < 1 << number.trailing_zeros().min(63));
    }

    /// The last checkpoint, with the others inside it.
    pub fn bundled(&self) -> Option<Stored> {
        let mut latest_first = self.kept.iter().rev().map(|entry| entry.checkpoint.clone());
        let mut last = latest_first.next()?;
        last.earlier = latest_first.collect();
        Some(last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::checkpoint::Checkpoint;

    #[test]
    fn few_are_kept_and_one_is_never_much_older_than_needed() {
        let mut history = History::default();
        (0..=1000).for_each(|_| history.add(Checkpoint::default().stored().unwrap()));
        let ages: Vec<u64> = history.kept.iter().map(|entry| 1000 - entry.number).collect();
        assert!(ages.len() <= 12 && ages.last() == Some(&0), "{ages:?}");
        assert!((0..=1000).all(|needed| ages.iter().any(|age| (needed..=4 * needed).contains(age))));
    }
}
