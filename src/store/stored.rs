//! Reads a study from its folder, and makes sure that its manifest and its checkpoint belong together.

use super::checkpoint::{Checkpoint, fingerprint_of};
use super::format::{FORMAT, damaged, read_versioned, settings_fingerprint, stored_json};
use super::names::{CHECKPOINT, MANIFEST, is_study, manifest_in};
use super::{Fingerprint, Manifest, Spec, migration, seed};
use crate::error::{Error, Result, refuse};
use serde_json::Value as Json;
use std::path::Path;

/// A study as a folder holds it.
#[derive(Clone)]
pub(crate) struct Stored<S: Spec> {
    pub manifest: Manifest<S>,
    pub progress: S::Progress,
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
        let (done, lines) = (manifest.settings.games_done(&progress), manifest.layout(&progress));
        if !manifest.settings.fits(&progress)
            || lines.done > lines.all
            || manifest.complete && manifest.games_done != done
        {
            return Err(of_another());
        }
        manifest.follow(&progress);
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
    let checkpoint = beside.exists().then(|| read_checkpoint(&beside, &json)).transpose()?;
    Ok((manifest, checkpoint, settings_fingerprint(&json)))
}

/// `manifest` is the one beside it, as it is stored.
fn read_checkpoint(path: &Path, manifest: &Json) -> Result<Checkpoint> {
    let checkpoint = match read_versioned(path)? {
        (FORMAT, text) => serde_json::from_slice(&text),
        (_, text) => migration::checkpoint(&text, manifest),
    };
    let checkpoint: Checkpoint = checkpoint.map_err(|cause| damaged(path, cause))?;
    if checkpoint.earlier.iter().chain([&checkpoint]).any(|it| it.fingerprint != fingerprint_of(&it.progress))
    {
        refuse!("{} has changed since unolab wrote it; restore it, or choose another folder", path.display());
    }
    Ok(checkpoint)
}
