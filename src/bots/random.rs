//! Bots that leave it to chance.

use super::params::{Range, params};
use crate::cards::mask;
use crate::engine::{Actions, CHALLENGE, Phase};
use crate::random::Stream;

params! {
    RandomParams {
        /// A wild's weight among the cards; 4 gives the random bot of RLCard
        wild_weight = 1 in Range::Real(0.0, 1e6),
    }
}

#[inline(always)]
pub(super) fn uniform(bits: u64, stream: &mut Stream) -> u8 {
    mask::nth_bit(bits, stream.below(bits.count_ones() as usize))
}

/// A card if there is one, else any action but a challenge.
#[inline(always)]
pub(super) fn random(legal: Actions, stream: &mut Stream) -> u8 {
    match (legal.phase, legal.cards()) {
        (Phase::Color | Phase::LateColor, _) => stream.below(4) as u8,
        (Phase::Discard, cards) => mask::nth_of_many(cards, stream.below(cards.count_ones() as usize)),
        (_, 0) => uniform(legal.bits & !(1 << CHALLENGE), stream),
        (Phase::Drawn, card) => card.trailing_zeros() as u8,
        (_, cards) => uniform(cards, stream),
    }
}

#[inline(always)]
pub(super) fn weighted(legal: Actions, wild_weight: f64, stream: &mut Stream) -> u8 {
    let (wilds, colored) = (legal.cards() & mask::WILDS, legal.cards() & mask::COLORED);
    if wilds == 0 || colored == 0 {
        return random(legal, stream);
    }
    let weight = wild_weight * f64::from(wilds.count_ones());
    uniform(
        if stream.chance(weight / (weight + f64::from(colored.count_ones()))) { wilds } else { colored },
        stream,
    )
}
