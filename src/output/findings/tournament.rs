//! Findings of `tournament`.

use crate::input::listed;
use crate::output::names::{Nouns, full_name};
use crate::output::numbers::{ELO, PERCENT};
use crate::output::report::{Chapter, Finding};
use crate::sim::Stop;
use crate::stats::{Verdict, stands_out};
use crate::study::{Analysis, Standings};
use std::collections::BTreeMap;

pub(super) fn findings(analysis: &Analysis) -> (String, Vec<Chapter>) {
    let all = analysis.standings();
    let finding = |standings: &Standings| {
        Finding::new(full_name(analysis.settings, standings.variant), leader(analysis, standings))
    };
    let (test, by_variant) = (sequential_test(analysis), all.iter().map(finding).collect::<Vec<_>>());
    let answer = match (&test, by_variant.as_slice()) {
        (Some(test), _) => test.lines[0].clone(),
        (None, [only]) => only.lines[..only.lines.len().min(2)].join(" "),
        _ => leaders(analysis, &all),
    };
    (answer, Chapter::all([("Who leads", test.into_iter().chain(by_variant).collect())]))
}

/// Any entrant could have come first, so every pair and every table of the run counts as a test.
fn has_leader(analysis: &Analysis, standings: &Standings) -> bool {
    let entrants = standings.ratings.len();
    stands_out(standings.lead_p_value, analysis.settings.variants.len() * entrants * (entrants - 1) / 2)
}

/// Who leads under how many of the variants.
fn leaders(analysis: &Analysis, all: &[Standings]) -> String {
    let mut leads: BTreeMap<&str, usize> = BTreeMap::new();
    for standings in all.iter().filter(|standings| has_leader(analysis, standings)) {
        *leads.entry(&standings.variant.bots[standings.order()[0]].label).or_default() += 1;
    }
    let open = all.len() - leads.values().sum::<usize>();
    let parts = leads.iter().map(|(bot, variants)| format!("{bot} has the highest rating in {variants}"));
    let parts: Vec<String> =
        parts.chain((open > 0).then(|| format!("no bot clearly leads in {open}"))).collect();
    format!("Of the {} variants, {}.", all.len(), listed(&parts, "and"))
}

fn sequential_test(analysis: &Analysis) -> Option<Finding> {
    let Some(Stop::Sprt(test)) = &analysis.settings.stop else { return None };
    let (bots, margin) = (&analysis.settings.variants[0].bots, (test.margin * 10.0).round() / 10.0);
    let verdict = match analysis.verdict()? {
        Verdict::Better { entrant } => {
            format!("{} is better than {}", bots[entrant].label, bots[1 - entrant].label)
        }
        Verdict::WithinMargin => format!("Neither bot leads by the margin of {margin} Elo"),
        Verdict::Undecided => "Undecided: more games are needed".into(),
    };
    let games = analysis.nouns().counted(analysis.totals.deals * analysis.settings.games_per_deal());
    let lines = vec![
        format!("{verdict} ({games}; margin {margin} Elo, alpha {}, beta {}).", test.alpha, test.beta),
        "A test that stops early overstates a lead. To measure its size, play a fixed number of games."
            .into(),
    ];
    Some(Finding::new("Sequential test", lines))
}

fn leader(analysis: &Analysis, standings: &Standings) -> Vec<String> {
    let (order, name) = (standings.order(), |entrant: usize| &standings.variant.bots[entrant].label);
    let (first, leader, next) = (order[0], name(order[0]), name(order[1]));
    if standings.ratings[first].value.is_none() {
        let game = Nouns::of(standings.variant).game;
        return vec![format!("No {game} had a winner, so there are no ratings.")];
    }
    let [own, nexts] = [first, order[1]].map(|entrant| ELO.full(standings.ratings[entrant]));
    let rating = match first {
        _ if !has_leader(analysis, standings) => {
            format!(
                "No bot clearly leads: {leader} comes first, but its lead over {next} in the ratings could be luck."
            )
        }
        0 => format!("{leader} has the highest rating; the next, {next}, is at {nexts} from it."),
        _ => format!("{leader} has the highest rating: {own} above {}.", name(0)),
    };
    let matchups =
        order.iter().filter_map(|&other| Some((other, standings.matchups.get(&(first, other))?.showing)));
    let against = matchups.take(5).map(|(other, showing)| {
        let noise = if showing.side(analysis.tables.len()).is_eq() { ", which is within noise" } else { "" };
        let (fair, other_name) = (100.0 * showing.fair, name(other));
        let own = format!("it wins {}, where {fair:.1}% is fair{noise}", PERCENT.full(showing.rate));
        // With more than two sides a pairing has two tables, and the ratings count both.
        match standings.matchups.get(&(other, first)).filter(|_| standings.variant.sides() > 2) {
            Some(reverse) => format!(
                "Alone against {other_name} {own}; alone against it, {other_name} wins {}.",
                PERCENT.full(reverse.showing.rate)
            ),
            None => format!("Against {other_name} {own}."),
        }
    });
    [rating].into_iter().chain(against).collect()
}
