//! For a grid: where a treatment matters most, and which cell leads.

use super::Finding;
use crate::input::{capitalized, listed};
use crate::output::Sheet;
use crate::output::changes::{Change, Comparison, Judged, ranked};
use crate::output::headlines::{echoes_length, is_headline};
use crate::output::names::{full_name, place, treatment};
use crate::output::size::Size;
use crate::output::vocabulary::Words;
use crate::stats::{gap_p_value, stands_out};
use crate::study::{ENTRY_EDGE, SKILL_EDGE, TableResult, highest_first, lowest_first, without_step};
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
    let finding = |cells: &Vec<&Comparison>| Finding {
        is_detail: treatments.len() > MOST_IN_FULL,
        ..of_treatment(judged, cells, pairs * judged.told.len())
    };
    treatments.values().filter(|cells| cells.len() > 1).map(finding).collect()
}

/// The cells in which one measure changes least and most, where those clearly differ.
struct Spread<'c> {
    ends: [(&'c Comparison<'c>, &'c Change); 2],
}

impl<'c> Spread<'c> {
    fn of(cells: &[&'c Comparison<'c>], key: &str, tests: usize) -> Option<Self> {
        let changes = cells.iter().filter_map(|&cell| Some((cell, cell.change(key)?)));
        let changes: Vec<_> = changes.filter(|(_, change)| change.difference.interval.is_some()).collect();
        let changes = lowest_first(changes, |(_, change)| change.value());
        let &[least, .., most] = changes.as_slice() else { return None };
        let has_effect = changes.iter().any(|(_, change)| change.is_clear());
        (has_effect && stands_out(gap_p_value(least.1.difference, most.1.difference), tests))
            .then_some(Self { ends: [least, most] })
    }

    fn words(&self) -> &'c Words {
        &self.ends[0].1.words
    }

    /// How large the gap is, as a change from the larger baseline.
    fn weight(&self) -> f64 {
        let gap = self.ends[1].1.value() - self.ends[0].1.value();
        self.ends.iter().map(|(_, change)| change.yardstick.weight(gap)).fold(f64::MAX, f64::min)
    }
}

fn of_treatment(judged: &Judged, cells: &[&Comparison], tests: usize) -> Finding {
    let settings = judged.analysis.settings;
    let at = |cell: &Comparison| place(settings, cell.table.spec.variant, 0);
    let told = || judged.told.iter().map(|words| words.key.as_str()).filter(|key| !echoes_length(key));
    let mut spreads: Vec<Spread> = told().filter_map(|key| Spread::of(cells, key, tests)).collect();
    let is_step = |key: &str| without_step(key) == SKILL_EDGE;
    let dependent_steps = spreads.iter().filter(|it| is_step(&it.words().key)).count();
    let steps_disagree = (1..told().filter(|key| is_step(key)).count()).contains(&dependent_steps);
    let is_edge = |key: &str| is_step(key) || key == ENTRY_EDGE;
    let shares_differ =
        cells.iter().any(|it| it.table.spec.variant.sides() != cells[0].table.spec.variant.sides());
    spreads.retain(|it| !(steps_disagree && is_step(&it.words().key)));
    let spreads = highest_first(spreads, Spread::weight);

    let ranked = ranked(cells.iter().copied());
    let verdict = match (spreads.first().map(Spread::weight), ranked[0].leading().first()) {
        (None, _) => "No, not clearly: any dependence is within noise.".into(),
        (Some(_), None) => "Yes, but only in figures that give no verdict.".into(),
        (Some(weight), Some(change)) => format!(
            "Yes{}. It matters most at {}, where it {}, a {} change.",
            if weight < f64::from(Size::Small as u8) { ", though the cells differ little" } else { "" },
            at(ranked[0]),
            change.in_words(),
            change.size().name()
        ),
    };
    let range = |spread: &Spread| {
        let [from, to] = spread.ends.map(|(cell, change)| {
            let percent = change.whole().map_or(String::new(), |_| format!(" ({})", change.relative()));
            format!(
                "{}{percent} at {}",
                change.words.change_style.spelled_out().value(change.difference),
                at(cell)
            )
        });
        let caveat = if shares_differ && is_edge(&spread.words().key) {
            " Fair shares differ, which alone can do that."
        } else {
            ""
        };
        format!("The change in {} runs from {from} to {to}.{caveat}", spread.words().in_a_sentence())
    };
    let mut lines: Vec<String> =
        [verdict].into_iter().chain(spreads.iter().take(MOST_RANGES).map(range)).collect();
    let rest: Vec<String> = spreads.iter().skip(MOST_RANGES).map(|it| it.words().in_a_sentence()).collect();
    lines.extend((!rest.is_empty()).then(|| format!("The change also differs in {}.", listed(&rest, "and"))));
    lines.extend(steps_disagree.then(|| {
        "There is no verdict on the change in skill, since only some steps show a dependence.".into()
    }));
    let (name, axes) = (treatment(settings, cells[0].table.spec.variant), listed(&settings.axes[1..], "and"));
    Finding::new(format!("Does the effect of {name} change with {axes}?"), lines)
}

/// Among three or more variants, the lowest and the highest in each measure.
pub(super) fn leaders(judged: &Judged) -> Option<Finding> {
    let (settings, tables) = (judged.analysis.settings, &judged.analysis.tables);
    let shares_differ = tables.iter().any(|it| it.spec.variant.sides() != tables[0].spec.variant.sides());
    let comparable = |key: &str| match without_step(key) {
        SKILL_EDGE if shares_differ => judged.words(&key.replace(SKILL_EDGE, "skill_log_odds")),
        "win_rate_0" | ENTRY_EDGE if shares_differ => None,
        _ if echoes_length(key) => None,
        _ => judged.words(key).filter(|_| is_headline(key) || key == "comeback_rate" || key == "choice_rate"),
    };
    let measures: Vec<&Words> = judged.told.iter().filter_map(|words| comparable(&words.key)).collect();
    let tests = measures.len() * tables.len() * (tables.len() - 1) / 2;
    let row = |words: &&Words| {
        let estimate = |table: &TableResult| table.estimate(&words.key);
        let measured: Vec<&TableResult> =
            tables.iter().filter(|it| estimate(it).interval.is_some()).collect();
        let order = lowest_first(measured, |it| estimate(it).value.unwrap_or(0.0));
        let differ = |a, b| stands_out(gap_p_value(estimate(a), estimate(b)), tests);
        let ends = order.first().zip(order.last()).filter(|(lowest, highest)| differ(lowest, highest))?;
        let [lowest, highest] = [*ends.0, *ends.1].map(|leader| {
            let level = match order.iter().filter(|other| !differ(leader, other)).count() - 1 {
                0 => String::new(),
                1 => ", with 1 other within noise of it".into(),
                others => format!(", with {others} others within noise of it"),
            };
            format!(
                "{}: {}{level}",
                full_name(settings, leader.spec.variant),
                words.style.value(estimate(leader))
            )
        });
        Some(vec![capitalized(&words.name), lowest, highest])
    };
    let sheet =
        Sheet::new("", &["Measure", "Lowest", "Highest"], usize::MAX, measures.iter().filter_map(row));
    let heading = if settings.axes.len() > 1 { "Which cell leads?" } else { "Which variant leads?" };
    match sheet.rows.len() {
        _ if tables.len() < 3 => None,
        0 => Some(Finding::new(heading, vec!["None clearly does, in any of the main measures.".into()])),
        _ => Some(Finding { sheet: Some(sheet), ..Finding::new(heading, Vec::new()) }),
    }
}
