//! Who leads and who trails. Hand sizes are only logged during a game, and judged later with a turn in each vector lane.

use crate::cards::{MAX_SEATS, SEAT_SLOTS, Seats};
use wide::bytemuck::cast;
use wide::{i8x16, i16x8, i16x16};

/// The turns whose sizes are compared at once.
const LANES: usize = 16;
/// The turns whose leaders are counted at once, with a bit for each.
const WORD: usize = u64::BITS as usize;
const LOGGED_TURNS: usize = 4 * WORD;
const COMEBACK_CARDS: i16 = 5;

/// The size of each seat's hand after one turn. A seat that is away has none.
type Sizes = [i16x8; SEAT_SLOTS / 8];

/// Nobody leads or trails in such a turn.
const ALL_AWAY: Sizes = [i16x8::ZERO; _];

#[repr(C, align(32))]
pub(super) struct Lead {
    /// By turn, wrapping round.
    log: [Sizes; LOGGED_TURNS + LANES],
    /// The place of the first turn that has not been judged.
    first: usize,
    seats: usize,
    /// A bit for the last seat that led alone.
    leader: u32,
    leaders: u32,
    /// A bit for each seat that has been far enough behind for a comeback.
    trailed: u32,
    /// What the log held each time that it was full, in a game of one round.
    earlier: Vec<Sizes>,
    is_match: bool,
}

impl Lead {
    pub fn new() -> Self {
        Self {
            log: [ALL_AWAY; _],
            first: 0,
            seats: 0,
            leader: 0,
            leaders: 0,
            trailed: 0,
            earlier: Vec::new(),
            is_match: false,
        }
    }

    #[inline(always)]
    pub fn start(&mut self, seats: usize, is_match: bool) {
        self.earlier.clear();
        self.is_match = is_match;
        (self.seats, self.leader, self.leaders, self.trailed) = (seats, 0, 0, 0);
        self.start_round(0);
    }

    #[inline(always)]
    pub fn start_round(&mut self, turns_before: u32) {
        self.first = place_of(turns_before + 1);
    }

    /// Whether any of these seats has been far behind, in any round that is finished.
    #[inline(always)]
    pub fn has_trailed(&self, seats: Seats) -> bool {
        self.trailed & seats.bits() != 0
    }

    /// Takes the sizes after each turn, counted from 1, but not after the one that empties the winner's hand.
    #[inline(always)]
    pub fn log(&mut self, turn: u32, sizes: &[u16; SEAT_SLOTS]) {
        self.log[place_of(turn)] = cast(*sizes);
        if place_of(turn) == LOGGED_TURNS - 1 {
            self.make_room();
        }
    }

    #[cold]
    #[inline(never)]
    fn make_room(&mut self) {
        if !self.is_match {
            self.earlier.extend(&self.log[..LOGGED_TURNS]);
        }
        self.judge_until(LOGGED_TURNS);
        self.first = 0;
    }

    /// The sizes after a turn that has been logged, in a game of one round. Turn 0 is the opening.
    #[inline(always)]
    pub fn sizes_after(&self, turn: u32) -> [u16; SEAT_SLOTS] {
        cast(*self.earlier.get(turn as usize).unwrap_or(&self.log[place_of(turn)]))
    }

    /// Returns the changes of lead in the round.
    #[inline(always)]
    pub fn finish_round(&mut self, last_logged_turn: u32, winner: Option<usize>) -> u32 {
        self.judge_until(place_of(last_logged_turn + 1));
        let winner = winner.map_or(0, |seat| 1 << seat);
        let leaders =
            std::mem::take(&mut self.leaders) + u32::from(winner & !std::mem::take(&mut self.leader) != 0);
        // The first leader took the lead from nobody.
        leaders.saturating_sub(1)
    }

    #[inline(always)]
    fn judge_until(&mut self, end: usize) {
        self.log[end..][..LANES].fill(ALL_AWAY);
        judge(self, end);
    }

