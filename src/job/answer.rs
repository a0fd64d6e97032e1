//! What a study tells its caller, on the way and in the end. Its texts are safe to show on a terminal.

use crate::error::{Result, printable};
use crate::output::Report;
use crate::study::Controls;
use crate::study::tune::Confirmation;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// What a study found, and where it is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Answer {
    /// The results folder, or the strategy file that `tune` wrote.
    pub path: PathBuf,
    /// The CSV files, charts and report, by their names in the results folder.
    pub files: Vec<(String, Vec<u8>)>,
    /// The findings and tables, unless the monitor is quiet.
    pub summary: String,
    /// What a reader must know before trusting the figures.
    pub warnings: Vec<String>,
    /// The last words: the seed, and where the results are.
    pub closing: String,
    /// From `tune`: its tests on fresh deals.
    pub confirmations: Vec<Confirmation>,
    /// The games that this call played, at all tables, and how long they took.
    pub played: Option<(u64, Duration)>,
}

impl Answer {
    pub(super) fn new(is_quiet: bool, summary: impl FnOnce() -> String, warnings: &[String]) -> Self {
        let summary = if is_quiet { String::new() } else { printable(&summary()) };
        Self { summary, warnings: warnings.iter().map(|it| printable(it)).collect(), ..Self::default() }
    }

    pub(super) fn of(report: Report, is_quiet: bool) -> Result<Self> {
        Ok(Self { files: report.files()?, ..Self::new(is_quiet, || report.summary(), &report.warnings) })
    }
}

/// How the caller follows a study, and stops it.
#[derive(Clone, Copy)]
pub struct Monitor<'a> {
    /// Once it is set, the study saves what it has and ends with an error that says how to go on.
    pub interrupt: &'a AtomicBool,
    /// Called before the first game, with what the user may not have meant. Called again however the study ends,
    /// with what was done to the user's files besides writing the results.
    pub remark: &'a (dyn Fn(&[String]) + Sync),
    /// Gets the games done and the games in all.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
    /// Whether nobody will read the summary.
    pub is_quiet: bool,
}

impl Default for Monitor<'_> {
    fn default() -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { interrupt: &NEVER, remark: &|_| {}, progress: &|_, _| {}, is_quiet: false }
    }
}

impl<'a> Monitor<'a> {
    pub(crate) fn controls(&self, pool: &'a rayon::ThreadPool) -> Controls<'a> {
        Controls { pool, interrupt: self.interrupt, progress: self.progress }
    }

    pub(super) fn tell(&self, remarks: &[String]) {
        (self.remark)(&remarks.iter().map(|remark| printable(remark)).collect::<Vec<_>>());
    }
}
