#![cfg(unix)]

use crate::{Desk, number, project};

#[test]
fn the_shipped_python_bot_plays_the_same_on_any_number_of_threads() {
    let (desk, bot) = (Desk::new(), project("strategies/python-bot.toml"));
    for threads in [1, 2] {
        desk.run(&format!("compare --bots {bot},random --vary rules=classic,super,extreme --games 300 --threads {threads} --out {threads}"));
    }
    desk.assert_same_data("1", "2");
    assert!(number(&desk.rows("1/bots.csv")[0], "ci_low") > 0.5);
}

#[test]
fn the_shipped_python_bot_beats_random_under_further_rules() {
    let (desk, bot) = (Desk::new(), project("strategies/python-bot.toml"));
    let weather = format!("--rules {}", project("rules/weather.toml"));
    for rules in [
        &format!("{weather} --games 600"),
        "--set teams=2 --games 600",
        "--set match_to=200 --games 200",
        "--set jump_in=adds --games 600",
    ] {
        desk.run(&format!("run --bots {bot},random {rules} --threads 1 --out out --force"));
        let own = &desk.rows("out/bots.csv")[0];
        assert!(number(own, "ci_low") > 0.5, "{rules}: {own:?}");
    }
}

#[test]
fn the_shipped_python_bot_plays_no_mercy_without_a_fault() {
    let (desk, bot) = (Desk::new(), project("strategies/python-bot.toml"));
    desk.run(&format!("run --rules no_mercy --bots {bot} --games 40 --threads 1 --out out"));
    assert_eq!(desk.metric("out", "turns_mean")["n"], "40");
    for mechanic in ["roulette_taken", "swap", "draw_stack", "knockout"] {
        assert!(desk.mechanic("out", mechanic, "occurrences") > 10.0, "{mechanic}");
    }
}

#[test]
fn the_shipped_python_bot_plays_declared_wilds_jumps_in_and_spares_its_partner() {
    let (desk, bot) = (Desk::new(), project("strategies/python-bot.toml"));
    let rules = format!("--rules {} --set teams=2 --set jump_in=adds", project("rules/weather.toml"));
    desk.run(&format!("run --bots {bot} {rules} --games 40 --threads 1 --record games.jsonl --out out"));
    assert_eq!(desk.mechanic("out", "draw_by_choice", "occurrences"), 0.0);
    assert_eq!(desk.mechanic("out", "jump_in", "occurrences"), desk.mechanic("out", "jump_in", "offered"));
    let mut aims = 0;
    for line in desk.read("games.jsonl").lines() {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        for decision in record["decisions"].as_array().unwrap() {
            if let Some(target) = decision["action"].as_str().unwrap().strip_prefix("seat-") {
                assert_ne!(target.parse::<u64>().unwrap() % 2, decision["seat"].as_u64().unwrap() % 2);
                aims += 1;
            }
        }
    }
    assert!(aims > 10 && desk.mechanic("out", "jump_in", "occurrences") > 10.0);
}

/// Plays three games well, with a child of its own, and then does what its argument says.
const FAULTY: &str = r#"
import json, os, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
open("pids", "w").write(f"{os.getpid()} {child.pid}")
games = 0
for line in sys.stdin:
    message = json.loads(line)
    games += message["type"] == "start"
    if message["type"] == "hello":
        print('{"protocol": 1}', flush=True)
    elif message["type"] == "decide":
        assert all(e["card"] is None for e in message["events"] if e["event"] == "drew" and e["seat"] != message["view"]["seat"])
        if games > 3:
            print("my last words", file=sys.stderr, flush=True)
            exec(sys.argv[1])
        print(json.dumps({"action": message["legal"][0]}), flush=True)
"#;

#[test]
fn a_faulty_bot_ends_the_run_and_leaves_nothing_behind() {
    let faults = [
        ("sys.exit(3)", "crashed"),
        ("time.sleep(60)", "time limit"),
        ("while True: print('x' * 999, end='')", "flooded"),
        ("print('hello', flush=True)", "not JSON"),
        ("message['legal'] = ['seat-9']", "illegal action `seat-9`"),
    ];
    for (deed, fault) in faults {
        let desk = Desk::new();
        desk.write("bot.py", FAULTY);
        desk.write("shaky.toml", format!("command = [\"python3\", \"bot.py\", \"{deed}\"]\ntimeout = 2"));
        let repeat = "unolab run --bots shaky.toml,random --seed 0 --only-game 3";
        desk.fails(
            1,
            "run --bots shaky.toml,random --games 9 --threads 1 --out out",
            &["`shaky`", fault, "my last words", repeat],
        );
        assert_eq!(desk.rows("out/bots.csv")[0]["games"], "3");
        for pid in desk.read("pids").split(' ') {
            let state = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
            assert!(state.is_empty() || state.contains(") Z"), "{deed} left {state}");
        }
    }
}

