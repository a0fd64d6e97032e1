//! Wald's sequential probability ratio test for two bots, on each deal's score.

use super::ratings::{ELO, win_chance};
use super::{Pairing, Scores};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    /// The lead worth finding, in Elo.
    pub margin: f64,
    /// The chance to call one of two equal bots better.
    pub alpha: f64,
    /// The chance to miss a lead of `margin`.
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Better { entrant: usize },
    WithinMargin,
    Undecided,
}

impl Sprt {
    /// The lead at which one bot among copies of another wins `gain` more than its fair share.
    pub fn elo_of_gain(gain: f64, players: usize) -> f64 {
        let chance = 1.0 / players as f64 + gain;
        ELO * libm::log(chance / (1.0 - chance) * (players - 1) as f64)
    }

    /// Runs one test for each direction, each with half of `alpha`.
    pub fn verdict(&self, players: usize, pairings: &[Pairing], scores: &Scores, deals: u64) -> Verdict {
        if pairings.iter().all(|pairing| pairing.won_games == 0) {
            return Verdict::Undecided;
        }
        // Two made-up deals with a swing of one win guard against a variance that is small by luck, or zero.
        let variance = (scores.scatter(0, 0, deals) + 2.0 * (players * players) as f64) / deals as f64;
        let log_likelihood_ratio = |lead: f64| {
            let expected_score = |pairing: &Pairing| {
                let side = if pairing.hero == 0 { 1.0 } else { -1.0 };
                side * pairing.won_games as f64 * (players as f64 * win_chance(side * lead, players) - 1.0)
            };
            let expected: f64 = pairings.iter().map(expected_score).sum();
            expected * (2.0 * scores.sum(0) - expected) / (2.0 * variance * deals as f64)
        };
        let evidence = [self.margin, -self.margin].map(|margin| log_likelihood_ratio(margin / ELO));
        let alpha = self.alpha / 2.0;
        match evidence.iter().position(|&ratio| ratio >= libm::log((1.0 - self.beta) / alpha)) {
            Some(entrant) => Verdict::Better { entrant },
            None if evidence.iter().all(|&ratio| ratio <= libm::log(self.beta / (1.0 - alpha))) => {
                Verdict::WithinMargin
            }
            None => Verdict::Undecided,
        }
    }
}
