//! For a grid: whether a treatment's effect is the same in every cell.

use super::Finding;
use super::themes::Themes;
use crate::output::{Headline, Style};
use crate::stats::{gap_p_value, stands_out};
use crate::study::{Analysis, TableResult};
use std::collections::BTreeMap;

pub(super) fn findings(analysis: &Analysis, themes: &Themes) -> Vec<Finding> {
    let [treatment, others @ ..] = analysis.settings.axes.as_slice() else { return Vec::new() };
    // A treatment lies at the same distance from its baseline in every cell.
    let mut treatments: BTreeMap<usize, Vec<&TableResult>> = BTreeMap::new();
    for (table, base) in analysis.comparisons() {
        treatments.entry(table.spec.variant_index - base.spec.variant_index).or_default().push(table);
    }
    // The extremes could have been any two cells, of any treatment and theme.
    let pairs: usize = treatments.values().map(|cells| cells.len() * (cells.len() - 1) / 2).sum();
    let tests = pairs * themes.tested.len();
    let finding = |cells: &Vec<&TableResult>| {
        let line = |&Headline { metric, theme, .. }: &Headline| {
            let of = |name: &str| spread(cells, name, others, themes, tests);
            let spreads: Vec<Spread> = match themes.is_ladder(metric) {
                true => themes.ladder.iter().map(|step| of(step)).collect::<Option<_>>()?,
                false => vec![of(metric)?],
            };
            let verdict = match spreads.iter().filter(|spread| spread.depends).count() {
                0 => "any dependence is within noise",
                all if all == spreads.len() => "it depends",
                _ => "no verdict, since only some steps show a dependence",
            };
            let ranges: Vec<String> = spreads.into_iter().map(|spread| spread.range).collect();
            Some(format!("{theme}: {verdict}. {}", ranges.join(" ")))
        };
        let lines: Vec<String> = themes.headlines.iter().filter_map(line).collect();
        let level = &cells[0].spec.variant.levels[0];
        let name = if treatment == "variant" { level.clone() } else { format!("{treatment}={level}") };
        let heading = format!("Does the effect of {name} change with {}?", others.join(" and "));
        (!lines.is_empty()).then(|| Finding::new(heading, lines))
    };
    treatments.values().filter_map(finding).collect()
}

struct Spread {
    /// A sentence on the smallest and the largest change in one metric.
    range: String,
    /// Whether they clearly differ.
    depends: bool,
}

fn spread(
    cells: &[&TableResult],
    name: &str,
    axes: &[String],
    themes: &Themes,
    tests: usize,
) -> Option<Spread> {
    let effects = cells.iter().filter_map(|&table| Some((table, table.contrast(name)?.difference.estimate)));
    let mut effects: Vec<_> = effects.filter(|(_, effect)| effect.interval.is_some()).collect();
    effects.sort_by(|a, b| a.1.value.unwrap_or(0.0).total_cmp(&b.1.value.unwrap_or(0.0)));
    let &[least, .., most] = effects.as_slice() else { return None };
    let measure = least.0.measure(name)?;
    let [from, to] = [least, most].map(|(table, effect)| {
        let place =
            axes.iter().zip(&table.spec.variant.levels[1..]).map(|(axis, level)| format!("{axis}={level}"));
        format!(
            "{} at {}",
            Style::of_difference(measure.unit).full(effect),
            place.collect::<Vec<_>>().join(", ")
        )
    });
    let has_effect = cells.iter().any(|table| themes.is_clear(table, name));
    let depends = has_effect && stands_out(gap_p_value(least.1, most.1), tests);
    Some(Spread { range: format!("The change in {} runs from {from} to {to}.", measure.title), depends })
}
