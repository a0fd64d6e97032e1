//! Predicts one metric at any point, from the points that were tried.
//!
//! It is a Bayesian regression on single values and pairs of values, sampled by Gibbs's method, as in BOCS
//! (Baptista and Poloczek, 2018). Each point also has a part of its own, so that enough games overrule the model.

use super::metric::Normal;
use super::space::{Grouping, Point, Space};
use rand::RngExt;
use rand_distr::{ChiSquared, StandardNormal};
use rand_pcg::Pcg64Mcg;

/// The samples that one chain keeps.
pub(super) const DRAWS: usize = 16;
const SWEEPS_WITHOUT_PAIRS: usize = 8;
const SWEEPS_TO_SETTLE: usize = 8;
/// Only so many axes get pairs: those with the largest effects of their own.
const PAIRED_AXES: usize = 12;
/// An axis with more values enters a pair in groups.
const PAIRED_GROUPS: usize = 6;
/// The priors: what part of the variance between points is due to single values, likewise to pairs, and to neither.
const USUAL_PART: f64 = 0.3;
const USUAL_OWN_PART: f64 = 0.01;
/// A point's own part is usually small, but one in twenty has a much larger one.
const ODD_CHANCE: f64 = 0.05;
const ODD_VARIANCE: f64 = 16.0;

pub(super) struct Observation<'a> {
    pub point: &'a Point,
    pub measured: Normal,
}

/// An axis with its values in groups.
#[derive(Clone)]
struct Factor {
    axis: usize,
    grouping: Grouping,
    groups: usize,
}

impl Factor {
    fn all_of(space: &Space, axis: usize) -> Vec<Self> {
        let own = (0..space.axes[axis].values).collect();
        let factor = |grouping: Grouping| Self {
            axis,
            groups: grouping.iter().max().map_or(0, |&last| usize::from(last) + 1),
            grouping,
        };
        let all = space.axes[axis].groupings.iter().cloned().chain([own]).map(factor);
        all.filter(|factor| factor.groups > 1).collect()
    }

    fn group(&self, point: &[u16]) -> usize {
        self.grouping[usize::from(point[self.axis])].into()
    }
}

/// A weight for each group of one factor, or for each pair of groups of two.
struct Term {
    first: Factor,
    second: Option<Factor>,
    /// Where its weights begin among all.
    start: usize,
}

impl Term {
    fn cells(&self) -> usize {
        self.first.groups * self.second.as_ref().map_or(1, |second| second.groups)
    }

    fn cell(&self, point: &[u16]) -> usize {
        self.first.group(point) + self.second.as_ref().map_or(0, |it| it.group(point) * self.first.groups)
    }
}

/// A term while it is being fitted.
struct Fitting {
    term: Term,
    /// The cells that have an observation. Only they have weights here.
    seen: Vec<usize>,
    /// By observation: its position among those.
    cells: Vec<u16>,
    weights: Vec<f64>,
    variance: f64,
    usual_variance: f64,
}

struct Chain<'a> {
    observations: &'a [Observation<'a>],
    random: Pcg64Mcg,
    level: f64,
    terms: Vec<Fitting>,
    /// By observation: what the terms leave unexplained, and how much it counts.
    residuals: Vec<f64>,
    precisions: Vec<f64>,
    /// Of a usual point's own part.
    own_variance: f64,
    usual_own_variance: f64,
}

/// A sample of a normal posterior, whose mean is `pull / precision`.
fn posterior_draw(pull: f64, precision: f64, random: &mut Pcg64Mcg) -> f64 {
    pull / precision + random.sample::<f64, _>(StandardNormal) / precision.sqrt()
}

/// The likelihoods of a residual if its point is a usual one, and if it is odd, each with its prior chance.
fn likelihoods(residual: f64, noise: f64, own_variance: f64) -> [f64; 2] {
    [(1.0 - ODD_CHANCE, 1.0), (ODD_CHANCE, ODD_VARIANCE)].map(|(chance, factor)| {
        let variance = noise + factor * own_variance;
        chance * libm::exp((-0.5 * residual * residual / variance).max(-200.0 / factor)) / variance.sqrt()
    })
}

impl<'a> Chain<'a> {
    fn add_term(&mut self, first: &Factor, second: Option<&Factor>, usual_variance: f64) {
        let start = self.terms.last().map_or(0, |last| last.term.start + last.term.cells());
        let term = Term { first: first.clone(), second: second.cloned(), start };
        let (mut seen, mut positions) = (Vec::new(), vec![None; term.cells()]);
        let position = |observation: &Observation| {
            let cell = term.cell(observation.point);
            *positions[cell].get_or_insert_with(|| {
                seen.push(cell);
                seen.len() as u16 - 1
            })
        };
        let (cells, weights) = (self.observations.iter().map(position).collect(), vec![0.0; seen.len()]);
        self.terms.push(Fitting { term, seen, cells, weights, variance: usual_variance, usual_variance });
    }

