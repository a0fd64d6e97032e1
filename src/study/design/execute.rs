//! Carries out a design study, stage by stage.

use super::DesignSpec;
use super::outcome::{Finals, parts_entrants};
use super::progress::{Progress, Tracker};
use super::rule_sets::RuleSets;
use super::searching::{Searcher, finalist_count};
use super::trials::{Stage, Trial};
use crate::error::Result;
use crate::random::Seed;
use crate::rules::Options;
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
        for table_size in &spec.tables {
            let table_kinds = [Stage::Finals, Stage::Check].map(|stage| stage.table_kinds(spec)).concat();
            Trial::new(table_size, &table_kinds, std::slice::from_ref(&spec.rules))?
                .plan(table_size, Seed::for_play(0))?;
        }
        Ok(Self { spec, searcher: Searcher::new(spec, rule_sets, pool)? })
    }

    /// On what the user may not have meant.
    pub fn remarks(&self) -> Vec<String> {
        let (spec, mut remarks) = (self.spec, self.searcher.idle_remarks());
        let tables = spec.tables.len() * (1 + finalist_count(spec)) * Stage::Finals.table_kinds(spec).len();
        let deals = Stage::Finals.games(spec) as f64 / tables as f64;
        // An edge is a share of the games, whose 95% margin is nearly one over the root of their number.
        for wish in spec.want.iter().filter(|wish| wish.metric.unit() == Unit::Edge) {
            let (low, high) = wish.range(None);
            let shortfall = 1.0 / deals / ((high - low).max(1e-3) / 2.0).powi(2);
            remarks.extend((shortfall > 1.0).then(|| {
                format!(
                    "The range of `{}` is narrower than the interval that a finalist will have. To tell whether it is met takes about {} times the --games.",
                    wish.metric.name(),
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
        let start = std::slice::from_ref(&spec.rules);
        self.play_stage(Stage::Reference, start, tracker)?;
        if tracker.progress.finalists.is_empty() {
            self.searcher.search(tracker)?;
        }
        let finalists = tracker.progress.finalists.iter().map(|point| rule_sets.options(point));
        let entrants = [start, &finalists.collect::<Result<Vec<_>>>()?].concat();
        self.play_stage(Stage::Finals, &entrants, tracker)?;
        self.play_stage(Stage::Check, &entrants, tracker)?;
        let leader = Finals::new(spec, tracker.progress, rule_sets)?.designs.remove(0).point;
        let parts: Vec<Options> = parts_entrants(rule_sets, &leader).into_iter().flatten().collect();
        if parts.len() > 1 {
            self.play_stage(Stage::Parts, &parts, tracker)?;
        }
        tracker.progress.is_complete = true;
        Ok(())
    }

    fn play_stage(&self, stage: Stage, entrants: &[Options], tracker: &mut Tracker) -> Result<()> {
        let (spec, table_kinds) = (self.spec, stage.table_kinds(self.spec));
        tracker.progress.stages[stage as usize].resize_with(spec.tables.len(), Totals::default);
        // The search has other deals than what is reported.
        let root =
            if stage == Stage::Reference { Seed::for_tuning(!spec.seed) } else { Seed::for_play(spec.seed) };
        for (size, table_size) in spec.tables.iter().enumerate().filter(|_| !table_kinds.is_empty()) {
            let trial = Trial::new(table_size, &table_kinds, entrants)?;
            let mut plan = trial.plan(table_size, root)?.apart(stage as u64);
            (plan.all_stats, plan.topics) = (true, spec.topics());
            // Each size has its own deals, so that a mean over sizes has a simple interval.
            let first = size as u64 * spec.games;
            let deals = stage.games(spec) / (spec.tables.len() * trial.tables()) as u64;
            let schedule =
                Schedule::whole(first + tracker.progress.stages[stage as usize][size].deals..first + deals);
            run(&plan, &schedule, tracker.controls.pool, tracker.controls.interrupt, |block| {
                block
                    .into_iter()
                    .for_each(|it| tracker.progress.stages[stage as usize][size].merge(it.totals));
                tracker.note_progress().map(ControlFlow::Continue)
            })?;
        }
        Ok(())
    }
}
