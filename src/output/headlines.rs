//! Which measures the findings speak of.

use crate::study::{Analysis, ENTRY_EDGE, SKILL_EDGE, Step, without_step};

/// They answer a designer's first questions, so they have columns and charts even where they do not change.
const HEADLINES: [&str; 10] = [
    "turns_mean",
    "minutes_mean",
    "rounds_mean",
    "active_turns_mean",
    "longest_wait_mean",
    "knockouts_mean",
    "first_seat_edge",
    SKILL_EDGE,
    "win_rate_0",
    ENTRY_EDGE,
];

/// A maximum grows with the rounds that it is taken over.
const GROW_WITH_ROUNDS: [&str; 4] =
    ["longest_wait_mean", "largest_attack_mean", "largest_hand_mean", "comeback_rate"];

pub(super) fn is_headline(key: &str) -> bool {
    HEADLINES.contains(&without_step(key))
}

/// Whether it mostly goes with the game's length, so that a sentence need not name both.
pub(super) fn echoes_length(key: &str) -> bool {
    ["active_turns_mean", "turns_p99"].contains(&key)
}

/// The run's measures, but for those that repeat another or would mislead.
pub(super) fn told<'a>(analysis: &'a Analysis) -> Vec<&'a str> {
    let (tables, first) = (&analysis.tables, &analysis.tables[0]);
    // The first bot is news only if it differs from the others somewhere.
    let has_unequal_bots = tables.iter().any(|table| table.has_unequal_bots());
    let rounds_differ = tables.iter().filter_map(|it| it.contrast("rounds_mean")).any(|it| it.is_clear());
    let steps = Step::all(first.spec.variant);
    let is_told = |key: &&str| match without_step(key) {
        "win_rate_0" => has_unequal_bots && first.measure(ENTRY_EDGE).is_none(),
        ENTRY_EDGE => has_unequal_bots,
        "first_seat_edge" => !tables.iter().any(|table| analysis.confounds_seats_with_bots(table)),
        SKILL_EDGE => !analysis.has_skill_forfeits && steps.iter().any(|step| step.edge == *key),
        "stalemate_rate" | "turn_limit_rate" => tables.iter().any(|it| it.estimate(key).value > Some(0.0)),
        "turns_median" | "skill_log_odds" => false,
        key if GROW_WITH_ROUNDS.contains(&key) => !rounds_differ,
        key => !key.starts_with("win_rate_"),
    };
    first.measures.iter().map(|measure| measure.name.as_str()).filter(is_told).collect()
}
