//! A results folder that one process holds for writing.
//!
//! Streams are synced before the checkpoint that counts their bytes is written. After any crash
//! they are therefore at least that long, and cutting them back makes them agree with the tallies.

use super::checkpoint::Proof;
use super::columns::Columns;
use super::derived::{self, Fingerprints, stranger};
use super::files::{plain_file_exists, remove_if_there, resolved};
use super::guarded::GuardedFile;
use super::history::History;
use super::lock::open_locked;
use super::names::*;
use super::stream::{self, Counted, Kind, Stream};
use super::{Drawn, Manifest, Run, Scaffold};
use crate::error::{Error, Result, refuse};
use crate::input::counted;
use crate::sim::{Block, Plan};
use std::borrow::Cow;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

/// What to do with a run that is already in the folder.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Opening {
    Refuse,
    Replace,
    Resume,
}

/// What checking a folder needs from the caller.
pub(crate) struct Context<'a> {
    pub interrupt: &'a AtomicBool,
    /// Makes a run's derived files, to compare with those of an early folder.
    pub draw: &'a dyn Fn(&Run) -> Result<Drawn>,
}

impl Context<'_> {
    pub(super) fn check_interrupt(&self) -> Result<()> {
        if self.interrupt.load(Ordering::Relaxed) { Err(Error::interrupted("Interrupted.")) } else { Ok(()) }
    }
}

pub(crate) struct Folder {
    pub path: PathBuf,
    pub run: Run,
    streams: Vec<Stream>,
    manifest_file: GuardedFile,
    checkpoint_file: GuardedFile,
    history: History,
    /// Before the lock, so that it is taken away while the lock is still held.
    scaffold: Scaffold,
    _lock: File,
}

impl Folder {
    /// `record` is a path from the current folder. Every error here comes before any game.
    pub fn open(
        path: &Path,
        manifest: Manifest,
        record: Option<&Path>,
        opening: Opening,
        context: &Context,
    ) -> Result<Self> {
        let columns = Columns::current(manifest.settings.topics());
        Self::open_with_columns(path, manifest, record, opening, columns, context)
    }

    /// `columns` are for a new `games.csv`.
    pub(super) fn open_with_columns(
        path: &Path,
        mut manifest: Manifest,
        record: Option<&Path>,
        opening: Opening,
        columns: Columns,
        context: &Context,
    ) -> Result<Self> {
        let open = || {
            manifest.record = record.map(|record| stored_record_path(path, record)).transpose()?;
            manifest.fingerprints = Some(Fingerprints::new());
            let mut folder = Self::hold(path, Run::new(manifest))?;
            let stored = folder.stored_run(opening)?;
            let derived = derived::check_all(path, stored.as_ref(), context)?;
            let stored = stored.map(|stored| stored.fall_back_to_streams(path));
            match stored {
                Some(stored) if opening == Opening::Resume => folder.resume(stored, &derived, context)?,
                stored => folder.replace(stored, &derived, opening, columns, context)?,
            }
            folder.start()?;
            Ok(folder)
        };
        open().map_err(Error::into_bad_input)
    }

    /// Holds a stored run, to write its derived files again.
    pub fn reopen(path: &Path, context: &Context) -> Result<Self> {
        let mut folder = Self::hold(path, Run::read(path)?).map_err(Error::into_bad_input)?;
        plain_file_exists(&path.join(MANIFEST))?;
        // Another process may have gone on before the lock was taken.
        folder.run = Run::read(path)?;
        folder.run.manifest.fingerprints = Some(derived::check_all(path, Some(&folder.run), context)?);
        Ok(folder)
    }

    fn hold(path: &Path, run: Run) -> Result<Self> {
        let mut scaffold = Scaffold::default();
        let lock = lock_folder(path, &mut scaffold)?;
        Ok(Self {
            path: path.to_owned(),
            run,
            streams: Vec::new(),
            manifest_file: GuardedFile::watch(path.join(MANIFEST)),
            checkpoint_file: GuardedFile::watch(path.join(CHECKPOINT)),
            history: History::default(),
            scaffold,
            _lock: lock,
        })
    }

