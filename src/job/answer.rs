//! What a study gives its caller.

use std::path::PathBuf;
use std::time::Duration;

/// What a study found, and where it is. Its texts are safe to show on a terminal.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Answer {
    /// The results folder, or the strategy file that `tune` wrote.
    pub path: PathBuf,
    /// The findings and tables.
    pub summary: String,
    /// What a reader must know before trusting the figures. The summary says it too.
    pub warnings: Vec<String>,
    /// What was done to the user's files besides writing the results.
    pub remarks: Vec<String>,
    /// The last words: the seed, and where the results are.
    pub closing: String,
    /// The games that this call played, at all tables, and how long they took.
    pub played: Option<(u64, Duration)>,
}
