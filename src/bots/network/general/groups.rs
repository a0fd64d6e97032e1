//! One-hot features, laid end to end in groups. A feature's number is its row in the network.

use wide::f32x4;

/// Takes the features that are on, in their order.
pub(super) trait Sink {
    fn add_if(&mut self, condition: bool, feature: u32);
}

/// A value, and how many features its group has for it. Larger values share the last.
pub(super) type Among = (u32, u32);

/// Four crosses of the same shape, worked out side by side.
#[derive(Clone, Copy)]
pub(super) struct Crosses {
    numbers: [i32; 4],
    size: u32,
}

impl Crosses {
    /// The values are whole numbers. Floats have the instructions for this on every processor.
    #[inline(always)]
    pub fn of<const N: usize>(values: [(f32x4, u32); N]) -> Self {
        let (mut numbers, mut size) = (f32x4::ZERO, 1);
        for (values, among) in values {
            numbers = numbers * among as f32 + values.fast_min(f32x4::splat((among - 1) as f32));
            size *= among;
        }
        Self { numbers: numbers.fast_trunc_int().to_array(), size }
    }
}

/// How many features some groups have in all.
pub(super) struct Rows(pub u32);

/// Every size is a constant, so the starts of the groups are too once this is inlined.
pub(super) struct Groups<S> {
    sink: S,
    start: u32,
}

impl<S: Sink> Groups<S> {
    #[inline(always)]
    pub fn starting_at(start: usize, sink: S) -> Self {
        Self { sink, start: start as u32 }
    }

    /// `end` is where the next kind of feature starts.
    #[inline(always)]
    pub fn finish(self, end: usize) -> S {
        debug_assert_eq!(self.start as usize, end);
        self.sink
    }

    #[inline(always)]
    fn add_if(&mut self, condition: bool, number: u32, size: u32) {
        self.sink.add_if(condition, self.start + number);
        self.start += size;
    }

    /// One feature for the combination of these values.
    #[inline(always)]
    pub fn cross<const N: usize>(&mut self, values: [Among; N]) {
        let (mut number, mut size) = (0, 1);
        for (value, among) in values {
            (number, size) = (number * among + value.min(among - 1), size * among);
        }
        self.add_if(true, number, size);
    }

    #[inline(always)]
    pub fn one_of(&mut self, crosses: &Crosses, lane: usize) {
        self.add_if(true, crosses.numbers[lane] as u32, crosses.size);
    }

    #[inline(always)]
    pub fn one(&mut self, value: u32, among: u32) {
        self.cross([(value, among)]);
    }

    /// Like [`Self::one`], but 0 turns no feature on.
    #[inline(always)]
    pub fn unless_zero(&mut self, value: u32, most: u32) {
        self.add_if(value > 0, value.clamp(1, most) - 1, most);
    }

    /// Like [`Self::unless_zero`] for each of `groups` groups, given the places and values of those that may not be 0.
    #[inline(always)]
    pub fn few_unless_zero(&mut self, groups: u32, values: impl Iterator<Item = (u32, u32)>, most: u32) {
        let start = self.start;
        for (place, value) in values {
            self.start = start + place * most;
            self.unless_zero(value, most);
        }
        self.start = start + groups * most;
    }

    /// Groups that keep their rows, but have features on only if `condition` holds.
    #[inline(always)]
    pub fn when(&mut self, condition: bool, Rows(rows): Rows, describe: impl FnOnce(&mut Self)) {
        let start = self.start;
        if condition {
            describe(self);
            debug_assert_eq!(self.start - start, rows);
        }
        self.start = start + rows;
    }
}

#[inline(always)]
pub(super) fn flag(condition: bool) -> Among {
    (condition.into(), 2)
}

/// Exact up to 10, then in ever wider steps.
#[inline(always)]
pub(super) fn roughly(count: u32) -> Among {
    const STEPS: [u8; 64] = {
        let (firsts, mut steps, mut count, mut step) =
            ([11, 13, 15, 18, 22, 27, 34, 44, 60, 64], [0; 64], 0, 0);
        while count < 64 {
            step += (count == firsts[step]) as usize;
            steps[count] = if count <= 10 { count } else { 10 + step } as u8;
            count += 1;
        }
        steps
    };
    (STEPS[count.min(63) as usize].into(), 20)
}