/// Runs its first argument at the start, and its second before each answer.
const SCRIPTED: &str = r#"
import json, os, subprocess, sys, time
exec(sys.argv[1])
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print('{"protocol": 1}', flush=True)
    elif message["type"] == "decide":
        answer = json.dumps({"action": message["legal"][0]})
        exec(sys.argv[2])
        print(answer, flush=True)
"#;

fn scripted(at_start: &str, before_answers: &str) -> Desk {
    let desk = Desk::new();
    desk.write("bot.py", SCRIPTED);
    desk.write(
        "mine.toml",
        format!("command = ['python3', 'bot.py', {at_start:?}, {before_answers:?}]\ntimeout = 600"),
    );
    desk
}

const ONE_GAME: &str = "run --bots mine.toml,random --games 1 --threads 1 --out out";

#[test]
fn standard_error_is_kept_up_to_a_limit_and_replaces_no_file() {
    let desk = scripted("print('good morning', file=sys.stderr)", "print('x' * 700_000, file=sys.stderr)");
    desk.write("out/bot-mine.log", "my own notes");
    desk.run(ONE_GAME);
    let log = desk.read("out/bot-mine.2.log");
    assert!(log.starts_with("good morning\nxxx") && log.ends_with("the rest is left out\n"));
    assert!((1_000_000..=1 << 20).contains(&log.len()));
    assert_eq!(desk.read("out/bot-mine.log"), "my own notes");
}

#[test]
fn an_answer_may_fill_64_kib_without_its_line_end() {
    for padded in ["ljust(65535)", "ljust(65536)", "ljust(65536) + chr(13)"] {
        scripted("", &format!("answer = answer.{padded}")).run(ONE_GAME);
    }
    scripted("", "answer = answer.ljust(65537)").fails(1, ONE_GAME, &["over 64 KiB"]);
}

#[cfg(target_os = "linux")]
mod signals {
    use super::*;
    use crate::wait_for;
    use rustix::process::{Pid, Signal, kill_process};
    use std::process::{Command, Stdio};

    #[test]
    fn a_busy_bot_and_its_child_die_with_the_harness() {
        let desk = scripted(
            "child = subprocess.Popen(['sleep', '90'])",
            "print(os.getpid(), child.pid, end='', file=open('draft', 'w'), flush=True); os.rename('draft', 'pids'); time.sleep(90)",
        );
        let mut harness = desk.command(ONE_GAME).spawn().unwrap();
        wait_for("the bot to think", || desk.path("pids").exists());
        harness.kill().unwrap();
        harness.wait().unwrap();
        for pid in desk.read("pids").split(' ') {
            let state = || std::fs::read_to_string(format!("/proc/{pid}/stat"));
            wait_for("its end", || state().map_or(true, |state| state.contains(") Z")));
        }
    }

    #[test]
    fn a_hangup_interrupts_a_run_unless_it_is_ignored() {
        for (starter, status) in [(&["env", "--default-signal=HUP"][..], 130), (&["nohup"], 0)] {
            // The bot holds the game until the signal is sent, and for good if that should end the run.
            let desk =
                scripted("", "open('thinking', 'w')\nwhile not os.path.exists('go'): time.sleep(0.01)");
            let mut command = Command::new(starter[0]);
            command.args(&starter[1..]).arg(env!("CARGO_BIN_EXE_unolab")).args(ONE_GAME.split(' '));
            let mut harness = command.current_dir(desk.path("")).stdout(Stdio::null()).spawn().unwrap();
            wait_for("the bot to think", || desk.path("thinking").exists());
            kill_process(Pid::from_child(&harness), Signal::HUP).unwrap();
            if status == 0 {
                desk.write("go", "");
            }
            assert_eq!(harness.wait().unwrap().code(), Some(status));
        }
    }
}
