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
