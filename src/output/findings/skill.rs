//! What is said of skill, which holds only as far as the steps of the ladder agree.

use crate::output::changes::Agreement::{self, AllDown, AllNoise, AllUp, Opposed, Partial};
use crate::output::changes::{Comparison, Judged, Ruling};
use crate::output::names::{Nouns, some_of, team_against};
use crate::output::numbers::{PERCENT, POINTS};
use crate::study::{Analysis, ENTRY_EDGE, SKILL_EDGE, Step, TableResult};
use std::cmp::Ordering::{self, Equal, Greater, Less};

fn seating(table: &TableResult, step: &Step) -> String {
    let (variant, stronger, weaker) = (table.spec.variant, &step.stronger.label, &step.weaker.label);
    match Nouns::of(variant).has_teams {
        true => team_against(variant, stronger, weaker),
        false => format!("one {stronger} among {weaker} bots"),
    }
}

/// Whether skill pays at one of so many `tables` that are told of.
pub(super) fn reward(table: &TableResult, tables: usize) -> Vec<String> {
    let steps = Step::all(table.spec.variant);
    if steps.iter().all(|step| table.showing(&step.edge).is_none()) {
        return Vec::new();
    }
    let side = |step: &Step| table.showing(&step.edge).map_or(Equal, |it| it.side(tables * steps.len()));
    let verdict = match Agreement::of(steps.iter().map(side)) {
        AllUp => "Skill pays",
        AllDown => "The bot meant to be stronger does worse",
        AllNoise => "Any reward for skill is within noise",
        Opposed => "The steps disagree on whether skill pays",
        Partial => "Only some steps show a clear gap between their bots",
    };
    let told = |step: &Step| match table.showing(&step.edge) {
        Some(showing) => {
            let (rate, fair) = (PERCENT.full(showing.rate), 100.0 * showing.fair);
            format!("{} wins {rate}, where luck alone would give {fair:.1}%", seating(table, step))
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

/// What a comparison's changes in skill and in the first bot's advantage do and do not show.
pub(super) fn remarks(judged: &Judged, comparison: &Comparison) -> Vec<String> {
    let steps = Step::all(comparison.table.spec.variant);
    let doubts = doubts(judged.analysis, &[comparison.base, comparison.table]);
    unequal_shares(judged, comparison, &steps).into_iter().chain(doubts).collect()
}

fn unequal_shares(judged: &Judged, comparison: &Comparison, steps: &[Step]) -> Option<String> {
    let [from, to] =
        [comparison.base, comparison.table].map(|table| 100.0 / table.spec.variant.sides() as f64);
    let steps = || steps.iter().filter(|_| !judged.analysis.has_skill_forfeits);
    let log_odds = steps().filter_map(|step| {
        let words = judged.words(&step.edge.replace(SKILL_EDGE, "skill_log_odds"))?;
        let change = words.style.of_changes().full(comparison.table.difference(&words.key)?.estimate);
        Some(format!(" The {}, which allows for that, changes by {change}.", words.name))
    });
    (from != to
        && (steps().next().is_some() || comparison.told().iter().any(|it| it.words.key == ENTRY_EDGE)))
    .then(|| {
        format!(
            "The fair share goes from {from:.1}% to {to:.1}%, which alone can change a bot's advantage.{}",
            log_odds.collect::<String>()
        )
    })
}

/// Which of many comparisons have each verdict on skill, and the doubts about any of them.
pub(super) fn overview(judged: &Judged, comparisons: &[&Comparison]) -> Vec<String> {
    let told = |(ruling, words): (Ruling, &str)| {
        let has_it =
            |it: &&&Comparison| it.told().iter().any(|it| it.words.is_skill() && it.ruling == ruling);
        let names = comparisons.iter().filter(has_it).map(|it| it.name.clone());
        Some(format!("For {}, {words}.", some_of(names.collect())?))
    };
    let rulings = [
        (Ruling::Rises, "the reward for skill rises"),
        (Ruling::Falls, "the reward for skill falls"),
        (Ruling::Depends, "the change in skill depends on who plays"),
    ];
    let mut lines: Vec<String> = rulings.into_iter().filter_map(told).collect();
    let mut tables: Vec<&TableResult> = comparisons.iter().flat_map(|it| [it.base, it.table]).collect();
    tables.sort_by_key(|table| table.spec.variant_index);
    tables.dedup_by_key(|table| table.spec.variant_index);
    lines.extend(doubts(judged.analysis, &tables));
    lines
}

/// Sentences on each step whose first bot is not the stronger at some of these `tables`.
pub(in crate::output) fn doubts(analysis: &Analysis, tables: &[&TableResult]) -> Vec<String> {
    let Some(first) = tables.first().filter(|_| !analysis.has_skill_forfeits) else { return Vec::new() };
    let steps = first.spec.variant.skill_steps().count();
    let doubt = |index: usize, side: Ordering, words: &str| {
        let failing = tables.iter().filter_map(|table| {
            let step = Step::all(table.spec.variant).into_iter().nth(index)?;
            let showing =
                table.showing(&step.edge).filter(|it| it.side(analysis.tables.len() * steps) == side)?;
            Some((step, format!("{} ({})", analysis.name(table), POINTS.value(showing.edge()))))
        });
        let (failing, places): (Vec<Step>, Vec<String>) = failing.unzip();
        let (step, places) = (failing.first()?, some_of(places)?);
        Some(format!(
            "Careful: {} is {words} than {} under {places}. So the figure there may reflect how these two bots play, and not how much skill matters.",
            step.stronger.label, step.weaker.label
        ))
    };
    let both = |index| [doubt(index, Less, "not stronger"), doubt(index, Equal, "not clearly stronger")];
    (0..steps).flat_map(both).flatten().collect()
}
