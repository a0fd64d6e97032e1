//! The opening words of a comparison, and each variant's verdict in brief.

use crate::input::{capitalized, listed};
use crate::output::changes::{Change, Comparison, Judged, Size, ranked};
use crate::output::names::treatment;
use crate::sim::Question;
use crate::study::{unused_rule, why_identical};
use std::collections::BTreeSet;

/// A sentence names this many changes.
const MOST_NAMED: usize = 2;

/// `raises comebacks from ... and lowers ...`.
pub(in crate::output) fn deeds(changes: &[&Change]) -> String {
    let deed = |alike: &[&Change]| {
        let objects: Vec<String> = alike.iter().map(|change| change.in_words()).collect();
        format!("{} {}", alike[0].verb(), listed(&objects, "and"))
    };
    changes.chunk_by(|a, b| a.verb() == b.verb()).map(deed).collect::<Vec<_>>().join(", and ")
}

/// A negligible change is named only if there is no other.
fn leading_deeds(comparison: &Comparison, most: usize) -> String {
    let leading = comparison.leading();
    let named = leading.iter().filter(|change| change.size() > Size::Negligible).count().clamp(1, most);
    deeds(&leading[..named.min(leading.len())])
}

/// What the games leave open, where no change that matters is clear.
fn room(comparisons: &[&Comparison]) -> Option<String> {
    let open = comparisons.iter().filter(|it| !it.is_identical());
    let Some(rooms) = open.map(|it| it.room()).collect::<Option<Vec<_>>>() else {
        return Some("There are too few won games to say how large a change may be.".into());
    };
    match rooms.into_iter().rev().max_by_key(|&(size, _)| size)? {
        (Size::Negligible, _) => None,
        (Size::Small, _) => Some("Any change that these games miss is at most small.".into()),
        (size, change) => Some(format!(
            "These games are too few to rule out a {} change in {}; play more to be sure.",
            size.name(),
            change.words.in_a_sentence()
        )),
    }
}

fn disputed<'c>(changes: impl Iterator<Item = &'c Change>) -> Option<String> {
    let (names, reasons): (BTreeSet<String>, BTreeSet<String>) =
        changes.filter_map(|it| Some((it.words.metric_in_a_sentence(), it.objection?.to_owned()))).unzip();
    let [names, reasons] = [names, reasons].map(|words| listed(&Vec::from_iter(words), "and"));
    (!names.is_empty())
        .then(|| format!("The figures for {names} change, but give no verdict, since {reasons}."))
}

/// Why there was no difference at all, and what to change.
pub(super) fn never_met(comparison: &Comparison) -> String {
    why_identical(comparison.table, comparison.base).join(" ")
}

/// The same, where the games differ only because the bots' luck does.
pub(super) fn unused(comparison: &Comparison) -> Option<String> {
    unused_rule(comparison.table, comparison.base).filter(|_| !comparison.is_identical())
}

pub(super) fn of_comparisons(judged: &Judged) -> String {
    let all = ranked(&judged.comparisons);
    let Some(&first) = all.first() else { return "No card has an effect to switch off.".into() };
    let is_about_cards = judged.analysis.settings.command == Question::Cards;
    // A name of several words would run into the sentence.
    let set_off = |name: &str| {
        if name.contains(' ') && !name.contains('=') { format!("“{name}”") } else { name.into() }
    };
    let name = if is_about_cards { format!("playing {}", first.name) } else { set_off(&first.name) };
    let count = all.len();
    if all.iter().all(|it| it.is_identical()) && first.size().is_none() {
        let has_other_rules = first.rules()[0] != first.rules()[1];
        let cause = if has_other_rules { ", because the bots never meet the rule" } else { "" };
        return format!("No difference at all in these games{cause}. {}", never_met(first));
    }
    let base = set_off(&treatment(judged.analysis.settings, first.base.spec.variant));
    let base = if is_about_cards { String::new() } else { format!("against {base}, ") };
    let subject = match judged.analysis.settings.axes.len() {
        2.. => "comparisons",
        _ if is_about_cards => "cards with an effect",
        _ => "variants",
    };
    let deeds = leading_deeds(first, MOST_NAMED);
    let sentence = match (first.size(), count) {
        (None, 1) => format!("{base}{name} makes no clear difference."),
        (None, _) => format!("{base}none of the {count} {subject} shows a clear difference."),
        (Some(Size::Negligible), 1) => {
            format!("{base}{name} makes almost no difference: at most, it {deeds}.")
        }
        (Some(Size::Negligible), _) => {
            format!("{base}the {count} {subject} show almost no difference: at most, {name} {deeds}.")
        }
        (Some(size), 1) => format!("{base}{name} makes a {} difference: it {deeds}.", size.name()),
        (Some(size), _) => format!(
            "{base}{name} makes a {} difference, the largest of the {count} {subject}: it {deeds}.",
            size.name()
        ),
    };
    let open = match unused(first).filter(|_| count == 1) {
        Some(reason) => [Some(reason), disputed(first.disputed())],
        None if first.size() > Some(Size::Negligible) => [None, None],
        None => [disputed(all.iter().flat_map(|it| it.disputed())), room(&all)],
    };
    [capitalized(&sentence)].into_iter().chain(open.into_iter().flatten()).collect::<Vec<_>>().join(" ")
}

/// The size of a comparison's largest change, and what it does, for a row of a ranking.
pub(super) fn in_brief(comparison: &Comparison) -> [String; 2] {
    let (size, verdict, open) = match comparison.leading().first() {
        Some(change) => {
            (change.size_in_words(), format!("It {}.", leading_deeds(comparison, MOST_NAMED + 1)), None)
        }
        None if comparison.is_identical() => {
            return ["none".into(), format!("No difference at all. {}", never_met(comparison))];
        }
        None => (
            "not clear".into(),
            "No clear change.".into(),
            unused(comparison).or_else(|| room(&[comparison])),
        ),
    };
    let sentences = [Some(verdict), disputed(comparison.disputed()), open];
    [size, sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")]
}
