//! Networks of format 1, each made for one preset. One-hot features sum into a wide layer, which two narrow heads read.

mod features;
mod roles;

use super::groups::Sink;
use super::numbers::{NARROW, add, dot, in_units, rectified};
use super::output::{PolicyAndValue, Query, Wanted};
use crate::bots::Evidence;
use crate::engine::{Legal, View};
use crate::rules::Rules;
use features::{FEATURES, Position};
use roles::Roles;
use std::sync::Arc;

const WIDE: usize = 32;

type Sum = [f32; WIDE];
/// A row for each wide unit, then the biases, then the output weights.
type Head = [[f32; NARROW]; WIDE + 2];

/// A row for each feature, then the policy's head and the value's.
pub(crate) struct Weights(Box<[f32; Self::COUNT]>);

impl Weights {
    pub(super) const COUNT: usize = FEATURES * WIDE + 2 * (WIDE + 2) * NARROW;

    pub(super) fn of(steps: &[i16]) -> Self {
        let mut weights = Box::new([0.0; _]);
        weights.iter_mut().zip(steps).for_each(|(weight, &steps)| *weight = in_units(steps));
        Self(weights)
    }
}

/// A network with the deck sorted into its roles.
pub(super) struct Model {
    weights: Arc<Weights>,
    roles: Roles,
}

impl Model {
    pub fn new(weights: Arc<Weights>, rules: &Rules) -> Self {
        Self { weights, roles: Roles::of(rules) }
    }
}

#[derive(Clone, Copy)]
struct Summing<'a> {
    rows: &'a [Sum],
    sum: Sum,
}

impl Sink for Summing<'_> {
    #[inline(always)]
    fn add_if(&mut self, condition: bool, feature: u32) {
        if condition {
            add(&mut self.sum, &self.rows[feature as usize]);
        }
    }
}

#[inline(always)]
fn run_head(head: &Head, sum: Sum) -> f32 {
    // Two running sums, so that additions do not wait for each other. This format fuses no multiplication.
    let (wide, mut even, mut odd) = (rectified(sum), head[WIDE], [0.0; NARROW]);
    for pair in 0..WIDE / 2 {
        for unit in 0..NARROW {
            even[unit] += head[2 * pair][unit] * wide[2 * pair];
            odd[unit] += head[2 * pair + 1][unit] * wide[2 * pair + 1];
        }
    }
    add(&mut even, &odd);
    dot(&rectified(even), &head[WIDE + 1])
}

crate::cpu::for_each_cpu! {
    pub(super) fn evaluate(model: &Model, view: &View, evidence: &Evidence, legal: Legal, query: &Query, output: &mut PolicyAndValue) {
        let (rows, heads) = model.weights.0.split_at(FEATURES * WIDE);
        let heads: &[Head] = heads.as_chunks().0.as_chunks().0;
        view.rules.scope.specialized(
            #[inline(always)]
            |scope| {
                let (view, legal) = (view.within(scope), legal.within(scope));
                let position = Position::new(&view, evidence, &model.roles);
                let mut shared = Summing { rows: rows.as_chunks().0, sum: [0.0; WIDE] };
                position.describe(legal, &mut shared);
                if query.wanted != Wanted::Favorite {
                    output.value_logit = run_head(&heads[1], shared.sum);
                }
                for choice in query.actions.within(scope).iter() {
                    let mut own = shared;
                    position.describe_action(legal, choice, &mut own);
                    output.logits.push((choice, run_head(&heads[0], own.sum)));
                }
            },
        )
    }
}
