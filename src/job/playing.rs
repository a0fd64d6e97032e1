//! From a request to its results.

use super::drawing::{draw_design, draw_run, publish};
use super::{Answer, Monitor};
use crate::bots::{consent_for, has_function};
use crate::error::{Error, Result, printable};
use crate::input::{counted, path_word};
use crate::sim::{Plan, Question, Totals, thread_pool};
use crate::store::{Folder, Scaffold, Spec, manifest_in};
use crate::study::design::Designer;
use crate::study::tune::TuneJob;
use crate::study::{DESIGN, Request, Study, play};
use std::sync::atomic::Ordering;
use std::time::Instant;

/// Refuses what [`run`] would refuse, as far as it can without writing, and gives the resolved settings as JSON.
pub fn check(request: &Request, monitor: &Monitor) -> Result<String> {
    if request.command() == DESIGN {
        let study = Study::of_design(request)?;
        let designer = Designer::new(&study.manifest.settings, &thread_pool(study.threads)?)?;
        monitor.tell(&[study.remarks.clone(), designer.remarks()].concat());
        return study.manifest.to_text(None);
    }
    let study = Study::resolve(request)?;
    monitor.tell(&study.remarks);
    match study.manifest.settings.command {
        Question::Tune => TuneJob::of(&study, request)?.manifest().to_text(None),
        _ => Plan::of_settings(&study.manifest.settings).and(study.manifest.to_text(study.record.as_deref())),
    }
}

/// Plays the study, or what is missing of it, and writes its results.
pub fn run(request: &Request, monitor: &Monitor) -> Result<Answer> {
    if request.command() == DESIGN {
        return search(request, monitor);
    }
    let study = Study::resolve(request)?;
    monitor.tell(&study.remarks);
    if study.manifest.settings.command != Question::Tune {
        return play_games(request, &study, monitor);
    }
    let tuned = TuneJob::of(&study, request)?.run(&monitor.controls(&thread_pool(study.threads)?))?;
    let answer = Answer::new(monitor.is_quiet, || tuned.summary(), &tuned.warnings());
    let closing = printable(&tuned.closing());
    Ok(Answer { closing, path: tuned.written.path, confirmations: tuned.confirmations, ..answer })
}

/// `run`, `compare`, `cards` and `tournament`, which differ only in their settings.
fn play_games(request: &Request, study: &Study, monitor: &Monitor) -> Result<Answer> {
    let (settings, pool) = (&study.manifest.settings, thread_pool(study.threads)?);
    let (plan, games) =
        (Plan::of_settings(settings)?, |it: &Totals| it.tables.iter().map(|it| it.games()).sum::<u64>());
    monitor.tell(&plan.remarks());
    in_folder(study, request.command(), monitor, |folder, mut totals, resume| {
        let (started, games_before) = (Instant::now(), games(&totals));
        let played = play(&plan, folder, &mut totals, &monitor.controls(&pool));
        let speed = (games(&totals) - games_before, started.elapsed());
        let published = folder.save(&totals).and_then(|()| {
            if played.as_ref().is_err_and(Error::is_interruption) {
                // The first Ctrl-C asks for partial results; another gives up their report.
                monitor.interrupt.store(false, Ordering::Relaxed);
            }
            let answer = draw_run(folder, totals, played.clone().ok().flatten(), monitor)?;
            publish(folder, answer)
        });
        let answer = published.map_err(|error| error.advise(format!("{CHECKPOINT_KEPT} {resume}")))?;
        let Err(error) = played else { return Ok(Answer { played: Some(speed), ..answer }) };
        let (games, place) = (counted(folder.manifest.games_done, "game"), path_word(&folder.path));
        let kept = format!("Results for the first {games} are in {place}, marked as partial. {resume}");
        let Some(game) = error.game().filter(|_| !error.is_interruption()) else {
            return Err(stopped(error, kept));
        };
        if has_function(settings.bots()) {
            return Err(error.advise(format!("Repeat that game with only_game={game}.\n{kept}")));
        }
        // A stored command has lost its folders.
        let repeat = if request.names_a_study() && !request.allows_programs {
            study.manifest.reproduction(Some(game))
        } else {
            let (file, consent) = (path_word(&manifest_in(&folder.path)), consent_for(settings.bots()));
            format!("unolab run {file}{consent} --only-game {game}")
        };
        // Without the flag, the run would meet the same fault again.
        Err(error.advise(format!("Repeat that game with: {repeat}\n{kept} --on-fault forfeit")))
    })
}

fn search(request: &Request, monitor: &Monitor) -> Result<Answer> {
    let study = Study::of_design(request)?;
    let pool = thread_pool(study.threads)?;
    let designer = Designer::new(&study.manifest.settings, &pool)?;
    monitor.tell(&[study.remarks.clone(), designer.remarks()].concat());
    in_folder(&study, DESIGN, monitor, |folder, mut progress, resume| {
        let (started, games_before) = (Instant::now(), progress.games());
        let played = designer.play(&mut progress, folder, &monitor.controls(&pool));
        let speed = (progress.games() - games_before, started.elapsed());
        folder.save(&progress).map_err(|error| error.advise(format!("{CHECKPOINT_KEPT} {resume}")))?;
        let (games, place) = (counted(progress.games(), "game"), path_word(&folder.path));
        played.map_err(|it| {
            stopped(it, format!("The first {games} of the search are kept in {place}. {resume}"))
        })?;
        let answer = draw_design(&folder.path, &folder.manifest, &progress, monitor)?;
        publish(folder, Answer { played: Some(speed), ..answer })
    })
}

const CHECKPOINT_KEPT: &str = "The last checkpoint is kept.";

/// Works in `--out`, or in a new folder that is named after the command. `work` is told how to go on after a stop.
fn in_folder<S: Spec>(
    study: &Study<S>,
    command: &str,
    monitor: &Monitor,
    work: impl FnOnce(&mut Folder<S>, S::Progress, &str) -> Result<Answer>,
) -> Result<Answer> {
    let mut scaffold = Scaffold::default();
    let path = study.out.clone().map_or_else(|| scaffold.new_results_folder(command, "--out"), Ok)?;
    let (mut folder, progress) = Folder::open(
        &path,
        study.manifest.clone(),
        study.record.as_deref(),
        study.opening,
        monitor.interrupt,
    )?;
    let answer =
        work(&mut folder, progress, &format!("Go on with: {}", study.manifest.resume_command(&path)));
    monitor.tell(&folder.remarks());
    answer
}

fn stopped(error: Error, kept: String) -> Error {
    if error.is_interruption() {
        Error::interrupted(format!("Interrupted. {kept}"))
    } else {
        error.advise(kept)
    }
}
