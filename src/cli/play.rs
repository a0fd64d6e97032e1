//! `run`, `compare`, `cards` and `tournament`, which differ only in their settings, and the way to `design`.

use super::console::{self, path_word, shell_word};
use super::flags::{Common, DesignFlags, Pairs};
use super::stored::{context, publish};
use crate::error::{Error, Result, refuse};
use crate::input::counted;
use crate::output::thousands;
use crate::sim::{Plan, Question, Shard, thread_pool};
use crate::store::{DesignManifest, Folder, Manifest, Scaffold, is_page, read_page};
use crate::study::tune::TuneJob;
use crate::study::{self, Key, Request, Study};
use std::sync::atomic::Ordering;
use std::time::Instant;

/// The study in a `run.json` or a report.
enum Stored {
    Run(Box<Manifest>),
    Design(Box<DesignManifest>),
}

/// What the file and the flags ask for.
fn read_request(common: &Common, pairs: &Pairs) -> Result<(Request, Option<Stored>)> {
    let (mut request, mut stored) = (Request::default(), None);
    match &common.file {
        Some(path) if is_page(path) || path.extension().is_some_and(|extension| extension == "json") => {
            stored = Some(match super::design::stored_in(path)? {
                Some(design) => Stored::Design(design.into()),
                None if is_page(path) => {
                    let page = read_page(path)?;
                    if page.shard != Shard::WHOLE {
                        request.add_flag(Key::Shard, &format!("{}/{}", page.shard.index, page.shard.count));
                    }
                    Stored::Run(page.into())
                }
                None => Stored::Run(Manifest::read(path)?.into()),
            });
        }
        Some(path) => request = Request::read(path)?,
        None => {}
    }
    pairs.iter().for_each(|(key, value)| request.add_flag(*key, value.as_deref().unwrap_or("true")));
    common.set.iter().try_for_each(|text| request.add_set_flag(text))?;
    common.vary.iter().try_for_each(|text| request.add_vary_flag(text))?;
    common.variant.iter().try_for_each(|text| request.add_variant_flag(text))?;
    Ok((request, stored))
}

pub(super) fn design(flags: &DesignFlags) -> Result<()> {
    let (common, pairs) = (&flags.common, flags.pairs());
    let (mut request, stored) = read_request(common, &pairs)?;
    let mut words = vec![command_line("design", common, &pairs)];
    for want in &flags.want {
        request.add_want_flag(want)?;
        words.push(flag_with_value("--want", want));
    }
    for (maximize, metric) in &flags.goals.0 {
        request.add_goal_flag(*maximize, metric);
        words.push(flag_with_value(if *maximize { "--maximize" } else { "--minimize" }, metric));
    }
    let stored = match stored {
        Some(Stored::Run(_)) => {
            refuse!("that file is from another kind of study; repeat it with `unolab run`")
        }
        Some(Stored::Design(manifest)) => Some(*manifest),
        None => None,
    };
    super::design::run(&request, &words.join(" "), stored, common.dry_run)
}

/// Whether it only says to go on in a folder, and that holds a design study.
fn resumes_a_design(request: &Request) -> Result<bool> {
    match request.get(Key::Out) {
        Some(out) if request.is_on(Key::Resume)? && !request.names_a_study() => {
            Ok(DesignManifest::in_folder(&out.path()?)?.is_some())
        }
        _ => Ok(false),
    }
}

pub(super) fn run(command: Question, common: &Common, pairs: &Pairs) -> Result<()> {
    let ((request, stored), command_line) =
        (read_request(common, pairs)?, command_line(command.name(), common, pairs));
    let design = |stored| super::design::run(&request, &command_line, stored, common.dry_run);
    let stored = match stored {
        Some(Stored::Design(manifest)) => return design(Some(*manifest)),
        Some(Stored::Run(manifest)) => Some(*manifest),
        None if command == Question::Run && (request.is_for_design() || resumes_a_design(&request)?) => {
            return design(None);
        }
        None => None,
    };
    let study = Study::resolve(&request, command, &command_line, stored)?;
    let quiet = request.is_on(Key::Quiet)?;
    console::remark(&study.remarks);
    if common.dry_run {
        Plan::of_settings(&study.manifest.settings)?;
        let manifest = match study.manifest.settings.command {
            Question::Tune => TuneJob::of(&study, &request)?.manifest().clone(),
            _ => Manifest { record: study.record, ..study.manifest },
        };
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
fn command_line(command: &str, common: &Common, pairs: &Pairs) -> String {
    let mut words = vec!["unolab".to_owned(), command.to_owned()];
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
    let mut folder = Folder::open(&path, study.manifest, study.record.as_deref(), study.opening, &context())?;
    scaffold.keep();
    let (started, games_before) = (Instant::now(), games_played(&folder));
    let played = thread_pool(study.threads).and_then(|pool| {
        console::with_progress(&pool, quiet, |controls| study::play(&plan, &mut folder, controls))
    });
    let (seconds, games) = (started.elapsed().as_secs_f64(), games_played(&folder) - games_before);
    let records = played.clone().ok().flatten();
    let published = folder.save().and_then(|()| {
        if played.as_ref().is_err_and(Error::is_interruption) {
            // The first Ctrl-C asks for partial results; another gives up their report.
            console::interrupt().store(false, Ordering::Relaxed);
        }
        publish(&mut folder, records, quiet || played.is_err())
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
