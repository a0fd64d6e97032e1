//! Every metric of `summary.csv`, declared once.

use super::{FairShares, GameStats, Pace};
use crate::engine::End;
use crate::rules::{Options, Rules};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    /// A fraction, which people read as a percentage.
    Rate,
    /// A difference of fractions, which people read as percentage points.
    Edge,
    Plain,
}

/// How a metric is estimated.
#[derive(Clone, Copy)]
pub(super) enum Method {
    /// A share of games, with Wilson's interval.
    Share,
    /// The same, less the fair share: of entry 0 for a skill metric, else of seat 0.
    Edge,
    /// The same, as the log of the odds over the fair odds.
    LogOdds,
    /// A ratio of sums, with Student's interval.
    Ratio,
    /// The same, of a time.
    Minutes,
    Quantile(f64),
}

/// What only some runs have to measure. A run has such metrics if any of its variants has the thing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Topics {
    pub knockouts: bool,
    pub matches: bool,
    pub pace: Option<Pace>,
}

impl Topics {
    pub const NONE: Self = Self { knockouts: false, matches: false, pace: None };
    pub const KNOCKOUTS: Self = Self { knockouts: true, ..Self::NONE };
    pub const MATCHES: Self = Self { matches: true, ..Self::NONE };
    pub const ANY_PACE: Self =
        Self { pace: Some(Pace { turn_seconds: 0.0, draw_seconds: 0.0 }), ..Self::NONE };

    pub fn of<'a>(variants: impl IntoIterator<Item = &'a Options>) -> Self {
        variants.into_iter().fold(Self::NONE, |all, options| Self {
            knockouts: all.knockouts || options.has_knockouts(),
            matches: all.matches || options.is_match(),
            pace: None,
        })
    }

    #[inline(always)]
    pub fn covers(self, needed: Self) -> bool {
        (self.knockouts || !needed.knockouts)
            && (self.matches || !needed.matches)
            && (self.pace.is_some() || needed.pace.is_none())
    }
}

/// What a game itself does not know.
#[derive(Clone, Copy)]
pub(super) struct AtTable {
    /// Whether entry 0 won.
    pub first_won: bool,
    pub pace: Option<Pace>,
}

/// A game's numerator and denominator.
type Measure = fn(&GameStats, AtTable) -> (u32, u32);

pub(crate) struct Metric {
    pub name: &'static str,
    pub unit: Unit,
    /// Whether `--stats outcomes` keeps it.
    pub is_outcome: bool,
    /// Whether it is measured at the table of one stronger bot among weaker ones.
    pub is_skill: bool,
    pub needs: Topics,
    pub(super) method: Method,
    pub(super) measure: Measure,
}

const fn metric(name: &'static str, unit: Unit, method: Method, measure: Measure) -> Metric {
    Metric { name, unit, is_outcome: false, is_skill: false, needs: Topics::NONE, method, measure }
}

const fn outcome(metric: Metric) -> Metric {
    Metric { is_outcome: true, ..metric }
}

const fn skill(metric: Metric) -> Metric {
    Metric { is_skill: true, ..outcome(metric) }
}

const fn about(needs: Topics, metric: Metric) -> Metric {
    Metric { needs, ..metric }
}

#[inline(always)]
fn if_won(game: &GameStats, value: u32) -> (u32, u32) {
    if game.end == End::Won { (value, 1) } else { (0, 0) }
}

use Method::{Edge, LogOdds, Minutes, Quantile, Ratio, Share};

/// A metric's position is its column in the tallies; stored tallies go by its name.
#[rustfmt::skip]
pub(crate) const METRICS: [Metric; 21] = [
    outcome(metric("stalemate_rate", Unit::Rate, Share, |game, _| ((game.end == End::Stalemate).into(), 1))),
    outcome(metric("turn_limit_rate", Unit::Rate, Share, |game, _| ((game.end == End::TurnLimit).into(), 1))),
    outcome(metric("turns_mean", Unit::Plain, Ratio, |game, _| if_won(game, game.turns))),
    outcome(metric("turns_median", Unit::Plain, Quantile(0.5), |_, _| (0, 0))),
    outcome(metric("turns_p99", Unit::Plain, Quantile(0.99), |_, _| (0, 0))),
    metric("active_turns_mean", Unit::Plain, Ratio, |game, _| if_won(game, game.active_turns)),
    outcome(metric("first_seat_edge", Unit::Edge, Edge, |game, _| if_won(game, game.winning_team.has(0).into()))),
    metric("choice_rate", Unit::Rate, Ratio, |game, _| (game.choice_turns, game.turns)),
    metric("accept_rate", Unit::Rate, Ratio, |game, _| (game.accept_turns, game.turns)),
    metric("longest_wait_mean", Unit::Plain, Ratio, |game, _| (game.longest_wait, 1)),
    metric("lead_changes_mean", Unit::Plain, Ratio, |game, _| (game.lead_changes, 1)),
    metric("comeback_rate", Unit::Rate, Share, |game, _| if_won(game, game.comeback.into())),
    metric("largest_attack_mean", Unit::Plain, Ratio, |game, _| (game.largest_attack, 1)),
    metric("largest_hand_mean", Unit::Plain, Ratio, |game, _| (game.largest_hand, 1)),
    about(Topics::KNOCKOUTS, metric("knockouts_mean", Unit::Plain, Ratio, |game, _| (game.knockouts, 1))),
    about(Topics::KNOCKOUTS, metric("knockout_win_rate", Unit::Rate, Share, |game, _| (game.won_by_knockout.into(), 1))),
    about(Topics::MATCHES, outcome(metric("rounds_mean", Unit::Plain, Ratio, |game, _| if_won(game, game.rounds)))),
    about(Topics::MATCHES, metric("margin_mean", Unit::Plain, Ratio, |game, _| if_won(game, game.margin))),
    about(Topics::ANY_PACE, metric("minutes_mean", Unit::Plain, Minutes, |game, table| table.pace.map_or((0, 0), |pace| if_won(game, pace.ticks(game.turns, game.cards_drawn))))),
    skill(metric("skill_edge", Unit::Edge, Edge, |game, table| if_won(game, table.first_won.into()))),
    skill(metric("skill_log_odds", Unit::Plain, LogOdds, |game, table| if_won(game, table.first_won.into()))),
];

impl Metric {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        static ALL: [Metric; METRICS.len()] = METRICS;
        ALL.iter()
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|metric| metric.name == name)
    }

    pub(super) fn fair_share(&self, shares: &FairShares) -> f64 {
        if self.is_skill { shares.of_entry(0) } else { shares.of_seat(0) }
    }

    /// How far one game can lie from another, if the metric is a mean over games.
    pub fn largest_swing(&self, rules: &Rules) -> Option<f64> {
        match (self.method, self.unit) {
            (Quantile(_) | LogOdds, _) => None,
            (_, Unit::Plain) => Some(f64::from(rules.options.max_turns.turns).max(rules.deck.len() as f64)),
            _ => Some(1.0),
        }
    }
}

/// Calls `each` with every metric's position and measure, unrolled so that the measures inline.
#[inline(always)]
pub(super) fn measure_all(game: &GameStats, table: AtTable, mut each: impl FnMut(usize, (u32, u32))) {
    macro_rules! unrolled {
        ($($position:literal)+) => {
            const _: () = assert!([$($position),+].len() == METRICS.len(), "list every position of METRICS");
            $(each($position, const { METRICS[$position].measure }(game, table));)+
        };
    }
    unrolled!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20);
}
