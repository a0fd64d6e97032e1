//! What a design study found. Every figure here comes from deals that the search never saw.

use super::constraints::Constraint;
use super::rule_sets::{RuleChange, RuleSets};
use super::search::dominates;
use super::stages::{Entrant, Stage, Trial, name_at};
use super::{DesignSpec, Goal, Progress, Quantity, SkillCheck};
use crate::error::Result;
use crate::rules::Options;
use crate::stats::Estimate;
use crate::study::SKILL_EDGE;
use crate::study::analysis::Measure;

/// How far from fitting a design is for each figure that it lacks.
const NO_FIGURE: f64 = 10.0;

/// A constraint on one design at one table size.
#[derive(Clone)]
pub(crate) struct ConstraintCheck {
    pub constraint: Constraint,
    pub size: usize,
    /// Of the ladder, from 0, if it has to hold at several.
    pub step: Option<usize>,
    pub range: (f64, f64),
    pub figure: Estimate,
    /// It refers to a figure that the starting rules do not have, so nothing can be said to meet it.
    pub lacks_base: bool,
    /// Whether more games could change if it is met.
    pub is_in_doubt: bool,
}

impl ConstraintCheck {
    fn new(constraint: Constraint, size: usize, step: Option<usize>, [design, start]: [&Design; 2]) -> Self {
        let name = name_at(&constraint.metric.name(), step.unwrap_or(0));
        let [figure, base] = [design, start].map(|it| it.figure(&name, size));
        let (range, lacks_base) =
            (constraint.range(base.value), constraint.is_relative() && base.value.is_none());
        let (low, high) = figure.interval.unwrap_or((f64::MIN, f64::MAX));
        let spans_an_end = [range.0, range.1].iter().any(|&end| low < end && end < high);
        let is_own_base = design.changes.is_empty() && constraint.is_relative();
        let is_in_doubt = figure.value.is_some() && spans_an_end && !lacks_base && !is_own_base;
        Self { constraint, size, step, range, figure, lacks_base, is_in_doubt }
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

#[derive(Clone, Default)]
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
        Estimate::mean((0..self.measures.len()).map(|size| self.figure(name, size)))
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

    /// In a metric of skill, at each step, as a mean over the table sizes.
    pub fn gains(&self, metric: &str) -> [Estimate; 2] {
        let sizes = || 0..self.measures.len();
        [0, 1].map(|step| Estimate::mean(sizes().map(|size| self.gain(&name_at(metric, step), size))))
    }

    /// What a goal judges it by. On a ladder, that is the change at the step where it does worst, at each table size.
    pub fn score(&self, spec: &DesignSpec, goal: &Goal) -> Estimate {
        if !spec.has_steps(&goal.metric) {
            return self.mean(&goal.metric.name());
        } else if self.changes.is_empty() {
            return Estimate { value: Some(0.0), ..Estimate::default() };
        }
        self.worst_gain(goal)
    }

    fn worst_gain(&self, goal: &Goal) -> Estimate {
        Estimate::mean((0..self.measures.len()).map(|size| {
            let [first, second] = [0, 1].map(|step| self.gain(&name_at(&goal.metric.name(), step), size));
            if second.times(goal.sign()).value < first.times(goal.sign()).value { second } else { first }
        }))
    }

    /// Whether it clearly moves skill the goal's way at every step, as one of so many finalists.
    pub fn gains_throughout(&self, goal: &Goal, finalists: usize) -> bool {
        let is_gain = |it: Estimate| it.times(goal.sign()).exceeds(Estimate::exact(0.0, it.games), finalists);
        self.gains(&goal.metric.name()).into_iter().chain([self.worst_gain(goal)]).all(is_gain)
    }

    pub fn skill_check(&self) -> SkillCheck {
        let [first, second] = self.gains(SKILL_EDGE);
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
            let at_each_table = |it: &Constraint| {
                let steps = if spec.has_steps(&it.metric) { vec![Some(0), Some(1)] } else { vec![None] };
                let tables =
                    (0..spec.tables.len()).flat_map(|size| steps.iter().map(move |&step| (size, step)));
                Vec::from_iter(
                    tables.map(|(size, step)| ConstraintCheck::new(it.clone(), size, step, [design, start])),
                )
            };
            let checks = spec.want.iter().flat_map(at_each_table).collect();
            let unmeasured = spec.goals.iter().filter(|goal| design.score(spec, goal).value.is_none());
            let unmeasured = unmeasured.map(|goal| goal.metric.clone()).collect();
            (all[index].checks, all[index].unmeasured) = (checks, unmeasured);
        }

        // The search's order stands, and the fresh deals only strike out what does not fit or is a quirk. Choosing
        // by their figures for a goal would put luck back into them.
        let start = all.remove(0);
        let (goal, finalists) = (&spec.goals[0], all.len());
        let is_quirk = |it: &Design| spec.has_steps(&goal.metric) && !it.gains_throughout(goal, finalists);
        let mut ranked: Vec<(usize, Design)> = (1..).zip(all).collect();
        // No change is better than one that only seems to help.
        let has_only_quirks = ranked.iter().all(|(_, it)| !it.fits() || is_quirk(it));
        if spec.has_steps(&goal.metric) && has_only_quirks && start.fits() {
            let own =
                ranked.iter().position(|(_, it)| it.changes.is_empty()).map(|place| ranked.remove(place));
            ranked.insert(0, own.unwrap_or((0, start.clone())));
        }
        let rank =
            |it: &Design| if it.fits() { f64::from(is_quirk(it)) - 2.0 } else { it.distance_from_fitting() };
        // Of those that miss by as much, the plainest is the nearest.
        let changes = |it: &Design| if it.fits() { 0 } else { it.changes.len() };
        ranked.sort_by(|(_, a), (_, b)| rank(a).total_cmp(&rank(b)).then(changes(a).cmp(&changes(b))));
        for (place, (entrant, design)) in ranked.iter_mut().enumerate() {
            design.name = match place {
                0 if design.fits() => "best".into(),
                0 => "nearest".into(),
                _ => format!("design-{}", place + 1),
            };
            if *entrant > 0 {
                entrants[*entrant].0 = design.name.clone();
            }
        }
        let mut designs: Vec<Design> = ranked.into_iter().map(|(_, design)| design).collect();
        mark_front(spec, &mut designs);
        let (finals, parts) = (trial(Stage::Finals, &entrants), trial(Stage::Parts, &designs[0].parts()));
        Ok(Self { spec, progress, start, designs, finals, parts, rule_sets: rule_sets.space.size() })
    }

    /// How many the search put forward.
    pub fn finalists(&self) -> usize {
        self.progress.finalists.len()
    }
}

fn mark_front(spec: &DesignSpec, designs: &mut [Design]) {
    let goals = &spec.goals;
    let scores = |design: &Design| -> Vec<f64> {
        goals
            .iter()
            .map(|goal| design.score(spec, goal).value.map_or(f64::MIN, |it| goal.sign() * it))
            .collect()
    };
    let rivals: Vec<Vec<f64>> = designs.iter().filter(|it| it.fits()).map(scores).collect();
    for (place, design) in designs.iter_mut().enumerate() {
        let is_unbeaten = rivals.iter().all(|rival| !dominates(rival, &scores(design)));
        // With one goal there is no trade-off, and the front would only be the luckiest finalist.
        design.is_on_front = design.fits() && if goals.len() > 1 { is_unbeaten } else { place == 0 };
    }
}
