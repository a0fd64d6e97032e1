//! The copies of the game loop, and which one a table needs.

use super::extras::Extras;
use super::referee::{BASIC, EXTRAS, FULL, POLICIES, RANDOM, Referee, SCRIPTED};
use super::worker_state::WorkerState;
use crate::cards::Scope;
use crate::error::Result;
use crate::rules::Rules;
use crate::stats::{Counters, GameStats};

/// The game loop is compiled once for each use. An old processor gets only the general loops.
macro_rules! game_loop {
    ($name:ident, $stats:literal, $needs:ident, $rules:ident) => {
        crate::cpu::for_each_cpu! {
            pub(in crate::sim) fn $name<'p>(
                rules: &Rules,
                worker_state: &mut WorkerState<'p>,
                counters: &mut Counters,
                extras: &mut Extras<'p>,
            ) -> Result<GameStats> {
                if const { crate::cpu::is_old_processor!() && ($needs == RANDOM || $rules != SCRIPTED) } {
                    let general = match ($needs, $stats) {
                        (EXTRAS, _) => scripted::with_extras,
                        (_, true) => scripted::observed,
                        (_, false) => scripted::unobserved,
                    };
                    return general(rules, worker_state, counters, extras);
                }
                let WorkerState { state, chance, seats, observer } = worker_state;
                Referee::<$stats, $needs, $rules> { rules, chance, seats, observer, counters, extras }.play(state)
            }
        }
    };
}

// Modules compile in parallel.
mod basic_random {
    use super::*;
    game_loop!(unobserved, false, RANDOM, BASIC);
    game_loop!(observed, true, RANDOM, BASIC);
}

mod basic {
    use super::*;
    game_loop!(unobserved, false, POLICIES, BASIC);
    game_loop!(observed, true, POLICIES, BASIC);
    game_loop!(with_extras, true, EXTRAS, BASIC);
}

mod full {
    use super::*;
    game_loop!(random_observed, true, RANDOM, FULL);
    game_loop!(unobserved, false, POLICIES, FULL);
    game_loop!(observed, true, POLICIES, FULL);
}

mod scripted {
    use super::*;
    game_loop!(random_observed, true, RANDOM, SCRIPTED);
    game_loop!(unobserved, false, POLICIES, SCRIPTED);
    game_loop!(observed, true, POLICIES, SCRIPTED);
    game_loop!(with_extras, true, EXTRAS, SCRIPTED);
}

pub(super) type GameLoop =
    for<'p> fn(&Rules, &mut WorkerState<'p>, &mut Counters, &mut Extras<'p>) -> Result<GameStats>;

/// The loop for bots with memory, records and clocks. It keeps all statistics.
pub(super) fn loop_with_extras(rules: &Rules) -> GameLoop {
    if rules.scope.is_full() || rules.is_scripted { scripted::with_extras } else { basic::with_extras }
}

/// The leanest loop for a table that needs no extras.
pub(super) fn leanest_loop(rules: &Rules, is_all_random: bool, is_observed: bool) -> GameLoop {
    match (rules.scope, is_all_random, is_observed) {
        (_, true, true) if rules.is_scripted => scripted::random_observed,
        (_, false, true) if rules.is_scripted => scripted::observed,
        _ if rules.is_scripted => scripted::unobserved,
        (Scope::Basic, true, false) => basic_random::unobserved,
        (Scope::Basic, true, true) => basic_random::observed,
        (Scope::Basic, false, false) => basic::unobserved,
        (Scope::Basic, false, true) => basic::observed,
        (Scope::Full, true, true) => full::random_observed,
        (Scope::Full, false, true) => full::observed,
        (Scope::Full, _, false) => full::unobserved,
    }
}
