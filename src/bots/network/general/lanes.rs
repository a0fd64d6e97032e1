//! Sums of whole numbers, for each width of vector. The compiler does not find these instructions by itself.
//! Every copy gives the same results.

use super::layers::{FEATURES, WIDE};
use crate::bots::network::numbers::NARROW;
use std::hint::black_box;
use wide::bytemuck::cast;

/// One line of the cache, and the widest vector.
type Line = [i16; 32];

/// A whole number of steps for each wide unit.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub(crate) struct WideSteps(pub [i16; WIDE]);

/// A row for each feature, and one of zeros for no feature.
pub(super) type Rows = [WideSteps; FEATURES + 1];

/// A dense layer. For each two wide units, it holds their two weights for each narrow unit.
#[repr(align(64))]
pub(super) struct Pairs(pub [[i16; 2 * NARROW]; WIDE / 2]);

/// The module must have `load` and `store`, and `add`, `rectify` and `add_products` for what those take and give.
macro_rules! sums {
    ($(#[$target:meta])?) => {
        /// A unit that would pass the range of an `i16` stays at its end.
        $(#[$target])?
        #[inline]
        pub(in super::super) fn add_row(sum: WideSteps, row: &WideSteps) -> WideSteps {
            let half = |row: &WideSteps, half: usize| load(&row.0.as_chunks().0[half]);
            WideSteps(cast([store(add(half(&sum, 0), half(row, 0))), store(add(half(&sum, 1), half(row, 1)))]))
        }

        /// The dense layer's response to the positive units.
        $(#[$target])?
        #[inline]
        pub(in super::super) fn dense(weights: &Pairs, wide: &WideSteps) -> [i32; NARROW] {
            let rectified = |half: usize| store(rectify(load(&wide.0.as_chunks().0[half])));
            let wide = WideSteps(cast([rectified(0), rectified(1)]));
            // Both are best read from memory here: the weights do not fit the registers, and a load spreads a pair for free.
            let (weights, wide) = black_box((weights, &wide));
            let mut sums = load(&[0; _]);
            // The compiler unrolls the short loops whole.
            for part in 0..4 {
                for pair in 8 * part..8 * part + 8 {
                    sums = add_products(sums, load(&weights.0[pair]), cast(wide.0.as_chunks::<2>().0[pair]));
                }
            }
            cast(store(sums))
        }
    };
}

#[cfg(target_arch = "x86_64")]
pub(super) mod avx512 {
    use super::*;
    use std::arch::x86_64::*;

    sums!(#[target_feature(enable = "avx512bw")]);

    #[target_feature(enable = "avx512bw")]
    #[inline]
    fn load(line: &Line) -> __m512i {
        let [low, high] = cast(*line);
        _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
    }

    #[target_feature(enable = "avx512bw")]
    #[inline]
    fn store(line: __m512i) -> Line {
        cast([_mm512_castsi512_si256(line), _mm512_extracti64x4_epi64::<1>(line)])
    }

    #[target_feature(enable = "avx512bw")]
    #[inline]
    fn add(left: __m512i, right: __m512i) -> __m512i {
        _mm512_adds_epi16(left, right)
    }

    #[target_feature(enable = "avx512bw")]
    #[inline]
    fn rectify(line: __m512i) -> __m512i {
        _mm512_max_epi16(line, _mm512_setzero_si512())
    }

    #[target_feature(enable = "avx512bw")]
    #[inline]
    fn add_products(sums: __m512i, weights: __m512i, pair: i32) -> __m512i {
        _mm512_add_epi32(sums, _mm512_madd_epi16(weights, _mm512_set1_epi32(pair)))
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) mod avx2 {
    use super::*;
    use std::arch::x86_64::*;

    type Halves = [__m256i; 2];

    sums!(#[target_feature(enable = "avx2")]);

    #[inline]
    fn load(line: &Line) -> Halves {
        cast(*line)
    }

    #[inline]
    fn store(line: Halves) -> Line {
        cast(line)
    }

    #[target_feature(enable = "avx2")]
    #[inline]
    fn add(left: Halves, right: Halves) -> Halves {
        [_mm256_adds_epi16(left[0], right[0]), _mm256_adds_epi16(left[1], right[1])]
    }

    #[target_feature(enable = "avx2")]
    #[inline]
    fn rectify([low, high]: Halves) -> Halves {
        [_mm256_max_epi16(low, _mm256_setzero_si256()), _mm256_max_epi16(high, _mm256_setzero_si256())]
    }

    #[target_feature(enable = "avx2")]
    #[inline]
    fn add_products(sums: Halves, weights: Halves, pair: i32) -> Halves {
        let half = |half: usize| {
            _mm256_add_epi32(sums[half], _mm256_madd_epi16(weights[half], _mm256_set1_epi32(pair)))
        };
        [half(0), half(1)]
    }
}

pub(super) mod portable {
    use super::*;
    use std::array::from_fn;
    use wide::{i16x8, i32x4};

    type Quarters = [i16x8; 4];

    sums!();

    #[inline]
    fn load(line: &Line) -> Quarters {
        cast(*line)
    }

    #[inline]
    fn store(line: Quarters) -> Line {
        cast(line)
    }

    #[inline]
    fn add(left: Quarters, right: Quarters) -> Quarters {
        from_fn(|quarter| left[quarter].saturating_add(right[quarter]))
    }

    #[inline]
    fn rectify(line: Quarters) -> Quarters {
        line.map(|quarter| quarter.max(i16x8::ZERO))
    }

    #[inline]
    fn add_products(sums: Quarters, weights: Quarters, pair: i32) -> Quarters {
        from_fn(|quarter| {
            cast(weights[quarter].dot(cast(i32x4::splat(pair))) + cast::<_, i32x4>(sums[quarter]))
        })
    }
}

/// Calls the widest copy of `add_row` or `dense`, within a function that is compiled for each vector width.
macro_rules! widest {
    ($function:ident $arguments:tt) => {
        multiversion::target::match_target! {
            "x86_64+avx512bw" => crate::bots::network::general::lanes::avx512::$function $arguments,
            "x86_64+avx2" => crate::bots::network::general::lanes::avx2::$function $arguments,
            _ => crate::bots::network::general::lanes::portable::$function $arguments,
        }
    };
}
pub(super) use widest;
