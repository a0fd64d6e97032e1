//! For a grid: where a treatment matters most, and which cell leads.

use super::answer::deeds;
use crate::input::{capitalized, counted, listed};
use crate::output::changes::{Change, Comparison, Judged, Size, ranked};
use crate::output::names::{place, treatment};
use crate::output::report::Finding;
use crate::output::vocabulary::{Emphasis, Words};
use crate::stats::{Estimate, gap_p_value, stands_out};
use crate::study::{ENTRY_EDGE, SKILL_EDGE, TableResult};
use std::collections::BTreeMap;

/// With more treatments than this, their answers are folded away.
const MOST_IN_FULL: usize = 6;
/// An answer gives the range of this many measures, and names the rest.
const MOST_RANGES: usize = 3;

/// For each treatment, whether its effect is the same in every cell.
pub(super) fn dependence(judged: &Judged) -> Vec<Finding> {
    // A treatment lies at the same distance from its baseline in every cell.
    let mut treatments: BTreeMap<usize, Vec<&Comparison>> = BTreeMap::new();
    for it in &judged.comparisons {
        treatments.entry(it.table.spec.variant_index - it.base.spec.variant_index).or_default().push(it);
    }
    // The extremes could have been any two cells, of any treatment and measure.
    let pairs: usize = treatments.values().map(|cells| cells.len() * (cells.len() - 1) / 2).sum();
    let (tests, is_folded) = (pairs * judged.from(Emphasis::Echo).count(), treatments.len() > MOST_IN_FULL);
    let varying = treatments.values().filter(|cells| cells.len() > 1);
    varying.map(|cells| of_treatment(judged, cells, tests).folded_if(is_folded)).collect()
}

/// Those with the lowest and the highest estimate, if the two clearly differ as one of so many `tests`.
fn extremes<T: Copy>(all: &[T], estimate: impl Fn(T) -> Estimate, tests: usize) -> Option<[T; 2]> {
    let value = |item: T| estimate(item).value.unwrap_or(0.0);
    let order = |a: &T, b: &T| value(*a).total_cmp(&value(*b));
    let measured = || all.iter().copied().filter(|&item| estimate(item).interval.is_some());
    let ends = [measured().min_by(order)?, measured().max_by(order)?];
    stands_out(gap_p_value(estimate(ends[0]), estimate(ends[1])), tests).then_some(ends)
}

/// The cells in which one measure changes least and most.
type Spread<'c> = [(&'c Comparison<'c>, &'c Change); 2];

/// How large the gap is, as a change from the larger baseline.
fn weight(&[(_, least), (_, most)]: &Spread) -> f64 {
    let gap = most.value() - least.value();
    least.yardstick.weight(gap).min(most.yardstick.weight(gap))
}

