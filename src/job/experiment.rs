//! A study that needs no file, clock or thread, as in a browser.

use super::Answer;
use super::drawing::answer_of;
use crate::error::{Error, Result, refuse};
use crate::sim::{Plan, Shard, Totals};
use crate::store::{Run, Spec};
use crate::study::{DESIGN, Request, Study, play_here};
use std::ops::Range;

/// A `run`, `compare`, `cards` or `tournament` that is played a slice at a time, on the caller's thread.
pub struct Experiment {
    run: Run,
    plan: Plan,
}

impl Experiment {
    /// Reads the text of an experiment file. Its `out`, `record`, `per_game` and `threads` have no effect.
    pub fn from_text(text: &str) -> Result<Self> {
        Self::new(&Request::from_text(text, "the experiment")?)
    }

    /// The same for any request.
    pub fn new(request: &Request) -> Result<Self> {
        if ["tune", DESIGN].contains(&request.command()) {
            refuse!("`{}` keeps its work on disk; carry it out with `job::run`", request.command());
        }
        let manifest = Study::resolve(request)?.manifest;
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

    /// The deals of the whole study, unless it stops early.
    pub fn deals(&self) -> u64 {
        self.run.manifest.deals()
    }

    /// Plays these deals for another copy of the experiment, which takes the text with [`Self::add`].
    pub fn play_apart(&self, deals: Range<u64>) -> Result<String> {
        let (mut totals, settings) =
            (Totals { deals: deals.start, ..Totals::default() }, &self.run.manifest.settings);
        if settings.stop.is_some() {
            refuse!(
                "`precision` and `sprt` must see all games, which no part of a study does; give `games` instead"
            );
        }
        play_here(&self.plan, settings, &mut totals, deals.end.min(self.deals()))?;
        totals.deals -= deals.start;
        serde_json::to_string(&(deals.start, totals)).map_err(|cause| Error::new(cause.to_string()))
    }

    /// Adds the part that follows the deals so far.
    pub fn add(&mut self, part: &str) -> Result<()> {
        let Run { manifest, progress } = &mut self.run;
        let (start, totals): (u64, Totals) =
            serde_json::from_str(part).map_err(|cause| Error::input(cause.to_string()))?;
        if start != progress.deals {
            refuse!(
                "the part begins at deal {start}, but the next one is {}; add the parts in order",
                progress.deals
            );
        }
        progress.merge(totals);
        manifest.follow(progress);
        Ok(())
    }

    /// The summary, tables, charts and `report.html` of the games so far.
    pub fn answer(&self) -> Result<Answer> {
        answer_of(&self.run, None, false)
    }
}
