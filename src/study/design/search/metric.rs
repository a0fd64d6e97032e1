//! What the search measures, and what it knows of that at one point.

use serde::{Deserialize, Serialize};

/// The width of a 95% interval, in standard deviations.
const INTERVAL_WIDTH: f64 = 3.92;
/// Stands in where a few games give no interval.
const UNKNOWN_DEVIATION: f64 = 1.0;
/// What never varied is known well, but not perfectly.
const LEAST_DEVIATION: f64 = 1e-4;

/// On its scale, the effects of rules roughly add up, and a tenth is a moderate change.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::study) enum Scale {
    Amount,
    Share,
    Edge,
    LogOdds,
}

impl Scale {
    pub fn of(self, value: f64) -> f64 {
        match self {
            _ if value.is_infinite() => value,
            Self::Amount => libm::log1p(value.max(0.0)),
            Self::Share => 3.0 * libm::asin(value.clamp(0.0, 1.0).sqrt()),
            Self::Edge => 3.0 * value,
            Self::LogOdds => value,
        }
    }

    pub(super) fn back(self, scaled: f64) -> f64 {
        match self {
            Self::Amount => libm::expm1(scaled),
            Self::Share => libm::sin((scaled / 3.0).clamp(0.0, std::f64::consts::FRAC_PI_2)).powi(2),
            Self::Edge => scaled / 3.0,
            Self::LogOdds => scaled,
        }
    }
}

/// One metric at one table.
pub(in crate::study) struct Metric {
    pub table: usize,
    pub scale: Scale,
    /// Where it must lie, on its scale. An open end is infinite.
    pub low: f64,
    pub high: f64,
}

impl Metric {
    /// How far outside the bounds a scaled value lies.
    pub fn miss(&self, scaled: f64) -> f64 {
        (self.low - scaled).max(scaled - self.high).max(0.0)
    }
}

/// Measurements of one metric, weighted by their games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::study) struct Evidence {
    games: u64,
    sum: f64,
    /// Of that sum, on the metric's scale.
    variance: f64,
}

impl Evidence {
    pub fn new(value: f64, interval: Option<(f64, f64)>, games: u64, scale: Scale) -> Self {
        let deviation = interval.map(|(low, high)| (scale.of(high) - scale.of(low)) / INTERVAL_WIDTH);
        let spread = games as f64 * deviation.unwrap_or(UNKNOWN_DEVIATION).max(LEAST_DEVIATION);
        Self { games, sum: games as f64 * value, variance: spread * spread }
    }

    pub fn add(&mut self, more: Self) {
        self.games += more.games;
        self.sum += more.sum;
        self.variance += more.variance;
    }

    pub fn value(&self) -> Option<f64> {
        (self.games > 0).then(|| self.sum / self.games as f64)
    }

    pub(super) fn scaled(&self, scale: Scale) -> Option<Normal> {
        Some(Normal { mean: scale.of(self.value()?), variance: self.variance / (self.games as f64).powi(2) })
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Normal {
    pub mean: f64,
    pub variance: f64,
}

/// Beyond so many deviations, the tail's first term is exact enough, and does not underflow.
const FAR: f64 = 6.0;

fn log_density(z: f64) -> f64 {
    -0.5 * z * z - 0.918_938_533_204_672_7
}

fn below(z: f64) -> f64 {
    0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)
}

impl Normal {
    pub fn deviation(self) -> f64 {
        self.variance.sqrt().max(1e-9)
    }

    pub fn log_chance_within(self, low: f64, high: f64) -> f64 {
        let (over_low, under_high) =
            ((self.mean - low) / self.deviation(), (high - self.mean) / self.deviation());
        match (over_low.min(under_high), over_low.max(under_high)) {
            (near, _) if near > FAR => 0.0,
            (near, _) if near < -FAR => log_density(near) - libm::log(-near),
            (near, far) => libm::log((below(near) - below(-far)).max(1e-12)),
        }
    }

    /// The log of how far it is expected to exceed `level`, where falling short counts as zero.
    pub fn log_improvement(self, level: f64) -> f64 {
        let z = (self.mean - level) / self.deviation();
        libm::log(self.deviation())
            + match z < -FAR {
                true => log_density(z) - libm::log(z * z),
                false => libm::log(libm::exp(log_density(z)) + z * below(z)),
            }
    }
}
