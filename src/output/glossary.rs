//! The definitions at the end of a page.

use super::changes::{Judged, Size};
use super::report::Term;
use super::vocabulary::Emphasis;
use crate::input::capitalized;
use crate::sim::Question;
use std::collections::BTreeMap;

const GENERAL: [(&str, &str); 5] = [
    (
        "95% range",
        "The values that fit the games that were played. Of twenty such ranges, expect one to miss the truth. It covers the luck of the deal, not how people differ from bots.",
    ),
    (
        "pp",
        "Percentage points: from 25% to 28% is +3 pp. They have nothing to do with the points that cards score.",
    ),
    ("Fair share", "What a player or team would win by luck alone: 25% at a table of four."),
    (
        "Deal",
        "One shuffle of the deck. Variants play the same deals, so that luck cancels out, unless a bot could remember them.",
    ),
    ("Seat", "Seats, teams and deals are numbered from 0. Seat 0 has the first turn."),
];

const OF_COMPARISONS: [(&str, &str); 2] = [
    ("Baseline", "The rules that a variant is compared with. In a grid, each cell has its own."),
    (
        "How sure",
        "“Clear” means that luck hardly explains the change, even allowing for how many changes were looked at. “Could be luck” has a range that leaves out zero, but among so many changes luck brings that about now and then. “Within noise” has a range that includes zero. It does not mean none: the range shows what is still possible.",
    ),
];

const OF_CARDS: (&str, &str) = (
    "Opening value",
    "How much the chance to win rises when an average card of the first hand is replaced by this one.",
);

const OF_TOURNAMENTS: (&str, &str) = (
    "Rating",
    "Strength on the Elo scale, with the first entrant at 0. A lead of 100 Elo wins about 64% of two-player games.",
);

pub(super) fn term((name, definition): (&str, &str)) -> Term {
    Term { name: name.into(), definition: definition.into(), column: None }
}

pub(super) fn terms(judged: &Judged) -> Vec<Term> {
    let (settings, mut terms) = (judged.analysis.settings, Vec::new());
    if !judged.comparisons.is_empty() {
        terms.push(term(("Size", &Size::thresholds_in_words())));
        terms.extend(OF_COMPARISONS.map(term));
    }
    terms.extend(GENERAL.map(term));
    if settings.command == Question::Tournament {
        terms.push(term(OF_TOURNAMENTS));
    } else {
        let used = judged
            .words
            .iter()
            .filter(|it| it.emphasis > Emphasis::Untold || !it.key.starts_with("win_rate_"));
        terms.extend(used.map(|it| Term {
            column: Some(it.key.clone()),
            ..term((&capitalized(&it.name), &it.definition))
        }));
        terms.extend(settings.all_stats.then(|| term(OF_CARDS)));
    }
    let kinds: BTreeMap<&str, &str> =
        settings.bots().map(|bot| (bot.kind.name(), bot.kind.description().about)).collect();
    terms.extend(kinds.iter().map(|(kind, about)| term((&format!("A “{kind}” bot"), &format!("{about}.")))));
    terms
}
