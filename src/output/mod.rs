//! Results for people and programs: CSV files, findings in words, tables, charts and the report.

mod charts;
mod csv_files;
mod findings;
mod html;
mod numbers;
mod sheets;
mod terminal;

pub(crate) use numbers::{Style, thousands};
pub(crate) use sheets::Sheet;
pub(crate) use terminal::{render_sheet, summary};

use crate::error::Result;
use crate::store::Run;
use crate::study::Analysis;

/// The metrics that answer a designer's first questions, each with the theme that it stands for.
const HEADLINES: [(&str, &str); 6] = [
    ("turns_mean", "Length"),
    ("active_turns_mean", "Pace"),
    ("longest_wait_mean", "Waiting"),
    ("first_seat_edge", "Fairness"),
    ("skill_edge", "Skill"),
    ("win_rate_0", "Entry 0"),
];

/// The headline metrics that this run has. Entry 0 is news only if it differs from the others somewhere.
fn headlines(analysis: &Analysis) -> Vec<(&'static str, &'static str)> {
    let has_unequal_bots = analysis.tables.iter().any(|table| table.has_unequal_bots());
    let is_told =
        |name: &str| analysis.tables[0].measure(name).is_some() && (has_unequal_bots || name != "win_rate_0");
    HEADLINES.into_iter().filter(|(name, _)| is_told(name)).collect()
}

/// Replaces the characters that XML forbids even when escaped.
fn valid_markup(markup: &str) -> String {
    let is_forbidden =
        |c: char| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    markup.replace(is_forbidden, "\u{fffd}")
}

/// Every file that is made from a run's tallies, by its name in the folder.
pub(crate) fn files(run: &Run, analysis: &Analysis) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = csv_files::all(analysis)?;
    let charts = charts::all(analysis)?;
    files.push(("report.html".into(), html::report(run, analysis, &charts)?.into()));
    files.extend(charts.into_iter().map(|chart| (format!("charts/{}.svg", chart.name), chart.svg.into())));
    Ok(files)
}
