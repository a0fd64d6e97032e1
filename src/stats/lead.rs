//! Who leads and who trails. Hand sizes are only logged during a game, and judged later with a turn in each vector lane.

use crate::cards::{MAX_SEATS, SEAT_SLOTS, Seats};
use wide::bytemuck::cast;
use wide::{i8x16, i16x8, i16x16};

/// The turns that are judged at once.
const LANES: usize = 16;
const LOGGED_TURNS: usize = 16 * LANES;
const COMEBACK_CARDS: i16 = 5;

/// The size of each seat's hand after one turn. A seat that is away has none.
type Sizes = [i16x8; SEAT_SLOTS / 8];

#[repr(C, align(32))]
pub(super) struct Lead {
    log: [Sizes; LOGGED_TURNS + LANES],
    /// A bit for the last seat that led alone.
    leader: u32,
    leaders: u32,
    /// A bit for each seat that has been far enough behind for a comeback.
    trailed: u32,
}

impl Lead {
    pub fn new() -> Self {
        Self { log: [Sizes::default(); LOGGED_TURNS + LANES], leader: 0, leaders: 0, trailed: 0 }
    }

    #[inline(always)]
    pub fn start(&mut self) {
        (self.leader, self.leaders, self.trailed) = (0, 0, 0);
    }

    /// Whether any of these seats has been far behind, in any round that is finished.
    #[inline(always)]
    pub fn has_trailed(&self, seats: Seats) -> bool {
        seats.iter().any(|seat| self.trailed >> seat & 1 == 1)
    }

    /// Takes the sizes after each turn of a round, counted from 1, but not after the one that empties the winner's hand.
    #[inline(always)]
    pub fn log(&mut self, turn: u32, sizes: [u16; SEAT_SLOTS]) {
        let place = turn.wrapping_sub(1) as usize % LOGGED_TURNS;
        self.log[place] = cast(sizes);
        if place == LOGGED_TURNS - 1 {
            self.make_room();
        }
    }

    #[cold]
    fn make_room(&mut self) {
        self.judge::<MAX_SEATS>(LOGGED_TURNS);
    }

    /// Returns the changes of lead in the round, and is ready for another.
    #[inline(always)]
    pub fn finish_round(&mut self, seats: usize, logged_turns: u32, winner: Option<usize>) -> u32 {
        let end = logged_turns as usize % LOGGED_TURNS;
        // In the lanes left over every seat is away, so nobody leads or trails.
        self.log[end..][..LANES].fill(Sizes::default());
        if seats <= 4 {
            self.judge::<4>(end)
        } else {
            self.judge::<MAX_SEATS>(end)
        }
        let winner = winner.map_or(0, |seat| 1 << seat);
        let leaders =
            std::mem::take(&mut self.leaders) + u32::from(winner & !std::mem::take(&mut self.leader) != 0);
        // The first leader took the lead from nobody.
        leaders.saturating_sub(1)
    }

    #[inline(always)]
    fn judge<const SEATS: usize>(&mut self, end: usize) {
        let mut leading: [u32; SEATS] = std::array::from_fn(|seat| self.leader >> seat & 1);
        let mut furthest_behind = [i16x16::ZERO; SEATS];
        for turns in self.log.as_chunks::<LANES>().0.iter().take(end.div_ceil(LANES)) {
            let sizes = by_seat::<SEATS>(turns);
            // Shifted so, an empty hand wraps round to the largest.
            let shift = i16x16::splat(i16::MAX);
            let mut smallest = shift;
            for size in sizes {
                smallest = smallest.min(size + shift);
            }
            smallest -= shift;
            // From here on a turn is a bit.
            let (mut has_smallest, mut any, mut tied) = ([0; SEATS], 0, 0);
            for seat in 0..SEATS {
                furthest_behind[seat] = furthest_behind[seat].max(sizes[seat] - smallest);
                has_smallest[seat] = i8x16::from_i16x16_saturate(sizes[seat].simd_eq(smallest)).to_bitmask();
                (any, tied) = (any | has_smallest[seat], tied | any & has_smallest[seat]);
            }
            for seat in 0..SEATS {
                // Adding the ties carries each lead over them, to the next turn that has a sole leader.
                let leads = has_smallest[seat] & !tied;
                let led_before = (leads << 1 | leading[seat]) + tied;
                self.leaders += (leads & !led_before).count_ones();
                leading[seat] = led_before >> LANES;
            }
        }
        self.leader = 0;
        for seat in 0..SEATS {
            self.leader |= leading[seat] << seat;
            let trailed = furthest_behind[seat].simd_ge(i16x16::splat(COMEBACK_CARDS)).any();
            self.trailed |= u32::from(trailed) << seat;
        }
    }
}

#[inline(always)]
fn by_seat<const SEATS: usize>(turns: &[Sizes; LANES]) -> [i16x16; SEATS] {
    let mut sizes = [i16x16::ZERO; SEATS];
    for (group, seats) in sizes.chunks_mut(8).enumerate() {
        let early = i16x8::transpose(std::array::from_fn(|turn| turns[turn][group]));
        let late = i16x8::transpose(std::array::from_fn(|turn| turns[turn + 8][group]));
        for (seat, sizes) in seats.iter_mut().enumerate() {
            *sizes = cast([early[seat], late[seat]]);
        }
    }
    sizes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Stream;

    #[test]
    fn games_of_every_length_are_judged_as_they_would_be_turn_by_turn() {
        let (mut lead, mut stream) = (Lead::new(), Stream::new(1));
        for turns in (0..2 * LOGGED_TURNS as u32 + 40).flat_map(|turns| [turns; 4]) {
            let (seats, base) = (2 + stream.below(MAX_SEATS - 1), [1, 160][stream.below(2)]);
            let winner = stream.chance(0.8).then(|| stream.below(seats));
            let (mut sizes, mut leaders, mut trailed) = ([0; SEAT_SLOTS], Vec::new(), false);
            sizes[..seats].fill(base + 2);
            lead.start();
            for turn in 1..=turns {
                // Five cards behind is rare, so that long games differ in it too.
                let above = if stream.chance(0.02) { 5 } else { stream.below(5) as u16 };
                let seat = stream.below(seats);
                sizes[seat] = if seat >= 2 && stream.chance(0.1) { 0 } else { base + above };
                lead.log(turn, sizes);
                let smallest = sizes.into_iter().filter(|&size| size > 0).min().unwrap();
                let best: Vec<usize> = (0..seats).filter(|&seat| sizes[seat] == smallest).collect();
                leaders.extend((best.len() == 1).then_some(best[0]));
                trailed |= winner.is_some_and(|seat| sizes[seat] >= smallest + 5);
            }
            leaders.extend(winner);
            let changes = leaders.windows(2).filter(|pair| pair[0] != pair[1]).count() as u32;
            let judged =
                (lead.finish_round(seats, turns, winner), lead.has_trailed(winner.into_iter().collect()));
            assert_eq!(judged, (changes, trailed), "{turns} turns, {seats} seats");
        }
    }
}
