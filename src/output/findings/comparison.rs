//! Findings of `compare`.

use super::themes::{Themes, no_difference, unequal_shares};
use super::{Finding, grid, skill};
use crate::output::{Headline, Style};
use crate::study::{Analysis, SKILL_EDGE, TableResult};

/// With more comparisons than this, each gets one line.
const MOST_IN_FULL: usize = 6;

pub(super) fn findings(analysis: &Analysis) -> Vec<Finding> {
    let themes = Themes::new(analysis);
    let mut findings = grid::findings(analysis, &themes);
    let comparisons = analysis.comparisons().count();
    if comparisons > MOST_IN_FULL {
        let line = |(table, base): (&TableResult, &TableResult)| {
            format!("{}: {}", table.spec.label, themes.in_brief(table, base))
        };
        let each =
            Finding::new("Each variant against its baseline", analysis.comparisons().map(line).collect());
        findings.insert(0, overview(analysis, &themes, comparisons));
        findings.push(each);
        findings.iter_mut().skip(1).for_each(|finding| finding.is_detail = comparisons > 2 * MOST_IN_FULL);
        return findings;
    }
    for (table, base) in analysis.comparisons() {
        let told = |&Headline { metric, theme, .. }: &Headline| {
            let caveat = unequal_shares(table, base, metric).unwrap_or_default();
            let mut lines = match themes.is_ladder(metric) {
                true => skill::change(&themes, table, base),
                false => Vec::from_iter(
                    themes.change(table, metric).map(|change| format!("{theme}: {change}.{caveat}")),
                ),
            };
            if metric == SKILL_EDGE {
                lines.extend(skill::doubts(analysis, &[base, table]));
            }
            lines
        };
        let lines = match no_difference(table, base) {
            Some(words) => vec![words],
            None => themes.headlines.iter().flat_map(told).collect(),
        };
        findings.push(Finding::new(format!("{} against {}", table.spec.label, base.spec.label), lines));
    }
    findings
}

/// A line for each theme: how many variants change it, and the extremes among those.
fn overview(analysis: &Analysis, themes: &Themes, comparisons: usize) -> Finding {
    let line = |&Headline { metric: name, theme, .. }: &Headline| {
        let measure = analysis.tables[0].measure(name)?;
        let changes = || analysis.comparisons().filter_map(|(table, _)| Some((table, table.contrast(name)?)));
        let clear = changes().filter(|(table, _)| themes.is_clear(table, name));
        let mut clear: Vec<_> =
            clear.map(|(table, contrast)| (&table.spec.label, contrast.difference.estimate)).collect();
        clear.sort_by(|a, b| a.1.value.unwrap_or(0.0).total_cmp(&b.1.value.unwrap_or(0.0)));
        let told = |(label, estimate): &(&String, _)| {
            format!("{} for {label}", Style::of_difference(measure.unit).full(*estimate))
        };
        let (title, count) = (&measure.title, clear.len());
        let verdict = match clear.as_slice() {
            _ if themes.is_ladder(name) => skill::overview(analysis, themes),
            [] if changes().any(|(_, contrast)| contrast.is_clear()) => {
                format!("{theme}: the changes in {title} could all be luck, among so many tests.")
            }
            [] if changes().all(|(_, contrast)| contrast.difference.estimate.value.is_none()) => {
                format!("{theme}: {title} cannot be compared, since too few games were won.")
            }
            [] => format!("{theme}: every change in {title} is within noise."),
            [only] => format!("{theme}: the one clear change in {title} is {}.", told(only)),
            [least, .., most] => format!(
                "{theme}: {count} of {comparisons} variants clearly change {title}, from {} to {}.",
                told(least),
                told(most)
            ),
        };
        let is_unequal =
            analysis.comparisons().any(|(table, base)| unequal_shares(table, base, name).is_some());
        Some(verdict + if is_unequal { " Fair shares differ, which alone can change an edge." } else { "" })
    };
    let tables: Vec<&TableResult> = analysis.tables.iter().collect();
    let told = |headline: &Headline| {
        let doubts = (headline.metric == SKILL_EDGE).then(|| skill::doubts(analysis, &tables));
        line(headline).into_iter().chain(doubts.unwrap_or_default())
    };
    Finding::new("In short", themes.headlines.iter().flat_map(told).collect())
}
