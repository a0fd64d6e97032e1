//! A deal's numerators and denominators, and their sums, squares and products over a block.

use super::metric::{AtTable, measure_all};
use super::{GameStats, METRICS, Topics};
use crate::cards::{DeckRanks, Face, MAX_SEATS, RankSlot, SeatList};
use crate::engine::End;
use crate::rules::Rules;

const WINS: usize = METRICS.len();
/// For each number of an entry and of a seat: the sum of the places of each, and its last places.
const PLACE_COLUMNS: usize = 4;
const PAIRED: usize = (WINS + MAX_SEATS).next_multiple_of(4);
const COLUMNS: usize = (WINS + 7 * MAX_SEATS + RankSlot::COUNT).next_multiple_of(8);

/// Where the columns of a table start. They are packed, so that a deal sums only those in use:
/// the metrics, each entry's wins, each seat's wins, any places, and with all statistics the points and the ranks by slot.
#[derive(Clone, Copy)]
struct Layout {
    seats: usize,
    places: usize,
    points: usize,
    ranks: usize,
    end: usize,
    deck: DeckRanks,
    topics: Topics,
}

impl Layout {
    fn new(rules: &Rules, all_stats: bool, topics: Topics) -> Self {
        let seats = WINS + rules.sides;
        let places = seats + rules.players;
        let points = places + if rules.options.play_on { PLACE_COLUMNS * rules.players } else { 0 };
        let ranks = points + rules.sides;
        let slots = rules.ranks.slots().next_back().map_or(0, |last| last.index() + 1);
        Self {
            seats,
            places,
            points,
            ranks,
            end: if all_stats { ranks + slots } else { points },
            deck: rules.ranks,
            topics,
        }
    }

    /// Each column that is kept, with its position.
    fn columns(self) -> impl Iterator<Item = (usize, Column)> {
        let metrics = METRICS.iter().enumerate().filter(move |(_, metric)| self.topics.covers(metric.needs));
        let ranks = self
            .deck
            .slots()
            .map(move |slot| (self.ranks + slot.index(), Column::Opening(self.deck.name(slot))));
        let of_places = |it| {
            [Placed::Entry(it), Placed::Seat(it)]
                .into_iter()
                .flat_map(|it| [Column::Place(it), Column::Last(it)])
        };
        metrics
            .map(|(position, metric)| (position, Column::Metric(metric.name)))
            .chain((WINS..self.seats).zip((0..).map(Column::Wins)))
            .chain((self.seats..self.places).zip((0..).map(Column::Seat)))
            .chain((self.places..self.points).zip((0..).flat_map(of_places)))
            .chain((self.points..self.ranks).zip((0..).map(Column::Points)))
            .chain(ranks)
            .filter(move |(position, _)| *position < self.end)
    }
}

