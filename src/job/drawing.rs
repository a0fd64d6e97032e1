//! Makes a study's tables, charts and report from what is stored.

use super::{Answer, Monitor};
use crate::error::{Error, Result, printable, refuse};
use crate::input::path_word;
use crate::output::Report;
use crate::sim::{Settings, Totals};
use crate::store::{self, Document, Folder, Manifest, Opening, Run, Spec, Stored};
use crate::study::design::{DesignSpec, Progress};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const INTERRUPT_POLL: Duration = Duration::from_millis(20);

/// Draws the results of a folder, and changes nothing in it.
pub fn draw(folder: &Path, monitor: &Monitor) -> Result<Answer> {
    let document = Document::in_folder(folder)?;
    let answer = match document.is_design() {
        true => {
            Stored::read(&document).and_then(|it| draw_design(folder, &it.manifest, &it.progress, monitor))
        }
        false => answer_of(&Run::read(&document)?, None, monitor.is_quiet),
    };
    Ok(Answer { path: folder.to_owned(), ..answer? })
}

/// Writes them again.
pub(crate) fn report(path: &Path, monitor: &Monitor) -> Result<Answer> {
    let document = Document::in_folder(path)?;
    if !document.is_design() {
        return publish_run(Folder::reopen(path, &document)?, monitor);
    }
    let (mut folder, progress) = Folder::reopen(path, &document)?;
    let answer = draw_design(path, &folder.manifest, &progress, monitor)?;
    publish(&mut folder, answer).inspect(|_| monitor.tell(&folder.remarks()))
}

pub(crate) fn merge(
    shards: &[PathBuf],
    out: &Path,
    record: Option<&Path>,
    opening: Opening,
    monitor: &Monitor,
) -> Result<Answer> {
    match store::merge(shards, out, record, opening, monitor.interrupt) {
        Err(error) if error.is_interruption() => {
            Err(error.advise("The shards are unchanged. Merge them again with --force."))
        }
        merged => publish_run(merged?, monitor),
    }
}

fn publish_run((mut folder, totals): (Folder<Settings>, Totals), monitor: &Monitor) -> Result<Answer> {
    let answer = draw_run(&folder, totals, None, monitor).and_then(|answer| publish(&mut folder, answer));
    monitor.tell(&folder.remarks());
    answer
}

pub(super) fn answer_of(run: &Run, records: Option<Vec<u8>>, is_quiet: bool) -> Result<Answer> {
    Answer::of(Report::of_run(run, records)?, is_quiet)
}

pub(super) fn draw_design(
    folder: &Path,
    manifest: &Manifest<DesignSpec>,
    progress: &Progress,
    monitor: &Monitor,
) -> Result<Answer> {
    if !progress.is_complete {
        let resume = manifest.resume_command(folder);
        refuse!("the search in {} has no results yet. Go on with: {resume}", folder.display());
    }
    Answer::of(Report::of_design(manifest, progress)?, monitor.is_quiet)
}

/// `records` are those of `--only-game`. Drawing writes nothing, so it runs on a thread that Ctrl-C can leave behind.
pub(super) fn draw_run(
    folder: &Folder<Settings>,
    totals: Totals,
    records: Option<Vec<u8>>,
    &Monitor { interrupt, is_quiet, .. }: &Monitor,
) -> Result<Answer> {
    let (run, (sender, receiver)) =
        (Run { manifest: folder.manifest.clone(), progress: totals }, mpsc::channel());
    let failed = |cause: &dyn std::fmt::Display| Error::new(format!("cannot draw the report: {cause}"));
    let work = move || _ = sender.send(answer_of(&run, records, is_quiet));
    std::thread::Builder::new().spawn(work).map_err(|cause| failed(&cause))?;
    while !interrupt.load(Ordering::Relaxed) {
        match receiver.recv_timeout(INTERRUPT_POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            answer => return answer.map_err(|_| failed(&"its thread stopped early"))?,
        }
    }
    let place = path_word(&folder.path);
    Err(Error::interrupted(format!("Interrupted.\nDraw the report with: unolab report {place}")))
}

pub(super) fn publish<S: Spec>(folder: &mut Folder<S>, answer: Answer) -> Result<Answer> {
    folder.publish(&answer.files)?;
    let (seed, place) = (folder.manifest.seed, path_word(&folder.path));
    let closing = printable(&format!("Seed {seed}. Results and report.html are in {place}"));
    Ok(Answer { path: folder.path.clone(), closing, ..answer })
}
