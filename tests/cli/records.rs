use crate::{Desk, project};

#[test]
fn the_reference_cases_check() {
    let desk = Desk::new();
    for (name, records) in [("worked", 74), ("generated", 400), ("cards", 425), ("table", 414)] {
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
