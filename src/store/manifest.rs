//! `run.json` and `tallies.json`: what a run is, and how far it has come.

use super::files::{CHECKPOINT, MANIFEST};
use crate::error::{Error, Result, refuse};
use crate::input::{decoded, quoted};
use crate::sim::{PLAY_VERSION, Question, Settings, Shard, Totals};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::path::{Path, PathBuf};

/// The version of both files. Every older one must stay readable.
const FORMAT: u64 = 1;
const PROGRAM: &str = "unolab";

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
    /// Asked for, for each variant or pairing, over all shards.
    pub games: u64,
    pub games_done: u64,
    pub complete: bool,
    pub shard: Shard,
    /// The record file: relative if it is inside the folder.
    pub record: Option<PathBuf>,
    /// The files in the folder that are this run's.
    pub files: Vec<String>,
    pub settings: Settings,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    format: u64,
    /// How much of `games.csv` and of the record file belongs to `totals`.
    pub stream_bytes: [u64; 2],
    pub totals: Totals,
}

impl Default for Checkpoint {
    fn default() -> Self {
        Self { format: FORMAT, stream_bytes: [0; 2], totals: Totals::default() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub manifest: Manifest,
    pub checkpoint: Checkpoint,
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
            games,
            games_done: 0,
            complete: false,
            shard: Shard::WHOLE,
            record: None,
            files: Vec::new(),
            settings,
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let manifest: Self = read_json(path)?;
        manifest.check().map_err(|error| error.at(format!("{} is damaged", path.display())))?;
        Ok(manifest)
    }

    /// What the rest of the program takes for granted.
    fn check(&self) -> Result<()> {
        let (settings, shard) = (&self.settings, self.shard);
        let is_tournament = settings.command == Question::Tournament;
        let shard_is_valid =
            (1..=shard.count).contains(&shard.index) && shard.count <= crate::input::limits::SHARDS;
        if self.program != PROGRAM
            || settings.variants.is_empty()
            || !shard_is_valid
            || self.games > crate::input::limits::GAMES
        {
            refuse!("its program, games, shard or variants are not valid");
        }
        for (index, variant) in settings.variants.iter().enumerate() {
            variant.compile()?;
            let entrants = 2..=crate::input::limits::ENTRANTS;
            let bots_fit = if is_tournament {
                entrants.contains(&variant.bots.len())
            } else {
                variant.bots.len() == variant.players
            };
            let is_like_first = variant.skill.is_some() == settings.variants[0].skill.is_some();
            if !bots_fit
                || !is_like_first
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
    pub(super) fn differences_from(&self, stored: &Self) -> Vec<String> {
        let identity = |manifest: &Self| {
            let mut json = serde_json::to_value(&manifest.settings).unwrap_or_default();
            json["play_version (the program's way of playing a seed)"] = manifest.play_version.into();
            json
        };
        let mut lines = Vec::new();
        compare("", &identity(stored), &identity(self), &mut lines);
        lines.truncate(12);
        lines
    }
}

fn compare(path: &str, old: &Json, new: &Json, lines: &mut Vec<String>) {
    match (old, new) {
        (Json::Object(old_fields), Json::Object(new_fields)) => {
            let added = new_fields.keys().filter(|key| !old_fields.contains_key(*key));
            // Where files lie changes no game, and `changes` and `base` only restate other settings.
            for key in old_fields
                .keys()
                .chain(added)
                .filter(|key| !["folder", "path", "changes", "base"].contains(&key.as_str()))
            {
                compare(
                    &format!("{path}{}{key}", if path.is_empty() { "" } else { "." }),
                    &old[key],
                    &new[key],
                    lines,
                );
            }
        }
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                compare(&format!("{path}[{index}]"), old, new, lines);
            }
        }
        (Json::Array(old), Json::Array(new)) => {
            lines.push(format!("  {path}: had {} items, now {}", old.len(), new.len()))
        }
        _ if old == new => {}
        _ if path.contains("files") => lines.push(format!("  {path}: the file's content has changed")),
        _ => lines.push(format!(
            "  {path}: was {}, now {}",
            quoted(&old.to_string()),
            quoted(&new.to_string())
        )),
    }
}

impl Run {
    pub fn new(manifest: Manifest) -> Self {
        let mut checkpoint = Checkpoint::default();
        checkpoint.totals.tables.resize_with(manifest.settings.tables().len(), Default::default);
        Self { manifest, checkpoint }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        if !folder.join(MANIFEST).exists() {
            refuse!("{} is no results folder: it has no {MANIFEST}", folder.display());
        }
        let mut run = Self::new(Manifest::read(&folder.join(MANIFEST))?);
        let path = folder.join(CHECKPOINT);
        // A run that was killed at once has a manifest and nothing else.
        if path.exists() || run.manifest.games_done > 0 {
            let checkpoint: Checkpoint = read_json(&path)?;
            if checkpoint.totals.tables.len() != run.checkpoint.totals.tables.len() {
                refuse!("{} does not belong to the {MANIFEST} beside it", path.display());
            }
            run.checkpoint = checkpoint;
        }
        run.manifest.games_done = run.games_done();
        run.manifest.complete |= run.totals().deals >= run.manifest.deals();
        Ok(run)
    }

    pub fn totals(&self) -> &Totals {
        &self.checkpoint.totals
    }

    pub fn games_done(&self) -> u64 {
        let settings = &self.manifest.settings;
        self.totals().deals * if settings.only_game.is_some() { 1 } else { settings.games_per_deal() }
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Heading {
        format: u64,
    }
    let damaged = |cause| Error::input(format!("{} is damaged, or not from unolab: {cause}", path.display()));
    let Heading { format } = serde_json::from_reader(decoded(path)?).map_err(damaged)?;
    if format > FORMAT {
        refuse!(
            "{} has format {format}, but this version reads up to {FORMAT}; upgrade unolab",
            path.display()
        );
    }
    serde_json::from_reader(decoded(path)?).map_err(damaged)
}
