//! Makes a study's tables, charts and report from what is stored.

use super::Answer;
use super::folder::resume_advice;
use crate::error::{Error, Result, printable, refuse};
use crate::input::path_word;
use crate::output::{DesignReport, Report};
use crate::sim::{Settings, Totals};
use crate::store::{
    self, Drawn, Folder, Manifest, Opening, Run, Spec, Stored, holds_design, is_study, manifest_in,
};
use crate::study::Analysis;
use crate::study::design::{DesignSpec, Outcome, Progress};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const INTERRUPT_POLL: Duration = Duration::from_millis(20);

/// All that is made from a study's stored progress.
#[non_exhaustive]
pub struct Drawing {
    /// The CSV files, charts and report, by their names in the results folder.
    pub files: Vec<(String, Vec<u8>)>,
    /// As in [`Answer`].
    pub summary: String,
    /// As in [`Answer`].
    pub warnings: Vec<String>,
}

impl Drawing {
    fn new(files: Drawn, summary: &str, warnings: &[String]) -> Self {
        Self {
            files,
            summary: printable(summary),
            warnings: warnings.iter().map(|it| printable(it)).collect(),
        }
    }
}

/// Draws the results of a folder, and changes nothing in it.
pub fn draw(folder: &Path) -> Result<Drawing> {
    match is_design(folder)? {
        true => Stored::read(folder).and_then(|it| draw_design(folder, &it.manifest, &it.progress)),
        false => draw_run(&Run::read(folder)?, None),
    }
}

/// Writes them again.
pub(crate) fn report(path: &Path, interrupt: &AtomicBool) -> Result<Answer> {
    match is_design(path)? {
        true => {
            Folder::reopen(path).and_then(|(mut folder, progress)| publish_design(&mut folder, &progress))
        }
        false => Folder::reopen(path)
            .and_then(|(mut folder, totals)| publish_run(&mut folder, totals, None, interrupt)),
    }
}

pub(crate) fn merge(
    shards: &[PathBuf],
    out: &Path,
    record: Option<&Path>,
    opening: Opening,
    interrupt: &AtomicBool,
) -> Result<Answer> {
    let merged = store::merge(shards, out, record, opening, interrupt);
    let (mut folder, totals) = merged.map_err(|error| match error.is_interruption() {
        true => error.advise("The shards are unchanged. Merge them again with --force."),
        false => error,
    })?;
    publish_run(&mut folder, totals, None, interrupt)
}

fn is_design(folder: &Path) -> Result<bool> {
    Ok(is_study(folder) && holds_design(&manifest_in(folder))?)
}

fn draw_run(run: &Run, records: Option<Vec<u8>>) -> Result<Drawing> {
    let analysis = Analysis::new(&run.manifest.settings, run.totals());
    let report = Report::new(run, &analysis, records);
    Ok(Drawing::new(report.files()?, &report.summary(), &report.warnings()))
}

fn draw_design(folder: &Path, manifest: &Manifest<DesignSpec>, progress: &Progress) -> Result<Drawing> {
    if !progress.is_complete {
        let resume = resume_advice(folder, manifest.settings.bots());
        refuse!("the search in {} has no results yet. {resume}", folder.display());
    }
    let outcome = Outcome::new(&manifest.settings, progress)?;
    let report = DesignReport::new(&outcome, manifest);
    Ok(Drawing::new(report.files()?, &report.summary(), &report.warnings()))
}

/// `records` are those of `--only-game`. Drawing writes nothing, so it runs on a thread that Ctrl-C can leave behind.
pub(super) fn publish_run(
    folder: &mut Folder<Settings>,
    totals: Totals,
    records: Option<Vec<u8>>,
    interrupt: &AtomicBool,
) -> Result<Answer> {
    let (run, (sender, receiver)) =
        (Run { manifest: folder.manifest.clone(), progress: totals }, mpsc::channel());
    let failed = |cause: &dyn std::fmt::Display| Error::new(format!("cannot draw the report: {cause}"));
    let work = move || _ = sender.send(draw_run(&run, records));
    std::thread::Builder::new().spawn(work).map_err(|cause| failed(&cause))?;
    while !interrupt.load(Ordering::Relaxed) {
        match receiver.recv_timeout(INTERRUPT_POLL) {
            Ok(drawing) => return publish(folder, drawing?),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(failed(&"its thread stopped early")),
        }
    }
    Err(Error::interrupted(format!(
        "Interrupted.\nDraw the report with: unolab report {}",
        path_word(&folder.path)
    )))
}

pub(super) fn publish_design(folder: &mut Folder<DesignSpec>, progress: &Progress) -> Result<Answer> {
    let drawing = draw_design(&folder.path, &folder.manifest, progress)?;
    publish(folder, drawing)
}

fn publish<S: Spec>(folder: &mut Folder<S>, drawing: Drawing) -> Result<Answer> {
    folder.publish(&drawing.files)?;
    let closing =
        format!("Seed {}. Results and report.html are in {}", folder.manifest.seed, path_word(&folder.path));
    Ok(Answer {
        path: folder.path.clone(),
        summary: drawing.summary,
        warnings: drawing.warnings,
        remarks: folder.remarks().iter().map(|remark| printable(remark)).collect(),
        closing: printable(&closing),
        played: None,
    })
}
