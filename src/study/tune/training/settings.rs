//! What a training is asked to do.

use crate::bots::BotSpec;
use crate::store::Manifest;
use serde::{Deserialize, Serialize};

/// All that decides what a training gives.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TrainingSettings {
    pub manifest: Manifest,
    /// The bot whose network is trained further; `None` for a blank one.
    pub start: Option<BotSpec>,
    pub league: bool,
    pub any_rules: bool,
}
