//! What the folders of runs and of design studies share: one process holds one, and guards its two JSON files.

use super::Scaffold;
use super::files::{plain_file_exists, stranger};
use super::guarded::GuardedFile;
use super::lock::open_locked;
use super::names::{CHECKPOINT, LOCK, MANIFEST};
use crate::error::{Error, Result};
use std::fs::File;
use std::path::Path;

/// What to do with a study that is already in the folder.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Opening {
    Refuse,
    Replace,
    Resume,
}

pub(super) struct Held {
    pub manifest: GuardedFile,
    pub checkpoint: GuardedFile,
    /// Before the lock, so that it is taken away while the lock is still held.
    pub scaffold: Scaffold,
    _lock: File,
}

impl Held {
    /// Makes the folder if need be, and keeps other processes out of it.
    pub fn lock(folder: &Path) -> Result<Self> {
        let mut scaffold = Scaffold::default();
        scaffold
            .make_folder(folder)
            .map_err(|cause| Error::unwritable(folder, cause).advise("Choose another folder with --out."))?;
        let lock = open_locked(&folder.join(LOCK), folder, &mut scaffold)?;
        Ok(Self {
            manifest: GuardedFile::watch(folder.join(MANIFEST)),
            checkpoint: GuardedFile::watch(folder.join(CHECKPOINT)),
            scaffold,
            _lock: lock,
        })
    }

    /// Refuses a checkpoint that stands alone, since a study writes its manifest first.
    pub fn has_manifest(&self) -> Result<bool> {
        match (plain_file_exists(&self.checkpoint.path)?, plain_file_exists(&self.manifest.path)?) {
            (true, false) => Err(stranger(&self.checkpoint.path)),
            (_, has_manifest) => Ok(has_manifest),
        }
    }

    /// Takes the stored study back to its start. The manifest goes first, so that a crash leaves one that resumes.
    pub fn rewind(&mut self, manifest_at_start: serde_json::Result<Vec<u8>>) -> Result<()> {
        self.manifest.replace(manifest_at_start)?;
        self.checkpoint.remove()
    }
}

/// `study` is what it holds: `a run`, `a search`.
pub(super) fn occupied(folder: &Path, study: &str) -> Error {
    Error::input(format!(
        "{} already holds {study}; choose another --out, go on with --resume, or replace it with --force",
        folder.display()
    ))
}

/// For the user to copy into a shell.
pub(crate) fn resume_command(folder: &Path) -> String {
    let name = folder.display().to_string();
    let name = if name.starts_with('-') { format!("./{name}") } else { name };
    format!("unolab run --resume --out {}", shlex::try_quote(&name).unwrap_or_default())
}
