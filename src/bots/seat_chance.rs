//! Chance for comparing choices on common random numbers.

use crate::cards::{Face, SEAT_SLOTS, SeatList};
use crate::engine::{Chance, ONLOOKER, Pick};
use crate::random::{mix, scale};

/// Each seat draws from a sequence of its own, so that one extra draw by a seat leaves the cards of the others as they were.
#[derive(Clone, Copy)]
pub(crate) struct SeatChance {
    seed: u64,
    draws: [u32; SEAT_SLOTS],
    dice: u64,
    /// Every roll comes out this many outcomes further on.
    shift: usize,
}

impl SeatChance {
    #[inline(always)]
    pub fn new(seed: u64) -> Self {
        Self { seed, draws: [0; SEAT_SLOTS], dice: !seed, shift: 0 }
    }

    /// One of a series in which the outcomes of a roll take turns (stratified sampling), so that a few show them all.
    pub fn nth(seed: u64, nth: usize) -> Self {
        Self { seed: mix(seed.wrapping_add(nth as u64)), shift: nth, ..Self::new(seed) }
    }

    /// A number below `bound`, from the sequence of the rolls.
    pub fn roll_below(&mut self, bound: usize) -> usize {
        self.dice = mix(self.dice);
        (scale(self.dice, bound) + self.shift) % bound
    }
}

impl Chance for SeatChance {
    #[inline(always)]
    fn pick(&mut self, purpose: Pick, pile: &[Face]) -> usize {
        let seat = if let Pick::Draw(seat) | Pick::Pooled(seat) = purpose { seat } else { ONLOOKER };
        let draws = &mut self.draws[seat % SEAT_SLOTS];
        *draws += 1;
        (((mix(self.seed ^ (u64::from(*draws) << 4 | seat as u64)) >> 32) * pile.len() as u64) >> 32) as usize
    }

    fn roll(&mut self, outcomes: SeatList) -> usize {
        outcomes.iter().nth(self.roll_below(outcomes.len())).unwrap_or(0)
    }
}
