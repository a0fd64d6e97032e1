//! A results folder that one process holds for writing.
//!
//! Streams are synced before the checkpoint that counts their bytes is written, so after any crash they are at
//! least that long.

use super::checkpoint::{Checkpoint, History};
use super::guarded::GuardedFile;
use super::names::{CHECKPOINT, GAMES, MANIFEST};
use super::record_file::Claim;
use super::stream::Stream;
use super::{Document, Fingerprint, Lock, Manifest, Spec, resolved};
use crate::error::Result;
use crate::input::path_word;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(1);

pub(crate) struct Folder<S> {
    pub path: PathBuf,
    /// As it is stored, without its author's folders.
    pub manifest: Manifest<S>,
    pub(super) checkpoint: Checkpoint,
    /// `games.csv` and the record file.
    pub(super) streams: [Option<Stream>; 2],
    pub(super) remarks: Vec<String>,
    /// Where the files went that were in the way, and may still be needed.
    pub(super) backups: Vec<PathBuf>,
    history: History,
    saved: Instant,
    manifest_file: GuardedFile,
    checkpoint_file: GuardedFile,
    /// That of the record file goes first, since it may lie in a folder that the other has made.
    pub(super) record_lock: Option<Lock>,
    _lock: Lock,
}

impl<S: Spec> Folder<S> {
    /// Makes the folder if need be, and keeps other processes out of it. It writes nothing yet.
    pub(super) fn hold(path: &Path, manifest: Manifest<S>) -> Result<Self> {
        Ok(Self {
            _lock: Lock::of_folder(path)?,
            record_lock: None,
            path: path.to_owned(),
            checkpoint: Checkpoint::new(&manifest.settings.start())?,
            manifest,
            streams: [None, None],
            remarks: Vec::new(),
            backups: Vec::new(),
            history: History::default(),
            saved: Instant::now(),
            manifest_file: GuardedFile::watch(path.join(MANIFEST))?,
            checkpoint_file: GuardedFile::watch(path.join(CHECKPOINT))?,
        })
    }

    /// From here on it stores this manifest. The checkpoint fits that as well as the one on disk.
    pub(super) fn adopt(&mut self, manifest: Manifest<S>) {
        self.manifest = manifest.without_folders();
        let json = serde_json::to_value(&self.manifest).unwrap_or_default();
        self.checkpoint.settings.insert(Fingerprint::of_settings(&json));
    }

    /// Adds lines to `games.csv` and to the record file: to both, or to neither.
    pub fn append(&mut self, lines: [&[u8]; 2]) -> Result<()> {
        let mut parts: Vec<_> = self
            .streams
            .iter_mut()
            .zip(lines)
            .filter_map(|(it, lines)| Some((it.as_mut()?, lines)))
            .collect();
        parts.iter().try_for_each(|(stream, _)| stream.check_untouched())?;
        if let Err(error) = parts.iter_mut().try_for_each(|(stream, lines)| stream.write(lines)) {
            return parts.iter().try_for_each(|(stream, _)| stream.undo()).and(Err(error));
        }
        parts.into_iter().for_each(|(stream, lines)| stream.count(lines));
        Ok(())
    }

    /// Writes a checkpoint if one is due, there are new games, and no reader is in the way.
    pub fn save_now_and_then(&mut self, progress: &S::Progress) -> Result<()> {
        let is_due = self.saved.elapsed() >= CHECKPOINT_EVERY
            && self.manifest.settings.games_done(progress) > self.manifest.games_done;
        if is_due { self.write_checkpoint(progress, true) } else { Ok(()) }
    }

    pub fn save(&mut self, progress: &S::Progress) -> Result<()> {
        self.write_checkpoint(progress, false)
    }

    fn write_checkpoint(&mut self, progress: &S::Progress, can_wait: bool) -> Result<()> {
        if let Err(changed) = self.streams.iter().flatten().try_for_each(Stream::check_untouched) {
            // One of these may fit once the change is undone.
            self.checkpoint.earlier = self.history.latest_first();
            return self.write_tallies(false).and(Err(changed));
        }
        self.manifest.follow(progress);
        let (mut checkpoint, folder) = (Checkpoint::new(progress)?, resolved(&self.path)?);
        for (stream, extent) in self.streams.iter_mut().zip(&mut checkpoint.streams) {
            let Some(stream) = stream else { continue };
            if self.manifest.complete {
                stream.set_tail_aside()?;
            }
            stream.sync()?;
            *extent = stream.counted.extent();
            if !stream.path.starts_with(&folder) {
                Claim { path: stream.path.clone(), owner: Some(folder.clone()), extent: extent.clone() }
                    .save();
            }
        }
        self.checkpoint = Checkpoint { settings: self.checkpoint.settings.clone(), ..checkpoint };
        if self.streams.iter().any(Option::is_some) {
            self.history.add(self.checkpoint.clone());
        }
        if self.write_tallies(can_wait)? {
            self.write_manifest(can_wait)?;
        }
        self.saved = Instant::now();
        Ok(())
    }

    pub(super) fn write_tallies(&mut self, can_wait: bool) -> Result<bool> {
        self.checkpoint_file.replace(&mut self.checkpoint, serde_json::to_string, |_| false, can_wait)
    }

    pub(super) fn write_manifest(&mut self, can_wait: bool) -> Result<()> {
        let (manifest, path) = (&mut self.manifest, self.manifest_file.path.clone());
        let own =
            [MANIFEST, CHECKPOINT].into_iter().chain((self.checkpoint.streams[0].bytes > 0).then_some(GAMES));
        manifest.files = manifest.fingerprints.keys().cloned().chain(own.map(String::from)).collect();
        manifest.files.sort();
        let take_notes = |manifest: &mut Manifest<S>| {
            Document::read(&path).and_then(|it| it.manifest()).is_ok_and(|it| manifest.take_notes_from(it))
        };
        self.manifest_file.replace(manifest, serde_json::to_string_pretty, take_notes, can_wait).map(drop)
    }

    /// What was done to files that the user may look for.
    pub fn remarks(&self) -> Vec<String> {
        let tails = self.streams.iter().flatten().filter_map(|stream| stream.backup.as_ref());
        let kept =
            self.backups.iter().chain(tails).map(|path| path_word(path)).collect::<Vec<_>>().join(", ");
        let kept = (!kept.is_empty())
            .then(|| format!("These may hold edits, or the games of another run, so they are kept: {kept}"));
        kept.into_iter().chain(self.remarks.clone()).collect()
    }
}
