//! A results folder that one process holds for writing.
//!
//! Streams are synced before the checkpoint that counts their bytes is written. After any crash
//! they are therefore at least that long, and cutting them back makes them agree with the progress.

use super::checkpoint::{Checkpoint, History};
use super::guarded::GuardedFile;
use super::names::{CHECKPOINT, GAMES, MANIFEST, file_list};
use super::stream::Stream;
use super::{Lock, Manifest, Scaffold, Spec, record_file, resolved};
use crate::error::{Error, Result};
use crate::input::path_word;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(1);

pub(crate) struct Folder<S> {
    pub path: PathBuf,
    /// As it is stored, without its author's folders.
    pub manifest: Manifest<S>,
    pub(super) checkpoint: Checkpoint,
    pub(super) streams: Vec<Stream>,
    /// Where the files went that were in the way, and may still be needed.
    pub(super) set_aside: Vec<PathBuf>,
    /// Whether the records go on in a copy, since their file is not this folder's.
    pub(super) has_copied_records: bool,
    history: History,
    saved: Instant,
    pub(super) manifest_file: GuardedFile,
    pub(super) checkpoint_file: GuardedFile,
    /// Before the scaffold, which takes away only folders that are empty.
    pub(super) locks: Vec<Lock>,
    pub(super) scaffold: Scaffold,
}

impl<S: Spec> Folder<S> {
    /// Makes the folder if need be, and keeps other processes out of it. It writes nothing yet.
    pub(super) fn hold(path: &Path, manifest: Manifest<S>) -> Result<Self> {
        let mut scaffold = Scaffold::default();
        scaffold
            .make_folder(path)
            .map_err(|cause| Error::unwritable(path, cause).advise("Choose another --out."))?;
        Ok(Self {
            locks: vec![Lock::of_folder(path)?],
            path: path.to_owned(),
            checkpoint: Checkpoint::new(&manifest.settings.start())?,
            manifest,
            streams: Vec::new(),
            set_aside: Vec::new(),
            has_copied_records: false,
            history: History::default(),
            saved: Instant::now(),
            manifest_file: GuardedFile::watch(path.join(MANIFEST)),
            checkpoint_file: GuardedFile::watch(path.join(CHECKPOINT)),
            scaffold,
        })
    }

    /// Adds lines to `games.csv` and to the record file: to both, or to neither.
    pub fn append(&mut self, lines: [&[u8]; 2]) -> Result<()> {
        self.streams.iter().try_for_each(Stream::check_untouched)?;
        let written =
            self.streams.iter_mut().try_for_each(|stream| stream.write(lines[stream.kind as usize]));
        if written.is_err() {
            self.streams.iter_mut().try_for_each(Stream::cut_back)?;
            return written;
        }
        self.streams.iter_mut().for_each(|stream| stream.counted.add(lines[stream.kind as usize]));
        Ok(())
    }

    /// Writes a checkpoint if one is due, and no reader is in the way.
    pub fn save_now_and_then(&mut self, progress: &S::Progress) -> Result<()> {
        if self.saved.elapsed() >= CHECKPOINT_EVERY { self.write_checkpoint(progress, true) } else { Ok(()) }
    }

    pub fn save(&mut self, progress: &S::Progress) -> Result<()> {
        self.write_checkpoint(progress, false)
    }

    fn write_checkpoint(&mut self, progress: &S::Progress, can_wait: bool) -> Result<()> {
        if let Err(changed) = self.streams.iter().try_for_each(Stream::check_untouched) {
            // One of these may fit once the change is undone.
            self.checkpoint.earlier = self.history.latest_first();
            self.checkpoint_file.replace(serde_json::to_vec(&self.checkpoint), false)?;
            return Err(changed);
        }
        let (settings, folder) = (std::mem::take(&mut self.checkpoint.settings), resolved(&self.path)?);
        self.checkpoint = Checkpoint { settings, ..Checkpoint::new(progress)? };
        for stream in &self.streams {
            stream.sync()?;
            self.checkpoint.streams[stream.kind as usize] = stream.counted.extent();
            if !stream.path.starts_with(&folder) {
                record_file::claim(&stream.path, &folder, stream.counted.extent());
            }
        }
        self.manifest.follow(progress);
        self.write_both(can_wait)?;
        if !self.streams.is_empty() {
            self.history.add(self.checkpoint.clone());
        }
        self.saved = Instant::now();
        Ok(())
    }

    /// The checkpoint goes first, and fits the old manifest as well as the new one.
    pub(super) fn write_both(&mut self, can_wait: bool) -> Result<()> {
        self.checkpoint.settings.insert(self.manifest.fingerprint());
        if self.checkpoint_file.replace(serde_json::to_vec(&self.checkpoint), can_wait)? {
            self.write_manifest(can_wait)?;
        }
        Ok(())
    }

    pub(super) fn write_manifest(&mut self, can_wait: bool) -> Result<()> {
        let (manifest, file) = (&mut self.manifest, &mut self.manifest_file);
        let games = (self.checkpoint.streams[0].bytes > 0).then(|| GAMES.into());
        manifest.files = file_list(manifest.fingerprints.keys().cloned().chain(games).collect());
        // Syncing a draft takes time, so edits are looked for after it.
        loop {
            let draft = file.draft(serde_json::to_vec_pretty(manifest))?;
            match file.change()? {
                Some(change) if manifest.take_notes_from(&file.path) => file.accept(change),
                _ => return file.put_in_place(draft, can_wait).map(drop),
            }
        }
    }

    /// What was done to files that the user may look for.
    pub fn remarks(&self) -> Vec<String> {
        let kept: Vec<String> = self.set_aside.iter().map(|path| path_word(path)).collect();
        let kept = (!kept.is_empty()).then(|| {
            format!(
                "These may hold edits, or the records of another run, so they are kept: {}",
                kept.join(", ")
            )
        });
        let copied = self.streams.last().filter(|_| self.has_copied_records).map(|stream| {
            format!(
                "The record file may be another folder's, so the records go on in {}.",
                path_word(&stream.path)
            )
        });
        kept.into_iter().chain(copied).collect()
    }
}
