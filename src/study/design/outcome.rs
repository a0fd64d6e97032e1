//! What a design study found. Every figure here comes from deals that the search never saw.

use super::figures::{Figures, Measured, SECOND_STEP, SkillCheck, measure};
use super::rule_sets::{Change, RuleSets};
use super::search::{Point, beats};
use super::trials::Stage;
use super::{DesignSpec, Progress, Quantity, Wish};
use crate::error::Result;
use crate::rules::Options;
use crate::stats::Estimate;
use crate::study::{SKILL_EDGE, lowest_first};

/// How far from fitting a design is for each figure that it lacks.
const NO_FIGURE: f64 = 10.0;

/// A wish at one table size.
pub(crate) struct Demand {
    pub wish: Wish,
    pub size: usize,
    pub range: (f64, f64),
    pub figure: Estimate,
    /// The wish refers to a figure that the starting rules do not have, so nothing can be said to meet it.
    pub lacks_base: bool,
}

impl Demand {
    /// How far the figure lies outside its range, on a scale that suits every metric.
    fn miss(&self) -> f64 {
        let (scale, (low, high)) = (self.wish.metric.scale(), self.range);
        let outside = |value: f64| (scale.of(value) - scale.of(value.clamp(low, high.max(low)))).abs();
        self.figure.value.map_or(NO_FIGURE, outside)
    }

    pub fn is_met(&self) -> bool {
        !self.lacks_base
            && self.figure.value.is_some_and(|value| self.range.0 <= value && value <= self.range.1)
    }

    /// Whether its interval reaches across an end of the range.
    fn is_close(&self) -> bool {
        let (low, high) = self.figure.interval.unwrap_or((f64::MIN, f64::MAX));
        [self.range.0, self.range.1].iter().any(|&end| low < end && end < high)
    }
}

pub(crate) struct Design {
    /// Also that of its rules file.
    pub name: String,
    pub(super) point: Point,
    pub rules: Options,
    pub changes: Vec<Change>,
    pub figures: Figures,
    /// Its figures less those of the starting rules.
    pub gains: Figures,
    pub demands: Vec<Demand>,
    /// The goals that it has no figure for, such as a length where no game was won.
    pub unmeasured: Vec<Quantity>,
    pub is_on_front: bool,
}

impl Design {
    pub fn fits(&self) -> bool {
        self.unmeasured.is_empty() && self.demands.iter().all(Demand::is_met)
    }

    /// The share of its games that the turn limit ended.
    pub fn cut_off(&self) -> f64 {
        self.figures.overall("turn_limit_rate").value.unwrap_or(0.0)
    }

    /// Whether more games could change if it meets one of its demands. The starting rules are their own equal.
    pub fn is_in_doubt(&self, demand: &Demand) -> bool {
        demand.figure.value.is_some()
            && !demand.lacks_base
            && demand.is_close()
            && !(self.changes.is_empty() && demand.wish.is_relative())
    }

    pub fn skill_check(&self) -> SkillCheck {
        SkillCheck::of(self.gains.overall(SKILL_EDGE), self.gains.overall(SECOND_STEP))
    }

    /// Whether a figure's interval of the difference from the starting rules leaves out zero.
    pub fn clearly_changes(&self, name: &str) -> bool {
        self.gains.overall(name).interval.is_some_and(|(low, high)| low > 0.0 || high < 0.0)
    }

    /// Whether it is clearly better at this goal. Taking the two as independent errs on the safe side.
    pub fn clearly_beats(&self, other: &Self, goal: &super::Goal) -> bool {
        let [own, theirs] = [self, other].map(|it| it.figures.overall(goal.metric.name()));
        let noise = own.margin().unwrap_or(0.0).hypot(theirs.margin().unwrap_or(0.0));
        own.value.zip(theirs.value).is_some_and(|(own, theirs)| goal.sign() * (own - theirs) > noise)
    }

    /// By goal; more is better.
    fn merits(&self, spec: &DesignSpec) -> Vec<f64> {
        let merit = |goal: &super::Goal| Some(goal.sign() * self.figures.overall(goal.metric.name()).value?);
        spec.goals.iter().map(|goal| merit(goal).unwrap_or(f64::MIN)).collect()
    }
}

/// What one change does, given the others.
pub(crate) struct Contribution {
    pub change: Change,
    /// The design's figures less those without this change. `None` if it cannot be played without.
    pub effects: Option<Figures>,
}

impl Contribution {
    /// Whether every game went the same without it.
    pub fn is_idle(&self) -> bool {
        let effects = || self.effects.iter().flat_map(|effects| effects.0.values().flatten());
        effects().any(|it| it.value.is_some())
            && effects().all(|it| it.interval.is_none() && it.value.is_none_or(|value| value == 0.0))
    }
}

pub(crate) struct Outcome<'a> {
    pub spec: &'a DesignSpec,
    pub start: Design,
    /// The first is the winner, or if none fits, the nearest.
    pub designs: Vec<Design>,
    /// Of the first design.
    pub contributions: Vec<Contribution>,
    /// Playable or not.
    pub rule_sets: f64,
    pub rule_sets_tried: usize,
    pub search_games: u64,
    pub games: u64,
}

