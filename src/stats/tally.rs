//! All that is kept of one table's games. It is stored, so everything in it goes by name.

use super::counters::row_of;
use super::estimate::Ratio;
use super::fair::presence;
use super::metric::Method;
use super::quantile::Quantile;
use super::sums::Column;
use super::{
    BlockSums, CardCount, Counters, Difference, Estimate, FairShares, Metric, Pairing, Placed, Sample,
    ScriptCount, Showing, Unit,
};
use crate::cards::{DeckRanks, RankSlot, Seats};
use crate::engine::End;
use crate::rules::Rules;
use crate::rules::script::Source;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strum::EnumCount;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub deals: u64,
    columns: BTreeMap<String, [u128; 9]>,
    /// By `CardCount` and built-in rank.
    cards: [[u64; 16]; CardCount::COUNT],
    /// By declared rank and `CardCount`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    declared_cards: BTreeMap<String, [u64; CardCount::COUNT]>,
    /// By `script_name` and `ScriptCount`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    scripts: BTreeMap<String, [u64; ScriptCount::COUNT]>,
    /// By name and size: occurrences and offers.
    pub mechanics: BTreeMap<String, BTreeMap<u32, [u64; 2]>>,
    /// By `End` and turns: games.
    pub lengths: [BTreeMap<u32, u64>; 3],
}

pub(crate) struct Volume {
    pub games: u64,
    pub turns: f64,
}

pub(crate) struct Uses {
    pub occurrences: u64,
    pub offered: u64,
}

impl Tally {
    pub fn of_block(deals: u64, sample: &Sample, sums: &BlockSums, counters: &Counters) -> Self {
        let (deck, counts) = (sample.deck(), &counters.cards);
        let declared = deck.slots().filter(|slot| slot.is_declared());
        Self {
            deals,
            columns: sums.named(sample).collect(),
            cards: counts.map(|by_slot| std::array::from_fn(|slot| by_slot[slot])),
            declared_cards: declared
                .map(|slot| (deck.name(slot).into(), counts.map(|by_slot| by_slot[slot.index()])))
                .collect(),
            scripts: (deck.slots().map(Source::Effect).chain([Source::BeforeTurn, Source::AfterTurn]))
                .filter(|&source| counters.scripts[row_of(source)] != [0; _])
                .map(|source| (script_name(deck, source).into(), counters.scripts[row_of(source)]))
                .collect(),
            mechanics: counters.mechanics(),
            lengths: counters.lengths(),
        }
    }

    pub fn merge(&mut self, other: Self) {
        fn add<T: Copy + std::ops::AddAssign>(totals: &mut [T], more: &[T]) {
            totals.iter_mut().zip(more).for_each(|(total, &more)| *total += more);
        }
        self.deals += other.deals;
        add(self.cards.as_flattened_mut(), other.cards.as_flattened());
        for (name, counts) in other.declared_cards {
            add(self.declared_cards.entry(name).or_default(), &counts);
        }
        for (name, counts) in other.scripts {
            add(self.scripts.entry(name).or_default(), &counts);
        }
        for (name, sums) in other.columns {
            add(self.columns.entry(name).or_default(), &sums);
        }
        for (name, sizes) in other.mechanics {
            let rows = self.mechanics.entry(name).or_default();
            sizes.into_iter().for_each(|(size, row)| add(rows.entry(size).or_default(), &row));
        }
        for (lengths, more) in self.lengths.iter_mut().zip(other.lengths) {
            more.into_iter().for_each(|(turns, games)| *lengths.entry(turns).or_default() += games);
        }
    }

    pub fn games(&self) -> u64 {
        self.lengths.iter().flat_map(BTreeMap::values).sum()
    }

    pub fn won_games(&self) -> u64 {
        self.lengths[End::Won as usize].values().sum()
    }

    /// The share of the games that have a winner. Each must have a deal of its own.
    pub fn finish_rate(&self) -> Estimate {
        let [won, games] = [self.won_games(), self.games()].map(u128::from);
        Ratio::new(&[won, games, won, won, games, 0, 0, 0, 0]).map(|ratio| ratio.share()).unwrap_or_default()
    }

    /// Games that ended so, and all their turns.
    pub fn ended(&self, end: End) -> Volume {
        let lengths = &self.lengths[end as usize];
        let turns = lengths.iter().map(|(&turns, &games)| f64::from(turns) * games as f64).sum();
        Volume { games: lengths.values().sum(), turns }
    }

    /// Of all games, however they ended.
    pub fn turns(&self) -> f64 {
        End::ALL.iter().map(|&end| self.ended(end).turns).sum()
    }

    /// Over all its sizes.
    pub fn mechanic(&self, name: &str) -> Uses {
        let total =
            |column: usize| self.mechanics.get(name).into_iter().flatten().map(|(_, row)| row[column]).sum();
        Uses { occurrences: total(0), offered: total(1) }
    }

