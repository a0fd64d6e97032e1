//! Which entry sits in which seat.

use crate::cards::SEAT_SLOTS;
use crate::random::{Purpose, Seed};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Seating {
    /// Each run of as many deals as there are entries shuffles the entries once, then turns them round the table.
    Rotate,
    Fixed,
    /// Every deal is played once with entry 0 in each seat.
    Duplicate,
}

impl Seating {
    pub fn games_per_deal(self, entries: usize) -> u64 {
        if self == Self::Duplicate { entries as u64 } else { 1 }
    }
}

/// Seats the entries of one table. It keeps a round's order, since games mostly come in sequence.
pub(crate) struct SeatingChart {
    seating: Seating,
    root: Seed,
    entries: usize,
    /// The first game of the round that `order` belongs to.
    first_game: u64,
    /// The round's order twice over, so that any turn of it is a slice.
    order: [u8; 2 * SEAT_SLOTS],
}

impl SeatingChart {
    pub fn new(seating: Seating, root: Seed, entries: usize) -> Self {
        Self::at_game(seating, root, entries, 0)
    }

    pub fn at_game(seating: Seating, root: Seed, entries: usize, game: u64) -> Self {
        let mut chart = Self { seating, root, entries, first_game: 0, order: [0; 2 * SEAT_SLOTS] };
        chart.start_round(game / entries as u64);
        chart
    }

    /// The entry of each team, which without teams is a seat, for the table's game number `game`. Places beyond the last mean nothing.
    #[inline(always)]
    pub fn entries_of(&mut self, game: u64) -> [u8; SEAT_SLOTS] {
        if game.wrapping_sub(self.first_game) >= self.entries as u64 {
            self.start_round(game / self.entries as u64);
        }
        let turned = if self.seating == Seating::Fixed { 0 } else { (game - self.first_game) as usize };
        std::array::from_fn(|seat| self.order[(self.entries - turned) % SEAT_SLOTS + seat])
    }

    fn start_round(&mut self, round: u64) {
        self.first_game = round * self.entries as u64;
        self.order = std::array::from_fn(|entry| entry as u8);
        if self.seating == Seating::Rotate {
            // One number holds enough chance for a shuffle of ten.
            let mut chance = self.root.deal(round).stream(Purpose::Seating).next_u64();
            for last in 1..self.entries {
                let scaled = u128::from(chance) * (last as u128 + 1);
                self.order.swap(last, (scaled >> 64) as usize);
                chance = scaled as u64;
            }
        }
        self.order.copy_within(..SEAT_SLOTS, self.entries);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotation_gives_every_entry_every_seat_and_every_neighbor() {
        let (mut seats, mut follows) = ([[0; 5]; 5], [[0; 5]; 5]);
        let mut chart = SeatingChart::new(Seating::Rotate, Seed::for_play(3), 5);
        for game in 0..20_000 {
            let entries = chart.entries_of(game).map(usize::from);
            for seat in 0..5 {
                seats[entries[seat]][seat] += 1;
                follows[entries[seat]][entries[(seat + 1) % 5]] += 1;
            }
        }
        assert_eq!(seats, [[4000; 5]; 5]);
        for (entry, other) in (0..5).flat_map(|entry| (0..entry).map(move |other| (entry, other))) {
            assert!((4500..5500).contains(&follows[entry][other]), "{follows:?}");
        }
    }
}
