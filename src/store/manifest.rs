//! `run.json`: what a study is.

use super::checkpoint::FORMAT;
use super::local::hide_folders;
use super::record_file::RecordFile;
use super::{Fingerprint, Portion, Spec};
use crate::bots::{consent_for, has_function};
use crate::error::{Error, Result, refuse};
use crate::input::{command_without_folders, limits, path_word};
use crate::sim::{PLAY_VERSION, Settings, Shard};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::path::Path;

pub(super) const PROGRAM: &str = "unolab";

pub(super) type Fingerprints = BTreeMap<String, Vec<Fingerprint>>;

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

    pub(super) fn check(&self) -> Result<()> {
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

    /// Takes note of how far it has come.
    pub fn follow(&mut self, progress: &S::Progress) {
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

    /// The command that goes on with it in this folder.
    pub fn resume_command(&self, folder: &Path) -> String {
        let mut settings = self.settings.clone();
        let bots = Vec::from_iter(settings.bots_mut().into_iter().map(|bot| &*bot));
        match has_function(bots.iter().copied()) {
            true => format!("the same call, with resume=True and out={folder:?}"),
            false => format!("unolab run --resume --out {}{}", path_word(folder), consent_for(bots)),
        }
    }

    /// Takes over the question and the added keys of an edited file. Returns false if more than those was edited.
    pub(super) fn take_notes_from(&mut self, edited: Self) -> bool {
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
