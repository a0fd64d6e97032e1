//! Estimates, intervals and tests from sums. `docs/statistics.md` gives the formulas.

use statrs::distribution::{Beta, ContinuousCDF, Normal, StudentsT};

/// The normal quantile for a 95% interval.
pub(super) const Z: f64 = 1.959_963_984_540_054;

/// The least sum of squares that games sharing deals are credited with: that of one deal which went one
/// win the other way. Bots that play alike split every deal, which would otherwise pass for certainty.
pub(super) const LEAST_SCATTER: f64 = 1.0;

/// A measured value with its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// `None` if there is nothing to measure, such as a length when no game was won.
    pub value: Option<f64>,
    /// The lower and upper bound. `None` if the games are too few to give them.
    pub interval: Option<(f64, f64)>,
    /// How many games it rests on.
    pub games: u64,
}

impl Estimate {
    /// Applies a rising function. Where that is not finite, the result is undefined.
    pub(crate) fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        let finite = |value| Some(rising(value)).filter(|mapped| mapped.is_finite());
        let value = self.value.and_then(finite);
        let interval = self.interval.and_then(|(low, high)| value.and(finite(low).zip(finite(high))));
        Self { value, interval, ..self }
    }

    /// Cuts the interval off where the quantity itself ends.
    pub(super) fn within(self, least: f64, most: f64) -> Self {
        Self { interval: self.interval.map(|(low, high)| (low.max(least), high.min(most))), ..self }
    }

    /// The longer side of the interval.
    pub(crate) fn margin(self) -> Option<f64> {
        self.value.zip(self.interval).map(|(value, (low, high))| (value - low).max(high - value))
    }

    /// A figure that is known without any doubt.
    pub(crate) fn exact(value: f64, games: u64) -> Self {
        Self { value: Some(value), interval: Some((value, value)), games }
    }

    /// A share of few trials, with Clopper and Pearson's interval, which never covers less than it should.
    pub(crate) fn of_trials(hits: u64, trials: u64) -> Self {
        let (games, [hits, misses]) = (trials, [hits, trials - hits].map(|count| count as f64));
        let bound = |a, b, level| Beta::new(a, b).map(|beta| beta.inverse_cdf(level));
        let interval = (
            bound(hits, misses + 1.0, 0.025).unwrap_or(0.0),
            bound(hits + 1.0, misses, 0.975).unwrap_or(1.0),
        );
        let value = (trials > 0).then(|| hits / trials as f64);
        Self { value, interval: value.map(|_| interval), games }
    }

    /// The mean of single values.
    pub(crate) fn of_values(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count * count);
        if values.is_empty() {
            Self::default()
        } else {
            Self::student(mean, variance, count, values.len() as u64)
        }
    }

    /// Of independent estimates.
    pub(crate) fn mean(all: impl IntoIterator<Item = Self>) -> Self {
        let all = Vec::from_iter(all);
        if let [only] = all[..] {
            return only;
        }
        let (count, games) = (all.len() as f64, all.iter().map(|it| it.games).sum());
        let value = all.iter().map(|it| it.value).sum::<Option<f64>>().map(|sum| sum / count);
        let side = |end: fn((f64, f64)) -> f64| {
            let squares = all.iter().map(|it| Some((end(it.interval?) - it.value?).powi(2)));
            Some(squares.sum::<Option<f64>>()?.sqrt() / count)
        };
        let interval = || Some((value? - side(|(low, _)| low)?, value? + side(|(_, high)| high)?));
        Self { value, interval: interval(), games }
    }

    /// Multiplied by a factor of either sign.
    pub(crate) fn times(self, factor: f64) -> Self {
        let product = self.map(|value| value * factor);
        Self { interval: product.interval.map(|(a, b)| (a.min(b), a.max(b))), ..product }
    }

    /// Whether it is clearly above the other, as one of so many `tests`. They are taken as independent.
    pub(crate) fn exceeds(self, other: Self, tests: usize) -> bool {
        let are_exact = [self, other].iter().all(|it| it.margin() == Some(0.0));
        self.value > other.value && (are_exact || stands_out(gap_p_value(self, other), tests))
    }

    pub(super) fn student(value: f64, variance: f64, samples: f64, games: u64) -> Self {
        let margin = (samples > 1.5)
            .then(|| student_quantile(samples - 1.0) * (variance * samples / (samples - 1.0)).sqrt());
        Self { value: Some(value), interval: margin.map(|margin| (value - margin, value + margin)), games }
    }
}

