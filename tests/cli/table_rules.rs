//! Teams, matches and jumping in.

use crate::{Desk, number};

#[test]
fn an_entry_is_a_team_whose_seats_win_together() {
    let desk = Desk::new();
    let said =
        desk.run("run --set teams=2 --players 6 --bots greedy,random --games 1000 --per-game --out out");
    assert!(said.contains("above its fair share of 50"), "{said}");
    let seats = desk.column("out/seats.csv", "wins");
    assert!(seats.len() == 6 && seats[..4] == seats[2..]);
    let games = desk.rows("out/games.csv");
    for game in &games {
        assert!(["0 1 0 1 0 1", "1 0 1 0 1 0"].contains(&game["seating"].as_str()), "{game:?}");
        assert_eq!(
            game["seating"].split(' ').nth(number(game, "winner_seat") as usize).unwrap(),
            game["winner_entry"]
        );
    }
    let wins =
        ["0", "1"].map(|entry| games.iter().filter(|game| game["winner_entry"] == entry).count().to_string());
    assert_eq!(desk.column("out/bots.csv", "wins"), wins);
}

#[test]
fn a_tournament_of_teams_seats_each_bot_as_each_team() {
    let desk = Desk::new();
    desk.run("tournament --set teams=3 --bots random,greedy --games 3000 --out out");
    let matchups = desk.rows("out/matchups.csv");
    assert!(matchups.len() == 2 && matchups.iter().all(|row| row["players"] == "6"));
    assert!(matchups.iter().all(|row| number(row, "games") == 3.0 * number(row, "deals")));
    assert!(number(&matchups[0], "ci_high") < 1.0 / 3.0 && number(&matchups[1], "ci_low") > 1.0 / 3.0);
    assert!(number(&desk.rows("out/ratings.csv")[1], "ci_low") > 0.0);
}

#[test]
fn tuning_mends_a_bad_weight_of_a_team() {
    let desk = Desk::new();
    desk.run("tune --set teams=2 --bots greedy:color=-2,greedy --games 60k --out mended.toml");
    desk.run("run --set teams=2 --bots mended.toml,greedy:color=-2 --games 10k --stats outcomes --out out");
    assert!(number(&desk.rows("out/bots.csv")[0], "ci_low") > 0.5);
}

#[test]
fn every_bot_plays_a_match_of_teams_that_replays() {
    let desk = Desk::new();
    let rules = "--rules no_mercy --set teams=2 --set match_to=300 --set jump_in=adds";
    for bots in ["uniform,tuned", "network,forgetful", "mcts:iterations=5,random"] {
        desk.run(&format!("run {rules} --bots {bots} --games 4 --record games.jsonl --out out --force"));
        assert!(desk.run("replay --check games.jsonl").starts_with("4 of 4"), "{bots}");
    }
}

#[test]
fn a_match_is_one_game_that_ends_at_its_target() {
    let desk = Desk::new();
    desk.run("compare --vary match_to=0,100,500 --games 100 --skill off --per-game --out out");
    let games = desk.rows("out/games.csv");
    assert_eq!(games.len(), 300);
    for deal in games.chunks(3) {
        assert!(deal[0]["rounds"] == "1" && deal[0]["margin"] == deal[0]["points"]);
        for (game, target) in deal[1..].iter().zip([100.0, 500.0]) {
            assert!(number(game, "points") >= target, "{game:?}");
            assert!((1.0..=number(game, "points")).contains(&number(game, "margin")), "{game:?}");
        }
    }
}

#[test]
fn greedy_beats_random_by_more_in_a_match_than_in_a_round() {
    let desk = Desk::new();
    desk.run("compare --bots greedy,random --vary match_to=0,500 --games 1000 --skill off --out out");
    assert!(number(&desk.rows("out/bots.csv")[0], "ci_low") > 0.5);
    let gain =
        desk.rows("out/differences.csv").into_iter().find(|row| row["metric"] == "win_rate_0").unwrap();
    assert!(number(&gain, "ci_low") > 0.1, "{gain:?}");
}

#[test]
fn a_bot_jumps_in_as_often_as_it_notices_and_may() {
    let desk = Desk::new();
    let share_taken = |bot: &str| {
        desk.run(&format!("run --set jump_in=cancels --bots {bot} --games 1000 --out out --force"));
        let offered = desk.mechanic("out", "jump_in", "offered");
        assert!(offered > 2000.0, "{bot}");
        desk.mechanic("out", "jump_in", "occurrences") / offered
    };
    assert_eq!(share_taken("greedy:never=jump_in"), 0.0);
    assert_eq!(share_taken("greedy:notice_jump=0"), 0.0);
    let (alert, slow) = (share_taken("greedy"), share_taken("greedy:notice_jump=25%"));
    assert!(alert > 0.9 && (slow / alert - 0.25).abs() < 0.03, "{alert} and {slow}");
}
