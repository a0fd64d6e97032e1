//! What the findings call a variant.

use super::rule_sheet::card_title;
use crate::sim::{Question, Settings, Variant};

/// `super with decks=2, teams=2` for the label `rules=super;decks=2;teams=2`.
fn in_words(label: &str) -> String {
    let parts = label.strip_prefix("rules=").and_then(|rest| rest.split_once(';'));
    parts.map_or(label.to_owned(), |(rules, changes)| format!("{rules} with {}", changes.replace(';', ", ")))
}

/// An axis and a value; a named variant needs no axis.
fn level(axis: &str, value: &str) -> String {
    if ["variant", "effects"].contains(&axis) { in_words(value) } else { format!("{axis}={value}") }
}

/// The rank whose effect a variant of `cards` switches off.
pub(super) fn switched_off<'a>(settings: &Settings, variant: &'a Variant) -> Option<&'a str> {
    let first = variant.levels.first().filter(|_| settings.command == Question::Cards)?;
    first.strip_prefix("effects.")?.strip_suffix("=none")
}

/// Its value on the first axis.
pub(super) fn treatment(settings: &Settings, variant: &Variant) -> String {
    match (switched_off(settings, variant), settings.axes.first()) {
        (Some(rank), _) => format!("the {} card without its effect", card_title(rank)),
        (None, Some(axis)) => level(axis, &variant.levels[0]),
        (None, None) => in_words(&variant.label),
    }
}

/// Its values on the other axes of a grid, but for the first `skipped` of them.
pub(super) fn place(settings: &Settings, variant: &Variant, skipped: usize) -> String {
    let levels = settings.axes.iter().zip(&variant.levels).skip(1 + skipped);
    levels.map(|(axis, value)| level(axis, value)).collect::<Vec<_>>().join(", ")
}

/// As different from every other as its label is.
pub(super) fn full_name(settings: &Settings, variant: &Variant) -> String {
    let copy = variant.label.rsplit_once(" #").filter(|(_, copy)| copy.parse::<u32>().is_ok());
    let (treatment, place) = (treatment(settings, variant), place(settings, variant, 0));
    match copy {
        Some(_) => variant.label.clone(),
        None if place.is_empty() => treatment,
        None => format!("{treatment} at {place}"),
    }
}
