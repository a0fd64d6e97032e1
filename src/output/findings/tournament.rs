//! Findings of `tournament`.

use super::Finding;
use crate::output::{Style, thousands};
use crate::sim::Stop;
use crate::stats::{Unit, Verdict};
use crate::study::{Analysis, Standings};

pub(super) fn findings(analysis: &Analysis) -> Vec<Finding> {
    let finding = |standings: &Standings| Finding::new(standings.variant.label.clone(), leader(standings));
    sequential_test(analysis).into_iter().chain(analysis.standings().iter().map(finding)).collect()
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
    let games = thousands(analysis.totals.deals * analysis.settings.games_per_deal());
    let lines = vec![
        format!("{verdict} ({games} games; margin {margin} Elo, alpha {}, beta {}).", test.alpha, test.beta),
        "A test that stops early overstates a lead. To measure its size, play a fixed number of games."
            .into(),
    ];
    Some(Finding::new("Sequential test", lines))
}

fn leader(standings: &Standings) -> Vec<String> {
    let (order, name) = (standings.order(), |entrant: usize| &standings.variant.bots[entrant].label);
    let first = order[0];
    if standings.ratings[first].value.is_none() {
        return vec!["No game had a winner, so there are no ratings.".into()];
    }
    let rating = match first {
        0 => format!(
            "{} has the highest rating; as the first entrant it is the zero of the scale.",
            name(first)
        ),
        _ => format!(
            "{} has the highest rating: {} Elo above {}.",
            name(first),
            Style::of(Unit::Plain).full(standings.ratings[first]),
            name(0)
        ),
    };
    let matchups = order.iter().filter_map(|&other| Some((other, standings.matchups.get(&(first, other))?)));
    let against = matchups.take(5).map(|(other, &(_, rate, tally))| {
        let fair = tally.fair_share(standings.variant.players);
        let noise = if rate.interval.is_some_and(|(low, high)| low > fair || high < fair) {
            ""
        } else {
            ", which is within noise"
        };
        format!(
            "Against {} it wins {}, where {:.1}% is fair{noise}.",
            name(other),
            Style::of(Unit::Rate).full(rate),
            100.0 * fair
        )
    });
    [rating].into_iter().chain(against).collect()
}
