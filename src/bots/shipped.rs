//! The strategy files and networks that are built into the program.

use super::Kind;
use crate::rules::Options;

macro_rules! shipped {
    ($include:ident, $suffix:literal: $($name:literal),+) => {
        &[$(($name, $include!(concat!("../../strategies/", $name, $suffix)))),+]
    };
}

/// Names and TOML texts.
pub(crate) const STRATEGIES: &[(&str, &str)] = shipped!(include_str, ".toml":
    "best", "forgetful", "tuned-classic-duel", "tuned-classic-table", "tuned-super-duel", "tuned-super-table",
    "tuned-extreme-duel", "tuned-extreme-table"
);

pub(super) const NETWORKS: &[(&str, &[u8])] = shipped!(include_bytes, ".network":
    "classic-duel", "classic-table", "super-duel", "super-table", "extreme-duel", "extreme-table"
);

/// Names that stand for a shipped file chosen by the rules.
pub(crate) const ALIASES: &[(&str, &str)] =
    &[("tuned", "`greedy` with the shipped weights for the nearest preset and table size")];

/// Which shipped weights suit a game, such as `super-duel`.
pub(super) fn suited_to(options: &Options, players: usize) -> String {
    format!("{}-{}", options.nearest_basic_preset(), if players == 2 { "duel" } else { "table" })
}

pub(super) fn bot_names() -> Vec<&'static str> {
    let kinds = Kind::ALL.iter().filter(|&&kind| kind != Kind::External).map(|kind| kind.name());
    kinds.chain(ALIASES.iter().chain(STRATEGIES).map(|(name, _)| *name)).collect()
}
