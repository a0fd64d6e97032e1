//! Games that a bot loses by its own fault.
//!
//! A `random` stand-in plays the seat to the end, so the game is whole and its record replays.
//! Only the win is then taken from the seat.

use super::Role;
use crate::cards::{SeatList, Seats};
use crate::engine::{End, State};
use crate::rules::Rules;
use crate::stats::GameStats;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The seats whose bots have failed in a game.
#[derive(Clone, Copy, Default)]
pub(super) struct Faults(pub Seats);

impl Faults {
    pub fn any(self) -> bool {
        !self.0.is_empty()
    }

    /// The game as it counts. A win that cannot stand goes to the seat with the fewest cards among those
    /// that can have it; of several, to the first after the failed seat. `entries` is by seat.
    pub fn settle(
        self,
        played: GameStats,
        rules: &Rules,
        state: &State,
        role: Role,
        entries: &[u8],
    ) -> GameStats {
        let Some(failed) = self.0.iter().next() else { return played };
        // No place is a bot's own if a stand-in has played.
        let played = GameStats { places: SeatList::EMPTY, ..played };
        // Where one bot plays among copies of another, the copies win and lose together.
        let side = |seat: usize| {
            if matches!(role, Role::Main | Role::Panel) { entries[seat] } else { entries[seat].min(1) }
        };
        let can_win = |&seat: &usize| self.0.iter().all(|failed| side(failed) != side(seat));
        if played.winner.as_ref().is_some_and(can_win) {
            return played;
        }
        let is_away = |seat: usize| !state.public.ring.has(seat);
        let winner = (1..entries.len())
            .map(|step| (failed + step) % entries.len())
            .filter(can_win)
            .min_by_key(|&seat| (is_away(seat), state.public.size(seat)));
        let end = match (winner, played.end) {
            (Some(_), _) => End::Won,
            (None, End::Won) => End::Stalemate,
            (None, end) => end,
        };
        let winning_team = winner.map_or(Seats::NONE, |seat| rules.team_seats(seat));
        GameStats {
            end,
            winner,
            winning_team,
            points: 0,
            margin: 0,
            comeback: false,
            halfway_leader: Seats::NONE,
            halfway_last: Seats::NONE,
            won_by_knockout: false,
            ..played
        }
    }

    /// What a record's name must add, since the record shows the game as the stand-in played it.
    pub fn remark(self, settled: &GameStats) -> String {
        if !self.any() {
            return String::new();
        }
        let seats: Vec<String> = self.0.iter().map(|seat| format!("seat {seat}")).collect();
        let winner = settled.winner.map_or("nobody".into(), |seat| format!("seat {seat}"));
        format!(" (forfeited by {}, played out by `random`, counted for {winner})", seats.join(" and "))
    }
}

/// The forfeits at one table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Forfeits {
    /// The games with at least one.
    pub games: u64,
    pub by_entry: BTreeMap<usize, EntryForfeits>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct EntryForfeits {
    pub games: u64,
    pub first_game: u64,
}

impl Forfeits {
    pub(super) fn add_game(&mut self, game: u64, faults: Faults, entries: &[u8]) {
        let once = EntryForfeits { games: 1, first_game: game };
        let by_entry = faults.0.iter().map(|seat| (entries[seat].into(), once)).collect();
        self.merge(Self { games: 1, by_entry });
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.games += other.games;
        for (entry, more) in other.by_entry {
            let total = self.by_entry.entry(entry).or_insert(EntryForfeits { games: 0, ..more });
            total.games += more.games;
            total.first_game = total.first_game.min(more.first_game);
        }
    }
}
