//! Puts together the report of a `run`, `compare`, `cards` or `tournament`.

use super::changes::Judged;
use super::report::{Provenance, Report};
use super::{charts, csv_files, findings, glossary, setup, sheets, warnings};
use crate::error::Result;
use crate::store::Run;
use crate::study::Analysis;

impl Report {
    /// `records` are those of `--only-game`, if it has just been played.
    pub fn of_run(run: &Run, records: Option<Vec<u8>>) -> Result<Self> {
        let analysis = Analysis::new(&run.manifest.settings, run.totals());
        let judged = Judged::new(&analysis, &[]);
        let mut report = Self {
            question: findings::question(run),
            scope: setup::scope(&analysis, run.manifest.games_done),
            provenance: Provenance::of(&run.manifest, run.manifest.reproduction(None))?,
            data: csv_files::all(&judged)?,
            ..Self::of_figures(&judged)
        };
        report.warnings.splice(..0, warnings::of_run(run, &analysis));
        if analysis.settings.only_game.is_some() && analysis.totals.deals > 0 {
            (report.answer, report.chapters) = findings::only_game(run, &analysis, records);
        } else if let Some(in_play) = findings::in_play(run, &judged) {
            report.chapters.insert(1, in_play);
        }
        Ok(report)
    }

    /// What the tallies alone say.
    pub(super) fn of_figures(judged: &Judged) -> Self {
        let ((answer, chapters), (setup, rules, marks)) = (findings::of_figures(judged), setup::of(judged));
        Self {
            answer,
            chapters,
            warnings: warnings::of_figures(judged.analysis),
            sheets: sheets::all(judged),
            charts: charts::all(judged),
            setup,
            rules,
            marks,
            terms: glossary::terms(judged),
            ..Self::default()
        }
    }
}
