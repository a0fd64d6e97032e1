//! Findings of `cards`.

use super::themes::Themes;
use super::{Finding, skill};
use crate::output::Style;
use crate::rules::{Effect, RankOptions};
use crate::stats::Unit;
use crate::study::{Analysis, TableResult};

pub(super) fn findings(analysis: &Analysis) -> Vec<Finding> {
    let themes = Themes::new(analysis);
    let groups = analysis.tables.chunk_by(|_, next| next.spec.baseline.is_some());
    groups.filter_map(|group| cards_of(analysis, &themes, &group[0], &group[1..])).flatten().collect()
}

fn cards_of(
    analysis: &Analysis,
    themes: &Themes,
    base: &TableResult,
    variants: &[TableResult],
) -> Option<[Finding; 2]> {
    let rules = base.spec.variant.compile().ok()?;
    let (mut lines, mut matter, mut unclear) = (Vec::new(), Vec::new(), Vec::new());
    let mut disputed = Vec::new();
    let (in_deck, absent): (Vec<_>, Vec<_>) =
        rules.options.ranks().partition(|(slot, _)| rules.options.cards_of(*slot) > 0);
    for &(slot, RankOptions { name: rank, effect, .. }) in &in_deck {
        let worth = match base.tally.opening_value(&rules, slot) {
            value if value.value.is_some() => format!("opening value {}", Style::of(Unit::Edge).full(value)),
            _ => "no opening value could be measured".into(),
        };
        let is_off = |other: &RankOptions| other.name == *rank && other.effect != *effect;
        let off =
            variants.iter().find(|table| table.spec.variant.rules.ranks().any(|(_, other)| is_off(other)));
        lines.push(match off {
            Some(table) => {
                let is_clear =
                    themes.headlines.iter().any(|headline| themes.is_clear(table, headline.metric));
                let has_clear_step = themes.ladder.iter().any(|step| themes.is_clear(table, step));
                let group = match (is_clear, has_clear_step) {
                    (true, _) => &mut matter,
                    (false, true) => &mut disputed,
                    (false, false) => &mut unclear,
                };
                group.push(rank.as_str());
                format!("{rank} ({effect}): {worth}. Switched off: {}", themes.in_brief(table, base))
            }
            None => format!("{rank} ({}): {worth}. It has no effect to switch off.", Effect::None),
        });
    }
    let plain: Vec<&str> = in_deck
        .iter()
        .filter(|(_, rank)| rank.effect == Effect::None)
        .map(|(_, rank)| rank.name.as_str())
        .collect();
    let is_told = |metric: &str| themes.headlines.iter().any(|headline| headline.metric == metric);
    let further = [("rounds_mean", "rounds, "), ("knockouts_mean", "knock-outs, ")];
    let further: String =
        further.iter().filter(|(metric, _)| is_told(metric)).map(|(_, word)| *word).collect();
    let changes =
        format!("Switching off the effect clearly changes length, {further}waiting, fairness or skill for");
    let groups = [
        (changes.as_str(), matter),
        ("Only the skill edge changes, and the steps do not agree on it, for", disputed),
        ("Any such change is within noise for", unclear),
        ("These have no effect to switch off", plain),
        ("The deck has no copies of", absent.iter().map(|(_, rank)| rank.name.as_str()).collect()),
    ];
    let verdicts = groups
        .iter()
        .filter(|(_, ranks)| !ranks.is_empty())
        .map(|(words, ranks)| format!("{words}: {}.", ranks.join(", ")));
    let tables: Vec<&TableResult> = [base].into_iter().chain(variants).collect();
    let verdicts = verdicts.chain(skill::doubts(analysis, &tables));
    Some([
        Finding::new(format!("Do all the cards matter in {}?", base.spec.label), verdicts.collect()),
        Finding::new(
            "Card by card (opening value is the gain in the chance to win over an average card)",
            lines,
        ),
    ])
}
