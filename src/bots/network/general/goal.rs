//! What a network plays for: the return of a round, from 0 to 1, which its value estimates.

use super::deck::mean_points;
use crate::bots::network::softmax;
use crate::bots::trial::place_return;
use crate::cards::MAX_SEATS;
use crate::engine::{Standing, State, View};
use crate::rules::{Rules, Scoring};

/// They differ only in a match. Otherwise the return is the win itself, or under `play_on` the place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    /// Mostly the points gained on the other teams, so that no win is bought with the risk of a huge hand.
    /// Networks of formats 1 and 2 do not read the totals, and estimate this.
    Points,
    /// How the round changes the chance to win the match.
    Match,
}

impl Goal {
    /// For a round that is over, and has not been scored.
    pub fn round_return(self, state: &State, rules: &Rules, seat: usize) -> f32 {
        /// A lead worth this many average cards counts as the whole match.
        const DECISIVE_CARDS: f32 = 35.0;
        const WIN: f32 = 0.16;
        if rules.options.play_on {
            return place_return(rules, state.scripting.places, seat);
        }
        let Some(winner) = state.public.winner() else { return 0.0 };
        let has_won = f32::from(rules.team_seats(seat).has(winner));
        let share = match self {
            _ if !rules.options.is_match() => has_won,
            Self::Points => {
                let lead = state.lead_gained(rules, seat) / (DECISIVE_CARDS * mean_points(rules));
                0.5 + WIN * (has_won - 1.0 / rules.sides as f32) + lead / 2.0
            }
            Self::Match => {
                let (model, team) = (MatchModel::of(rules), rules.team_of(seat));
                let change = model.chance(&state.standing_after_round(rules), team)
                    - model.chance(&state.standing, team);
                0.5 + change / (2.0 * model.swing(&state.standing, team))
            }
        };
        share.clamp(0.0, 1.0)
    }

    /// Turns an estimate of the return into the chance to win the whole game.
    pub fn chance_to_win(self, view: &View, value: f32) -> f32 {
        if self == Self::Points || !view.rules.options.is_match() {
            return value;
        }
        let (model, team) = (MatchModel::of(view.rules), view.rules.team_of(view.seat));
        (model.chance(view.standing, team) + (2.0 * value - 1.0) * model.swing(view.standing, team))
            .clamp(0.0, 1.0)
    }
}

/// A rough model of a match between equal teams.
#[derive(Clone, Copy)]
pub(super) struct MatchModel<'a> {
    rules: &'a Rules,
    /// What a seat's hand is usually worth when it loses a round.
    hand_points: f32,
}

impl<'a> MatchModel<'a> {
    const CARDS_LEFT: f32 = 4.0;
    /// A round that scores this many times the usual counts as the most that a round can change.
    const DECISIVE: f32 = 4.0;

    pub fn of(rules: &'a Rules) -> Self {
        Self::with(rules, mean_points(rules))
    }

    pub fn with(rules: &'a Rules, mean_points: f32) -> Self {
        Self { rules, hand_points: Self::CARDS_LEFT * mean_points }
    }

    /// What a team usually scores in a round in which it scores at all.
    fn usual_score(self) -> f32 {
        let (players, own) = (self.rules.players, self.rules.players / self.rules.sides);
        self.hand_points
            * if self.rules.options.scoring == Scoring::Winner { players - own } else { own } as f32
    }

    /// The usual scores that a total is short of the end.
    pub fn rounds_left(self, total: u32) -> f32 {
        self.rules.options.match_to.0.saturating_sub(total) as f32 / self.usual_score()
    }

    pub fn chance(self, standing: &Standing, team: usize) -> f32 {
        if let Some(winner) = standing.winning_team(self.rules) {
            return (winner == team).into();
        }
        let (totals, mut logits) = (&standing.totals[..self.rules.sides], [0.0; MAX_SEATS]);
        let (logits, highest) = (&mut logits[..totals.len()], totals.iter().copied().fold(0, u32::max));
        for (logit, &total) in logits.iter_mut().zip(totals) {
            // The square root of a waiting time varies alike, however long the wait.
            *logit = match self.rules.options.scoring {
                Scoring::Winner => -1.85 * (self.rounds_left(total) + 0.5).sqrt(),
                Scoring::Lowest => {
                    -1.3 * total as f32 / (self.usual_score() * (self.rounds_left(highest) + 0.5).sqrt())
                }
            };
        }
        softmax(logits);
        logits[team]
    }

    /// The most by which one round changes the team's chance.
    fn swing(self, standing: &Standing, team: usize) -> f32 {
        let (before, points) = (self.chance(standing, team), (Self::DECISIVE * self.usual_score()) as u32);
        let change = |scorer: usize| {
            let mut after = *standing;
            after.totals[scorer] = after.totals[scorer].saturating_add(points);
            (self.chance(&after, team) - before).abs()
        };
        (0..self.rules.sides).map(change).fold(0.02, f32::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;

    fn standing(totals: &[u32]) -> Standing {
        let mut standing = Standing::START;
        standing.totals[..totals.len()].copy_from_slice(totals);
        standing
    }

    #[test]
    fn the_chance_in_a_match_follows_the_totals_under_either_scoring() {
        for (scoring, ahead) in [("winner", 0), ("lowest", 1)] {
            let rules =
                Rules::with_options("classic", 2, &[("match_to", "500"), ("scoring", scoring)]).unwrap();
            let chance = |totals: &[u32]| MatchModel::of(&rules).chance(&standing(totals), ahead);
            assert_eq!([chance(&[0, 0]), chance(&[450, 450]), chance(&[500, 499])], [0.5, 0.5, 1.0]);
            assert!(0.55 < chance(&[100, 0]) && chance(&[100, 0]) < chance(&[450, 350]));
        }
    }

    #[test]
    fn a_round_that_decides_a_match_returns_its_win_and_a_place_its_share() {
        let returns = |rules: &Rules, totals: &[u32]| {
            let mut game = Game::new(rules, 1);
            while let Some(action) = game.legal().iter().next() {
                game.step(action).unwrap();
            }
            game.state.standing = standing(totals);
            let mut returns = Vec::from_iter(
                (0..rules.players).map(|seat| Goal::Match.round_return(&game.state, rules, seat)),
            );
            returns.sort_by(f32::total_cmp);
            returns
        };
        assert_eq!(
            returns(&Rules::with_options("classic", 2, &[("match_to", "1")]).unwrap(), &[]),
            [0.0, 1.0]
        );
        assert_eq!(
            returns(&Rules::with_options("classic", 3, &[("play_on", "true")]).unwrap(), &[]),
            [0.0, 0.5, 1.0]
        );
    }
}
