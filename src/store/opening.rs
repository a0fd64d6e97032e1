//! Takes hold of a results folder: checks all that is in it, then resumes or replaces its study.

use super::checkpoint::Checkpoint;
use super::derived::check_room;
use super::files::{plain_file_exists, remove_if_there, resolved, set_aside, stranger};
use super::lines::{Kind, Layout};
use super::names::GAMES;
use super::record_file::{RecordFile, is_as_claimed, other_owner};
use super::stored::read_both;
use super::stream::{Counted, Reader, Stream, check_writable};
use super::{Folder, Lock, Manifest, Spec, Stored};
use crate::bots::consent_for;
use crate::error::{Error, Result, refuse};
use crate::input::{counted, path_word};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

/// What to do with a study that is already in the folder.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Opening {
    Refuse,
    Replace,
    Resume,
}

/// The resolved paths of `games.csv` and of the record file, for those that a study has.
type StreamPaths = [Option<PathBuf>; 2];

fn each_stream(paths: &StreamPaths) -> impl Iterator<Item = (Kind, &PathBuf)> {
    [Kind::Games, Kind::Records]
        .into_iter()
        .zip(paths)
        .filter_map(|(kind, path)| Some((kind, path.as_ref()?)))
}

impl<S: Spec> Folder<S> {
    /// `record` is a path from the current folder. Every error here comes before any game.
    pub fn open(
        path: &Path,
        manifest: Manifest<S>,
        record: Option<&Path>,
        opening: Opening,
        interrupt: &AtomicBool,
    ) -> Result<(Self, S::Progress)> {
        let open = || {
            let record = record.map(resolved).transpose()?;
            let mut folder = Self::hold(path, manifest)?;
            let progress = match (folder.has_manifest()?, opening) {
                (true, Opening::Refuse) => refuse!(
                    "{} already holds {}; choose another --out, go on with --resume, or replace it with --force",
                    path.display(),
                    if S::IS_DESIGN { "a search" } else { "a run" }
                ),
                (true, Opening::Resume) => folder.resume(record, interrupt)?,
                (has_manifest, _) => folder.begin(has_manifest, record, opening, interrupt)?,
            };
            folder.scaffold.keep();
            folder.locks.iter_mut().for_each(Lock::take_over);
            let header = folder.manifest.layout(&progress).header;
            if let Some(header) = header.filter(|_| folder.streams[0].counted.bytes == 0) {
                folder.append([header.as_bytes(), &[]])?;
            }
            folder.save(&progress).map(|()| (folder, progress))
        };
        open().map_err(Error::into_bad_input)
    }

    /// Holds a stored study, to write its derived files again.
    pub fn reopen(path: &Path) -> Result<(Self, S::Progress)> {
        let mut folder = Self::hold(path, Stored::read(path)?.manifest).map_err(Error::into_bad_input)?;
        folder.has_manifest()?;
        // Another process may have gone on before the lock was taken.
        let (Stored { manifest, progress }, checkpoint) = Stored::<S>::read_with_checkpoint(path)?;
        check_room(path, &S::derived_files(), &manifest.fingerprints)?;
        (folder.manifest, folder.checkpoint) = (manifest.without_folders(), checkpoint);
        if let Some(place) = folder.manifest.record.as_ref().and_then(|record| record.place(path)) {
            folder.manifest.record = Some(RecordFile::new(&resolved(path)?, &place)?);
        }
        Ok((folder, progress))
    }

    /// Refuses a checkpoint that stands alone, since a study writes its manifest first.
    fn has_manifest(&self) -> Result<bool> {
        match (plain_file_exists(&self.checkpoint_file.path)?, plain_file_exists(&self.manifest_file.path)?) {
            (true, false) => Err(stranger(&self.checkpoint_file.path)),
            (_, has_manifest) => Ok(has_manifest),
        }
    }

    /// Makes sure that the streams can be written, and changes nothing in them.
    fn reserve_streams(&mut self, layout: &Layout, record: Option<PathBuf>) -> Result<StreamPaths> {
        let folder = resolved(&self.path)?;
        self.manifest.record = record.as_ref().map(|place| RecordFile::new(&folder, place)).transpose()?;
        if let Some(place) = &record {
            let parent = place.parent().unwrap_or(&folder);
            self.scaffold.make_folder(parent).map_err(|cause| Error::unwritable(place, cause))?;
            self.locks.push(Lock::of_file(place)?);
        }
        let paths = [layout.header.as_ref().map(|_| folder.join(GAMES)), record];
        each_stream(&paths).try_for_each(|(_, path)| check_writable(path))?;
        Ok(paths)
    }

