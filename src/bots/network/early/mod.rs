//! Networks of format 1, each made for one preset. They are only played, no longer trained.

mod features;
mod layers;
mod roles;

pub(crate) use layers::Weights;

use super::{PolicyAndValue, Wanted};
use crate::bots::info_state::InfoState;
use crate::engine::View;
use features::Position;
use layers::{Head, Sum};

crate::cpu::for_each_cpu! {
    pub(super) fn forward(weights: &Weights, view: &View, info: &InfoState, wanted: &Wanted, output: &mut PolicyAndValue) {
        view.rules.scope.specialized(
            #[inline(always)]
            |scope| {
                let (view, legal) = (view.within(scope), wanted.legal.within(scope));
                let (position, mut seen) = (Position::new(&view, info), weights.adder(Sum::default()));
                position.describe(legal, &mut seen);
                if wanted.value {
                    output.value_logit = weights.run(Head::Value, &seen.sum);
                }
                for choice in wanted.actions.within(scope).iter() {
                    let mut with_action = weights.adder(seen.sum);
                    position.describe_action(legal, choice, &mut with_action);
                    output.logits.push((choice, weights.run(Head::Policy, &with_action.sum)));
                }
            },
        )
    }
}
