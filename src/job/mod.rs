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

mod answer;
mod design;
mod drawing;
mod folder;
mod monitor;
mod run;

pub use crate::study::Request;
pub use answer::Answer;
pub use drawing::{Drawing, draw};
pub(crate) use drawing::{merge, report};
pub use monitor::Monitor;

use crate::error::{Result, printable};
use crate::sim::{Plan, Question, thread_pool};
use crate::study::Study;
use crate::study::tune::TuneJob;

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
