//! Puts a spec to the search as metrics and objectives, and plays the games that the search asks for.

use super::progress::{Piece, Progress, Tracker};
use super::rule_sets::RuleSets;
use super::search::{self, Evidence, Job, Metric, Objective, Point, Problem, Search};
use super::trials::{Stage, TableKind, Trial};
use super::{DesignSpec, Quantity};
use crate::error::Result;
use crate::input::limits;
use crate::random::Seed;
use crate::sim::Totals;
use crate::stats::Topics;
use crate::study::parallel::in_parallel_until_failure;
use crate::study::{Controls, highest_first};
use std::sync::atomic::{AtomicU64, Ordering};

/// The search's games come in about so many pieces, each for one thread.
const PIECES: u64 = 1000;
const PIECE_DEALS: (u64, u64) = (100, 4000);
/// Pieces for each thread, between two chances for a checkpoint.
const PIECES_AT_ONCE: usize = 256;
/// A game that never ends costs as much as hundreds of others, so a new rule set first plays only these.
const PROBING_DEALS: u64 = 8;
/// The tables of one size in the search: the main one and the first step.
const TABLE_KINDS: [TableKind; 2] = [TableKind::Main, TableKind::FirstStep];

pub(super) struct Searcher<'a> {
    spec: &'a DesignSpec,
    pub rule_sets: RuleSets<'a>,
    /// The points of the first round.
    opening: Vec<Point>,
    /// What it measures at each table size. Its metrics go by size, then by these.
    sought: Vec<Quantity>,
    topics: Topics,
}

