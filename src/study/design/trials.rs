//! Seats rule sets at tables, and reads figures from their tallies.

use super::brief::Company;
use super::{Brief, Quantity};
use crate::error::Result;
use crate::random::Seed;
use crate::rules::{Options, Rules};
use crate::sim::{Plan, Player, Role, Seating, Table, Totals};
use crate::stats::{Estimate, FairShares, Tally};

/// The tables that a rule set can be played at.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Venue {
    Main,
    FirstStep,
    SecondStep,
}

impl Venue {
    pub fn of(quantity: Quantity) -> Self {
        if quantity.is_skill() { Self::FirstStep } else { Self::Main }
    }
}

/// Rule sets that play the same deals at one table size. Each is compared with the first.
pub(super) struct Trial {
    pub venues: Vec<Venue>,
    pub entrants: Vec<Rules>,
}

impl Trial {
    pub fn new(company: &Company, venues: &[Venue], entrants: &[Options]) -> Result<Self> {
        let entrants = entrants.iter().map(|options| Rules::compile(options.clone(), company.players));
        Ok(Self { venues: venues.to_vec(), entrants: entrants.collect::<Result<_>>()? })
    }

    pub fn tables(&self) -> usize {
        self.entrants.len() * self.venues.len()
    }

    /// It keeps only outcomes, until the caller asks for more.
    pub fn plan(&self, company: &Company, root: Seed) -> Result<Plan> {
        let mut tables = Vec::new();
        for (entrant, rules) in self.entrants.iter().enumerate() {
            for (place, &venue) in self.venues.iter().enumerate() {
                let (role, bots) = match (venue as usize).checked_sub(1).map(|step| &company.steps[step]) {
                    Some(pair) => (Role::Skill, vec![&pair.stronger, &pair.weaker]),
                    None => (Role::Main, company.bots.iter().collect()),
                };
                let mut players: Vec<Player> = Vec::new();
                for side in 0..rules.sides {
                    players.push(match bots.get(side).filter(|&bot| side == 0 || *bot != bots[side - 1]) {
                        Some(bot) => Player::of_spec(bot, rules)?,
                        None => players[side - 1].clone(),
                    });
                }
                let mut table = Table::new(rules.clone(), players, Seating::Rotate);
                (table.role, table.baseline) = (role, (entrant > 0).then_some(place));
                tables.push(table);
            }
        }
        Ok(Plan::new(root, tables))
    }

    fn tally<'t>(&self, totals: &'t Totals, entrant: usize, venue: Venue) -> Option<(&'t Tally, FairShares)> {
        let place = self.venues.iter().position(|&known| known == venue)?;
        let tally = totals.tables.get(entrant * self.venues.len() + place)?;
        Some((tally, FairShares::new(&self.entrants[entrant], tally, false)))
    }

    pub fn value(&self, totals: &Totals, entrant: usize, venue: Venue, quantity: Quantity) -> Estimate {
        match (self.tally(totals, entrant, venue), quantity) {
            (Some((tally, shares)), Quantity::Metric(metric)) => tally.metric(metric, &shares),
            (Some((tally, _)), Quantity::Finished) => tally.finish_rate(),
            _ => Estimate::default(),
        }
    }

    /// The entrant's figure less the first one's.
    pub fn gain(&self, totals: &Totals, entrant: usize, venue: Venue, quantity: Quantity) -> Estimate {
        match (self.tally(totals, entrant, venue), self.tally(totals, 0, venue), quantity) {
            (Some((own, own_shares)), Some((first, shares)), Quantity::Metric(metric)) => {
                own.metric_difference(first, metric, [&own_shares, &shares]).estimate
            }
            _ => Estimate::default(),
        }
    }
}

/// The parts of a study besides the search. Each is one trial for each table size.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// The starting rules alone, for the wishes that refer to them.
    Reference,
    /// The starting rules and the finalists.
    Finals,
    /// The same, at the second step of the ladder.
    Check,
    /// The leading design, and the same without each of its changes.
    Parts,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Reference, Self::Finals, Self::Check, Self::Parts];

    pub fn venues(self, brief: &Brief) -> Vec<Venue> {
        let is_needed = |venue: &Venue| match self {
            Self::Reference => brief.want.iter().any(|it| it.is_relative() && Venue::of(it.metric) == *venue),
            Self::Check => *venue == Venue::SecondStep && brief.has_skill(),
            _ => *venue == Venue::Main || *venue == Venue::FirstStep && brief.has_skill(),
        };
        [Venue::Main, Venue::FirstStep, Venue::SecondStep].into_iter().filter(is_needed).collect()
    }

    /// Its part of the budget, for all table sizes together.
    pub fn games(self, brief: &Brief) -> u64 {
        let percent = match self {
            _ if self.venues(brief).is_empty() => 0,
            Self::Reference => 3,
            Self::Finals => 16,
            Self::Check | Self::Parts => 5,
        };
        brief.games * percent / 100
    }
}
