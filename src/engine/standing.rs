//! The totals of a match.

use crate::cards::MAX_SEATS;
use crate::rules::{Rules, Scoring};

/// Where a match stands. Every seat knows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Standing {
    /// The round that was dealt last, from 0.
    pub round: u32,
    /// By team.
    pub totals: [u32; MAX_SEATS],
    /// The turns at the end of the last round that scored toward `match_to`.
    pub(super) scored_at: u32,
    /// A turn limit besides that of the rules, for a game that is only tried.
    pub last_turn: u32,
}

impl Standing {
    pub const START: Self = Self { round: 0, totals: [0; MAX_SEATS], scored_at: 0, last_turn: u32::MAX };

    #[inline(always)]
    pub fn turn_limit(&self, rules: &Rules) -> u32 {
        rules.options.max_turns.after(self.scored_at).min(self.last_turn)
    }

    /// Outside a match, all the turns.
    pub fn turns_without_score(&self, turns: u32) -> u32 {
        turns - self.scored_at
    }

    /// With the totals after a round that has ended at this turn.
    pub(super) fn scored(self, rules: &Rules, totals: [u32; MAX_SEATS], turns: u32) -> Self {
        // Rounds that only break a tie earn no turns, since some rules tie for ever.
        let has_scored = totals != self.totals && !self.has_reached_target(rules);
        Self { totals, scored_at: if has_scored { turns } else { self.scored_at }, ..self }
    }

    fn has_reached_target(&self, rules: &Rules) -> bool {
        self.totals.iter().any(|&total| total >= rules.options.match_to.0)
    }

    /// The team with the best total, and its lead over the next best.
    pub fn leader(&self, rules: &Rules) -> (usize, u32) {
        let totals = &self.totals[..rules.sides];
        let score = |team: &usize| match rules.options.scoring {
            Scoring::Winner => totals[*team],
            Scoring::Lowest => u32::MAX - totals[*team],
        };
        let best = (0..totals.len()).max_by_key(score).unwrap_or(0);
        let runner_up = (0..totals.len()).filter(|&team| team != best).max_by_key(score).unwrap_or(best);
        (best, totals[best].abs_diff(totals[runner_up]))
    }

    pub fn winning_team(&self, rules: &Rules) -> Option<usize> {
        let (team, lead) = self.leader(rules);
        (self.has_reached_target(rules) && lead > 0).then_some(team)
    }
}