/// What a piece showed, by metric.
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
        let opening = search::opening(&rule_sets.space, &rule_sets, games, spec.seed, pool);
        if opening.is_empty() {
            return Err(rule_sets.none_playable());
        }
        let sought = spec.quantities().into_iter().filter(|&it| it != Quantity::Changes).collect();
        Ok(Self { spec, rule_sets, opening, sought, topics: spec.topics() })
    }

    /// A sentence for each option that has no effect.
    pub fn idle_remarks(&self) -> Vec<String> {
        self.rule_sets.idle_remarks(&self.opening)
    }

    fn metric(&self, size: usize, quantity: Quantity, reference: &Totals) -> Result<Metric> {
        let (spec, kind, scale) = (self.spec, TableKind::of(quantity), quantity.scale());
        let start = Trial::new(
            &spec.tables[size],
            &Stage::Reference.table_kinds(spec),
            std::slice::from_ref(&spec.rules),
        )?;
        let base = start.value(reference, 0, kind, quantity).value;
        let ranges = spec.want.iter().filter(|wish| wish.metric == quantity).map(|wish| wish.range(base));
        let (low, high) =
            ranges.fold((f64::NEG_INFINITY, f64::INFINITY), |all, it| (all.0.max(it.0), all.1.min(it.1)));
        // A figure that sits right on a bound meets it, which the model must not take for a toss-up.
        let (least, most) = quantity.extent();
        let slack = if quantity.is_whole() { 0.5 } else { 0.0 };
        let low = if low <= least { f64::NEG_INFINITY } else { (low - slack).min(most - 1e-4) };
        let high = if high >= most { f64::INFINITY } else { (high + slack).max(least + 1e-4) };
        Ok(Metric {
            table: size * TABLE_KINDS.len() + kind as usize,
            scale,
            low: scale.of(low),
            high: scale.of(high),
        })
    }

    /// Plays the rounds that are left, and chooses the finalists.
    pub fn search(&self, tracker: &mut Tracker) -> Result<()> {
        let (spec, controls, mut metrics) = (self.spec, tracker.controls, Vec::new());
        for (size, reference) in tracker.progress.stages[Stage::Reference as usize].iter().enumerate() {
            for &quantity in &self.sought {
                metrics.push(self.metric(size, quantity, reference)?);
            }
        }
        let objectives = spec.goals.iter().map(|goal| Objective {
            sign: goal.sign(),
            metrics: (0..metrics.len()).filter(|&metric| self.quantity_of(metric) == goal.metric).collect(),
        });
        let problem = Problem {
            space: &self.rule_sets.space,
            judge: &self.rule_sets,
            opening: &self.opening,
            objectives: objectives.collect(),
            metrics,
            games: search_games(spec),
            seed: spec.seed,
            pool: controls.pool,
        };
        loop {
            while !tracker.progress.pending.is_empty() {
                self.play_some_pieces(&problem, tracker)?;
            }
            let Some(jobs) = tracker.progress.search.next_round(&problem) else { break };
            tracker.progress.pending = self.pieces(&jobs, &tracker.progress.search);
        }
        let progress = &mut *tracker.progress;
        progress.finalists = progress.search.finalists(&problem, finalist_count(spec));
        progress.rule_sets_tried = std::mem::take(&mut progress.search.tried).len();
        Ok(())
    }

    fn quantity_of(&self, metric: usize) -> Quantity {
        self.sought[metric % self.sought.len()]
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
        highest_first(pieces, |piece| (piece.job.deals.end - piece.job.deals.start) as f64)
    }

    /// Sums of floats depend on their order, so the pieces count in theirs, and only up to the first that failed.
    fn play_some_pieces(&self, problem: &Problem, tracker: &mut Tracker) -> Result<()> {
        let (controls, progress) = (tracker.controls, &*tracker.progress);
        let count = progress.pending.len().min(PIECES_AT_ONCE * controls.pool.current_num_threads());
        let games = AtomicU64::new(progress.games());
        let (played, failure) = in_parallel_until_failure(controls.pool, count, &|index| {
            let piece = &progress.pending[index];
            let played =
                self.play_piece(piece, &progress.search.tried[piece.job.tried].point, problem, controls)?;
            (controls.progress)(
                games.fetch_add(played.games, Ordering::Relaxed) + played.games,
                self.spec.games,
            );
            Ok(played)
        });
        let Progress { search, pending, .. } = &mut *tracker.progress;
        for (piece, played) in pending.drain(..played.len()).zip(played) {
            search.games += played.games;
            let known = &mut search.tried[piece.job.tried].evidence;
            known.iter_mut().zip(played.evidence).for_each(|(known, more)| known.add(more));
        }
        failure.map_or_else(|| tracker.note_progress(), Err)
    }

    fn play_piece(
        &self,
        piece: &Piece,
        point: &Point,
        problem: &Problem,
        controls: &Controls,
    ) -> Result<Played> {
        let Job { table, ref deals, .. } = piece.job;
        let (table_size, kind) =
            (&self.spec.tables[table / TABLE_KINDS.len()], TABLE_KINDS[table % TABLE_KINDS.len()]);
        let trial = Trial::new(table_size, &[kind], &[self.rule_sets.options(point)?])?;
        let key = (piece.job.tried * self.spec.tables.len() * TABLE_KINDS.len() + table) as u64;
        let mut plan = trial.plan(table_size, Seed::for_tuning(self.spec.seed))?.apart(key);
        (plan.all_stats, plan.topics) = (!self.sought.iter().all(|it| it.is_outcome()), self.topics);
        let probed = if piece.is_probed { deals.start + PROBING_DEALS } else { deals.end };
        let mut totals = plan.block_unless(controls.interrupt, deals.start..probed)?.totals;
        if probed < deals.end && 4 * totals.tables[0].won_games() > PROBING_DEALS {
            totals.merge(plan.block_unless(controls.interrupt, probed..deals.end)?.totals);
        }
        let evidence = problem.metrics.iter().enumerate().map(|(index, metric)| {
            let estimate =
                (metric.table == table).then(|| trial.value(&totals, 0, kind, self.quantity_of(index)));
            let evidence =
                estimate.and_then(|it| Some(Evidence::new(it.value?, it.interval, it.games, metric.scale)));
            evidence.unwrap_or_default()
        });
        Ok(Played { games: totals.deals, evidence: evidence.collect() })
    }
}
