//! `tallies.json`: how far a study has come, and the proof that its files belong together.

use super::manifest::{FORMAT, damaged, manifest_in, read_versioned, settings_fingerprint, stored_json};
use super::names::{CHECKPOINT, MANIFEST};
use super::stream::Extent;
use super::{Fingerprint, Manifest, Spec, migration, seed};
use crate::error::{Error, Result, refuse};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::{RawValue, to_raw_value};
use std::collections::BTreeSet;
use std::path::Path;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Checkpoint {
    pub format: u64,
    /// Of the manifest's settings, in each spelling that the folder has had.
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
        let (settings, streams, earlier) = Default::default();
        Ok(Self {
            format: FORMAT,
            settings,
            streams,
            fingerprint: fingerprint_of(&progress),
            progress,
            earlier,
        })
    }

    /// `manifest` is the one beside it, as it is stored.
    pub fn read(path: &Path, manifest: &Json) -> Result<Self> {
        let checkpoint = match read_versioned(path)? {
            (FORMAT, text) => serde_json::from_slice(&text),
            (_, text) => migration::checkpoint(&text, manifest),
        };
        let checkpoint: Self = checkpoint.map_err(|cause| damaged(path, cause))?;
        if checkpoint
            .earlier
            .iter()
            .chain([&checkpoint])
            .any(|it| it.fingerprint != fingerprint_of(&it.progress))
        {
            refuse!(
                "{} has changed since unolab wrote it; restore it, or choose another folder",
                path.display()
            );
        }
        Ok(checkpoint)
    }

    pub fn progress<S: Spec>(&self, folder: &Path) -> Result<S::Progress> {
        serde_json::from_str(self.progress.get()).map_err(|cause| damaged(&folder.join(CHECKPOINT), cause))
    }
}

pub(super) fn fingerprint_of(progress: &RawValue) -> Fingerprint {
    Fingerprint::of(progress.get().split_ascii_whitespace().collect::<String>().as_bytes())
}

/// A study as a folder holds it.
#[derive(Clone)]
pub(crate) struct Stored<S: Spec> {
    pub manifest: Manifest<S>,
    pub progress: S::Progress,
}

pub(crate) fn is_study(folder: &Path) -> bool {
    manifest_in(folder).exists()
}

impl<S: Spec> Stored<S> {
    pub fn read(folder: &Path) -> Result<Self> {
        Self::read_with_checkpoint(folder).map(|(stored, _)| stored)
    }

    pub(super) fn read_with_checkpoint(folder: &Path) -> Result<(Self, Checkpoint)> {
        let (mut manifest, checkpoint, settings) = read_both::<S>(folder)?;
        let path = folder.join(CHECKPOINT);
        let checkpoint = match checkpoint {
            Some(checkpoint) => checkpoint,
            None if manifest.games_done > 0 => {
                refuse!("{} is missing; restore it, or play the study again with --force", path.display())
            }
            // A study that was killed at once has a manifest and nothing else.
            None => Checkpoint {
                settings: [settings.clone()].into(),
                ..Checkpoint::new(&manifest.settings.start())?
            },
        };
        let of_another = || {
            let path = path.display();
            Error::input(format!(
                "{path} does not belong to the {MANIFEST} beside it; restore the one that was changed"
            ))
        };
        if !checkpoint.settings.contains(&settings) {
            return Err(of_another());
        }
        let progress = checkpoint.progress::<S>(folder)?;
        // The checkpoint is written first, so it can be ahead of the manifest, but not of what was asked for.
        let (done, lines) = (manifest.settings.games_done(&progress), S::layout(&manifest, &progress));
        if !manifest.settings.fits(&progress)
            || lines.done > lines.all
            || manifest.complete && manifest.games_done != done
        {
            return Err(of_another());
        }
        manifest.games_done = done;
        manifest.complete |= S::is_complete(&manifest, &progress);
        Ok((Self { manifest, progress }, checkpoint))
    }
}

/// A folder's two files, each whole by itself, and the fingerprint of the settings as they are stored.
pub(super) fn read_both<S: Spec>(folder: &Path) -> Result<(Manifest<S>, Option<Checkpoint>, Fingerprint)> {
    if !is_study(folder) {
        refuse!("{} is no results folder: it has no {MANIFEST}", folder.display());
    }
    let (path, beside) = (manifest_in(folder), folder.join(CHECKPOINT));
    let mut json = stored_json(&path)?;
    let manifest = Manifest::of_json(json.clone(), &path)?;
    seed::restore(&mut json)?;
    let checkpoint = beside.exists().then(|| Checkpoint::read(&beside, &json)).transpose()?;
    Ok((manifest, checkpoint, settings_fingerprint(&json)))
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
