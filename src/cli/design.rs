//! `design`, and `report` on its folder.

use super::console::{self, path_word};
use crate::error::{Error, Result, refuse};
use crate::input::counted;
use crate::output::DesignReport;
use crate::sim::thread_pool;
use crate::store::{DesignFolder, DesignManifest, Scaffold, is_page, resume_command};
use crate::study::design::{Brief, DesignStudy, Designer, Outcome, Progress};
use crate::study::{Key, Request};
use std::path::Path;
use std::time::Instant;

/// The study that a `run.json` or a report holds, if it is a design study.
pub(super) fn stored_in(path: &Path) -> Result<Option<DesignManifest>> {
    let Some(mut manifest) = DesignManifest::read(path)? else { return Ok(None) };
    if is_page(path) {
        let brief = Brief::of_json(&manifest.settings)?;
        if let Some(reason) = manifest.why_no_page_repeats_it(&brief.bots()) {
            refuse!("{} cannot be played again from the page alone: {reason}", path.display());
        }
        manifest.settings = brief.to_json_without_paths();
    }
    Ok(Some(manifest))
}

pub(super) fn run(
    request: &Request,
    command_line: &str,
    stored: Option<DesignManifest>,
    dry_run: bool,
) -> Result<()> {
    let DesignStudy { brief, manifest, out, opening, threads, remarks } =
        DesignStudy::resolve(request, command_line, stored)?;
    let pool = thread_pool(threads)?;
    let (designer, quiet) = (Designer::new(&brief, &pool)?, request.is_on(Key::Quiet)?);
    console::remark(&[remarks, designer.remarks()].concat());
    if dry_run {
        let json = manifest.to_text().map_err(|cause| Error::new(cause.to_string()))?;
        return console::print(&(String::from_utf8_lossy(&json) + "\n")).map(drop);
    }
    console::catch_interrupts();
    let mut scaffold = Scaffold::default();
    let path = out.map_or_else(|| scaffold.new_results_folder("design"), Ok)?;
    let mut folder =
        DesignFolder::open(&path, manifest, opening, &|stored| Ok(Brief::of_json(stored)?.to_json()))?;
    scaffold.keep();
    let mut progress = Progress::stored_in(&folder)?;
    let (started, games_before) = (Instant::now(), progress.games());
    let played =
        console::with_progress(&pool, quiet, |controls| designer.play(&mut progress, &mut folder, controls));
    let (place, resume) = (path_word(&path), format!("Go on with: {}", resume_command(&path)));
    progress
        .save(&mut folder)
        .map_err(|error| error.advise(format!("The last checkpoint is kept. {resume}")))?;
    let kept = format!(
        "The first {} of the search are kept in {place}. {resume}",
        counted(progress.games(), "game")
    );
    played.map_err(|error| match error.is_interruption() {
        true => Error::interrupted(format!("Interrupted. {kept}")),
        false => error.advise(kept),
    })?;

    let speed = format!(
        "{} in {:.1} s. ",
        counted(progress.games() - games_before, "game"),
        started.elapsed().as_secs_f64()
    );
    publish(&brief, &progress, &mut folder, quiet)?;
    console::note(format!(
        "{}Seed {}. Results and report.html are in {place}",
        if quiet { "" } else { &speed },
        brief.seed
    ));
    Ok(())
}

pub(super) fn report(path: &Path, manifest: DesignManifest, quiet: bool) -> Result<()> {
    let mut folder = DesignFolder::reopen(path, manifest)?;
    let (brief, progress) = (Brief::of_json(&folder.manifest.settings)?, Progress::stored_in(&folder)?);
    if !progress.is_complete {
        refuse!("the search in {} has no results yet. Go on with: {}", path.display(), resume_command(path));
    }
    publish(&brief, &progress, &mut folder, quiet)
}

/// Writes the files first, so that a closed pipe loses none of them.
fn publish(brief: &Brief, progress: &Progress, folder: &mut DesignFolder, quiet: bool) -> Result<()> {
    let (outcome, manifest) = (Outcome::new(brief, progress)?, folder.manifest.clone());
    let report = DesignReport::new(&outcome, &manifest);
    folder.publish(&report.files()?)?;
    if !quiet {
        return console::print(&report.summary()).map(drop);
    }
    // The summary says so otherwise.
    if !outcome.has_winner() {
        console::note("warning: no design was found that meets every wish; nearest.toml has the nearest");
    }
    Ok(())
}
