use crate::{Desk, number, project};

#[test]
fn the_reference_cases_check() {
    let desk = Desk::new();
    for (name, records) in
        [("worked", 74), ("generated", 400), ("cards", 425), ("table", 414), ("scripts", 631)]
    {
        let said = desk.run(&format!("replay --check {}", project(&format!("tests/cases/{name}.jsonl"))));
        assert!(said.starts_with(&format!("{records} of {records}")), "{said}");
    }
}

const RECORD: &str = r#"{"format":1,"players":3,"rules":{"base":"super","hand_size":2},"cards":["r-draw2","r-1","r-skip","g-4","b-2","b-7","r-5"],"decisions":[{"seat":0,"legal":["r-1","r-draw2","draw"],"action":"r-draw2"}],"caught":[],"state":{"end":null,"turns":2,"to_act":1,"legal":["r-skip","accept"]}}"#;

#[test]
fn a_check_names_the_first_difference() {
    let faults = [
        (r#""turns":2"#, r#""turns":3"#, "state.turns"),
        (r#""seat":0"#, r#""seat":1"#, "decision 1"),
        (r#""action":"r-draw2""#, r#""action":"b-7""#, "b-7 is not legal"),
        (r#""r-1","r-draw2","draw""#, r#""r-draw2","draw""#, "legal actions"),
        (r#","r-5""#, "", "ends before the opening card"),
        (r#","r-5""#, r#","r-5","r-6""#, "never drawn"),
        (r#""caught":[]"#, r#""caught":[[1,2]]"#, "caught"),
        (r#""hand_size":2"#, r#""hand_size":2,"copies":{"7":0}"#, "not in the draw pile"),
    ];
    let desk = Desk::new();
    for (right, wrong, words) in faults {
        desk.write("games.jsonl", format!("{RECORD}\n\n{}\n", RECORD.replace(right, wrong)));
        desk.fails(1, "replay --check games.jsonl", &["line 3", words, "1 of 2"]);
    }
}

#[test]
fn a_faulty_record_is_refused_with_its_line_and_key() {
    let faults: [(&str, &str, &[&str]); 9] = [
        (r#""format":1"#, r#""format":2"#, &["`format` is `2`", "upgrade"]),
        (r#""players":3"#, r#""players":"three""#, &["`players`", "expected a whole number"]),
        (r#""players":3,"#, "", &["missing field `players`", "records.md"]),
        (r#""players":3"#, r#""players":3,"Players":4"#, &["duplicate field `players`"]),
        (r#""hand_size""#, r#""hand_sise""#, &["`rules`", "did you mean `hand_size`"]),
        (r#""g-4""#, r#""g-44""#, &["`cards[3]`", "g-44"]),
        (r#""draw"]"#, "7]", &["`decisions[0]`: `legal[2]`", "expected a string"]),
        (r#""caught":[]"#, r#""caught":[[1]]"#, &["`caught[0]`", "[turn, seat]"]),
        ("]}}", "]}} {}", &["not valid JSON", "whole on one line"]),
    ];
    let desk = Desk::new();
    for (right, wrong, words) in faults {
        desk.write("games.jsonl", format!("{RECORD}\n{}\n", RECORD.replace(right, wrong)));
        desk.refuses("replay --check games.jsonl", &[&["games.jsonl, line 2"], words].concat());
    }
    desk.write("games.jsonl", RECORD.replace(r#""players":3"#, r#""Name":"My Game","players":3.0"#));
    assert!(desk.run("replay games.jsonl").contains("(`My Game`)"));
}

#[test]
fn a_game_is_told_in_words() {
    let desk = Desk::new();
    desk.write("games.jsonl", RECORD);
    let story = desk.run("replay games.jsonl");
    for words in
        ["Seat 2 is dealt blue 2, blue 7.", "1. Seat 0 (2 cards) plays red +2.", "facing a draw of 2"]
    {
        assert!(story.contains(words), "{story}");
    }
}

#[test]
fn a_reshuffle_during_a_discard_is_not_told_as_a_draw() {
    let desk = Desk::new();
    desk.run("run --rules extreme --seed 1 --only-game 7 --record game.jsonl");
    let story = desk.run("replay game.jsonl");
    let turn = story.lines().find(|line| line.starts_with("  43. ")).unwrap();
    assert!(turn.contains("plays green 1 (discard)") && !turn.contains("draw"), "{turn}");
}

#[test]
fn the_words_tell_each_event_that_the_tables_count() {
    let desk = Desk::new();
    let cards = "--rules no_mercy --set effects.1=aim_draw1 --set effects.2=shuffle_hands";
    let table = "--set teams=2 --set match_to=1000 --set jump_in=cancels";
    desk.run(&format!(
        "run {cards} {table} --bots random --games 10 --per-game --record games.jsonl --out out"
    ));
    let story = desk.run("replay games.jsonl");
    let told = |words: &str| story.matches(words).count() as f64;
    for (mechanic, words) in [
        ("jump_in", "jumps in"),
        ("knockout", "is out with"),
        ("roulette_taken", "facing a roulette, takes it"),
    ] {
        assert!(told(words) > 0.0, "{words}");
        assert_eq!(told(words), desk.mechanic("out", mechanic, "occurrences"), "{words}");
    }
    let rounds: f64 = desk.rows("out/games.csv").iter().map(|game| number(game, "rounds")).sum();
    assert_eq!(
        [told("The totals are"), told(" begins."), told("wins the match")],
        [rounds, rounds - 10.0, 10.0]
    );
    for words in [
        "aims at seat",
        "All hands are shuffled together and dealt out. Seat 0 gets",
        "turns up",
        "slides under it",
        "jumps in, which ends the attack",
        "of team 1, with no opponent left, wins the round",
        "the cards set aside are shuffled",
    ] {
        assert!(story.contains(words), "{words}");
    }
}

#[test]
fn records_with_only_carriage_returns_as_line_ends_replay() {
    let desk = Desk::new();
    desk.write("games.jsonl", format!("{RECORD}\r\r{RECORD}\r"));
    assert!(desk.run("replay --check games.jsonl").starts_with("2 of 2"));
    assert!(desk.run("replay games.jsonl").contains("games.jsonl, line 3"));
}

#[test]
fn records_from_windows_tools_check() {
    let desk = Desk::new();
    let text =
        format!("\u{feff}{}\r\n\r\n", RECORD.to_uppercase().replace("NULL", "null").replace("DRAW2", "+2"));
    desk.write("games.jsonl", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(desk.run("replay --check games.jsonl").starts_with("1 of 1"));
}

#[test]
fn one_game_alone_is_the_game_of_the_run() {
    let desk = Desk::new();
    for command in
        ["run --rules extreme --bots mcts:iterations=20,forgetful,uniform", "tournament --bots tuned,random"]
    {
        desk.run(&format!("{command} --games 12 --record all.jsonl --force"));
        desk.run(&format!("{command} --only-game 7 --record one.jsonl --force"));
        assert_eq!(desk.read("all.jsonl").lines().nth(7), Some(desk.read("one.jsonl").trim_end()));
        assert!(desk.run("replay --check all.jsonl").starts_with("12 of 12"));
    }
}
