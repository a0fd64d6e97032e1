//! Every metric of `summary.csv` and every count of `games.csv`, declared once.

use super::pace::TICKS_PER_MINUTE;
use super::{FairShares, GameStats, Pace};
use crate::cards::Seats;
use crate::engine::End;
use crate::rules::{Options, Rules};
use Method::{Edge, LogOdds, Quantile, Ratio, Scaled, Share};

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
    /// The same, less this fair share.
    Edge(fn(&FairShares) -> f64),
    /// The same, as the log of the odds over entry 0's fair odds.
    LogOdds,
    /// A ratio of sums, with Student's interval.
    Ratio,
    /// The same, of a quantity that is counted in so many parts.
    Scaled(f64),
    Quantile(f64),
}

/// What only some runs have to measure. A run has such metrics if any of its variants has the thing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Topics {
    pub knockouts: bool,
    pub matches: bool,
    pub places: bool,
    pub pace: Option<Pace>,
    /// Catching up, ganging up and long games. Only studies that were stored without these lack them.
    pub balance: bool,
}

impl Topics {
    pub const NONE: Self =
        Self { knockouts: false, matches: false, places: false, pace: None, balance: false };
    pub const BALANCE: Self = Self { balance: true, ..Self::NONE };
    pub const KNOCKOUTS: Self = Self { knockouts: true, ..Self::NONE };
    pub const MATCHES: Self = Self { matches: true, ..Self::NONE };
    pub const PLACES: Self = Self { places: true, ..Self::NONE };
    pub const ANY_PACE: Self =
        Self { pace: Some(Pace { turn_seconds: 0.0, draw_seconds: 0.0 }), ..Self::NONE };

    pub fn of<'a>(variants: impl IntoIterator<Item = &'a Options>) -> Self {
        variants.into_iter().fold(Self::BALANCE, |all, options| Self {
            knockouts: all.knockouts || options.has_knockouts(),
            matches: all.matches || options.is_match(),
            places: all.places || options.play_on,
            ..all
        })
    }

    #[inline(always)]
    pub fn covers(self, needed: Self) -> bool {
        (self.knockouts || !needed.knockouts)
            && (self.matches || !needed.matches)
            && (self.places || !needed.places)
            && (self.balance || !needed.balance)
            && (self.pace.is_some() || needed.pace.is_none())
    }

    /// The columns of `games.csv` that follow `opening_hand`, each with its value in a game.
    #[inline(always)]
    pub fn counts(self) -> impl Iterator<Item = (&'static str, Count)> {
        COUNTS.iter().filter(move |(_, needs, _)| self.covers(*needs)).map(|&(name, _, count)| (name, count))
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
    /// What reports call it. They turn "game" into "match" and "player's" into "team's" where that fits.
    pub plain_name: &'static str,
    /// What follows a value, such as " turns".
    pub suffix: &'static str,
    pub definition: &'static str,
    pub unit: Unit,
    /// Whether `--stats outcomes` keeps it.
    pub is_outcome: bool,
    /// Whether it is measured at the table of one stronger bot among weaker ones.
    pub is_skill: bool,
    pub needs: Topics,
    pub(super) method: Method,
    pub(super) measure: Measure,
}

#[inline(always)]
fn if_won(game: &GameStats, value: u32) -> (u32, u32) {
    if game.end == End::Won { (value, 1) } else { (0, 0) }
}

/// Whether the one seat that is `chosen`, if there is one, is among the winners.
#[inline(always)]
fn if_alone(game: &GameStats, chosen: Seats) -> (u32, u32) {
    ((!(chosen & game.winning_team).is_empty()).into(), (!chosen.is_empty()).into())
}

/// Tallies are whole numbers, so one game's share is counted in so many parts.
const SHARE_PARTS: u32 = 1 << 20;

#[inline(always)]
fn worst_hit_share(game: &GameStats) -> (u32, u32) {
    let parts = f64::from(game.worst_hit) * f64::from(SHARE_PARTS) / f64::from(game.hits.max(1));
    ((parts + 0.5) as u32, (game.hits > 0).into())
}

/// Declares `METRICS`, and measures them one by one, since a loop would not inline the measures.
macro_rules! metrics {
    ($($metric:expr,)+) => {
        /// A metric's position is its column in the tallies; stored tallies go by its name.
        pub(crate) const METRICS: &[Metric] = &[$($metric),+];

        /// Calls `each` with every metric's position and measure.
        #[inline(always)]
        pub(super) fn measure_all(game: &GameStats, table: AtTable, mut each: impl FnMut(usize, (u32, u32))) {
            let mut positions = 0..;
            $(each(positions.next().unwrap_or(0), const { $metric.measure }(game, table));)+
        }
    };
}

