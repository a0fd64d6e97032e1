//! `run.json`: what a study is.

use super::fingerprint::Fingerprints;
use super::format::{FORMAT, check_format, damaged, settings_fingerprint, stored_json};
use super::lines::Layout;
use super::local::hide_folders;
use super::record_file::RecordFile;
use super::{Fingerprint, Portion, Spec, migration, seed};
use crate::error::{Error, Result, refuse};
use crate::input::{command_without_folders, limits};
use crate::sim::{PLAY_VERSION, Settings, Shard};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::path::Path;

const PROGRAM: &str = "unolab";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest<S = Settings> {
    pub(super) format: u64,
    pub(super) program: String,
    pub version: String,
    pub play_version: u32,
    pub question: Option<String>,
    /// The command, without its seed and its number of games.
    pub command_line: String,
    pub seed: u64,
    /// The seed for programs that round numbers above 2^53.
    pub(super) seed_text: String,
    /// Asked for, for each variant or pairing, over all shards.
    pub games: u64,
    pub games_done: u64,
    pub complete: bool,
    pub shard: Shard,
    pub(super) record: Option<RecordFile>,
    /// The files in the folder that are this study's.
    pub(super) files: Vec<String>,
    /// What each derived file may hold: two contents while it is being replaced, and none if that is not known.
    pub(super) fingerprints: Fingerprints,
    pub settings: S,
    /// Keys that someone else has added.
    #[serde(flatten)]
    pub(super) additions: serde_json::Map<String, Json>,
}

impl<S: Spec> Manifest<S> {
    pub fn new(settings: S, games: u64) -> Self {
        Self {
            format: FORMAT,
            program: PROGRAM.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            play_version: PLAY_VERSION,
            question: None,
            command_line: String::new(),
            seed: settings.seed(),
            seed_text: settings.seed().to_string(),
            games,
            games_done: 0,
            complete: false,
            shard: Shard::WHOLE,
            record: None,
            files: Vec::new(),
            fingerprints: Fingerprints::new(),
            settings,
            additions: serde_json::Map::new(),
        }
    }

    /// The same study, to be played by this version.
    pub fn repeated(self) -> Self {
        Self {
            question: self.question,
            command_line: self.command_line,
            ..Self::new(self.settings, self.games)
        }
    }

    /// As it was stored, in any format.
    pub fn of_json(mut json: Json, path: &Path) -> Result<Self> {
        check_format(json["format"].as_u64().unwrap_or(0), path)?;
        seed::restore(&mut json).map_err(|error| error.at(path.display()))?;
        migration::manifest(&mut json);
        match is_design(&json) {
            true if !S::IS_DESIGN => refuse!(
                "{} is from `unolab design`, which only `design`, `run` and `report` can go on with. Give this study a \
                 folder of its own, and play a design with --rules best.toml",
                path.display()
            ),
            false if S::IS_DESIGN => refuse!(
                "{} is from another kind of study, which `unolab run` repeats. Give this search a folder of its own",
                path.display()
            ),
            _ => {}
        }
        let manifest = Self::deserialize(&json).map_err(|cause| damaged(path, cause))?;
        manifest.check().map_err(|error| error.at(format!("{} is damaged", path.display())))?;
        Ok(manifest)
    }

    fn check(&self) -> Result<()> {
        let shard_is_valid =
            (1..=self.shard.count).contains(&self.shard.index) && self.shard.count <= limits::SHARDS;
        if self.program != PROGRAM || !shard_is_valid || self.games > limits::GAMES {
            refuse!("its program, games or shard are not valid");
        }
        self.settings.check_stored()
    }

    pub(super) fn portion(&self) -> Portion {
        Portion { games: self.games, shard: self.shard }
    }

    pub(super) fn layout(&self, progress: &S::Progress) -> Layout {
        self.settings.layout(self.portion(), progress)
    }

    /// Takes note of how far it has come.
    pub(super) fn follow(&mut self, progress: &S::Progress) {
        self.games_done = self.settings.games_done(progress);
        self.complete |= self.settings.is_complete(self.portion(), progress);
    }

    /// As it may be passed along. This machine keeps what is needed to find its bots again.
    pub fn without_folders(mut self) -> Self {
        self.command_line = command_without_folders(&self.command_line);
        hide_folders(self.settings.bots_mut());
        self
    }

    /// For `--dry-run`, which shows the whole paths.
    pub fn to_text(&self, record: Option<&Path>) -> Result<String> {
        let shown = Self { record: record.map(|path| RecordFile::Path(path.to_owned())), ..self.clone() };
        serde_json::to_string_pretty(&shown).map_err(|cause| Error::new(cause.to_string()))
    }

    /// Ties a checkpoint to the settings as they are stored.
    pub(super) fn fingerprint(&self) -> Fingerprint {
        settings_fingerprint(&serde_json::to_value(self).unwrap_or_default())
    }

    /// Takes over the question and the added keys of an edited file. Returns false if more than those was edited.
    pub(super) fn take_notes_from(&mut self, path: &Path) -> bool {
        let Ok(edited) = stored_json(path).and_then(|json| Self::of_json(json, path)) else { return false };
        let noted =
            Self { question: edited.question.clone(), additions: edited.additions.clone(), ..self.clone() };
        // An editor saves the progress as it was when it opened the file.
        let Self { games_done, complete, files, fingerprints, .. } = self.clone();
        let edited = Self { games_done, complete, files, fingerprints, ..edited };
        let is_rest_same = serde_json::to_value(&edited).ok() == serde_json::to_value(&noted).ok();
        if is_rest_same {
            *self = noted;
        }
        is_rest_same
    }
}

/// Whether a `run.json` or a report is that of a design study.
pub(crate) fn holds_design(path: &Path) -> Result<bool> {
    let mut json = stored_json(path)?;
    migration::manifest(&mut json);
    Ok(is_design(&json))
}

fn is_design(manifest: &Json) -> bool {
    manifest["settings"]["command"] == "design"
}
