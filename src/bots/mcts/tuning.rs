//! The parameters of the search.

use crate::bots::params::{Range, params};
use crate::input::limits;

params! {
    Tuning {
        /// Most simulations for a decision; it stops sooner once one action is clearly best
        iterations = 1000 in Range::Whole(1, limits::ITERATIONS),
        /// Own turns with a choice that the policy plays beyond the tree before the value estimate takes over
        rollout = 1 in Range::Whole(0, 1_000_000),
        /// Weight of the policy's prior at the root, in simulations won for each unit of logit
        prior = 0.5 in Range::Real(0.0, 1000.0),
        /// Exploration constant in the tree
        exploration = 0.5 in Range::Real(0.0, 100.0),
        /// Standard errors by which an action must trail to leave the race at the root
        confidence = 2.5 in Range::Real(0.0, 1000.0),
        /// Share of worlds in which opponents play like `random`; in the others they play like `greedy`
        noise = 0.3 in Range::Share,
        /// Share of worlds in which opponents search the tree for their best reply
        adversary = 0.05 in Range::Share,
        /// Share of worlds in which the other seats play by the network instead
        mirror = 0.5 in Range::Share,
        /// The last own turns of a rollout whose value estimates are averaged, which may lengthen it
        blend = 3 in Range::Whole(1, 1000),
        /// Whether it stops once no action can be much better than the leader, and plays obvious cards in its rollouts without the network. Naming a network turns this off, unless you set it
        shortcuts = 0 in Range::Whole(0, 1),
    }
}

impl Tuning {
    pub fn takes_shortcuts(&self) -> bool {
        self.shortcuts > 0.0
    }

    /// The chance to win by which an action that drops out may still be better than the leader. Without this
    /// indifference zone, most of the time goes into telling equal actions apart.
    pub(super) fn tolerance(&self) -> f64 {
        if self.takes_shortcuts() { 0.022 } else { 0.0 }
    }

    /// The prior's weight. It is counted in simulations, and so is halved for a race that is half as long.
    pub(super) fn head_start(&self) -> f64 {
        if self.takes_shortcuts() { self.prior / 2.0 } else { self.prior }
    }
}
