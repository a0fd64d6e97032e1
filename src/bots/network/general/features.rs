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

    #[inline(always)]
    pub(super) fn add_to<S: Sink>(&self, mut sink: S) -> S {
        self.iter().for_each(|feature| sink.add_if(true, feature as u32));
        sink
    }

    #[inline(always)]
    pub(super) fn rewrite(&mut self) -> Listing<'_, ROOM> {
        Listing { features: self, len: 0 }
    }
}

/// A list that is being written. It keeps its length in a register until it is closed.
#[must_use]
pub(super) struct Listing<'a, const ROOM: usize> {
    features: &'a mut Features<ROOM>,
    len: usize,
}

impl<const ROOM: usize> Listing<'_, ROOM> {
    #[inline(always)]
    pub fn close(self) {
        debug_assert!(self.len < ROOM);
        self.features.len = self.len;
    }
}

impl<const ROOM: usize> Sink for Listing<'_, ROOM> {
    #[inline(always)]
    fn add_if(&mut self, condition: bool, feature: u32) {
        self.features.numbers[self.len % ROOM] = feature as u16;
        self.len += usize::from(condition);
    }
}
