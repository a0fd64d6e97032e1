//! What the models expect of each point that is worth a look.

use super::metric::Normal;
use super::model::{DRAWS, Model, Observation};
use super::problem::generator;
use super::{Objective, Point, Problem, Search, Term};
use rand::RngExt;
use rand_distr::Exp1;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// Independent runs of the sampler, for each metric.
const CHAINS: usize = 2;
/// The chance to fit that a point needs for others to be measured against it.
const LIKELY_ENOUGH: f64 = 0.8;
/// Climbs begin at so many of the most promising points.
const STARTS: usize = 16;
const CLIMBING_STEPS: usize = 150;
/// How much a goal counts beside the one before it, so that it settles only what that one leaves open.
const TIE_BREAK: f64 = 0.02;
/// While climbing: the spreads of a goal that it costs to miss a bound by 1 on its scale.
const MISS_COST: f64 = 30.0;

/// The log of the chance to fit, for a metric of which a point's games gave no value. Such a point cannot win, but
/// more games may still give one.
const UNMEASURED: f64 = -3.0;

/// The weight of each goal.
pub(super) type Aim = Vec<f64>;

/// By tried point: its position among a metric's observations, and what was measured.
type Observed = Vec<Option<(usize, Normal)>>;

pub(super) struct Prospect {
    pub point: Point,
    pub is_tried: bool,
    /// By metric: the log of the chance that it lies within its bounds.
    pub log_chances: Vec<f64>,
    /// The expected distance from the bounds, over all metrics.
    pub miss: f64,
    /// By objective, with its sign, so that more is better.
    pub goals: Vec<Normal>,
}

impl Prospect {
    pub fn log_chance(&self) -> f64 {
        self.log_chances.iter().sum()
    }

    /// That it meets every constraint.
    pub fn chance(&self) -> f64 {
        libm::exp(self.log_chance())
    }

    pub fn worth(&self, aim: &Aim) -> Normal {
        self.goals.iter().zip(aim).fold(Normal::default(), |sum, (goal, weight)| Normal {
            mean: sum.mean + weight * goal.mean,
            variance: sum.variance + weight * weight * goal.variance,
        })
    }
}

pub(super) struct Surrogate<'a> {
    pub problem: &'a Problem<'a>,
    search: &'a Search,
    /// By metric, then by chain.
    models: Vec<Model>,
    /// By metric.
    observed: Vec<Observed>,
    /// The tried points come first.
    pub prospects: Vec<Prospect>,
    /// By objective: how much it differs between the points that may fit.
    pub spreads: Vec<f64>,
}

impl<'a> Surrogate<'a> {
    pub fn new(problem: &'a Problem, search: &'a Search) -> Self {
        let observe = |(metric, about): (usize, &super::Metric)| {
            let mut positions = 0..;
            let measured = search.tried.iter().map(|tried| tried.evidence[metric].scaled(about.scale));
            measured.map(|measured| measured.and_then(|it| Some((positions.next()?, it)))).collect()
        };
        let observed: Vec<Vec<_>> = problem.metrics.iter().enumerate().map(observe).collect();
        let fit = |index: usize| {
            let all = search.tried.iter().zip(&observed[index / CHAINS]);
            let observations: Vec<Observation> = all
                .filter_map(|(tried, own)| Some(Observation { point: &tried.point, measured: (*own)?.1 }))
                .collect();
            Model::fit(problem.space, &observations, generator(problem.seed, search.round, "model", index))
        };
        let models = (0..CHAINS * observed.len()).into_par_iter().map(fit).collect();
        let mut surrogate =
            Self { problem, search, models, observed, prospects: Vec::new(), spreads: Vec::new() };
        let tried = search.tried.par_iter().enumerate();
        surrogate.prospects = tried.map(|(place, it)| surrogate.prospect(&it.point, Some(place))).collect();
        surrogate.spreads =
            (0..problem.objectives.len()).map(|objective| surrogate.spread(objective)).collect();
        surrogate
    }

    fn prospect(&self, point: &Point, tried: Option<usize>) -> Prospect {
        let belief = |(models, observed): (&[Model], &Observed)| {
            let own = tried.and_then(|tried| observed[tried]);
            let draws: Vec<Normal> = models.iter().flat_map(|model| model.predictions(point, own)).collect();
            let mean = draws.iter().map(|draw| draw.mean).sum::<f64>() / draws.len() as f64;
            let squares: f64 = draws.iter().map(|draw| draw.variance + (draw.mean - mean).powi(2)).sum();
            Normal { mean, variance: squares / draws.len() as f64 }
        };
        let beliefs: Vec<Normal> = self.models.chunks(CHAINS).zip(&self.observed).map(belief).collect();
        let metrics = || self.problem.metrics.iter().zip(&beliefs);
        let goal = |objective: &Objective| {
            let shifted = |deviations: f64| {
                self.goal(objective, point, &|metric| {
                    beliefs[metric].mean + deviations * beliefs[metric].deviation()
                })
            };
            let variance =
                ((shifted(1.0) - shifted(-1.0)) / 2.0).powi(2) / objective.parts.len().max(1) as f64;
            Normal { mean: shifted(0.0), variance }
        };
        let mut prospect = Prospect {
            point: point.clone(),
            is_tried: tried.is_some(),
            log_chances: metrics()
                .map(|(metric, it)| it.log_chance_within(metric.low, metric.high))
                .collect(),
            miss: metrics().map(|(metric, belief)| metric.miss(belief.mean)).sum(),
            goals: self.problem.objectives.iter().map(goal).collect(),
        };
        for (log_chance, observed) in prospect.log_chances.iter_mut().zip(&self.observed) {
            if tried.is_some_and(|tried| observed[tried].is_none()) {
                (*log_chance, prospect.miss) = (log_chance.min(UNMEASURED), prospect.miss + 1.0);
            }
        }
        prospect
    }

