//! Measures what each value of a counter is worth, by playing on from the same positions with it and without it.

use super::playout::Playouts;
use super::prospects::{Appraiser, ByValue, Worths, gain_in_cards};
use super::thumb;
use crate::bots::seat_chance::SeatChance;
use crate::cards::{Faces, Scope};
use crate::engine::State;
use crate::input::limits;
use crate::rules::Rules;

/// The times that it goes through all positions, and the times round the table that it plays on.
const PASSES: usize = 6;
const LAPS: u32 = 6;
/// It tries at most so many values, evenly spaced from 0 on.
const LEVELS: usize = 7;
/// The share of each worth that is taken from the straight line through all. A counter that pays off at a threshold is
/// seldom seen to pay from far below it.
const TREND: f32 = 0.3;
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
    pub fn worths(&self, rules: &Rules, worths: &Worths, positions: &[State]) -> Vec<ByValue> {
        let of_counter = |(counter, (_, start)): (usize, &(String, u8))| {
            let Some(highest) = self.0[counter] else { return [0.0; _] };
            // One that is more than a flag may end the round at a value that no seat was seen to keep.
            let top = highest.saturating_add(highest / 2);
            let values = (0..LEVELS.min(usize::from(top) + 1))
                .map(|level| level * usize::from(top).max(LEVELS - 1) / (LEVELS - 1));
            let values = Vec::from_iter(values.map(|value| value as u8));
            let chances = chances_with(rules, worths, positions, counter, &values);
            let curve =
                smoothed(&Vec::from_iter(chances.iter().map(|&chance| gain_in_cards(chances[0], chance))));
            let at =
                |value: usize| interpolated(&curve, (value * (values.len() - 1)) as f32 / f32::from(top));
            std::array::from_fn(|value| at(value) - at(usize::from(*start)))
        };
        rules.options.counters.iter().enumerate().map(of_counter).collect()
    }
}

/// By value: a seat's mean chance, some laps after its counter was set to that.
fn chances_with(
    rules: &Rules,
    worths: &Worths,
    positions: &[State],
    counter: usize,
    values: &[u8],
) -> Vec<f32> {
    let (appraiser, turns) =
        (Appraiser { rules, worths, viewer: 0, familiar: [Faces::NONE; _] }, LAPS * rules.players as u32);
    let (mut playouts, mut game) = (Playouts::new(appraiser, BUDGET, turns), State::new());
    let (mut sums, mut games) = (vec![0.0; values.len()], 0);
    for (nth, position) in positions.iter().cycle().take(PASSES * positions.len()).enumerate() {
        // Most counters only carry a number from one step of a script to the next.
        let is_idle = nth == positions.len() / 2 && nth > 0 && sums.iter().all(|&sum| sum == sums[0]);
        if is_idle || playouts.budget == 0 {
            break;
        }
        let (table, mut chance) = (&position.public, SeatChance::new(nth as u64));
        let seat =
            (0..(nth + nth / positions.len()) % rules.players).fold(table.seat(), |seat, _| table.next(seat));
        let choice = thumb::choose(&position.view(rules, table.seat()), position.pending.legal, &mut chance);
        for (&value, sum) in values.iter().zip(&mut sums) {
            game.copy_from(position, rules, Scope::Full);
            game.scripting.counters[counter][seat] = value;
            game.end_after(turns);
            *sum += playouts.play(&mut game, None, choice, chance, None).after.chance(rules, seat);
        }
        games += 1;
    }
    sums.into_iter().map(|sum| sum / games.max(1) as f32).collect()
}

/// Draws two or more points toward their line of least squares.
fn smoothed(points: &[f32]) -> Vec<f32> {
    let (mean, middle) = (points.iter().sum::<f32>() / points.len() as f32, (points.len() - 1) as f32 / 2.0);
    let centered = || points.iter().enumerate().map(|(place, &point)| (place as f32 - middle, point));
    let slope = centered().map(|(x, y)| x * y).sum::<f32>() / centered().map(|(x, _)| x * x).sum::<f32>();
    centered().map(|(x, y)| y + TREND * (mean + slope * x - y)).collect()
}

/// Beyond the last point it stays level.
fn interpolated(points: &[f32], place: f32) -> f32 {
    let point = |place: usize| points[place.min(points.len() - 1)];
    let (below, above) = (point(place as usize), point(place as usize + 1));
    below + place.fract() * (above - below)
}
