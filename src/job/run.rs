//! `run`, `compare`, `cards` and `tournament`, which differ only in their settings.

use super::drawing::publish_run;
use super::folder::{open, resume_advice, with_checkpoint_kept};
use super::{Answer, Monitor, Request};
use crate::bots::consent_for;
use crate::error::{Error, Result};
use crate::input::{counted, path_word};
use crate::sim::{Plan, Totals, thread_pool};
use crate::store::manifest_in;
use crate::study::{Key, Study, play};
use std::sync::atomic::Ordering;
use std::time::Instant;

pub(super) fn carry_out(request: &Request, study: &Study, monitor: &Monitor) -> Result<Answer> {
    let (plan, pool) = (Plan::of_settings(&study.manifest.settings)?, thread_pool(study.threads)?);
    let (mut folder, mut totals) = open(study, study.manifest.settings.command.name(), monitor)?;
    let (started, games_before) = (Instant::now(), games_played(&totals));
    let played = play(&plan, &mut folder, &mut totals, &monitor.controls(&pool));
    let speed = (games_played(&totals) - games_before, started.elapsed());
    let resume = resume_advice(&folder.path, study.manifest.settings.bots());
    let published = folder.save(&totals).and_then(|()| {
        if played.as_ref().is_err_and(Error::is_interruption) {
            // The first Ctrl-C asks for partial results; another gives up their report.
            monitor.interrupt.store(false, Ordering::Relaxed);
        }
        publish_run(&mut folder, totals, played.clone().ok().flatten(), monitor.interrupt)
    });
    let answer = published.map_err(|error| with_checkpoint_kept(error, &resume))?;
    let Err(error) = played else { return Ok(Answer { played: Some(speed), ..answer }) };
    let (games, place) = (counted(folder.manifest.games_done, "game"), path_word(&folder.path));
    let kept = format!("Results for the first {games} are in {place}, marked as partial. {resume}");
    let Some(game) = error.game().filter(|_| !error.is_interruption()) else {
        return Err(if error.is_interruption() {
            Error::interrupted(format!("Interrupted. {kept}"))
        } else {
            error.advise(kept)
        });
    };
    // A stored command has lost its folders.
    let repeat = match request.names_a_study() && !request.is_on(Key::AllowPrograms)? {
        true => study.manifest.reproduction(Some(game)),
        false => format!(
            "unolab run {}{} --only-game {game}",
            path_word(&manifest_in(&folder.path)),
            consent_for(study.manifest.settings.bots())
        ),
    };
    // Without the flag, the run would meet the same fault again.
    Err(error.advise(format!("Repeat that game with: {repeat}\n{kept} --on-fault forfeit")))
}

fn games_played(totals: &Totals) -> u64 {
    totals.tables.iter().map(|tally| tally.games()).sum()
}
