//! The settings of a batch of games.

use serde::{Deserialize, Serialize};

/// How an [`Env`](super::batch::Env) is set up.
#[derive(Clone, Serialize, Deserialize)]
pub struct EnvOptions {
    /// Games at once. Row `r` plays the games `r`, `r + size`, `r + 2 × size` and so on.
    pub size: usize,
    /// All cores by default.
    pub threads: Option<usize>,
    /// Whether steps have the hidden state.
    pub hidden_state: bool,
    /// Whether steps have the records of the games that ended.
    pub records: bool,
    /// Whether an illegal action ends its game, instead of being refused.
    pub illegal_loses: bool,
    /// If given, only the games below this number are played, and the caller's wins are counted.
    pub games: Option<u64>,
}
