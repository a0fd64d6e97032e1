//! Findings of `compare`.

use super::{answer, grid, skill, table};
use crate::input::{capitalized, thousands};
use crate::output::changes::{Change, Comparison, Judged, Places, Ruling, Verdict, ranked};
use crate::output::names::treatment;
use crate::output::numbers::{POINTS, Style};
use crate::output::report::{ChangeRow, Finding};
use crate::output::setup::departures;
use crate::sim::Question;
use crate::stats::Estimate;
use crate::study::changed_ranks;

/// With more comparisons than this, each one's table is folded away.
pub(super) const MOST_IN_FULL: usize = 3;
/// A ranking and the folded tables stop here; the CSV files have the rest.
const MOST_RANKED: usize = 60;
/// A variant that changes more rules than this is described with the settings only.
const MOST_QUOTED: usize = 3;
/// The values of so many changed cards are told; `cards.csv` has them all.
const MOST_CARDS: usize = 6;
/// The weight of a change that fills its half of the bar.
const FULL_BAR: f64 = 4.0;

impl ChangeRow {
    fn of(verdict: &Verdict) -> Self {
        let (words, changes) = (&verdict.words, &verdict.changes);
        let span =
            |figure: fn(&Change) -> Estimate| words.style.span(&Vec::from_iter(changes.iter().map(figure)));
        let bar = (verdict.weight().value.unwrap_or(0.0) / FULL_BAR).min(1.0).copysign(changes[0].value());
        let details = match &changes[..] {
            [only] if only.difference.interval.is_none() => only.certainty.name().into(),
            [only] => {
                let range = words.style.of_changes().interval_with_unit(only.difference);
                format!("{}: {range}", only.certainty.name())
            }
            _ => Vec::from_iter(changes.iter().map(|it| format!("{} {}", it.players, it.relative())))
                .join(", "),
        };
        Self {
            name: capitalized(&words.name),
            before: span(|it| it.before),
            after: span(|it| it.after),
            change: verdict.span(),
            details,
            size: verdict.size_in_words(),
            verdict: verdict.ruling.into(),
            bar: (verdict.ruling <= Ruling::Falls).then_some((bar * 1000.0).round() / 1000.0),
            level: verdict.size().filter(|_| verdict.is_a_change()).map(|size| size as u8),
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
    let row = |(it, places): (&&Comparison, Places)| {
        [vec![it.name.clone(), places.in_words()], answer::in_brief(it).into()].concat()
    };
    let header = ["Variant", "Place", "Size", "What changes most"];
    let rows = ranked.iter().zip(Places::of_comparisons(ranked)).take(MOST_RANKED).map(row);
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
    let quoted = quoted
        .map(|it| format!("{}: {}", it.topic, it.after.as_deref().unwrap_or("this rule no longer applies.")));
    let mut finding = Finding::new(format!("{}, against {base}", heading(judged, comparison)), quoted);
    if comparison.is_identical() {
        let same = "No difference at all: each deal gave the same results as in the baseline.";
        finding.lines.push(format!("{same} {}", answer::never_met(comparison)));
    }
    finding.lines.extend(answer::unused(comparison));
    if !comparison.is_identical() || comparison.size().is_some() {
        finding.lines.extend(card_values(comparison));
        let stretched = table::stretching(comparison.table);
        finding.lines.extend(stretched.filter(|_| table::stretching(comparison.base).is_none()));
        finding.changes = comparison.told().into_iter().map(ChangeRow::of).collect();
        finding.remarks = skill::remarks(judged, comparison);
    }
    finding
}

/// What each changed card is worth, before and after.
fn card_values(comparison: &Comparison) -> Vec<String> {
    let [own, theirs] = comparison.rules();
    let told = |rank: String| {
        let [before, after] = [comparison.base, comparison.table].map(|table| {
            Some(table.opening_values(&rank))
                .filter(|all| !all.is_empty())
                .map(|all| POINTS.over_players(&all, Style::full))
        });
        let worth = match (before, after) {
            (Some(before), Some(after)) => format!("{before} before, and {after} after"),
            (None, after) => format!("{}; the baseline has no such card", after?),
            (before, None) => format!("{} in the baseline; the variant has no such card", before?),
        };
        Some(format!("Being dealt the {} card is worth {worth}.", own.card_title(&rank)))
    };
    changed_ranks(own, theirs).into_iter().filter_map(told).take(MOST_CARDS).collect()
}
