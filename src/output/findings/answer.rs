//! The opening words of a comparison, and each variant's verdict in brief.

use crate::input::{capitalized, listed};
use crate::output::changes::{Change, Comparison, Judged, ranked};
use crate::output::names::treatment;
use crate::output::size::Size;
use crate::sim::Question;
use crate::study::{unused_rule, why_identical};
use std::collections::BTreeSet;

/// A sentence names this many changes.
const MOST_NAMED: usize = 2;

/// `raises comebacks from ... and lowers ...`. A negligible change is named only if there is no other.
fn deeds(comparison: &Comparison, most: usize) -> String {
    let leading = comparison.leading().into_iter().take(most).enumerate();
    let named = leading.filter(|(place, change)| *place == 0 || change.size() > Size::Negligible);
    let named: Vec<&Change> = named.map(|(_, change)| change).collect();
    let deed = |alike: &[&Change]| {
        let objects: Vec<String> = alike.iter().map(|change| change.without_verb()).collect();
        format!("{} {}", alike[0].verb(), listed(&objects, "and"))
    };
    named.chunk_by(|a, b| a.verb() == b.verb()).map(deed).collect::<Vec<_>>().join(", and ")
}

/// What the games leave open, where no change that matters is clear.
fn room<'c>(comparisons: impl Iterator<Item = &'c Comparison<'c>>) -> Option<String> {
    let open = comparisons.filter(|it| !it.is_identical());
    let Some(rooms) = open.map(Comparison::room).collect::<Option<Vec<_>>>() else {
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
        let has_other_rules = first.table.spec.variant.rules != first.base.spec.variant.rules;
        let cause = if has_other_rules { ", because the bots never meet the rule" } else { "" };
        return format!("No difference at all in these games{cause}. {}", never_met(first));
    }
    let against =
        format!("against {}, ", set_off(&treatment(judged.analysis.settings, first.base.spec.variant)));
    let (subject, base) = match judged.analysis.settings.axes.len() {
        2.. if is_about_cards => ("comparisons", String::new()),
        2.. => ("comparisons", against),
        _ if is_about_cards => ("cards with an effect", String::new()),
        _ => ("variants", against),
    };
    let deeds = deeds(first, MOST_NAMED);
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
        None => [disputed(all.iter().flat_map(|it| it.disputed())), room(all.iter().copied())],
    };
    [capitalized(&sentence)].into_iter().chain(open.into_iter().flatten()).collect::<Vec<_>>().join(" ")
}

/// The size of a comparison's largest change, and what it does, for a row of a ranking.
pub(super) fn in_brief(comparison: &Comparison) -> [String; 2] {
    let size = match comparison.leading().first() {
        Some(change) => change.size_in_words(),
        None if comparison.is_identical() => {
            return ["none".into(), format!("No difference at all. {}", never_met(comparison))];
        }
        None => "not clear".into(),
    };
    let verdict = match comparison.size() {
        Some(_) => Some(format!("It {}.", deeds(comparison, MOST_NAMED + 1))),
        None => Some("No clear change.".into()),
    };
    let open =
        unused(comparison).or_else(|| room([comparison].into_iter())).filter(|_| comparison.size().is_none());
    let sentences = [verdict, disputed(comparison.disputed()), open];
    [size, sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")]
}
