use super::estimate::Ratio;
use super::*;

fn assert_near(actual: (f64, f64), expected: (f64, f64)) {
    assert!(
        (actual.0 - expected.0).abs().max((actual.1 - expected.1).abs()) < 1e-6,
        "{actual:?} is not {expected:?}"
    );
}

#[test]
fn intervals_match_textbook_values() {
    let wilson = Ratio::new(&[30, 100, 30, 30, 100, 0, 0, 0, 0]).unwrap().share();
    assert_near(wilson.interval.unwrap(), (0.218_948_85, 0.395_848_55));
    // The values 1, 2, 3, 4 and 10.
    let student = Ratio::new(&[20, 5, 130, 20, 5, 0, 0, 0, 0]).unwrap().mean(5);
    assert_near(student.interval.unwrap(), (0.0, 8.389_945_16));
    // The same, each plus 10.
    let student = Ratio::new(&[70, 5, 1030, 70, 5, 0, 0, 0, 0]).unwrap().mean(5);
    assert_near(student.interval.unwrap(), (9.610_054_84, 18.389_945_16));
}

#[test]
fn holm_steps_down_and_skips_what_is_no_test() {
    assert_eq!(
        holm(&[Some(0.5), None, Some(0.125), Some(0.375)]),
        [Some(0.75), None, Some(0.375), Some(0.75)]
    );
}

fn duel(wins: u64, losses: u64) -> ([Pairing; 1], Scores) {
    let mut scores = Scores::default();
    (0..wins + losses).for_each(|deal| scores.add_deal(if deal < wins { &[2, -2] } else { &[-2, 2] }));
    let scatter = (4 * wins * losses) as f64 / (wins + losses - 1) as f64;
    ([Pairing { scatter, hero: 0, rival: 1, hero_wins: 2 * wins, won_games: 2 * (wins + losses) }], scores)
}

#[test]
fn ratings_follow_the_elo_scale() {
    let (pairings, scores) = duel(10_000, 1000);
    let rating = ratings(2, 2, &pairings, &scores, 11_000).estimates[1];
    assert!((rating.value.unwrap() + 400.0).abs() < 0.1);
    // Both games of a deal went the same way, so they count as one.
    let (low, high) = rating.interval.unwrap();
    assert!((high - low - 2.0 * 1.96 * 173.72 * (1.0 / 10_000.0 + 1.0 / 1000.0_f64).sqrt()).abs() < 0.05);
}

#[test]
fn a_bot_that_wins_every_game_gets_a_finite_rating_and_a_verdict() {
    let (pairings, scores) = duel(16, 0);
    let rating = ratings(2, 2, &pairings, &scores, 16).estimates[1];
    let (low, high) = rating.interval.unwrap();
    assert!(low.is_finite() && low < rating.value.unwrap() && high < 0.0);
    let test = Sprt { margin: 20.0, alpha: 0.05, beta: 0.05 };
    assert_eq!(test.verdict(2, &pairings, &scores, 16), Verdict::Better { entrant: 0 });
}

#[test]
fn options_govern_only_mechanics_that_are_counted() {
    let governed = crate::rules::Options::names().into_iter().flat_map(crate::rules::governed_by);
    governed.for_each(|name| assert!(mechanic_names().any(|known| known == *name), "{name}"));
}

#[test]
fn the_docs_list_every_metric_and_mechanic() {
    let docs = include_str!("../../docs/results.md");
    assert!(Metric::all().all(|metric| !metric.plain_name.is_empty() && !metric.definition.is_empty()));
    for name in Metric::all().map(|metric| metric.name).chain(mechanic_names()) {
        assert!(docs.contains(&format!("`{name}`")), "docs/results.md lacks {name}");
    }
}

#[test]
fn a_mean_of_independent_estimates_adds_their_variances() {
    let around = |value: f64, margin: f64, games| Estimate {
        value: Some(value),
        interval: Some((value - margin, value + margin)),
        games,
    };
    assert_eq!(Estimate::mean([around(30.0, 3.0, 100), around(50.0, 4.0, 100)]), around(40.0, 2.5, 200));
}
