//! `games.csv` and the record file, which grow while a run plays. A checkpoint has a length and a fingerprint of each.
//!
//! A crash leaves a tail beyond that length. Its proof is that the same games give the same bytes again, and what
//! they do not give is kept under another name.

use super::Fingerprint;
use super::files::{Draft, backup_of, plain_file_exists};
use super::lock::is_at;
use crate::error::{Error, Result, refuse};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use xxhash_rust::xxh3::Xxh3;

const BUFFER_BYTES: usize = 128 << 10;

/// The part of a file that a checkpoint counts.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Extent {
    pub bytes: u64,
    /// Without one, it is known only by how it begins, and that it ends with a line.
    pub fingerprint: Option<Fingerprint>,
}

/// An extent that can grow.
#[derive(Default)]
pub(super) struct Counted {
    pub bytes: u64,
    hasher: Xxh3,
}

impl Counted {
    fn add(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len() as u64;
        self.hasher.update(bytes);
    }

    pub fn extent(&self) -> Extent {
        Extent { bytes: self.bytes, fingerprint: Some(Fingerprint::so_far(&self.hasher)) }
    }
}

/// What a stream holds if only its run has written it.
#[derive(Default)]
pub(super) struct Expected {
    /// Its first bytes.
    pub start: String,
    pub extent: Extent,
    /// Whether its run has ended, so that no crash can have left a tail.
    pub is_final: bool,
}

impl Expected {
    /// Reads the counted part, and gives `None` if the file differs. A missing file is an empty one.
    pub fn find(&self, path: &Path, interrupt: &AtomicBool) -> Result<Option<Counted>> {
        let (mut counted, Extent { bytes, fingerprint }) = (Counted::default(), &self.extent);
        let length = length_of(path);
        if length == 0 || length < *bytes || length > *bytes && self.is_final {
            return Ok((length == *bytes).then_some(counted));
        }
        let unreadable = |cause| Error::unreadable(path, cause);
        let mut file = BufReader::with_capacity(BUFFER_BYTES, File::open(path).map_err(unreadable)?);
        // After a power cut, some file systems fill what was not yet written with zeros.
        let mut start = file.fill_buf().map_err(unreadable)?.iter().zip(self.start.bytes());
        let starts_well = start.all(|(&found, due)| found == due || found == 0);
        let (mut part, mut last) = (file.take(*bytes), b'\n');
        while let buffer @ &[.., end] = part.fill_buf().map_err(unreadable)? {
            check_interrupt(interrupt)?;
            counted.add(buffer);
            let read = buffer.len();
            part.consume(read);
            last = end;
        }
        let is_same = fingerprint.is_none() || counted.extent().fingerprint == *fingerprint;
        Ok((starts_well && last == b'\n' && is_same).then_some(counted))
    }

    pub fn check(&self, path: &Path, interrupt: &AtomicBool) -> Result<Counted> {
        match self.find(path, interrupt)? {
            Some(counted) => Ok(counted),
            None => refuse!(
                "{} is not as its run left it; restore it, or move it away and play the run again with --force",
                path.display()
            ),
        }
    }

    /// Copies the counted part out of a record file to which another run may have added its own games.
    pub fn copy(self, from: &Path, to: &Path, interrupt: &AtomicBool) -> Result<Counted> {
        let (found, name) = (Self { is_final: false, ..self }.find(from, interrupt)?, from.display());
        let (Some(counted), Ok(file)) = (found, File::open(from)) else {
            refuse!("{name} no longer holds this run's records; name the file that does with --record");
        };
        Draft::of_reader(to, file.take(counted.bytes), true)?.put_in_place().map(|()| counted)
    }
}

pub(super) struct Stream {
    pub path: PathBuf,
    pub counted: Counted,
    /// With the tail.
    length: u64,
    file: File,
    /// Where a tail went that the games did not give again.
    pub backup: Option<PathBuf>,
}

impl Stream {
    pub fn open(path: PathBuf, counted: Counted) -> Result<Self> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(|cause| Error::unwritable(&path, cause))?;
        Ok(Self { length: length_of(&path), path, counted, file, backup: None })
    }

    /// Locks do not keep other programs out.
    pub fn check_untouched(&self) -> Result<()> {
        if length_of(&self.path) != self.length || !is_at(&self.file, &self.path) {
            refuse!(
                "{} was changed by another program during the run; undo that change",
                self.path.display()
            );
        }
        Ok(())
    }

    /// Writes after the counted part. Then either [`Self::count`] or [`Self::undo`] must follow.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let mut tail = Vec::new();
        self.at_end(|file| file.take(bytes.len() as u64).read_to_end(&mut tail))?;
        if !bytes.starts_with(&tail) {
            self.set_tail_aside()?;
        }
        self.at_end(|mut file| file.write_all(bytes))
    }

    pub fn count(&mut self, written: &[u8]) {
        self.counted.add(written);
        self.length = self.length.max(self.counted.bytes);
    }

    pub fn undo(&self) -> Result<()> {
        self.at_end(|file| file.set_len(self.length))
    }

    pub fn set_tail_aside(&mut self) -> Result<()> {
        if self.length > self.counted.bytes {
            let backup = backup_of(&self.path)?;
            Draft::of_reader(&backup, self.at_end(Ok)?, true)?.put_in_place()?;
            (self.backup, self.length) = (Some(backup), self.counted.bytes);
            self.undo()?;
        }
        Ok(())
    }

    pub fn sync(&self) -> Result<()> {
        self.at_end(File::sync_data)
    }

    /// Works on the file from the end of its counted part.
    fn at_end<'a, T>(&'a self, work: impl FnOnce(&'a File) -> io::Result<T>) -> Result<T> {
        let done = (&self.file).seek(SeekFrom::Start(self.counted.bytes)).and_then(|_| work(&self.file));
        done.map_err(|cause| Error::unwritable(&self.path, cause))
    }
}

/// 0 for a missing file.
pub(super) fn length_of(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// Refuses a file that cannot be written, or not without changing it under its other names too.
pub(super) fn check_writable(path: &Path) -> Result<()> {
    if !plain_file_exists(path)? {
        return Ok(());
    }
    let found = File::options().write(true).open(path).and_then(|file| file.metadata());
    let found = found.map_err(|cause| Error::unwritable(path, cause))?;
    #[cfg(unix)]
    let names = std::os::unix::fs::MetadataExt::nlink(&found);
    #[cfg(not(unix))]
    let names = u64::from(found.is_file());
    if names > 1 {
        refuse!("{} has a hard link, which would change with it; put a copy in its place", path.display());
    }
    Ok(())
}

pub(super) fn check_interrupt(interrupt: &AtomicBool) -> Result<()> {
    if interrupt.load(Ordering::Relaxed) { Err(Error::interrupted("Interrupted.")) } else { Ok(()) }
}
