//! Judges the headline metrics of a comparison together, and words each change.

use crate::output::{Headline, Style, headlines};
use crate::stats::{Unit, holm, stands_out};
use crate::study::{Analysis, Contrast, ENTRY_EDGE, TableResult, idle_remark};
use std::collections::HashSet;

pub(super) struct Themes {
    pub headlines: Vec<Headline>,
    /// By variant and metric.
    clear: HashSet<(usize, &'static str)>,
}

impl Themes {
    /// A reader looks for a change in any theme, so Holm's method runs over all of them at once.
    pub fn new(analysis: &Analysis) -> Self {
        let headlines = headlines(analysis);
        let cells = analysis.comparisons().flat_map(|(table, _)| {
            headlines.iter().filter_map(move |it| {
                Some(((table.spec.variant_index, it.metric), table.contrast(it.metric)?))
            })
        });
        let cells: Vec<_> = cells.collect();
        let adjusted = holm(&cells.iter().map(|(_, it)| it.difference.p_value).collect::<Vec<_>>());
        let clear =
            cells.iter().zip(adjusted).filter(|((_, it), p_value)| it.is_clear() && stands_out(*p_value, 1));
        Self { clear: clear.map(|((cell, _), _)| *cell).collect(), headlines }
    }

    pub fn is_clear(&self, table: &TableResult, name: &str) -> bool {
        self.clear.contains(&(table.spec.variant_index, name))
    }

    pub fn change(&self, table: &TableResult, name: &str) -> Option<String> {
        let (measure, contrast) = table.measure(name).zip(table.contrast(name))?;
        let (style, estimate, title) =
            (Style::of_difference(measure.unit), contrast.difference.estimate, &measure.title);
        Some(match (estimate.value, estimate.interval) {
            (None, _) => format!("{title} cannot be compared, since too few games were won"),
            (Some(0.0), None) => format!("no change in {title} in any of these games"),
            (Some(_), None) => {
                format!(
                    "{title} {}, with too little variation between games for an interval",
                    style.value(estimate)
                )
            }
            (Some(value), _) if self.is_clear(table, name) => {
                let (way, now) = (
                    if value > 0.0 { "up" } else { "down" },
                    Style::of(measure.unit).value(measure.estimate),
                );
                format!("{title} {way} to {now}, a change of {}", style.full(estimate))
            }
            _ if contrast.is_clear() => {
                format!(
                    "{title} may differ by {}, but among so many tests that could be luck",
                    style.full(estimate)
                )
            }
            _ => {
                let points = if measure.unit == Unit::Plain { "" } else { " points" };
                format!(
                    "the change in {title} is within noise; {}{points} is still possible",
                    style.interval(estimate)
                )
            }
        })
    }

    /// The clear changes, or else the room that is left for the length to have changed.
    pub fn in_brief(&self, table: &TableResult, base: &TableResult) -> String {
        if let Some(words) = no_difference(table, base) {
            return words;
        }
        let names = self.headlines.iter().map(|headline| headline.metric);
        let (clear, unclear): (Vec<_>, Vec<_>) = names.partition(|name| self.is_clear(table, name));
        let told = |name: &&str| {
            let (measure, contrast) = table.measure(name).zip(table.contrast(name))?;
            Some(format!(
                "{} {}",
                measure.title,
                Style::of_difference(measure.unit).full(contrast.difference.estimate)
            ))
        };
        let parts = clear.iter().filter_map(told).collect::<Vec<_>>().join(", ");
        let changes = match unclear.iter().find_map(|name| self.change(table, name)) {
            Some(change) if clear.is_empty() => format!("no clear change; {change}."),
            Some(_) => format!("{parts}; the rest is within noise."),
            None => parts + ".",
        };
        changes + &clear.iter().find_map(|name| unequal_shares(table, base, name)).unwrap_or_default()
    }
}

/// A sentence to follow a change in an edge, if the two edges are over different fair shares.
pub(super) fn unequal_shares(table: &TableResult, base: &TableResult, name: &str) -> Option<String> {
    if !["skill_edge", ENTRY_EDGE].contains(&name) || table.spec.variant.sides() == base.spec.variant.sides()
    {
        return None;
    }
    let [from, to] = [base, table].map(|table| Some(100.0 * table.measure(name)?.showing?.fair));
    let log_odds = table.contrast("skill_log_odds").filter(|_| name == "skill_edge").map(|contrast| {
        let change = Style::of_difference(Unit::Plain).full(contrast.difference.estimate);
        format!("; as log odds, which allow for that, the change in skill is {change}")
    });
    Some(format!(
        " The fair share goes from {:.1}% to {:.1}%, which alone can change an edge{}.",
        from?,
        to?,
        log_odds.unwrap_or_default()
    ))
}

/// Says so if the games were the same, with the reason where the settings show it.
pub(super) fn no_difference(table: &TableResult, base: &TableResult) -> Option<String> {
    let same = "No difference at all in these games: each deal gave the same results as in the baseline.";
    let both = [table.spec.variant, base.spec.variant];
    is_identical(table, base).then(|| {
        let changes = both[0].rules.changes_from(&both[1].rules);
        let reasons = changes.iter().filter_map(|(key, _)| idle_remark(key, both));
        reasons.fold(same.to_owned(), |words, reason| format!("{words} {reason}"))
    })
}

fn is_identical(table: &TableResult, base: &TableResult) -> bool {
    let is_zero = |it: &Contrast| {
        it.difference.p_value.is_none() && it.difference.estimate.value.is_none_or(|value| value == 0.0)
    };
    table.tally.lengths == base.tally.lengths && table.contrasts.iter().all(is_zero)
}
