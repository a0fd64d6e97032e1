//! Carries out a design study, stage by stage.

use super::progress::{Progress, Tracker};
use super::rule_sets::RuleSets;
use super::searching::{Searcher, finalist_count};
use super::stages::{Entrant, Stage, Trial};
use super::{DesignResults, DesignSpec};
use crate::error::Result;
use crate::random::Seed;
use crate::sim::{Schedule, Totals, run};
use crate::stats::Unit;
use crate::store::Folder;
use crate::study::Controls;
use std::ops::ControlFlow;

/// A study that has been found playable.
pub(crate) struct Designer<'a> {
    spec: &'a DesignSpec,
    searcher: Searcher<'a>,
}

impl<'a> Designer<'a> {
    /// Plays nothing, and refuses what cannot be played.
    pub fn new(spec: &'a DesignSpec, pool: &rayon::ThreadPool) -> Result<Self> {
        let rule_sets = RuleSets::new(spec)?;
        for stage in [Stage::Finals, Stage::Check] {
            let trial = Trial::new(spec, stage.tables(spec), &spec.tables, &rule_sets.entrants(&[])?);
            trial.plan(spec, Seed::for_play(0), 0)?;
        }
        Ok(Self { spec, searcher: Searcher::new(spec, rule_sets, pool)? })
    }

    /// On what the user may not have meant.
    pub fn remarks(&self) -> Vec<String> {
        let (spec, mut remarks) = (self.spec, self.searcher.idle_remarks());
        let deals = Stage::Finals.deals(spec, 1 + finalist_count(spec)).max(1) as f64;
        // An edge is a share of the games, whose 95% margin is nearly one over the root of their number.
        for constraint in spec.want.iter().filter(|constraint| constraint.metric.unit() == Unit::Edge) {
            let (low, high) = constraint.range(None);
            let shortfall = 1.0 / deals / ((high - low).max(1e-3) / 2.0).powi(2);
            remarks.extend((shortfall > 1.0).then(|| {
                format!(
                    "The range of `{}` is narrower than the interval that a finalist will have. To tell whether it is met takes about {} times the --games.",
                    constraint.metric.name(),
                    shortfall.ceil()
                )
            }));
        }
        if let Some(pair) = spec.tables[0].steps.first().filter(|pair| pair.stronger == pair.weaker) {
            remarks.push(format!(
                "--skill names {} twice, so every `skill_edge` is zero but for luck.",
                pair.weaker.label
            ));
        }
        remarks
    }

    /// Plays what is missing. Whatever stops it, `progress` is ready to be saved afterwards.
    pub fn play(
        &self,
        progress: &mut Progress,
        folder: &mut Folder<DesignSpec>,
        controls: &Controls,
    ) -> Result<()> {
        if progress.is_complete {
            return Ok(());
        }
        let (spec, rule_sets) = (self.spec, &self.searcher.rule_sets);
        let tracker = &mut Tracker { progress, controls, folder };
        self.play_stage(Stage::Reference, &rule_sets.entrants(&[])?, tracker)?;
        if tracker.progress.finalists.is_empty() {
            self.searcher.search(tracker)?;
        }
        let entrants = rule_sets.entrants(&tracker.progress.finalists)?;
        self.play_stage(Stage::Finals, &entrants, tracker)?;
        self.play_stage(Stage::Check, &entrants, tracker)?;
        let parts = DesignResults::new(spec, tracker.progress)?.designs[0].parts();
        if parts.len() > 1 {
            self.play_stage(Stage::Parts, &parts, tracker)?;
        }
        tracker.progress.is_complete = true;
        Ok(())
    }

    fn play_stage(&self, stage: Stage, entrants: &[Entrant], tracker: &mut Tracker) -> Result<()> {
        let (spec, tables) = (self.spec, stage.tables(self.spec));
        tracker.progress.stages[stage as usize].resize_with(spec.tables.len(), Totals::default);
        // The search has other deals than what is reported.
        let root =
            if stage == Stage::Reference { Seed::for_tuning(!spec.seed) } else { Seed::for_play(spec.seed) };
        for size in (0..spec.tables.len()).filter(|_| !tables.is_empty()) {
            let plan = Trial::new(spec, tables.clone(), &spec.tables[size..=size], entrants).plan(
                spec,
                root,
                stage as u64,
            )?;
            // Each size has its own deals, so that a mean over sizes has a simple interval.
            let first = size as u64 * spec.games;
            let deals = stage.deals(spec, entrants.len());
            let schedule =
                Schedule::whole(first + tracker.progress.stages[stage as usize][size].deals..first + deals);
            run(&plan, &schedule, tracker.controls.pool, tracker.controls.interrupt, |block| {
                if let Some(block) = block {
                    tracker.progress.stages[stage as usize][size].merge(block.totals);
                }
                tracker.note_progress().map(ControlFlow::Continue)
            })?;
        }
        Ok(())
    }
}