    fn sweep(&mut self) {
        let (random, residuals, precisions) = (&mut self.random, &mut self.residuals, &self.precisions);
        let precision: f64 = precisions.iter().sum::<f64>() + 1.0;
        let pull: f64 = residuals.iter().zip(precisions).map(|(residual, weight)| residual * weight).sum();
        let shift = posterior_draw(pull, precision, random);
        self.level += shift;
        residuals.iter_mut().for_each(|residual| *residual -= shift);

        for Fitting { cells, weights, variance, usual_variance, .. } in &mut self.terms {
            let mut sums = vec![(0.0, 0.0); weights.len()];
            for ((&cell, residual), precision) in cells.iter().zip(&*residuals).zip(precisions) {
                let (pull, total) = &mut sums[usize::from(cell)];
                *pull += residual * precision;
                *total += precision;
            }
            let redraw = |(weight, (pull, total)): (&mut f64, (f64, f64))| {
                let drawn = posterior_draw(pull + total * *weight, total + 1.0 / *variance, random);
                drawn - std::mem::replace(weight, drawn)
            };
            let shifts: Vec<f64> = weights.iter_mut().zip(sums).map(redraw).collect();
            cells.iter().zip(&mut *residuals).for_each(|(&cell, it)| *it -= shifts[usize::from(cell)]);
            // A prior with heavy tails, so that a few terms can be large and the rest near zero.
            let squares: f64 = weights.iter().map(|weight| weight * weight).sum();
            if let Ok(chi_squared) = ChiSquared::new(1.0 + weights.len() as f64) {
                *variance = (*usual_variance + squares) / random.sample(chi_squared);
            }
        }
    }

    /// A Metropolis step for the size of the points' own parts. Then it draws which points are odd.
    fn weigh_observations(&mut self) {
        let proposed = self.own_variance * libm::exp(0.7 * self.random.sample::<f64, _>(StandardNormal));
        let log_prior = |variance: f64| -libm::log(variance / self.usual_own_variance).powi(2) / 4.0;
        let mut log_odds = log_prior(proposed) - log_prior(self.own_variance);
        let both = |(observation, &residual): (&Observation, &f64)| {
            let [old, new] = [self.own_variance, proposed]
                .map(|variance| likelihoods(residual, observation.measured.variance, variance));
            log_odds += libm::log((new[0] + new[1]) / (old[0] + old[1]));
            [old, new].map(|[usual, odd]| odd / (usual + odd))
        };
        let odd_chances: Vec<[f64; 2]> = self.observations.iter().zip(&self.residuals).map(both).collect();
        let is_accepted = libm::log(self.random.random()) < log_odds;
        if is_accepted {
            self.own_variance = proposed;
        }
        for (index, (precision, chances)) in self.precisions.iter_mut().zip(odd_chances).enumerate() {
            let (noise, usual) = (self.observations[index].measured.variance, self.own_variance);
            let is_odd = self.random.random::<f64>() < chances[usize::from(is_accepted)];
            // However odd a point is, its own games must be able to show it.
            let odd = (ODD_VARIANCE * usual).max(self.residuals[index].powi(2) - ODD_VARIANCE * noise);
            *precision = 1.0 / (noise + if is_odd { odd } else { usual });
        }
    }

    fn advance(&mut self, sweeps: usize) {
        for _ in 0..sweeps {
            self.sweep();
            self.weigh_observations();
        }
    }

    /// The axes whose terms move the prediction most.
    fn weightiest_axes(&self, axes: usize) -> Vec<usize> {
        let mut variances = vec![0.0; axes];
        for Fitting { term, cells, weights, .. } in &self.terms {
            let seen = || cells.iter().map(|&cell| weights[usize::from(cell)]);
            let mean = seen().sum::<f64>() / cells.len().max(1) as f64;
            variances[term.first.axis] += seen().map(|weight| (weight - mean).powi(2)).sum::<f64>();
        }
        let mut order: Vec<usize> = (0..axes).collect();
        order.sort_by(|&a, &b| variances[b].total_cmp(&variances[a]));
        order.into_iter().take(PAIRED_AXES).collect()
    }
}

/// Samples from the posterior.
pub(super) struct Model {
    terms: Vec<Term>,
    levels: [f32; DRAWS],
    weights: Vec<[f32; DRAWS]>,
    /// Of an untried point's own part.
    own_variance: f64,
    /// By observation: how far its own measurement overrules the terms, from 0 to 1.
    trust: Vec<[f32; DRAWS]>,
}

