//! Findings of `compare` and `cards`. Every verdict goes by the adjusted p-value.

use super::Finding;
use crate::cards::Rank;
use crate::output::{Style, headlines};
use crate::rules::Effect;
use crate::stats::Unit;
use crate::study::{Analysis, Contrast, Measure, TableResult};

/// With more comparisons than this, each gets one line.
const MOST_IN_FULL: usize = 6;

pub(super) fn findings(analysis: &Analysis) -> Vec<Finding> {
    let mut findings = trends(analysis);
    let comparisons = analysis.comparisons().count();
    if comparisons > MOST_IN_FULL {
        let line = |(table, base): (&TableResult, &TableResult)| {
            format!("{}: {}", table.spec.label, in_brief(analysis, table, base))
        };
        let each =
            Finding::new("Each variant against its baseline", analysis.comparisons().map(line).collect());
        findings.insert(0, overview(analysis, comparisons));
        findings.push(each);
        findings.iter_mut().skip(1).for_each(|finding| finding.is_detail = comparisons > 2 * MOST_IN_FULL);
        return findings;
    }
    for (table, base) in analysis.comparisons() {
        let line = |&(name, theme): &(&str, &str)| {
            Some(format!("{theme}: {}.", change(table.measure(name)?, table.contrast(name)?)))
        };
        let lines = if is_identical(table, base) {
            vec![IDENTICAL.into()]
        } else {
            headlines(analysis).iter().filter_map(line).collect()
        };
        findings.push(Finding::new(format!("{} against {}", table.spec.label, base.spec.label), lines));
    }
    findings
}

/// A line for each theme: how many variants change it, and the extremes among those.
fn overview(analysis: &Analysis, comparisons: usize) -> Finding {
    let line = |&(name, theme): &(&str, &str)| {
        let measure = analysis.tables[0].measure(name)?;
        let clear = analysis
            .comparisons()
            .filter_map(|(table, _)| Some((table, table.contrast(name).filter(|it| it.is_clear())?)));
        let mut clear: Vec<_> =
            clear.map(|(table, contrast)| (&table.spec.label, contrast.difference.estimate)).collect();
        clear.sort_by(|a, b| a.1.value.unwrap_or(0.0).total_cmp(&b.1.value.unwrap_or(0.0)));
        let told = |(label, estimate): &(&String, _)| {
            format!("{} for {label}", Style::of_difference(measure.unit).full(*estimate))
        };
        let (title, count) = (&measure.title, clear.len());
        Some(match clear.as_slice() {
            [] => format!("{theme}: every change in {title} is within noise."),
            [only] => format!("{theme}: the one clear change in {title} is {}.", told(only)),
            [least, .., most] => format!(
                "{theme}: {count} of {comparisons} variants clearly change {title}, from {} to {}.",
                told(least),
                told(most)
            ),
        })
    };
    Finding::new("In short", headlines(analysis).iter().filter_map(line).collect())
}

const IDENTICAL: &str = "No difference at all: the same deals gave the same results as in the baseline.";

fn is_identical(table: &TableResult, base: &TableResult) -> bool {
    let is_zero = |it: &Contrast| {
        it.difference.p_value.is_none() && it.difference.estimate.value.is_none_or(|value| value == 0.0)
    };
    table.tally.lengths == base.tally.lengths && table.contrasts.iter().all(is_zero)
}

fn change(measure: &Measure, contrast: &Contrast) -> String {
    let (style, estimate, title) =
        (Style::of_difference(measure.unit), contrast.difference.estimate, &measure.title);
    match (estimate.value, estimate.interval) {
        (None, _) => format!("{title} cannot be compared, since too few games were won"),
        (Some(0.0), None) => format!("no change in {title} in any game"),
        (Some(_), None) => format!(
            "{title} {}, with too little variation between games for an interval",
            style.value(estimate)
        ),
        (Some(value), _) if contrast.is_clear() => {
            let now = Style::of(measure.unit).value(measure.estimate);
            format!(
                "{title} {} to {now}, a change of {}",
                if value > 0.0 { "up" } else { "down" },
                style.full(estimate)
            )
        }
        _ => format!(
            "the change in {title} is within noise; {}{} is still possible",
            style.interval(estimate),
            points(measure)
        ),
    }
}

fn points(measure: &Measure) -> &'static str {
    if measure.unit == Unit::Plain { "" } else { " points" }
}

/// The clear changes among the headline metrics, and the room that is left for the length to have changed.
fn in_brief(analysis: &Analysis, table: &TableResult, base: &TableResult) -> String {
    if is_identical(table, base) {
        return IDENTICAL.into();
    }
    let measured =
        headlines(analysis).into_iter().filter_map(|(name, _)| table.measure(name).zip(table.contrast(name)));
    let (clear, unclear): (Vec<_>, Vec<_>) = measured.partition(|(_, contrast)| contrast.is_clear());
    let told = |(measure, contrast): &(&Measure, &Contrast)| {
        format!("{} {}", measure.title, Style::of_difference(measure.unit).full(contrast.difference.estimate))
    };
    let parts: Vec<String> = clear.iter().map(told).collect();
    match unclear.first() {
        Some((measure, contrast)) if clear.is_empty() => {
            format!("no clear change; {}.", change(measure, contrast))
        }
        Some(_) => format!("{}; the rest is within noise.", parts.join(", ")),
        None => parts.join(", ") + ".",
    }
}

