//! The root of the search, as a race (Maron and Moore, 1993): actions are tried on the same worlds, and those that
//! clearly trail drop out.

use super::Tuning;
use crate::bots::network::softmax;
use crate::cards::Choice;

/// Only the policy's favorite actions are searched, up to this many.
pub(super) const LANES: usize = 8;
/// Rounds between two looks at the standings.
const STRETCH: u32 = 16;
/// The log of the odds for each standard error of a lead, by the logistic fit to the normal distribution.
const LOG_ODDS_PER_ERROR: f64 = 1.702;

#[derive(Clone, Copy)]
struct Runner {
    action: Choice,
    /// Its row and column in `Race::products`.
    id: usize,
    logit: f64,
    total: f64,
    /// The standard errors by which it trailed when it dropped out.
    deficit: Option<f64>,
}

pub(super) struct Race {
    /// The first `len` are still in the race, and those that have dropped out follow.
    runners: [Runner; LANES],
    len: usize,
    rounds: u32,
    products: [[f64; LANES]; LANES],
}

impl Race {
    pub fn new() -> Self {
        let runners = [Runner { action: Choice::PASS, id: 0, logit: 0.0, total: 0.0, deficit: None }; LANES];
        Self { runners, len: 0, rounds: 0, products: Default::default() }
    }

    pub fn enter(&mut self, action: Choice, logit: f32) {
        let logit = f64::from(logit);
        let weakest = (0..self.len).min_by(|&a, &b| self.runners[a].logit.total_cmp(&self.runners[b].logit));
        let id = match weakest {
            Some(lane) if self.len == LANES && self.runners[lane].logit < logit => lane,
            _ if self.len == LANES => return,
            _ => self.len,
        };
        self.runners[id] = Runner { action, id, logit, total: 0.0, deficit: None };
        self.len = self.len.max(id + 1);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn action(&self, lane: usize) -> Choice {
        self.runners[lane].action
    }

    /// The policy's prior is a head start, so it counts for less as simulations add up.
    fn standing(runner: &Runner, tuning: &Tuning) -> f64 {
        runner.total + (tuning.head_start() + 1e-9) * runner.logit
    }

    pub fn leader(&self, tuning: &Tuning) -> usize {
        let standing = |lane: &usize| Self::standing(&self.runners[*lane], tuning);
        (0..self.len).max_by(|a, b| standing(a).total_cmp(&standing(b))).unwrap_or(0)
    }

    /// Takes each lane's result on one world.
    #[inline(always)]
    pub fn add_round(&mut self, values: &[f32; LANES], tuning: &Tuning) {
        for lane in 0..self.len {
            self.runners[lane].total += f64::from(values[lane]);
            for other in 0..self.len {
                self.products[self.runners[lane].id][self.runners[other].id] +=
                    f64::from(values[lane]) * f64::from(values[other]);
            }
        }
        self.rounds += 1;
        if self.rounds.is_multiple_of(STRETCH) {
            self.drop_trailing(tuning);
        }
    }

    /// How far `runner` trails, and the standard error of that.
    fn gap(&self, leader: &Runner, runner: &Runner, tuning: &Tuning) -> (f64, f64) {
        let product = |a: &Runner, b: &Runner| self.products[a.id][b.id];
        let squares = product(leader, leader) + product(runner, runner) - 2.0 * product(leader, runner);
        // The 0.1 stands for a rare world that no round has met yet.
        let spread =
            (squares - (leader.total - runner.total).powi(2) / f64::from(self.rounds.max(1)) + 0.1).sqrt();
        (Self::standing(leader, tuning) - Self::standing(runner, tuning), spread)
    }

    fn drop_trailing(&mut self, tuning: &Tuning) {
        let leader = self.runners[self.leader(tuning)];
        for lane in (0..self.len).rev() {
            let (gap, spread) = self.gap(&leader, &self.runners[lane], tuning);
            let slack = tuning.tolerance() * f64::from(self.rounds);
            if self.runners[lane].id != leader.id && gap + slack > tuning.confidence * spread {
                self.runners[lane].deficit = Some(gap / spread);
                self.len -= 1;
                self.runners.swap(lane, self.len);
            }
        }
    }

    /// Each action's share is in proportion to the odds that it is better than the leader. Counts of visits would
    /// not do, since all actions that stay in the race have the same.
    pub fn policy(&self, tuning: &Tuning) -> impl Iterator<Item = (Choice, f32)> {
        let leader = &self.runners[self.leader(tuning)];
        let entered =
            self.runners.iter().take(self.len + self.runners.iter().flat_map(|it| it.deficit).count());
        let log_odds = |runner: &Runner| {
            let (gap, spread) = self.gap(leader, runner, tuning);
            (-LOG_ODDS_PER_ERROR * runner.deficit.unwrap_or(gap / spread)) as f32
        };
        let mut shares: Vec<f32> = entered.clone().map(log_odds).collect();
        softmax(&mut shares);
        entered.map(|runner| runner.action).zip(shares)
    }

    /// The mean result of the leader's simulations, if there were any.
    pub fn value(&self, tuning: &Tuning) -> Option<f32> {
        (self.rounds > 0).then(|| (self.runners[self.leader(tuning)].total / f64::from(self.rounds)) as f32)
    }
}
