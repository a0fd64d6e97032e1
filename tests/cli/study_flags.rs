//! `--variant` and `--pace`, and studies that are called from Rust.

use crate::{Desk, assert_has, number};

#[test]
fn a_variant_in_a_flag_is_one_in_a_file() {
    let desk = Desk::new();
    let named = "[variants.classic]\n[variants.seven-zero]\nset.effects = { 7 = 'swap', 0 = 'rotate' }";
    desk.write("study.toml", format!("{named}\n[variants.late]\nset.table_changes = '9:1:leave'"));
    desk.run("run study.toml --games 40 --out file");
    desk.run("compare --variant 'seven-zero: effects.7=swap, effects.0=rotate' --variant late:table_changes=9:1:leave --games 40 --out flags");
    desk.assert_same_data("file", "flags");
}

#[test]
fn a_lone_value_of_a_misspelt_option_gets_the_right_name() {
    Desk::new().refuses("run --vary hand_sise=5", &["did you mean `hand_size`"]);
}

#[test]
fn a_variant_changes_the_rules_that_the_other_flags_give() {
    let desk = Desk::new();
    desk.run(
        "run --rules super --set hand_size=5 --variant hand_size=6 --vary players=2,3 --games 4 --out out",
    );
    let manifest = desk.manifest("out");
    let variants = manifest["settings"]["variants"].as_array().unwrap().iter();
    let found: Vec<String> = variants
        .map(|it| format!("{} {} {}", it["label"], it["rules"]["hand_size"], it["baseline"]))
        .collect();
    assert_eq!(
        found,
        [
            r#""baseline;players=2" 5 null"#,
            r#""hand_size=6;players=2" 6 0"#,
            r#""baseline;players=3" 5 null"#,
            r#""hand_size=6;players=3" 6 2"#
        ]
    );
}

#[test]
fn a_faulty_variant_or_pace_is_refused() {
    let desk = Desk::new();
    for (flags, words) in [
        ("--variant seven-zero", "NAME:KEY=VALUE"),
        ("--variant a:", "NAME:KEY=VALUE"),
        ("--variant a:decks=1,2", "NAME:KEY=VALUE"),
        ("--variant a:deks=2", "did you mean `decks`"),
        ("--variant a:decks=2,decks=3", "given twice"),
        ("--pace 6", "turn=6,draw=2"),
        ("--pace turn=6,turn=2", "turn=6,draw=2"),
        ("--pace turn=6,card=2", "turn, draw"),
        ("--pace 6,-2", "from 0 to 600"),
        ("--pace 6,0.001", "two decimals"),
        ("--pace 0,0", "some seconds"),
        ("--pace 6,2 --stats outcomes", "cards drawn"),
    ] {
        desk.refuses(&format!("run {flags}"), &[words]);
    }
}

#[test]
fn minutes_are_the_paced_turns_and_draws_of_won_games() {
    let desk = Desk::new();
    let study = "compare --rules no_mercy --set max_turns=150 --vary match_to=0,100 --skill off --games 200 --per-game";
    let said = desk.run(&format!("{study} --pace 'draw=1.25s, turn=6' --out out"));
    assert_has(
        &said,
        &["Minutes assume 6 seconds for each turn and 1.25 for each card drawn", "Playing time"],
    );
    let games = desk.rows("out/games.csv");
    let drawn: f64 = desk.rows("out/cards.csv").iter().map(|row| number(row, "drawn")).sum();
    assert_eq!(games.iter().map(|game| number(game, "cards_drawn")).sum::<f64>(), drawn);

    let won = games.iter().filter(|game| game["variant"] == "match_to=0" && game["end"] == "won");
    let minutes: Vec<f64> =
        won.map(|it| (6.0 * number(it, "turns") + 1.25 * number(it, "cards_drawn")) / 60.0).collect();
    let row = desk.metric("out", "minutes_mean");
    assert!(minutes.len() < 200 && number(&row, "n") == minutes.len() as f64);
    assert!((number(&row, "value") - minutes.iter().sum::<f64>() / minutes.len() as f64).abs() < 1e-6);

    // With a minute for each turn, it is the length, and so is its difference.
    desk.write("study.toml", "pace = { turn = 60, draw = 0 }");
    desk.run(&format!("{study} study.toml --out turns"));
    let rows = desk.rows("turns/differences.csv");
    let [turns, minutes] =
        ["turns_mean", "minutes_mean"].map(|name| rows.iter().find(|row| row["metric"] == name).unwrap());
    assert!(
        ["difference", "ci_low", "ci_high"]
            .iter()
            .all(|it| (number(turns, it) - number(minutes, it)).abs() < 1e-6)
    );

    desk.run(&format!("{study} --out plain"));
    assert!(
        desk.data("plain").values().all(|text| !text.contains("minutes") && !text.contains("cards_drawn"))
    );
    desk.refuses(&format!("{study} --pace 5,1 --out out --resume"), &["pace"]);
}

#[test]
fn an_experiment_in_memory_gives_the_figures_of_the_command() {
    for text in ["games = 70\nvary.hand_size = [3, 4]", "bots = 'greedy,random'\nsprt = '10%'"] {
        let desk = Desk::new();
        desk.write("study.toml", text);
        desk.run("run study.toml --out out");
        let mut experiment = unolab::job::Experiment::from_text(text).unwrap();
        while !experiment.play(13).unwrap() {}
        let files = experiment.answer().unwrap().files;
        let tables = files.iter().filter(|(name, _)| name.ends_with(".csv"));
        let tables = tables.map(|(name, bytes)| (name.clone(), String::from_utf8(bytes.clone()).unwrap()));
        assert_eq!(tables.collect::<std::collections::BTreeMap<_, _>>(), desk.data("out"));
        assert!(files.iter().any(|(name, _)| name == "report.html"));
    }
    assert!(unolab::job::Experiment::from_text("command = 'tune'").is_err());
}

#[test]
fn a_tuning_gives_its_warnings_to_its_caller() {
    use unolab::job::{Monitor, Request, run};
    let desk = Desk::new();
    let out = desk.path("t.toml").display().to_string();
    let flags = [("set", Some("max_turns=2")), ("games", Some("100")), ("out", Some(&*out))];
    let answer = run(&Request::read("tune", None, flags).unwrap(), &Monitor::default()).unwrap();
    assert_has(&answer.warnings.concat(), &["The limit of 2 turns cut off"]);
}
