//! The names of the files that a run writes.

use std::path::Path;

pub(super) const MANIFEST: &str = "run.json";
pub(super) const CHECKPOINT: &str = "tallies.json";
pub(super) const GAMES: &str = "games.csv";
pub(super) const LOCK: &str = ".lock";
pub(super) const REPORT: &str = "report.html";
pub(super) const CHART_FOLDER: &str = "charts";

const TABLES: [&str; 10] = [
    "summary",
    "bots",
    "seats",
    "cards",
    "mechanics",
    "lengths",
    "variants",
    "differences",
    "ratings",
    "matchups",
];

/// Every chart that a report can have.
pub(crate) const CHARTS: [&str; 21] = [
    "lengths",
    "seats",
    "bots",
    "cards",
    "stacks",
    "skill",
    "ratings",
    "matchups",
    "ladder",
    "difference_turns_mean",
    "difference_active_turns_mean",
    "difference_longest_wait_mean",
    "difference_first_seat_edge",
    "difference_skill_edge",
    "difference_win_rate_0",
    "grid_turns_mean",
    "grid_active_turns_mean",
    "grid_longest_wait_mean",
    "grid_first_seat_edge",
    "grid_skill_edge",
    "grid_win_rate_0",
];

/// The files that are made from the tallies, and so can always be made again.
pub(super) fn derived_files() -> Vec<String> {
    let charts = CHARTS.iter().map(|chart| format!("{CHART_FOLDER}/{chart}.svg"));
    TABLES.iter().map(|table| format!("{table}.csv")).chain([REPORT.into()]).chain(charts).collect()
}

/// Whether a path from the folder is, or lies under, one of these. Some file systems ignore letter case.
pub(super) fn is_reserved(path: &Path) -> bool {
    let path = path.to_string_lossy().to_lowercase();
    let mut names = derived_files().into_iter().chain([MANIFEST, CHECKPOINT, GAMES, LOCK].map(String::from));
    path.is_empty() || path == CHART_FOLDER || names.any(|name| Path::new(&path).starts_with(name))
}
