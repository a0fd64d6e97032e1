//! Which numbers can follow which in a train.

use super::Trains;
use crate::cards::{Card, mask};

/// One direction of a train, by face. Both tables are empty without trains.
#[derive(Clone, Debug)]
pub(crate) struct TrainWay {
    /// The faces that can come next.
    pub next: [u64; 64],
    /// Those, and the faces that can come after them.
    pub within_two: [u64; 64],
}

impl TrainWay {
    /// `sign` is 1 for rising and -1 for falling.
    pub(super) fn new(trains: Trains, sign: i32) -> Self {
        let within = |cards: i32| {
            let reach = match trains {
                Trains::Off => 0,
                Trains::Consecutive => cards,
                Trains::Gapped => 9,
            };
            let mut table = [0; 64];
            for from in mask::cards(mask::NUMBERS) {
                let distance = |to: &Card| sign * (to.rank().index() as i32 - from.rank().index() as i32);
                let line = mask::cards(mask::NUMBERS & mask::of_color(from.color_index()));
                table[from.index()] =
                    line.filter(|to| (1..=reach).contains(&distance(to))).map(Card::bit).sum();
            }
            table
        };
        Self { next: within(1), within_two: within(2) }
    }

    #[inline(always)]
    pub fn follows(&self, first: Card, second: Card) -> bool {
        self.next[first.index()] & second.bit() != 0
    }
}
