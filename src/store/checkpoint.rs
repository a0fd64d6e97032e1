//! `tallies.json`: how far a study has come, and the proof that its files belong together.

use super::Fingerprint;
use super::stream::Extent;
use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use std::collections::BTreeSet;

/// The version of `run.json` and `tallies.json`. `migration` reads the older ones.
pub(super) const FORMAT: u64 = 2;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Checkpoint {
    pub format: u64,
    /// Of the manifest's settings, as they are stored, and as they were before if the manifest may lag behind.
    pub settings: BTreeSet<Fingerprint>,
    /// The parts of `games.csv` and of the record file that the progress counts.
    pub streams: [Extent; 2],
    /// Of the progress, which stays text so that this does not depend on the version that reads it.
    pub fingerprint: Fingerprint,
    pub progress: Box<RawValue>,
    /// The latest first. Only a run that stopped because a stream was changed leaves any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Checkpoint>,
}

impl Checkpoint {
    /// It counts no stream, and belongs to no manifest yet.
    pub fn new(progress: &impl Serialize) -> Result<Self> {
        let progress = to_raw_value(progress).map_err(|cause| Error::new(cause.to_string()))?;
        let ((settings, streams, earlier), fingerprint) = (Default::default(), fingerprint_of(&progress));
        Ok(Self { format: FORMAT, settings, streams, fingerprint, progress, earlier })
    }

    /// The latest that streams of these lengths reach, or else itself.
    pub fn reached_by(mut self, lengths: [u64; 2]) -> Self {
        let is_reached = |it: &Self| it.streams.iter().zip(lengths).all(|(it, length)| it.bytes <= length);
        match std::mem::take(&mut self.earlier).into_iter().find(is_reached) {
            Some(earlier) if !is_reached(&self) => Self { settings: self.settings, ..earlier },
            _ => self,
        }
    }
}

pub(super) fn fingerprint_of(progress: &RawValue) -> Fingerprint {
    Fingerprint::of(progress.get().split_ascii_whitespace().collect::<String>().as_bytes())
}

/// Some of a process's past checkpoints. An editor saves a stream as it was when it was opened, so the file can
/// fall behind the last checkpoint, and the run then needs an earlier one.
#[derive(Default)]
pub(super) struct History {
    /// With their numbers, the oldest first.
    kept: Vec<(u64, Checkpoint)>,
}

impl History {
    /// Keeps the first, the last, and about one for each doubling of age.
    pub fn add(&mut self, checkpoint: Checkpoint) {
        let latest = self.kept.last().map_or(0, |(number, _)| number + 1);
        self.kept.push((latest, checkpoint));
        self.kept.retain(|(number, _)| (latest - number) / 2 < 1 << number.trailing_zeros().min(63));
    }

    pub fn latest_first(&self) -> Vec<Checkpoint> {
        self.kept.iter().rev().map(|(_, checkpoint)| checkpoint.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_checkpoints_are_kept_and_one_is_never_much_older_than_needed() {
        let mut history = History::default();
        (0..=1000).for_each(|_| history.add(Checkpoint::new(&0).unwrap()));
        let ages: Vec<u64> = history.kept.iter().map(|(number, _)| 1000 - number).collect();
        assert!(ages.len() <= 12 && ages.last() == Some(&0), "{ages:?}");
        assert!((0..=1000).all(|needed| ages.iter().any(|age| (needed..=4 * needed).contains(age))));
    }
}
