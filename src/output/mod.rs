//! Results for people and programs: CSV files, findings in words, tables, charts, the report and rule sheets.

mod changes;
mod charts;
mod csv_files;
mod findings;
mod glossary;
mod headlines;
mod html;
mod names;
mod numbers;
mod rule_sheet;
mod setup;
mod sheets;
mod size;
mod templates;
mod terminal;
mod terms;
mod vocabulary;
mod warnings;

pub(crate) use numbers::{Style, thousands};
pub(crate) use rule_sheet::{RuleSheet, card_in_words, effect_in_words};
pub(crate) use sheets::Sheet;
pub(crate) use terminal::{fitted, render_sheet};
pub(crate) use vocabulary::key_called;

use crate::error::Result;
use crate::store::{Drawn, Run};
use crate::study::Analysis;
use changes::Judged;
use findings::Findings;
use terms::Terms;

/// All that is said of a run, for the terminal and the page alike.
pub(crate) struct Report<'a> {
    run: &'a Run,
    judged: Judged<'a>,
    question: String,
    findings: Findings,
    scope: String,
    warnings: Vec<String>,
    sheets: Vec<Sheet>,
}

impl<'a> Report<'a> {
    /// `records` are those of `--only-game`, if it has just been played.
    pub fn new(run: &'a Run, analysis: &'a Analysis<'a>, records: Option<Vec<u8>>) -> Self {
        let judged = Judged::new(analysis);
        Self {
            run,
            question: findings::question(run),
            findings: Findings::new(run, &judged, records),
            scope: sheets::scope(analysis, run.manifest.games_done),
            warnings: warnings::warnings(run, analysis),
            sheets: sheets::sheets(&judged),
            judged,
        }
    }

    /// Every file that is made from the run's tallies, by its name in the folder.
    pub fn files(&self) -> Result<Drawn> {
        let mut files = csv_files::all(self.judged.analysis)?;
        let charts = charts::all(&self.judged)?;
        files.push(("report.html".into(), self.page(&charts)?.into()));
        for chart in charts {
            files.push((format!("charts/{}.svg", chart.name), chart.svg()?.into()));
        }
        Ok(files)
    }
}

/// Replaces the characters that XML forbids even when escaped.
fn valid_markup(markup: &str) -> String {
    let is_forbidden =
        |c: char| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    markup.replace(is_forbidden, "\u{fffd}")
}