    fn ratio(&self, column: Column) -> Option<Ratio> {
        Ratio::new(self.columns.get(&column.to_string())?)
    }

    fn share(&self, column: Column) -> (u64, Estimate) {
        let hits = self.columns.get(&column.to_string()).map_or(0, |sums| sums[0] as u64);
        (hits, self.ratio(column).map(|ratio| ratio.share()).unwrap_or_default())
    }

    /// Wins and win rate.
    pub fn entry(&self, entry: usize) -> (u64, Estimate) {
        self.share(Column::Wins(entry))
    }

    /// Wins and win rate.
    pub fn seat(&self, seat: usize) -> (u64, Estimate) {
        self.share(Column::Seat(seat))
    }

    fn showing(&self, column: Column, fair: f64) -> Showing {
        let judged = |ratio: Ratio| Showing { rate: ratio.share(), fair, p_value: ratio.share_p_value(fair) };
        self.ratio(column).map(judged).unwrap_or_default()
    }

    fn won_share(&self) -> f64 {
        self.won_games() as f64 / self.games().max(1) as f64
    }

    /// Over all games.
    pub fn entry_showing(&self, entry: usize, shares: &FairShares) -> Showing {
        self.showing(Column::Wins(entry), shares.of_entry(entry) * self.won_share())
    }

    /// Over all games.
    pub fn seat_showing(&self, seat: usize, shares: &FairShares) -> Showing {
        self.showing(Column::Seat(seat), shares.of_seat(seat) * self.won_share())
    }

    /// What lies behind a metric that is an edge. It is over won games.
    pub fn metric_showing(&self, metric: &Metric, shares: &FairShares) -> Option<Showing> {
        matches!(metric.method, Method::Edge(_))
            .then(|| self.showing(Column::Metric(metric.name), metric.fair_share(shares)))
    }

    /// This table as one of a tournament, where entry 0 is the `hero`.
    pub fn pairing(&self, hero: usize, rival: usize) -> Pairing {
        // Every table has this column: entry 0's wins over the won games.
        let scatter =
            self.ratio(Column::Metric("skill_edge")).and_then(|ratio| ratio.scatter()).unwrap_or(0.0);
        Pairing { hero, rival, hero_wins: self.entry(0).0, won_games: self.won_games(), scatter }
    }

    /// Points a game, lost games included.
    pub fn points(&self, entry: usize) -> Estimate {
        self.ratio(Column::Points(entry)).map(|ratio| ratio.mean(self.games())).unwrap_or_default()
    }

    pub fn card_count(&self, rules: &Rules, count: CardCount, rank: RankSlot) -> u64 {
        match rank.is_declared() {
            true => {
                self.declared_cards.get(rules.ranks.name(rank)).map_or(0, |counts| counts[count as usize])
            }
            false => self.cards[count as usize][rank.index()],
        }
    }

    /// A rank's counts cover its effect and its answer.
    pub fn script_count(&self, rules: &Rules, count: ScriptCount, source: Source) -> u64 {
        match (source.rank(), count) {
            (Some(rank), ScriptCount::Draws) => self.card_count(rules, CardCount::DrawsCaused, rank),
            (Some(rank), ScriptCount::TurnsCost) => self.card_count(rules, CardCount::TurnsCost, rank),
            _ => {
                self.scripts.get(script_name(rules.ranks, source)).map_or(0, |counts| counts[count as usize])
            }
        }
    }

    /// The mean place and the share of last places, over the won games under `play_on`.
    pub fn places(&self, of: Placed) -> [Estimate; 2] {
        let mean = self.ratio(Column::Place(of)).map(|ratio| ratio.mean(self.games())).unwrap_or_default();
        [mean, self.share(Column::Last(of)).1]
    }

    /// At the end of a round, or when the seat was knocked out.
    pub fn left_in_hand(&self, rules: &Rules, rank: RankSlot) -> u64 {
        let total = |counts: &[CardCount]| {
            counts.iter().map(|&count| self.card_count(rules, count, rank)).sum::<u64>()
        };
        let gained = total(&[CardCount::Dealt, CardCount::Drawn, CardCount::PickedUp]);
        gained.saturating_sub(total(&[CardCount::Played, CardCount::Discarded]))
    }

    /// The change in a team's chance to win when an average card of its opening hands becomes this rank.
    pub fn opening_value(&self, rules: &Rules, rank: RankSlot) -> Estimate {
        let team_size = (rules.players / rules.sides) as u32;
        let (hand, deck) = (f64::from(rules.options.hand_size.0 * team_size), rules.deck.len() as f64);
        let share = f64::from(rules.options.cards_of(rank)) / deck;
        let Some(ratio) =
            self.ratio(Column::Opening(rules.ranks.name(rank))).filter(|_| share > 0.0 && share < 1.0)
        else {
            return Estimate::default();
        };
        let (deals, games) = (self.deals as f64, self.games());
        let teams_in_play = (rules.starting_seats & presence(rules)(1)).count().max(1) / team_size;
        let scale = f64::from(teams_in_play) * hand * share * (deck - hand) / (deck - 1.0);
        let estimate =
            ratio.mean_about(hand * share, deals, games).map(|mean| mean * deals / games as f64 / scale);
        // A few deals can all give the same count, which would pass for certainty.
        Estimate { interval: estimate.interval.filter(|(low, high)| low < high), ..estimate }
    }

