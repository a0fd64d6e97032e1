//! The strategy files and networks that are built into the program.

use crate::rules::Options;

macro_rules! shipped {
    ($include:ident, $suffix:literal: $($name:literal),+) => {
        &[$(($name, $include!(concat!("../../strategies/", $name, $suffix)))),+]
    };
}

/// Names and TOML texts.
pub(crate) const STRATEGIES: &[(&str, &str)] = shipped!(include_str, ".toml":
    "best", "casual", "forgetful", "tuned-classic-duel", "tuned-classic-table", "tuned-super-duel", "tuned-super-table",
    "tuned-extreme-duel", "tuned-extreme-table"
);

/// The networks that have learned random rule sets, the latest first.
pub(crate) const GENERAL_NETWORKS: [&str; 2] = ["general-2", "general"];
pub(crate) const GENERAL_NETWORK: &str = GENERAL_NETWORKS[0];

/// The playtest page has room only for those that play by default.
#[cfg(all(target_family = "wasm", feature = "browser"))]
pub(super) const NETWORKS: &[(&str, &[u8])] =
    shipped!(include_bytes, ".network": "general-2", "classic-duel-3", "super-duel-2");

#[cfg(not(all(target_family = "wasm", feature = "browser")))]
pub(super) const NETWORKS: &[(&str, &[u8])] = shipped!(include_bytes, ".network":
    "general-2", "classic-duel-3", "super-duel-2", "general", "classic-duel-2",
    "classic-duel", "classic-table", "super-duel", "super-table", "extreme-duel", "extreme-table"
);

/// Names that stand for a shipped file chosen by the rules.
pub(crate) const ALIASES: &[(&str, &str)] =
    &[("tuned", "`greedy` with the shipped weights for the nearest preset and table size")];

/// The network that plays these rules unless the user names another. At two seats, a specialist is clearly
/// better than the general one under two presets, and under a few changes to one of them.
pub(super) fn network_for(options: &Options, players: usize) -> &'static str {
    let is_like = |preset, is_learned: fn(&(String, String)) -> bool| {
        Options::preset(preset).is_ok_and(|preset| {
            preset.declared().len() == options.declared().len()
                && options.changes_from(&preset).iter().all(is_learned)
        })
    };
    match players {
        2 if is_like("classic", |(key, value)| key == "opening" || key == "wild4" && value == "free") => {
            "classic-duel-3"
        }
        2 if is_like("super", |_| false) => "super-duel-2",
        _ => GENERAL_NETWORK,
    }
}

/// Which shipped weights of `greedy` suit a game, such as `super-duel`.
pub(super) fn suited_to(options: &Options, players: usize) -> String {
    format!("{}-{}", options.nearest_basic_preset(), if players == 2 { "duel" } else { "table" })
}
