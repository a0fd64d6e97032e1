//! The definitions at the end of a page.

use super::changes::{Judged, Size};
use super::numbers::PERCENT;
use super::report::Term;
use super::vocabulary::{Emphasis, mechanic_in_words};
use crate::bots::{BotKind, BotSpec, COMMON_PARAMS, Param};
use crate::input::{capitalized, listed};
use crate::sim::Question;
use std::collections::BTreeMap;

/// A grid over a parameter can have a thousand.
const MOST_BOTS: usize = 24;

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

const OF_COMPARISONS: [(&str, &str); 4] = [
    ("Baseline", "The rules that a variant is compared with. In a grid, each cell has its own."),
    (
        "Verdict",
        "One word for what happens at all tables. “Rises” and “falls” mean that the change is clear and goes that way whoever plays. “Depends” means that it matters for some players, and is clearly less than a third as large, or reversed, for others. “Negligible” means that no change is clear and as much as small, and none can be moderate. Anything else is “unsettled”, which more games may settle.",
    ),
    (
        "Details",
        "The change for each kind of player. Where there is only one, it says how sure the change is, and gives its 95% range.",
    ),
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
    let bots: BTreeMap<&str, &BotSpec> = settings.bots().map(|bot| (&*bot.label, bot)).collect();
    terms.extend(
        bots.into_values()
            .take(MOST_BOTS)
            .map(|bot| term((&format!("The bot “{}”", bot.label), &as_a_player(bot)))),
    );
    terms
}

/// How a bot plays, from its settings.
fn as_a_player(bot: &BotSpec) -> String {
    let mut words = format!("It {}.", bot.kind.description().as_a_player);
    let departs = |param: &&Param| bot.param(param.name).is_some_and(|value| value != param.default);
    match (bot.kind, Vec::from_iter(bot.kind.description().params.iter().filter(departs))) {
        (BotKind::Greedy, own) if !own.is_empty() => {
            words +=
                " It weighs those rules in a way of its own, such as one that was tuned to win more often."
        }
        (BotKind::Mcts, _) => {
            words += &format!(
                " It tries out up to {} futures for a decision.",
                bot.param("iterations").unwrap_or(0.0)
            )
        }
        _ => {}
    }
    let habits = [
        ("mistakes", "It plays at random in", "of its decisions"),
        ("forget_uno", "It forgets", "of its calls of UNO"),
        ("notice_uno", "It notices", "of the calls that others forget"),
        ("notice_jump", "It notices", "of its chances to jump in"),
    ];
    for (name, start, end) in habits {
        let has_it = COMMON_PARAMS.iter().filter(departs).any(|param| param.name == name);
        words.extend(
            bot.param(name).filter(|_| has_it).map(|it| format!(" {start} {} {end}.", PERCENT.as_given(it))),
        );
    }
    let avoided: Vec<&str> = bot.never.iter().map(|name| mechanic_in_words(name)).collect();
    words.extend((!avoided.is_empty()).then(|| format!(" It avoids {}.", listed(&avoided, "and"))));
    words
}
