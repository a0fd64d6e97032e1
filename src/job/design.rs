//! `design`.

use super::drawing::publish_design;
use super::folder::{open, resume_advice, with_checkpoint_kept};
use super::{Answer, Monitor, Request};
use crate::error::{Error, Result};
use crate::input::{counted, path_word};
use crate::sim::thread_pool;
use crate::study::Study;
use crate::study::design::{DesignSpec, Designer};
use std::time::Instant;

fn designer<'a>(
    study: &'a Study<DesignSpec>,
    pool: &rayon::ThreadPool,
    monitor: &Monitor,
) -> Result<Designer<'a>> {
    let designer = Designer::new(&study.manifest.settings, pool)?;
    monitor.remark(&[study.remarks.clone(), designer.remarks()].concat());
    Ok(designer)
}

pub(super) fn check(request: &Request, monitor: &Monitor) -> Result<String> {
    let study = Study::of_design(request)?;
    designer(&study, &thread_pool(study.threads)?, monitor)?;
    study.manifest.to_text(None)
}

pub(super) fn carry_out(request: &Request, monitor: &Monitor) -> Result<Answer> {
    let study = Study::of_design(request)?;
    let pool = thread_pool(study.threads)?;
    let designer = designer(&study, &pool, monitor)?;
    let (mut folder, mut progress) = open(&study, "design", monitor)?;
    let (started, games_before) = (Instant::now(), progress.games());
    let played = designer.play(&mut progress, &mut folder, &monitor.controls(&pool));
    let (speed, resume) = (
        (progress.games() - games_before, started.elapsed()),
        resume_advice(&folder.path, study.manifest.settings.bots()),
    );
    folder.save(&progress).map_err(|error| with_checkpoint_kept(error, &resume))?;
    let (games, place) = (counted(progress.games(), "game"), path_word(&folder.path));
    let kept = format!("The first {games} of the search are kept in {place}. {resume}");
    played.map_err(|error| match error.is_interruption() {
        true => Error::interrupted(format!("Interrupted. {kept}")),
        false => error.advise(kept),
    })?;
    Ok(Answer { played: Some(speed), ..publish_design(&mut folder, &progress)? })
}
