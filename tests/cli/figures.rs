//! Figures from a separately written implementation of the rules.

use crate::{Desk, number};

#[test]
fn random_bots_give_the_reference_figures() {
    let reference: [(&str, f64, f64, f64); 11] = [
        ("classic --players 2", 55.90, 40.2, 0.5049),
        ("classic --players 4", 57.76, 28.0, 0.2595),
        ("classic --players 10", 96.64, 33.7, 0.1102),
        ("super --players 2", 47.30, 35.1, 0.5029),
        ("super --players 4", 46.85, 22.1, 0.2554),
        ("super --set skip_stacking=off", 47.46, 22.6, 0.2549),
        ("super --set skip_stacking=from_next", 47.22, 22.2, 0.2558),
        ("super --players 10", 79.40, 24.7, 0.1081),
        ("extreme --players 2", 56.88, 48.5, 0.5025),
        ("extreme --players 4", 52.59, 38.3, 0.2550),
        ("extreme --players 10", 60.50, 35.2, 0.1097),
    ];
    let desk = Desk::new();
    // Three and a half standard errors of both runs; the reference has at least 400,000 games.
    let tolerance = 3.5 * (1.0 / 100_000.0 + 1.0 / 400_000.0_f64).sqrt();
    for (rules, turns, deviation, first_seat) in reference {
        desk.run(&format!("run --bots random --stats outcomes --out out --force --rules {rules}"));
        let mean = desk.metric("out", "turns_mean");
        assert!((number(&mean, "value") - turns).abs() < tolerance * deviation, "{rules}: {mean:?}");
        let rate = number(&desk.rows("out/seats.csv")[0], "win_rate");
        assert!(
            (rate - first_seat).abs() < tolerance * (first_seat * (1.0 - first_seat)).sqrt(),
            "{rules}: {rate}"
        );
    }
}

#[test]
fn random_bots_give_the_reference_figures_under_further_rules() {
    type Means = &'static [(&'static str, f64)];
    // Each reference run's rules and games, and its means.
    let reference: [(&str, f64, Means); 4] = [
        ("no_mercy", 6000.0, &[("turns", 90.4), ("knockouts", 2.57)]),
        ("classic112", 12_000.0, &[("turns", 57.4)]),
        ("classic --set jump_in=cancels", 12_000.0, &[("turns", 52.4)]),
        ("classic --set match_to=500", 1000.0, &[("turns", 607.2), ("rounds", 10.49)]),
    ];
    let desk = Desk::new();
    for (rules, reference_games, means) in reference {
        let games = 3.0 * reference_games;
        desk.run(&format!("run --bots random --games {games} --out out --force --rules {rules}"));
        for (name, expected) in means {
            let mean = desk.metric("out", &format!("{name}_mean"));
            let error = (number(&mean, "ci_high") - number(&mean, "value")) / 1.96;
            // Three and a half standard errors of both runs.
            let tolerance = 3.5 * error * (1.0 + games / reference_games).sqrt();
            assert!(tolerance < 0.05 * expected, "{rules}: {mean:?} is too rough to compare");
            assert!((number(&mean, "value") - expected).abs() < tolerance, "{rules}: {mean:?}");
        }
    }
}

fn first_bots_bounds(desk: &Desk, bots: &str, games: u32) -> Vec<(f64, f64)> {
    let grid = "--vary rules=classic,super,extreme --vary players=2,4 --skill off --stats outcomes";
    desk.run(&format!("compare --bots {bots} {grid} --games {games} --out out --force"));
    let first = desk.rows("out/bots.csv").into_iter().filter(|row| row["entry"] == "0");
    first.map(|row| (number(&row, "ci_low"), number(&row, "win_rate"))).collect()
}

#[test]
fn greedy_is_as_strong_as_the_reference_heuristic() {
    let rates = first_bots_bounds(&Desk::new(), "greedy,random", 100_000);
    for ((_, rate), reference) in rates.into_iter().zip([0.619, 0.584, 0.629, 0.322, 0.310, 0.357]) {
        assert!(rate >= reference, "{rate} is below {reference}");
    }
}

#[test]
fn the_stronger_bots_beat_greedy() {
    for (bot, games) in [("tuned", 40_000), ("network", 2000), ("mcts:iterations=6", 1000)] {
        let rates = first_bots_bounds(&Desk::new(), &format!("{bot},greedy"), games);
        for ((low, _), fair) in rates.into_iter().zip([0.5, 0.5, 0.5, 0.25, 0.25, 0.25]) {
            assert!(low > fair, "{bot}: {low} is not above {fair}");
        }
    }
}

/// Without noise in long rounds, the four seats repeat the same swaps or skips in these games until the turn limit.
#[test]
fn networks_leave_a_cycle_of_moves() {
    let (desk, run) =
        (Desk::new(), "run --rules extreme --bots network:network=general-2 --seed 1 --per-game");
    for game in [2983, 4914] {
        desk.run(&format!("{run} --only-game {game} --out out --force"));
        let row = &desk.rows("out/games.csv")[0];
        assert!((1000.0..10_000.0).contains(&number(row, "turns")), "{row:?}");
    }
}
