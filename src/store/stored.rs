//! Reads a study from its folder, and makes sure that its manifest and its checkpoint belong together.

use super::checkpoint::{Checkpoint, fingerprint_of};
use super::document::{damaged, stored_text};
use super::names::{CHECKPOINT, MANIFEST};
use super::stream::Expected;
use super::{Document, Manifest, Spec, migration};
use crate::error::{Result, refuse};
use crate::notation::Recorder;
use std::path::Path;

/// A study as a folder holds it.
#[derive(Clone)]
pub(crate) struct Stored<S: Spec> {
    pub manifest: Manifest<S>,
    pub progress: S::Progress,
}

impl<S: Spec> Stored<S> {
    /// `document` is the folder's manifest.
    pub fn read(document: &Document) -> Result<Self> {
        Self::with_checkpoint(document).map(|(stored, _)| stored)
    }

    pub(super) fn with_checkpoint(document: &Document) -> Result<(Self, Checkpoint)> {
        let (mut manifest, path) = (document.manifest::<S>()?, document.path.with_file_name(CHECKPOINT));
        let mut checkpoint = Checkpoint::read(&path, &manifest.settings)?;
        if !path.exists() && manifest.games_done > 0 {
            refuse!("{} is missing; restore it, or play the study again with --force", path.display());
        }
        let (mut names, progress) =
            (document.aliases.iter().chain([&document.fingerprint]), checkpoint.progress::<S>(&path)?);
        // The checkpoint is written first, so it can be ahead of the manifest, but not of what was asked for.
        if path.exists() && !names.any(|name| checkpoint.settings.contains(name))
            || !manifest.settings.fits(&progress)
            || manifest.settings.is_beyond(manifest.portion(), &progress)
            || manifest.complete && manifest.games_done != manifest.settings.games_done(&progress)
        {
            refuse!(
                "{} does not belong to the {MANIFEST} beside it; restore the one that was changed",
                path.display()
            );
        }
        checkpoint.settings = [document.fingerprint.clone()].into();
        manifest.follow(&progress);
        Ok((Self { manifest, progress }, checkpoint))
    }
}

impl Checkpoint {
    /// A study that was killed at once has none, and stands at its start.
    pub fn read(path: &Path, settings: &impl Spec) -> Result<Self> {
        if !path.exists() {
            return Self::new(&settings.start());
        }
        let read = migration::checkpoint(&stored_text(path)?).map_err(|error| error.at(path.display()))?;
        let read = read.map_err(|cause| damaged(path, cause))?;
        if read.earlier.iter().chain([&read]).any(|it| it.fingerprint != fingerprint_of(&it.progress)) {
            refuse!(
                "{} has changed since unolab wrote it; restore it, or choose another folder",
                path.display()
            );
        }
        Ok(read)
    }

    /// What `games.csv` and the record file must hold.
    pub fn expected<S: Spec>(&self, manifest: &Manifest<S>) -> [Expected; 2] {
        let ([games, records], is_final) = (self.streams.clone(), manifest.complete);
        [
            Expected { start: manifest.settings.games_header().unwrap_or_default(), extent: games, is_final },
            Expected { start: Recorder::SIGNATURE.into(), extent: records, is_final },
        ]
    }

    pub fn progress<S: Spec>(&self, path: &Path) -> Result<S::Progress> {
        serde_json::from_str(self.progress.get()).map_err(|cause| damaged(path, cause))
    }
}