/// The design, then the same without each of its changes, where that can be played.
pub(super) fn parts_entrants(rule_sets: &RuleSets, point: &[u16]) -> Vec<Option<Options>> {
    let undone = [None].into_iter().chain(rule_sets.changed_axes(point).into_iter().map(Some));
    undone
        .map(|axis| rule_sets.options_without(point, axis).and_then(|it| rule_sets.playable(it)).ok())
        .collect()
}

fn demands(spec: &DesignSpec, figures: &Figures, start: &Figures) -> Vec<Demand> {
    let at = |wish: Wish, size: usize| {
        let [figure, base] = [figures, start].map(|it| it.at(wish.metric.name(), size));
        Demand {
            wish,
            size,
            range: wish.range(base.value),
            figure,
            lacks_base: wish.is_relative() && base.value.is_none(),
        }
    };
    spec.want.iter().flat_map(|&wish| (0..spec.tables.len()).map(move |size| at(wish, size))).collect()
}

/// The starting rules and the finalists, as the fresh deals show them.
pub(super) struct Finals {
    start: Design,
    /// Ranked.
    pub designs: Vec<Design>,
}

impl Finals {
    pub fn new(spec: &DesignSpec, progress: &Progress, rule_sets: &RuleSets) -> Result<Self> {
        let mut entrants = vec![spec.rules.clone()];
        for point in &progress.finalists {
            entrants.push(rule_sets.options(point)?);
        }
        let measured = measure(spec, progress, &[Stage::Finals, Stage::Check], &entrants)?;
        let (base, points) =
            (measured[0].figures.clone(), [&[Point::new()], &progress.finalists[..]].concat());
        let mut designs = Vec::new();
        for ((point, rules), Measured { mut figures, gains }) in
            points.into_iter().zip(entrants).zip(measured)
        {
            let changes = rule_sets.changes(&point);
            let count = Estimate { value: Some(changes.len() as f64), ..Estimate::default() };
            figures.0.insert(Quantity::Changes.name(), vec![count; spec.tables.len()]);
            let demands = demands(spec, &figures, &base);
            let goals = spec.goals.iter().map(|goal| goal.metric);
            let unmeasured = goals.filter(|it| figures.overall(it.name()).value.is_none()).collect();
            designs.push(Design {
                name: "base".into(),
                point,
                rules,
                changes,
                figures,
                gains,
                demands,
                unmeasured,
                is_on_front: false,
            });
        }
        let start = designs.remove(0);
        Ok(Self { start, designs: ranked(spec, designs) })
    }
}

impl<'a> Outcome<'a> {
    pub fn new(spec: &'a DesignSpec, progress: &Progress) -> Result<Self> {
        let rule_sets = RuleSets::new(spec)?;
        let Finals { start, designs } = Finals::new(spec, progress, &rule_sets)?;
        Ok(Self {
            spec,
            start,
            contributions: contributions(spec, progress, &rule_sets, &designs[0])?,
            designs,
            rule_sets: rule_sets.space.size(),
            rule_sets_tried: progress.rule_sets_tried,
            search_games: progress.search_games(),
            games: progress.games(),
        })
    }

    pub fn has_winner(&self) -> bool {
        self.designs[0].fits()
    }
}

/// The search's order stands, and the fresh deals only strike out what does not fit. Choosing by their figures
/// for a goal would put luck back into them.
fn ranked(spec: &DesignSpec, designs: Vec<Design>) -> Vec<Design> {
    let distance = |it: &Design| {
        it.demands.iter().map(Demand::miss).sum::<f64>() + NO_FIGURE * it.unmeasured.len() as f64
    };
    let nearest_first = lowest_first(designs, distance);
    let (mut designs, unfit): (Vec<_>, Vec<_>) = nearest_first.into_iter().partition(Design::fits);
    designs.extend(unfit);
    let rivals: Vec<Vec<f64>> = designs.iter().filter(|it| it.fits()).map(|it| it.merits(spec)).collect();
    for (place, design) in designs.iter_mut().enumerate() {
        let is_unbeaten = rivals.iter().all(|rival| !beats(rival, &design.merits(spec)));
        // With one goal there is no trade-off, and the front would only be the luckiest finalist.
        design.is_on_front = design.fits() && if spec.goals.len() > 1 { is_unbeaten } else { place == 0 };
        design.name = match place {
            0 if design.fits() => "best".into(),
            0 => "nearest".into(),
            _ => format!("design-{}", place + 1),
        };
    }
    designs
}

fn contributions(
    spec: &DesignSpec,
    progress: &Progress,
    rule_sets: &RuleSets,
    design: &Design,
) -> Result<Vec<Contribution>> {
    let entrants = parts_entrants(rule_sets, &design.point);
    let played: Vec<Options> = entrants.iter().flatten().cloned().collect();
    let mut measured = measure(spec, progress, &[Stage::Parts], &played)?.into_iter().skip(1);
    let contribution = |(change, entrant): (&Change, &Option<Options>)| {
        let mut effects = entrant.as_ref().and_then(|_| measured.next()).map(|undone| undone.gains);
        for effect in effects.iter_mut().flat_map(|effects| effects.0.values_mut().flatten()) {
            effect.value = effect.value.map(|value| 0.0 - value);
            effect.interval = effect.interval.map(|(low, high)| (0.0 - high, 0.0 - low));
        }
        Contribution { change: change.clone(), effects }
    };
    Ok(design.changes.iter().zip(&entrants[1..]).map(contribution).collect())
}
