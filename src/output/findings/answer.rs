//! The opening words of a comparison, and each variant's verdict in brief.

use crate::input::{capitalized, listed};
use crate::output::changes::{Comparison, Judged, Ruling, Size, Verdict, leaders, ranked};
use crate::output::names::{some_of, treatment};
use crate::study::{SKILL_EDGE, unused_rule, why_identical};

/// Length, skill and fairness, which every answer tells of.
const ALWAYS_TOLD: [&str; 3] = ["turns_mean", SKILL_EDGE, "first_seat_edge"];
/// A row of a ranking names this many changes.
const MOST_NAMED: usize = 3;

pub(in crate::output) fn sentences<'c>(verdicts: impl IntoIterator<Item = &'c Verdict>) -> Vec<String> {
    let (negligible, others): (Vec<_>, Vec<_>) =
        verdicts.into_iter().partition(|it| it.ruling == Ruling::Negligible);
    let mut told: Vec<String> = others.iter().map(|it| capitalized(&it.in_words()) + ".").collect();
    let subjects: Vec<String> = negligible.iter().map(|it| it.words.in_a_sentence()).collect();
    told.extend(match &subjects[..] {
        [] => None,
        [only] => Some(format!("The change in {only} is negligible.")),
        all => Some(format!("The changes in {} are negligible.", listed(all, "and"))),
    });
    told
}

/// On length, skill and fairness, and on the largest other change that matters.
pub(super) fn headline(comparison: &Comparison) -> Vec<String> {
    let told = comparison.told();
    let always = ALWAYS_TOLD.iter().filter_map(|key| told.iter().copied().find(|it| it.words.key == *key));
    let is_more = |it: &&Verdict| {
        !ALWAYS_TOLD.contains(&&*it.words.key)
            && it.words.key != "minutes_mean"
            && it.size() > Some(Size::Negligible)
    };
    sentences(always.chain(comparison.leading().into_iter().find(is_more)))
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
        (size, verdict) => Some(format!(
            "These games are too few to rule out a {} change in {}; play more to be sure.",
            size.name(),
            verdict.words.in_a_sentence()
        )),
    }
}

/// Why there was no difference at all, and what to change.
pub(super) fn never_met(comparison: &Comparison) -> String {
    why_identical(comparison.table, comparison.base).join(" ")
}

/// The same, where the games differ only because the bots' luck does.
pub(super) fn unused(comparison: &Comparison) -> Option<String> {
    unused_rule(comparison.table, comparison.base).filter(|_| !comparison.is_identical())
}

/// A name of several words would run into the sentence.
fn set_off(name: &str) -> String {
    if name.contains(' ') && !name.contains('=') { format!("“{name}”") } else { name.into() }
}

/// `a large difference`, `no clear difference`.
fn difference(comparison: &Comparison) -> String {
    match comparison.leading().first() {
        None if comparison.for_some().is_empty() => "no clear difference".into(),
        None => "a difference that is clear only for some players".into(),
        Some(most) if most.ruling == Ruling::Depends => "a difference that depends on who plays".into(),
        Some(most) => format!("a {} difference", most.size_in_words()),
    }
}

pub(super) fn of_comparisons(judged: &Judged) -> String {
    let all = ranked(&judged.comparisons);
    let (Some(&first), count) = (all.first(), all.len()) else {
        return "There is nothing to compare.".into();
    };
    if all.iter().all(|it| it.is_identical()) && first.size().is_none() {
        return format!("No difference at all in these games. {}", never_met(first));
    }
    let base = set_off(&treatment(judged.analysis.settings, first.base.spec.variant));
    let subject = if judged.analysis.settings.axes.len() > 1 { "comparisons" } else { "variants" };
    let (name, tied) = (set_off(&first.name), leaders(&all));
    let opening = match (first.size(), &tied[..]) {
        _ if count == 1 => format!("Against {base}, {name} makes {}.", difference(first)),
        (None, _) => {
            format!(
                "Against {base}, none of the {count} {subject} shows a clear difference for all players. Take {name}."
            )
        }
        (_, [only]) if std::ptr::eq(*only, first) => {
            format!(
                "Against {base}, {name} makes {}. That is the {} change among the {count} {subject}.",
                difference(first),
                if count == 2 { "larger" } else { "largest" }
            )
        }
        _ => format!(
            "Against {base}, {} are tied for the largest change among the {count} {subject}. Of these, {name} makes {}.",
            some_of(tied.iter().map(|it| set_off(&it.name)).collect()).unwrap_or_default(),
            difference(first)
        ),
    };
    let open = unused(first).filter(|_| count == 1).or_else(|| room(&all).filter(|_| first.size().is_none()));
    [opening].into_iter().chain(headline(first)).chain(open).collect::<Vec<_>>().join(" ")
}

/// The size of a comparison's largest change, and what it does, for a row of a ranking.
pub(super) fn in_brief(comparison: &Comparison) -> [String; 2] {
    match &comparison.leading()[..] {
        [] if comparison.is_identical() => {
            ["none".into(), format!("No difference at all. {}", never_met(comparison))]
        }
        [] if let [first, ..] = comparison.for_some()[..] => [
            "not settled".into(),
            format!("A change is clear only for some players. {}", sentences([first]).join(" ")),
        ],
        [] => {
            let open = unused(comparison).or_else(|| room(&[comparison]));
            ["not clear".into(), format!("No clear change. {}", open.unwrap_or_default()).trim_end().into()]
        }
        leading => {
            [leading[0].size_in_words(), sentences(leading.iter().copied().take(MOST_NAMED)).join(" ")]
        }
    }
}
