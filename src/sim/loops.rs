//! The copies of the game loop, and which one a table needs.

use super::extras::Extras;
use super::referee::{EXTRAS, POLICIES, RANDOM, Referee};
use super::worker_state::WorkerState;
use crate::cards::Scope;
use crate::error::Result;
use crate::rules::Rules;
use crate::stats::{Counters, GameStats};

/// The game loop is compiled once for each use. An old processor gets only the general loops.
macro_rules! game_loop {
    ($name:ident, $stats:literal, $needs:ident, $scope:ident) => {
        crate::cpu::for_each_cpu! {
            pub(in crate::sim) fn $name<'p>(
                rules: &Rules,
                worker_state: &mut WorkerState<'p>,
                counters: &mut Counters,
                extras: &mut Extras<'p>,
            ) -> Result<GameStats> {
                if const { crate::cpu::is_old_processor!() && ($needs == RANDOM || !Scope::$scope.is_full()) } {
                    return leanest_loop(Scope::Full, false, $stats)(rules, worker_state, counters, extras);
                }
                let WorkerState { state, chance, seats, observer } = worker_state;
                Referee::<$stats, $needs, { Scope::$scope.is_full() }> { rules, chance, seats, observer, counters, extras }.play(state)
            }
        }
    };
}

// Modules compile in parallel.
mod basic_random {
    use super::*;
    game_loop!(unobserved, false, RANDOM, Basic);
    game_loop!(observed, true, RANDOM, Basic);
}

mod basic {
    use super::*;
    game_loop!(unobserved, false, POLICIES, Basic);
    game_loop!(observed, true, POLICIES, Basic);
}

mod full {
    use super::*;
    game_loop!(random_observed, true, RANDOM, Full);
    game_loop!(unobserved, false, POLICIES, Full);
    game_loop!(observed, true, POLICIES, Full);
    game_loop!(play_with_everything, true, EXTRAS, Full);
}

pub(super) use full::play_with_everything;

pub(super) type GameLoop =
    for<'p> fn(&Rules, &mut WorkerState<'p>, &mut Counters, &mut Extras<'p>) -> Result<GameStats>;

/// The leanest loop for a table that needs no extras.
pub(super) fn leanest_loop(scope: Scope, is_all_random: bool, is_observed: bool) -> GameLoop {
    match (scope, is_all_random, is_observed) {
        (Scope::Basic, true, false) => basic_random::unobserved,
        (Scope::Basic, true, true) => basic_random::observed,
        (Scope::Basic, false, false) => basic::unobserved,
        (Scope::Basic, false, true) => basic::observed,
        (Scope::Full, true, true) => full::random_observed,
        (Scope::Full, false, true) => full::observed,
        (Scope::Full, _, false) => full::unobserved,
    }
}
