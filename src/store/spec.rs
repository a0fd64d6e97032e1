//! What the store must know of a kind of study.

use crate::bots::BotSpec;
use crate::error::Result;
use crate::sim::Shard;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The part of a study that one folder is to hold.
#[derive(Clone, Copy)]
pub(crate) struct Portion {
    pub(super) games: u64,
    pub(super) shard: Shard,
}

/// A study with every setting resolved: the `settings` of its `run.json`.
pub(crate) trait Spec: Clone + Serialize + DeserializeOwned {
    /// What its `tallies.json` holds.
    type Progress: Serialize + DeserializeOwned;

    const IS_DESIGN: bool;

    fn seed(&self) -> u64;

    fn bots_mut(&mut self) -> Vec<&mut BotSpec>;

    /// Clears what changes no finished game.
    fn clear_incidentals(&mut self);

    /// The files that are made from its progress, and so can always be made again.
    fn derived_files() -> Vec<String>;

    /// Refuses what the rest of the program could not take for granted.
    fn check_stored(&self) -> Result<()>;

    /// Its progress before the first game.
    fn start(&self) -> Self::Progress;

    /// Whether this can be its progress.
    fn fits(&self, _progress: &Self::Progress) -> bool {
        true
    }

    fn games_done(&self, progress: &Self::Progress) -> u64;

    /// Whether no game is left to play.
    fn is_complete(&self, portion: Portion, progress: &Self::Progress) -> bool;

    /// Whether it has come further than was asked for.
    fn is_beyond(&self, _portion: Portion, _progress: &Self::Progress) -> bool {
        false
    }

    /// The first line of `games.csv`, if it writes one.
    fn games_header(&self) -> Option<String> {
        None
    }
}
