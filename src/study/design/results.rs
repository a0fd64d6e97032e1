//! What a design study found. Every figure here comes from deals that the search never saw.

use super::constraints::Constraint;
use super::rule_sets::{RuleChange, RuleSets};
use super::search::dominates;
use super::stages::{Entrant, SECOND_STEP, Stage, Trial};
use super::{DesignSpec, Goal, Progress, Quantity, SkillCheck};
use crate::error::Result;
use crate::rules::Options;
use crate::stats::Estimate;
use crate::study::SKILL_EDGE;
use crate::study::analysis::Measure;

/// How far from fitting a design is for each figure that it lacks.
const NO_FIGURE: f64 = 10.0;

/// A constraint on one design at one table size.
pub(crate) struct ConstraintCheck {
    pub constraint: Constraint,
    pub size: usize,
    pub range: (f64, f64),
    pub figure: Estimate,
    /// It refers to a figure that the starting rules do not have, so nothing can be said to meet it.
    pub lacks_base: bool,
    /// Whether more games could change if it is met.
    pub is_in_doubt: bool,
}

impl ConstraintCheck {
    fn new(constraint: Constraint, size: usize, design: &Design, start: &Design) -> Self {
        let [figure, base] = [design, start].map(|it| it.figure(constraint.metric.name(), size));
        let (range, lacks_base) =
            (constraint.range(base.value), constraint.is_relative() && base.value.is_none());
        let (low, high) = figure.interval.unwrap_or((f64::MIN, f64::MAX));
        let spans_an_end = [range.0, range.1].iter().any(|&end| low < end && end < high);
        let is_own_base = design.changes.is_empty() && constraint.is_relative();
        let is_in_doubt = figure.value.is_some() && spans_an_end && !lacks_base && !is_own_base;
        Self { constraint, size, range, figure, lacks_base, is_in_doubt }
    }

    /// How far the figure lies outside its range, on a scale that suits every metric.
    fn miss(&self) -> f64 {
        let (scale, (low, high)) = (self.constraint.metric.scale(), self.range);
        let outside = |value: f64| (scale.of(value) - scale.of(value.clamp(low, high.max(low)))).abs();
        self.figure.value.map_or(NO_FIGURE, outside)
    }

    pub fn is_met(&self) -> bool {
        !self.lacks_base && self.figure.value.is_some_and(|it| (self.range.0..=self.range.1).contains(&it))
    }
}

#[derive(Default)]
pub(crate) struct Design {
    /// Also that of its rules file.
    pub name: String,
    pub rules: Options,
    pub changes: Vec<RuleChange>,
    /// By table size. Their differences are from the starting rules.
    measures: Vec<Vec<Measure>>,
    pub checks: Vec<ConstraintCheck>,
    /// The goals that it has no figure for, such as a length where no game was won.
    pub unmeasured: Vec<Quantity>,
    pub is_on_front: bool,
}

impl Design {
    fn measure(&self, name: &str, size: usize) -> Option<&Measure> {
        self.measures[size].iter().find(|measure| measure.name == name)
    }

    pub fn figure(&self, name: &str, size: usize) -> Estimate {
        self.measure(name, size).map(|measure| measure.estimate).unwrap_or_default()
    }

    pub fn gain(&self, name: &str, size: usize) -> Estimate {
        self.measure(name, size).and_then(|measure| measure.difference).unwrap_or_default().estimate
    }

    /// Over the table sizes.
    pub fn mean(&self, name: &str) -> Estimate {
        if name == Quantity::Changes.name() {
            return Estimate { value: Some(self.changes.len() as f64), ..Estimate::default() };
        }
        mean((0..self.measures.len()).map(|size| self.figure(name, size)).collect())
    }

    /// The share of its games that the turn limit ended.
    pub fn cut_off(&self) -> f64 {
        self.mean("turn_limit_rate").value.unwrap_or(0.0)
    }

    /// `hand_size=5, sets=true`, with this `separator`.
    pub fn changes_in_words(&self, separator: &str) -> String {
        let changes: Vec<String> =
            self.changes.iter().map(|change| change.settings.join(separator)).collect();
        if changes.is_empty() { "no change".into() } else { changes.join(separator) }
    }

    /// The nearest has one too, so that it can be played.
    pub fn rules_file(&self) -> Option<String> {
        (self.is_on_front || ["best", "nearest"].contains(&&*self.name))
            .then(|| format!("{}.toml", self.name))
    }

    /// At each step, as a mean over the table sizes.
    pub fn skill_gains(&self) -> [Estimate; 2] {
        let sizes = || 0..self.measures.len();
        [SKILL_EDGE, SECOND_STEP].map(|step| mean(sizes().map(|size| self.gain(step, size)).collect()))
    }

    pub fn skill_check(&self) -> SkillCheck {
        let [first, second] = self.skill_gains();
        SkillCheck::of(first, second)
    }

    pub fn missed(&self) -> impl Iterator<Item = &ConstraintCheck> {
        self.checks.iter().filter(|check| !check.is_met())
    }

