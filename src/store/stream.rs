//! `games.csv` and the record file, which grow while a run plays, and whether one holds only what its run wrote.

use super::Fingerprint;
use super::lines::{Kind, Layout, may_be_record};
use super::lock::is_at;
use crate::error::{Error, Result, refuse};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use xxhash_rust::xxh3::Xxh3;

const BUFFER_BYTES: usize = 128 << 10;

/// The part of a file that a checkpoint counts.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Extent {
    pub bytes: u64,
    /// Without one, its lines are known only by sight.
    pub fingerprint: Option<Fingerprint>,
}

/// An extent that can grow.
#[derive(Default)]
pub(super) struct Counted {
    pub bytes: u64,
    hasher: Xxh3,
}

impl Counted {
    pub fn add(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len() as u64;
        self.hasher.update(bytes);
    }

    pub fn extent(&self) -> Extent {
        Extent { bytes: self.bytes, fingerprint: Some(Fingerprint::so_far(&self.hasher)) }
    }
}

pub(super) struct Stream {
    pub kind: Kind,
    pub path: PathBuf,
    pub counted: Counted,
    file: File,
}

impl Stream {
    /// Opens or makes the file, and drops what is not counted.
    pub fn open(kind: Kind, path: PathBuf, counted: Counted) -> Result<Self> {
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let mut stream =
            Self { file: file.map_err(|cause| Error::unwritable(&path, cause))?, kind, path, counted };
        stream.cut_back().map(|()| stream)
    }

    /// Drops what a crash or a failed write has left.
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

    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().map_err(|cause| Error::unwritable(&self.path, cause))
    }
}

/// Refuses a file that cannot be written, or not without changing it under its other names too.
pub(super) fn check_writable(path: &Path) -> Result<()> {
    if !super::files::plain_file_exists(path)? {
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

/// Reads a stream to check it. A missing file is an empty one.
pub(super) struct Reader<'a> {
    path: &'a Path,
    source: BufReader<Box<dyn Read>>,
    interrupt: &'a AtomicBool,
}

impl<'a> Reader<'a> {
    pub fn open(path: &'a Path, interrupt: &'a AtomicBool) -> Result<Self> {
        let file: Box<dyn Read> = match File::open(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Box::new(io::empty()),
            file => Box::new(file.map_err(|cause| Error::unreadable(path, cause))?),
        };
        Ok(Self { path, source: BufReader::with_capacity(BUFFER_BYTES, file), interrupt })
    }

    /// With its line end, if it has one.
    fn next_line(&mut self, line: &mut Vec<u8>) -> Result<bool> {
        check_interrupt(self.interrupt)?;
        line.clear();
        self.source.read_until(b'\n', line).map_err(|cause| Error::unreadable(self.path, cause))?;
        // After a power cut, some file systems fill what was not yet written with zeros.
        line.truncate(line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
        Ok(!line.is_empty())
    }

    /// Refuses the file unless all of it is its run's: the extent, then the next games, which a crash can leave.
    pub fn check(mut self, kind: Kind, extent: &Extent, layout: &Layout) -> Result<Counted> {
        let (path, mut counted, mut line) = (self.path, Counted::default(), Vec::new());
        let changed = |how: &str| {
            Error::input(format!(
                "{} is not as its run left it: {how}; restore it, or move it away and play the run again with --force",
                path.display()
            ))
        };
        let mut header = layout.header.as_deref().filter(|_| kind == Kind::Games);
        let mut number = 0;
        while self.next_line(&mut line)? {
            let is_counted = counted.bytes < extent.bytes;
            let is_own = match header.take() {
                Some(header) => header.as_bytes().starts_with(&line),
                None => {
                    number += 1;
                    is_counted && extent.fingerprint.is_some() || layout.may_be(kind, number - 1, &line)
                }
            };
            if !is_own {
                return Err(changed("it holds lines that the run did not write"));
            } else if is_counted {
                counted.add(&line);
                let is_as_counted = || {
                    (counted.bytes, number) == (extent.bytes, layout.done)
                        && (extent.fingerprint.is_none()
                            || extent.fingerprint == counted.extent().fingerprint)
                };
                if counted.bytes >= extent.bytes && !is_as_counted() {
                    return Err(changed("its content differs"));
                }
            }
        }
        if counted.bytes < extent.bytes { Err(changed("it is missing or shorter")) } else { Ok(counted) }
    }

    /// For a record file whose run is not at hand: refuses it unless each line looks like a record.
    pub fn check_records(mut self) -> Result<()> {
        let (mut line, mut number) = (Vec::new(), 0);
        while self.next_line(&mut line)? {
            number += 1;
            if !may_be_record(&line, None) {
                refuse!(
                    "{} exists and unolab did not write it as it is (line {number}); move it, or choose another path",
                    self.path.display()
                );
            }
        }
        Ok(())
    }
}
