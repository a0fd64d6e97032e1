//! Random streams, each hashed from the seed, the deal and its purpose.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;

/// What a stream is for. No two purposes share numbers, so a bot cannot disturb the deal.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Cards,
    Uno,
    Seating,
    Tuning,
    Bot(usize),
}

/// The root of a family of streams.
#[derive(Clone, Copy)]
pub(crate) struct Seed(u64);

impl Seed {
    /// The family that every measuring command plays on.
    pub fn for_play(seed: u64) -> Self {
        // Hashed otherwise than a deal is, or seed 1, deal 2 would be seed 2, deal 1.
        Self(mix(mix(seed) ^ 0x706c_6179))
    }

    /// A family for fitting weights, which no measuring command uses.
    pub fn for_tuning(seed: u64) -> Self {
        Self(mix(mix(seed) ^ 0x7475_6e69_6e67))
    }

    #[inline(always)]
    pub fn deal(self, deal: u64) -> Self {
        Self(mix(self.0 ^ mix(deal)))
    }

    #[inline(always)]
    pub fn stream(self, purpose: Purpose) -> Stream {
        let tag: u64 = match purpose {
            Purpose::Cards => 1,
            Purpose::Uno => 2,
            Purpose::Seating => 3,
            Purpose::Tuning => 4,
            Purpose::Bot(seat) => 16 + seat as u64,
        };
        Stream::new(self.0 ^ tag.wrapping_mul(0xd1b5_4a32_d192_ed03))
    }
}

/// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
#[inline(always)]
pub(crate) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// Maps 64 random bits to `0..bound`.
#[inline(always)]
pub(crate) fn scale(bits: u64, bound: usize) -> usize {
    ((u128::from(bits) * bound as u128) >> 64) as usize
}

/// A PCG generator. Ranges are mapped here, so that no upgrade of a crate changes a game.
#[derive(Clone, Debug)]
pub(crate) struct Stream(Pcg64Mcg);

impl Stream {
    #[inline(always)]
    pub fn new(key: u64) -> Self {
        // The generator ignores the lowest bit, so the whole key goes in the upper half.
        Self(Pcg64Mcg::new(u128::from(mix(key)) << 64 | u128::from(key)))
    }

    /// All that its further numbers depend on.
    pub fn state(&self) -> u128 {
        self.0.state()
    }

    pub fn from_state(state: u128) -> Self {
        Self(Pcg64Mcg::new(state))
    }

    #[inline(always)]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..bound`, to within `bound / 2^64`.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        scale(self.next_u64(), bound)
    }

    /// Uniform in `[0, 1)`.
    #[inline(always)]
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as i64 as f64 / (1u64 << 53) as f64
    }

    #[inline(always)]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn streams_of_nearby_seeds_deals_and_purposes_differ() {
        let mut seen = HashSet::new();
        for root in (0..20).flat_map(|seed| [Seed::for_play(seed), Seed::for_tuning(seed)]) {
            for deal in 0..20 {
                for purpose in
                    [Purpose::Cards, Purpose::Uno, Purpose::Seating, Purpose::Bot(0), Purpose::Bot(1)]
                {
                    assert!(seen.insert(root.deal(deal).stream(purpose).next_u64()));
                }
            }
        }
    }
}
