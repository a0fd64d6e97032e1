//! A study that needs no file, clock or thread, as in a browser.

use super::Answer;
use super::drawing::answer_of;
use crate::error::{Result, refuse};
use crate::sim::{Plan, Shard};
use crate::store::{Run, Spec};
use crate::study::{DESIGN, Request, Study, play_here};

/// A `run`, `compare`, `cards` or `tournament` that is played a slice at a time, on the caller's thread.
pub struct Experiment {
    run: Run,
    plan: Plan,
}

impl Experiment {
    /// Reads the text of an experiment file. Its `out`, `record`, `per_game` and `threads` have no effect.
    pub fn from_text(text: &str) -> Result<Self> {
        let request = Request::from_text(text, "the experiment")?;
        if ["tune", DESIGN].contains(&request.command()) {
            refuse!("`{}` keeps its work on disk; carry it out with `job::run`", request.command());
        }
        let manifest = Study::resolve(&request)?.manifest;
        if manifest.shard != Shard::WHOLE || manifest.settings.only_game.is_some() {
            refuse!("an experiment is played whole; leave out `shard` and `only_game`");
        }
        let (plan, progress) = (Plan::of_settings(&manifest.settings)?, manifest.settings.start());
        Ok(Self { run: Run { manifest, progress }, plan })
    }

    /// Plays up to this many further deals, and returns whether the study is complete.
    pub fn play(&mut self, deals: u64) -> Result<bool> {
        let Run { manifest, progress } = &mut self.run;
        let end = progress.deals.saturating_add(deals).min(manifest.deals());
        let stopped = play_here(&self.plan, &manifest.settings, progress, end);
        manifest.follow(progress);
        manifest.complete |= stopped?;
        Ok(manifest.complete)
    }

    /// The summary, tables, charts and `report.html` of the games so far.
    pub fn answer(&self) -> Result<Answer> {
        answer_of(&self.run, None, false)
    }
}
