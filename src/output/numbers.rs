//! Numbers as people read them. Values have one decimal and changes two, so that a column lines up.

use crate::stats::{Estimate, Unit};

pub(super) const UNDEFINED: &str = "-";

pub(super) const PLAIN: Style = Style { scale: 1.0, suffix: "", is_signed: false, decimals: 1 };
pub(super) const PERCENT: Style = Style { scale: 100.0, suffix: "%", ..PLAIN };
pub(super) const POINTS: Style = Style { suffix: " pp", is_signed: true, ..PERCENT };
pub(super) const ELO: Style = Style { suffix: " Elo", decimals: 0, ..PLAIN };

/// How one estimate and its bounds are written.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub scale: f64,
    pub suffix: &'static str,
    pub is_signed: bool,
    pub decimals: usize,
}

impl Style {
    /// `suffix` is what a plain number counts, after a space.
    pub fn of(unit: Unit, suffix: &'static str) -> Self {
        match unit {
            Unit::Rate => PERCENT,
            Unit::Edge => POINTS,
            Unit::Plain => Self { suffix, ..PLAIN },
        }
    }

    pub fn of_changes(self) -> Self {
        Self { is_signed: true, decimals: 2, ..if self.suffix == PERCENT.suffix { POINTS } else { self } }
    }

    /// For a sentence.
    pub fn spelled_out(self) -> Self {
        if self.suffix == POINTS.suffix { Self { suffix: " percentage points", ..self } } else { self }
    }

    pub fn scaled(self, estimate: Estimate) -> Estimate {
        estimate.map(|value| value * self.scale)
    }

    pub fn unit_name(self) -> &'static str {
        self.spelled_out().suffix.trim_start()
    }

    /// Without its unit, unless that is the percent sign.
    pub fn bare(self, value: f64) -> String {
        self.number(value) + if self.suffix == "%" { "%" } else { "" }
    }

    fn number(self, value: f64) -> String {
        let digits = format!("{:.*}", self.decimals, (value * self.scale).abs());
        let is_zero = digits.bytes().all(|digit| b"0.".contains(&digit));
        let is_share = self.suffix == "%" && !self.is_signed;
        match digits.as_str() {
            // What is rare must not pass for what never happens.
            "0.0" if value > 0.0 && !self.is_signed => "<0.1".into(),
            "100.0" if value < 1.0 && is_share => ">99.9".into(),
            _ if is_zero || (value > 0.0 && !self.is_signed) => digits,
            _ => format!("{}{digits}", if value > 0.0 { '+' } else { '-' }),
        }
    }

    pub fn exact(self, value: f64) -> String {
        self.number(value) + self.suffix
    }

    /// A number that the user gave, with as many decimals as it has.
    pub fn as_given(self, value: f64) -> String {
        let number = (value * self.scale * 1e9).round() / 1e9;
        format!("{number}{}", if number == 1.0 { self.suffix.trim_end_matches('s') } else { self.suffix })
    }

    pub fn value(self, estimate: Estimate) -> String {
        estimate.value.map_or(UNDEFINED.into(), |value| self.exact(value))
    }

    /// `7.0 to 12.0 minutes`, from the lowest of these to the highest.
    pub fn span(self, all: &[Estimate]) -> String {
        let values = || all.iter().filter_map(|it| it.value);
        match values().reduce(f64::min).zip(values().reduce(f64::max)) {
            None => UNDEFINED.into(),
            Some((low, high)) if self.number(low) == self.number(high) => self.exact(high),
            Some((low, high)) => format!("{} to {}", self.bare(low), self.exact(high)),
        }
    }

    /// One figure with its interval, as `alone` writes it, or else the span of those of several players.
    pub fn over_players(self, all: &[Estimate], alone: fn(Self, Estimate) -> String) -> String {
        if let [only] = all { alone(self, *only) } else { self.span(all) }
    }

    pub fn interval(self, estimate: Estimate) -> String {
        let range = |(low, high)| format!("{} to {}", self.number(low), self.number(high));
        estimate.interval.map_or(UNDEFINED.into(), range)
    }

    pub fn interval_with_unit(self, estimate: Estimate) -> String {
        self.interval(estimate) + estimate.interval.map_or("", |_| self.suffix)
    }

    /// `57.8 turns (57.6 to 58.0)`.
    pub fn full(self, estimate: Estimate) -> String {
        match estimate.interval.filter(|(low, high)| low < high) {
            Some(_) => format!("{} ({})", self.value(estimate), self.interval(estimate)),
            None => self.value(estimate),
        }
    }

    /// `57.8 ±0.2 turns`, for a crowded table. The margin is the longer side, rounded up. Where that would
    /// reach beyond what the quantity can be, the bounds are given instead.
    pub fn short(self, estimate: Estimate) -> String {
        let (Some(value), Some(margin)) = (estimate.value, estimate.margin().filter(|&it| it > 0.0)) else {
            return self.value(estimate);
        };
        if !self.is_signed && (margin > value || (self.suffix == "%" && value + margin > 1.0)) {
            return self.full(estimate);
        }
        let steps = 10_f64.powi(self.decimals as i32);
        let margin = (margin * self.scale * steps).ceil() / steps;
        format!("{} ±{margin:.*}{}", self.number(value), self.decimals, self.suffix)
    }
}

/// A mean count for each game.
pub(super) fn per_game(count: u64, games: u64) -> String {
    match format!("{:.2}", count as f64 / games.max(1) as f64) {
        rounded if rounded == "0.00" && count > 0 => "<0.01".into(),
        rounded => rounded,
    }
}

pub(super) fn duration(seconds: Option<f64>) -> String {
    seconds.map_or(UNDEFINED.into(), |seconds| format!("{:.1?}", std::time::Duration::from_secs_f64(seconds)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_given_number_agrees_with_its_unit() {
        let turns = Style::of(Unit::Plain, " turns");
        assert_eq!([1.0, 1.5, 30.0].map(|value| turns.as_given(value)), ["1 turn", "1.5 turns", "30 turns"]);
    }
}
