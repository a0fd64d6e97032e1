//! Takes hold of a results folder: checks all that is in it, then resumes or replaces its study.

use super::checkpoint::Checkpoint;
use super::derived::check_room;
use super::files::{plain_file_exists, remove_if_there, resolved, set_aside, stranger};
use super::names::{CHECKPOINT, GAMES, MANIFEST, is_study};
use super::record_file::{Claim, RecordFile, continued};
use super::stream::{Counted, Expected, Stream, check_writable, length_of};
use super::{Document, Folder, Lock, Manifest, Spec, Stored};
use crate::error::{Error, Result, refuse};
use crate::input::{counted, path_word};
use crate::notation::Recorder;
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
        let (Stored { manifest: old, .. }, checkpoint) = self.stored()?;
        self.check_continues(&old)?;
        let [record, original] = continued(record, old.record.as_ref(), &resolved(&self.path)?)?;
        let paths = self.reserve_streams(record)?;
        let lengths = [paths[0].as_deref(), original.as_deref().or(paths[1].as_deref())];
        self.checkpoint = checkpoint.reached_by(lengths.map(|path| path.map_or(0, length_of)));
        let progress = self.checkpoint.progress::<S>(&self.path.join(CHECKPOINT))?;
        if self.manifest.settings.is_beyond(self.manifest.portion(), &progress) {
            let (name, done) = (self.path.display(), counted(old.games_done, "game"));
            refuse!("{name} already has {done}; --games can only grow (it was {})", old.games);
        }
        let [games, records] = self.checkpoint.expected(&old);
        let games = paths[0].as_ref().map(|path| games.check(path, interrupt)).transpose()?;
        let records = paths[1].as_ref().map(|path| match original {
            Some(original) => records.copy(&original, path, interrupt).inspect(|_| {
                let whose = "The record file may be another folder's";
                self.remarks.push(format!("{whose}, so the records go on in {}.", path_word(path)));
            }),
            None => records.check(path, interrupt),
        });
        let counted = [games, records.transpose()?];
        self.open_streams(paths, counted)?;
        let Manifest { question, additions, fingerprints, .. } = old;
        let question = self.manifest.question.take().or(question);
        self.adopt(Manifest { question, additions, fingerprints, ..self.manifest.clone() });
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
                advice += "\nTo go on with the settings that it has stored, give no others: ";
                advice += &old.resume_command(&self.path);
            }
            refuse!("cannot resume {folder}, since these differ:\n{}\n{advice}", differences.join("\n"));
        }
        Ok(())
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
        let (mut known, mut own, tallies) = (Default::default(), [None, None], self.path.join(CHECKPOINT));
        if is_study(&self.path) {
            // A study that is to be replaced need not go on. Its checkpoint may be gone, or be of other settings.
            let mut old = Document::in_folder(&self.path)?.manifest::<S>()?;
            if let Some(key) = old.additions.keys().next() {
                let name = self.path.display();
                refuse!(
                    "{name}/{MANIFEST} holds `{key}`, which unolab did not write; remove it, or choose another --out"
                );
            }
            old.complete &= tallies.exists();
            let [games, records] = Checkpoint::read(&tallies, &old.settings)?.expected(&old);
            let has_same_records = old.record.and_then(|it| it.place(&folder)) == paths[1];
            own = [old.settings.games_header().map(|_| games), has_same_records.then_some(records)];
            known = old.fingerprints;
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
        remove_if_there(&tallies)?;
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
    let claimed = Expected { start: start(), extent: claim.extent, is_final: true };
    Ok(is_free && claimed.find(path, interrupt)?.is_some())
}
