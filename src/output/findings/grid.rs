//! For a grid: where a treatment matters most, and which cell leads.

use crate::input::{capitalized, listed};
use crate::output::changes::{self, Comparison, Judged, Places, Size, Verdict, Yardstick};
use crate::output::names::{place, some_of, treatment};
use crate::output::report::Finding;
use crate::output::vocabulary::{Emphasis, Words};
use crate::stats::Estimate;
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
    let tests = treatments.len() * judged.ruled_on(Emphasis::Told).count();
    let is_folded = treatments.len() > MOST_IN_FULL;
    let varying = treatments.values().filter(|cells| cells.len() > 1);
    varying.map(|cells| of_treatment(judged, cells, tests).folded_if(is_folded)).collect()
}

/// Those that may have the lowest estimate and those that may have the highest, unless they are the same ones.
/// Each pair is compared in so many further `tests`.
fn extremes<T: Copy>(all: &[T], estimate: impl Fn(T) -> Estimate, tests: usize) -> Option<[Vec<T>; 2]> {
    let measured = Vec::from_iter(all.iter().copied().filter(|&item| estimate(item).interval.is_some()));
    let ends = [-1.0, 1.0].map(|sign| {
        let estimates: Vec<Estimate> = measured.iter().map(|&item| estimate(item).times(sign)).collect();
        let placed = measured.iter().zip(Places::of(&estimates, tests));
        Vec::from_iter(placed.filter(|(_, places)| places.may_lead()).map(|(&item, _)| item))
    });
    (ends[0].len() < measured.len()).then_some(ends)
}

/// `a`, or `a and b, which are tied`.
fn tied(names: Vec<String>) -> String {
    let tie = if names.len() > 1 { ", which are tied" } else { "" };
    some_of(names).unwrap_or_default() + tie
}

/// A measure whose change differs between cells, with those in which it is lowest and highest.
struct Spread<'c> {
    words: &'c Words,
    ends: [Vec<(&'c Comparison<'c>, &'c Verdict)>; 2],
}

impl Spread<'_> {
    /// How large the gap is, as a change.
    fn weight(&self) -> f64 {
        let [lowest, highest] = self.ends.each_ref().map(|end| end[0].1.mean().value.unwrap_or(0.0));
        Yardstick::new(self.words.unit, 1.0).weight(highest - lowest)
    }
}

fn of_treatment<'c>(judged: &'c Judged, cells: &[&'c Comparison], tests: usize) -> Finding {
    let (settings, first) = (judged.analysis.settings, cells[0].table.spec.variant);
    let at = |cell: &Comparison| place(settings, cell.table.spec.variant, 0);
    let spread = |words @ Words { key, .. }: &'c Words| {
        let verdicts = Vec::from_iter(cells.iter().filter_map(|&cell| Some((cell, cell.verdict(key)?))));
        let has_effect = verdicts.iter().any(|(_, verdict)| verdict.size().is_some());
        Some(Spread { words, ends: extremes(&verdicts, |(_, it)| it.mean(), tests).filter(|_| has_effect)? })
    };
    let mut spreads: Vec<Spread> = judged.ruled_on(Emphasis::Told).filter_map(spread).collect();
    spreads.sort_by(|a, b| b.weight().total_cmp(&a.weight()));

    let most = changes::leaders(cells);
    let verdict = match spreads.first().map(Spread::weight) {
        None => "No, not clearly: any dependence is within noise.".into(),
        Some(weight) if weight < f64::from(Size::Small as u8) => {
            "Yes, though the cells differ little.".into()
        }
        Some(_) if most.len() == cells.len() || most.iter().all(|it| it.size().is_none()) => {
            "Yes, but no cell clearly shows a larger change than the others.".into()
        }
        Some(_) => format!("Yes. It matters most at {}.", tied(most.iter().map(|it| at(it)).collect())),
    };
    let shares_differ = cells.iter().any(|it| it.table.spec.variant.sides() != first.sides());
    let range = |Spread { words, ends }: &Spread| {
        let [lowest, highest] = ends.each_ref().map(|end| {
            tied(end.iter().map(|(cell, verdict)| format!("{} ({})", at(cell), verdict.span())).collect())
        });
        let is_unfair = shares_differ && words.goes_with_fair_share();
        let caveat = if is_unfair { " Fair shares differ, which alone can do that." } else { "" };
        format!(
            "The change in {} is lowest at {lowest}. It is highest at {highest}.{caveat}",
            words.in_a_sentence()
        )
    };
    let mut lines: Vec<String> =
        [verdict].into_iter().chain(spreads.iter().take(MOST_RANGES).map(range)).collect();
    let rest: Vec<String> = spreads.iter().skip(MOST_RANGES).map(|it| it.words.in_a_sentence()).collect();
    lines.extend((!rest.is_empty()).then(|| format!("The change also differs in {}.", listed(&rest, "and"))));
    let (name, axes) = (treatment(settings, first), listed(&settings.axes[1..], "and"));
    Finding::new(format!("Does the effect of {name} change with {axes}?"), lines)
}

/// Among three or more variants, the lowest and the highest in each measure.
pub(super) fn leaders(judged: &Judged) -> Option<Finding> {
    let (analysis, tables) = (judged.analysis, Vec::from_iter(&judged.analysis.tables));
    let shares_differ = tables.iter().any(|it| it.spec.variant.sides() != tables[0].spec.variant.sides());
    let comparable = |words: &Words| match &*words.key {
        key if shares_differ && words.is_skill() => judged.words(&key.replace(SKILL_EDGE, "skill_log_odds")),
        "win_rate_0" | "halfway_last_edge" | ENTRY_EDGE if shares_differ => None,
        key @ ("halfway_last_edge" | "choice_rate") => judged.words(key),
        key => judged.words(key).filter(|_| words.emphasis == Emphasis::Headline),
    };
    let measures: Vec<&Words> = judged.from(Emphasis::Told).filter_map(comparable).collect();
    let row = |words: &&Words| {
        let mean = |table: &TableResult| Estimate::mean(table.estimates(&words.key));
        let told = |table: &TableResult| {
            format!("{} ({})", analysis.name(table), words.style.span(&table.estimates(&words.key)))
        };
        let [lowest, highest] =
            extremes(&tables, mean, measures.len())?.map(|end| tied(end.into_iter().map(told).collect()));
        Some(vec![capitalized(&words.name), lowest, highest])
    };
    let rows: Vec<Vec<String>> = measures.iter().filter_map(row).collect();
    let heading =
        if analysis.settings.axes.len() > 1 { "Which combination leads?" } else { "Which variant leads?" };
    let none = rows.is_empty().then(|| "None clearly does, in any of the main measures.".into());
    (tables.len() > 2)
        .then(|| Finding::new(heading, none).with_table(&["Measure", "Lowest", "Highest"], rows))
}