/// For a grid: whether a treatment's effect is the same in every cell.
fn trends(analysis: &Analysis) -> Vec<Finding> {
    let [treatment, others @ ..] = analysis.settings.axes.as_slice() else { return Vec::new() };
    let mut findings = Vec::new();
    for level in analysis
        .tables
        .iter()
        .skip(1)
        .take_while(|table| table.spec.baseline.is_some())
        .map(|table| &table.spec.variant.levels[0])
    {
        let cells = || {
            analysis
                .comparisons()
                .map(|(table, _)| table)
                .filter(|table| table.spec.variant.levels[0] == *level)
        };
        let line = |&(name, theme): &(&str, &str)| {
            let effects =
                cells().filter_map(|table| Some((table, table.contrast(name)?.difference.estimate)));
            let mut effects: Vec<_> =
                effects.filter_map(|(table, it)| Some((it.value?, it.interval?, it, table))).collect();
            effects.sort_by(|a, b| a.0.total_cmp(&b.0));
            let [least, .., most] = effects.as_slice() else { return None };
            let measure = least.3.measure(name)?;
            let [from, to] = [least, most].map(|(_, _, estimate, table)| {
                format!(
                    "{} at {}",
                    Style::of_difference(measure.unit).full(*estimate),
                    others
                        .iter()
                        .zip(&table.spec.variant.levels[1..])
                        .map(|(axis, level)| format!("{axis}={level}"))
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            });
            let verdict = if least.1.1 < most.1.0 { "it depends" } else { "the intervals overlap" };
            Some(format!("{theme}: {verdict}. The change in {} runs from {from} to {to}.", measure.title))
        };
        let lines: Vec<String> = headlines(analysis).iter().filter_map(line).collect();
        let name = if treatment == "variant" { level.clone() } else { format!("{treatment}={level}") };
        findings.extend((!lines.is_empty()).then(|| {
            Finding::new(format!("Does the effect of {name} change with {}?", others.join(" and ")), lines)
        }));
    }
    findings
}

pub(super) fn of_cards(analysis: &Analysis) -> Vec<Finding> {
    let baselines = analysis.tables.iter().filter(|table| table.spec.baseline.is_none());
    baselines.filter_map(|base| cards_of(analysis, base)).flatten().collect()
}

fn cards_of(analysis: &Analysis, base: &TableResult) -> Option<[Finding; 2]> {
    let rules = base.spec.variant.compile().ok()?;
    let (mut lines, mut matter, mut unclear) = (Vec::new(), Vec::new(), Vec::new());
    for rank in Rank::all() {
        if rules.options.cards_of(rank) == 0 {
            lines.push(format!("{rank}: there are no copies in the deck."));
            continue;
        }
        let worth = match base.tally.opening_value(&rules, rank) {
            value if value.value.is_some() => format!("opening value {}", Style::of(Unit::Edge).full(value)),
            _ => "no opening value could be measured".into(),
        };
        let mut variants = analysis.comparisons().filter(|(_, other)| std::ptr::eq(*other, base));
        let off =
            variants.find(|(table, _)| table.spec.variant.rules.effects[rank.index()] != rules.effect(rank));
        lines.push(match off {
            Some((table, _)) => {
                let is_clear = headlines(analysis)
                    .iter()
                    .any(|(name, _)| table.contrast(name).is_some_and(Contrast::is_clear));
                if is_clear { &mut matter } else { &mut unclear }.push(rank.name());
                format!(
                    "{rank} ({}): {worth}. Switched off: {}",
                    rules.effect(rank),
                    in_brief(analysis, table, base)
                )
            }
            None => format!("{rank} ({}): {worth}. It has no effect to switch off.", Effect::None),
        });
    }
    let plain: Vec<&str> =
        Rank::all().filter(|&rank| rules.effect(rank) == Effect::None).map(Rank::name).collect();
    let groups = [
        ("Switching off the effect clearly changes length, waiting, fairness or skill for", matter),
        ("Any such change is within noise for", unclear),
        ("These have no effect to switch off", plain),
    ];
    let verdicts = groups
        .iter()
        .filter(|(_, ranks)| !ranks.is_empty())
        .map(|(words, ranks)| format!("{words}: {}.", ranks.join(", ")));
    Some([
        Finding::new(format!("Do all the cards matter in {}?", base.spec.label), verdicts.collect()),
        Finding::new(
            "Card by card (opening value is the gain in the chance to win over an average card)",
            lines,
        ),
    ])
}