    /// `scaled` gives a metric's value on its scale.
    fn goal(&self, objective: &Objective, point: &[u16], scaled: &dyn Fn(usize) -> f64) -> f64 {
        let value = |it: &Term| self.problem.metrics[it.metric].scale.back(scaled(it.metric)) - it.origin;
        let values =
            objective.parts.iter().filter_map(|terms| terms.iter().map(value).reduce(objective.pick));
        objective.sign
            * match objective.parts.len() {
                0 => self.problem.space.changes(point) as f64,
                parts => values.sum::<f64>() / parts as f64,
            }
    }

    fn spread(&self, objective: usize) -> f64 {
        let weighted = || self.prospects.iter().map(|it| (it.chance() + 1e-3, it.goals[objective]));
        let total: f64 = weighted().map(|(weight, _)| weight).sum();
        let mean = weighted().map(|(weight, goal)| weight * goal.mean).sum::<f64>() / total;
        let squares = weighted().map(|(weight, goal)| weight * ((goal.mean - mean).powi(2) + goal.variance));
        (squares.sum::<f64>() / total).sqrt().max(1e-9)
    }

    /// The goals in their order.
    pub fn main_aim(&self) -> Aim {
        let weight = |(place, spread): (usize, &f64)| libm::pow(TIE_BREAK, place as f64) / spread;
        self.spreads.iter().enumerate().map(weight).collect()
    }

    /// Some mixture of the goals, which leads to another part of the Pareto front.
    pub fn side_aim(&self, number: usize) -> Aim {
        let mut random = generator(self.problem.seed, self.search.round, "aim", number);
        let shares: Vec<f64> = self.spreads.iter().map(|_| random.sample(Exp1)).collect();
        let total: f64 = shares.iter().sum();
        shares.iter().zip(&self.spreads).map(|(share, spread)| share / total / spread).collect()
    }

    /// Looks at these too, unless it has them.
    pub fn consider(&mut self, points: &[Point]) {
        let mut known: BTreeSet<&Point> = self.prospects.iter().map(|it| &it.point).collect();
        let new: Vec<&Point> = points.iter().filter(|point| known.insert(point)).collect();
        let more: Vec<Prospect> = new.into_par_iter().map(|point| self.prospect(point, None)).collect();
        self.prospects.extend(more);
    }

    /// The prospects, by what is to be gained from more games at each: the expected improvement on the best point
    /// that is likely to fit, times the chance to fit (Schonlau, Welch and Jones, 1998).
    pub fn by_promise(&self, aim: &Aim) -> Vec<&Prospect> {
        let fitting = self.prospects.iter().filter(|it| it.is_tried && it.chance() > LIKELY_ENOUGH);
        let level = fitting.map(|it| it.worth(aim).mean).reduce(f64::max);
        let promise =
            |it: &Prospect| it.log_chance() + level.map_or(0.0, |level| it.worth(aim).log_improvement(level));
        self.ranked(&promise)
    }

    /// The prospects, that with the highest score first.
    pub fn ranked(&self, score: &dyn Fn(&Prospect) -> f64) -> Vec<&Prospect> {
        let mut scored: Vec<_> = self.prospects.iter().map(|it| (score(it), it)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|(_, prospect)| prospect).collect()
    }

    /// Points near the promising ones that some sample of the models rates highly.
    pub fn climbs(&self, aim: &Aim, numbers: std::ops::Range<usize>) -> Vec<Point> {
        let starts = self.by_promise(aim);
        let start = |index: usize| &starts[index % starts.len().min(STARTS)].point;
        let numbers = numbers.into_par_iter().enumerate();
        numbers.flat_map_iter(|(index, number)| self.climb(start(index), aim, number)).collect()
    }

    fn climb(&self, start: &Point, aim: &Aim, number: usize) -> Vec<Point> {
        let Problem { space, playable, metrics, objectives, .. } = self.problem;
        let mut random = generator(self.problem.seed, self.search.round, "climb", number);
        let (chain, draw) = (random.random_range(0..CHAINS), random.random_range(0..DRAWS));
        let height = |point: &Point| {
            let scaled: Vec<f64> = self.models.chunks(CHAINS).map(|it| it[chain].draw(point, draw)).collect();
            let goals =
                objectives.iter().map(|objective| self.goal(objective, point, &|metric| scaled[metric]));
            let miss: f64 = metrics.iter().zip(&scaled).map(|(metric, &value)| metric.miss(value)).sum();
            goals.zip(aim).map(|(goal, weight)| goal * weight).sum::<f64>() - MISS_COST * miss
        };
        let (mut point, mut reached, mut trail) = (start.clone(), height(start), Vec::new());
        for _ in 0..CLIMBING_STEPS {
            let next = space.neighbor(&point, &mut random);
            let next_height = height(&next);
            if next_height > reached && playable.allows(&next) {
                trail.push(next.clone());
                (point, reached) = (next, next_height);
            }
        }
        // A step aside keeps the search going where the models see no way up.
        trail.extend(Some(space.neighbor(start, &mut random)).filter(|aside| playable.allows(aside)));
        let kept = trail.split_off(trail.len().saturating_sub(4));
        kept.into_iter().map(|point| playable.simplified(point)).collect()
    }
}
