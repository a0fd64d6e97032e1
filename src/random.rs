//! Random streams, each hashed from the seed, the deal and its purpose.

/// What a stream is for. No two purposes share numbers, so a bot cannot disturb the deal.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Cards,
    Uno,
    Seating,
    Tuning,
    Opponents,
    Rules,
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

    /// The family of one cell of a benchmark, which nothing else plays on.
    pub fn for_benchmark(cell: u64) -> Self {
        Self(mix(mix(cell) ^ 0x0062_656e_6368))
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
            Purpose::Opponents => 5,
            Purpose::Rules => 6,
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

/// PCG's 128-bit multiplicative generator (O'Neill, 2014), with the numbers of `rand_pcg::Pcg64Mcg`. Unlike that,
/// it keeps its state one step ahead, so that a decision need not wait for the multiplication.
#[derive(Clone, Debug)]
pub(crate) struct Stream {
    next_state: u128,
}

const MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;
const INVERSE_MULTIPLIER: u128 = 0x07dd_a22b_9397_9860_98ab_c8b0_716e_ac8d;

impl Default for Stream {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Stream {
    #[inline(always)]
    pub fn new(key: u64) -> Self {
        // The generator ignores the lowest bit, so the whole key goes in the upper half.
        Self::from_state(u128::from(mix(key)) << 64 | u128::from(key))
    }

    /// All that its further numbers depend on.
    pub fn state(&self) -> u128 {
        self.next_state.wrapping_mul(INVERSE_MULTIPLIER)
    }

    #[inline(always)]
    pub fn from_state(state: u128) -> Self {
        Self { next_state: (state | 1).wrapping_mul(MULTIPLIER) }
    }

    #[inline(always)]
    pub fn next_u64(&mut self) -> u64 {
        let state = self.next_state;
        self.next_state = state.wrapping_mul(MULTIPLIER);
        ((state >> 64) as u64 ^ state as u64).rotate_right((state >> 122) as u32)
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
    use rand_pcg::Pcg64Mcg;
    use rand_pcg::rand_core::Rng;
    use std::collections::HashSet;

    #[test]
    fn a_stream_has_the_numbers_and_states_of_the_published_generator() {
        for state in (0..50).map(|seed| u128::from(mix(seed)) << 64 | u128::from(seed)) {
            let (mut own, mut published) = (Stream::from_state(state), Pcg64Mcg::new(state));
            for _ in 0..20 {
                assert_eq!((own.state(), own.next_u64()), (published.state(), published.next_u64()));
            }
        }
    }

    #[test]
    fn streams_of_nearby_seeds_deals_and_purposes_differ() {
        let mut seen = HashSet::new();
        for root in
            (0..20).flat_map(|seed| [Seed::for_play(seed), Seed::for_tuning(seed), Seed::for_benchmark(seed)])
        {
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
