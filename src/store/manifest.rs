//! `run.json`: what a run is.

use super::fingerprint::Fingerprints;
use super::identity::{differences, identity_of, list_ranks};
use super::json::{FORMAT, damaged, read_json};
use super::{Fingerprint, seed};
use crate::error::{Result, refuse};
use crate::input::{limits, quoted};
use crate::sim::{PLAY_VERSION, Question, Settings, Shard};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::path::{Path, PathBuf};

pub(super) const PROGRAM: &str = "unolab";
pub(super) const DESIGN_COMMAND: &str = "design";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format: u64,
    pub program: String,
    pub version: String,
    pub play_version: u32,
    pub question: Option<String>,
    /// The command, without its seed and its number of games.
    pub command_line: String,
    pub seed: u64,
    /// The seed for programs that round numbers above 2^53.
    pub seed_text: String,
    /// Asked for, for each variant or pairing, over all shards.
    pub games: u64,
    pub games_done: u64,
    pub complete: bool,
    pub shard: Shard,
    /// The record file: relative if it is inside the folder.
    pub record: Option<PathBuf>,
    /// The files in the folder that are this run's.
    pub files: Vec<String>,
    /// What each derived file may hold: two contents while it is being replaced. Early folders have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprints: Option<Fingerprints>,
    pub settings: Settings,
    /// Keys that someone else has added.
    #[serde(flatten)]
    pub additions: serde_json::Map<String, Json>,
}

impl Manifest {
    pub fn new(settings: Settings, games: u64) -> Self {
        Self {
            format: FORMAT,
            program: PROGRAM.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            play_version: PLAY_VERSION,
            question: None,
            command_line: String::new(),
            seed: settings.seed,
            seed_text: settings.seed.to_string(),
            games,
            games_done: 0,
            complete: false,
            shard: Shard::WHOLE,
            record: None,
            files: Vec::new(),
            fingerprints: None,
            settings,
            additions: serde_json::Map::new(),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::read_with_identity(path).map(|(manifest, _)| manifest)
    }

    /// The identity is that of the settings as they are stored, since a later version may have more of them.
    pub(super) fn read_with_identity(path: &Path) -> Result<(Self, Fingerprint)> {
        Self::of_json(read_json(path)?, path)
    }

    pub(super) fn of_json(mut json: Json, path: &Path) -> Result<(Self, Fingerprint)> {
        if is_design(&json) {
            refuse!(
                "{} is from `unolab design`, which only `design`, `run` and `report` can go on with. Give this study a \
                 folder of its own, and play a design with --rules best.toml",
                path.display()
            );
        }
        seed::restore(&mut json).map_err(|error| error.at(path.display()))?;
        let manifest = Self::deserialize(&json).map_err(|cause| damaged(path, cause))?;
        manifest.check().map_err(|error| error.at(format!("{} is damaged", path.display())))?;
        let identity = identity_of(&json["settings"], manifest.shard);
        Ok((manifest, identity))
    }

    /// Equal for manifests that play the same games in the same order.
    pub(super) fn identity(&self) -> Fingerprint {
        identity_of(&serde_json::to_value(&self.settings).unwrap_or_default(), self.shard)
    }

    /// Takes over the question and the added keys of an edited file. Returns false if more than those was edited.
    pub(super) fn take_notes_from(&mut self, path: &Path) -> bool {
        let Ok((edited, identity)) = Self::read_with_identity(path) else { return false };
        let noted =
            Self { question: edited.question.clone(), additions: edited.additions.clone(), ..self.clone() };
        // An editor saves the progress as it was when it opened the file.
        let Self { games_done, complete, files, fingerprints, .. } = self.clone();
        let edited = Self { games_done, complete, files, fingerprints, ..edited };
        let is_rest_same = identity == self.identity()
            && serde_json::to_value(&edited).ok() == serde_json::to_value(&noted).ok();
        if is_rest_same {
            *self = noted;
        }
        is_rest_same
    }

    /// What the rest of the program takes for granted.
    fn check(&self) -> Result<()> {
        let (settings, shard) = (&self.settings, self.shard);
        let is_tournament = settings.command == Question::Tournament;
        let shard_is_valid = (1..=shard.count).contains(&shard.index) && shard.count <= limits::SHARDS;
        if self.program != PROGRAM
            || settings.variants.is_empty()
            || !shard_is_valid
            || self.games > limits::GAMES
        {
            refuse!("its program, games, shard or variants are not valid");
        }
        for (index, variant) in settings.variants.iter().enumerate() {
            variant.compile()?;
            let entrants = 2..=limits::ENTRANTS;
            let bots_fit = if is_tournament {
                entrants.contains(&variant.bots.len())
            } else {
                variant.bots.len() == variant.sides()
            };
            let [skill_bots, first_skill_bots] =
                [variant, &settings.variants[0]].map(|it| it.skill.as_ref().map(Vec::len));
            let skill_fits = skill_bots == first_skill_bots
                && skill_bots.is_none_or(|bots| (2..=limits::SKILL_BOTS).contains(&bots));
            if !bots_fit
                || !skill_fits
                || variant.levels.len() != settings.axes.len()
                || variant.baseline >= Some(index)
            {
                refuse!("variant {} does not fit the other settings", quoted(&variant.label));
            }
        }
        Ok(())
    }

    /// The deals that this folder holds when it is complete, unless it stops early.
    pub fn deals(&self) -> u64 {
        match self.settings.only_game {
            Some(_) => 1,
            None => self.shard.share_of(self.games.div_ceil(self.settings.games_per_deal())),
        }
    }

    /// The command that plays the same games again, or only one of them.
    pub fn reproduction(&self, only_game: Option<u64>) -> String {
        let start = format!("{} --seed {}", self.command_line, self.settings.seed);
        match only_game.or(self.settings.only_game) {
            Some(game) => format!("{start} --only-game {game}"),
            None if self.shard == Shard::WHOLE => format!("{start} --games {}", self.games),
            None => {
                format!("{start} --games {} --shard {}/{}", self.games, self.shard.index, self.shard.count)
            }
        }
    }

    /// What keeps the games of `self` from being added to those of `stored`, a line for each.
    pub fn differences_from(&self, stored: &Self) -> Vec<String> {
        let identity = |manifest: &Self| {
            let mut json = serde_json::to_value(manifest.settings.with_every_parameter()).unwrap_or_default();
            list_ranks(&mut json);
            json["play_version (the program's way of playing a seed)"] = manifest.play_version.into();
            json
        };
        differences(&identity(stored), &identity(self))
    }
}

pub(super) fn is_design(manifest: &Json) -> bool {
    manifest["command"] == DESIGN_COMMAND && manifest["settings"]["variants"].is_null()
}

/// Refuses to replace a manifest to which someone has added keys.
pub(super) fn check_no_additions(additions: &serde_json::Map<String, Json>, path: &Path) -> Result<()> {
    if let Some(key) = additions.keys().next() {
        refuse!(
            "{} holds `{key}`, which unolab did not write; remove it, or choose another --out",
            path.display()
        );
    }
    Ok(())
}
