//! Verdicts on skill, which hold only as far as the steps of the ladder agree.

use super::themes::{Themes, unequal_shares};
use crate::output::terms::team_against;
use crate::output::{Style, Terms};
use crate::stats::{Showing, Unit};
use crate::study::{Analysis, SKILL_EDGE, Step, TableResult};
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// A sentence names this many variants, and counts the rest.
const MOST_NAMED: usize = 3;

/// What the steps say together, when each is clearly up, clearly down or within noise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Agreement {
    AllUp,
    AllDown,
    Opposed,
    /// Some go one way, and the rest are within noise.
    Partial,
    AllNoise,
}

use Agreement::{AllDown, AllNoise, AllUp, Opposed, Partial};

impl Agreement {
    pub fn of(sides: impl IntoIterator<Item = Ordering>) -> Self {
        let sides: Vec<Ordering> = sides.into_iter().collect();
        match [Greater, Less, Equal].map(|side| sides.contains(&side)) {
            [true, true, _] => Opposed,
            [false, false, _] => AllNoise,
            [_, _, true] => Partial,
            [true, ..] => AllUp,
            [false, ..] => AllDown,
        }
    }

    fn of_change(self) -> &'static str {
        match self {
            AllUp => "the skill edge rises at every step",
            AllDown => "the skill edge falls at every step",
            Opposed => "no verdict on skill, since the steps disagree",
            Partial => "no verdict on skill, since only some steps change clearly",
            AllNoise => "no step shows a clear change in skill edge",
        }
    }
}

fn seating(table: &TableResult, step: &Step) -> String {
    let (variant, stronger, weaker) = (table.spec.variant, &step.stronger.label, &step.weaker.label);
    match Terms::of(variant).has_teams {
        true => team_against(variant, stronger, weaker),
        false => format!("one {stronger} among {weaker} bots"),
    }
}

fn tested(table: &TableResult, step: &Step) -> Option<Showing> {
    table.measure(&step.edge)?.showing.filter(|it| it.p_value.is_some())
}

/// Whether skill pays at one of so many `tables` that are told of.
pub(super) fn reward(table: &TableResult, tables: usize) -> Vec<String> {
    let steps = Step::all(table.spec.variant);
    if steps.iter().all(|step| tested(table, step).is_none()) {
        return Vec::new();
    }
    let side = |step: &Step| tested(table, step).map_or(Equal, |it| it.side(tables * steps.len()));
    let verdict = match Agreement::of(steps.iter().map(side)) {
        AllUp => "Skill pays",
        AllDown => "The bot meant to be stronger does worse",
        AllNoise => "Any reward for skill is within noise",
        Opposed => "The steps disagree on whether skill pays",
        Partial => "Only some steps show a clear gap between their bots",
    };
    let told = |step: &Step| match tested(table, step) {
        Some(showing) => {
            let edge = Style::of(Unit::Edge).full(showing.edge());
            format!("{} has an edge of {edge} over its fair share", seating(table, step))
        }
        None => format!("too few games were won to judge {}", seating(table, step)),
    };
    if let [only] = steps.as_slice() {
        return vec![format!("{verdict}: {}.", told(only))];
    }
    let line = |step: &Step| {
        let remark = match side(step) {
            Greater => "",
            Less => ", so it is not stronger",
            Equal => ", so it is not clearly stronger",
        };
        format!("Step {}: {}{remark}.", step.number, told(step))
    };
    let heading = format!("{verdict}, on a ladder of {} bots.", steps.len() + 1);
    [heading].into_iter().chain(steps.iter().map(line)).collect()
}

/// The verdict on one comparison, and a line for each step.
pub(super) fn change(themes: &Themes, table: &TableResult, base: &TableResult) -> Vec<String> {
    let Some(agreement) = themes.agreement(table) else { return Vec::new() };
    let line = |step: &Step| {
        let caveat = unequal_shares(table, base, &step.edge).unwrap_or_default();
        Some(format!("With {}: {}.{caveat}", seating(table, step), themes.change(table, &step.edge)?))
    };
    let verdict = format!("Skill: {}.", agreement.of_change());
    [verdict].into_iter().chain(Step::all(table.spec.variant).iter().filter_map(line)).collect()
}

/// The same in one sentence, if any step changes clearly.
pub(super) fn change_in_brief(themes: &Themes, table: &TableResult, base: &TableResult) -> Option<String> {
    let agreement = themes.agreement(table).filter(|&it| it != AllNoise)?;
    let told = |step: &Step| {
        let change = Style::of_difference(Unit::Edge).full(table.contrast(&step.edge)?.difference.estimate);
        Some(format!("{change} at step {}", step.number))
    };
    let steps: Vec<String> = Step::all(table.spec.variant).iter().filter_map(told).collect();
    let caveat = unequal_shares(table, base, SKILL_EDGE).unwrap_or_default();
    Some(format!("{}: {}.{caveat}", agreement.of_change(), steps.join(", ")))
}

/// Which of many comparisons have each verdict.
pub(super) fn overview(analysis: &Analysis, themes: &Themes) -> String {
    let told = |agreement: Agreement| {
        let tables = analysis.comparisons().map(|(table, _)| table);
        let labels =
            tables.filter(|it| themes.agreement(it) == Some(agreement)).map(|it| it.spec.label.clone());
        Some(format!("for {}, {}", some_of(labels.collect())?, agreement.of_change()))
    };
    let parts: Vec<String> = [AllUp, AllDown, Opposed, Partial].into_iter().filter_map(told).collect();
    format!("Skill: {}.", if parts.is_empty() { AllNoise.of_change().into() } else { parts.join("; ") })
}

/// Sentences on each step whose first bot is not the stronger at some of these `tables`.
pub(super) fn doubts(analysis: &Analysis, tables: &[&TableResult]) -> Vec<String> {
    let Some(first) = tables.first().filter(|_| !analysis.has_skill_forfeits()) else { return Vec::new() };
    let steps = first.spec.variant.skill_steps().count();
    let doubt = |index: usize, side: Ordering, words: &str| {
        let failing = tables.iter().filter_map(|table| {
            let step = Step::all(table.spec.variant).into_iter().nth(index)?;
            let showing = tested(table, &step).filter(|it| it.side(analysis.tables.len() * steps) == side)?;
            let edge = Style::of(Unit::Edge).full(showing.edge());
            Some((step, format!("{}, with an edge of {edge}", table.spec.label)))
        });
        let (failing, places): (Vec<Step>, Vec<String>) = failing.unzip();
        let (step, places) = (failing.first()?, some_of(places)?);
        Some(format!(
            "But {} is {words} than {} under {places}. There the edge may tell of these bots and not of skill.",
            step.stronger.label, step.weaker.label
        ))
    };
    let both = |index| [doubt(index, Less, "not stronger"), doubt(index, Equal, "not clearly stronger")];
    (0..steps).flat_map(both).flatten().collect()
}

fn some_of(mut items: Vec<String>) -> Option<String> {
    if items.len() > MOST_NAMED {
        let more = items.drain(MOST_NAMED..).count();
        items.push(format!("{more} more"));
    }
    (!items.is_empty()).then(|| items.join(" and "))
}
