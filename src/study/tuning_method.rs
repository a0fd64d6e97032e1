//! What `tune` is asked to fit.

use super::{Key, Request};
use crate::error::Result;

#[derive(Clone, Copy)]
pub(super) enum TuningMethod {
    Weights,
    Network,
}

impl TuningMethod {
    /// Only the training of a network can be resumed, so `--resume` implies it.
    pub fn of(request: &Request) -> Result<Self> {
        Ok(match request.choice(Key::Method, &["weights", "network"])? {
            Some(named) => [Self::Weights, Self::Network][named],
            None if request.is_on(Key::Resume)? => Self::Network,
            None => Self::Weights,
        })
    }

    pub fn default_games(self) -> u64 {
        match self {
            Self::Weights => 20_000_000,
            Self::Network => 2_000_000,
        }
    }
}
