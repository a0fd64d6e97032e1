//! How a round or a game ends, and what it scores.

use super::{End, Public, State};
use crate::cards::{Hand, SEAT_SLOTS, Scope, SeatList, Seats};
use crate::rules::{Rules, Scoring};

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// How it ended.
    pub end: End,
    /// The seat that won, if one did. In a match it is the winning team's lowest seat.
    pub winner: Option<usize>,
    /// Turns begun.
    pub turns: u32,
    /// Under `play_on`, the seats in the order of their places: all of them if the game was won. Otherwise none.
    pub places: SeatList,
    pub(crate) winning_team: Seats,
}

impl Outcome {
    /// 1 for the winner and its partners, and 0 for every other seat.
    #[inline(always)]
    pub fn payoff(&self, seat: usize) -> f64 {
        f64::from(seat < SEAT_SLOTS && self.winning_team.has(seat))
    }
}

impl Public {
    #[inline(always)]
    pub(super) fn declare_winner(&mut self, seat: usize) {
        (self.end, self.winner) = (Some(End::Won), seat as u8);
    }

    #[inline(always)]
    pub fn winner(&self) -> Option<usize> {
        (self.end == Some(End::Won)).then_some(usize::from(self.winner) % SEAT_SLOTS)
    }
}

impl State {
    #[inline(always)]
    pub fn outcome(&self, rules: &Rules) -> Option<Outcome> {
        let (end, winner) = (self.public.end?, self.public.winner());
        let winning_team = winner.map_or(Seats::NONE, |seat| rules.team_seats(seat));
        let places = if rules.options.play_on { self.scripting.places } else { SeatList::EMPTY };
        Some(Outcome { end, winner, turns: self.public.turns, places, winning_team })
    }

    /// The winner's score, or 0.
    #[inline(always)]
    pub fn points(&self, rules: &Rules, scope: Scope) -> u32 {
        match self.public.winner() {
            None => 0,
            Some(seat) if rules.options.is_match() => self.standing.totals[rules.team_of(seat)],
            Some(seat) => self.worth_of(rules, !rules.team_seats(seat), scope),
        }
    }

    /// The points by which the round just won moves the team of `seat` ahead of the mean of the others in a match.
    pub fn lead_gained(&self, rules: &Rules, seat: usize) -> f32 {
        let Some(winner) = self.public.winner() else { return 0.0 };
        let (team, others) = (rules.team_seats(seat), (rules.sides - 1) as f32);
        let worth = |seats: Seats| self.worth_of(rules, seats, Scope::Full) as f32;
        match rules.options.scoring {
            Scoring::Winner if team.has(winner) => worth(!team),
            Scoring::Winner => -worth(!rules.team_seats(winner)) / others,
            Scoring::Lowest => worth(!team) / others - worth(team),
        }
    }

    /// What the hands and knock-outs of these seats come to.
    #[inline(always)]
    pub(super) fn worth_of(&self, rules: &Rules, seats: Seats, scope: Scope) -> u32 {
        let hands = self.hands_of(rules, seats & self.public.ring.present, scope);
        hands.worth(&rules.points, scope)
            + (seats & self.public.out).count() * rules.options.knockout_points.0
    }

    #[inline(always)]
    pub fn all_hands(&self, rules: &Rules, scope: Scope) -> Hand {
        self.hands_of(rules, self.public.ring.present, scope)
    }

    #[inline(always)]
    fn hands_of(&self, rules: &Rules, seats: Seats, scope: Scope) -> Hand {
        let mut all = Hand::empty(rules.ranks);
        for seat in seats.iter() {
            all.add_all(self.hand(seat), scope);
        }
        all
    }
}