metrics! {
    Metric::new("stalemate_rate", Unit::Rate, Share, |game, _| ((game.end == End::Stalemate).into(), 1)).outcome()
        .called("stalemates", "", "The share of games that nobody wins because no cards are left to draw."),
    Metric::new("turn_limit_rate", Unit::Rate, Share, |game, _| ((game.end == End::TurnLimit).into(), 1)).outcome()
        .called("games cut off", "", "The share of games that reach the turn limit with no winner."),
    Metric::new("turns_mean", Unit::Plain, Ratio, |game, _| if_won(game, game.turns)).outcome()
        .called("game length", " turns", "The average number of turns in a game that somebody wins. Being skipped counts as a turn."),
    Metric::new("turns_median", Unit::Plain, Quantile(0.5), |_, _| (0, 0)).outcome()
        .called("typical game length", " turns", "Half of the won games are over within this many turns."),
    Metric::new("turns_p90", Unit::Plain, Quantile(0.9), |_, _| (0, 0)).outcome().needing(Topics::BALANCE)
        .called("length of a long game", " turns", "One won game in ten lasts longer."),
    Metric::new("turns_p99", Unit::Plain, Quantile(0.99), |_, _| (0, 0)).outcome()
        .called("length of a very long game", " turns", "Only one won game in a hundred lasts longer."),
    Metric::new("active_turns_mean", Unit::Plain, Ratio, |game, _| if_won(game, game.active_turns))
        .called("turns really played", " turns", "The game length without the turns that are lost to skips and other attacks."),
    Metric::new("first_seat_edge", Unit::Edge, Edge(|shares| shares.of_seat(0)), |game, _| if_won(game, game.winning_team.has(0).into())).outcome()
        .called("first player's advantage", "", "How much more often than their fair share those who start win."),
    Metric::new("choice_rate", Unit::Rate, Ratio, |game, _| (game.choice_turns, game.turns))
        .called("turns with a choice", "", "The share of turns that begin with a choice between different cards."),
    Metric::new("accept_rate", Unit::Rate, Ratio, |game, _| (game.accept_turns, game.turns))
        .called("turns taking an attack", "", "The share of turns in which a player is skipped, or has to draw or pick up for an attack."),
    Metric::new("longest_wait_mean", Unit::Plain, Ratio, |game, _| (game.longest_wait, 1))
        .called("longest wait", " turns", "The most turns in a row that anyone has to sit through in a game without really playing, on average."),
    Metric::new("lead_changes_mean", Unit::Plain, Ratio, |game, _| (game.lead_changes, 1))
        .called("lead changes", " times", "How often in a game the smallest hand passes to another player."),
    Metric::new("comeback_rate", Unit::Rate, Share, |game, _| if_won(game, game.comeback.into()))
        .called("comebacks", "", "The share of won games in which the winner, or a partner, once held five or more cards above the smallest hand."),
    Metric::new("halfway_leader_edge", Unit::Edge, Edge(FairShares::of_any_seat), |game, _| if_alone(game, game.halfway_leader)).needing(Topics::BALANCE)
        .called("halfway leader's advantage", "", "How much more often than a fair share the player who holds the fewest cards halfway through goes on to win. The lower it is, the more open the second half."),
    Metric::new("halfway_last_edge", Unit::Edge, Edge(FairShares::of_any_seat), |game, _| if_alone(game, game.halfway_last)).needing(Topics::BALANCE)
        .called("catch-up edge", "", "How much more often than a fair share the player who holds the most cards halfway through still wins. It is mostly below zero, and the nearer to zero, the easier it is to catch up."),
    Metric::new("worst_hit_share", Unit::Rate, Scaled(SHARE_PARTS as f64), |game, _| worst_hit_share(game)).needing(Topics::BALANCE)
        .called("worst-hit seat's share", "", "Of the cards that attacks and effects make anyone draw in a game, the share that goes to whoever gets most, on average. It rises where players gang up on one."),
    Metric::new("largest_attack_mean", Unit::Plain, Ratio, |game, _| (game.largest_attack, 1))
        .called("biggest draw attack", " cards", "The most cards that anyone is told to draw at once in a game, on average."),
    Metric::new("largest_hand_mean", Unit::Plain, Ratio, |game, _| (game.largest_hand, 1))
        .called("biggest hand", " cards", "The most cards that anyone holds during a game, on average."),
    Metric::new("knockouts_mean", Unit::Plain, Ratio, |game, _| (game.knockouts, 1)).needing(Topics::KNOCKOUTS)
        .called("knock-outs", " players", "How many are put out by the hand limit or a script in a game, on average."),
    Metric::new("knockout_win_rate", Unit::Rate, Share, |game, _| (game.won_by_knockout.into(), 1)).needing(Topics::KNOCKOUTS)
        .called("wins by knock-out", "", "The share of games that are won because no opponent is left."),
    Metric::new("rounds_mean", Unit::Plain, Ratio, |game, _| if_won(game, game.rounds)).needing(Topics::MATCHES).outcome()
        .called("rounds played", " rounds", "How many rounds it takes until somebody has won, on average."),
    Metric::new("margin_mean", Unit::Plain, Ratio, |game, _| if_won(game, game.margin)).needing(Topics::MATCHES)
        .called("winning margin", " score points", "How far the winner's score lies from the next best, on average."),
    Metric::new("first_out_wait_mean", Unit::Plain, Ratio, |game, _| if_won(game, game.first_out_wait)).needing(Topics::PLACES)
        .called("wait of the first one out", " turns", "How long the winner has to watch while the others play on for their places, on average."),
    Metric::new("minutes_mean", Unit::Plain, Scaled(TICKS_PER_MINUTE), |game, table| table.pace.map_or((0, 0), |pace| if_won(game, pace.ticks(game.turns, game.cards_drawn)))).needing(Topics::ANY_PACE)
        .called("playing time", " minutes", "The average time of a won game at the stated pace, without shuffling, dealing and scoring."),
    Metric::new("skill_edge", Unit::Edge, Edge(|shares| shares.of_entry(0)), |game, table| if_won(game, table.first_won.into())).skill()
        .called("reward for skill", "", "How much more often than its fair share a stronger bot wins at a table of weaker ones. With pure luck it is zero."),
    Metric::new("skill_log_odds", Unit::Plain, LogOdds, |game, table| if_won(game, table.first_won.into())).skill()
        .called("reward for skill in log odds", "", "The reward for skill on a scale that can be compared between tables of different sizes."),
}