/// A variant's value less its baseline's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Difference {
    pub estimate: Estimate,
    pub p_value: Option<f64>,
}

/// The sums of one column: see `BlockSums`.
#[derive(Clone, Copy)]
pub(super) struct Ratio {
    x: f64,
    y: f64,
    xx: f64,
    xy: f64,
    yy: f64,
    with_baseline: [f64; 4],
}

impl Ratio {
    /// `None` if the denominator never counted anything.
    pub fn new(sums: &[u128; 9]) -> Option<Self> {
        let [x, y, xx, xy, yy, with_baseline @ ..] = sums.map(|sum| sum as f64);
        (y > 0.0).then_some(Self { x, y, xx, xy, yy, with_baseline })
    }

    pub fn value(&self) -> f64 {
        self.x / self.y
    }

    /// The number of samples, weighted by their denominators.
    fn samples(&self) -> f64 {
        self.y * self.y / self.yy
    }

    /// The sum of (x - slope * y)^2.
    fn squares_about(&self, slope: f64) -> f64 {
        without_rounding_noise(self.xx - 2.0 * slope * self.xy + slope * slope * self.yy, self.xx)
    }

    fn variance(&self) -> f64 {
        self.squares_about(self.value()) / (self.y * self.y)
    }

    pub fn mean(&self, games: u64) -> Estimate {
        Estimate::student(self.value(), self.variance(), self.samples(), games.min(self.y as u64))
            .within(0.0, f64::INFINITY)
    }

    /// The sum of squares between deals, without its bias. `None` for a single deal.
    pub fn scatter(&self) -> Option<f64> {
        let samples = self.samples();
        (samples > 1.5).then(|| self.squares_about(self.value()) * samples / (samples - 1.0))
    }

    /// Games that share a deal count for as many independent ones as their variance shows.
    fn trials(&self) -> f64 {
        match self.scatter() {
            Some(scatter) if self.yy > self.y && self.x > 0.0 && self.x < self.y => {
                self.x * (self.y - self.x) / scatter.max(LEAST_SCATTER)
            }
            _ => self.samples(),
        }
    }

    /// The likelihood-ratio test that the share is `expected`, corrected for continuity. Unlike Wilson's,
    /// it holds far out in the tails, where the most extreme of many shares is judged.
    pub fn share_p_value(&self, expected: f64) -> Option<f64> {
        let (trials, gap) = (self.trials(), self.value() - expected);
        let share = expected + (gap.abs() - 0.5 / trials).max(0.0).copysign(gap);
        let term = |seen: f64, due: f64| seen * libm::log(seen / due);
        (expected > 0.0 && expected < 1.0).then(|| {
            let deviance = 2.0 * trials * (term(share, expected) + term(1.0 - share, 1.0 - expected));
            2.0 * normal_tail(deviance.max(0.0).sqrt())
        })
    }

    /// Wilson's interval.
    pub fn share(&self) -> Estimate {
        let (share, trials) = (self.value(), self.trials());
        let center = share + Z * Z / (2.0 * trials);
        let margin = Z * (share * (1.0 - share) / trials + Z * Z / (4.0 * trials * trials)).sqrt();
        let bound = |edge: f64| edge / (1.0 + Z * Z / trials);
        let low = if share == 0.0 { 0.0 } else { bound(center - margin) };
        let high = if share == 1.0 { 1.0 } else { bound(center + margin) };
        Estimate { value: Some(share), interval: Some((low, high)), games: self.y as u64 }
    }