    fn stored_run(&self, opening: Opening) -> Result<Option<Run>> {
        let exists = |name| plain_file_exists(&self.path.join(name));
        let has_checkpoint = exists(CHECKPOINT)?;
        let stored = match (exists(MANIFEST)?, opening) {
            (false, _) if has_checkpoint => return Err(stranger(&self.path.join(CHECKPOINT))),
            (false, _) => None,
            (true, Opening::Resume) => Some(Run::read(&self.path)?),
            (true, Opening::Replace) => Some(Run::read_to_replace(&self.path)?),
            (true, Opening::Refuse) => refuse!(
                "{} already holds a run; choose another --out, go on with --resume, or replace it with --force",
                self.path.display()
            ),
        };
        if exists(GAMES)? && !stored.as_ref().is_some_and(|run| run.manifest.settings.per_game) {
            return Err(stranger(&self.path.join(GAMES)));
        }
        Ok(stored)
    }

    /// Opens and locks the file if the run has one, and changes nothing in it.
    fn open_stream(&mut self, kind: Kind, columns: Columns) -> Result<Option<Stream>> {
        let Some(path) = kind.path(&self.path, &self.run.manifest) else { return Ok(None) };
        let parent = path.parent().unwrap_or(&self.path);
        self.scaffold.make_folder(parent).map_err(|cause| Error::unwritable(&path, cause))?;
        let file = open_locked(&path, &path, &mut self.scaffold)?;
        stream::check_one_name(&path, &file)?;
        Ok(Some(Stream { kind, path, file, counted: Counted::nothing(columns) }))
    }

    /// Whether the stored run and the new one record to one file, or both to none.
    fn has_record_of(&self, stored: &Run) -> Result<bool> {
        let place =
            |run: &Run| Kind::Records.path(&self.path, &run.manifest).map(|path| resolved(&path)).transpose();
        Ok(place(stored)? == place(&self.run)?)
    }

    fn resume(&mut self, stored: Run, derived: &Fingerprints, context: &Context) -> Result<()> {
        self.check_continues(&stored)?;
        for kind in Kind::ALL {
            if let Some(mut stream) =
                self.open_stream(kind, Columns::current(stored.manifest.settings.topics()))?
            {
                stream.counted = stream::check(kind, &stream.path, &stream.file, &stored, context)?;
                self.streams.push(stream);
            }
        }
        self.scaffold.keep();
        self.remove_derived_files(derived)?;
        self.streams.iter_mut().try_for_each(Stream::cut_back)?;
        let manifest = &mut self.run.manifest;
        manifest.question = manifest.question.take().or(stored.manifest.question);
        manifest.additions = stored.manifest.additions;
        self.run.checkpoint = stored.checkpoint;
        Ok(())
    }

    fn check_continues(&self, stored: &Run) -> Result<()> {
        let (manifest, old, folder) = (&self.run.manifest, &stored.manifest, self.path.display());
        let mut differences = manifest.differences_from(old);
        if manifest.shard != old.shard {
            differences.push(format!("  shard: was {}/{}", old.shard.index, old.shard.count));
        }
        if !self.has_record_of(stored)? {
            let was =
                Kind::Records.path(&self.path, old).map_or("off".into(), |path| path.display().to_string());
            differences.push(format!("  record: was {was}"));
        }
        if !differences.is_empty() {
            let list = differences.join("\n");
            // The same command can mean other settings than it did to the version that began the run.
            let is_playable =
                manifest.play_version == old.play_version && Plan::of_settings(&old.settings).is_ok();
            let as_stored = is_playable.then(|| {
                format!(
                    "\nTo go on with the settings that it has stored, give no others: {}",
                    resume_command(&self.path)
                )
            });
            refuse!(
                "cannot resume {folder}, since these differ:\n{list}\nRestore them, or start a new run in another folder.{}",
                as_stored.unwrap_or_default()
            );
        }
        if manifest.deals() < stored.totals().deals {
            let done = counted(old.games_done, "game");
            refuse!("{folder} already has {done}; --games can only grow (it was {})", old.games);
        }
        Ok(())
    }

