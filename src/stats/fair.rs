//! What a seat or an entry would win by luck alone, and whether it wins more.

use super::Estimate;
use crate::cards::Seats;
use crate::rules::Rules;
use std::cmp::Ordering;

/// Shares of the won games, if each went by lot to one of the seats present at its end. A win is
/// also that of the seat's partners.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FairShares {
    pub(super) seats: Vec<f64>,
    pub(super) entries: Vec<f64>,
}

impl FairShares {
    pub fn of_seat(&self, seat: usize) -> f64 {
        self.seats.get(seat).copied().unwrap_or(0.0)
    }

    /// Of a seat that is picked among those present.
    pub fn of_any_seat(&self) -> f64 {
        self.seats.iter().map(|share| share * share).sum::<f64>() / self.seats.iter().sum::<f64>()
    }

    pub fn of_entry(&self, entry: usize) -> f64 {
        self.entries.get(entry).copied().unwrap_or(0.0)
    }
}

/// Gives the seats that are due at the table during a turn, from 1. Ask in rising order.
pub(super) fn presence(rules: &Rules) -> impl FnMut(u32) -> Seats {
    let (mut present, mut changes) = (rules.starting_seats, rules.options.table_changes.iter().peekable());
    move |turn| {
        while let Some(change) = changes.next_if(|change| change.turn < turn) {
            present = present.toggled(change.seat.into());
        }
        present
    }
}

/// A win rate beside its fair share of the same games.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Showing {
    pub rate: Estimate,
    pub fair: f64,
    /// Of the test that the two are equal.
    pub p_value: Option<f64>,
}

impl Showing {
    pub fn edge(&self) -> Estimate {
        self.rate.map(|rate| rate - self.fair)
    }

    /// The side of the fair share on which the rate clearly lies, as one of so many `tests`.
    pub fn side(&self, tests: usize) -> Ordering {
        match self.rate.value {
            Some(rate) if super::stands_out(self.p_value, tests) => rate.total_cmp(&self.fair),
            _ => Ordering::Equal,
        }
    }
}
