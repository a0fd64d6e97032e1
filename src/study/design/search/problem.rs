//! What is searched for, and how far the search has come.

use super::{Evidence, Metric, Playable, Point, Space};
use crate::random::mix;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Something to have much of.
pub(in crate::study::design) struct Objective {
    /// -1 to have little of it.
    pub sign: f64,
    /// It is the mean of what `pick` leaves of each list. Without any, it is the number of changes.
    pub parts: Vec<Vec<Term>>,
    pub pick: fn(f64, f64) -> f64,
}

/// A metric, less an origin.
pub(in crate::study::design) struct Term {
    pub metric: usize,
    pub origin: f64,
}

pub(in crate::study::design) struct Problem<'a> {
    pub space: &'a Space,
    pub playable: &'a dyn Playable,
    /// The points of the first round, or of a small space all, in random order.
    pub opening: &'a [Point],
    pub metrics: Vec<Metric>,
    pub objectives: Vec<Objective>,
    pub games: u64,
    pub seed: u64,
}

/// Games to play for one point at one table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::study::design) struct Job {
    /// Its position among those tried.
    pub tried: usize,
    pub table: usize,
    pub deals: Range<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::study::design) struct Tried {
    pub point: Point,
    /// By metric.
    pub evidence: Vec<Evidence>,
}

/// All that the next round depends on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::study::design) struct Search {
    pub(super) round: usize,
    pub(super) next_deal: u64,
    pub games: u64,
    pub tried: Vec<Tried>,
}

pub(super) fn generator(seed: u64, round: usize, purpose: &str, number: usize) -> Pcg64Mcg {
    let parts = purpose.bytes().map(u64::from).chain([round as u64, number as u64]);
    Pcg64Mcg::seed_from_u64(parts.fold(mix(seed), |key, part| mix(key ^ part)))
}
