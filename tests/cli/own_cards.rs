//! Declared ranks, their effects, and the editions that are made of them.

use crate::{Desk, number, project};

#[test]
fn every_shipped_rules_file_plays_games_that_replay() {
    let desk = Desk::new();
    let files: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/rules")).unwrap().collect();
    assert!(files.len() >= 4);
    for file in files {
        let rules = project(&format!("rules/{}", file.unwrap().file_name().display()));
        // The small game has cards for only two hands, and ends after eight turns.
        let (bots, least_won) =
            if rules.contains("mini.toml") { ("greedy,random", 25.0) } else { ("greedy,random,tuned", 45.0) };
        desk.run(&format!(
            "run --rules {rules} --bots {bots} --games 50 --record games.jsonl --out out --force"
        ));
        assert!(desk.run("replay --check games.jsonl").starts_with("50 of 50"), "{rules}");
        assert!(number(&desk.metric("out", "turns_mean"), "n") >= least_won, "{rules}: few games are won");
    }
}

#[test]
fn cards_tries_no_mercy_without_each_effect() {
    let desk = Desk::new();
    let said = desk.run("cards --rules no_mercy --games 100 --skill off --out out");
    let declared = ["draw4", "skip_all", "discard_all", "wild_reverse4", "roulette", "wild6", "wild10"];
    let mut variants = desk.column("out/summary.csv", "variant");
    variants.dedup();
    let ranks = ["0", "7", "skip", "reverse", "draw2"].into_iter().chain(declared);
    assert_eq!(variants[1..], ranks.map(|rank| format!("effects.{rank}=none")).collect::<Vec<_>>());
    assert!(said.contains("the Wild10 card without its effect"), "{said}");

    let cards = desk.rows("out/cards.csv");
    let of_preset = cards.iter().filter(|row| row["variant"] == "no_mercy");
    assert!(of_preset.map(|row| &row["card_rank"]).skip(15).eq(declared));
}

#[test]
fn the_copies_of_a_declared_rank_can_be_varied() {
    let desk = Desk::new();
    let rules = project("rules/weather.toml");
    desk.run(&format!(
        "compare --rules {rules} --vary copies.storm=0,2,4 --games 1000 --skill off --out out"
    ));
    let storms: Vec<_> =
        desk.rows("out/cards.csv").into_iter().filter(|row| row["card_rank"] == "storm").collect();
    assert_eq!(storms.len(), 3);
    for (storm, copies) in storms.iter().zip([0.0, 2.0, 4.0_f64]) {
        // Four hands of seven, from the box's cards, twelve other invented ones and the storms.
        let expected = 1000.0 * 28.0 * copies / (120.0 + copies);
        assert!((number(storm, "dealt") - expected).abs() <= 3.5 * expected.sqrt(), "{storm:?}");
    }
}

#[test]
fn a_rank_declared_by_flags_plays_as_one_from_a_file() {
    let desk = Desk::new();
    desk.write("storm.toml", "[ranks.storm]\neffect = 'all_draw1'");
    desk.run("run --rules storm.toml --games 200 --out file");
    desk.run("run --set ranks.storm.effect=all_draw1 --games 200 --out flags");
    for column in ["card_rank", "effect", "dealt", "played", "draws_caused"] {
        assert_eq!(desk.column("file/cards.csv", column), desk.column("flags/cards.csv", column));
    }
    let storm = desk.rows("flags/cards.csv").pop().unwrap();
    assert_eq!([&storm["card_rank"], &storm["effect"]], ["storm", "all_draw1"]);
    // Three others draw, unless it was the winner's last card.
    let (played, draws) = (number(&storm, "played"), number(&storm, "draws_caused"));
    assert!(played > 400.0 && (3.0 * (played - 200.0)..=3.0 * played).contains(&draws), "{storm:?}");
}

#[test]
fn each_effect_is_a_mechanic_that_a_bot_can_be_denied() {
    let desk = Desk::new();
    for (effect, mechanic) in [
        ("reverse_draw2", "reverse_draw"),
        ("aim_draw2", "aim_draw"),
        ("all_draw1", "all_draw"),
        ("discard_color", "discard_color"),
        ("shuffle_hands", "shuffle_hands"),
        ("roulette", "roulette"),
    ] {
        let run = format!("run --set ranks.own.effect={effect} --games 100 --out out --force");
        desk.run(&format!("{run} --bots random"));
        let played = number(&desk.rows("out/cards.csv")[15], "played");
        assert!(played > 100.0);
        assert_eq!(desk.mechanic("out", mechanic, "occurrences"), played, "{mechanic}");
        desk.run(&format!("{run} --bots random:never={mechanic}"));
        assert_eq!(desk.mechanic("out", mechanic, "occurrences"), 0.0, "{mechanic}");
        assert!(desk.mechanic("out", mechanic, "offered") > 100.0, "{mechanic}");
    }
}

#[test]
fn knock_outs_are_counted_alike_in_every_table() {
    let desk = Desk::new();
    desk.run("run --rules no_mercy --bots random --games 200 --per-game --out out");
    let games = desk.rows("out/games.csv");
    let knockouts: f64 = games.iter().map(|game| number(game, "knockouts")).sum();
    assert_eq!(desk.mechanic("out", "knockout", "occurrences"), knockouts);
    assert_eq!(number(&desk.metric("out", "knockouts_mean"), "value"), knockouts / 200.0);
    let last_standing = games.iter().filter(|game| game["knockout_win"] == "1");
    assert!(last_standing.clone().all(|game| game["knockouts"] == "3" && game["points"] == "750"));
    let share = last_standing.count() as f64 / 200.0;
    assert!(share > 0.5 && number(&desk.metric("out", "knockout_win_rate"), "value") == share);
}

#[test]
fn greedy_beats_random_under_no_mercy() {
    let desk = Desk::new();
    for players in [2, 4] {
        desk.run(&format!(
            "run --rules no_mercy --bots greedy,random --players {players} --games 2000 --out out --force"
        ));
        assert!(number(&desk.rows("out/bots.csv")[0], "ci_low") > 1.0 / f64::from(players) + 0.05);
    }
}
