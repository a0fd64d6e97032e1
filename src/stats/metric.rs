//! Every metric of `summary.csv`, declared once.

use super::{FairShares, GameStats};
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
    Quantile(f64),
}

/// What only some rules have to measure. A run has such metrics if any of its variants has the thing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Topics {
    pub knockouts: bool,
    pub matches: bool,
}

impl Topics {
    pub const NONE: Self = Self { knockouts: false, matches: false };
    pub const KNOCKOUTS: Self = Self { knockouts: true, ..Self::NONE };
    pub const MATCHES: Self = Self { matches: true, ..Self::NONE };

    pub fn of<'a>(variants: impl IntoIterator<Item = &'a Options>) -> Self {
        variants.into_iter().fold(Self::NONE, |all, options| Self {
            knockouts: all.knockouts || options.has_knockouts(),
            matches: all.matches || options.is_match(),
        })
    }

    #[inline(always)]
    pub fn covers(self, needed: Self) -> bool {
        (self.knockouts || !needed.knockouts) && (self.matches || !needed.matches)
    }
}

/// A game's numerator and denominator. The flag says whether entry 0 won.
type Measure = fn(&GameStats, bool) -> (u32, u32);

pub(crate) struct Metric {
    pub name: &'static str,
    /// A few words for tables and sentences.
    pub title: &'static str,
    pub unit: Unit,
    /// Whether `--stats outcomes` keeps it.
    pub is_outcome: bool,
    /// Whether it is measured at the table of one stronger bot among weaker ones.
    pub is_skill: bool,
    pub needs: Topics,
    pub(super) method: Method,
    pub(super) measure: Measure,
}

const fn metric(
    name: &'static str,
    title: &'static str,
    unit: Unit,
    method: Method,
    measure: Measure,
) -> Metric {
    Metric { name, title, unit, is_outcome: false, is_skill: false, needs: Topics::NONE, method, measure }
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

use Method::{Edge, LogOdds, Quantile, Ratio, Share};

/// A metric's position is its column in the tallies; stored tallies go by its name.
#[rustfmt::skip]
pub(crate) const METRICS: [Metric; 20] = [
    outcome(metric("stalemate_rate", "stalemates", Unit::Rate, Share, |game, _| ((game.end == End::Stalemate).into(), 1))),
    outcome(metric("turn_limit_rate", "games at the turn limit", Unit::Rate, Share, |game, _| ((game.end == End::TurnLimit).into(), 1))),
    outcome(metric("turns_mean", "mean turns", Unit::Plain, Ratio, |game, _| if_won(game, game.turns))),
    outcome(metric("turns_median", "median turns", Unit::Plain, Quantile(0.5), |_, _| (0, 0))),
    outcome(metric("turns_p99", "turns of the longest 1%", Unit::Plain, Quantile(0.99), |_, _| (0, 0))),
    metric("active_turns_mean", "active turns", Unit::Plain, Ratio, |game, _| if_won(game, game.active_turns)),
    outcome(metric("first_seat_edge", "first seat's edge", Unit::Edge, Edge, |game, _| if_won(game, game.winning_team.has(0).into()))),
    metric("choice_rate", "turns with a choice", Unit::Rate, Ratio, |game, _| (game.choice_turns, game.turns)),
    metric("accept_rate", "turns taking an attack", Unit::Rate, Ratio, |game, _| (game.accept_turns, game.turns)),
    metric("longest_wait_mean", "longest wait", Unit::Plain, Ratio, |game, _| (game.longest_wait, 1)),
    metric("lead_changes_mean", "lead changes", Unit::Plain, Ratio, |game, _| (game.lead_changes, 1)),
    metric("comeback_rate", "comebacks", Unit::Rate, Share, |game, _| if_won(game, game.comeback.into())),
    metric("largest_attack_mean", "largest draw attack", Unit::Plain, Ratio, |game, _| (game.largest_attack, 1)),
    metric("largest_hand_mean", "largest hand", Unit::Plain, Ratio, |game, _| (game.largest_hand, 1)),
    about(Topics::KNOCKOUTS, metric("knockouts_mean", "knock-outs", Unit::Plain, Ratio, |game, _| (game.knockouts, 1))),
    about(Topics::KNOCKOUTS, metric("knockout_win_rate", "games won by knock-out", Unit::Rate, Share, |game, _| (game.won_by_knockout.into(), 1))),
    about(Topics::MATCHES, outcome(metric("rounds_mean", "rounds", Unit::Plain, Ratio, |game, _| if_won(game, game.rounds)))),
    about(Topics::MATCHES, metric("margin_mean", "winner's margin", Unit::Plain, Ratio, |game, _| if_won(game, game.margin))),
    skill(metric("skill_edge", "skill edge", Unit::Edge, Edge, |game, first_won| if_won(game, first_won.into()))),
    skill(metric("skill_log_odds", "skill, as log odds", Unit::Plain, LogOdds, |game, first_won| if_won(game, first_won.into()))),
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
            (_, Unit::Plain) => Some(f64::from(rules.options.max_turns.0).max(rules.deck.len() as f64)),
            _ => Some(1.0),
        }
    }
}

/// Calls `each` with every metric's position and measure, unrolled so that the measures inline.
#[inline(always)]
pub(super) fn measure_all(game: &GameStats, first_won: bool, mut each: impl FnMut(usize, (u32, u32))) {
    macro_rules! unrolled {
        ($($position:literal)+) => {
            const _: () = assert!([$($position),+].len() == METRICS.len(), "list every position of METRICS");
            $(each($position, const { METRICS[$position].measure }(game, first_won));)+
        };
    }
    unrolled!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19);
}
