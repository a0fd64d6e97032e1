//! Puts a spec to the search, and plays the games that the search asks for.

use super::progress::{Piece, Progress, Tracker};
use super::rule_sets::RuleSets;
use super::search::{self, Evidence, Job, Metric, Point, Problem, Search};
use super::sought::Sought;
use super::stages::{Stage, Trial};
use super::{DesignSpec, Quantity};
use crate::error::Result;
use crate::input::limits;
use crate::random::Seed;
use crate::study::Controls;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering};

/// The search's games come in about so many pieces, each for one thread.
const PIECES: u64 = 1000;
const PIECE_DEALS: (u64, u64) = (100, 4000);
/// Pieces for each thread, between two chances for a checkpoint.
const PIECES_AT_ONCE: usize = 256;
/// A game that never ends costs as much as hundreds of others, so a new rule set first plays only these.
const PROBING_DEALS: u64 = 8;

pub(super) struct Searcher<'a> {
    spec: &'a DesignSpec,
    pub rule_sets: RuleSets<'a>,
    /// The points of the first round.
    opening: Vec<Point>,
    /// What it measures at each table size. Its metrics go by size, then by these.
    sought: Vec<Sought>,
}

/// What a piece showed, by metric.
#[derive(Clone)]
struct Played {
    games: u64,
    evidence: Vec<Evidence>,
}

fn search_games(spec: &DesignSpec) -> u64 {
    spec.games - Stage::ALL.iter().map(|stage| stage.games(spec)).sum::<u64>()
}

/// As many as the budget can measure well. A Pareto front needs more of them.
pub(super) fn finalist_count(spec: &DesignSpec) -> usize {
    let affordable = (spec.games / spec.tables.len() as u64 / 400_000) as usize;
    if spec.goals.len() > 1 { affordable.clamp(5, limits::FINALISTS) } else { affordable.clamp(3, 6) }
}

impl<'a> Searcher<'a> {
    /// Refuses the rule sets if it finds none that can be played.
    pub fn new(spec: &'a DesignSpec, rule_sets: RuleSets<'a>, pool: &rayon::ThreadPool) -> Result<Self> {
        let games = search_games(spec) / spec.tables.len() as u64;
        let opening = pool.install(|| search::opening(&rule_sets.space, &rule_sets, games, spec.seed));
        if opening.is_empty() {
            return Err(rule_sets.none_playable());
        }
        Ok(Self { spec, rule_sets, opening, sought: Sought::all(spec) })
    }

    /// A sentence for each option that has no effect.
    pub fn idle_remarks(&self) -> Vec<String> {
        self.rule_sets.idle_remarks(&self.opening)
    }

    /// Plays the rounds that are left, and chooses the finalists.
    pub fn search(&self, tracker: &mut Tracker) -> Result<()> {
        let (spec, controls, mut metrics) = (self.spec, tracker.controls, Vec::new());
        let reference = tracker.progress.trial(spec, Stage::Reference, &self.rule_sets.entrants(&[])?);
        let starts = reference.analysis(&spec.quantities()).tables;
        for (size, start) in starts.iter().enumerate() {
            metrics.extend(self.sought.iter().map(|it| it.metric(spec, size, start)));
        }
        let objectives = spec.goals.iter().map(|goal| Sought::objective(&self.sought, goal, spec, &starts));
        let problem = Problem {
            space: &self.rule_sets.space,
            playable: &self.rule_sets,
            opening: &self.opening,
            objectives: objectives.collect(),
            metrics,
            games: search_games(spec),
            seed: spec.seed,
        };
        loop {
            while !tracker.progress.pending.is_empty() {
                self.play_some_pieces(&problem, tracker)?;
            }
            let search = &mut tracker.progress.search;
            let Some(jobs) = controls.pool.install(|| search.next_round(&problem)) else { break };
            tracker.progress.pending = self.pieces(&jobs, &tracker.progress.search);
        }
        let progress = &mut *tracker.progress;
        progress.finalists =
            controls.pool.install(|| progress.search.finalists(&problem, finalist_count(spec)));
        progress.rule_sets_tried = std::mem::take(&mut progress.search.tried).len();
        Ok(())
    }

