//! The names of the files that a run writes.

use crate::cards::MAX_SEATS;
use crate::stats::Metric;
use std::path::{Path, PathBuf};

pub(super) const MANIFEST: &str = "run.json";
pub(super) const CHECKPOINT: &str = "tallies.json";
pub(super) const GAMES: &str = "games.csv";
/// Where records go that the user has named no file for.
pub(super) const RECORDS: &str = "records.jsonl";
pub(super) const LOCK: &str = ".lock";
const REPORT: &str = "report.html";
pub(super) const CHART_FOLDER: &str = "charts";

const TABLES: [&str; 13] = [
    "summary",
    "bots",
    "seats",
    "cards",
    "scripts",
    "mechanics",
    "lengths",
    "variants",
    "differences",
    "verdicts",
    "panel",
    "ratings",
    "matchups",
];

const CHARTS: [&str; 9] =
    ["lengths", "seats", "bots", "cards", "stacks", "skill", "ratings", "matchups", "ladder"];

const DESIGN_FILES: [&str; 8] = [
    "designs.csv",
    "baseline.csv",
    "contributions.csv",
    "verdicts.csv",
    "panel.csv",
    "best.toml",
    "nearest.toml",
    REPORT,
];
const DESIGN_CHARTS: [&str; 2] = ["trade_off", "contributions"];

pub(crate) fn manifest_in(folder: &Path) -> PathBuf {
    folder.join(MANIFEST)
}

pub(crate) fn is_study(folder: &Path) -> bool {
    manifest_in(folder).exists()
}

pub(crate) fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ["html", "htm"].iter().any(|it| ending.eq_ignore_ascii_case(it)))
}

/// Every chart that a report can have.
fn chart_names() -> impl Iterator<Item = String> {
    run_charts().chain(DESIGN_CHARTS.map(String::from))
}

fn run_charts() -> impl Iterator<Item = String> {
    let metrics = Metric::all()
        .map(|metric| metric.name.into())
        .chain((0..MAX_SEATS).map(|entry| format!("win_rate_{entry}")));
    let by_metric =
        metrics.flat_map(|metric: String| [format!("difference_{metric}"), format!("grid_{metric}")]);
    CHARTS.into_iter().map(String::from).chain(by_metric)
}

/// The files that are made from a run's tallies.
pub(super) fn run_files() -> Vec<String> {
    let charts = run_charts().map(|chart| format!("{CHART_FOLDER}/{chart}.svg"));
    TABLES.iter().map(|table| format!("{table}.csv")).chain([REPORT.into()]).chain(charts).collect()
}

/// The same, for a design study.
pub(crate) fn design_files() -> Vec<String> {
    let charts = chart_names().map(|chart| format!("{CHART_FOLDER}/{chart}.svg"));
    let rules = (2..=crate::input::limits::FINALISTS).map(|place| format!("design-{place}.toml"));
    DESIGN_FILES.map(String::from).into_iter().chain(charts).chain(rules).collect()
}

/// Whether a path from the folder is, or lies under, one of these. Some file systems ignore letter case.
pub(super) fn is_reserved(path: &Path) -> bool {
    let path = path.to_string_lossy().to_lowercase();
    let mut names = run_files().into_iter().chain([MANIFEST, CHECKPOINT, GAMES, LOCK].map(String::from));
    path.is_empty() || path == CHART_FOLDER || names.any(|name| Path::new(&path).starts_with(name))
}
