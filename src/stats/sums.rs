//! A deal's numerators and denominators, and their sums, squares and products over a block.

use super::metric::measure_all;
use super::{GameStats, METRICS};
use crate::cards::{Card, Rank};
use crate::rules::MAX_SEATS;

const WINS: usize = METRICS.len();
const PAIRED: usize = (WINS + MAX_SEATS).next_multiple_of(4);
const COLUMNS: usize = (WINS + 3 * MAX_SEATS + Rank::COUNT + 1).next_multiple_of(8);

/// Where the columns of a table start. They are packed, so that a deal sums only those in use:
/// the metrics, each entry's wins, each seat's wins, and with all statistics the points and the ranks.
#[derive(Clone, Copy)]
struct Layout {
    seats: usize,
    points: usize,
    ranks: usize,
    end: usize,
}

impl Layout {
    #[inline(always)]
    fn new(players: usize, all_stats: bool) -> Self {
        let [seats, points, ranks] = [1, 2, 3].map(|groups| WINS + groups * players.min(MAX_SEATS));
        Self { seats, points, ranks, end: if all_stats { ranks + Rank::COUNT } else { points } }
    }

    fn columns(self) -> impl Iterator<Item = (usize, String)> {
        let players = || 0..self.seats - WINS;
        let metrics = METRICS.iter().map(|metric| metric.name.to_owned());
        let by_seat =
            players().map(win_column).chain(players().map(seat_column)).chain(players().map(points_column));
        metrics.chain(by_seat).chain(Rank::all().map(rank_column)).take(self.end).enumerate()
    }
}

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

/// One deal at one table. Its games are one sample, however many seatings it has.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct Sample {
    numerators: [u32; COLUMNS],
    denominators: [u32; COLUMNS],
    layout: Layout,
}

impl Sample {
    pub fn new(players: usize, all_stats: bool, games: u32) -> Self {
        let layout = Layout::new(players, all_stats);
        let denominators =
            std::array::from_fn(|column| if (WINS..layout.ranks).contains(&column) { games } else { 0 });
        Self { numerators: [0; COLUMNS], denominators, layout }
    }

    /// Readies it for the next deal. Win rates and points keep their denominator, the games of a deal.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.numerators = [0; COLUMNS];
        self.denominators[..WINS].fill(0);
        self.denominators[self.layout.ranks..][..16].fill(0);
    }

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
        let Layout { seats, points, ranks, .. } = self.layout;
        if let (Some(seat), Some(entry)) = (game.winner, winning_entry) {
            self.numerators[WINS + entry] += 1;
            self.numerators[seats + seat] += 1;
            self.numerators[points + entry] += game.points;
        }
        if !winning_hand.is_empty() {
            self.denominators[ranks..][..16].iter_mut().for_each(|hands| *hands += 1);
            winning_hand.iter().for_each(|card| self.numerators[ranks + card.rank().index()] += 1);
        }
    }

    /// Entry 0's wins, and everyone's.
    pub fn wins(&self) -> (u32, u32) {
        (self.numerators[WINS], self.numerators[WINS..self.layout.seats].iter().sum())
    }
}

/// Four columns, which fill one vector.
type Lanes = [u64; 4];

/// With x a numerator and y its denominator, each is summed over the deals.
#[repr(align(32))]
pub(crate) struct BlockSums {
    /// x, y, xx, xy, yy.
    own: [[Lanes; 5]; COLUMNS / 4],
    /// With the baseline's x' and y': xx', xy', yx', yy'.
    paired: [[Lanes; 4]; PAIRED / 4],
}

#[inline(always)]
fn widened(row: &[u32; COLUMNS], group: usize) -> Lanes {
    row.as_chunks::<4>().0[group].map(u64::from)
}

#[inline(always)]
fn add_products(sums: &mut Lanes, left: Lanes, right: Lanes) {
    *sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
}

impl BlockSums {
    pub const EMPTY: Self = Self { own: [[[0; 4]; 5]; COLUMNS / 4], paired: [[[0; 4]; 4]; PAIRED / 4] };

    #[inline(always)]
    pub fn add(&mut self, sample: &Sample) {
        for (group, [sum_x, sum_y, xx, xy, yy]) in
            self.own.iter_mut().enumerate().take(sample.layout.end.div_ceil(4))
        {
            let (x, y) = (widened(&sample.numerators, group), widened(&sample.denominators, group));
            add_products(sum_x, x, [1; 4]);
            add_products(sum_y, y, [1; 4]);
            add_products(xx, x, x);
            add_products(xy, x, y);
            add_products(yy, y, y);
        }
    }

    #[inline(always)]
    pub fn add_pair(&mut self, sample: &Sample, baseline: &Sample) {
        for (group, [xx, xy, yx, yy]) in self.paired.iter_mut().enumerate() {
            let (x, y) = (widened(&sample.numerators, group), widened(&sample.denominators, group));
            let (base_x, base_y) =
                (widened(&baseline.numerators, group), widened(&baseline.denominators, group));
            add_products(xx, x, base_x);
            add_products(xy, x, base_y);
            add_products(yx, y, base_x);
            add_products(yy, y, base_y);
        }
    }

    /// Each column's name and its nine sums, widened so that no run can overflow them.
    pub(super) fn named(&self, sample: &Sample) -> impl Iterator<Item = (String, [u128; 9])> {
        let layout = sample.layout;
        layout.columns().map(move |(column, name)| {
            let paired =
                self.paired.get(column / 4).filter(|_| column < layout.seats).unwrap_or(&[[0; 4]; 4]);
            let sum =
                |row: usize| if row < 5 { self.own[column / 4][row] } else { paired[row - 5] }[column % 4];
            (name, std::array::from_fn(|row| sum(row).into()))
        })
    }
}
