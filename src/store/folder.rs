//! A results folder that one process holds for writing.
//!
//! Streams are synced before the checkpoint that counts their bytes is written. After any crash
//! they are therefore at least that long, and cutting them back makes them agree with the tallies.

use super::files::*;
use super::{Manifest, Run};
use crate::error::{Error, Result, refuse};
use crate::notation::Recorder;
use crate::sim::{Block, games_header};
use std::fs::{self, File, TryLockError};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// What to do with a run that is already in the folder.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Opening {
    Refuse,
    Replace,
    Resume,
}

pub(crate) struct Folder {
    pub path: PathBuf,
    pub run: Run,
    /// `games.csv` and the record file.
    streams: [Option<(PathBuf, File)>; 2],
    _lock: File,
}

impl Folder {
    /// `record` is a path from the current folder. Every error here comes before any game.
    pub fn open(path: &Path, manifest: Manifest, record: Option<&Path>, opening: Opening) -> Result<Self> {
        Self::open_unlabelled(path, manifest, record, opening).map_err(Error::into_bad_input)
    }

    fn open_unlabelled(
        path: &Path,
        mut manifest: Manifest,
        record: Option<&Path>,
        opening: Opening,
    ) -> Result<Self> {
        fs::create_dir_all(path)
            .map_err(|cause| Error::unwritable(path, cause).advise("Choose another folder with --out."))?;
        let lock = lock_folder(path)?;
        let stored = match (path.join(MANIFEST).exists(), opening) {
            (false, _) => None,
            (true, Opening::Resume) => Some(Run::read(path)?),
            (true, Opening::Replace) => Some(Run::new(Manifest::read(&path.join(MANIFEST))?)),
            (true, Opening::Refuse) => refuse!(
                "{} already holds a run; choose another --out, go on with --resume, or replace it with --force",
                path.display()
            ),
        };
        let owned = stored.as_ref().map_or(Vec::new(), |run| run.manifest.files.clone());
        manifest.files =
            [MANIFEST, CHECKPOINT, GAMES].map(String::from).into_iter().chain(derived_files()).collect();
        check_no_strangers(path, &manifest.files, &owned)?;
        manifest.record =
            record.map(|record| stored_record_path(path, record, &manifest.files)).transpose()?;

        let resumed = stored.filter(|_| opening == Opening::Resume);
        let run = match resumed {
            Some(stored) => continued(stored, manifest, path)?,
            None => {
                if let Some(record) = record {
                    check_replaceable(record, Recorder::SIGNATURE, opening == Opening::Replace)?;
                }
                Run::new(manifest)
            }
        };
        let mut folder = Self { path: path.to_owned(), run, streams: [None, None], _lock: lock };
        // The record file can lie anywhere, so it is the likeliest to fail; nothing is deleted before it opens.
        folder.open_stream(1)?;
        if folder.run.totals().deals == 0 {
            // In this order, so that a crash cannot leave another run's tallies under this manifest.
            remove_if_there(&path.join(CHECKPOINT))?;
            folder.write_manifest()?;
            folder.run.checkpoint.stream_bytes = [0; 2];
            remove_if_there(&path.join(GAMES))?;
        }
        folder.open_stream(0)?;
        derived_files().iter().try_for_each(|name| remove_if_there(&path.join(name)))?;
        folder.start_streams()?;
        folder.save()?;
        Ok(folder)
    }

    /// Holds a stored run, to write its derived files again.
    pub fn reopen(path: &Path) -> Result<Self> {
        Run::read(path)?;
        let lock = lock_folder(path).map_err(Error::into_bad_input)?;
        let mut run = Run::read(path)?;
        check_no_strangers(path, &derived_files(), &run.manifest.files)?;
        run.manifest.files.extend(derived_files());
        Ok(Self { path: path.to_owned(), run, streams: [None, None], _lock: lock })
    }

    fn open_stream(&mut self, index: usize) -> Result<()> {
        let Some(path) = stream_path(&self.path, &self.run.manifest, index) else { return Ok(()) };
        let (unwritable, kept) =
            (|cause| Error::unwritable(&path, cause), self.run.checkpoint.stream_bytes[index]);
        if fs::metadata(&path).map_or(0, |file| file.len()) < kept {
            refuse!(
                "{} is missing or shorter than the run left it; restore it, or start again with --force",
                path.display()
            );
        }
        fs::create_dir_all(path.parent().unwrap_or(&self.path)).map_err(unwritable)?;
        let file =
            File::options().create(true).write(true).truncate(false).open(&path).map_err(unwritable)?;
        lock(&file, &path)?;
        self.streams[index] = Some((path, file));
        Ok(())
    }

    fn start_streams(&mut self) -> Result<()> {
        for (stream, &kept) in self.streams.iter_mut().zip(&self.run.checkpoint.stream_bytes) {
            if let Some((path, file)) = stream {
                file.set_len(kept)
                    .and_then(|()| file.seek(SeekFrom::End(0)))
                    .map_err(|cause| Error::unwritable(path, cause))?;
            }
        }
        if self.run.checkpoint.stream_bytes[0] == 0 {
            self.commit(Block { streams: [games_header().into(), Vec::new()], ..Block::default() })?;
        }
        Ok(())
    }

