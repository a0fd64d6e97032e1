//! Which entry sits in which seat.

use crate::random::{Purpose, Seed};
use crate::rules::SEAT_SLOTS;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Seating {
    /// Each run of as many deals as there are seats shuffles the entries once, then turns them round the table.
    Rotate,
    Fixed,
    /// Every deal is played once with entry 0 in each seat.
    Duplicate,
}

impl Seating {
    pub fn games_per_deal(self, players: usize) -> u64 {
        if self == Self::Duplicate { players as u64 } else { 1 }
    }

    /// The entry in each seat, for the table's game number `game`.
    #[inline(always)]
    pub fn entries(self, root: Seed, players: usize, game: u64) -> [u8; SEAT_SLOTS] {
        let mut order: [u8; SEAT_SLOTS] = std::array::from_fn(|entry| entry as u8);
        if self == Self::Fixed {
            return order;
        }
        let (round, turned) = (game / players as u64, (game % players as u64) as usize);
        if self == Self::Rotate {
            // One number holds enough chance for a shuffle of ten.
            let mut chance = root.deal(round).stream(Purpose::Seating).next_u64();
            for last in 1..players {
                let scaled = u128::from(chance) * (last as u128 + 1);
                order.swap(last % SEAT_SLOTS, (scaled >> 64) as usize % SEAT_SLOTS);
                chance = scaled as u64;
            }
        }
        let mut entries = [0; SEAT_SLOTS];
        for (place, &entry) in order.iter().enumerate().take(players) {
            let seat = place + turned;
            entries[seat.min(seat.wrapping_sub(players)) % SEAT_SLOTS] = entry;
        }
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotation_gives_every_entry_every_seat_and_every_neighbor() {
        let (mut seats, mut follows) = ([[0; 5]; 5], [[0; 5]; 5]);
        for game in 0..20_000 {
            let entries = Seating::Rotate.entries(Seed::for_play(3), 5, game).map(usize::from);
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
