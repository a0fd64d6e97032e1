//! Bradley-Terry ratings on the Elo scale.

use super::Estimate;
use super::estimate::{LEAST_SCATTER, Z, normal_tail};
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

/// Elo points for one unit of log strength.
pub(super) const ELO: f64 = 400.0 / std::f64::consts::LN_10;

/// The games of one `hero` among copies of one `rival`.
pub(crate) struct Pairing {
    pub hero: usize,
    pub rival: usize,
    pub hero_wins: u64,
    pub won_games: u64,
    /// The sum of squares of the hero's wins between deals.
    pub scatter: f64,
}

impl Pairing {
    /// The luck that these deals did not show, but that the interval of their win rate allows for.
    fn unseen_scatter(&self, fair: f64) -> f64 {
        let is_sweep = self.hero_wins == 0 || self.hero_wins == self.won_games;
        if is_sweep { 2.0 * fair * (1.0 - fair) } else { (LEAST_SCATTER - self.scatter).max(0.0) }
    }
}

/// The chance of one bot among copies of another, given its lead in log strength.
pub(super) fn win_chance(lead: f64, players: usize) -> f64 {
    1.0 / (1.0 + (players - 1) as f64 * libm::exp(-lead))
}

/// Sums over deals of each entrant's score and of the products of scores. All pairings play the same
/// deals, so these tell how their luck is shared. A score is wins above the fair share, times the seats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scores {
    sums: Vec<i128>,
    products: Vec<i128>,
}

impl Scores {
    pub fn add_deal(&mut self, scores: &[i64]) {
        self.make_room(scores.len());
        for (row, &score) in scores.iter().enumerate() {
            self.sums[row] += i128::from(score);
            for (column, &other) in scores.iter().enumerate() {
                self.products[row * scores.len() + column] += i128::from(score * other);
            }
        }
    }

    fn make_room(&mut self, entrants: usize) {
        if self.sums.len() < entrants {
            self.sums.resize(entrants, 0);
            self.products.resize(entrants * entrants, 0);
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.make_room(other.sums.len());
        self.sums.iter_mut().zip(other.sums).for_each(|(sum, more)| *sum += more);
        self.products.iter_mut().zip(other.products).for_each(|(sum, more)| *sum += more);
    }

    pub(super) fn sum(&self, entrant: usize) -> f64 {
        self.sums.get(entrant).map_or(0.0, |&sum| sum as f64)
    }

    /// The sum of products about the means.
    pub(super) fn scatter(&self, first: usize, second: usize, deals: u64) -> f64 {
        let product =
            self.products.get(first * self.sums.len() + second).map_or(0.0, |&product| product as f64);
        product - self.sum(first) * self.sum(second) / deals.max(1) as f64
    }
}

pub(crate) struct Ratings {
    /// By entrant, in Elo.
    pub estimates: Vec<Estimate>,
    /// Of the log strengths. `None` if there are no intervals.
    covariance: Option<DMatrix<f64>>,
}

impl Ratings {
    /// The test that two entrants are equally strong.
    pub fn gap_p_value(&self, first: usize, second: usize) -> Option<f64> {
        let covariance = self.covariance.as_ref()?;
        let variance =
            covariance[(first, first)] + covariance[(second, second)] - 2.0 * covariance[(first, second)];
        let gap = (self.estimates[first].value? - self.estimates[second].value?) / ELO;
        (variance > 0.0).then(|| 2.0 * normal_tail(gap.abs() / variance.sqrt()))
    }
}

/// Entrant 0 is at 0. The prior is one more game at each table, shared out as between equals,
/// which keeps a rating finite when a bot wins every game.
pub(crate) fn ratings(
    entrants: usize,
    players: usize,
    pairings: &[Pairing],
    scores: &Scores,
    deals: u64,
) -> Ratings {
    let games = pairings.iter().map(|pairing| pairing.won_games).sum();
    let fair = 1.0 / players as f64;
    // A sum over pairings of weight * (hero - rival)(hero - rival)', without entrant 0.
    let spread = |weight: &dyn Fn(&Pairing) -> f64| {
        let mut matrix = DMatrix::<f64>::zeros(entrants, entrants);
        for pairing @ &Pairing { hero, rival, .. } in pairings {
            for (row, column, sign) in
                [(hero, hero, 1.0), (rival, rival, 1.0), (hero, rival, -1.0), (rival, hero, -1.0)]
            {
                matrix[(row, column)] += sign * weight(pairing);
            }
        }
        matrix.remove_row(0).remove_column(0)
    };
    let mut strengths = DVector::<f64>::zeros(entrants);
    let mut inverse: Option<DMatrix<f64>> = None;
    for _ in 0..200 {
        let chance =
            |pairing: &Pairing| win_chance(strengths[pairing.hero] - strengths[pairing.rival], players);
        let mut slope = DVector::<f64>::zeros(entrants);
        for pairing in pairings {
            let surprise = pairing.hero_wins as f64 + fair - (pairing.won_games + 1) as f64 * chance(pairing);
            slope[pairing.hero] += surprise;
            slope[pairing.rival] -= surprise;
        }
        inverse =
            spread(&|pairing| (pairing.won_games + 1) as f64 * chance(pairing) * (1.0 - chance(pairing)))
                .try_inverse();
        let Some(step) = inverse.as_ref().map(|inverse| (inverse * slope.remove_row(0)).insert_row(0, 0.0))
        else {
            break;
        };
        // Newton's method overshoots on lopsided results unless its steps are kept short.
        strengths += &step / step.amax().max(1.0);
        if step.amax() < 1e-12 {
            break;
        }
    }
    let Some(inverse) = inverse.filter(|_| games > 0) else {
        return Ratings { estimates: vec![Estimate::default(); entrants], covariance: None };
    };
    let covariance = (deals > 1).then(|| {
        let luck = DMatrix::from_fn(entrants - 1, entrants - 1, |row, column| {
            scores.scatter(row + 1, column + 1, deals) * fair * fair * deals as f64 / (deals - 1) as f64
        });
        let covariance = &inverse * (luck + spread(&|pairing| pairing.unseen_scatter(fair))) * &inverse;
        covariance.insert_row(0, 0.0).insert_column(0, 0.0)
    });
    let rating = |entrant: usize| {
        let margin = covariance.as_ref().map(|it| Z * it[(entrant, entrant)].max(0.0).sqrt());
        let interval = margin.map(|margin| (strengths[entrant] - margin, strengths[entrant] + margin));
        Estimate { value: Some(strengths[entrant]), interval, games }.map(|strength| strength * ELO)
    };
    Ratings { estimates: (0..entrants).map(rating).collect(), covariance }
}
