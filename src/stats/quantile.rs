//! Quantiles of game length, from a histogram.

use super::estimate::{Z, normal_tail};
use super::{Difference, Estimate};
use std::collections::BTreeMap;

pub(super) struct Quantile<'a> {
    histogram: &'a BTreeMap<u32, u64>,
    games: f64,
    level: f64,
}

impl<'a> Quantile<'a> {
    pub fn new(histogram: &'a BTreeMap<u32, u64>, level: f64) -> Self {
        Self { histogram, games: histogram.values().sum::<u64>() as f64, level }
    }

    /// The `rank`-th shortest game, from 1.
    fn order_statistic(&self, rank: f64) -> Option<f64> {
        let mut shorter = 0;
        let reached = self.histogram.iter().find(|&(_, games)| {
            shorter += games;
            shorter as f64 >= rank
        });
        reached.filter(|_| rank >= 1.0).map(|(&turns, _)| turns.into())
    }

    fn value(&self) -> Option<f64> {
        self.order_statistic((self.games * self.level - 1e-9).ceil())
    }

    /// The order statistics that lie `z` binomial standard deviations to either side.
    fn bounds(&self, z: f64) -> Option<(f64, f64)> {
        // The first Cornish-Fisher term allows for the binomial's skew. It holds only near the center.
        let center = self.games * self.level + (z.min(Z).powi(2) - 1.0) * (1.0 - 2.0 * self.level) / 6.0;
        let spread = z * (self.games * self.level * (1.0 - self.level)).sqrt();
        self.order_statistic((center - spread - 0.5).ceil())
            .zip(self.order_statistic((center + spread + 0.5).ceil()))
    }

    pub fn estimate(&self) -> Estimate {
        Estimate { value: self.value(), interval: self.bounds(Z), games: self.games as u64 }
    }

    /// Combines the two intervals as if the games were unpaired (MOVER; Zou and Donner, 2008).
    pub fn difference(&self, base: &Self) -> Difference {
        let Some((own, theirs)) = self.value().zip(base.value()) else { return Difference::default() };
        let interval = |z: f64| {
            let ((own_low, own_high), (their_low, their_high)) = self.bounds(z).zip(base.bounds(z))?;
            let (below, above) =
                ((own - own_low).hypot(their_high - theirs), (own_high - own).hypot(theirs - their_low));
            Some((own - theirs - below, own - theirs + above))
        };
        // The p-value is the level at which the interval first reaches zero.
        let (mut clear, mut reaching) = (0.0, 40.0);
        for _ in 0..40 {
            let z = (clear + reaching) / 2.0;
            if interval(z).is_some_and(|(low, high)| low > 0.0 || high < 0.0) {
                clear = z
            } else {
                reaching = z
            }
        }
        let interval = interval(Z).filter(|_| self.histogram != base.histogram);
        let estimate = Estimate { value: Some(own - theirs), interval, games: self.games as u64 };
        Difference { estimate, p_value: interval.map(|_| 2.0 * normal_tail(clear)) }
    }
}
