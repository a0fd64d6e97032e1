//! Rules of thumb, for the choices that a trial meets on its way and does not try in their turn.

use crate::bots::seat_chance::SeatChance;
use crate::cards::{Choice, Scope};
use crate::engine::{Legal, Phase, View};

/// `None` where all choices are alike to a bot that does not try them.
pub(super) fn favorite(view: &View, legal: Legal) -> Option<Choice> {
    const BEYOND_ANY: i32 = 1 << 16;
    let ranks = view.rules.ranks;
    let held_of = |color| (view.held() & ranks.of_color(color)).count() as i32;
    let worth = |choice: Choice| ranks.color(choice.face(Scope::Full)).map_or(BEYOND_ANY - 1, held_of);
    let rate = |&choice: &Choice| match legal.phase {
        phase if phase.asks_color() => held_of(choice.color()),
        // Most effects harm the seat that is chosen.
        phase if phase.asks_seat() && view.rules.team_seats(view.seat).has(choice.seat()) => -BEYOND_ANY,
        phase if phase.asks_seat() => -i32::from(view.table.size(choice.seat())),
        Phase::Take | Phase::JumpIn if choice == Choice::PASS => BEYOND_ANY,
        Phase::Take => worth(choice),
        _ if choice.is_card() => -worth(choice),
        _ => -BEYOND_ANY - i32::from(choice == Choice::CHALLENGE),
    };
    legal.choices.iter().max_by_key(rate).filter(|_| legal.phase != Phase::Option)
}

pub(crate) fn choose(view: &View, legal: Legal, chance: &mut SeatChance) -> Choice {
    favorite(view, legal).unwrap_or_else(|| legal.choices.nth(chance.roll_below(legal.choices.count())))
}
