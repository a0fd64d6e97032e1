//! The folder of a design study. Its `run.json` and `tallies.json` have shapes of their own, and the same guards.

use super::checkpoint::fingerprint_without_spaces;
use super::derived::{self, Fingerprints, stranger};
use super::files::{plain_file_exists, remove_if_there};
use super::folder::{lock_folder, resume_command};
use super::guarded::GuardedFile;
use super::manifest::{FORMAT, PROGRAM, compare, damaged, identity_of, is_design, read_json};
use super::names::{CHECKPOINT, MANIFEST, design_files};
use super::page::{embedded_json, is_page, page_json};
use super::{Drawn, Fingerprint, Opening, Scaffold, seed};
use crate::error::{Error, Result, refuse};
use crate::sim::{PLAY_VERSION, Shard};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::RawValue;
use std::fs::File;
use std::path::{Path, PathBuf};

pub(super) const COMMAND: &str = "design";

/// The keys that it shares with a run's manifest mean the same.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct DesignManifest {
    format: u64,
    program: String,
    command: String,
    pub version: String,
    pub play_version: u32,
    pub question: Option<String>,
    pub command_line: String,
    pub seed: u64,
    seed_text: String,
    pub games: u64,
    games_done: u64,
    complete: bool,
    files: Vec<String>,
    fingerprints: Fingerprints,
    pub settings: Json,
    #[serde(flatten)]
    additions: serde_json::Map<String, Json>,
}

/// The progress stays text here, so that its fingerprint does not depend on the version that reads it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Checkpoint {
    format: u64,
    settings_fingerprint: Fingerprint,
    progress_fingerprint: Fingerprint,
    progress: Box<RawValue>,
}

impl DesignManifest {
    pub fn new(
        settings: Json,
        seed: u64,
        games: u64,
        question: Option<String>,
        command_line: String,
    ) -> Self {
        Self {
            format: FORMAT,
            program: PROGRAM.into(),
            command: COMMAND.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            play_version: PLAY_VERSION,
            question,
            command_line,
            seed,
            seed_text: seed.to_string(),
            games,
            games_done: 0,
            complete: false,
            files: Vec::new(),
            fingerprints: Fingerprints::new(),
            settings,
            additions: serde_json::Map::new(),
        }
    }

    /// From a `run.json` or a report. `None` if that is of another kind of study.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let mut json = if is_page(path) { page_json(path)? } else { read_json(path)? };
        if !is_design(&json) {
            return Ok(None);
        }
        seed::restore(&mut json).map_err(|error| error.at(path.display()))?;
        Self::deserialize(&json).map(Some).map_err(|cause| damaged(path, cause))
    }

    /// `None` if the folder holds no design study.
    pub fn in_folder(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(MANIFEST);
        if path.is_file() { Self::read(&path) } else { Ok(None) }
    }

    /// The element that holds it on a page, with these settings in place of its own.
    pub fn embedded(&self, settings: Json) -> Result<String> {
        let (files, fingerprints, additions) = Default::default();
        embedded_json(serde_json::to_string(&Self {
            settings,
            files,
            fingerprints,
            additions,
            ..self.clone()
        }))
    }

    pub fn to_text(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec_pretty(self)
    }

    fn identity(&self) -> Fingerprint {
        identity_of(&self.settings, Shard::WHOLE)
    }
}

/// Refuses an input that a study in this folder would replace.
pub(crate) fn check_design_spares(folder: &Path, input: &Path) -> Result<()> {
    if design_files().iter().any(|name| same_file::is_same_file(folder.join(name), input).unwrap_or(false)) {
        refuse!("this search starts from {}, and would replace it; choose another --out", input.display());
    }
    Ok(())
}

pub(crate) struct DesignFolder {
    pub path: PathBuf,
    pub manifest: DesignManifest,
    /// What the checkpoint held when the folder was opened.
    pub stored_progress: Option<String>,
    manifest_file: GuardedFile,
    checkpoint_file: GuardedFile,
    /// Before the lock, so that it is taken away while the lock is still held.
    scaffold: Scaffold,
    _lock: File,
}

impl DesignFolder {
    /// Every error here comes before any game. `respell` gives stored settings as this version writes them.
    pub fn open(
        path: &Path,
        manifest: DesignManifest,
        opening: Opening,
        respell: &dyn Fn(&Json) -> Result<Json>,
    ) -> Result<Self> {
        let open = || {
            let mut folder = Self::hold(path, manifest)?;
            match (folder.stored_manifest()?, opening) {
                (None, _) => {}
                (Some(_), Opening::Refuse) => refuse!(
                    "{} already holds a search; choose another --out, go on with --resume, or replace it with --force",
                    path.display()
                ),
                (Some(stored), Opening::Resume) => {
                    folder.check_continues(&stored, &respell(&stored.settings)?)?;
                    folder.take_up(stored)?;
                }
                (Some(stored), Opening::Replace) => folder.clear(stored)?,
            }
            folder.write_manifest()?;
            folder.scaffold.keep();
            Ok(folder)
        };
        open().map_err(Error::into_bad_input)
    }

    /// Holds a stored study, to write its derived files again.
    pub fn reopen(path: &Path, manifest: DesignManifest) -> Result<Self> {
        let mut folder = Self::hold(path, manifest).map_err(Error::into_bad_input)?;
        // Another process may have gone on before the lock was taken.
        let Some(stored) = folder.stored_manifest()? else { refuse!("{} holds no search", path.display()) };
        folder.take_up(stored)?;
        Ok(folder)
    }

