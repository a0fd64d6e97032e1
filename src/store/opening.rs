//! Takes hold of a results folder: checks all that is in it, then resumes or replaces its study.

use super::checkpoint::Checkpoint;
use super::derived::check_room;
use super::files::{Draft, plain_file_exists, remove_if_there, resolved, set_aside, stranger};
use super::names::{CHECKPOINT, GAMES, RECORDS, is_study};
use super::record_file::{Claim, RecordFile};
use super::stream::{Counted, Expected, Stream, check_writable, length_of};
use super::{Document, Folder, Lock, Manifest, Spec, Stored};
use crate::error::{Error, Result, refuse};
use crate::input::{counted, path_word};
use crate::notation::Recorder;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

/// What to do with a study that is already in the folder.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Opening {
    Refuse,
    Replace,
    Resume,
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
            let (record, mut folder) = (record.map(resolved).transpose()?, Self::hold(path, manifest)?);
            let progress = match opening {
                // A study writes its manifest first.
                _ if !is_study(path) && path.join(CHECKPOINT).exists() => {
                    Err(stranger(&path.join(CHECKPOINT)))
                }
                Opening::Refuse if is_study(path) => refuse!(
                    "{} already holds {}; choose another --out, go on with --resume, or replace it with --force",
                    path.display(),
                    if S::IS_DESIGN { "a search" } else { "a run" }
                ),
                Opening::Resume if is_study(path) => folder.resume(record, interrupt),
                _ => folder.begin(record, opening, interrupt),
            }?;
            if folder.streams[0].as_ref().is_some_and(|games| games.counted.bytes == 0) {
                folder
                    .append([folder.manifest.settings.games_header().unwrap_or_default().as_bytes(), &[]])?;
            }
            folder.save(&progress)?;
            // The derived files tell of other games than the folder will hold.
            if !folder.manifest.fingerprints.is_empty() {
                folder.publish(&[])?;
            }
            Ok((folder, progress))
        };
        open().map_err(Error::into_bad_input)
    }

    /// Holds the folder of this manifest, to write its derived files again.
    pub fn reopen(path: &Path, document: &Document) -> Result<(Self, S::Progress)> {
        let mut folder = Self::hold(path, document.manifest()?).map_err(Error::into_bad_input)?;
        let (Stored { mut manifest, progress }, checkpoint) = folder.stored()?;
        if let Some(place) = manifest.record.as_ref().and_then(|record| record.place(path)) {
            manifest.record = Some(RecordFile::new(&resolved(path)?, &place)?);
        }
        folder.checkpoint = checkpoint;
        folder.adopt(manifest);
        folder.write_tallies(false).map(|_| (folder, progress))
    }

    /// Read anew, since another process may have gone on before the lock was taken.
    fn stored(&self) -> Result<(Stored<S>, Checkpoint)> {
        let (stored, checkpoint) = Stored::with_checkpoint(&Document::in_folder(&self.path)?)?;
        check_room(&self.path, &S::derived_files(), &stored.manifest.fingerprints)
            .map(|()| (stored, checkpoint))
    }

    /// Makes sure that the streams can be written, and changes nothing in them. Returns their resolved paths.
    fn reserve_streams(&mut self, record: Option<PathBuf>) -> Result<[Option<PathBuf>; 2]> {
        let folder = resolved(&self.path)?;
        self.manifest.record = record.as_ref().map(|place| RecordFile::new(&folder, place)).transpose()?;
        self.record_lock = record.as_deref().map(Lock::of_file).transpose()?;
        let paths = [self.manifest.settings.games_header().map(|_| folder.join(GAMES)), record];
        paths.iter().flatten().try_for_each(|path| check_writable(path)).map(|()| paths)
    }

    fn resume(&mut self, record: Option<PathBuf>, interrupt: &AtomicBool) -> Result<S::Progress> {
        let ((mut old, checkpoint), folder) = (self.stored()?, resolved(&self.path)?);
        self.check_continues(&old.manifest)?;
        let place = match (&record, &old.manifest.record) {
            (None, Some(file)) if let Some(place) = file.place(&folder) => Some(place),
            (None, Some(_)) => {
                refuse!("the record file of {} lies outside it; name that with --record", folder.display())
            }
            _ => record.clone(),
        };
        // A file outside that is not this folder's own is only read, and the run goes on in a copy.
        let claim = place.as_deref().filter(|place| !place.starts_with(&folder)).map(Claim::on);
        let foreign =
            claim.filter(|it| it.rival_of(&folder).is_some() || record.is_none() && it.owner.is_none());
        if let (Some(Claim { path, owner: Some(owner), .. }), Some(_)) = (&foreign, &record) {
            refuse!(
                "{} is the record file of {}; give --record a copy of it",
                path.display(),
                owner.display()
            );
        }
        let paths =
            self.reserve_streams(if foreign.is_some() { Some(folder.join(RECORDS)) } else { place })?;
        let source = foreign.map(|claim| claim.path).filter(|_| length_of(&folder.join(RECORDS)) == 0);

        let lengths = [&paths[0], if source.is_some() { &source } else { &paths[1] }];
        self.checkpoint = checkpoint.reached_by(lengths.map(|path| path.as_deref().map_or(0, length_of)));
        old.progress = self.checkpoint.progress::<S>(&self.path.join(CHECKPOINT))?;
        if self.manifest.settings.is_beyond(self.manifest.portion(), &old.progress) {
            let (name, done) = (self.path.display(), counted(old.manifest.games_done, "game"));
            refuse!("{name} already has {done}; --games can only grow (it was {})", old.manifest.games);
        }
        let ([games, records], check) = (old.expected(&self.checkpoint), Expected::check);
        let games = paths[0].as_ref().map(|path| check(&games, path, interrupt)).transpose()?;
        let records = match (&source, &paths[1]) {
            (Some(source), Some(copy)) => Some(self.copy_records(source, copy, records, interrupt)?),
            (_, path) => path.as_ref().map(|path| check(&records, path, interrupt)).transpose()?,
        };

        self.open_streams(paths, [games, records])?;
        let Manifest { question, additions, fingerprints, .. } = old.manifest;
        let question = self.manifest.question.take().or(question);
        self.adopt(Manifest { question, additions, fingerprints, ..self.manifest.clone() });
        Ok(old.progress)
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
                advice += "\nTo go on with the settings that it has stored, give no others: ";
                advice += &old.resume_command(&self.path);
            }
            refuse!("cannot resume {folder}, since these differ:\n{}\n{advice}", differences.join("\n"));
        }
        Ok(())
    }

    /// The file's owner may have added games of its own.
    fn copy_records(
        &mut self,
        from: &Path,
        to: &Path,
        own: Expected,
        interrupt: &AtomicBool,
    ) -> Result<Counted> {
        let Some(counted) =
            Expected { is_final: false, ..own }.find(from, interrupt)?.filter(|_| from.is_file())
        else {
            refuse!(
                "{} no longer holds this run's records; name the file that does with --record",
                from.display()
            );
        };
        let file = File::open(from).map_err(|cause| Error::unreadable(from, cause))?;
        Draft::of_reader(to, file.take(counted.bytes), true)?.put_in_place()?;
        let place = path_word(to);
        self.remarks
            .push(format!("The record file may be another folder's, so the records go on in {place}."));
        Ok(counted)
    }

    fn open_streams(&mut self, paths: [Option<PathBuf>; 2], counted: [Option<Counted>; 2]) -> Result<()> {
        for ((stream, path), counted) in self.streams.iter_mut().zip(paths).zip(counted) {
            *stream = path.map(|path| Stream::open(path, counted.unwrap_or_default())).transpose()?;
        }
        Ok(())
    }

    /// Makes room for a study from its start.
    fn begin(
        &mut self,
        record: Option<PathBuf>,
        opening: Opening,
        interrupt: &AtomicBool,
    ) -> Result<S::Progress> {
        let (paths, folder) = (self.reserve_streams(record)?, resolved(&self.path)?);
        let (mut known, mut own) = (Default::default(), [None, None]);
        if is_study(&self.path) {
            // A study that is to be replaced need not go on. Its checkpoint may be gone, or be of other settings.
            let (document, tallies) = (Document::in_folder(&self.path)?, self.path.join(CHECKPOINT));
            let mut manifest = document.manifest::<S>()?;
            if let Some(key) = manifest.additions.keys().next() {
                let path = document.path.display();
                refuse!(
                    "{path} holds `{key}`, which unolab did not write; remove it, or choose another --out"
                );
            }
            manifest.complete &= tallies.exists();
            let checkpoint = Checkpoint::read(&tallies, &manifest.settings)?;
            let old = Stored { progress: checkpoint.progress::<S>(&tallies)?, manifest };
            let [games, records] = old.expected(&checkpoint);
            let has_same_records = old.manifest.record.and_then(|it| it.place(&folder)) == paths[1];
            own = [old.manifest.settings.games_header().map(|_| games), has_same_records.then_some(records)];
            known = old.manifest.fingerprints;
        }
        check_room(&self.path, &S::derived_files(), &known)?;
        let mut in_the_way = Vec::new();
        for (path, own) in [Some(folder.join(GAMES)), paths[1].clone()].into_iter().zip(own) {
            let Some(path) = path else { continue };
            if !plain_file_exists(&path)? || length_of(&path) == 0 {
                continue;
            }
            let may_go = may_go(&path, own, &folder, interrupt)?;
            if opening != Opening::Replace {
                refuse!("{} exists; choose another path, or replace it with --force", path.display());
            }
            in_the_way.push((path, may_go));
        }

        for (path, may_go) in in_the_way {
            if may_go { remove_if_there(&path)? } else { self.backups.push(set_aside(&path)?) }
        }
        remove_if_there(&self.path.join(CHECKPOINT))?;
        self.adopt(Manifest { fingerprints: known, ..self.manifest.clone() });
        self.write_manifest(false)?;
        self.open_streams(paths, [None, None]).map(|()| self.manifest.settings.start())
    }
}

/// Refuses a file that is no stream. Returns whether all of it is proven, and no other run needs it.
/// `own` is what the study that is to be replaced has left there.
fn may_go(path: &Path, own: Option<Expected>, folder: &Path, interrupt: &AtomicBool) -> Result<bool> {
    let (claim, start) = (Claim::on(path), || Recorder::SIGNATURE.to_owned());
    let is_free = claim.rival_of(folder).is_none();
    if let Some(own) = own.filter(|_| is_free) {
        return Ok(own.check(path, interrupt)?.bytes == length_of(path) && own.extent.fingerprint.is_some());
    } else if path == folder.join(GAMES) {
        return Err(stranger(path));
    } else if (Expected { start: start(), ..Expected::default() }).find(path, interrupt)?.is_none() {
        refuse!("{} exists and unolab did not write it; move it, or choose another path", path.display());
    }
    let claimed = Expected { start: start(), extent: claim.extent, lines: 0, is_final: true };
    Ok(is_free && claimed.find(path, interrupt)?.is_some())
}