    pub fn fits(&self) -> bool {
        self.unmeasured.is_empty() && self.missed().next().is_none()
    }

    fn distance_from_fitting(&self) -> f64 {
        self.checks.iter().map(ConstraintCheck::miss).sum::<f64>() + NO_FIGURE * self.unmeasured.len() as f64
    }

    /// Itself, and the same without each of its changes where that can be played.
    pub(super) fn parts(&self) -> Vec<Entrant> {
        let undone = self.changes.iter().filter_map(|it| Some((it.name_without(), it.without.clone()?)));
        [(self.name.clone(), self.rules.clone())].into_iter().chain(undone).collect()
    }
}

/// Of independent estimates.
fn mean(all: Vec<Estimate>) -> Estimate {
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
    Estimate { value, interval: interval(), games }
}

pub(crate) struct DesignResults<'a> {
    pub spec: &'a DesignSpec,
    pub progress: &'a Progress,
    pub start: Design,
    /// The first is the winner, or if none fits, the nearest.
    pub designs: Vec<Design>,
    /// The finalists against the starting rules.
    pub finals: Trial,
    /// The first design without each of its changes, against the whole of it.
    pub parts: Trial,
    /// Playable or not.
    pub rule_sets: f64,
}

impl<'a> DesignResults<'a> {
    pub fn new(spec: &'a DesignSpec, progress: &'a Progress) -> Result<Self> {
        let rule_sets = RuleSets::new(spec)?;
        let trial = |stage: Stage, entrants: &[Entrant]| progress.trial(spec, stage, entrants);
        let mut entrants = rule_sets.entrants(&progress.finalists)?;
        let changes =
            [Vec::new()].into_iter().chain(progress.finalists.iter().map(|it| rule_sets.changes(it)));
        let design =
            |((_, rules), changes)| Design { name: "base".into(), rules, changes, ..Design::default() };
        let mut all: Vec<Design> = entrants.iter().cloned().zip(changes).map(design).collect();

        let [finals, check] = [Stage::Finals, Stage::Check].map(|stage| trial(stage, &entrants));
        let [finals, check] = [&finals, &check].map(|trial| trial.analysis(&spec.measured()).tables);
        for (index, (main, step)) in finals.into_iter().zip(check).enumerate() {
            all[index % entrants.len()]
                .measures
                .push(main.measures.into_iter().chain(step.measures).collect());
        }
        for index in 0..all.len() {
            let (design, start) = (&all[index], &all[0]);
            let at_each_size =
                |&it| (0..spec.tables.len()).map(move |size| ConstraintCheck::new(it, size, design, start));
            let checks = spec.want.iter().flat_map(at_each_size).collect();
            let goals = spec.goals.iter().map(|goal| goal.metric);
            let unmeasured = goals.filter(|&goal| design.mean(goal.name()).value.is_none()).collect();
            (all[index].checks, all[index].unmeasured) = (checks, unmeasured);
        }

        // The search's order stands, and the fresh deals only strike out what does not fit. Choosing by their
        // figures for a goal would put luck back into them.
        let start = all.remove(0);
        let mut ranked: Vec<(usize, Design)> = (1..).zip(all).collect();
        let rank = |design: &Design| if design.fits() { -1.0 } else { design.distance_from_fitting() };
        ranked.sort_by(|(_, a), (_, b)| rank(a).total_cmp(&rank(b)));
        for (place, (entrant, design)) in ranked.iter_mut().enumerate() {
            design.name = match place {
                0 if design.fits() => "best".into(),
                0 => "nearest".into(),
                _ => format!("design-{}", place + 1),
            };
            entrants[*entrant].0 = design.name.clone();
        }
        let mut designs: Vec<Design> = ranked.into_iter().map(|(_, design)| design).collect();
        mark_front(&spec.goals, &mut designs);
        let (finals, parts) = (trial(Stage::Finals, &entrants), trial(Stage::Parts, &designs[0].parts()));
        Ok(Self { spec, progress, start, designs, finals, parts, rule_sets: rule_sets.space.size() })
    }
}

fn mark_front(goals: &[Goal], designs: &mut [Design]) {
    let scores = |design: &Design| -> Vec<f64> {
        goals
            .iter()
            .map(|goal| design.mean(goal.metric.name()).value.map_or(f64::MIN, |it| goal.sign() * it))
            .collect()
    };
    let rivals: Vec<Vec<f64>> = designs.iter().filter(|it| it.fits()).map(scores).collect();
    for (place, design) in designs.iter_mut().enumerate() {
        let is_unbeaten = rivals.iter().all(|rival| !dominates(rival, &scores(design)));
        // With one goal there is no trade-off, and the front would only be the luckiest finalist.
        design.is_on_front = design.fits() && if goals.len() > 1 { is_unbeaten } else { place == 0 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::study::design::skill_check::tests::around;

    #[test]
    fn a_mean_over_table_sizes_adds_their_variances() {
        let expected = Estimate { games: 200, ..around(40.0, 2.5) };
        assert_eq!(mean(vec![around(30.0, 3.0), around(50.0, 4.0)]), expected);
    }
}
