//! Carries out a design study in its folder, with checkpoints.

use super::outcome::{Outcome, parts_entrants};
use super::rule_sets::RuleSets;
use super::search::{self, Evidence, Gauge, Job, Objective, Point, Problem, Search, in_parallel};
use super::trials::{Stage, Trial, Venue};
use super::{Brief, Quantity};
use crate::error::{Error, Result};
use crate::input::limits;
use crate::random::Seed;
use crate::rules::Options;
use crate::sim::{Schedule, Totals, run};
use crate::stats::{Topics, Unit};
use crate::store::DesignFolder;
use crate::study::Controls;
use serde::{Deserialize, Serialize};
use std::ops::ControlFlow;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);
/// The search's games come in about so many pieces, each for one thread.
const PIECES: u64 = 1000;
const PIECE_DEALS: (u64, u64) = (100, 4000);
/// Pieces for each thread, between two chances for a checkpoint.
const PIECES_AT_ONCE: usize = 256;
/// A game that never ends costs as much as hundreds of others, so a new rule set first plays only these.
const PROBING_DEALS: u64 = 8;
/// The tables of one size in the search: the main one and the first step.
const VENUES: [Venue; 2] = [Venue::Main, Venue::FirstStep];

/// How far a study has come. This is what its `tallies.json` stores.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// It forgets what it tried once the finalists are chosen.
    search: Search,
    /// What is left of the search's round.
    pending: Vec<Piece>,
    pub(super) rule_sets_tried: usize,
    /// In the order in which they may win.
    pub(super) finalists: Vec<Point>,
    /// By stage and table size.
    pub(super) stages: [Vec<Totals>; Stage::ALL.len()],
    pub is_complete: bool,
}

#[derive(Serialize, Deserialize)]
struct Piece {
    job: Job,
    is_probed: bool,
}

/// What a piece showed, by gauge.
struct Played {
    games: u64,
    evidence: Vec<Evidence>,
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

/// A study that has been found playable.
pub(crate) struct Designer<'a> {
    brief: &'a Brief,
    rule_sets: RuleSets<'a>,
    opening: Vec<Point>,
    /// What the search measures at each table size. Its gauges go by size, then by these.
    sought: Vec<Quantity>,
    topics: Topics,
}

/// Where the work is kept, and who watches it.
struct Bench<'a> {
    progress: &'a mut Progress,
    folder: &'a mut DesignFolder,
    controls: &'a Controls<'a>,
    budget: u64,
    saved: Instant,
}

impl Bench<'_> {
    fn note_progress(&mut self) -> Result<()> {
        (self.controls.progress)(self.progress.games(), self.budget);
        if self.saved.elapsed() >= CHECKPOINT_EVERY {
            self.progress.save(self.folder)?;
            self.saved = Instant::now();
        }
        Ok(())
    }
}

fn search_games(brief: &Brief) -> u64 {
    brief.games - Stage::ALL.iter().map(|stage| stage.games(brief)).sum::<u64>()
}

/// As many as the budget can measure well. A Pareto front needs more of them.
fn finalists(brief: &Brief) -> usize {
    let affordable = (brief.games / brief.tables.len() as u64 / 400_000) as usize;
    if brief.goals.len() > 1 { affordable.clamp(5, limits::FINALISTS) } else { affordable.clamp(3, 6) }
}

impl<'a> Designer<'a> {
    /// Plays nothing, and refuses what cannot be played.
    pub fn new(brief: &'a Brief, pool: &rayon::ThreadPool) -> Result<Self> {
        let rule_sets = RuleSets::new(brief)?;
        for company in &brief.tables {
            let venues = [Stage::Finals, Stage::Check].map(|stage| stage.venues(brief)).concat();
            Trial::new(company, &venues, std::slice::from_ref(&brief.rules))?
                .plan(company, Seed::for_play(0))?;
        }
        let games = search_games(brief) / brief.tables.len() as u64;
        let opening = search::opening(&rule_sets.space, &rule_sets, games, brief.seed, pool);
        if opening.is_empty() {
            return Err(rule_sets.none_playable());
        }
        let sought = brief.quantities().into_iter().filter(|&it| it != Quantity::Changes).collect();
        Ok(Self { brief, rule_sets, opening, sought, topics: brief.topics() })
    }

