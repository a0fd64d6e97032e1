//! Numbers as people read them, with as many digits as their intervals support.

use crate::stats::{Estimate, Unit};

pub(super) const UNDEFINED: &str = "-";

pub(crate) fn thousands(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// How one estimate and its bounds are written.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    scale: f64,
    suffix: &'static str,
    is_signed: bool,
}

impl Style {
    pub fn of(unit: Unit) -> Self {
        match unit {
            Unit::Rate => Self { scale: 100.0, suffix: "%", is_signed: false },
            Unit::Edge => Self { scale: 100.0, suffix: " points", is_signed: true },
            Unit::Plain => Self { scale: 1.0, suffix: "", is_signed: false },
        }
    }

    pub fn of_difference(unit: Unit) -> Self {
        Self { is_signed: true, ..Self::of(if unit == Unit::Plain { unit } else { Unit::Edge }) }
    }

    pub(super) fn scaled(self, estimate: Estimate) -> Estimate {
        estimate.map(|value| value * self.scale)
    }

    /// For the title of an axis.
    pub(super) fn unit_name(self) -> &'static str {
        match self.suffix {
            "%" => " (%)",
            "" => "",
            _ => " (percentage points)",
        }
    }

    fn number(self, value: f64, estimate: Estimate) -> String {
        let margin = estimate.interval.map_or(0.0, |(low, high)| (high - low) / 2.0 * self.scale);
        let bounds = estimate.interval.into_iter().flat_map(<[f64; 2]>::from);
        let decimals = match margin {
            _ if self.scale == 1.0 && bounds.chain(estimate.value).all(|number| number.fract() == 0.0) => 0,
            0.0 => 2,
            _ => (1.0 - (margin * 1.5).log10().floor()).clamp(0.0, 4.0) as usize,
        };
        let digits = format!("{:.decimals$}", (value * self.scale).abs());
        let is_zero = digits.bytes().all(|digit| b"0.".contains(&digit));
        let sign = if is_zero || (value > 0.0 && !self.is_signed) {
            ""
        } else if value > 0.0 {
            "+"
        } else {
            "-"
        };
        format!("{sign}{digits}")
    }

    pub fn value(self, estimate: Estimate) -> String {
        estimate.value.map_or(UNDEFINED.into(), |value| self.number(value, estimate) + self.suffix)
    }

    pub fn interval(self, estimate: Estimate) -> String {
        let range =
            |(low, high)| format!("{} to {}", self.number(low, estimate), self.number(high, estimate));
        estimate.interval.map_or(UNDEFINED.into(), range)
    }

    /// `57.8 (57.6 to 58.0)`.
    pub fn full(self, estimate: Estimate) -> String {
        match estimate.interval {
            Some(_) => format!("{} ({})", self.value(estimate), self.interval(estimate)),
            None => self.value(estimate),
        }
    }

    /// `57.8 ±0.2`, for a crowded table. The margin is the longer side. Where that would reach
    /// beyond what the quantity can be, the bounds are given instead.
    pub(super) fn short(self, estimate: Estimate) -> String {
        let (Some(value), Some(margin)) = (estimate.value, estimate.margin()) else {
            return self.value(estimate);
        };
        if !self.is_signed && (margin > value || (self.suffix == "%" && value + margin > 1.0)) {
            return self.full(estimate);
        }
        let margin = Self { is_signed: false, ..self }.number(margin, estimate);
        format!("{}{} ±{margin}", self.number(value, estimate), if self.suffix == "%" { "%" } else { "" })
    }
}

pub(super) fn duration(seconds: Option<f64>) -> String {
    seconds.map_or(UNDEFINED.into(), |seconds| format!("{:.1?}", std::time::Duration::from_secs_f64(seconds)))
}
