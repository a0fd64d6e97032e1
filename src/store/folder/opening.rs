//! Takes hold of a results folder: checks all that is in it, then resumes or replaces its run.

use super::Folder;
use crate::error::{Error, Result, refuse};
use crate::input::counted;
use crate::sim::Plan;
use crate::store::columns::Columns;
use crate::store::files::{plain_file_exists, remove_if_there, resolved, stranger};
use crate::store::fingerprint::Fingerprints;
use crate::store::held::{Held, occupied};
use crate::store::history::History;
use crate::store::lock::open_locked;
use crate::store::names::{GAMES, MANIFEST, derived_files, is_reserved};
use crate::store::stream::{self, Counted, Kind, Stream};
use crate::store::{Context, Manifest, Opening, Run, derived, resume_command, stream_checks};
use std::fs::File;
use std::path::{Path, PathBuf};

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
    pub(in crate::store) fn open_with_columns(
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
        let held = Held::lock(path)?;
        Ok(Self { path: path.to_owned(), run, streams: Vec::new(), history: History::default(), held })
    }

    fn stored_run(&self, opening: Opening) -> Result<Option<Run>> {
        let stored = match opening {
            _ if !self.held.has_manifest()? => None,
            Opening::Resume => Some(Run::read(&self.path)?),
            Opening::Replace => Some(Run::read_to_replace(&self.path)?),
            Opening::Refuse => return Err(occupied(&self.path, "a run")),
        };
        let games = self.path.join(GAMES);
        if plain_file_exists(&games)? && !stored.as_ref().is_some_and(|run| run.manifest.settings.per_game) {
            return Err(stranger(&games));
        }
        Ok(stored)
    }

    /// Opens and locks the file if the run has one, and changes nothing in it.
    fn open_stream(&mut self, kind: Kind, columns: Columns) -> Result<Option<Stream>> {
        let Some(path) = kind.path(&self.path, &self.run.manifest) else { return Ok(None) };
        let parent = path.parent().unwrap_or(&self.path);
        self.held.scaffold.make_folder(parent).map_err(|cause| Error::unwritable(&path, cause))?;
        let file = open_locked(&path, &path, &mut self.held.scaffold)?;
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
                stream.counted = stream_checks::check(kind, &stream.path, &stream.file, &stored, context)?;
                self.streams.push(stream);
            }
        }
        self.held.scaffold.keep();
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
            stream_checks::check(Kind::Games, &games, &file, stored, context)?;
        }
        let records = self.open_stream(Kind::Records, columns.clone())?;
        if let Some(Stream { path, file, .. }) = records.as_ref().filter(|records| has_content(&records.path))
        {
            match &stored {
                Some(stored) if self.has_record_of(stored)? => {
                    stream_checks::check(Kind::Records, path, file, stored, context)?;
                }
                _ => stream_checks::check_all_records(path, file, context)?,
            }
            if opening != Opening::Replace {
                refuse!("{} exists; choose another path, or replace it with --force", path.display());
            }
        }
        self.streams.extend(records);

        // Each step leaves a run that can be resumed: the old one, then the old one at its start, then the new one.
        self.held.scaffold.keep();
        self.remove_derived_files(derived)?;
        if let Some(stored) = stored {
            let at_start = Manifest { games_done: 0, complete: false, ..stored.manifest };
            self.held.rewind(serde_json::to_vec_pretty(&at_start))?;
            remove_if_there(&games)?;
        }
        self.streams.iter_mut().try_for_each(Stream::cut_back)?;
        self.write_manifest()?;
        let rows = self.open_stream(Kind::Games, columns)?;
        self.streams.extend(rows);
        self.held.scaffold.keep();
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