    fn pieces(&self, jobs: &[Job], search: &Search) -> Vec<Piece> {
        let size = (self.spec.games / PIECES).clamp(PIECE_DEALS.0, PIECE_DEALS.1);
        let must_finish =
            self.spec.want.iter().any(|it| it.metric == Quantity::Finished && it.range(None).0 >= 0.9);
        let mut pieces = Vec::new();
        for job in jobs {
            let is_new = search.tried[job.tried].evidence.iter().all(|evidence| evidence.value().is_none());
            let (first, deals) = (job.deals.start, job.deals.end - job.deals.start);
            let count = deals.div_ceil(size);
            pieces.extend((0..count).map(|part| Piece {
                job: Job { deals: first + deals * part / count..first + deals * (part + 1) / count, ..*job },
                is_probed: is_new && must_finish && deals > 2 * PROBING_DEALS,
            }));
        }
        // The threads finish together if the last pieces are small.
        pieces.sort_by_key(|piece| Reverse(piece.job.deals.end - piece.job.deals.start));
        pieces
    }

    /// Sums of floats depend on their order, so the pieces count in theirs, and only up to the first that failed.
    fn play_some_pieces(&self, problem: &Problem, tracker: &mut Tracker) -> Result<()> {
        let (controls, progress) = (tracker.controls, &*tracker.progress);
        let count = progress.pending.len().min(PIECES_AT_ONCE * controls.pool.current_num_threads());
        let games = AtomicU64::new(progress.games());
        let mut results: Vec<Option<Played>> = vec![None; count];
        // A bridge begins them in their order, so that an interruption loses little.
        let pieces = progress.pending.iter().zip(&mut results).par_bridge();
        let play = |(piece, result): (&Piece, &mut Option<Played>)| {
            let point = &progress.search.tried[piece.job.tried].point;
            let played = result.insert(self.play_piece(piece, point, problem, controls)?).games;
            (controls.progress)(games.fetch_add(played, Ordering::Relaxed) + played, self.spec.games);
            Ok(())
        };
        let ended: Result<()> = controls.pool.install(|| pieces.try_for_each(play));
        let played: Vec<Played> = results.into_iter().map_while(|result| result).collect();
        let Progress { search, pending, .. } = &mut *tracker.progress;
        for (piece, played) in pending.drain(..played.len()).zip(played) {
            search.games += played.games;
            let known = &mut search.tried[piece.job.tried].evidence;
            known.iter_mut().zip(played.evidence).for_each(|(known, more)| known.add(more));
        }
        ended.and_then(|()| tracker.note_progress())
    }

    fn play_piece(
        &self,
        piece: &Piece,
        point: &Point,
        problem: &Problem,
        controls: &Controls,
    ) -> Result<Played> {
        let Job { table, ref deals, .. } = piece.job;
        let (tables, entrant) =
            (Sought::tables(self.spec), ("a design".into(), self.rule_sets.options(point)?));
        let size = table / tables.len();
        let trial = Trial::new(
            self.spec,
            tables[table % tables.len()].clone(),
            &self.spec.tables[size..=size],
            &[entrant],
        );
        let key = (piece.job.tried * self.spec.tables.len() * tables.len() + table) as u64;
        let mut plan = trial.plan(self.spec, Seed::for_tuning(self.spec.seed), key)?;
        plan.all_stats &= !self.sought.iter().all(|it| it.quantity.is_outcome());
        let probed = if piece.is_probed { deals.start + PROBING_DEALS } else { deals.end };
        let mut totals = plan.block_unless(controls.interrupt, deals.start..probed)?.totals;
        if probed < deals.end && 4 * totals.tables[0].won_games() > PROBING_DEALS {
            totals.merge(plan.block_unless(controls.interrupt, probed..deals.end)?.totals);
        }
        let (games, trial) = (totals.deals, trial.played(&[totals]));
        let measured = &trial.analysis(&self.spec.quantities()).tables[0];
        let evidence = |(index, metric): (usize, &Metric)| {
            let it = self.sought[index % self.sought.len()].figure(measured);
            let value = it.value.filter(|_| metric.table == table);
            value.map_or_else(Evidence::default, |value| {
                Evidence::new(value, it.interval, it.games, metric.scale)
            })
        };
        Ok(Played { games, evidence: problem.metrics.iter().enumerate().map(evidence).collect() })
    }
}
