//! What the trials of one choice come to.

use super::playout::Change;
use super::prospects::{Sequel, gain_in_cards};
use crate::cards::MAX_SEATS;
use crate::engine::View;
use crate::rules::Rules;

/// What the scripts do after a choice, on average over the worlds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Forecast {
    /// In cards: how much they better the chances of the seat that chooses.
    pub gain: f32,
    /// By how many cards its hand grows.
    pub cards: f32,
    /// By seat, in cards: how much further it is from winning.
    pub burdens: [f32; MAX_SEATS],
    /// The shares of the worlds in which the round is then over for that seat, for better and for worse.
    pub wins: f32,
    pub losses: f32,
    /// That of one world.
    pub sequel: Sequel,
}

impl Forecast {
    /// Whether a card may lose the round on the spot, and so is worse than drawing or accepting. A bot holds it back
    /// only for a while, since a table of such bots could wait for ever.
    pub fn is_reckless(&self, view: &View) -> bool {
        const DRAWING: f32 = -2.0;
        const PATIENCE: u32 = 200;
        self.losses > 0.0 && self.gain < DRAWING && view.standing.turns_without_score(view.turns()) < PATIENCE
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    worlds: f32,
    chances: [f32; 2],
    sums: Forecast,
}

impl Totals {
    pub fn add(&mut self, rules: &Rules, seat: usize, Change { before, after }: &Change) {
        let (sums, chance) = (&mut self.sums, after.chance(rules, seat));
        self.worlds += 1.0;
        self.chances = [self.chances[0] + before.chance(rules, seat), self.chances[1] + chance];
        sums.cards += f32::from(after.sizes[seat]) - f32::from(before.sizes[seat]);
        for other in after.present.iter() {
            sums.burdens[other] += after.burdens[other] - before.burdens[other];
        }
        if after.winner.is_some() || !after.present.has(seat) {
            *(if chance > 0.0 { &mut sums.wins } else { &mut sums.losses }) += 1.0;
        }
        sums.sequel = after.sequel;
    }

    pub fn is_gamble(&self) -> bool {
        [self.sums.wins, self.sums.losses].iter().any(|&ends| 0.0 < ends && ends < self.worlds)
    }

    pub fn mean(&self) -> Forecast {
        let (sums, mean) = (&self.sums, |sum: f32| sum / self.worlds.max(1.0));
        Forecast {
            gain: gain_in_cards(mean(self.chances[0]), mean(self.chances[1])),
            cards: mean(sums.cards),
            burdens: sums.burdens.map(mean),
            wins: mean(sums.wins),
            losses: mean(sums.losses),
            sequel: sums.sequel,
        }
    }
}
