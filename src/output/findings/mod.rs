//! The answer in plain words.

mod cards;
mod comparison;
mod grid;
mod skill;
mod table;
mod themes;
mod tournament;

use crate::sim::Question;
use crate::store::Run;
use crate::study::{Analysis, TableResult};
use serde::Serialize;
use table::Narrator;

/// Variants beyond this many are left to the tables.
const MOST_DESCRIBED: usize = 4;

/// Some sentences under a heading.
#[derive(Serialize)]
pub(super) struct Finding {
    pub heading: String,
    pub lines: Vec<String>,
    /// Folded away in the report, and left to the tables on the terminal.
    pub is_detail: bool,
}

impl Finding {
    fn new(heading: impl Into<String>, lines: Vec<String>) -> Self {
        Self { heading: heading.into(), lines, is_detail: false }
    }
}

/// The user's own question, or the one that the command asks.
pub(super) fn question(run: &Run) -> String {
    let settings = &run.manifest.settings;
    let first = &settings.variants[0].label;
    run.manifest.question.clone().unwrap_or_else(|| match (settings.command, settings.axes.first()) {
        (Question::Compare, Some(axis)) if axis != "variant" => format!("What does changing {axis} do?"),
        (Question::Compare, _) => "How do these variants differ?".into(),
        (Question::Cards, _) => format!("What does each card do in {first}?"),
        (Question::Tournament, _) => "Which bot is stronger, and by how much?".into(),
        (_, Some(_)) => "What happens when these bots play these variants?".into(),
        (_, None) => format!("What happens when these bots play {first}?"),
    })
}

pub(super) fn findings(analysis: &Analysis) -> Vec<Finding> {
    if analysis.totals.deals == 0 {
        return Vec::new();
    }
    match analysis.settings.command {
        Question::Tournament => tournament::findings(analysis),
        Question::Cards => {
            let baseline = Narrator::new(analysis, 1).describe(&analysis.tables[0]);
            cards::findings(analysis).into_iter().chain([baseline]).collect()
        }
        Question::Compare => {
            let baselines: Vec<_> = analysis
                .tables
                .iter()
                .filter(|table| table.spec.baseline.is_none())
                .take(MOST_DESCRIBED)
                .collect();
            let narrator = Narrator::new(analysis, baselines.len());
            let baseline = |table: &TableResult| Finding {
                heading: format!("The baseline, {}", table.spec.label),
                ..narrator.describe(table)
            };
            comparison::findings(analysis).into_iter().chain(baselines.into_iter().map(baseline)).collect()
        }
        _ => {
            let (tables, narrator) = (analysis.tables.iter(), Narrator::new(analysis, analysis.tables.len()));
            if tables.len() > MOST_DESCRIBED {
                vec![Finding::new("Each variant", tables.map(|table| narrator.in_brief(table)).collect())]
            } else {
                tables.map(|table| narrator.describe(table)).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests;