    /// Makes room for a run from its start.
    fn replace(
        &mut self,
        stored: Option<Run>,
        derived: &Fingerprints,
        opening: Opening,
        columns: Columns,
        context: &Context,
    ) -> Result<()> {
        let games = self.path.join(GAMES);
        let has_content = |path: &Path| path.metadata().is_ok_and(|file| file.len() > 0);
        if let Some(stored) = stored.as_ref().filter(|_| has_content(&games)) {
            let file = File::open(&games).map_err(|cause| Error::unreadable(&games, cause))?;
            stream::check(Kind::Games, &games, &file, stored, context)?;
        }
        let records = self.open_stream(Kind::Records, columns.clone())?;
        if let Some(Stream { path, file, .. }) = records.as_ref().filter(|records| has_content(&records.path))
        {
            match &stored {
                Some(stored) if self.has_record_of(stored)? => {
                    stream::check(Kind::Records, path, file, stored, context)?;
                }
                _ => stream::check_all_records(path, file, context)?,
            }
            if opening != Opening::Replace {
                refuse!("{} exists; choose another path, or replace it with --force", path.display());
            }
        }
        self.streams.extend(records);

        // Each step leaves a run that can be resumed: the old one, then the old one at its start, then the new one.
        self.scaffold.keep();
        self.remove_derived_files(derived)?;
        if let Some(stored) = stored {
            self.manifest_file.replace(serde_json::to_vec_pretty(&Manifest {
                games_done: 0,
                complete: false,
                ..stored.manifest
            }))?;
            self.checkpoint_file.remove()?;
            remove_if_there(&games)?;
        }
        self.streams.iter_mut().try_for_each(Stream::cut_back)?;
        self.write_manifest()?;
        let rows = self.open_stream(Kind::Games, columns)?;
        self.streams.extend(rows);
        self.scaffold.keep();
        Ok(())
    }

    /// Checking the streams can take long, so this looks at the files once more.
    fn remove_derived_files(&self, known: &Fingerprints) -> Result<()> {
        derived::check_room(&self.path, &derived_files(), known)?;
        derived_files().iter().try_for_each(|name| remove_if_there(&self.path.join(name)))
    }

    fn start(&mut self) -> Result<()> {
        let is_headless = |stream: &&Stream| stream.kind == Kind::Games && stream.counted.bytes == 0;
        if let Some(header) =
            self.streams.iter().find(is_headless).map(|stream| stream.counted.columns.header())
        {
            self.copy_lines(Kind::Games, header.as_bytes())?;
        }
        let identity = self.run.manifest.identity();
        self.run.checkpoint.proof.get_or_insert_default().settings.insert(identity);
        self.save()
    }

    /// Adds the next block. If that fails, the run stands as it did before.
    pub fn commit(&mut self, block: Block) -> Result<()> {
        let additions = self.streams.iter().map(|stream| {
            let lines = &block.streams[stream.kind as usize];
            if stream.kind == Kind::Games { stream.counted.columns.narrowed(lines) } else { lines.into() }
        });
        self.append(&additions.collect::<Vec<_>>())?;
        self.run.checkpoint.totals.merge(block.totals);
        Ok(())
    }

    /// Adds lines as they are.
    pub(super) fn copy_lines(&mut self, kind: Kind, lines: &[u8]) -> Result<()> {
        let additions =
            self.streams.iter().map(|stream| if stream.kind == kind { lines } else { &[] }.into());
        self.append(&additions.collect::<Vec<_>>())
    }

