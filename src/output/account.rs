//! What the terminal and the page both say of a study.

use super::Sheet;
use super::findings::Findings;

pub(super) struct Account {
    pub question: String,
    pub findings: Findings,
    /// One line on what was played.
    pub scope: String,
    pub warnings: Vec<String>,
    pub sheets: Vec<Sheet>,
}
