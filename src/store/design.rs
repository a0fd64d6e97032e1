//! The folder of a design study. Its `run.json` and `tallies.json` have shapes of their own, and the same guards.

use super::checkpoint::{check_unchanged, fingerprint_without_spaces, of_another_manifest};
use super::files::remove_if_there;
use super::fingerprint::Fingerprints;
use super::held::{Held, occupied};
use super::identity::{differences, identity_of};
use super::json::{FORMAT, damaged, read_json};
use super::manifest::{DESIGN_COMMAND, PROGRAM, check_no_additions, is_design};
use super::names::{MANIFEST, design_files, file_list};
use super::page::{embedded_json, is_page, page_json, why_no_page_repeats};
use super::{Drawn, Fingerprint, Opening, derived, resume_command, seed};
use crate::bots::BotSpec;
use crate::error::{Error, Result, refuse};
use crate::sim::{PLAY_VERSION, Shard};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::RawValue;
use std::path::{Path, PathBuf};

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
            command: DESIGN_COMMAND.into(),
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
        embedded_json(serde_json::to_value(Self { settings, files, fingerprints, additions, ..self.clone() }))
    }

    /// `bots` are those of its settings.
    pub fn why_no_page_repeats_it(&self, bots: &[&BotSpec]) -> Option<String> {
        why_no_page_repeats(bots, &self.version, self.play_version)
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
    held: Held,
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
                (Some(_), Opening::Refuse) => return Err(occupied(path, "a search")),
                (Some(stored), Opening::Resume) => {
                    folder.check_continues(&stored, &respell(&stored.settings)?)?;
                    folder.take_up(stored)?;
                }
                (Some(stored), Opening::Replace) => folder.clear(stored)?,
            }
            folder.write_manifest()?;
            folder.held.scaffold.keep();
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
        Ok(Self { path: path.to_owned(), manifest, stored_progress: None, held: Held::lock(path)? })
    }

    /// Refuses the folder if any file that a study writes is someone else's.
    fn stored_manifest(&self) -> Result<Option<DesignManifest>> {
        let stored = match self.held.has_manifest()?.then(|| DesignManifest::read(&self.held.manifest.path)) {
            Some(Ok(None)) => {
                refuse!("{} holds another kind of study; choose another --out", self.path.display())
            }
            read => read.transpose()?.flatten(),
        };
        derived::check_chart_folder(&self.path)?;
        let known = stored.as_ref().map(|stored| stored.fingerprints.clone()).unwrap_or_default();
        derived::check_room(&self.path, &design_files(), &known)?;
        Ok(stored)
    }

    fn read_checkpoint(&self) -> Result<Option<Checkpoint>> {
        let path = &self.held.checkpoint.path;
        let checkpoint: Option<Checkpoint> = path.exists().then(|| read_json(path)).transpose()?;
        if let Some(Checkpoint { progress, progress_fingerprint, .. }) = &checkpoint {
            check_unchanged(progress, progress_fingerprint, path)?;
        }
        Ok(checkpoint)
    }

    fn check_continues(&self, stored: &DesignManifest, settings: &Json) -> Result<()> {
        let with_version = |settings: &Json, play_version: u32| {
            let mut json = settings.clone();
            json["play_version"] = play_version.into();
            json
        };
        let differences = differences(
            &with_version(settings, stored.play_version),
            &with_version(&self.manifest.settings, PLAY_VERSION),
        );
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
        let (checkpoint, path) = (self.read_checkpoint()?, &self.held.checkpoint.path);
        match &checkpoint {
            None if stored.games_done > 0 => {
                refuse!("{} is missing; restore it, or start anew with --force", path.display())
            }
            Some(checkpoint) if checkpoint.settings_fingerprint != stored.identity() => {
                return Err(of_another_manifest(path));
            }
            _ => {}
        }
        self.stored_progress = checkpoint.map(|checkpoint| checkpoint.progress.get().to_owned());
        self.manifest = stored;
        Ok(())
    }

    /// Each step leaves a study that can be resumed: the old one, then the old one at its start.
    fn clear(&mut self, stored: DesignManifest) -> Result<()> {
        check_no_additions(&stored.additions, &self.held.manifest.path)?;
        self.read_checkpoint()?;
        design_files().iter().try_for_each(|name| remove_if_there(&self.path.join(name)))?;
        self.held.rewind(DesignManifest { games_done: 0, complete: false, ..stored }.to_text())
    }

    fn write_manifest(&mut self) -> Result<()> {
        self.manifest.files = file_list(self.manifest.fingerprints.keys().cloned().collect());
        self.held.manifest.replace(self.manifest.to_text())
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
        self.held.checkpoint.replace(checkpoint.and_then(|checkpoint| serde_json::to_vec(&checkpoint)))?;
        (self.manifest.games_done, self.manifest.complete) = (games, is_complete);
        self.write_manifest()
    }

    /// Writes the tables, rules files, charts and report.
    pub fn publish(&mut self, files: &Drawn) -> Result<()> {
        let (path, known) = (self.path.clone(), self.manifest.fingerprints.clone());
        derived::publish(&path, &design_files(), known, files, &mut |known| {
            self.held.scaffold.keep();
            self.manifest.fingerprints = known;
            self.write_manifest()
        })
    }
}
