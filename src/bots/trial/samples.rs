//! Positions from a few games under a rule set, on which its scripts are measured.

use super::thumb;
use crate::bots::seat_chance::SeatChance;
use crate::cards::Scope;
use crate::engine::{Determinizer, Event, InfoState, Pending, Phase, State};
use crate::random::Stream;
use crate::rules::Rules;

const POSITIONS: usize = 32;
/// Every so many free turns with a choice give one, up to the same number from any game.
const STRIDE: usize = 3;
const PER_GAME: usize = 12;
/// Some rules never offer a choice, and some scripts are long.
const MOST_GAMES: u64 = 20;
const MOST_TURNS: u32 = 200;
const MOST_EVENTS: u32 = 200_000;

/// Each stands at a free turn. `watch` sees every state at which a seat decides.
pub(super) fn positions(rules: &Rules, mut watch: impl FnMut(&State)) -> Vec<State> {
    let (mut positions, mut game, mut events) = (Vec::with_capacity(POSITIONS), State::new(), 0);
    for seed in 0..MOST_GAMES {
        let (mut chance, mut choice, mut free_turns) = (SeatChance::new(seed), None, 0);
        while positions.len() < POSITIONS && events < MOST_EVENTS && free_turns < STRIDE * PER_GAME {
            game.step(rules, &mut chance, &mut |_: &State, _: Event| events += 1, choice);
            let Some(Pending { legal, seat }) = game.question() else { break };
            if choice.is_none() {
                game.end_after(MOST_TURNS);
            }
            watch(&game);
            free_turns += usize::from(legal.phase == Phase::Free);
            if legal.phase == Phase::Free && free_turns % STRIDE == seed as usize % STRIDE {
                positions.push(game.clone());
            }
            choice = Some(thumb::choose(&game.view(rules, seat.into()), legal, &mut chance));
        }
    }
    positions
}

/// The same positions, with the cards that the seat to move cannot see dealt again.
pub(super) fn twins(rules: &Rules, positions: &[State]) -> Vec<State> {
    let (mut determinizer, mut stream, nothing) =
        (Determinizer::new(), Stream::new(0), InfoState::new(rules.ranks));
    let mut twins = positions.to_vec();
    for twin in &mut twins {
        determinizer.prepare(&twin.view(rules, twin.public.seat()), twin.pending.legal, &nothing);
        determinizer.sample(twin, rules, Scope::Full, &mut stream, |_, _, _| None);
    }
    twins
}