    /// Adds the next block. If that fails, the run stands as it did before.
    pub fn commit(&mut self, block: Block) -> Result<()> {
        let mut lengths = self.run.checkpoint.stream_bytes;
        for (index, stream) in self.streams.iter_mut().enumerate() {
            if let Some((path, file)) = stream {
                file.write_all(&block.streams[index]).map_err(|cause| Error::unwritable(path, cause))?;
                lengths[index] += block.streams[index].len() as u64;
            }
        }
        self.run.checkpoint.stream_bytes = lengths;
        self.run.checkpoint.totals.merge(block.totals);
        Ok(())
    }

    /// Writes a checkpoint.
    pub fn save(&mut self) -> Result<()> {
        for (stream, &kept) in self.streams.iter().zip(&self.run.checkpoint.stream_bytes) {
            if let Some((path, file)) = stream {
                // A failed write may have left a part of a block.
                file.set_len(kept)
                    .and_then(|()| file.sync_data())
                    .map_err(|cause| Error::unwritable(path, cause))?;
            }
        }
        self.write_json(CHECKPOINT, serde_json::to_vec(&self.run.checkpoint))?;
        self.write_manifest()
    }

    fn write_manifest(&mut self) -> Result<()> {
        self.run.manifest.games_done = self.run.games_done();
        self.write_json(MANIFEST, serde_json::to_vec_pretty(&self.run.manifest))
    }

    fn write_json(&self, name: &str, json: serde_json::Result<Vec<u8>>) -> Result<()> {
        let path = self.path.join(name);
        let mut bytes = json.map_err(|cause| Error::unwritable(&path, cause))?;
        bytes.push(b'\n');
        write_atomically(&path, &bytes, true)
    }

    /// Writes the CSV files, charts and report, and lets go of every name that was not needed.
    pub fn publish(&mut self, files: &[(String, Vec<u8>)]) -> Result<()> {
        for (name, bytes) in files {
            debug_assert!(self.run.manifest.files.contains(name), "{name} is missing from the list of files");
            let path = self.path.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&self.path))
                .map_err(|cause| Error::unwritable(&path, cause))?;
            write_atomically(&path, bytes, false)?;
        }
        let names = &mut self.run.manifest.files;
        names.retain(|name| self.path.join(name).exists());
        names.sort();
        names.dedup();
        self.write_manifest()
    }
}

/// Where `games.csv` (0) or the record file (1) is, if the run has one.
pub(super) fn stream_path(folder: &Path, manifest: &Manifest, index: usize) -> Option<PathBuf> {
    match index {
        0 => manifest.settings.per_game.then(|| folder.join(GAMES)),
        _ => manifest.record.as_ref().map(|record| folder.join(record)),
    }
}

fn continued(stored: Run, mut manifest: Manifest, path: &Path) -> Result<Run> {
    let mut differences = manifest.differences_from(&stored.manifest);
    let (old, folder) = (&stored.manifest, path.display());
    if manifest.shard != old.shard {
        differences.push(format!("  shard: was {}/{}", old.shard.index, old.shard.count));
    }
    if let Some(record) = old.record.as_ref().filter(|&record| Some(record) != manifest.record.as_ref()) {
        differences.push(format!("  record: was {}", path.join(record).display()));
    }
    if !differences.is_empty() {
        let list = differences.join("\n");
        refuse!(
            "cannot resume {folder}, since these differ:\n{list}\nRestore them, or start a new run in another folder."
        );
    }
    if manifest.deals() < stored.totals().deals {
        refuse!(
            "{folder} already has {} games; --games can only grow (it was {})",
            old.games_done,
            old.games
        );
    }
    manifest.question = manifest.question.or(stored.manifest.question);
    Ok(Run { manifest, checkpoint: stored.checkpoint })
}

fn check_no_strangers(folder: &Path, wanted: &[String], owned: &[String]) -> Result<()> {
    match wanted.iter().find(|name| !owned.contains(name) && folder.join(name).exists()) {
        Some(name) => refuse!(
            "{} exists and is not from a run in that folder; move it, or choose another --out",
            folder.join(name).display()
        ),
        None => Ok(()),
    }
}

fn stored_record_path(folder: &Path, record: &Path, reserved: &[String]) -> Result<PathBuf> {
    let absolute = |path: &Path| std::path::absolute(path).map_err(|cause| Error::unwritable(path, cause));
    let (folder, record) = (absolute(folder)?, absolute(record)?);
    let stored = record.strip_prefix(&folder).unwrap_or(&record);
    if reserved.iter().any(|name| stored == Path::new(name)) {
        refuse!("--record: the run itself writes {}; choose another name", record.display());
    }
    Ok(stored.to_owned())
}

fn lock_folder(folder: &Path) -> Result<File> {
    let file = File::options().create(true).append(true).open(folder.join(LOCK));
    let file =
        file.map_err(|cause| Error::unwritable(folder, cause).advise("Choose another folder with --out."))?;
    lock(&file, folder)?;
    Ok(file)
}

/// The system releases the lock when the process ends, however it ends.
fn lock(file: &File, path: &Path) -> Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            refuse!(
                "{} is in use by another unolab process; wait for it, or choose another path",
                path.display()
            )
        }
        // Some network file systems have no locks, which is no reason to refuse a run.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}
