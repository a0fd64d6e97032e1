//! How large a change is, whether or not it is certain.

use crate::output::numbers::UNDEFINED;
use crate::stats::Unit;

/// Where a small, a moderate and a large change begin: in percent of the baseline, and in percentage points.
const FOR_AMOUNTS: [f64; 3] = [3.0, 10.0, 25.0];
const FOR_SHARES: [f64; 3] = [1.0, 3.0, 10.0];
/// A smaller baseline counts as this, or one knock-out more in a thousand games could pass for large.
pub(super) const LEAST_BASELINE: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::output) enum Size {
    Negligible,
    Small,
    Moderate,
    Large,
}

impl Size {
    pub fn name(self) -> &'static str {
        ["negligible", "small", "moderate", "large"][self as usize]
    }

    /// `small`, `small to moderate`.
    pub fn up_to(self, most: Self) -> String {
        if self == most { most.name().into() } else { format!("{} to {}", self.name(), most.name()) }
    }

    /// For a change that is not clear, and can be as large as this.
    pub fn at_most(most: Option<Self>) -> String {
        match most {
            None => UNDEFINED.into(),
            Some(Self::Negligible) => Self::Negligible.name().into(),
            Some(Self::Large) => "may be large".into(),
            Some(most) => format!("at most {}", most.name()),
        }
    }

    pub fn thresholds_in_words() -> String {
        let ([small, moderate, large], [least, more, most]) = (FOR_AMOUNTS, FOR_SHARES);
        format!(
            "A change in an amount is small from {small}% of its baseline, moderate from {moderate}% and large \
             from {large}%; a baseline below {LEAST_BASELINE} counts as {LEAST_BASELINE}. A change in a share or an \
             advantage is small from {least} percentage point, moderate from {more} and large from {most}. \
             Anything less is negligible."
        )
    }
}

/// Measures the changes of one metric from one baseline.
#[derive(Clone, Copy)]
pub(in crate::output) struct Yardstick {
    /// In the metric's own unit.
    thresholds: [f64; 3],
}

impl Yardstick {
    pub fn new(unit: Unit, baseline: f64) -> Self {
        let thresholds = match unit {
            Unit::Plain => FOR_AMOUNTS.map(|percent| percent / 100.0 * baseline.abs().max(LEAST_BASELINE)),
            Unit::Rate | Unit::Edge => FOR_SHARES.map(|points| points / 100.0),
        };
        Self { thresholds }
    }

    /// The least change of this size.
    pub fn start_of(self, size: Size) -> f64 {
        (size as usize).checked_sub(1).map_or(0.0, |step| self.thresholds[step])
    }

    pub fn size(self, change: f64) -> Size {
        let sizes = [Size::Large, Size::Moderate, Size::Small];
        sizes.into_iter().find(|&size| change.abs() >= self.start_of(size)).unwrap_or(Size::Negligible)
    }

    /// Ranks changes of different metrics: it is 1, 2 and 3 at the thresholds, and rises evenly between them.
    pub fn weight(self, change: f64) -> f64 {
        let (size, change) = (self.size(change), change.abs());
        let start = self.start_of(size);
        let end = self.thresholds.get(size as usize).copied().unwrap_or(2.0 * start);
        size as u8 as f64 + (change - start) / (end - start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_sized_against_its_baseline_or_in_points() {
        let (turns, share) = (Yardstick::new(Unit::Plain, 50.0), Yardstick::new(Unit::Rate, 0.17));
        let sizes = [Size::Negligible, Size::Small, Size::Moderate, Size::Large];
        assert_eq!([-0.8, 1.5, -12.0, 35.5].map(|change| turns.size(change)), sizes);
        assert_eq!([0.009, -0.01, 0.05, 0.28].map(|change| share.size(change)), sizes);
        assert_eq!(Yardstick::new(Unit::Plain, 0.001).size(0.002), Size::Negligible);
        assert!(share.weight(0.28) > turns.weight(15.0) && turns.weight(15.0) > share.weight(0.099));
    }
}
