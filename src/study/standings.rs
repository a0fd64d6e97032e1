//! The ratings and matchups of a tournament.

use super::Analysis;
use crate::sim::{Question, Role, Variant};
use crate::stats::{Estimate, Pairing, Ratings, Scores, Showing, Tally, ratings};
use std::collections::BTreeMap;

/// One variant of a tournament.
pub(crate) struct Standings<'a> {
    pub variant: &'a Variant,
    pub ratings: Vec<Estimate>,
    /// By entrant and opponent.
    pub matchups: BTreeMap<(usize, usize), Matchup<'a>>,
    /// Of the test that the highest rating is no higher than the hardest to tell from it.
    pub lead_p_value: Option<f64>,
    /// By entrant: seconds for a decision.
    pub pace: Vec<Option<f64>>,
}

/// How an entrant did against one opponent.
pub(crate) struct Matchup<'a> {
    pub wins: u64,
    pub win_rate: Estimate,
    /// The win rate beside its fair share.
    pub showing: Showing,
    /// Of their table.
    pub tally: &'a Tally,
}

impl Standings<'_> {
    /// The entrants, strongest first.
    pub fn order(&self) -> Vec<usize> {
        strongest_first(&self.ratings)
    }
}

fn strongest_first(ratings: &[Estimate]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..ratings.len()).collect();
    order.sort_by(|&a, &b| ratings[b].value.unwrap_or(0.0).total_cmp(&ratings[a].value.unwrap_or(0.0)));
    order
}

fn lead_p_value(ratings: &Ratings) -> Option<f64> {
    let order = strongest_first(&ratings.estimates);
    order[1..]
        .iter()
        .try_fold(0.0, |largest: f64, &other| Some(largest.max(ratings.gap_p_value(order[0], other)?)))
}

impl<'a> Analysis<'a> {
    pub fn standings(&self) -> Vec<Standings<'a>> {
        let variants = self.settings.variants.iter().enumerate();
        variants
            .filter(|_| self.settings.command == Question::Tournament)
            .map(|(index, variant)| self.standings_of(index, variant))
            .collect()
    }

    fn standings_of(&self, index: usize, variant: &'a Variant) -> Standings<'a> {
        let (mut matchups, mut clocks, mut pairings) =
            (BTreeMap::new(), vec![[0; 2]; variant.bots.len()], Vec::new());
        let first = self.tables.partition_point(|table| table.spec.variant_index < index);
        let own = self.tables[first..].iter().take_while(|table| table.spec.variant_index == index);
        for (position, table) in (first..).zip(own) {
            let Role::Pairing { hero, rival } = table.spec.role else { continue };
            pairings.extend(pairing(table.spec.role, table.tally));
            for (entry, pair) in [(hero, rival), (rival, hero)]
                .into_iter()
                .enumerate()
                .take(if variant.sides() == 2 { 2 } else { 1 })
            {
                let (wins, win_rate) = table.tally.entry(entry);
                matchups.insert(
                    pair,
                    Matchup { wins, win_rate, showing: table.entry(entry), tally: table.tally },
                );
            }
            for (entry, [decisions, nanoseconds]) in
                self.totals.clocks.get(&position).into_iter().flatten().enumerate()
            {
                let clock = &mut clocks[if entry == 0 { hero } else { rival }];
                *clock = [clock[0] + decisions, clock[1] + nanoseconds];
            }
        }
        let no_scores = Scores::default();
        let scores = self.totals.scores.get(index).unwrap_or(&no_scores);
        let pace = clocks.iter().map(|&[decisions, nanoseconds]| {
            (decisions > 0).then(|| nanoseconds as f64 / decisions as f64 / 1e9)
        });
        let ratings = ratings(variant.bots.len(), variant.sides(), &pairings, scores, self.totals.deals);
        Standings {
            variant,
            lead_p_value: lead_p_value(&ratings),
            ratings: ratings.estimates,
            matchups,
            pace: pace.collect(),
        }
    }
}

pub(super) fn pairing(role: Role, tally: &Tally) -> Option<Pairing> {
    let Role::Pairing { hero, rival } = role else { return None };
    Some(tally.pairing(hero, rival))
}