    fn quantile(&self, level: f64) -> Quantile<'_> {
        Quantile::new(&self.lengths[End::Won as usize], level)
    }

    pub fn metric(&self, metric: &Metric, shares: &FairShares) -> Estimate {
        let estimate = match (metric.method, self.ratio(Column::Metric(metric.name))) {
            (Method::Quantile(level), _) => return self.quantile(level).estimate(),
            (_, None) => return Estimate::default(),
            (Method::Ratio | Method::Scaled(_), Some(ratio)) => ratio.mean(self.games()),
            (_, Some(ratio)) => ratio.share(),
        };
        let estimate = estimate.map(|ratio| transform(metric.method, ratio, metric.fair_share(shares)).0);
        if metric.unit == Unit::Rate { estimate.within(0.0, 1.0) } else { estimate }
    }

    /// `shares` are those of this table and of the baseline's.
    pub fn metric_difference(&self, base: &Self, metric: &Metric, shares: [&FairShares; 2]) -> Difference {
        let fair = shares.map(|it| metric.fair_share(it));
        match metric.method {
            Method::Quantile(level) => self.quantile(level).difference(&base.quantile(level)),
            method => self.difference(base, Column::Metric(metric.name), method, metric.unit, fair),
        }
    }

    pub fn entry_difference(&self, base: &Self, entry: usize) -> Difference {
        self.difference(base, Column::Wins(entry), Method::Share, Unit::Rate, [0.0; 2])
    }

    /// The difference in an entry's win rate less its fair share. `shares` are those of this table and of the baseline's.
    pub fn entry_edge_difference(&self, base: &Self, entry: usize, shares: [&FairShares; 2]) -> Difference {
        let fair = [self.entry_showing(entry, shares[0]).fair, base.entry_showing(entry, shares[1]).fair];
        self.difference(base, Column::Wins(entry), Method::Edge(|it| it.of_entry(0)), Unit::Edge, fair)
    }

    fn difference(
        &self,
        base: &Self,
        column: Column,
        method: Method,
        unit: Unit,
        [fair, base_fair]: [f64; 2],
    ) -> Difference {
        let Some((own, theirs)) = self.ratio(column).zip(base.ratio(column)) else {
            return Difference::default();
        };
        let sides = (transform(method, own.value(), fair), transform(method, theirs.value(), base_fair));
        let difference = own.difference(sides.0, &theirs, sides.1, self.deals as f64);
        let estimate = match unit {
            Unit::Plain => difference.estimate,
            Unit::Rate => difference.estimate.within(-1.0, 1.0),
            Unit::Edge => difference.estimate.within(base_fair - fair - 1.0, base_fair - fair + 1.0),
        };
        Difference { estimate, ..difference }
    }
}

/// No rank has a space in its name.
fn script_name(deck: DeckRanks, source: Source) -> &'static str {
    source.rank().map_or(if source == Source::BeforeTurn { "before turn" } else { "after turn" }, |rank| {
        deck.name(rank)
    })
}

/// A metric's value from its ratio, and the slope of that function.
fn transform(method: Method, ratio: f64, fair: f64) -> (f64, f64) {
    let odds = |share: f64| share / (1.0 - share);
    match method {
        Method::Edge(_) => (ratio - fair, 1.0),
        Method::LogOdds => (libm::log(odds(ratio) / odds(fair)), 1.0 / (ratio * (1.0 - ratio))),
        Method::Scaled(parts) => (ratio / parts, 1.0 / parts),
        _ => (ratio, 1.0),
    }
}

impl FairShares {
    /// Unless `entries_keep_seats`, every entry has every seat equally often.
    pub fn new(rules: &Rules, tally: &Tally, entries_keep_seats: bool) -> Self {
        let (lengths, won) = (&tally.lengths[End::Won as usize], tally.won_games());
        let mut games_by_seats = BTreeMap::<Seats, u64>::new();
        let mut present = presence(rules);
        for (&turns, &games) in lengths {
            *games_by_seats.entry(present(turns)).or_default() += games;
        }
        let team_size = (rules.players / rules.sides) as u32;
        let share = |seat: usize| {
            let at_table = games_by_seats.iter().filter(|&(present, _)| present.has(seat));
            at_table
                .map(|(present, &games)| games as f64 / won as f64 / f64::from(present.count() / team_size))
                .sum()
        };
        let seats: Vec<f64> = (0..rules.players).map(share).collect();
        let entries = if entries_keep_seats {
            seats[..rules.sides].to_vec()
        } else {
            vec![1.0 / rules.sides as f64; rules.sides]
        };
        Self { seats, entries }
    }
}
