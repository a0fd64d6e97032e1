//! How far a design study has come, and its checkpoints.

use super::search::{Job, Point, Search};
use super::trials::Stage;
use crate::error::{Error, Result};
use crate::sim::Totals;
use crate::store::DesignFolder;
use crate::study::Controls;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);

/// What a study's `tallies.json` stores.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// It forgets what it tried once the finalists are chosen.
    pub(super) search: Search,
    /// What is left of the search's round.
    pub(super) pending: Vec<Piece>,
    pub(super) rule_sets_tried: usize,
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
    pub fn stored_in(folder: &DesignFolder) -> Result<Self> {
        let read = folder.stored_progress.as_deref().map_or(Ok(Self::default()), serde_json::from_str);
        read.map_err(|cause| {
            Error::input(format!("the search in {} is damaged: {cause}", folder.path.display()))
        })
    }

    pub fn search_games(&self) -> u64 {
        self.search.games
    }

    pub fn games(&self) -> u64 {
        let staged = self.stages.iter().flatten().map(|totals| totals.deals * totals.tables.len() as u64);
        self.search.games + staged.sum::<u64>()
    }

    pub fn save(&self, folder: &mut DesignFolder) -> Result<()> {
        folder.save(serde_json::value::to_raw_value(self), self.games(), self.is_complete)
    }
}

/// Shows the progress, and saves it now and then.
pub(super) struct Tracker<'a> {
    pub progress: &'a mut Progress,
    pub controls: &'a Controls<'a>,
    folder: &'a mut DesignFolder,
    /// The games of the whole study.
    budget: u64,
    saved: Instant,
}

impl<'a> Tracker<'a> {
    pub fn new(
        progress: &'a mut Progress,
        folder: &'a mut DesignFolder,
        controls: &'a Controls<'a>,
        budget: u64,
    ) -> Self {
        Self { progress, controls, folder, budget, saved: Instant::now() }
    }

    pub fn note_progress(&mut self) -> Result<()> {
        (self.controls.progress)(self.progress.games(), self.budget);
        if self.saved.elapsed() >= CHECKPOINT_EVERY {
            self.progress.save(self.folder)?;
            self.saved = Instant::now();
        }
        Ok(())
    }
}
