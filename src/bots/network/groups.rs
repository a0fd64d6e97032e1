//! One-hot features, laid end to end in groups. A feature's number is its row in the network.

use crate::cards::{Color, Faces};
use std::ops::Range;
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
    /// A byte for each.
    numbers: u32,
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
        debug_assert!(size <= 256);
        let [a, b, c, d] = numbers.fast_trunc_int().to_array();
        Self { numbers: u32::from_le_bytes([a as u8, b as u8, c as u8, d as u8]), size }
    }
}

/// How many features some groups have in all.
pub(super) struct Rows(pub u32);

/// Every size is a constant, so the starts of the groups are too once this is inlined.
pub(super) struct Groups<'a, S> {
    sink: &'a mut S,
    start: u32,
    #[cfg(debug_assertions)]
    end: u32,
}

#[cfg(debug_assertions)]
impl<S> Drop for Groups<'_, S> {
    #[inline(always)]
    fn drop(&mut self) {
        assert!(self.start == self.end, "the groups do not fill their rows");
    }
}

impl<'a, S: Sink> Groups<'a, S> {
    /// The groups must fill these rows.
    #[inline(always)]
    pub fn in_rows(rows: Range<usize>, sink: &'a mut S) -> Self {
        Self {
            sink,
            start: rows.start as u32,
            #[cfg(debug_assertions)]
            end: rows.end as u32,
        }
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
        self.add_if(true, crosses.numbers >> (8 * lane) & 0xff, crosses.size);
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

    /// The next rows, for groups that apply only under a condition.
    #[inline(always)]
    pub fn when(&mut self, condition: bool, Rows(rows): Rows) -> Option<Groups<'_, S>> {
        let start = self.start as usize;
        self.start += rows;
        if condition { Some(Groups::in_rows(start..self.start as usize, self.sink)) } else { None }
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

/// The colors from the highest key down, without a branch. A key's two lowest bits must be its color.
#[inline(always)]
pub(super) fn colors_by(key: impl Fn(Color) -> u32) -> [Color; 4] {
    let order = |a: u32, b: u32| (a.max(b), a.min(b));
    let ((a, b), (c, d)) =
        (order(key(Color::Red), key(Color::Yellow)), order(key(Color::Green), key(Color::Blue)));
    let ((first, c), (b, fourth)) = (order(a, c), order(b, d));
    let (second, third) = order(b, c);
    let color = |key: u32| Color::from_index(key as u8);
    [color(first), color(second), color(third), color(fourth)]
}

/// How far a train can go on from `card` through `numbers`, whether it can go both ways, and whether it follows `top`.
#[inline(always)]
pub(super) fn train(card: Faces, numbers: Faces, top: Faces) -> [Among; 3] {
    let reach = |step: fn(Faces) -> Faces| {
        let second = step(card) & numbers;
        let third = step(second) & numbers;
        (second | third | step(third) & numbers).count()
    };
    let (up, down) = (reach(Faces::rank_up), reach(Faces::rank_down));
    [(up.max(down), 4), flag(up.min(down) > 0), flag((top.rank_up() | top.rank_down()).overlaps(card))]
}
