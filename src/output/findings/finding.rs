//! The parts that findings are made of.

use crate::output::Sheet;
use serde::Serialize;

#[derive(Serialize)]
pub(in crate::output) struct Findings {
    /// What a reader who stops there should know.
    pub answer: String,
    pub chapters: Vec<Chapter>,
}

#[derive(Serialize)]
pub(in crate::output) struct Chapter {
    pub heading: &'static str,
    pub findings: Vec<Finding>,
}

/// Its parts are shown in this order.
#[derive(Default, Serialize)]
pub(in crate::output) struct Finding {
    pub heading: String,
    pub lines: Vec<String>,
    pub changes: Vec<ChangeRow>,
    pub sheet: Option<Sheet>,
    pub excerpts: Vec<Excerpt>,
    pub remarks: Vec<String>,
    /// Folded away in the report, and left out on the terminal.
    pub is_detail: bool,
}

impl Finding {
    pub fn new(heading: impl Into<String>, lines: Vec<String>) -> Self {
        Self { heading: heading.into(), lines, ..Self::default() }
    }
}

#[derive(Serialize)]
pub(in crate::output) struct ChangeRow {
    pub name: String,
    pub before: String,
    pub after: String,
    pub change: String,
    pub range: String,
    pub size: String,
    pub certainty: &'static str,
    /// From -1 to 1; nothing, unless the change is clear.
    pub bar: Option<f64>,
    /// The size of a clear change, from 0 for negligible.
    pub level: u8,
}

#[derive(Serialize)]
pub(in crate::output) struct Excerpt {
    pub title: String,
    pub lines: Vec<String>,
    /// Whether it is one of two that stand side by side, and part in their first line.
    pub is_branch: bool,
}
