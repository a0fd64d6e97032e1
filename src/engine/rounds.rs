//! The game above its rounds: one round, or a match.

use super::{Chance, End, Event, Host, Standing, State};
use crate::cards::Scope;
use crate::rules::{Rules, Scoring};

impl State {
    /// Deals a new game, whatever this state held before, and plays until it ends or the host declines a decision.
    #[inline(always)]
    pub fn start(&mut self, rules: &Rules, host: &mut impl Host) {
        self.play(rules, host, false);
    }

    /// If `resumes`, it plays on from the decision that the host declined; otherwise it is [`Self::start`].
    /// A host that does both should do so in one call, since each call is a copy of the whole engine.
    #[inline(always)]
    pub fn play(&mut self, rules: &Rules, host: &mut impl Host, resumes: bool) {
        if !resumes {
            self.standing = Standing::START;
        }
        self.play_rounds(rules, host, (!resumes).then_some(0));
    }

    /// With the turns that earlier rounds took, it deals the round that the standing has reached. Otherwise it resumes.
    #[inline(always)]
    pub(super) fn play_rounds(&mut self, rules: &Rules, host: &mut impl Host, mut turns: Option<u32>) {
        if turns.is_none() && self.public.end.is_some() {
            return;
        }
        loop {
            self.begin_or_resume_round(rules, host, turns);
            if !self.goes_to_next_round(rules, host) {
                return;
            }
            turns = Some(self.public.turns);
        }
    }

    /// Plays one round of a game that stands so, and leaves it unscored.
    #[inline(always)]
    pub fn play_round(&mut self, rules: &Rules, host: &mut impl Host, standing: Standing) {
        self.standing = standing;
        self.begin_or_resume_round(rules, host, Some(0));
    }

    /// Deals, if it is given the turns that earlier rounds took.
    #[inline(always)]
    fn begin_or_resume_round(&mut self, rules: &Rules, host: &mut impl Host, turns: Option<u32>) {
        if let Some(turns) = turns {
            self.deal(rules, host, turns);
        }
        if turns.is_none() || self.public.color(rules).is_some() || self.name_late_color(host).is_some() {
            self.play_turns(rules, host, turns.is_none());
        }
    }

    /// Makes the game end as by its turn limit, once this many more turns have been played.
    pub fn end_after(&mut self, turns: u32) {
        self.standing.last_turn = self.public.turns.saturating_add(turns);
        self.public.next_check = self.public.next_check.min(self.standing.last_turn);
    }

    /// If a round of a match has just ended, scores it and ends the match or moves on.
    #[inline(always)]
    fn goes_to_next_round(&mut self, rules: &Rules, host: &mut impl Host) -> bool {
        rules.options.is_match()
            && self.public.end.is_some_and(|end| self.close_round(rules, &mut *host.lend(), end))
    }

    #[inline(never)]
    fn close_round(&mut self, rules: &Rules, host: &mut impl Host, end: End) -> bool {
        self.standing =
            self.standing.scored(rules, self.standing_after_round(rules).totals, self.public.turns);
        host.event(self, Event::RoundEnded { end, winner: self.public.winner() });
        let goes_on = self.end_match_or_go_on(rules);
        if goes_on {
            host.chance().begin_round(self.standing.round);
        }
        goes_on
    }

    /// After a round has been scored. Returns whether another follows.
    pub(super) fn end_match_or_go_on(&mut self, rules: &Rules) -> bool {
        if let Some(team) = self.standing.winning_team(rules) {
            // A team has the number of its lowest seat.
            self.public.declare_winner(team);
            return false;
        }
        if self.public.turns >= self.standing.turn_limit(rules) {
            self.public.end = Some(End::TurnLimit);
            return false;
        }
        self.standing.round += 1;
        true
    }

    /// For a round that is over, and has not been scored.
    pub fn standing_after_round(&self, rules: &Rules) -> Standing {
        let mut standing = self.standing;
        let Some(winner) = self.public.winner() else { return standing };
        for team in 0..rules.sides {
            let counted = match rules.options.scoring {
                Scoring::Winner if team == rules.team_of(winner) => !rules.team_seats(team),
                Scoring::Winner => continue,
                Scoring::Lowest => rules.team_seats(team),
            };
            // Ties can keep a match going far beyond its target.
            standing.totals[team] =
                standing.totals[team].saturating_add(self.worth_of(rules, counted, Scope::Full));
        }
        standing
    }
}
