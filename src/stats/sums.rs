//! A deal's numerators and denominators, and their sums, squares and products over a block.

use super::metric::measure_all;
use super::{GameStats, METRICS};
use crate::cards::{Card, Rank};
use crate::rules::MAX_SEATS;

// The columns. Those that are compared with a baseline come first.
const WINS: usize = METRICS.len();
const PAIRED: usize = (WINS + MAX_SEATS).next_multiple_of(4);
const SEATS: usize = WINS + MAX_SEATS;
const POINTS: usize = SEATS + MAX_SEATS;
const RANKS: usize = POINTS + MAX_SEATS;
const COLUMNS: usize = (RANKS + Rank::COUNT).next_multiple_of(4);

pub(super) fn win_column(entry: usize) -> String {
    format!("win_rate_{entry}")
}

pub(super) fn seat_column(seat: usize) -> String {
    format!("seat_{seat}")
}

pub(super) fn points_column(entry: usize) -> String {
    format!("points_{entry}")
}

pub(super) fn rank_column(rank: Rank) -> String {
    format!("opening_{rank}")
}

/// The position and name of each column that a table of this size fills.
fn columns(players: usize) -> impl Iterator<Item = (usize, String)> {
    let metrics = METRICS.iter().map(|metric| metric.name.to_owned()).enumerate();
    let by_seat = (0..players).flat_map(|at| {
        [(WINS + at, win_column(at)), (SEATS + at, seat_column(at)), (POINTS + at, points_column(at))]
    });
    metrics.chain(by_seat).chain(Rank::all().map(|rank| (RANKS + rank.index(), rank_column(rank))))
}

/// One deal at one table. Its games are one sample, however many seatings it has.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    numerators: [u32; COLUMNS],
    denominators: [u32; COLUMNS],
}

impl Sample {
    pub const EMPTY: Self = Self { numerators: [0; COLUMNS], denominators: [0; COLUMNS] };

    #[inline(always)]
    pub fn add_game(&mut self, game: &GameStats, winning_entry: Option<usize>, winning_hand: &[Card]) {
        measure_all(
            game,
            winning_entry == Some(0),
            #[inline(always)]
            |column, (numerator, denominator)| {
                self.numerators[column] += numerator;
                self.denominators[column] += denominator;
            },
        );
        self.denominators[WINS..RANKS].iter_mut().for_each(|games| *games += 1);
        if let (Some(seat), Some(entry)) = (game.winner, winning_entry) {
            self.numerators[WINS + entry] += 1;
            self.numerators[SEATS + seat] += 1;
            self.numerators[POINTS + entry] += game.points;
        }
        self.denominators[RANKS..].iter_mut().for_each(|hands| *hands += u32::from(!winning_hand.is_empty()));
        winning_hand.iter().for_each(|card| self.numerators[RANKS + card.rank().index()] += 1);
    }

    /// Entry 0's wins, and everyone's.
    pub fn wins(&self) -> (u32, u32) {
        (self.numerators[WINS], self.numerators[WINS..SEATS].iter().sum())
    }
}

/// With x a numerator and y its denominator, each row is summed over the deals.
pub(crate) struct BlockSums {
    /// x, y, xx, xy, yy.
    own: [[u64; COLUMNS]; 5],
    /// With the baseline's x' and y': xx', xy', yx', yy'.
    paired: [[u64; PAIRED]; 4],
}

impl BlockSums {
    pub const EMPTY: Self = Self { own: [[0; COLUMNS]; 5], paired: [[0; PAIRED]; 4] };

    #[inline(always)]
    pub fn add(&mut self, sample: &Sample) {
        for column in 0..COLUMNS {
            let (x, y) = (u64::from(sample.numerators[column]), u64::from(sample.denominators[column]));
            for (row, term) in self.own.iter_mut().zip([x, y, x * x, x * y, y * y]) {
                row[column] += term;
            }
        }
    }

    #[inline(always)]
    pub fn add_pair(&mut self, sample: &Sample, baseline: &Sample) {
        for column in 0..PAIRED {
            let [x, y, base_x, base_y] =
                [&sample.numerators, &sample.denominators, &baseline.numerators, &baseline.denominators]
                    .map(|row| u64::from(row[column]));
            for (row, term) in self.paired.iter_mut().zip([x * base_x, x * base_y, y * base_x, y * base_y]) {
                row[column] += term;
            }
        }
    }

    /// Each column's name and its nine sums, widened so that no run can overflow them.
    pub(super) fn named(&self, players: usize) -> impl Iterator<Item = (String, [u128; 9])> {
        columns(players).map(|(column, name)| {
            let sum = |row: usize| {
                if row < 5 { self.own[row].get(column) } else { self.paired[row - 5].get(column) }
            };
            (name, std::array::from_fn(|row| sum(row).copied().unwrap_or(0).into()))
        })
    }
}
