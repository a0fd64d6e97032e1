//! Seats rule sets at tables, and reads figures from their tallies.

use super::spec::TableSize;
use super::{DesignSpec, Quantity};
use crate::error::Result;
use crate::random::Seed;
use crate::rules::{Options, Rules};
use crate::sim::{Plan, Player, Role, Seating, Table, Totals};
use crate::stats::{Estimate, FairShares, Tally};

/// The tables that a rule set can be played at.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TableKind {
    Main,
    FirstStep,
    SecondStep,
}

impl TableKind {
    pub fn of(quantity: Quantity) -> Self {
        if quantity.is_skill() { Self::FirstStep } else { Self::Main }
    }
}

/// Rule sets that play the same deals at one table size. Each is compared with the first.
pub(super) struct Trial {
    pub table_kinds: Vec<TableKind>,
    pub entrants: Vec<Rules>,
}

impl Trial {
    pub fn new(table_size: &TableSize, table_kinds: &[TableKind], entrants: &[Options]) -> Result<Self> {
        let entrants = entrants.iter().map(|options| Rules::compile(options.clone(), table_size.players));
        Ok(Self { table_kinds: table_kinds.to_vec(), entrants: entrants.collect::<Result<_>>()? })
    }

    pub fn tables(&self) -> usize {
        self.entrants.len() * self.table_kinds.len()
    }

    /// It keeps only outcomes, until the caller asks for more.
    pub fn plan(&self, table_size: &TableSize, root: Seed) -> Result<Plan> {
        let mut tables = Vec::new();
        for (entrant, rules) in self.entrants.iter().enumerate() {
            for (place, &kind) in self.table_kinds.iter().enumerate() {
                let (role, bots) = match (kind as usize).checked_sub(1).map(|step| &table_size.steps[step]) {
                    Some(pair) => (Role::Skill, vec![&pair.stronger, &pair.weaker]),
                    None => (Role::Main, table_size.bots.iter().collect()),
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

    fn tally<'t>(
        &self,
        totals: &'t Totals,
        entrant: usize,
        kind: TableKind,
    ) -> Option<(&'t Tally, FairShares)> {
        let place = self.table_kinds.iter().position(|&known| known == kind)?;
        let tally = totals.tables.get(entrant * self.table_kinds.len() + place)?;
        Some((tally, FairShares::new(&self.entrants[entrant], tally, false)))
    }

    pub fn value(&self, totals: &Totals, entrant: usize, kind: TableKind, quantity: Quantity) -> Estimate {
        match (self.tally(totals, entrant, kind), quantity) {
            (Some((tally, shares)), Quantity::Metric(metric)) => tally.metric(metric, &shares),
            (Some((tally, _)), Quantity::Finished) => tally.finish_rate(),
            _ => Estimate::default(),
        }
    }

    /// The entrant's figure less the first one's.
    pub fn gain(&self, totals: &Totals, entrant: usize, kind: TableKind, quantity: Quantity) -> Estimate {
        match (self.tally(totals, entrant, kind), self.tally(totals, 0, kind), quantity) {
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

    pub fn table_kinds(self, spec: &DesignSpec) -> Vec<TableKind> {
        let is_needed = |kind: &TableKind| match self {
            Self::Reference => {
                spec.want.iter().any(|it| it.is_relative() && TableKind::of(it.metric) == *kind)
            }
            Self::Check => *kind == TableKind::SecondStep && spec.has_skill(),
            _ => *kind == TableKind::Main || *kind == TableKind::FirstStep && spec.has_skill(),
        };
        [TableKind::Main, TableKind::FirstStep, TableKind::SecondStep].into_iter().filter(is_needed).collect()
    }

    /// Its part of the budget, for all table sizes together.
    pub fn games(self, spec: &DesignSpec) -> u64 {
        let percent = match self {
            _ if self.table_kinds(spec).is_empty() => 0,
            Self::Reference => 3,
            Self::Finals => 16,
            Self::Check | Self::Parts => 5,
        };
        spec.games * percent / 100
    }
}