type Count = fn(&GameStats) -> u32;

/// The columns of `games.csv` that `--stats all` fills, in runs that have their topic. They must keep their order.
const COUNTS: &[(&str, Topics, Count)] = &[
    ("active_turns", Topics::NONE, |game| game.active_turns),
    ("choice_turns", Topics::NONE, |game| game.choice_turns),
    ("accept_turns", Topics::NONE, |game| game.accept_turns),
    ("longest_wait", Topics::NONE, |game| game.longest_wait),
    ("lead_changes", Topics::NONE, |game| game.lead_changes),
    ("comeback", Topics::NONE, |game| game.comeback.into()),
    ("largest_attack", Topics::NONE, |game| game.largest_attack),
    ("largest_hand", Topics::NONE, |game| game.largest_hand),
    ("knockouts", Topics::KNOCKOUTS, |game| game.knockouts),
    ("knockout_win", Topics::KNOCKOUTS, |game| game.won_by_knockout.into()),
    ("rounds", Topics::MATCHES, |game| game.rounds),
    ("margin", Topics::MATCHES, |game| game.margin),
    ("cards_drawn", Topics::ANY_PACE, |game| game.cards_drawn),
    ("first_out_wait", Topics::PLACES, |game| game.first_out_wait),
];

impl Metric {
    const fn new(name: &'static str, unit: Unit, method: Method, measure: Measure) -> Self {
        let (is_outcome, is_skill, needs) = (false, false, Topics::NONE);
        Self {
            name,
            plain_name: "",
            suffix: "",
            definition: "",
            unit,
            is_outcome,
            is_skill,
            needs,
            method,
            measure,
        }
    }

    const fn called(self, plain_name: &'static str, suffix: &'static str, definition: &'static str) -> Self {
        Self { plain_name, suffix, definition, ..self }
    }

    const fn outcome(self) -> Self {
        Self { is_outcome: true, ..self }
    }

    const fn skill(self) -> Self {
        Self { is_skill: true, ..self.outcome() }
    }

    const fn needing(self, needs: Topics) -> Self {
        Self { needs, ..self }
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        METRICS.iter()
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|metric| metric.name == name)
    }

    pub(super) fn fair_share(&self, shares: &FairShares) -> f64 {
        if let Edge(fair) = self.method { fair(shares) } else { shares.of_entry(0) }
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
