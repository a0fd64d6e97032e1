//! How often a second source of choices takes over from a first, by maximum likelihood.

use super::Estimate;
use super::estimate::Z;

/// The chance of one choice that was seen, under each source. They are not both 0.
#[derive(Clone, Copy)]
pub(crate) struct Likelihoods {
    pub first: f64,
    pub second: f64,
}

impl Likelihoods {
    fn at(self, share: f64) -> f64 {
        (1.0 - share) * self.first + share * self.second
    }

    /// The slope of its logarithm.
    fn score(self, share: f64) -> f64 {
        (self.second - self.first) / self.at(share)
    }
}

/// The point between `inside` and `outside` at which the test stops holding.
fn boundary(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..40 {
        let middle = (inside + outside) / 2.0;
        if holds(middle) { inside = middle } else { outside = middle }
    }
    // So that an end of the range comes out exactly.
    (inside * 1e9).round() / 1e9
}

/// The share of the second source, with its profile-likelihood interval. That widens where the choices of one game
/// go together, as those of different people do.
pub(crate) fn mixture_share(games: &[&[Likelihoods]]) -> Estimate {
    let all = || games.iter().copied().flatten();
    if all().all(|it| it.first == it.second) {
        return Estimate::default();
    }
    let best = boundary(0.0, 1.0, |share| all().map(|it| it.score(share)).sum::<f64>() > 0.0);
    let of_games = Vec::from_iter(games.iter().map(|game| game.iter().map(|it| it.score(best)).sum::<f64>()));
    let (count, information) = (games.len() as f64, all().map(|it| it.score(best).powi(2)).sum::<f64>());
    let mean = of_games.iter().sum::<f64>() / count;
    let scatter = of_games.iter().map(|score| (score - mean).powi(2)).sum::<f64>() * count / (count - 1.0);
    let design_effect = (scatter / information).max(1.0);
    let log_likelihood = |share: f64| all().map(|it| libm::log(it.at(share))).sum::<f64>();
    let least = log_likelihood(best) - design_effect * Z * Z / 2.0;
    let [low, high] = [0.0, 1.0].map(|end| boundary(best, end, |share| log_likelihood(share) > least));
    Estimate { value: Some(best), interval: Some((low, high)), games: games.len() as u64 }
}
