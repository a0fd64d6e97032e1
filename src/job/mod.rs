//! Carries out a whole study, as the `unolab` command and the Python package do: from a request to a folder of
//! results.
//!
//! ```
//! use unolab::job::{self, Monitor, Request};
//!
//! let mut request = Request::new("compare", None)?;
//! request.flag("vary", Some("hand_size=7,5"))?;
//! let settings = job::check(&request, &Monitor::default())?;
//! assert!(settings.contains("hand_size=5"));
//! # Ok::<(), unolab::Error>(())
//! ```

mod design;
mod drawing;
mod run;

pub use crate::study::Request;
pub use drawing::{Drawing, draw};
pub(crate) use drawing::{merge, report};

use crate::error::{Error, Result, printable};
use crate::input::path_word;
use crate::sim::{Plan, Question, thread_pool};
use crate::store::{Folder, Scaffold, Spec};
use crate::study::tune::TuneJob;
use crate::study::{Controls, Study};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// How the caller follows a study, and stops it.
#[derive(Clone, Copy)]
pub struct Monitor<'a> {
    /// Once it is set, the study saves what it has and ends with an error that says how to go on.
    pub interrupt: &'a AtomicBool,
    /// Called before the first game, with notes on what the user may not have meant.
    pub ready: &'a (dyn Fn(&[String]) + Sync),
    /// Gets the games done and the games in all.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
}

impl Default for Monitor<'_> {
    fn default() -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { interrupt: &NEVER, ready: &|_| {}, progress: &|_, _| {} }
    }
}

impl<'a> Monitor<'a> {
    pub(crate) fn controls(&self, pool: &'a rayon::ThreadPool) -> Controls<'a> {
        Controls { pool, interrupt: self.interrupt, progress: self.progress }
    }

    fn remark(&self, remarks: &[String]) {
        (self.ready)(&remarks.iter().map(|remark| printable(remark)).collect::<Vec<_>>());
    }
}

/// What a study found, and where it is. Its texts are safe to show on a terminal.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Answer {
    /// The results folder, or the strategy file that `tune` wrote.
    pub path: PathBuf,
    /// The findings and tables.
    pub summary: String,
    /// What a reader must know before trusting the figures. The summary says it too.
    pub warnings: Vec<String>,
    /// What was done to the user's files besides writing the results.
    pub remarks: Vec<String>,
    /// The last words: the seed, and where the results are.
    pub closing: String,
    /// The games that this call played, at all tables, and how long they took.
    pub played: Option<(u64, Duration)>,
}

/// Refuses what [`run`] would refuse, as far as it can without writing, and gives the resolved settings as JSON.
pub fn check(request: &Request, monitor: &Monitor) -> Result<String> {
    if request.is_design()? {
        return design::check(request, monitor);
    }
    let study = Study::resolve(request)?;
    let settings = match study.manifest.settings.command {
        Question::Tune => TuneJob::of(&study, request)?.manifest().to_text(None),
        _ => Plan::of_settings(&study.manifest.settings)
            .and_then(|_| study.manifest.to_text(study.record.as_deref())),
    };
    monitor.remark(&study.remarks);
    settings
}

/// Plays the study, or what is missing of it, and writes its results.
pub fn run(request: &Request, monitor: &Monitor) -> Result<Answer> {
    if request.is_design()? {
        return design::carry_out(request, monitor);
    }
    let study = Study::resolve(request)?;
    monitor.remark(&study.remarks);
    if study.manifest.settings.command != Question::Tune {
        return run::carry_out(request, &study, monitor);
    }
    let tuned = TuneJob::of(&study, request)?.run(&monitor.controls(&thread_pool(study.threads)?))?;
    let (summary, closing) = (printable(&tuned.summary()), printable(&tuned.closing()));
    Ok(Answer { path: tuned.written.path, summary, closing, ..Answer::default() })
}

/// `--out`, or a new folder that is named after the command.
fn open<S: Spec>(study: &Study<S>, command: &str, monitor: &Monitor) -> Result<(Folder<S>, S::Progress)> {
    let mut scaffold = Scaffold::default();
    let path = study.out.clone().map_or_else(|| scaffold.new_results_folder(command, "--out"), Ok)?;
    Folder::open(&path, study.manifest.clone(), study.record.as_deref(), study.opening, monitor.interrupt)
        .inspect(|_| scaffold.keep())
}

/// The flags that go with a stored study, since that cannot name a program by itself.
fn consent_for<S: Spec>(study: &Study<S>) -> &'static str {
    let has_program = study.manifest.settings.clone().bots_mut().iter().any(|bot| bot.may_start);
    if has_program { " --allow-programs" } else { "" }
}

fn resume_advice<S: Spec>(study: &Study<S>, folder: &Folder<S>) -> String {
    let place = path_word(&folder.path);
    format!("Go on with: unolab run --resume --out {place}{}", consent_for(study))
}

fn with_checkpoint_kept(error: Error, resume: &str) -> Error {
    error.advise(format!("The last checkpoint is kept. {resume}"))
}
