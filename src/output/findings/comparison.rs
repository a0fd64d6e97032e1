//! Findings of `compare`.

use super::ChangeRow;
use super::{Finding, answer, grid, skill};
use crate::input::capitalized;
use crate::output::changes::{Change, Comparison, Judged, ranked, team_sizes_differ};
use crate::output::names::treatment;
use crate::output::setup::departures;
use crate::output::{Sheet, thousands};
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
            range: words.change_style.interval_with_unit(change.difference),
            size: change.size_in_words(),
            certainty: change.certainty.name(),
            bar: change.is_clear().then_some((bar * 1000.0).round() / 1000.0),
            level: if change.is_clear() { change.size() as u8 } else { 0 },
        }
    }
}

pub(super) fn findings(judged: &Judged) -> Vec<Finding> {
    let all = ranked(&judged.comparisons);
    let ranking = (all.len() > 1).then(|| {
        let row = |it: &&Comparison| [vec![it.name.clone()], answer::in_brief(it).into()].concat();
        let rows = all.iter().take(MOST_RANKED).map(row);
        let sheet = Sheet::new("", &["Variant", "Size", "What changes most"], usize::MAX, rows);
        let remarks = if all.len() > MOST_IN_FULL { skill::overview(judged, &all) } else { Vec::new() };
        let heading = "The variants, ranked by their largest change";
        Finding { sheet: Some(sheet), remarks, ..Finding::new(heading, left_out(all.len())) }
    });
    let overviews = ranking.into_iter().chain(grid::dependence(judged)).chain(grid::leaders(judged));
    overviews.chain(each_in_full(judged, &all)).collect()
}

fn left_out(comparisons: usize) -> Vec<String> {
    let all = thousands(comparisons as u64);
    let line = format!("These are the first {MOST_RANKED} of {all}; differences.csv has them all.");
    Vec::from_iter((comparisons > MOST_RANKED).then_some(line))
}

pub(super) fn each_in_full(judged: &Judged, ranked: &[&Comparison]) -> Vec<Finding> {
    let told = |it: &&Comparison| Finding { is_detail: ranked.len() > MOST_IN_FULL, ..in_full(judged, it) };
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
    let quoted = Some(departures(comparison)).filter(|all| all.len() <= MOST_QUOTED).unwrap_or_default();
    let rules = quoted.into_iter().map(|it| match it.after {
        Some(text) => format!("{}: {text}", it.topic),
        None => format!("{}: left out.", it.topic),
    });
    let mut finding =
        Finding::new(format!("{}, against {base}", heading(judged, comparison)), rules.collect());
    if comparison.is_identical() {
        let same = "No difference at all: each deal gave the same results as in the baseline.";
        finding.lines.push(format!("{same} {}", answer::never_met(comparison)));
    }
    finding.lines.extend(answer::unused(comparison));
    if !comparison.is_identical() || comparison.changes.iter().any(Change::is_clear) {
        finding.changes = comparison.changes.iter().map(ChangeRow::of).collect();
        finding.remarks = skill::remarks(judged, comparison);
        if comparison.change("comeback_rate").is_some()
            && team_sizes_differ(comparison.table, comparison.base)
        {
            finding
                .remarks
                .push("A comeback by any partner counts, so larger teams have more for that alone.".into());
        }
    }
    finding
}