    /// On what the user may not have meant.
    pub fn remarks(&self) -> Vec<String> {
        let (brief, mut remarks) = (self.brief, self.rule_sets.idle_remarks(&self.opening));
        let tables = brief.tables.len() * (1 + finalists(brief)) * Stage::Finals.venues(brief).len();
        let deals = Stage::Finals.games(brief) as f64 / tables as f64;
        // An edge is a share of the games, whose 95% margin is nearly one over the root of their number.
        for wish in brief.want.iter().filter(|wish| wish.metric.unit() == Unit::Edge) {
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
        if let Some(pair) = brief.tables[0].steps.first().filter(|pair| pair.stronger == pair.weaker) {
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
        folder: &mut DesignFolder,
        controls: &Controls,
    ) -> Result<()> {
        if progress.is_complete {
            return Ok(());
        }
        let bench =
            &mut Bench { progress, folder, controls, budget: self.brief.games, saved: Instant::now() };
        let start = std::slice::from_ref(&self.brief.rules);
        self.play_stage(Stage::Reference, start, bench)?;
        if bench.progress.finalists.is_empty() {
            self.search(bench)?;
        }
        let finalists = bench.progress.finalists.iter().map(|point| self.rule_sets.options(point));
        let entrants = [start, &finalists.collect::<Result<Vec<_>>>()?].concat();
        self.play_stage(Stage::Finals, &entrants, bench)?;
        self.play_stage(Stage::Check, &entrants, bench)?;
        let leader = Outcome::new(self.brief, bench.progress)?.designs.remove(0).point;
        let parts: Vec<Options> = parts_entrants(&self.rule_sets, &leader).into_iter().flatten().collect();
        if parts.len() > 1 {
            self.play_stage(Stage::Parts, &parts, bench)?;
        }
        bench.progress.is_complete = true;
        Ok(())
    }

    fn play_stage(&self, stage: Stage, entrants: &[Options], bench: &mut Bench) -> Result<()> {
        let (brief, venues) = (self.brief, stage.venues(self.brief));
        bench.progress.stages[stage as usize].resize_with(brief.tables.len(), Totals::default);
        // The search has other deals than what is reported.
        let root = if stage == Stage::Reference {
            Seed::for_tuning(!brief.seed)
        } else {
            Seed::for_play(brief.seed)
        };
        for (size, company) in brief.tables.iter().enumerate().filter(|_| !venues.is_empty()) {
            let trial = Trial::new(company, &venues, entrants)?;
            let mut plan = trial.plan(company, root)?;
            (plan.all_stats, plan.topics) = (true, self.topics);
            // Each size has its own deals, so that a mean over sizes has a simple interval.
            let first = size as u64 * brief.games;
            let deals = stage.games(brief) / (brief.tables.len() * trial.tables()) as u64;
            let schedule =
                Schedule::whole(first + bench.progress.stages[stage as usize][size].deals..first + deals);
            run(&plan, &schedule, bench.controls.pool, bench.controls.interrupt, |block| {
                block.into_iter().for_each(|it| bench.progress.stages[stage as usize][size].merge(it.totals));
                bench.note_progress().map(ControlFlow::Continue)
            })?;
        }
        Ok(())
    }

    fn gauge(&self, size: usize, quantity: Quantity, reference: &Totals) -> Result<Gauge> {
        let (brief, venue, scale) = (self.brief, Venue::of(quantity), quantity.scale());
        let start = Trial::new(
            &brief.tables[size],
            &Stage::Reference.venues(brief),
            std::slice::from_ref(&brief.rules),
        )?;
        let base = start.value(reference, 0, venue, quantity).value;
        let ranges = brief.want.iter().filter(|wish| wish.metric == quantity).map(|wish| wish.range(base));
        let (low, high) =
            ranges.fold((f64::NEG_INFINITY, f64::INFINITY), |all, it| (all.0.max(it.0), all.1.min(it.1)));
        // A figure that sits right on a bound meets it, which the model must not take for a toss-up.
        let (least, most) = quantity.extent();
        let slack = if quantity.is_whole() { 0.5 } else { 0.0 };
        let low = if low <= least { f64::NEG_INFINITY } else { (low - slack).min(most - 1e-4) };
        let high = if high >= most { f64::INFINITY } else { (high + slack).max(least + 1e-4) };
        Ok(Gauge {
            table: size * VENUES.len() + venue as usize,
            scale,
            low: scale.of(low),
            high: scale.of(high),
        })
    }

    fn search(&self, bench: &mut Bench) -> Result<()> {
        let (brief, controls, mut gauges) = (self.brief, bench.controls, Vec::new());
        for (size, reference) in bench.progress.stages[Stage::Reference as usize].iter().enumerate() {
            for &quantity in &self.sought {
                gauges.push(self.gauge(size, quantity, reference)?);
            }
        }
        let objectives = brief.goals.iter().map(|goal| Objective {
            sign: goal.sign(),
            gauges: (0..gauges.len()).filter(|&gauge| self.quantity_of(gauge) == goal.metric).collect(),
        });
        let problem = Problem {
            space: &self.rule_sets.space,
            judge: &self.rule_sets,
            opening: &self.opening,
            objectives: objectives.collect(),
            gauges,
            games: search_games(brief),
            seed: brief.seed,
            pool: controls.pool,
        };
        loop {
            while !bench.progress.pending.is_empty() {
                self.play_some_pieces(&problem, bench)?;
            }
            let Some(jobs) = bench.progress.search.next_round(&problem) else { break };
            bench.progress.pending = self.pieces(&jobs, &bench.progress.search);
        }
        let progress = &mut *bench.progress;
        progress.finalists = progress.search.finalists(&problem, finalists(brief));
        progress.rule_sets_tried = std::mem::take(&mut progress.search.tried).len();
        Ok(())
    }

    fn quantity_of(&self, gauge: usize) -> Quantity {
        self.sought[gauge % self.sought.len()]
    }

    fn pieces(&self, jobs: &[Job], search: &Search) -> Vec<Piece> {
        let size = (self.brief.games / PIECES).clamp(PIECE_DEALS.0, PIECE_DEALS.1);
        let must_finish =
            self.brief.want.iter().any(|it| it.metric == Quantity::Finished && it.range(None).0 >= 0.9);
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
        pieces.sort_by_key(|piece| piece.job.deals.start.wrapping_sub(piece.job.deals.end));
        pieces
    }

    /// Sums of floats depend on their order, so the pieces count in theirs, and only up to the first that failed.
    fn play_some_pieces(&self, problem: &Problem, bench: &mut Bench) -> Result<()> {
        let (controls, progress) = (bench.controls, &*bench.progress);
        let count = progress.pending.len().min(PIECES_AT_ONCE * controls.pool.current_num_threads());
        let (games, has_failed) =
            (std::sync::atomic::AtomicU64::new(progress.games()), std::sync::atomic::AtomicBool::new(false));
        let results = in_parallel(controls.pool, count, &|index| {
            if has_failed.load(Ordering::Relaxed) {
                return None;
            }
            let piece = &progress.pending[index];
            let played =
                self.play_piece(piece, &progress.search.tried[piece.job.tried].point, problem, controls);
            has_failed.fetch_or(played.is_err(), Ordering::Relaxed);
            let more = played.as_ref().map_or(0, |played| played.games);
            (controls.progress)(games.fetch_add(more, Ordering::Relaxed) + more, self.brief.games);
            Some(played)
        });
        let failure = results.iter().flatten().find_map(|played| played.as_ref().err()).cloned();
        let played: Vec<Played> = results.into_iter().map_while(|played| played?.ok()).collect();
        let Progress { search, pending, .. } = &mut *bench.progress;
        for (piece, played) in pending.drain(..played.len()).zip(played) {
            search.games += played.games;
            let known = &mut search.tried[piece.job.tried].evidence;
            known.iter_mut().zip(played.evidence).for_each(|(known, more)| known.add(more));
        }
        failure.map_or_else(|| bench.note_progress(), Err)
    }

    fn play_piece(
        &self,
        piece: &Piece,
        point: &Point,
        problem: &Problem,
        controls: &Controls,
    ) -> Result<Played> {
        let Job { table, ref deals, .. } = piece.job;
        let (company, venue) = (&self.brief.tables[table / VENUES.len()], VENUES[table % VENUES.len()]);
        let trial = Trial::new(company, &[venue], &[self.rule_sets.options(point)?])?;
        let mut plan = trial.plan(company, Seed::for_tuning(self.brief.seed))?;
        (plan.all_stats, plan.topics) = (!self.sought.iter().all(|it| it.is_outcome()), self.topics);
        let probed = if piece.is_probed { deals.start + PROBING_DEALS } else { deals.end };
        let mut totals = plan.block_unless(controls.interrupt, deals.start..probed)?.totals;
        if probed < deals.end && 4 * totals.tables[0].won_games() > PROBING_DEALS {
            totals.merge(plan.block_unless(controls.interrupt, probed..deals.end)?.totals);
        }
        let evidence = problem.gauges.iter().enumerate().map(|(index, gauge)| {
            let estimate =
                (gauge.table == table).then(|| trial.value(&totals, 0, venue, self.quantity_of(index)));
            let evidence =
                estimate.and_then(|it| Some(Evidence::new(it.value?, it.interval, it.games, gauge.scale)));
            evidence.unwrap_or_default()
        });
        Ok(Played { games: totals.deals, evidence: evidence.collect() })
    }
}
