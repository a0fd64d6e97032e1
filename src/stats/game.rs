//! One game's measures.

use crate::cards::{SeatList, Seats};
use crate::engine::{End, Outcome, State};

/// With `--stats outcomes` only the first six are filled. In a match they cover all its rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GameStats {
    pub end: End,
    pub winner: Option<usize>,
    pub winning_team: Seats,
    pub turns: u32,
    pub rounds: u32,
    /// Every seat, in a won game under `play_on`.
    pub places: SeatList,
    pub points: u32,
    pub margin: u32,
    pub active_turns: u32,
    pub choice_turns: u32,
    pub accept_turns: u32,
    pub longest_wait: u32,
    pub lead_changes: u32,
    pub comeback: bool,
    pub largest_attack: u32,
    pub largest_hand: u32,
    /// From the draw pile, after the deal.
    pub cards_drawn: u32,
    pub knockouts: u32,
    pub won_by_knockout: bool,
    /// In a won game of one round: the seat that alone held the fewest cards halfway through, and the most.
    pub halfway_leader: Seats,
    pub halfway_last: Seats,
    /// The cards that attacks and effects made anyone take, and the most that went to one seat.
    pub hits: u32,
    pub worst_hit: u32,
    /// Under `play_on`: the turns played after the first seat went out.
    pub first_out_wait: u32,
}

impl GameStats {
    #[inline(always)]
    pub fn of_outcome(state: &State, outcome: Outcome) -> Self {
        Self::default().with_outcome(state, outcome)
    }

    #[inline(always)]
    pub(super) fn with_outcome(self, state: &State, outcome: Outcome) -> Self {
        let Outcome { end, winner, turns, places, winning_team } = outcome;
        let places = if winner.is_some() { places } else { SeatList::EMPTY };
        Self { places, end, winner, winning_team, turns, rounds: state.standing.round + 1, ..self }
    }
}
