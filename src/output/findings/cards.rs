//! Findings of `cards`.

use super::Finding;
use super::themes::Themes;
use crate::output::Style;
use crate::rules::{Effect, RankOptions};
use crate::stats::Unit;
use crate::study::{Analysis, TableResult};

pub(super) fn findings(analysis: &Analysis) -> Vec<Finding> {
    let themes = Themes::new(analysis);
    let groups = analysis.tables.chunk_by(|_, next| next.spec.baseline.is_some());
    groups.filter_map(|group| cards_of(&themes, &group[0], &group[1..])).flatten().collect()
}

fn cards_of(themes: &Themes, base: &TableResult, variants: &[TableResult]) -> Option<[Finding; 2]> {
    let rules = base.spec.variant.compile().ok()?;
    let (mut lines, mut matter, mut unclear) = (Vec::new(), Vec::new(), Vec::new());
    for (slot, RankOptions { name: rank, effect, .. }) in rules.options.ranks() {
        if rules.options.cards_of(slot) == 0 {
            lines.push(format!("{rank}: there are no copies in the deck."));
            continue;
        }
        let worth = match base.tally.opening_value(&rules, slot) {
            value if value.value.is_some() => format!("opening value {}", Style::of(Unit::Edge).full(value)),
            _ => "no opening value could be measured".into(),
        };
        let is_off = |other: &RankOptions| other.name == *rank && other.effect != *effect;
        let off =
            variants.iter().find(|table| table.spec.variant.rules.ranks().any(|(_, other)| is_off(other)));
        lines.push(match off {
            Some(table) => {
                let is_clear = themes.headlines.iter().any(|(name, _)| themes.is_clear(table, name));
                if is_clear { &mut matter } else { &mut unclear }.push(rank.as_str());
                format!("{rank} ({effect}): {worth}. Switched off: {}", themes.in_brief(table, base))
            }
            None => format!("{rank} ({}): {worth}. It has no effect to switch off.", Effect::None),
        });
    }
    let in_deck = rules.options.ranks().filter(|(slot, _)| rules.options.cards_of(*slot) > 0);
    let plain: Vec<&str> =
        in_deck.filter(|(_, rank)| rank.effect == Effect::None).map(|(_, rank)| rank.name.as_str()).collect();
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