/// What a column sums: a metric, an entry's wins, a seat's wins, an entry's points, a rank in the winner's first
/// hand, places, or last places.
#[derive(Clone, Copy, strum::Display)]
pub(super) enum Column {
    #[strum(to_string = "{0}")]
    Metric(&'static str),
    #[strum(to_string = "win_rate_{0}")]
    Wins(usize),
    #[strum(to_string = "seat_{0}")]
    Seat(usize),
    #[strum(to_string = "points_{0}")]
    Points(usize),
    #[strum(to_string = "opening_{0}")]
    Opening(&'static str),
    #[strum(to_string = "place_{0}")]
    Place(Placed),
    #[strum(to_string = "last_{0}")]
    Last(Placed),
}

/// Whose places are meant.
#[derive(Clone, Copy, strum::Display)]
pub(crate) enum Placed {
    #[strum(to_string = "entry_{0}")]
    Entry(usize),
    #[strum(to_string = "seat_{0}")]
    Seat(usize),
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
    pub fn new(rules: &Rules, all_stats: bool, topics: Topics, games: u32) -> Self {
        let layout = Layout::new(rules, all_stats, topics);
        let denominators =
            std::array::from_fn(|column| if (WINS..layout.ranks).contains(&column) { games } else { 0 });
        Self { numerators: [0; COLUMNS], denominators, layout }
    }

    /// Readies it for the next deal. Win rates and points keep their denominator, the games of a deal.
    #[inline(always)]
    pub fn clear(&mut self) {
        // Few tables use more columns, and clearing all of them would take a call.
        let (usual, further) = self.numerators.split_at_mut(96);
        usual.fill(0);
        if self.layout.ranks + RankSlot::COUNT > usual.len() {
            further.fill(0);
        }
        self.denominators[..WINS].fill(0);
        self.denominators[self.layout.ranks..][..RankSlot::COUNT].fill(0);
        if self.layout.places < self.layout.points {
            self.denominators[self.layout.places..self.layout.points].fill(0);
        }
    }

    /// `entries` is by seat.
    #[inline(never)]
    pub fn add_places(&mut self, places: SeatList, entries: &[u8]) {
        self.denominators[self.layout.places..self.layout.points].iter_mut().for_each(|games| *games += 1);
        for (seat, place) in places.iter().zip(1..) {
            for column in [PLACE_COLUMNS * usize::from(entries[seat]), PLACE_COLUMNS * seat + 2] {
                self.numerators[self.layout.places + column] += place;
                self.numerators[self.layout.places + column + 1] += u32::from(place as usize == places.len());
            }
        }
    }

    #[inline(always)]
    pub fn add_game(&mut self, game: &GameStats, winning_entry: Option<usize>, winning_hands: &[Face]) {
        let table = AtTable { first_won: winning_entry == Some(0), pace: self.layout.topics.pace };
        // The common case gets a copy in which the measures need not ask how the game ended.
        match game.end {
            End::Won => self.add_measures(&GameStats { end: End::Won, ..*game }, table),
            _ => self.add_measures(game, table),
        }
        let Layout { seats, points, ranks, .. } = self.layout;
        if let Some(entry) = winning_entry {
            self.numerators[WINS + entry] += 1;
            game.winning_team.iter().for_each(|seat| self.numerators[seats + seat] += 1);
            self.numerators[points + entry] += game.points;
        }
        if !winning_hands.is_empty() {
            self.denominators[ranks..][..RankSlot::COUNT].iter_mut().for_each(|hands| *hands += 1);
            winning_hands.iter().for_each(|face| self.numerators[ranks + face.rank().index()] += 1);
        }
    }

    #[inline(always)]
    fn add_measures(&mut self, game: &GameStats, table: AtTable) {
        measure_all(
            game,
            table,
            #[inline(always)]
            |column, (numerator, denominator)| {
                self.numerators[column] += numerator;
                self.denominators[column] += denominator;
            },
        );
    }

    pub(super) fn deck(&self) -> DeckRanks {
        self.layout.deck
    }

    /// Entry 0's wins, and everyone's.
    pub fn wins(&self) -> (u32, u32) {
        (self.numerators[WINS], self.numerators[WINS..self.layout.seats].iter().sum())
    }
}

/// Four columns, which are summed side by side.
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
        add_own(self, sample);
    }

    #[inline(always)]
    pub fn add_pair(&mut self, sample: &Sample, baseline: &Sample) {
        add_paired(self, sample, baseline);
    }

    /// Each column's name and its nine sums, widened so that no run can overflow them.
    pub(super) fn named(&self, sample: &Sample) -> impl Iterator<Item = (String, [u128; 9])> {
        let layout = sample.layout;
        layout.columns().map(move |(column, name)| {
            let paired =
                self.paired.get(column / 4).filter(|_| column < layout.seats).unwrap_or(&[[0; 4]; 4]);
            let sum =
                |row: usize| if row < 5 { self.own[column / 4][row] } else { paired[row - 5] }[column % 4];
            (name.to_string(), std::array::from_fn(|row| sum(row).into()))
        })
    }
}

crate::cpu::for_later_cpus! {
    fn add_own(sums: &mut BlockSums, sample: &Sample) {
        for (group, [sum_x, sum_y, xx, xy, yy]) in
            sums.own[..sample.layout.end.div_ceil(4)].iter_mut().enumerate()
        {
            let (x, y) = (widened(&sample.numerators, group), widened(&sample.denominators, group));
            add_products(sum_x, x, [1; 4]);
            add_products(sum_y, y, [1; 4]);
            add_products(xx, x, x);
            add_products(xy, x, y);
            add_products(yy, y, y);
        }
    }
}

crate::cpu::for_later_cpus! {
    fn add_paired(sums: &mut BlockSums, sample: &Sample, baseline: &Sample) {
        for (group, [xx, xy, yx, yy]) in sums.paired.iter_mut().enumerate() {
            let (x, y) = (widened(&sample.numerators, group), widened(&sample.denominators, group));
            let (base_x, base_y) =
                (widened(&baseline.numerators, group), widened(&baseline.denominators, group));
            add_products(xx, x, base_x);
            add_products(xy, x, base_y);
            add_products(yx, y, base_x);
            add_products(yy, y, base_y);
        }
    }
}
