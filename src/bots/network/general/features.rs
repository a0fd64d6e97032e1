//! A list of the features that are on.

use crate::bots::network::groups::Sink;

pub(crate) struct Features<const ROOM: usize> {
    numbers: [u16; ROOM],
    len: usize,
}

impl<const ROOM: usize> Features<ROOM> {
    pub const NONE: Self = Self { numbers: [0; ROOM], len: 0 };

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.numbers[..self.len % ROOM].iter().map(|&number| number.into())
    }

    /// Replaces them with those that `describe` lists.
    #[inline(always)]
    pub(super) fn rewrite(&mut self, describe: impl FnOnce(&mut Listing<ROOM>)) {
        let mut listing = Listing { numbers: &mut self.numbers, len: 0 };
        describe(&mut listing);
        debug_assert!(listing.len < ROOM);
        self.len = listing.len;
    }
}

/// A list that is being written. It keeps its length in a register.
pub(super) struct Listing<'a, const ROOM: usize> {
    numbers: &'a mut [u16; ROOM],
    len: usize,
}

impl<const ROOM: usize> Sink for Listing<'_, ROOM> {
    #[inline(always)]
    fn add_if(&mut self, condition: bool, feature: u32) {
        self.numbers[self.len % ROOM] = feature as u16;
        self.len += usize::from(condition);
    }
}
