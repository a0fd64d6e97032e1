//! Who leads and who trails. Hand sizes are only logged during a turn, and judged later in one tight loop.

use crate::rules::SEAT_SLOTS;
use std::hint::select_unpredictable;

/// One lane for each seat.
type Sizes = [u16; SEAT_SLOTS];

const LOGGED_TURNS: usize = 256;
const COMEBACK_CARDS: u16 = 5;
const NO_LEADER: u32 = u32::MAX;

pub(super) struct Lead {
    log: [Sizes; LOGGED_TURNS],
    logged: usize,
    /// The first entry of a game is from before any turn.
    unjudged_from: usize,
    leader: u32,
    leaders: u32,
    /// The most cards that each seat has held above the smallest hand, plus one.
    furthest_behind: Sizes,
}

impl Lead {
    pub fn new() -> Self {
        let log = [[0; SEAT_SLOTS]; LOGGED_TURNS];
        Self {
            log,
            logged: 0,
            unjudged_from: 1,
            leader: NO_LEADER,
            leaders: 0,
            furthest_behind: [0; SEAT_SLOTS],
        }
    }

    #[inline(always)]
    pub fn start(&mut self) {
        (self.logged, self.unjudged_from, self.leader, self.leaders) = (0, 1, NO_LEADER, 0);
        self.furthest_behind = [0; SEAT_SLOTS];
    }

    #[inline(always)]
    pub fn log(&mut self, sizes: &Sizes) {
        let mut place = self.logged;
        if place >= LOGGED_TURNS {
            self.make_room();
            place = 0;
        }
        (self.log[place], self.logged) = (*sizes, place + 1);
    }

    #[cold]
    fn make_room(&mut self) {
        self.judge::<SEAT_SLOTS>(LOGGED_TURNS);
        self.unjudged_from = 0;
    }

    /// Returns the changes of lead, and whether the winner came from behind.
    #[inline(always)]
    pub fn finish(&mut self, players: usize, winner: Option<usize>) -> (u32, bool) {
        // A winner's empty hand would look like a seat that is away, so that last turn is judged apart.
        let end = self.logged - usize::from(winner.is_some());
        if players <= 8 {
            self.judge::<8>(end)
        } else {
            self.judge::<SEAT_SLOTS>(end)
        }
        self.leaders += u32::from(winner.is_some_and(|seat| seat != self.leader as usize));
        // The first leader took the lead from nobody.
        (
            self.leaders.saturating_sub(1),
            winner.is_some_and(|seat| self.furthest_behind[seat % SEAT_SLOTS] > COMEBACK_CARDS),
        )
    }

    #[inline(always)]
    fn judge<const LANES: usize>(&mut self, end: usize) {
        let (mut leader, mut leaders) = (self.leader, self.leaders);
        let mut behind: [u16; LANES] = std::array::from_fn(|seat| self.furthest_behind[seat]);
        for sizes in &self.log[self.unjudged_from.min(end)..end] {
            // An empty hand wraps round to the largest key. With the seat in the low bits, the two
            // minima name the lowest and the highest seat that has the smallest hand.
            let keys: [u16; LANES] =
                std::array::from_fn(|seat| (sizes[seat] << 4).wrapping_add((seat as u16).wrapping_sub(16)));
            let lowest = keys.into_iter().fold(u16::MAX, u16::min);
            let highest = keys.into_iter().fold(u16::MAX, |least, key| least.min(key ^ 15));
            behind = std::array::from_fn(|seat| behind[seat].max(sizes[seat].saturating_sub(lowest >> 4)));
            let (lowest, highest) = (u32::from(lowest), u32::from(highest));
            let new_leader = select_unpredictable(lowest ^ highest == 15, lowest & 15, leader);
            leaders += (new_leader ^ leader).min(1);
            leader = new_leader;
        }
        (self.leader, self.leaders) = (leader, leaders);
        self.furthest_behind[..LANES].copy_from_slice(&behind);
    }
}
