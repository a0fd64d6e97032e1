//! What the fresh deals say of a rule set, and what its two steps of skill say together.

use super::trials::{Stage, TableKind, Trial};
use super::{DesignSpec, Progress, Quantity};
use crate::error::Result;
use crate::rules::Options;
use crate::stats::Estimate;
use crate::study::SKILL_EDGE;
use std::collections::BTreeMap;

/// The skill edge at the step that checks the first.
pub(crate) const SECOND_STEP: &str = "skill_edge_step_2";

/// By name, and then by table size.
#[derive(Clone, Default)]
pub(crate) struct Figures(pub(super) BTreeMap<&'static str, Vec<Estimate>>);

impl Figures {
    pub fn at(&self, name: &str, size: usize) -> Estimate {
        self.0.get(name).and_then(|sizes| sizes.get(size)).copied().unwrap_or_default()
    }

    /// The mean over the table sizes.
    pub fn overall(&self, name: &str) -> Estimate {
        let sizes = self.0.get(name).map_or(&[][..], Vec::as_slice);
        let [_, _, ..] = sizes else { return self.at(name, 0) };
        let (count, games) = (sizes.len() as f64, sizes.iter().map(|it| it.games).sum());
        let value = sizes.iter().map(|it| it.value).sum::<Option<f64>>().map(|sum| sum / count);
        let side = |end: fn((f64, f64)) -> f64| {
            let squares = sizes.iter().map(|it| Some((end(it.interval?) - it.value?).powi(2)));
            Some(squares.sum::<Option<f64>>()?.sqrt() / count)
        };
        let ends = side(|(low, _)| low).zip(side(|(_, high)| high));
        Estimate {
            value,
            interval: value.zip(ends).map(|(mean, (below, above))| (mean - below, mean + above)),
            games,
        }
    }
}

/// An entrant's figures, and the same less the first entrant's.
#[derive(Clone, Default)]
pub(super) struct Measured {
    pub figures: Figures,
    pub gains: Figures,
}

/// By entrant.
pub(super) fn measure(
    spec: &DesignSpec,
    progress: &Progress,
    stages: &[Stage],
    entrants: &[Options],
) -> Result<Vec<Measured>> {
    let (mut all, quantities) = (vec![Measured::default(); entrants.len()], spec.measured());
    for &stage in stages {
        let reading = |&quantity: &Quantity| match stage {
            Stage::Check => {
                (quantity.name() == SKILL_EDGE).then_some((SECOND_STEP, TableKind::SecondStep, quantity))
            }
            _ => Some((quantity.name(), TableKind::of(quantity), quantity)),
        };
        for (table_size, totals) in spec.tables.iter().zip(&progress.stages[stage as usize]) {
            let trial = Trial::new(table_size, &stage.table_kinds(spec), entrants)?;
            for (entrant, Measured { figures, gains }) in all.iter_mut().enumerate() {
                for (name, kind, quantity) in quantities.iter().filter_map(reading) {
                    figures.0.entry(name).or_default().push(trial.value(totals, entrant, kind, quantity));
                    let gain = (entrant > 0).then(|| trial.gain(totals, entrant, kind, quantity));
                    gains.0.entry(name).or_default().push(gain.unwrap_or_default());
                }
            }
        }
    }
    Ok(all)
}

/// What the second step of the ladder says of a design's gain in skill over the starting rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SkillCheck {
    /// The first step shows no clear gain, so there is nothing to check.
    NoGain,
    Holds,
    /// The second step gains too, but clearly less than half as much.
    MostlyQuirk,
    /// The second step shows no gain, and rules out one half as large.
    Quirk,
    Unsettled,
}

impl SkillCheck {
    pub(super) fn of(first: Estimate, second: Estimate) -> Self {
        let is_clear = |gain: Estimate| gain.interval.is_some_and(|(low, _)| low > 0.0);
        let is_below_half =
            || Some(first.value? / 2.0 - second.value? > (first.margin()? / 2.0).hypot(second.margin()?));
        match is_below_half().map(|is_below_half| (is_clear(second), is_below_half)) {
            _ if !is_clear(first) => Self::NoGain,
            Some((true, false)) => Self::Holds,
            Some((true, true)) => Self::MostlyQuirk,
            Some((false, true)) => Self::Quirk,
            _ => Self::Unsettled,
        }
    }

    pub fn name(self) -> &'static str {
        ["no_gain", "holds", "mostly_quirk", "quirk", "unsettled"][self as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn around(value: f64, margin: f64) -> Estimate {
        Estimate { value: Some(value), interval: Some((value - margin, value + margin)), games: 100 }
    }

    #[test]
    fn a_gain_is_a_quirk_only_if_the_second_step_rules_out_half_of_it() {
        let check = |second, margin| SkillCheck::of(around(4.0, 0.5), around(second, margin));
        let expected = [SkillCheck::Holds, SkillCheck::MostlyQuirk, SkillCheck::Quirk, SkillCheck::Unsettled];
        assert_eq!([check(3.0, 1.0), check(0.7, 0.5), check(-1.0, 2.0), check(0.7, 2.0)], expected);
        assert_eq!(SkillCheck::of(around(0.4, 0.5), around(-3.0, 1.0)), SkillCheck::NoGain);
    }

    #[test]
    fn a_mean_over_table_sizes_adds_their_variances() {
        let figures = Figures([("turns_mean", vec![around(30.0, 3.0), around(50.0, 4.0)])].into());
        assert_eq!(figures.overall("turns_mean"), Estimate { games: 200, ..around(40.0, 2.5) });
    }
}
