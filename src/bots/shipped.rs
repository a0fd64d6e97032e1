//! The strategy files and networks that are built into the program.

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

/// The network that has learned random rule sets.
pub(crate) const GENERAL_NETWORK: &str = "general";

pub(super) const NETWORKS: &[(&str, &[u8])] = shipped!(include_bytes, ".network":
    "general", "classic-duel-2", "classic-duel", "classic-table", "super-duel", "super-table", "extreme-duel", "extreme-table"
);

/// Names that stand for a shipped file chosen by the rules.
pub(crate) const ALIASES: &[(&str, &str)] =
    &[("tuned", "`greedy` with the shipped weights for the nearest preset and table size")];

/// A network that is measurably better than the general one at two seats under one preset.
struct Specialist {
    network: &'static str,
    preset: &'static str,
    /// The changes under which it is better too, as keys and values; any value if that is `None`.
    variations: &'static [(&'static str, Option<&'static str>)],
}

const SPECIALISTS: [Specialist; 2] = [
    Specialist {
        network: "classic-duel-2",
        preset: "classic",
        variations: &[("wild4", Some("free")), ("opening", None)],
    },
    Specialist { network: "super-duel", preset: "super", variations: &[] },
];

/// The network that plays these rules unless the user names another.
pub(super) fn network_for(options: &Options, players: usize) -> &'static str {
    let knows_the_rules = |specialist: &&Specialist| {
        let is_learned = |(key, value): &(String, String)| {
            let is_this =
                |(known, only): &(&str, Option<&str>)| known == key && only.is_none_or(|only| only == value);
            specialist.variations.iter().any(is_this)
        };
        Options::preset(specialist.preset).is_ok_and(|preset| {
            preset.declared().len() == options.declared().len()
                && options.changes_from(&preset).iter().all(is_learned)
        })
    };
    SPECIALISTS.iter().filter(|_| players == 2).find(knows_the_rules).map_or(GENERAL_NETWORK, |it| it.network)
}

/// Which shipped weights of `greedy` suit a game, such as `super-duel`.
pub(super) fn suited_to(options: &Options, players: usize) -> String {
    format!("{}-{}", options.nearest_basic_preset(), if players == 2 { "duel" } else { "table" })
}
