//! Rules of thumb for what only a script asks. They do not look at what the script will do with the answer.

use crate::cards::{Choice, Scope};
use crate::engine::{Legal, Phase, View};

/// Higher is better. All the options of a `choose` are alike.
#[inline(never)]
pub(super) fn rate(view: &View, legal: Legal, choice: Choice) -> i32 {
    let ranks = view.rules.ranks;
    let held_of = |color| view.hand.count_among(ranks.of_color(color)) as i32;
    let worth = || ranks.color(choice.face(Scope::Full)).map_or(i32::from(u16::MAX), held_of);
    match legal.phase {
        Phase::Option => 0,
        Phase::NameColor | Phase::PickColor => held_of(choice.color()),
        // Most scripts harm the seat that is chosen.
        Phase::Seat if view.rules.team_seats(view.seat).has(choice.seat()) => -i32::from(u16::MAX),
        Phase::Seat => -i32::from(view.table.size(choice.seat())),
        Phase::Take if choice == Choice::PASS => i32::from(u16::MAX) - 1,
        Phase::Take => worth(),
        _ if choice == Choice::PASS => -i32::from(u16::MAX) - 1,
        _ => -worth(),
    }
}
