//! The turn limit of tuning and training.

use crate::error::Result;
use crate::rules::{Options, Rules};

/// A bot that learns to stall would use up the training on a few endless games.
const LONGEST_GAME: u32 = 500;

pub(super) fn longest_round(options: &Options) -> u32 {
    LONGEST_GAME.max(20 * options.hand_size.0)
}

pub(super) fn with_short_games(mut options: Options, players: usize) -> Result<Rules> {
    let rounds = if options.max_turns.is_auto { 1 } else { 1 + options.match_to.0.div_ceil(100) };
    options.max_turns.turns = options.max_turns.turns.min(longest_round(&options) * rounds);
    Rules::compile(options, players)
}
