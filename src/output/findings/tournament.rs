//! Findings of `tournament`.

use super::Finding;
use crate::output::{Style, Terms};
use crate::sim::Stop;
use crate::stats::{Unit, Verdict, stands_out};
use crate::study::{Analysis, Standings};

pub(super) fn findings(analysis: &Analysis) -> Vec<Finding> {
    let finding =
        |standings: &Standings| Finding::new(standings.variant.label.clone(), leader(analysis, standings));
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
    let games = Terms::of_all(&analysis.settings.variants)
        .counted(analysis.totals.deals * analysis.settings.games_per_deal());
    let lines = vec![
        format!("{verdict} ({games}; margin {margin} Elo, alpha {}, beta {}).", test.alpha, test.beta),
        "A test that stops early overstates a lead. To measure its size, play a fixed number of games."
            .into(),
    ];
    Some(Finding::new("Sequential test", lines))
}

fn leader(analysis: &Analysis, standings: &Standings) -> Vec<String> {
    let (order, name) = (standings.order(), |entrant: usize| &standings.variant.bots[entrant].label);
    let first = order[0];
    if standings.ratings[first].value.is_none() {
        return vec![format!(
            "No {} had a winner, so there are no ratings.",
            Terms::of(standings.variant).game
        )];
    }
    // Any entrant could have come first, so every pair and every table of the run counts as a test.
    let pairs = analysis.settings.variants.len() * order.len() * (order.len() - 1) / 2;
    let rating = match first {
        _ if !stands_out(standings.lead_p_value, pairs) => format!(
            "No bot clearly leads: the first place of {}, with {} next, is within noise.",
            name(first),
            name(order[1])
        ),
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
    let matchups = order.iter().filter_map(|&other| Some((other, standings.showings.get(&(first, other))?)));
    let against = matchups.take(5).map(|(other, showing)| {
        let noise = if showing.side(analysis.tables.len()).is_eq() { ", which is within noise" } else { "" };
        format!(
            "Against {} it wins {}, where {:.1}% is fair{noise}.",
            name(other),
            Style::of(Unit::Rate).full(showing.rate),
            100.0 * showing.fair
        )
    });
    [rating].into_iter().chain(against).collect()
}
