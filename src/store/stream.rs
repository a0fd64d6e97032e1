//! `games.csv` and the record file, which grow while a run plays.

use super::columns::Columns;
use super::lock::is_at;
use super::names::GAMES;
use super::{Fingerprint, Manifest};
use crate::error::{Error, Result, refuse};
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

/// In the order of a block's streams.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Games,
    Records,
}

impl Kind {
    pub const ALL: [Self; 2] = [Self::Games, Self::Records];

    /// Where the file is, if the run has one.
    pub fn path(self, folder: &Path, manifest: &Manifest) -> Option<PathBuf> {
        match self {
            Self::Games => manifest.settings.per_game.then(|| folder.join(GAMES)),
            Self::Records => manifest.record.as_ref().map(|record| folder.join(record)),
        }
    }
}

/// The part of a file that the tallies count.
pub(super) struct Counted {
    pub bytes: u64,
    hasher: Xxh3,
    pub columns: Columns,
}

impl Counted {
    pub fn nothing(columns: Columns) -> Self {
        Self { bytes: 0, hasher: Xxh3::new(), columns }
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len() as u64;
        self.hasher.update(bytes);
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::so_far(&self.hasher)
    }
}

pub(super) struct Stream {
    pub kind: Kind,
    pub path: PathBuf,
    pub file: File,
    pub counted: Counted,
}

impl Stream {
    /// Drops what is not counted: what a crash or a failed write has left.
    pub fn cut_back(&mut self) -> Result<()> {
        let end = self.counted.bytes;
        let cut = self.file.set_len(end).and_then(|()| self.file.seek(SeekFrom::Start(end)));
        cut.map(drop).map_err(|cause| Error::unwritable(&self.path, cause))
    }

    /// Locks do not keep other programs out.
    pub fn check_untouched(&self) -> Result<()> {
        let length = self.file.metadata().map_err(|cause| Error::unwritable(&self.path, cause))?.len();
        if length != self.counted.bytes || !is_at(&self.file, &self.path) {
            refuse!(
                "{} was changed by another program during the run; undo that change",
                self.path.display()
            );
        }
        Ok(())
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|cause| Error::unwritable(&self.path, cause))
    }
}

/// Writing to a file with hard links would change it under its other names too.
pub(super) fn check_one_name(path: &Path, file: &File) -> Result<()> {
    let metadata = file.metadata().map_err(|cause| Error::unreadable(path, cause))?;
    #[cfg(unix)]
    let names = std::os::unix::fs::MetadataExt::nlink(&metadata);
    #[cfg(not(unix))]
    let names = u64::from(metadata.is_file());
    if names > 1 {
        refuse!("{} has a hard link, which would change with it; put a copy in its place", path.display());
    }
    Ok(())
}