    fn resume(&mut self, record: Option<PathBuf>, interrupt: &AtomicBool) -> Result<S::Progress> {
        let (stored, checkpoint) = Stored::<S>::read_with_checkpoint(&self.path)?;
        let (old, folder) = (stored.manifest, resolved(&self.path)?);
        check_room(&self.path, &S::derived_files(), &old.fingerprints)?;
        self.check_continues(&old)?;
        if let Some((place, owner)) = record.as_ref().and_then(|it| Some((it, other_owner(it, &folder)?))) {
            refuse!(
                "{} is the record file of {}; give --record a copy of it",
                place.display(),
                owner.display()
            );
        }
        let record = match (record, &old.record) {
            (None, Some(file)) => {
                let place = file.own_place(&folder, checkpoint.streams[1].bytes, &mut self.scaffold)?;
                self.has_copied_records = Some(&place) != file.place(&folder).as_ref();
                Some(place)
            }
            (record, _) => record,
        };
        let paths = self.reserve_streams(&old.layout(&stored.progress), record)?;
        self.checkpoint = reached_by(checkpoint, &paths);
        let progress = self.checkpoint.progress::<S>(&self.path)?;
        let (layout, mut streams) = (old.layout(&progress), Vec::new());
        if layout.done > self.manifest.layout(&progress).all {
            let done = counted(old.games_done, "game");
            refuse!(
                "{} already has {done}; --games can only grow (it was {})",
                self.path.display(),
                old.games
            );
        }
        for (kind, path) in each_stream(&paths) {
            let extent = &self.checkpoint.streams[kind as usize];
            let counted = Reader::open(path, interrupt)?.check(kind, extent, &layout);
            if kind == Kind::Records
                && self.has_copied_records
                && counted.as_ref().is_err_and(|it| !it.is_interruption())
            {
                let place = old.record.and_then(|file| file.place(&folder)).unwrap_or_default();
                refuse!(
                    "{} no longer holds this run's records; name the file that does with --record",
                    place.display()
                );
            }
            streams.push((kind, path.clone(), counted?));
        }

        self.scaffold.keep();
        self.unpublish(&old.fingerprints)?;
        for (kind, path, counted) in streams {
            self.streams.push(Stream::open(kind, path, counted)?);
        }
        let question = self.manifest.question.take().or(old.question);
        self.manifest =
            Manifest { question, additions: old.additions, ..self.manifest.clone() }.without_folders();
        Ok(progress)
    }

    fn check_continues(&self, old: &Manifest<S>) -> Result<()> {
        let (manifest, folder) = (&self.manifest, self.path.display());
        let mut differences = manifest.differences_from(old);
        if manifest.shard != old.shard {
            differences.push(format!("  shard: was {}/{}", old.shard.index, old.shard.count));
        }
        if !differences.is_empty() {
            let mut advice = "Restore them, or start anew in another folder.".to_owned();
            // The same command can mean other settings than it did to the version that began the study.
            if manifest.play_version == old.play_version {
                let consent = consent_for(old.settings.clone().bots_mut().into_iter().map(|bot| &*bot));
                advice += "\nTo go on with the settings that it has stored, give no others: ";
                advice += &format!("unolab run --resume --out {}{consent}", path_word(&self.path));
            }
            refuse!("cannot resume {folder}, since these differ:\n{}\n{advice}", differences.join("\n"));
        }
        Ok(())
    }