fn of_treatment(judged: &Judged, cells: &[&Comparison], tests: usize) -> Finding {
    let (settings, first) = (judged.analysis.settings, cells[0].table.spec.variant);
    let at = |cell: &Comparison| place(settings, cell.table.spec.variant, 0);
    let spread = |words: &Words| {
        let changes: Vec<_> =
            cells.iter().filter_map(|&cell| Some((cell, cell.change(&words.key)?))).collect();
        let has_effect = changes.iter().any(|(_, it)| it.is_clear() && it.difference.interval.is_some());
        extremes(&changes, |(_, change)| change.difference, tests).filter(|_| has_effect)
    };
    let mut spreads: Vec<(&Words, Spread)> =
        judged.from(Emphasis::Told).filter_map(|it| Some((it, spread(it)?))).collect();
    let steps = judged.from(Emphasis::Told).filter(|words| words.is_skill()).count();
    let steps_disagree = (1..steps).contains(&spreads.iter().filter(|(words, _)| words.is_skill()).count());
    spreads.retain(|(words, _)| !(steps_disagree && words.is_skill()));
    spreads.sort_by(|a, b| weight(&b.1).total_cmp(&weight(&a.1)));

    let most = ranked(cells.iter().copied())[0];
    let verdict = match (spreads.first().map(|(_, spread)| weight(spread)), most.leading().first()) {
        (None, _) => "No, not clearly: any dependence is within noise.".into(),
        (Some(_), None) => "Yes, but only in figures that give no verdict.".into(),
        (Some(weight), Some(change)) => format!(
            "Yes{}. It matters most at {}, where it {}, a {} change.",
            if weight < f64::from(Size::Small as u8) { ", though the cells differ little" } else { "" },
            at(most),
            deeds(&[change]),
            change.size().name()
        ),
    };
    let shares_differ = cells.iter().any(|it| it.table.spec.variant.sides() != first.sides());
    let range = |(words, spread): &(&Words, Spread)| {
        let [from, to] = spread.map(|(cell, change)| {
            let percent = change.whole().map_or(String::new(), |_| format!(" ({})", change.relative()));
            let value = words.style.of_changes().spelled_out().value(change.difference);
            format!("{value}{percent} at {}", at(cell))
        });
        let is_unfair = shares_differ && (words.is_skill() || words.key == ENTRY_EDGE);
        let caveat = if is_unfair { " Fair shares differ, which alone can do that." } else { "" };
        format!("The change in {} runs from {from} to {to}.{caveat}", words.in_a_sentence())
    };
    let mut lines: Vec<String> =
        [verdict].into_iter().chain(spreads.iter().take(MOST_RANGES).map(range)).collect();
    let rest: Vec<String> =
        spreads.iter().skip(MOST_RANGES).map(|(words, _)| words.in_a_sentence()).collect();
    lines.extend((!rest.is_empty()).then(|| format!("The change also differs in {}.", listed(&rest, "and"))));
    lines.extend(steps_disagree.then(|| {
        "There is no verdict on the change in skill, since only some steps show a dependence.".into()
    }));
    let (name, axes) = (treatment(settings, first), listed(&settings.axes[1..], "and"));
    Finding::new(format!("Does the effect of {name} change with {axes}?"), lines)
}

/// Among three or more variants, the lowest and the highest in each measure.
pub(super) fn leaders(judged: &Judged) -> Option<Finding> {
    let (analysis, tables) = (judged.analysis, Vec::from_iter(&judged.analysis.tables));
    let shares_differ = tables.iter().any(|it| it.spec.variant.sides() != tables[0].spec.variant.sides());
    let comparable = |words: &Words| match &*words.key {
        key if shares_differ && words.is_skill() => judged.words(&key.replace(SKILL_EDGE, "skill_log_odds")),
        "win_rate_0" | ENTRY_EDGE if shares_differ => None,
        key @ ("comeback_rate" | "choice_rate") => judged.words(key),
        key => judged.words(key).filter(|_| words.emphasis == Emphasis::Headline),
    };
    let measures: Vec<&Words> = judged.from(Emphasis::Told).filter_map(comparable).collect();
    let tests = measures.len() * tables.len() * (tables.len() - 1) / 2;
    let row = |words: &&Words| {
        let estimate = |table: &TableResult| table.estimate(&words.key);
        let [lowest, highest] = extremes(&tables, estimate, tests)?.map(|leader| {
            let others = tables.iter().map(|it| estimate(it)).filter(|it| it.interval.is_some());
            let level = match others
                .filter(|&it| !stands_out(gap_p_value(estimate(leader), it), tests))
                .count()
                - 1
            {
                0 => String::new(),
                others => format!(", with {} within noise of it", counted(others as u64, "other")),
            };
            format!("{}: {}{level}", analysis.name(leader), words.style.value(estimate(leader)))
        });
        Some(vec![capitalized(&words.name), lowest, highest])
    };
    let rows: Vec<Vec<String>> = measures.iter().filter_map(row).collect();
    let heading = if analysis.settings.axes.len() > 1 { "Which cell leads?" } else { "Which variant leads?" };
    let none = rows.is_empty().then(|| "None clearly does, in any of the main measures.".into());
    (tables.len() > 2)
        .then(|| Finding::new(heading, none).with_table(&["Measure", "Lowest", "Highest"], rows))
}