impl Model {
    pub fn fit(space: &Space, observations: &[Observation], random: Pcg64Mcg) -> Self {
        let count = observations.len().max(1) as f64;
        let level = observations.iter().map(|it| it.measured.mean).sum::<f64>() / count;
        let residuals: Vec<f64> = observations.iter().map(|it| it.measured.mean - level).collect();
        let scatter = residuals.iter().map(|residual| residual * residual).sum::<f64>() / count;
        let mut noises: Vec<f64> = observations.iter().map(|it| it.measured.variance).collect();
        noises.sort_by(|a, b| b.total_cmp(a));
        let noise = noises.get(noises.len() / 2).copied().unwrap_or(1.0);
        let signal = (scatter - noise).max(noise / count.sqrt()).max(1e-10);
        let own_variance = USUAL_OWN_PART * signal;
        let mut chain = Chain {
            observations,
            random,
            level,
            terms: Vec::new(),
            residuals,
            precisions: observations.iter().map(|it| 1.0 / (it.measured.variance + signal)).collect(),
            own_variance: 5.0 * own_variance,
            usual_own_variance: own_variance,
        };
        // As where every game ends: there is nothing for terms to explain.
        if scatter < 1e-12 {
            return Self::sampled_from(chain);
        }
        let factors: Vec<Vec<Factor>> =
            (0..space.axes.len()).map(|axis| Factor::all_of(space, axis)).collect();
        let moving_axes = space.axes.len().min(space.max_changes).max(1) as f64;
        for of_axis in &factors {
            let usual = USUAL_PART * signal / moving_axes / of_axis.len() as f64;
            of_axis.iter().for_each(|factor| chain.add_term(factor, None, usual));
        }
        chain.advance(SWEEPS_WITHOUT_PAIRS);

        let coarse = |axis: usize| {
            factors[axis].iter().rfind(|it| it.groups <= PAIRED_GROUPS).or(factors[axis].first())
        };
        let paired: Vec<&Factor> =
            chain.weightiest_axes(factors.len()).into_iter().filter_map(coarse).collect();
        let usual = USUAL_PART * signal / moving_axes.min(PAIRED_AXES as f64).powi(2);
        for (place, first) in paired.iter().enumerate() {
            let fitting = paired[..place].iter().filter(|second| first.groups * second.groups <= 1024);
            fitting.for_each(|second| chain.add_term(first, Some(second), usual));
        }
        chain.advance(SWEEPS_TO_SETTLE);
        Self::sampled_from(chain)
    }

    fn sampled_from(mut chain: Chain) -> Self {
        let mut model = Self {
            terms: Vec::new(),
            levels: [0.0; DRAWS],
            weights: vec![[0.0; DRAWS]; chain.terms.iter().map(|it| it.term.cells()).sum()],
            own_variance: 0.0,
            trust: vec![[0.0; DRAWS]; chain.observations.len()],
        };
        for draw in 0..DRAWS {
            chain.advance(1);
            model.levels[draw] = chain.level as f32;
            for Fitting { term, seen, weights, variance, .. } in &chain.terms {
                // Any distribution of the right width will do for a cell that was never seen.
                let (kept, reach) =
                    (&mut model.weights[term.start..][..term.cells()], (3.0 * variance).sqrt() as f32);
                kept.iter_mut()
                    .for_each(|kept| kept[draw] = reach * (2.0 * chain.random.random::<f32>() - 1.0));
                seen.iter().zip(weights).for_each(|(&cell, &weight)| kept[cell][draw] = weight as f32);
            }
            model.own_variance += chain.own_variance * (1.0 + ODD_CHANCE * ODD_VARIANCE) / DRAWS as f64;
            for ((trust, observation), precision) in
                model.trust.iter_mut().zip(chain.observations).zip(&chain.precisions)
            {
                trust[draw] = (1.0 - observation.measured.variance * precision) as f32;
            }
        }
        Self { terms: chain.terms.into_iter().map(|it| it.term).collect(), ..model }
    }

    /// What one sample says, without the point's own part.
    pub fn draw(&self, point: &[u16], draw: usize) -> f64 {
        let weights = self.terms.iter().map(|term| self.weights[term.start + term.cell(point)][draw]);
        (self.levels[draw] + weights.sum::<f32>()).into()
    }

    /// What each sample says. `own` is the point's observation and its position, if it has one.
    pub fn predictions(&self, point: &[u16], own: Option<(usize, Normal)>) -> [Normal; DRAWS] {
        let mut sums = self.levels;
        for term in &self.terms {
            let weights = &self.weights[term.start + term.cell(point)];
            sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
        }
        std::array::from_fn(|draw| {
            let mean = f64::from(sums[draw]);
            own.map_or(Normal { mean, variance: self.own_variance }, |(position, measured)| {
                let trust = f64::from(self.trust[position][draw]);
                Normal { mean: mean + trust * (measured.mean - mean), variance: trust * measured.variance }
            })
        })
    }
}
