//! Judges the headline metrics of a comparison together, and words each change.

use super::skill::{self, Agreement};
use crate::output::{Headline, Style, headlines};
use crate::stats::{Unit, holm, stands_out};
use crate::study::{
    Analysis, Contrast, ENTRY_EDGE, SKILL_EDGE, Step, TableResult, idle_remark, without_step,
};
use std::cmp::Ordering;
use std::collections::HashSet;

pub(super) struct Themes {
    pub headlines: Vec<Headline>,
    /// What is tested: the headlines, with each step of a ladder in place of the skill edge.
    pub tested: Vec<String>,
    /// The names of the steps' edges, if there are several and skill is told of.
    pub ladder: Vec<String>,
    /// By variant and measure.
    clear: HashSet<(usize, String)>,
}

impl Themes {
    /// A reader looks for a change in any theme, so Holm's method runs over all of them at once.
    pub fn new(analysis: &Analysis) -> Self {
        let headlines = headlines(analysis);
        let first = analysis.tables[0].spec.variant;
        let tells_ladder = first.has_ladder() && headlines.iter().any(|it| it.metric == SKILL_EDGE);
        let ladder: Vec<String> =
            Step::all(first).into_iter().filter(|_| tells_ladder).map(|step| step.edge).collect();
        let plain =
            headlines.iter().map(|it| it.metric).filter(|&name| !(tells_ladder && name == SKILL_EDGE));
        let tested: Vec<String> = plain.map(String::from).chain(ladder.clone()).collect();
        let cells = analysis.comparisons().flat_map(|(table, _)| {
            tested.iter().filter_map(move |name| {
                Some(((table.spec.variant_index, name.clone()), table.contrast(name)?))
            })
        });
        let cells: Vec<_> = cells.collect();
        let adjusted = holm(&cells.iter().map(|(_, it)| it.difference.p_value).collect::<Vec<_>>());
        let clear =
            cells.iter().zip(adjusted).filter(|((_, it), p_value)| it.is_clear() && stands_out(*p_value, 1));
        Self { clear: clear.map(|((cell, _), _)| cell.clone()).collect(), headlines, tested, ladder }
    }

    /// Whether this headline is judged by the steps of a ladder.
    pub fn is_ladder(&self, name: &str) -> bool {
        name == SKILL_EDGE && !self.ladder.is_empty()
    }

    pub fn is_clear(&self, table: &TableResult, name: &str) -> bool {
        match self.is_ladder(name) {
            true => matches!(self.agreement(table), Some(Agreement::AllUp | Agreement::AllDown)),
            false => self.clear.contains(&(table.spec.variant_index, name.to_owned())),
        }
    }

    /// How the steps of the ladder change, if there is one.
    pub fn agreement(&self, table: &TableResult) -> Option<Agreement> {
        let side = |name: &String| {
            let change = table.contrast(name).and_then(|it| it.difference.estimate.value);
            change.filter(|_| self.is_clear(table, name)).map_or(Ordering::Equal, |it| it.total_cmp(&0.0))
        };
        (!self.ladder.is_empty()).then(|| Agreement::of(self.ladder.iter().map(side)))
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
        let ladder = skill::change_in_brief(self, table, base);
        let names = self.headlines.iter().map(|headline| headline.metric);
        let names = names.filter(|name| ladder.is_none() || !self.is_ladder(name));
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
        let caveat = clear.iter().find_map(|name| unequal_shares(table, base, name)).unwrap_or_default();
        ladder.map(|words| words + " Apart from skill, ").unwrap_or_default() + &changes + &caveat
    }
}

/// A sentence to follow a change in an edge, if the two edges are over different fair shares.
pub(super) fn unequal_shares(table: &TableResult, base: &TableResult, name: &str) -> Option<String> {
    if ![SKILL_EDGE, ENTRY_EDGE].contains(&without_step(name))
        || table.spec.variant.sides() == base.spec.variant.sides()
    {
        return None;
    }
    let [from, to] = [base, table].map(|table| Some(100.0 * table.measure(name)?.showing?.fair));
    // On a ladder, one step does not speak for skill.
    let is_step = Step::all(table.spec.variant).iter().any(|step| step.edge == name);
    let what = if table.spec.variant.has_ladder() { "at this step" } else { "in skill" };
    let log_odds =
        table.contrast(&name.replace(SKILL_EDGE, "skill_log_odds")).filter(|_| is_step).map(|contrast| {
            let change = Style::of_difference(Unit::Plain).full(contrast.difference.estimate);
            format!("; as log odds, which allow for that, the change {what} is {change}")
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
