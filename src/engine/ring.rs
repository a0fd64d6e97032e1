//! Who sits next to whom.

use crate::cards::{SEAT_SLOTS, Seats};

/// The present seats, with a table in place of modular arithmetic.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(crate) struct Ring {
    pub present: Seats,
    pub two_seats: bool,
    players: u8,
    /// By seat, present or not: a byte for each direction and hop. One word can be loaded before the card is known.
    pub(super) targets: [u64; SEAT_SLOTS],
}

impl Ring {
    pub(super) const EMPTY: Self =
        Self { present: Seats::NONE, two_seats: false, players: 0, targets: [0; SEAT_SLOTS] };

    pub(super) fn new(present: Seats, players: usize) -> Self {
        let mut targets = [0; SEAT_SLOTS];
        for (seat, target) in targets.iter_mut().enumerate().take(players) {
            let (up, down) = (present.above(seat), present.below(seat));
            let (two_up, two_down) = (present.above(up), present.below(down));
            // In the order of `Hop`, forward and then backward.
            *target =
                u64::from_le_bytes([up, two_up, down, seat, down, two_down, up, seat].map(|to| to as u8));
        }
        Self { present, two_seats: present.count() == 2, players: players as u8, targets }
    }

    #[inline(always)]
    pub(super) fn is_of(&self, present: Seats, players: usize) -> bool {
        self.present == present && usize::from(self.players) == players
    }

    #[inline(always)]
    pub fn seats(&self) -> impl Iterator<Item = usize> + use<> {
        self.present.iter()
    }

    #[inline(always)]
    pub fn has(&self, seat: usize) -> bool {
        self.present.has(seat)
    }
}
