//! Measures what each value of a counter is worth, by playing on from the same positions with it and without it.

use super::playout::Playouts;
use super::prospects::{Appraiser, COUNTER_LEVELS, Worths, gain_in_cards};
use super::thumb;
use crate::bots::seat_chance::SeatChance;
use crate::cards::{Faces, Scope};
use crate::engine::State;
use crate::input::limits;
use crate::rules::Rules;

/// The times that it goes through all positions, and the times round the table that it plays on.
const PASSES: usize = 6;
const LAPS: u32 = 2;
/// The events for each counter, after which it begins no further game.
const BUDGET: u32 = 300_000;

/// By counter: the highest value that one seat was seen to have and another not, if there was any.
#[derive(Default)]
pub(super) struct Uneven([Option<u8>; limits::COUNTERS]);

impl Uneven {
    pub fn note(&mut self, rules: &Rules, game: &State) {
        for (highest, by_seat) in
            self.0.iter_mut().zip(&game.scripting.counters).take(rules.options.counters.len())
        {
            let values = by_seat[..rules.players].iter().copied();
            *highest = (*highest).max(values.clone().max().filter(|&most| values.min() != Some(most)));
        }
    }

    /// A counter that all seats always share, such as a clock, is worth nothing to any of them.
    pub fn worths(
        &self,
        rules: &Rules,
        worths: &Worths,
        positions: &[State],
    ) -> [[f32; COUNTER_LEVELS]; limits::COUNTERS] {
        std::array::from_fn(|counter| {
            self.0[counter].map_or([0.0; _], |highest| measure(rules, worths, positions, counter, highest))
        })
    }
}

fn measure(
    rules: &Rules,
    worths: &Worths,
    positions: &[State],
    counter: usize,
    highest: u8,
) -> [f32; COUNTER_LEVELS] {
    let appraiser = Appraiser { rules, worths, viewer: 0, familiar: [Faces::NONE; _] };
    let (mut playouts, mut game) = (Playouts { appraiser, budget: BUDGET }, State::new());
    let (top, mut chances, mut games) =
        (usize::from(highest).min(COUNTER_LEVELS - 1), [0.0; COUNTER_LEVELS], 0);
    for (nth, position) in positions.iter().cycle().take(PASSES * positions.len()).enumerate() {
        // Most counters only carry a number from one step of a script to the next.
        let is_idle = nth == positions.len() && chances[..=top].iter().all(|&sum| sum == chances[0]);
        if is_idle || playouts.budget == 0 {
            break;
        }
        let (table, mut chance) = (&position.public, SeatChance::new(nth as u64));
        let seat =
            (0..(nth + nth / positions.len()) % rules.players).fold(table.seat(), |seat, _| table.next(seat));
        let choice = thumb::choose(&position.view(rules, table.seat()), position.pending.legal, &mut chance);
        for (level, sum) in chances[..=top].iter_mut().enumerate() {
            game.copy_from(position, rules, Scope::Full);
            game.scripting.counters[counter][seat] = if level == top { highest } else { level as u8 };
            game.end_after(LAPS * rules.players as u32);
            *sum += playouts.play(&mut game, None, choice, chance, None).after.chance(rules, seat);
        }
        games += 1;
    }
    let mean = |level: usize| chances[level.min(top)] / games.max(1) as f32;
    std::array::from_fn(|level| gain_in_cards(mean(rules.options.counters[counter].1.into()), mean(level)))
}
