//! Judges the headline metrics of a comparison together, and words each change.

use crate::output::{Style, headlines};
use crate::stats::{Unit, holm, stands_out};
use crate::study::{Analysis, Contrast, TableResult};
use std::collections::HashSet;

pub(super) const IDENTICAL: &str =
    "No difference at all in these games: each deal gave the same results as in the baseline.";

pub(super) struct Themes {
    /// Each metric's name and theme.
    pub headlines: Vec<(&'static str, &'static str)>,
    /// By variant and metric.
    clear: HashSet<(usize, &'static str)>,
}

impl Themes {
    /// A reader looks for a change in any theme, so Holm's method runs over all of them at once.
    pub fn new(analysis: &Analysis) -> Self {
        let headlines = headlines(analysis);
        let cells = analysis.comparisons().flat_map(|(table, _)| {
            headlines
                .iter()
                .filter_map(move |&(name, _)| Some(((table.spec.variant_index, name), table.contrast(name)?)))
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
        if is_identical(table, base) {
            return IDENTICAL.into();
        }
        let names = self.headlines.iter().map(|&(name, _)| name);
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
        match unclear.iter().find_map(|name| self.change(table, name)) {
            Some(change) if clear.is_empty() => format!("no clear change; {change}."),
            Some(_) => format!("{parts}; the rest is within noise."),
            None => parts + ".",
        }
    }
}

pub(super) fn is_identical(table: &TableResult, base: &TableResult) -> bool {
    let is_zero = |it: &Contrast| {
        it.difference.p_value.is_none() && it.difference.estimate.value.is_none_or(|value| value == 0.0)
    };
    table.tally.lengths == base.tally.lengths && table.contrasts.iter().all(is_zero)
}
