use crate::Desk;
use std::process::{Child, Stdio};
use std::time::Duration;

const STUDIES: [&str; 3] = [
    "compare --rules super --bots forgetful,random --vary decks=1,2 --per-game",
    "tournament --bots greedy,random,uniform --players 3 --per-game",
    "compare --rules no_mercy --set ranks.storm.effect=all_draw1 --set teams=2 --set match_to=200 \
     --bots greedy:notice_jump=0.5,random --vary jump_in=cancels,adds --per-game",
];

fn streams(folder: &str) -> String {
    format!("--out {folder} --record {folder}/records.jsonl")
}

/// Starts a run and waits until it has a checkpoint with games in it.
fn start(desk: &Desk, arguments: &str) -> Child {
    // A shell's background job ignores Ctrl-C, and the run would inherit that.
    let heed = "import os, signal, sys; signal.signal(signal.SIGINT, signal.SIG_DFL); os.execv(sys.argv[1], sys.argv[1:])";
    let (run, mut command) = (desk.command(arguments), std::process::Command::new("python3"));
    command.args(["-S", "-c", heed]).arg(run.get_program()).args(run.get_args()).current_dir(desk.path(""));
    let mut child =
        if cfg!(unix) { command } else { run }.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !desk.path("out/run.json").exists() || desk.manifest("out")["games_done"] == 0 {
        assert!(child.try_wait().unwrap().is_none(), "the run ended early");
        std::thread::sleep(Duration::from_millis(20));
    }
    child
}

#[test]
fn an_extended_run_is_the_longer_run() {
    let desk = Desk::new();
    for study in STUDIES {
        desk.run(&format!("{study} --games 101 {} --force", streams("whole")));
        desk.run(&format!("{study} --games 30 {} --force", streams("out")));
        // What a crash leaves after the last checkpoint.
        desk.write(
            "out/run.json",
            desk.read("out/run.json")
                .replace("\"games\": 30", "\"games\": 55")
                .replace("\"complete\": true", "\"complete\": false"),
        );
        for name in ["games.csv", "records.jsonl"] {
            let kept = desk.read(&format!("out/{name}")).len();
            desk.write(&format!("out/{name}"), &desk.read(&format!("whole/{name}")).as_bytes()[..kept + 40]);
        }
        desk.run(&format!("{study} --games 55 {} --resume", streams("out")));
        desk.run("run --resume --out out --games 101");
        desk.assert_same_data("whole", "out");
    }
}

#[test]
fn a_killed_run_resumes_to_the_same_bytes_and_holds_its_folder_until_then() {
    let (desk, study) = (Desk::new(), "run --bots mcts:iterations=50,random --per-game --threads 1");
    let mut child = start(&desk, &format!("{study} --games 1m {}", streams("out")));
    desk.fails(2, "run --games 1 --out out --force", &["in use by another"]);
    std::thread::sleep(Duration::from_millis(100));
    child.kill().unwrap();
    child.wait().unwrap();
    let games = desk.read("out/games.csv").lines().count() + 5;
    desk.write("out/ratings.csv", "mine");
    desk.fails(2, "run --resume --out out", &["out/ratings.csv"]);
    assert_eq!(desk.read("out/ratings.csv"), "mine");
    std::fs::remove_file(desk.path("out/ratings.csv")).unwrap();
    desk.run(&format!("{study} --games {games} {} --resume", streams("out")));
    desk.run(&format!("{study} --games {games} {}", streams("whole")));
    desk.assert_same_data("whole", "out");
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_valid_partial_results() {
    use rustix::process::{Pid, Signal, kill_process};
    for signal in [Signal::INT, Signal::TERM] {
        let desk = Desk::new();
        let mut child = start(&desk, "run --bots network,random --games 1b --per-game --out out --threads 1");
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        let manifest = desk.manifest("out");
        assert_eq!(manifest["complete"], false);
        assert_eq!(manifest["games_done"], desk.rows("out/games.csv").len());
        assert_eq!(desk.rows("out/bots.csv")[0]["games"], manifest["games_done"].to_string());
        assert!(desk.read("out/report.html").contains("partial"));
    }
}

#[test]
fn a_run_that_stopped_before_its_first_game_resumes() {
    let (desk, study) = (Desk::new(), "run --per-game --shard 2/2");
    desk.run(&format!("{study} --games 1 {}", streams("out")));
    assert_eq!(desk.manifest("out")["games_done"], 0);
    desk.run("run --resume --out out --games 10");
    desk.run(&format!("{study} --games 10 {}", streams("whole")));
    desk.assert_same_data("whole", "out");
}

#[test]
fn resume_says_what_differs() {
    let desk = Desk::new();
    desk.write("bot.toml", "bot = 'greedy'\nwild = -5");
    desk.run("run --bots bot.toml --games 20 --out out");
    let before = desk.data("out");
    desk.fails(
        2,
        "run --bots bot.toml --seed 1 --set decks=2 --out out --resume",
        &["seed: was `0`, now `1`", "rules.decks"],
    );
    desk.fails(2, "run --bots bot.toml --games 10 --out out --resume", &["can only grow"]);
    desk.write("bot.toml", "bot = 'greedy'\nwild = -6");
    desk.fails(2, "run --bots bot.toml --games 30 --out out --resume", &["params.wild"]);
    desk.fails(2, "run --games 30 --out out --resume", &["bot.toml", "has changed"]);
    desk.write(
        "out/run.json",
        desk.read("out/run.json").replace("\"play_version\": 1", "\"play_version\": 0"),
    );
    desk.fails(2, "run --bots bot.toml --games 30 --out out --resume", &["way of playing a seed"]);
    assert_eq!(desk.data("out"), before);
}

#[test]
fn seven_shards_merge_to_the_single_run() {
    let desk = Desk::new();
    for study in STUDIES {
        desk.run(&format!("{study} --games 100 {} --force", streams("whole")));
        for shard in 1..=7 {
            desk.run(&format!(
                "{study} --games 100 --shard {shard}/7 {} --force",
                streams(&format!("s{shard}"))
            ));
        }
        desk.run("merge s7 s1 s2 s3 s4 s5 s6 --out merged --force");
        desk.assert_same_data("whole", "merged");
    }
    desk.fails(2, "merge s1 s2 s4 s5 s6 s7 --out x", &["gap", "3/7"]);
    desk.fails(2, "merge s1 s2 s2 --out x", &["overlap", "s2"]);
    desk.run(&format!("{} --games 100 --shard 3/7 --seed 1 {}", STUDIES[2], streams("other")));
    desk.fails(2, "merge s1 other --out x", &["s1 and other are shards of different runs", "seed"]);
}

#[cfg(unix)]
#[test]
fn merge_needs_few_open_files() {
    let (desk, study) = (Desk::new(), "run --games 200 --per-game --threads 1");
    desk.run(&format!("{study} {}", streams("whole")));
    for shard in 1..=24 {
        desk.run(&format!("{study} --shard {shard}/24 {}", streams(&format!("s{shard}"))));
    }
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -n 20 && exec \"$0\" merge s* --out merged -q", env!("CARGO_BIN_EXE_unolab")]);
    assert!(shell.current_dir(desk.path("")).status().unwrap().success());
    desk.assert_same_data("whole", "merged");
}
