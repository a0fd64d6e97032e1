//! `play`, on piped input.

use crate::{Desk, assert_has, assert_lacks, project};
use serde_json::Value as Json;

impl Desk {
    /// What the player sees, and the record.
    fn play(&self, arguments: &str, input: impl AsRef<[u8]>) -> (String, Json) {
        self.write("input", input);
        let mut command = self.command(&format!("play {arguments} --record game.jsonl"));
        let output = command.stdin(std::fs::File::open(self.path("input")).unwrap()).output().unwrap();
        assert!(output.status.success(), "{arguments}\n{}", String::from_utf8_lossy(&output.stderr));
        assert!(self.run("replay --check game.jsonl").starts_with("1 of 1"));
        let record = serde_json::from_str(&self.read("game.jsonl")).unwrap();
        std::fs::remove_file(self.path("game.jsonl")).unwrap();
        (String::from_utf8(output.stdout).unwrap(), record)
    }
}

fn first_choices() -> String {
    "1\n".repeat(3000)
}

#[test]
fn any_rules_are_played_to_the_end_and_recorded() {
    let desk = Desk::new();
    let weather = format!(
        "--rules {} --set effects.1=shuffle_hands --set wild4=challenge",
        project("rules/weather.toml")
    );
    for (arguments, bots) in [
        ("--bots tuned --players 3", &["you", "tuned", "tuned"][..]),
        ("--rules extreme --bots random,network --seat 1", &["random", "you", "network"]),
        ("--rules super --set table_changes=3:0:leave+9:0:join", &["you", "greedy", "greedy", "greedy"]),
        (
            "--rules no_mercy --set teams=2 --set match_to=300 --set jump_in=adds --bots tuned,random",
            &["you", "random", "tuned", "random"],
        ),
        (&weather, &["you", "greedy", "greedy", "greedy"]),
        (&format!("--rules {} --players 2", project("rules/starfall.toml")), &["you", "greedy"]),
    ] {
        let (seen, record) = desk.play(&format!("{arguments} --seed 2"), first_choices());
        assert!(record["bots"] == Json::from(bots) && record["state"]["end"] == "won", "{arguments}");
        assert_has(seen.lines().last().unwrap(), &[" wins "]);
        let own_seat = bots.iter().position(|bot| *bot == "you").unwrap();
        let asked =
            record["decisions"].as_array().unwrap().iter().filter(|it| it["seat"] == own_seat).count();
        assert!(asked > 0 && seen.matches("Choose 1 to").count() == asked, "{arguments}");
    }
}

#[test]
fn only_what_the_seat_may_know_is_shown() {
    let desk = Desk::new();
    for seed in 0..5 {
        let rules = "--rules extreme --set effects.9=shuffle_hands --set effects.6=all_draw2";
        let (seen, _) = desk.play(&format!("{rules} --seat 2 --seed {seed}"), first_choices());
        let story = seen.lines().filter(|line| !line.contains(": ") && !line.contains(") draw"));
        let mut hidden_draws = 0;
        for sentence in story.flat_map(|line| line.split(". ")).filter(|it| !it.contains("(you")) {
            assert_lacks(sentence, &[" is dealt", " gets "]);
            for drawn in sentence.split(" draws ").skip(1) {
                assert!(drawn.split(' ').nth(1).unwrap().starts_with("card"), "{sentence}");
                hidden_draws += 1;
            }
        }
        assert!(hidden_draws > 0);
        assert_has(&seen, &["Seat 2 (you) is dealt"]);
    }
}

#[test]
fn slips_and_hints_change_nothing() {
    let desk = Desk::new();
    let (_, plain) = desk.play("--seed 4", first_choices());
    let slips = [&b"\xff\n0\n99\n\nplay it\n"[..], &[b'x'; 500], b"\nHINT\r\nrules\n 1 \r\n"].concat();
    let (seen, record) = desk.play("--seed 4 --hint mcts:iterations=20", slips.repeat(300));
    assert_eq!(record, plain);
    assert_has(&seen, &["`99` is not one of the choices", "mcts:iterations=20 would choose", "## Winning"]);
    assert_lacks(&seen, &["\u{1b}"]);
    assert_has(&desk.play("--seed 4 --color always", "").0, &["\u{1b}[31mred "]);
}

#[test]
fn leaving_keeps_the_game_so_far() {
    let desk = Desk::new();
    for input in ["draw\nquit\n1\n", "Draw"] {
        let (seen, record) = desk.play("--seed 4", input);
        assert_has(&seen, &["You left"]);
        assert!(record["state"]["end"].is_null() && record["state"]["to_act"] == 0);
        let own = record["decisions"].as_array().unwrap().iter().filter(|it| it["seat"] == 0);
        assert!(own.map(|decision| &decision["action"]).eq(["draw"].iter()));
    }
}

#[test]
fn a_table_that_cannot_be_set_is_refused() {
    let desk = Desk::new();
    desk.write("mine.jsonl", "mine");
    for (arguments, words) in [
        ("--record mine.jsonl", "exists"),
        ("--seat 4", "from 0 to 3"),
        ("--bots greedy,random --players 2", "do not fit"),
        (&format!("--bots {}", ["random"; 10].join(",")), "you and 10 bots"),
        ("--hint oracle", "unknown bot"),
        ("--rules clasic", "did you mean"),
    ] {
        desk.refuses(&format!("play {arguments}"), &[words]);
    }
}

#[test]
fn a_choice_says_what_the_card_does_there() {
    let desk = Desk::new();
    let seen = |rules: &str| desk.play(&format!("{rules} --set match_to=1500"), first_choices()).0;
    assert_has(
        &seen("--rules extreme --seed 1"),
        &[
            " 3: You have another turn, and still face the attack.",
            "reverse: Changes the direction, and sends",
        ],
    );
    assert_has(
        &seen("--rules no_mercy --seed 2"),
        &["roulette: Wild. ", "wild_reverse4: Adds to the attack, and changes"],
    );
}

#[test]
fn the_folder_of_a_played_game_replays_as_its_record() {
    let desk = Desk::new();
    desk.write("input", first_choices());
    let input = std::fs::File::open(desk.path("input")).unwrap();
    assert!(desk.command("play --seed 1").stdin(input).output().unwrap().status.success());
    assert_eq!(desk.run("replay results/play-1"), desk.run("replay results/play-1/game.jsonl"));
}
