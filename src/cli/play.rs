//! `run`, `compare`, `cards` and `tournament`, which differ only in their settings.

use super::console::{self, shell_word};
use super::flags::{Common, Pairs};
use super::stored::{path_word, publish, with_context};
use crate::error::{Error, Result};
use crate::input::counted;
use crate::output::thousands;
use crate::sim::{Plan, Question, Shard};
use crate::store::{Folder, Manifest, Scaffold, is_page, read_page};
use crate::study::{self, Key, Request, Study};
use std::sync::atomic::Ordering;
use std::time::Instant;

pub(super) fn run(command: Question, common: &Common, pairs: &Pairs) -> Result<()> {
    let (mut request, stored) = match &common.file {
        Some(path) if path.extension().is_some_and(|extension| extension == "json") => {
            (Request::default(), Some(Manifest::read(path)?))
        }
        Some(path) if is_page(path) => {
            let (mut request, page) = (Request::default(), read_page(path)?);
            if page.shard != Shard::WHOLE {
                request.add_flag(Key::Shard, &format!("{}/{}", page.shard.index, page.shard.count));
            }
            (request, Some(page))
        }
        Some(path) => (Request::read(path)?, None),
        None => (Request::default(), None),
    };
    pairs.iter().for_each(|(key, value)| request.add_flag(*key, value.as_deref().unwrap_or("true")));
    common.set.iter().try_for_each(|text| request.add_set_flag(text))?;
    common.vary.iter().try_for_each(|text| request.add_vary_flag(text))?;
    common.variant.iter().try_for_each(|text| request.add_variant_flag(text))?;
    let study = Study::resolve(&request, command, &command_line(command, common, pairs), stored)?;
    let quiet = request.is_on(Key::Quiet)?;
    console::remark(&study.remarks);
    if common.dry_run {
        Plan::of_settings(&study.manifest.settings)?;
        let manifest = Manifest { record: study.record, ..study.manifest };
        let json = serde_json::to_string_pretty(&manifest).map_err(|cause| Error::new(cause.to_string()))?;
        return console::print(&(json + "\n")).map(drop);
    }
    console::catch_interrupts();
    match study.manifest.settings.command {
        Question::Tune => super::tune::run(&study, &request, quiet),
        _ => play(study, quiet),
    }
}

/// The part of the command that says what is played.
fn command_line(command: Question, common: &Common, pairs: &Pairs) -> String {
    let mut words = vec!["unolab".to_owned(), command.name().to_owned()];
    words.extend(common.file.as_deref().map(path_word));
    for (key, value) in
        pairs.iter().filter(|(key, _)| !key.is_logistics() && !matches!(key, Key::Seed | Key::Record))
    {
        words.push(value.as_ref().map_or(key.flag(), |value| flag_with_value(&key.flag(), value)));
    }
    for (flag, values) in [("--set", &common.set), ("--variant", &common.variant), ("--vary", &common.vary)] {
        words.extend(values.iter().map(|value| flag_with_value(flag, value)));
    }
    words.join(" ")
}

/// A value that stood alone and began with a dash would be taken for a flag.
fn flag_with_value(flag: &str, value: &str) -> String {
    format!("{flag}{}{}", if value.starts_with('-') { "=" } else { " " }, shell_word(value))
}

fn play(study: Study, quiet: bool) -> Result<()> {
    let plan = Plan::of_settings(&study.manifest.settings)?;
    let (mut scaffold, name) = (Scaffold::default(), study.manifest.settings.command.name());
    let path = study.out.clone().map_or_else(|| scaffold.new_results_folder(name), Ok)?;
    let mut folder = with_context(|context| {
        Folder::open(&path, study.manifest, study.record.as_deref(), study.opening, context)
    })?;
    scaffold.keep();
    let (started, games_before) = (Instant::now(), games_played(&folder));
    let played =
        console::with_progress(study.threads, quiet, |controls| study::play(&plan, &mut folder, controls));
    let (seconds, games) = (started.elapsed().as_secs_f64(), games_played(&folder) - games_before);
    let records = played.clone().ok().flatten();
    let published = folder.save().and_then(|()| {
        with_context(|context| {
            if played.as_ref().is_err_and(Error::is_interruption) {
                // The first Ctrl-C asks for partial results; another gives up their report.
                context.interrupt.store(false, Ordering::Relaxed);
            }
            publish(&mut folder, records, quiet || played.is_err(), context)
        })
    });

    let (manifest, place) = (&folder.run.manifest, path_word(&path));
    let resume = format!("Go on with: unolab run --resume --out {place}");
    match (played.map(drop), published) {
        (Ok(()), Ok(())) => {
            let speed = format!(
                "{} in {seconds:.1} s, {} a second. ",
                counted(games, "game"),
                thousands((games as f64 / seconds) as u64)
            );
            console::note(format!(
                "{}Seed {}. Results and report.html are in {place}",
                if quiet { "" } else { &speed },
                manifest.seed
            ));
            Ok(())
        }
        (Err(error), Ok(())) => {
            let kept = format!(
                "Results for the first {} are in {place}, marked as partial. {resume}",
                counted(manifest.games_done, "game")
            );
            Err(match error.game() {
                _ if error.is_interruption() => Error::interrupted(format!("Interrupted. {kept}")),
                // Without the flag, the run would meet the same fault again.
                Some(game) => error.advise(format!(
                    "Repeat that game with: {}\n{kept} --on-fault forfeit",
                    manifest.reproduction(Some(game))
                )),
                None => error.advise(kept),
            })
        }
        (Ok(()), Err(error)) | (Err(_), Err(error)) => {
            Err(error.advise(format!("The last checkpoint is kept. {resume}")))
        }
    }
}

fn games_played(folder: &Folder) -> u64 {
    folder.run.totals().tables.iter().map(|tally| tally.games()).sum()
}
