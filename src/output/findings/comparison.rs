//! Findings of `compare`.

use super::{answer, grid, skill};
use crate::input::{capitalized, thousands};
use crate::output::changes::{Change, Comparison, Judged, ranked};
use crate::output::names::treatment;
use crate::output::report::{ChangeRow, Finding};
use crate::output::setup::departures;
use crate::sim::Question;

/// With more comparisons than this, each one's table is folded away.
pub(super) const MOST_IN_FULL: usize = 3;
/// A ranking and the folded tables stop here; the CSV files have the rest.
const MOST_RANKED: usize = 60;
/// A variant that changes more rules than this is described with the settings only.
const MOST_QUOTED: usize = 3;
/// The weight of a change that fills its half of the bar.
const FULL_BAR: f64 = 4.0;

impl ChangeRow {
    fn of(change: &Change) -> Self {
        let (words, bar) = (&change.words, (change.weight() / FULL_BAR).min(1.0).copysign(change.value()));
        Self {
            name: capitalized(&words.name),
            before: words.style.value(change.before),
            after: words.style.value(change.after),
            change: change.relative(),
            range: words.style.of_changes().interval_with_unit(change.difference),
            size: change.size_in_words(),
            certainty: change.certainty.name(),
            bar: change.is_clear().then_some((bar * 1000.0).round() / 1000.0),
            level: if change.is_clear() { change.size() as u8 } else { 0 },
        }
    }
}

pub(super) fn findings(judged: &Judged) -> Vec<Finding> {
    let all = ranked(&judged.comparisons);
    let ranking =
        (all.len() > 1).then(|| ranking(judged, &all, "The variants, ranked by their largest change"));
    let overviews = ranking.into_iter().chain(grid::dependence(judged)).chain(grid::leaders(judged));
    overviews.chain(each_in_full(judged, &all)).collect()
}

pub(in crate::output) fn ranking(judged: &Judged, ranked: &[&Comparison], heading: &str) -> Finding {
    let all = thousands(ranked.len() as u64);
    let left_out = (ranked.len() > MOST_RANKED)
        .then(|| format!("These are the first {MOST_RANKED} of {all}; the CSV files have them all."));
    let row = |it: &&Comparison| [vec![it.name.clone()], answer::in_brief(it).into()].concat();
    let (header, rows) = (["Variant", "Size", "What changes most"], ranked.iter().take(MOST_RANKED).map(row));
    let remarks = if ranked.len() > MOST_IN_FULL { skill::overview(judged, ranked) } else { Vec::new() };
    Finding { remarks, ..Finding::new(heading, left_out).with_table(&header, rows) }
}

pub(in crate::output) fn each_in_full(judged: &Judged, ranked: &[&Comparison]) -> Vec<Finding> {
    let told = |it: &&Comparison| in_full(judged, it).folded_if(ranked.len() > MOST_IN_FULL);
    ranked.iter().take(MOST_RANKED).map(told).collect()
}

/// A name that the user gave keeps its letter case.
pub(super) fn heading(judged: &Judged, comparison: &Comparison) -> String {
    match judged.analysis.settings.command {
        Question::Cards => capitalized(&comparison.name),
        _ => comparison.name.clone(),
    }
}

fn in_full(judged: &Judged, comparison: &Comparison) -> Finding {
    let base = treatment(judged.analysis.settings, comparison.base.spec.variant);
    let rules = departures(comparison.rules()[0], comparison.rules()[1]);
    let quoted = rules.iter().filter(|_| rules.len() <= MOST_QUOTED);
    let quoted = quoted.map(|it| format!("{}: {}", it.topic, it.after.as_deref().unwrap_or("left out.")));
    let mut finding = Finding::new(format!("{}, against {base}", heading(judged, comparison)), quoted);
    if comparison.is_identical() {
        let same = "No difference at all: each deal gave the same results as in the baseline.";
        finding.lines.push(format!("{same} {}", answer::never_met(comparison)));
    }
    finding.lines.extend(answer::unused(comparison));
    if !comparison.is_identical() || comparison.changes.iter().any(Change::is_clear) {
        finding.changes = comparison.changes.iter().map(ChangeRow::of).collect();
        finding.remarks = skill::remarks(judged, comparison);
        let partners = "A comeback by any partner counts, so larger teams have more for that alone.";
        let comebacks = comparison.change("comeback_rate").filter(|change| !change.decides());
        finding.remarks.extend(comebacks.map(|_| partners.into()));
    }
    finding
}
