//! Results for people and programs: CSV files, findings in words, tables, charts and the report.

mod charts;
mod csv_files;
mod findings;
mod headlines;
mod html;
mod numbers;
mod sheets;
mod terminal;
mod terms;
mod warnings;

pub(crate) use numbers::{Style, thousands};
pub(crate) use sheets::Sheet;
pub(crate) use terminal::{render_sheet, summary};

use crate::error::Result;
use crate::store::Run;
use crate::study::Analysis;
use headlines::{Headline, headlines};
use terms::Terms;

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
