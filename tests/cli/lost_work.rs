//! No command loses what another wrote, or hides what would make its results mislead.

use crate::{Desk, assert_has, assert_lacks, wait_for};
use std::process::Stdio;

const SHORT: &str = "tune --method network --players 2 --set max_turns=6";

#[test]
fn two_tunings_cannot_share_their_files() {
    let desk = Desk::new();
    let job = format!("{SHORT} --games 1b --threads 1 --resume --out t.toml");
    let mut first = desk.command(&job).stderr(Stdio::null()).spawn().unwrap();
    wait_for("a checkpoint", || desk.path("t.training").exists());
    for second in [&job, "tune --games 200 --out t.toml --force"] {
        desk.fails(2, second, &["t.toml is in use"]);
    }
    first.kill().unwrap();
    first.wait().unwrap();
    desk.run(&format!("{SHORT} --games 8 --out t.toml --force"));
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);
}

#[test]
fn a_tuned_bot_is_replaced_only_by_a_better_one() {
    let desk = Desk::new();
    desk.run("tune --games 200 --out good.toml");
    let good = desk.read("good.toml");
    let said =
        desk.expect(0, "tune --bots good.toml,greedy --games 200 --seed 1 --out good.toml --force").stderr;
    assert_has(&said, &["good.toml is left as it was", "good-2.toml"]);
    assert_eq!(desk.read("good.toml"), good);
    desk.run("run --bots good-2.toml --games 1");
    desk.refuses("tune --bots greedy,good.toml --out good.toml --force", &["is the opponent `good`"]);

    desk.run(&format!("{SHORT} --games 8 --out net.toml"));
    let network = std::fs::read(desk.path("net.network")).unwrap();
    desk.run(&format!("{SHORT} --games 8 --start net.network --out net.toml --force"));
    assert!(std::fs::read(desk.path("net.network")).unwrap() == network);
    desk.run("run --bots net-2.toml:iterations=2 --games 1");
    desk.refuses(
        &format!("{SHORT} --bots network:network=net.network --out net.toml --force"),
        &["net.network"],
    );
}

#[test]
fn a_copy_of_a_folder_leaves_the_originals_records_alone() {
    let desk = Desk::new();
    desk.run("run --games 4 --out first --record games.jsonl");
    let records = desk.read("games.jsonl");
    desk.copy("first", &desk.path("copy"));
    desk.refuses(
        "run --resume --out copy --games 6 --record games.jsonl",
        &["is the record file of", "first"],
    );
    assert_has(&desk.expect(0, "run --resume --out copy --games 6").stderr, &["records.jsonl"]);
    assert_eq!(desk.read("games.jsonl"), records);

    std::fs::rename(desk.path("first"), desk.path("moved")).unwrap();
    desk.run("run --resume --out moved --games 6");
    assert_eq!(desk.read("games.jsonl"), desk.read("copy/records.jsonl"));

    let other = Desk::new();
    desk.copy("moved", &other.path("sent"));
    other.refuses("run --resume --out sent --games 7", &["--record"]);
    other.write("mine.jsonl", desk.read("games.jsonl"));
    other.run("run --resume --out sent --games 7 --record mine.jsonl");
    assert_eq!(other.read("mine.jsonl").lines().count(), 7);
}

#[test]
fn a_game_at_the_terminal_is_saved_at_every_question() {
    use std::io::Write;
    let desk = Desk::new();
    let mut command = desk.command("play --seed 1 --record game.jsonl");
    let mut game = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    game.stdin.as_mut().unwrap().write_all(b"1\n1\n").unwrap();
    let own_decisions =
        || std::fs::read_to_string(desk.path("game.jsonl")).map(|it| it.matches(r#"{"seat":0"#).count());
    wait_for("two answers", || own_decisions().is_ok_and(|count| count == 2));
    game.kill().unwrap();
    game.wait().unwrap();
    assert!(desk.run("replay --check game.jsonl").starts_with("1 of 1"));

    desk.write("results", "a file");
    let said = desk.expect(2, "play").stderr;
    assert_has(&said, &["--record"]);
    assert_lacks(&said, &["--out"]);
}

#[test]
fn a_resume_sees_a_change_in_a_rank_of_any_name() {
    for rank in ["path", "base", "folder", "changes", "on_fault", "strategy_files"] {
        let (desk, run) = (Desk::new(), format!("run --set ranks.{rank}.effect=draw1 --out out"));
        desk.run(&format!("{run} --games 2"));
        for change in ["stacks.RANK=false", "copies.RANK=1", "points.RANK=1"] {
            desk.refuses(
                &format!("{run} --set {} --resume", change.replace("RANK", rank)),
                &["these differ"],
            );
        }
    }
}

#[test]
fn quiet_still_tells_of_games_that_were_cut_off() {
    let desk = Desk::new();
    for command in ["run --games 20 --set max_turns=30 --out out", "report out", "merge out --out merged"] {
        let ran = desk.expect(0, &format!("{command} -q"));
        assert!(ran.stdout.is_empty());
        assert_has(&ran.stderr, &["The limit of 30 turns cut off"]);
    }
}