    /// Adds to every stream, or to none.
    fn append(&mut self, additions: &[Cow<[u8]>]) -> Result<()> {
        self.streams.iter().try_for_each(Stream::check_untouched)?;
        let written =
            self.streams.iter_mut().zip(additions).try_for_each(|(stream, bytes)| stream.write(bytes));
        if written.is_err() {
            self.streams.iter_mut().try_for_each(Stream::cut_back)?;
            return written;
        }
        self.streams.iter_mut().zip(additions).for_each(|(stream, bytes)| stream.counted.add(bytes));
        Ok(())
    }

    /// Writes a checkpoint. If a stream was changed, it leaves those that may fit once the change is undone.
    pub fn save(&mut self) -> Result<()> {
        if let Err(changed) = self.streams.iter().try_for_each(Stream::check_untouched) {
            if let Some(checkpoints) = self.history.bundled() {
                self.checkpoint_file.replace(serde_json::to_vec(&checkpoints))?;
            }
            return Err(changed);
        }
        let checkpoint = &mut self.run.checkpoint;
        let Proof { streams: fingerprints, .. } = checkpoint.proof.get_or_insert_default();
        for Stream { kind, path, file, counted } in &self.streams {
            file.sync_data().map_err(|cause| Error::unwritable(path, cause))?;
            checkpoint.stream_bytes[*kind as usize] = counted.bytes;
            fingerprints[*kind as usize] = Some(counted.fingerprint());
        }
        let stored =
            checkpoint.stored().map_err(|cause| Error::unwritable(&self.checkpoint_file.path, cause))?;
        self.checkpoint_file.replace(serde_json::to_vec(&stored))?;
        if !self.streams.is_empty() {
            self.history.add(stored);
        }
        self.write_manifest()
    }

    fn write_manifest(&mut self) -> Result<()> {
        self.run.manifest.games_done = self.run.games_done();
        let manifest = &mut self.run.manifest;
        let stored = [MANIFEST, CHECKPOINT].into_iter().chain(manifest.settings.per_game.then_some(GAMES));
        let derived = manifest.fingerprints.iter().flat_map(Fingerprints::keys).cloned();
        manifest.files = stored.map(String::from).chain(derived).collect();
        manifest.files.sort();
        let file = &mut self.manifest_file;
        // Syncing a draft takes time, so edits are looked for after it.
        loop {
            let draft = file.draft(serde_json::to_vec_pretty(manifest))?;
            match file.change()? {
                Some(change) if manifest.take_notes_from(&file.path) => file.accept(change),
                _ => return file.put_in_place(draft),
            }
        }
    }

    /// Writes the CSV files, charts and report. The manifest knows each content before it is there.
    pub fn publish(&mut self, files: &Drawn) -> Result<()> {
        let (path, known) = (self.path.clone(), self.run.manifest.fingerprints.clone().unwrap_or_default());
        derived::publish(&path, &derived_files(), known, files, &mut |known| {
            self.scaffold.keep();
            self.run.manifest.fingerprints = Some(known);
            self.write_manifest()
        })
    }
}

/// Makes the folder if need be, and keeps other processes out of it.
pub(super) fn lock_folder(path: &Path, scaffold: &mut Scaffold) -> Result<File> {
    scaffold
        .make_folder(path)
        .map_err(|cause| Error::unwritable(path, cause).advise("Choose another folder with --out."))?;
    open_locked(&path.join(LOCK), path, scaffold)
}

/// For the user to copy into a shell.
pub(crate) fn resume_command(folder: &Path) -> String {
    let name = folder.display().to_string();
    let name = if name.starts_with('-') { format!("./{name}") } else { name };
    format!("unolab run --resume --out {}", shlex::try_quote(&name).unwrap_or_default())
}

/// Relative if it is inside the folder, so that it moves with it.
fn stored_record_path(folder: &Path, record: &Path) -> Result<PathBuf> {
    let (folder, place) = (resolved(folder)?, resolved(record)?);
    let stored = place.strip_prefix(&folder).unwrap_or(&place);
    if is_reserved(stored) {
        refuse!("--record: the run itself writes {}; choose another name", record.display());
    }
    Ok(stored.to_owned())
}