    /// Makes room for a study from its start.
    fn begin(
        &mut self,
        has_manifest: bool,
        record: Option<PathBuf>,
        opening: Opening,
        interrupt: &AtomicBool,
    ) -> Result<S::Progress> {
        let progress = self.manifest.settings.start();
        let paths = self.reserve_streams(&self.manifest.layout(&progress), record)?;
        // A study that is to be replaced need not go on. Its checkpoint may be gone, or be of other settings.
        let old = has_manifest.then(|| read_both::<S>(&self.path)).transpose()?;
        let known = old.as_ref().map(|(old, ..)| old.fingerprints.clone()).unwrap_or_default();
        check_room(&self.path, &S::derived_files(), &known)?;
        if let Some(key) = old.as_ref().and_then(|(old, ..)| old.additions.keys().next()) {
            let path = self.manifest_file.path.display();
            refuse!("{path} holds `{key}`, which unolab did not write; remove it, or choose another --out");
        }
        let in_the_way = [Some(resolved(&self.path)?.join(GAMES)), paths[1].clone()];
        let mut unproven = Vec::new();
        for (kind, path) in each_stream(&in_the_way) {
            let old = old.as_ref().map(|(old, checkpoint, _)| (old, checkpoint.as_ref()));
            let is_proven = self.check_stream_to_replace(kind, path, old, interrupt)?;
            if opening != Opening::Replace && path.metadata().is_ok_and(|file| file.len() > 0) {
                refuse!("{} exists; choose another path, or replace it with --force", path.display());
            }
            unproven.extend((!is_proven).then_some(path));
        }

        // Each step leaves a study that can be resumed: the old one, then the old one at its start, then the new one.
        self.scaffold.keep();
        self.unpublish(&known)?;
        for path in unproven {
            self.set_aside.push(set_aside(path)?);
        }
        if let Some((old, ..)) = old {
            let at_start = Manifest { games_done: 0, complete: false, ..old };
            self.manifest_file.replace(serde_json::to_vec_pretty(&at_start), false)?;
            self.checkpoint_file.remove()?;
        }
        each_stream(&in_the_way).try_for_each(|(_, path)| remove_if_there(path))?;
        self.manifest = self.manifest.clone().without_folders();
        self.write_manifest(false)?;
        for (kind, path) in each_stream(&paths) {
            self.streams.push(Stream::open(kind, path.clone(), Counted::default())?);
        }
        Ok(progress)
    }

    /// Refuses a file that is no stream. Returns whether it may go: it is unedited, and no other run needs it.
    fn check_stream_to_replace(
        &self,
        kind: Kind,
        path: &Path,
        old: Option<(&Manifest<S>, Option<&Checkpoint>)>,
        interrupt: &AtomicBool,
    ) -> Result<bool> {
        if !plain_file_exists(path)? || path.metadata().is_ok_and(|file| file.len() == 0) {
            return Ok(true);
        }
        let (reader, folder) = (Reader::open(path, interrupt)?, resolved(&self.path)?);
        if let Some((old, checkpoint)) = old {
            let mut paths = StreamPaths::default();
            paths[kind as usize] = Some(path.to_owned());
            let checkpoint = checkpoint.map(|checkpoint| reached_by(checkpoint.clone(), &paths));
            let progress = checkpoint.as_ref().map(|it| it.progress::<S>(&self.path)).transpose()?;
            let layout = old.layout(&progress.unwrap_or_else(|| old.settings.start()));
            let is_its_stream = match kind {
                Kind::Games => layout.header.is_some(),
                Kind::Records => {
                    old.record.as_ref().and_then(|it| it.place(&folder)).as_deref() == Some(path)
                        && other_owner(path, &folder).is_none()
                }
            };
            if is_its_stream {
                let extent = checkpoint.map(|it| it.streams[kind as usize].clone()).unwrap_or_default();
                return reader.check(kind, &extent, &layout).map(|_| extent.fingerprint.is_some());
            }
        }
        match kind {
            Kind::Games => Err(stranger(path)),
            Kind::Records if is_as_claimed(path) && other_owner(path, &folder).is_none() => Ok(true),
            Kind::Records => reader.check_records().map(|()| false),
        }
    }
}

/// Goes back to an earlier checkpoint, if the streams are too short for the last but not for that one.
fn reached_by(mut checkpoint: Checkpoint, paths: &StreamPaths) -> Checkpoint {
    let is_reached = |it: &Checkpoint| {
        each_stream(paths).all(|(kind, path)| {
            path.metadata().is_ok_and(|file| file.len() >= it.streams[kind as usize].bytes)
        })
    };
    let earlier = std::mem::take(&mut checkpoint.earlier).into_iter().find(is_reached);
    match earlier.filter(|_| !is_reached(&checkpoint)) {
        Some(earlier) => Checkpoint { settings: checkpoint.settings, ..earlier },
        None => checkpoint,
    }
}
