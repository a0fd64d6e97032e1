//! The definitions at the end of a page.

use super::changes::Judged;
use super::size::Size;
use super::vocabulary::Words;
use crate::bots::Kind;
use crate::input::capitalized;
use crate::sim::Question;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub(super) struct Term {
    pub name: String,
    definition: String,
    /// What the CSV files call it.
    column: Option<String>,
}

impl Term {
    pub fn new((name, definition): (&str, &str)) -> Self {
        Self { name: name.into(), definition: definition.into(), column: None }
    }

    pub fn of_measure(words: &Words) -> Self {
        Self { column: Some(words.key.clone()), ..Self::new((&capitalized(&words.name), &words.definition)) }
    }
}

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

pub(super) fn glossary(judged: &Judged) -> Vec<Term> {
    let settings = judged.analysis.settings;
    let mut terms = Vec::new();
    if !judged.comparisons.is_empty() {
        terms.push(Term::new(("Size", &Size::thresholds_in_words())));
        terms.extend(OF_COMPARISONS.map(Term::new));
    }
    terms.extend(general_terms());
    if settings.command == Question::Tournament {
        terms.push(Term::new(OF_TOURNAMENTS));
    } else {
        let is_used = |key: &str| !key.starts_with("win_rate_") || judged.told.iter().any(|it| it.key == key);
        terms.extend(
            judged.words.iter().filter(|words| is_used(&words.key)).map(|words| Term::of_measure(words)),
        );
        terms.extend(settings.all_stats.then(|| Term::new(OF_CARDS)));
    }
    terms.extend(bot_terms(settings.bots().map(|bot| bot.kind).collect()));
    terms
}

pub(super) fn general_terms() -> Vec<Term> {
    GENERAL.map(Term::new).into()
}

pub(super) fn bot_terms(kinds: Vec<Kind>) -> Vec<Term> {
    let kinds: BTreeMap<&str, &str> = kinds.iter().map(|kind| (kind.name(), kind.describe().1)).collect();
    kinds
        .into_iter()
        .map(|(kind, about)| Term::new((&format!("A “{kind}” bot"), &format!("{about}."))))
        .collect()
}
