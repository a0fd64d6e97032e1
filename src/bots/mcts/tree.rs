//! The search tree, as a table of edges keyed by a hash of the searcher's observations and the action.
//!
//! Worlds differ in which actions they allow, so an edge counts how often it was available, and
//! that count takes the place of the parent's visits.

use crate::cards::{Choice, Choices};
use crate::random::mix;
use rustc_hash::FxHashMap;

/// The tree stops growing here, at about 50 MB.
const MOST_EDGES: usize = 1 << 20;
/// Visits' worth of weight on the first estimate of a node.
const FIRST_GUESS_VISITS: f32 = 4.0;

#[derive(Clone, Copy)]
struct Edge {
    prior: f32,
    visits: f32,
    available: f32,
    /// The searcher's results, summed.
    total: f32,
}

#[derive(Default)]
pub(super) struct Tree {
    edges: FxHashMap<u64, Edge>,
    /// By history: the network's value, once the node has edges.
    nodes: FxHashMap<u64, Option<f32>>,
    path: Vec<u64>,
}

pub(super) enum Visit {
    First,
    /// The node has been met before but has no edges.
    Second,
    Expanded(f32),
}

fn edge_key(history: u64, action: Choice) -> u64 {
    mix(history ^ u64::from(action.index()))
}

impl Tree {
    pub fn clear(&mut self) {
        self.edges.clear();
        self.nodes.clear();
    }

    /// Most histories occur once, so a node gets its edges only at the second visit.
    #[inline(always)]
    pub fn visit(&mut self, history: u64) -> Visit {
        let is_full = self.edges.len() + self.nodes.len() >= MOST_EDGES;
        match self.nodes.get(&history) {
            Some(Some(value)) => Visit::Expanded(*value),
            _ if is_full => Visit::First,
            Some(None) => Visit::Second,
            None => {
                self.nodes.insert(history, None);
                Visit::First
            }
        }
    }

    pub fn expand(&mut self, history: u64, value: f32, priors: impl Iterator<Item = (Choice, f32)>) {
        self.nodes.insert(history, Some(value));
        for (action, prior) in priors {
            self.edges
                .insert(edge_key(history, action), Edge { prior, visits: 0.0, available: 0.0, total: 0.0 });
        }
    }

    /// Picks by PUCT (Silver and others, 2017).
    /// `sign` is 1 for the searcher and -1 for an opponent, whose edges have no prior.
    #[inline(always)]
    pub fn select(
        &mut self,
        history: u64,
        legal: Choices,
        guess: f32,
        sign: f32,
        exploration: f32,
    ) -> Choice {
        let unrated = Edge { prior: 1.0 / legal.count() as f32, visits: 0.0, available: 0.0, total: 0.0 };
        let mut best = (f32::NEG_INFINITY, legal.first());
        for action in legal.iter() {
            let edge = self.edges.entry(edge_key(history, action)).or_insert(unrated);
            edge.available += 1.0;
            let mean = (edge.total + guess * FIRST_GUESS_VISITS) / (edge.visits + FIRST_GUESS_VISITS);
            let score = sign * mean + exploration * edge.prior * edge.available.sqrt() / (1.0 + edge.visits);
            if score > best.0 {
                best = (score, action);
            }
        }
        self.path.push(edge_key(history, best.1));
        best.1
    }

    pub fn has_room(&self) -> bool {
        self.edges.len() < MOST_EDGES
    }

    /// Credits the searcher's result to the edges selected since the last call.
    #[inline(always)]
    pub fn back_up(&mut self, value: f32) {
        for key in self.path.drain(..) {
            if let Some(edge) = self.edges.get_mut(&key) {
                edge.visits += 1.0;
                edge.total += value;
            }
        }
    }
}
