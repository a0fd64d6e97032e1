//! What the store must know of a kind of study.

use super::lines::{Layout, Portion};
use crate::bots::BotSpec;
use crate::error::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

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

    /// The lines of `games.csv` and the record file, if it can have those.
    fn layout(&self, _portion: Portion, _progress: &Self::Progress) -> Layout {
        Layout::default()
    }
}
