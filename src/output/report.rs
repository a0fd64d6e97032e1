//! All that is said of a study. The terminal and the page both show this.

use super::RuleSheet;
use super::charts::Chart;
use crate::store::Drawn;
use serde::Serialize;

#[derive(Default, Serialize)]
pub(crate) struct Report {
    pub question: String,
    /// What a reader who stops there should know.
    pub answer: String,
    /// One line on what was played.
    pub scope: String,
    /// What a reader must know before trusting the figures.
    pub warnings: Vec<String>,
    pub(super) chapters: Vec<Chapter>,
    pub(super) sheets: Vec<Sheet>,
    /// The rest is only on the page.
    pub(super) charts: Vec<Chart>,
    pub(super) setup: Vec<Finding>,
    pub(super) rules: Vec<RuleSheet>,
    /// What a mark in the rules means, if there is any.
    pub(super) marks: Option<&'static str>,
    pub(super) terms: Vec<Term>,
    pub(super) provenance: Provenance,
    /// The CSV and rules files.
    #[serde(skip)]
    pub(super) data: Drawn,
}

#[derive(Serialize)]
pub(super) struct Chapter {
    pub heading: &'static str,
    pub findings: Vec<Finding>,
}

impl Chapter {
    /// Without those that would be empty.
    pub fn all(chapters: impl IntoIterator<Item = (&'static str, Vec<Finding>)>) -> Vec<Self> {
        let filled = chapters.into_iter().filter(|(_, findings)| !findings.is_empty());
        filled.map(|(heading, findings)| Self { heading, findings }).collect()
    }
}

/// Its parts are shown in this order.
#[derive(Default, Serialize)]
pub(super) struct Finding {
    pub heading: String,
    pub lines: Vec<String>,
    pub changes: Vec<ChangeRow>,
    pub sheet: Option<Sheet>,
    pub excerpts: Vec<Excerpt>,
    pub remarks: Vec<String>,
    /// Folded away on the page, and left out on the terminal.
    pub is_detail: bool,
}

impl Finding {
    pub fn new(heading: impl Into<String>, lines: impl IntoIterator<Item = String>) -> Self {
        Self { heading: heading.into(), lines: lines.into_iter().collect(), ..Self::default() }
    }

    /// With a table of words, if there are any `rows`.
    pub fn with_table(self, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self {
            sheet: Some(Sheet::new("", header, usize::MAX, rows)).filter(|it| !it.rows.is_empty()),
            ..self
        }
    }

    pub fn folded_if(self, is_detail: bool) -> Self {
        Self { is_detail, ..self }
    }
}

#[derive(Serialize)]
pub(crate) struct Sheet {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The columns from this one on hold numbers.
    pub first_number: usize,
}

impl Sheet {
    pub fn new(
        title: &str,
        header: &[impl ToString],
        first_number: usize,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let header = header.iter().map(ToString::to_string).collect();
        Self { title: title.to_owned(), header, rows: rows.into_iter().collect(), first_number }
    }
}

#[derive(Serialize)]
pub(super) struct ChangeRow {
    pub name: String,
    pub before: String,
    pub after: String,
    pub change: String,
    pub size: String,
    pub verdict: &'static str,
    /// The change at each table, or that of the only one with how sure it is.
    pub details: String,
    /// From -1 to 1; nothing, unless it goes one way for all.
    pub bar: Option<f64>,
    /// The size of a clear change, from 0 for negligible.
    pub level: Option<u8>,
}

#[derive(Serialize)]
pub(super) struct Excerpt {
    pub title: String,
    pub lines: Vec<String>,
    /// Whether it is one of two that stand side by side, and part in their first line.
    pub is_branch: bool,
}

/// An entry of the glossary.
#[derive(Serialize)]
pub(super) struct Term {
    pub name: String,
    pub definition: String,
    /// What the CSV files call it.
    pub column: Option<String>,
}

/// What a page says of its own making.
#[derive(Default, Serialize)]
pub(super) struct Provenance {
    /// Why the page alone cannot repeat its study.
    pub obstacle: Option<String>,
    /// Whether `unolab replay` takes the page.
    pub can_find_games: bool,
    pub command: String,
    /// The element that holds the settings.
    pub manifest: String,
    pub version: String,
}