    #[inline(always)]
    fn judge<const SEATS: usize>(&mut self, end: usize) {
        let mut furthest_behind = [i16x8::ZERO; SEATS];
        let turns = &self.log[self.first..][..(end - self.first).next_multiple_of(LANES)];
        for word in turns.as_chunks::<LANES>().0.chunks(WORD / LANES) {
            // By seat: the turns in which no hand is smaller. Those beyond the last count as ties.
            let mut has_smallest = [u64::MAX; SEATS];
            for turns in word.iter().rev() {
                let halves = turns.as_chunks().0;
                let early = compare(by_seat(&halves[0]), &mut furthest_behind);
                let late = compare(by_seat(&halves[1]), &mut furthest_behind);
                for seat in 0..SEATS {
                    let lanes: i16x16 = cast([early[seat], late[seat]]);
                    let bits = i8x16::from_i16x16_saturate(lanes).to_bitmask();
                    has_smallest[seat] = has_smallest[seat] << LANES | u64::from(bits);
                }
            }
            self.leaders += count_leaders(has_smallest, &mut self.leader);
        }
        for (seat, behind) in furthest_behind.into_iter().enumerate() {
            self.trailed |= u32::from(behind.simd_gt(i16x8::splat(COMEBACK_CARDS - 1)).any()) << seat;
        }
    }
}

crate::cpu::for_each_cpu! {
    /// Out of line, so that the game loop need not keep vectors.
    fn judge(lead: &mut Lead, end: usize) {
        if lead.seats <= 4 { lead.judge::<4>(end) } else { lead.judge::<MAX_SEATS>(end) }
    }
}

#[inline(always)]
fn place_of(turn: u32) -> usize {
    turn as usize % LOGGED_TURNS
}

#[inline(always)]
fn by_seat<const SEATS: usize>(turns: &[Sizes; 8]) -> [i16x8; SEATS] {
    let mut sizes = [i16x8::ZERO; SEATS];
    for (group, seats) in sizes.chunks_mut(8).enumerate() {
        seats.copy_from_slice(&i16x8::transpose(turns.map(|turn| turn[group]))[..seats.len()]);
    }
    sizes
}

/// By seat: all ones in the turns in which no hand is smaller.
#[inline(always)]
fn compare<const SEATS: usize>(
    sizes: [i16x8; SEATS],
    furthest_behind: &mut [i16x8; SEATS],
) -> [i16x8; SEATS] {
    // Shifted so, an empty hand wraps round to the largest.
    let shift = i16x8::splat(i16::MAX);
    let smallest = sizes.iter().fold(shift, |smallest, &size| smallest.min(size + shift)) - shift;
    for (behind, size) in furthest_behind.iter_mut().zip(sizes) {
        *behind = (*behind).max(size - smallest);
    }
    sizes.map(|size| size.simd_eq(smallest))
}

/// How often a seat comes to lead alone after another, or after none. `leader` has a bit for the last.
#[inline(always)]
fn count_leaders<const SEATS: usize>(has_smallest: [u64; SEATS], leader: &mut u32) -> u32 {
    let (_, tied) = has_smallest.iter().fold((0, 0), |(any, tied), turns| (any | turns, tied | any & turns));
    let (before, mut takes_lead) = (std::mem::take(leader), 0);
    for (seat, turns) in has_smallest.into_iter().enumerate() {
        // Adding the ties carries each lead over them, to the next turn that has a sole leader.
        let leads = turns & !tied;
        let (led_before, is_carried) = (leads << 1 | u64::from(before >> seat & 1)).overflowing_add(tied);
        takes_lead |= leads & !led_before;
        *leader |= u32::from(is_carried | (leads >> (WORD - 1) == 1)) << seat;
    }
    takes_lead.count_ones()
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
            let turns_before = stream.below(2 * LOGGED_TURNS) as u32;
            lead.start(seats, true);
            lead.start_round(turns_before);
            for turn in 1..=turns {
                // Five cards behind is rare, so that long games differ in it too.
                let above = if stream.chance(0.02) { 5 } else { stream.below(5) as u16 };
                let seat = stream.below(seats);
                sizes[seat] = if seat >= 2 && stream.chance(0.1) { 0 } else { base + above };
                lead.log(turns_before + turn, &sizes);
                let smallest = sizes.into_iter().filter(|&size| size > 0).min().unwrap();
                let best: Vec<usize> = (0..seats).filter(|&seat| sizes[seat] == smallest).collect();
                leaders.extend((best.len() == 1).then_some(best[0]));
                trailed |= winner.is_some_and(|seat| sizes[seat] >= smallest + 5);
            }
            leaders.extend(winner);
            let changes = leaders.windows(2).filter(|pair| pair[0] != pair[1]).count() as u32;
            let judged = (
                lead.finish_round(turns_before + turns, winner),
                lead.has_trailed(winner.into_iter().collect()),
            );
            assert_eq!(judged, (changes, trailed), "{turns} turns, {seats} seats");
        }
    }
}
