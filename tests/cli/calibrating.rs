//! `calibrate`, and cards to print.

use crate::samples::with_samples;
use crate::{Desk, assert_has, assert_lacks};

#[test]
fn the_fitted_file_is_a_bot_for_any_study() {
    let desk = Desk::new();
    let bots = "greedy:mistakes=0.4:forget_uno=0.3,network,greedy:mistakes=0.4:forget_uno=0.3";
    desk.run(&format!("run --bots {bots} --seating fixed --games 200 --record games.jsonl"));
    desk.refuses("calibrate games.jsonl", &["which seats were people", "--seats 0,2"]);
    desk.refuses("calibrate games.jsonl --seats 3", &["games.jsonl, line 1", "seats are 0 to 2"]);
    desk.refuses("calibrate games.jsonl --seats 0 --out table.txt", &["table.toml"]);
    let said = desk.run("calibrate games.jsonl --seats 0,2 --out table.toml");
    assert_has(&said, &["in 200 games", "The lengths fit", "have no times"]);
    assert_lacks(&said, &["too few", "stood in"]);
    let file: toml::Table = desk.read("table.toml").parse().unwrap();
    let gap = |key: &str, planted: f64| (file[key].as_float().unwrap() - planted).abs();
    assert!(gap("mistakes", 0.4) < 0.04 && gap("forget_uno", 0.3) < 0.06, "{file}");
    desk.run("compare --vary decks=1,2 --bots table.toml --panel table.toml,network --games 10");
    desk.refuses("calibrate games.jsonl --seats 0 --out table.toml", &["table.toml exists"]);
}

#[test]
fn a_testers_games_count_once_and_give_a_pace() {
    let desk = with_samples("playtest");
    let (once, twice) = (desk.run("calibrate games.jsonl"), desk.run("calibrate games.jsonl games.jsonl"));
    assert_has(&once, &["in 2 games", "too few games", "--pace turn=", "leaves out 1 game"]);
    assert_has(&twice, &["in 2 games", "Left out: 2 records"]);
    assert!(once.lines().skip(1).eq(twice.lines().skip(1)));
    let pace = once.split("--pace ").nth(1).unwrap().split(' ').next().unwrap();
    desk.run(&format!("run --games 10 --pace {pace}"));
}

#[test]
fn the_pace_is_that_of_the_people_without_their_breaks() {
    let desk = Desk::new();
    let record = |seconds: [f64; 2]| {
        let decisions = serde_json::json!([{"action": "r-1", "seconds": seconds[0]}, {"action": "r-2", "seconds": seconds[1]}]);
        let cards = r#"["r-1","r-2","wild","g-4","g-5","g-6","r-5","y-9","y-8"]"#;
        format!(
            r#"{{"players":2,"people":[0],"rules":{{"hand_size":3}},"cards":{cards},"decisions":{decisions}}}"#
        )
    };
    desk.write("games.jsonl", record([4.0, 500.0]));
    assert_has(&desk.run("calibrate games.jsonl"), &["--pace turn=4,draw=0 in 1 turn"]);
}

#[test]
fn a_game_at_the_terminal_says_nothing_about_calls() {
    let desk = Desk::new();
    desk.run("run --bots greedy:name=you,mcts:iterations=2 --seating fixed --games 12 --record games.jsonl");
    let said = desk.run("calibrate games.jsonl --seats 0 --out table.toml");
    assert_has(&said, &["forget_uno is not measured", "network stood in for `mcts:iterations=2`"]);
    assert_lacks(&desk.read("table.toml"), &["forget_uno ="]);
}

#[test]
fn the_whole_deck_is_printed_and_names_stay_text() {
    let desk = Desk::new();
    desk.run("rules no_mercy --set 'names.skip=<b>Halt' --cards --out cards.html");
    let page = desk.read("cards.html");
    assert_eq!((page.matches("class=\"place\"").count(), page.matches("class=\"sheet\"").count()), (168, 19));
    assert_has(&page, &["&lt;b&gt;Halt"]);
    assert_lacks(&page, &["<b>", "<script"]);
    desk.refuses("rules --cards --out cards.html", &["cards.html exists"]);
    desk.refuses("rules --cards --out cards.pdf", &["cards.html", "from a browser"]);
}
