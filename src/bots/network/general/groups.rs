//! One-hot features, laid end to end in groups. A feature's number is its row in the network.

/// The numbers of the features that are on.
#[derive(Clone, Copy)]
pub(crate) struct Features<const ROOM: usize> {
    numbers: [u16; ROOM],
    len: usize,
}

impl<const ROOM: usize> Features<ROOM> {
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.numbers[..self.len % ROOM].iter().map(|&number| number.into())
    }
}

/// A value, and how many features its group has for it. Larger values share the last.
pub(super) type Among = (u32, u32);

/// How many features some groups have in all.
pub(super) struct Rows(pub u32);

/// Every size is a constant, so the starts of the groups are too once this is inlined.
pub(super) struct Groups<const ROOM: usize> {
    features: Features<ROOM>,
    start: u32,
}

impl<const ROOM: usize> Groups<ROOM> {
    #[inline(always)]
    pub fn starting_at(start: usize) -> Self {
        Self { features: Features { numbers: [0; ROOM], len: 0 }, start: start as u32 }
    }

    /// `end` is where the next kind of feature starts.
    #[inline(always)]
    pub fn finish(self, end: usize) -> Features<ROOM> {
        debug_assert_eq!(self.start as usize, end);
        debug_assert!(self.features.len < ROOM);
        self.features
    }

    #[inline(always)]
    fn add_if(&mut self, condition: bool, number: u32, size: u32) {
        self.features.numbers[self.features.len % ROOM] = (self.start + number) as u16;
        self.features.len += usize::from(condition);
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
    pub fn one(&mut self, value: u32, among: u32) {
        self.cross([(value, among)]);
    }

    /// Like [`Self::one`], but 0 turns no feature on.
    #[inline(always)]
    pub fn unless_zero(&mut self, value: u32, most: u32) {
        self.add_if(value > 0, value.clamp(1, most) - 1, most);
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
