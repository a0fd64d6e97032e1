//! How far a design study has come, and its checkpoints.

use super::search::{Job, Point, Search};
use super::spec::{DesignSpec, Pair, TableSize};
use super::stages::{Entrant, Stage, Trial};
use crate::bots::BotSpec;
use crate::error::Result;
use crate::sim::Totals;
use crate::store::{Folder, Portion, Spec, design_files};
use crate::study::Controls;
use serde::{Deserialize, Serialize};

/// What a study's `tallies.json` stores.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// It forgets what it tried once the finalists are chosen.
    pub(super) search: Search,
    /// What is left of the search's round.
    pub(super) pending: Vec<Piece>,
    pub rule_sets_tried: usize,
    /// In the order in which they may win.
    pub(super) finalists: Vec<Point>,
    /// By stage and table size.
    pub(super) stages: [Vec<Totals>; Stage::ALL.len()],
    pub is_complete: bool,
}

/// A part of a job, for one thread.
#[derive(Serialize, Deserialize)]
pub(super) struct Piece {
    pub job: Job,
    /// Whether its first few deals must show that its games end.
    pub is_probed: bool,
}

impl Progress {
    pub(super) fn trial(&self, spec: &DesignSpec, stage: Stage, entrants: &[Entrant]) -> Trial {
        Trial::new(spec, stage.tables(spec), &spec.tables, entrants).played(&self.stages[stage as usize])
    }

    pub fn games(&self) -> u64 {
        let staged = self.stages.iter().flatten().flat_map(|totals| &totals.tables).map(|tally| tally.deals);
        self.search.games + staged.sum::<u64>()
    }
}

impl Spec for DesignSpec {
    type Progress = Progress;

    const IS_DESIGN: bool = true;

    fn seed(&self) -> u64 {
        self.seed
    }

    fn bots_mut(&mut self) -> Vec<&mut BotSpec> {
        let mut all = Vec::new();
        for TableSize { bots, steps, panel, .. } in &mut self.tables {
            all.extend(bots.iter_mut().chain(panel));
            steps.iter_mut().for_each(|Pair { stronger, weaker }| all.extend([stronger, weaker]));
        }
        all
    }

    fn clear_incidentals(&mut self) {
        self.base.clear();
        self.rules.max_turns.is_auto &= self.topics().matches;
    }

    fn derived_files() -> Vec<String> {
        design_files()
    }

    fn check_stored(&self) -> Result<()> {
        self.check()
    }

    fn start(&self) -> Progress {
        Progress::default()
    }

    fn games_done(&self, progress: &Progress) -> u64 {
        progress.games()
    }

    fn is_complete(&self, _: Portion, progress: &Progress) -> bool {
        progress.is_complete
    }
}

/// Shows the progress, and saves it now and then.
pub(super) struct Tracker<'a> {
    pub progress: &'a mut Progress,
    pub controls: &'a Controls<'a>,
    pub folder: &'a mut Folder<DesignSpec>,
}

impl Tracker<'_> {
    pub fn note_progress(&mut self) -> Result<()> {
        (self.controls.progress)(self.progress.games(), self.folder.manifest.games);
        self.folder.save_now_and_then(self.progress)
    }
}
