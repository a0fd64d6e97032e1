//! The figures that the search models, one by one.

use super::search::{Metric, Objective, Term};
use super::stages::{Tables, name_at};
use super::{DesignSpec, Goal, Quantity};
use crate::stats::Estimate;
use crate::study::TableResult;

/// A figure at each table size.
pub(super) struct Sought {
    pub quantity: Quantity,
    facet: Facet,
}

enum Facet {
    Whole,
    Step(usize),
    /// The largest of many rough values would be mostly luck, so each rank has a model of its own.
    Rank(String),
}

impl Sought {
    pub fn all(spec: &DesignSpec) -> Vec<Self> {
        let of_quantity = |quantity: Quantity| {
            let facets = match quantity {
                Quantity::Changes => Vec::new(),
                Quantity::OpeningValueMax => spec.ranks().into_iter().map(Facet::Rank).collect(),
                _ if quantity.is_skill() => (0..spec.sought_steps()).map(Facet::Step).collect(),
                _ => vec![Facet::Whole],
            };
            facets.into_iter().map(move |facet| Self { quantity: quantity.clone(), facet })
        };
        spec.quantities().into_iter().flat_map(of_quantity).collect()
    }

    /// The search's tables at each size: the main one, and one for each step.
    pub fn tables(spec: &DesignSpec) -> Vec<Tables> {
        [Tables::MAIN].into_iter().chain((0..spec.sought_steps()).map(Tables::of_step)).collect()
    }

    pub fn figure(&self, table: &TableResult) -> Estimate {
        let is_in_deck = |name: &str| table.spec.variant.rules.in_deck().any(|rank| rank.name == name);
        match &self.facet {
            Facet::Whole => table.estimate(&self.quantity.name()),
            Facet::Step(step) => table.estimate(&name_at(&self.quantity.name(), *step)),
            Facet::Rank(rank) if is_in_deck(rank) => table.opening_value(rank),
            Facet::Rank(_) => Estimate::exact(0.0, table.tally.games()),
        }
    }

    /// What `base` stands for in a constraint on it.
    fn base(&self, start: &TableResult) -> Option<f64> {
        match self.facet {
            Facet::Step(_) => self.figure(start).value,
            _ => start.estimate(&self.quantity.name()).value,
        }
    }

    /// `start` is the starting rules' table of that size.
    pub fn metric(&self, spec: &DesignSpec, size: usize, start: &TableResult) -> Metric {
        let (quantity, scale) = (&self.quantity, self.quantity.scale());
        let ranges =
            spec.want.iter().filter(|it| it.metric == *quantity).map(|it| it.range(self.base(start)));
        let (low, high) =
            ranges.fold((f64::NEG_INFINITY, f64::INFINITY), |all, it| (all.0.max(it.0), all.1.min(it.1)));
        // A figure that sits right on a bound meets it, which the model must not take for a toss-up.
        let (least, most) = quantity.extent();
        let slack = if quantity.is_whole() { 0.5 } else { 0.0 };
        let low = if low <= least { f64::NEG_INFINITY } else { (low - slack).min(most - 1e-4) };
        let high = if high >= most { f64::INFINITY } else { (high + slack).max(least + 1e-4) };
        let own_table = if let Facet::Step(step) = self.facet { step + 1 } else { 0 };
        Metric {
            table: size * Self::tables(spec).len() + own_table,
            scale,
            low: scale.of(low),
            high: scale.of(high),
        }
    }

    /// The search's metrics go by table size, then in the order of `all`. `starts` are the starting rules' tables.
    pub fn objective(all: &[Self], goal: &Goal, spec: &DesignSpec, starts: &[TableResult]) -> Objective {
        let is_gain = spec.has_steps(&goal.metric);
        let at_size = |(size, start): (usize, &TableResult)| {
            let term = |(place, sought): (usize, &Self)| Term {
                metric: size * all.len() + place,
                origin: sought.figure(start).value.filter(|_| is_gain).unwrap_or(0.0),
            };
            Vec::from_iter(all.iter().enumerate().filter(|(_, it)| it.quantity == goal.metric).map(term))
        };
        Objective {
            sign: goal.sign(),
            parts: starts.iter().enumerate().map(at_size).filter(|terms| !terms.is_empty()).collect(),
            pick: if is_gain && goal.maximize { f64::min } else { f64::max },
        }
    }
}