    /// The mean over `deals` of x - slope * y.
    pub fn mean_about(&self, slope: f64, deals: f64, games: u64) -> Estimate {
        let (total, squares) = (self.x - slope * self.y, self.squares_about(slope));
        let variance = without_rounding_noise(squares - total * total / deals, squares) / (deals * deals);
        Estimate::student(total / deals, variance, deals, games)
    }

    /// A paired test by the delta method. Each side is a function of its ratio, given as (value, slope).
    pub fn difference(&self, own: (f64, f64), base: &Self, theirs: (f64, f64), deals: f64) -> Difference {
        let (ratio, base_ratio, [xx, xy, yx, yy]) = (self.value(), base.value(), self.with_baseline);
        let covariance = (xx - base_ratio * xy - ratio * yx + ratio * base_ratio * yy) / (self.y * base.y);
        let variance = own.1.powi(2) * self.variance() + theirs.1.powi(2) * base.variance()
            - 2.0 * own.1 * theirs.1 * covariance;
        let variance = without_rounding_noise(variance, own.1.powi(2) * self.xx / (self.y * self.y));
        let value = Some(own.0 - theirs.0).filter(|value| value.is_finite());
        let fewest = self.samples().min(base.samples());
        match value {
            Some(value) if variance > 0.0 && fewest > 1.5 => {
                // A deal that neither side counts, such as one without a winner, adds no freedom.
                let samples = deals.min(2.0 * fewest - 1.0);
                let statistic = value.abs() / (variance * samples / (samples - 1.0)).sqrt();
                let estimate = Estimate::student(value, variance, samples, deals as u64);
                Difference { estimate, p_value: Some(2.0 * student_tail(statistic, samples - 1.0)) }
            }
            _ => Difference {
                estimate: Estimate { value, interval: None, games: deals as u64 },
                p_value: None,
            },
        }
    }
}

/// A difference of large sums that should be zero comes out a little off.
fn without_rounding_noise(difference: f64, scale: f64) -> f64 {
    if difference > scale * 1e-13 { difference } else { 0.0 }
}

/// Beyond this, Student's distribution is the normal one to five digits, and `statrs` loses precision.
const MOST_FREEDOM: f64 = 100_000.0;

fn student(freedom: f64) -> Option<StudentsT> {
    StudentsT::new(0.0, 1.0, freedom).ok().filter(|_| freedom < MOST_FREEDOM)
}

fn student_quantile(freedom: f64) -> f64 {
    student(freedom).map_or(Z, |student| student.inverse_cdf(0.975))
}

fn student_tail(statistic: f64, freedom: f64) -> f64 {
    student(freedom).map_or_else(|| normal_tail(statistic), |student| student.sf(statistic))
}

pub(crate) fn normal_tail(statistic: f64) -> f64 {
    Normal::standard().sf(statistic)
}

/// Whether a test is significant at 5% as one of so many `tests` (Bonferroni).
pub(crate) fn stands_out(p_value: Option<f64>, tests: usize) -> bool {
    p_value.is_some_and(|p| p * (tests as f64) < 0.05)
}

/// The test that two estimates are equal, taken as independent.
pub(crate) fn gap_p_value(first: Estimate, second: Estimate) -> Option<f64> {
    let (gap, margin) = (first.value? - second.value?, first.margin()?.hypot(second.margin()?));
    (margin > 0.0).then(|| 2.0 * normal_tail(Z * gap.abs() / margin))
}

/// Holm's adjustment. A contrast without a p-value is not a test, and does not count.
pub(crate) fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut tests: Vec<(usize, f64)> =
        p_values.iter().enumerate().filter_map(|(at, p)| Some((at, (*p)?))).collect();
    tests.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (mut adjusted, mut floor) = (vec![None; p_values.len()], 0.0_f64);
    for (smaller, &(at, p)) in tests.iter().enumerate() {
        floor = floor.max(p * (tests.len() - smaller) as f64).min(1.0);
        adjusted[at] = Some(floor);
    }
    adjusted
}