    fn hold(path: &Path, manifest: DesignManifest) -> Result<Self> {
        let mut scaffold = Scaffold::default();
        let lock = lock_folder(path, &mut scaffold)?;
        Ok(Self {
            path: path.to_owned(),
            manifest,
            stored_progress: None,
            manifest_file: GuardedFile::watch(path.join(MANIFEST)),
            checkpoint_file: GuardedFile::watch(path.join(CHECKPOINT)),
            scaffold,
            _lock: lock,
        })
    }

    /// Refuses the folder if any file that a study writes is someone else's.
    fn stored_manifest(&self) -> Result<Option<DesignManifest>> {
        let (manifest, checkpoint) = (&self.manifest_file.path, &self.checkpoint_file.path);
        let stored = match (plain_file_exists(manifest)?, plain_file_exists(checkpoint)?) {
            (false, true) => return Err(stranger(checkpoint)),
            (false, false) => None,
            (true, _) => match DesignManifest::read(manifest)? {
                None => refuse!("{} holds another kind of study; choose another --out", self.path.display()),
                stored => stored,
            },
        };
        derived::check_chart_folder(&self.path)?;
        let known = stored.as_ref().map(|stored| stored.fingerprints.clone()).unwrap_or_default();
        derived::check_room(&self.path, &design_files(), &known)?;
        Ok(stored)
    }

    fn read_checkpoint(&self) -> Result<Option<Checkpoint>> {
        let path = &self.checkpoint_file.path;
        let checkpoint: Option<Checkpoint> = path.exists().then(|| read_json(path)).transpose()?;
        if checkpoint
            .as_ref()
            .is_some_and(|it| it.progress_fingerprint != fingerprint_without_spaces(&it.progress))
        {
            refuse!(
                "{} has changed since unolab wrote it; restore it, or choose another folder",
                path.display()
            );
        }
        Ok(checkpoint)
    }

    fn check_continues(&self, stored: &DesignManifest, settings: &Json) -> Result<()> {
        let mut differences = Vec::new();
        compare("", settings, &self.manifest.settings, &mut differences);
        compare("play_version", &stored.play_version.into(), &PLAY_VERSION.into(), &mut differences);
        differences.truncate(12);
        if !differences.is_empty() {
            refuse!(
                "cannot resume {}, since these differ:\n{}\nA search is planned for its settings and its budget. Start a \
                 new one in another folder, or go on as it was with: {}",
                self.path.display(),
                differences.join("\n"),
                resume_command(&self.path)
            );
        }
        Ok(())
    }

    fn take_up(&mut self, stored: DesignManifest) -> Result<()> {
        let (checkpoint, path) = (self.read_checkpoint()?, self.checkpoint_file.path.display());
        match &checkpoint {
            None if stored.games_done > 0 => {
                refuse!("{path} is missing; restore it, or start anew with --force")
            }
            Some(checkpoint) if checkpoint.settings_fingerprint != stored.identity() => {
                refuse!(
                    "{path} does not belong to the {MANIFEST} beside it; restore the one that was changed"
                )
            }
            _ => {}
        }
        self.stored_progress = checkpoint.map(|checkpoint| checkpoint.progress.get().to_owned());
        self.manifest = stored;
        Ok(())
    }

    /// Each step leaves a study that can be resumed: the old one, then the old one at its start.
    fn clear(&mut self, stored: DesignManifest) -> Result<()> {
        if let Some(key) = stored.additions.keys().next() {
            let path = self.manifest_file.path.display();
            refuse!("{path} holds `{key}`, which unolab did not write; remove it, or choose another --out");
        }
        self.read_checkpoint()?;
        design_files().iter().try_for_each(|name| remove_if_there(&self.path.join(name)))?;
        self.manifest_file.replace(DesignManifest { games_done: 0, complete: false, ..stored }.to_text())?;
        self.checkpoint_file.remove()
    }

    fn write_manifest(&mut self) -> Result<()> {
        let names =
            self.manifest.fingerprints.keys().cloned().chain([MANIFEST, CHECKPOINT].map(String::from));
        self.manifest.files = names.collect();
        self.manifest.files.sort();
        self.manifest_file.replace(self.manifest.to_text())
    }

    pub fn save(
        &mut self,
        progress: serde_json::Result<Box<RawValue>>,
        games: u64,
        is_complete: bool,
    ) -> Result<()> {
        let checkpoint = progress.map(|progress| Checkpoint {
            format: FORMAT,
            settings_fingerprint: self.manifest.identity(),
            progress_fingerprint: fingerprint_without_spaces(&progress),
            progress,
        });
        self.checkpoint_file.replace(checkpoint.and_then(|checkpoint| serde_json::to_vec(&checkpoint)))?;
        (self.manifest.games_done, self.manifest.complete) = (games, is_complete);
        self.write_manifest()
    }

    /// Writes the tables, rules files, charts and report.
    pub fn publish(&mut self, files: &Drawn) -> Result<()> {
        let (path, known) = (self.path.clone(), self.manifest.fingerprints.clone());
        derived::publish(&path, &design_files(), known, files, &mut |known| {
            self.scaffold.keep();
            self.manifest.fingerprints = known;
            self.write_manifest()
        })
    }
}
