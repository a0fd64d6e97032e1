//! Places values along a side of a chart, in percent of its length.

use crate::output::changes::{Size, Yardstick};
use crate::stats::{Estimate, Unit};
use serde::Serialize;

const MOST_TICKS: usize = 7;

/// What an axis of values must show besides them.
#[derive(Default)]
pub(in crate::output) struct Scale {
    pub title: String,
    pub reference: Option<f64>,
    /// How far it reaches at least to both sides of the reference, so that a trifle does not fill the chart.
    pub reach: f64,
    /// How far from the reference a value is negligible.
    pub negligible: f64,
}

impl Scale {
    pub fn about_zero(title: impl Into<String>, reach: f64) -> Self {
        Self { title: title.into(), reference: Some(0.0), reach, negligible: 0.0 }
    }

    /// For chances to win, in percentage points about what is fair.
    pub fn of_advantages(title: &str) -> Self {
        let [negligible, reach] =
            [Size::Small, Size::Moderate].map(|size| 100.0 * Yardstick::new(Unit::Edge, 0.0).start_of(size));
        Self { negligible, ..Self::about_zero(title, reach) }
    }
}

#[derive(Clone, Default, Serialize)]
pub(super) struct Axis {
    title: String,
    start: f64,
    pub length: f64,
    /// Each with its label.
    pub ticks: Vec<(f64, String)>,
    reference: Option<f64>,
    negligible: Option<Stretch>,
}

#[derive(Clone, Serialize)]
pub(super) struct Stretch {
    from: f64,
    length: f64,
}

/// An estimate's place, and that of its interval.
#[derive(Clone, Default, Serialize)]
pub(super) struct Mark {
    pub at: f64,
    pub range: Option<Stretch>,
}

pub(super) fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

impl Axis {
    /// It holds every value and bound, with some air.
    pub fn of_values(scale: &Scale, estimates: impl Iterator<Item = Estimate>) -> Self {
        let numbers =
            estimates.flat_map(|it| it.interval.into_iter().flat_map(<[f64; 2]>::from).chain(it.value));
        let reached = scale.reference.iter().flat_map(|center| [center - scale.reach, center + scale.reach]);
        let (low, high) =
            numbers.chain(reached).fold((f64::MAX, f64::MIN), |all, it| (it.min(all.0), it.max(all.1)));
        let (start, end) = match high - low {
            width if width > 1e-9 => (low - width * 0.06, high + width * 0.06),
            width if width >= 0.0 => (low - 1.0, high + 1.0),
            _ => (0.0, 1.0),
        };
        // Ticks are apart by the smallest of 1, 2 or 5 times a power of ten that gives few enough.
        let least = (end - start) / MOST_TICKS as f64;
        let power = libm::exp10(libm::log10(least).floor());
        let step = power * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power > least).unwrap_or(10.0);
        let values =
            ((start / step).ceil() as i64..=(end / step).floor() as i64).map(|index| index as f64 * step);

        let axis = Self { title: scale.title.clone(), start, length: end - start, ..Self::default() };
        let center = scale.reference.filter(|_| scale.negligible > 0.0);
        Self {
            ticks: values.map(|it| (axis.place(it), ((it * 1e6).round() / 1e6 + 0.0).to_string())).collect(),
            reference: scale.reference.map(|value| axis.place(value)),
            negligible: center
                .map(|center| axis.stretch((center - scale.negligible, center + scale.negligible))),
            ..axis
        }
    }

    /// Place N lies at the value N.
    pub fn of_places(title: &str, places: Vec<String>) -> Self {
        let axis = Self { title: title.into(), start: -0.5, length: places.len() as f64, ..Self::default() };
        Self { ticks: (0..).map(|place| axis.place(place.into())).zip(places).collect(), ..axis }
    }

    /// Names must all be shown, but numbers can skip some.
    pub fn has_numbers(&self) -> bool {
        self.ticks.iter().all(|(_, label)| label.parse::<f64>().is_ok())
    }

    /// With only as many ticks as have room.
    pub fn thinned(self) -> Self {
        let most =
            if self.ticks.iter().all(|(_, label)| label.len() <= 2) { 2 * MOST_TICKS } else { MOST_TICKS };
        Self {
            ticks: self.ticks.iter().step_by(self.ticks.len().div_ceil(most).max(1)).cloned().collect(),
            ..self
        }
    }

    pub fn place(&self, value: f64) -> f64 {
        rounded(100.0 * (value - self.start) / self.length)
    }

    fn stretch(&self, (low, high): (f64, f64)) -> Stretch {
        Stretch { from: self.place(low), length: rounded(self.place(high) - self.place(low)) }
    }

    pub fn mark(&self, estimate: Estimate) -> Option<Mark> {
        Some(Mark {
            at: self.place(estimate.value?),
            range: estimate.interval.map(|ends| self.stretch(ends)),
        })
    }
}
