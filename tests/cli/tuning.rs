//! Which network a bot gets, and training one with `tune`.

use crate::samples::with_samples;
use crate::{Desk, project};

const SHORT: &str = "tune --method network --players 2 --set max_turns=6";

#[test]
fn any_bot_can_be_an_opponent_and_one_alone_gives_a_best_response() {
    let desk = Desk::new();
    let external = project("strategies/python-bot.toml");
    for bots in ["network", "mcts:iterations=4", "network:network=classic-duel", "forgetful", &external] {
        let said = desk.expect(0, &format!("{SHORT} --games 8 --bots {bots} --out t.toml --force")).stderr;
        assert!(said.contains("As a best response to") && said.contains("changed nothing"), "{said}");
        // Nobody plays seven cards in six turns.
        assert!(said.contains("where 0.0% is a fair share"), "{said}");
    }
    for several in ["--bots greedy,random", "--league", "--any-rules --start t.toml"] {
        let said = desk.expect(0, &format!("{SHORT} --games 8 {several} --out t.toml --force")).stderr;
        assert!(!said.contains("best response"), "{said}");
    }
    assert!(!desk.path("t.training").exists());
}

#[test]
fn a_network_whose_value_alone_is_fitted_plays_as_before() {
    let desk = Desk::new();
    let said =
        desk.expect(0, "tune --method network --players 2 --value-only --games 16k --out t.toml").stderr;
    assert!(said.contains("only its value"), "{said}");
    assert_ne!(
        std::fs::read(desk.path("t.network")).ok(),
        std::fs::read(project("strategies/general-2.network")).ok()
    );
    for (network, out) in [("t.network", "after"), ("general-2", "before")] {
        desk.run(&format!("run --players 2 --bots network:network={network}:name=n --games 200 --out {out}"));
    }
    desk.assert_same_data("before", "after");
}

#[test]
fn one_command_begins_a_training_or_goes_on_with_it_but_never_repeats_it() {
    let (desk, job) = (Desk::new(), format!("{SHORT} --games 8 --resume --out t.toml"));
    desk.run(&job);
    desk.refuses(&job, &["has ended", "--start"]);
}

#[test]
fn a_run_goes_on_with_the_network_that_it_began_with() {
    let (desk, run) = (Desk::new(), "run --players 3 --set max_turns=40");
    desk.run(&format!("{run} --bots network:network=classic-table:name=network --games 3 --out out"));
    desk.run(&format!("{run} --bots network --games 9 --resume --out out"));
    desk.run(&format!("{run} --bots network:network=classic-table:name=network --games 9 --out whole"));
    desk.assert_same_data("whole", "out");
}

#[cfg(unix)]
#[test]
fn the_paths_of_a_bot_and_of_its_network_may_hold_colons() {
    let (desk, run) = (Desk::new(), "run --players 2 --games 3 --bots");
    desk.write("12:30/a:b.toml", "bot = 'network'");
    std::fs::copy(project("strategies/classic-duel.network"), desk.path("12:30/c:d.network")).unwrap();
    desk.run(&format!("{run} 12:30/a:b.toml:network=12:30/c:d.network:name=n --out own"));
    desk.run(&format!("{run} network:network=classic-duel:name=n --out shipped"));
    desk.assert_same_data("own", "shipped");
    desk.refuses(&format!("{run} greedy:color"), &["KEY=VALUE"]);
}

#[test]
fn a_blank_network_learns_to_beat_random() {
    let desk = Desk::new();
    desk.run("tune --method network --start blank --players 2 --set must_play=true --bots random --games 30k --out t.toml");
    desk.run("run --bots network:network=t.network,random --set must_play=true --games 3000 --out out");
    assert!(crate::number(&desk.rows("out/bots.csv")[0], "ci_low") > 0.55);
}

#[test]
fn a_dry_run_shows_the_games_that_each_method_would_play() {
    for (flags, games) in [("", 20_000_000), ("--method network", 2_000_000), ("--games 5k", 5_000)] {
        let desk = Desk::new();
        let printed = desk.run(&format!("tune {flags} --dry-run"));
        assert!(!desk.path("results").exists());
        assert_eq!(serde_json::from_str::<serde_json::Value>(&printed).unwrap()["games"], games);
    }
}

#[test]
fn bad_training_requests_are_refused() {
    let desk = Desk::new();
    for dry_run in ["", "--dry-run"] {
        desk.refuses(&format!("tune --league {dry_run}"), &["--league", "--method network"]);
        desk.refuses(&format!("tune --bots network {dry_run}"), &["--method network"]);
        desk.refuses(&format!("{SHORT} --start super-duel {dry_run}"), &["super-duel", "format 1"]);
        desk.refuses(&format!("{SHORT} --start genral {dry_run}"), &["--start", "general"]);
        desk.refuses(
            &format!("{SHORT} --start old.network {dry_run}"),
            &["old.network", "no such network file"],
        );
        desk.refuses(&format!("tune --resume --out t.toml {dry_run}"), &["nothing to resume", "t.training"]);
    }
    desk.write("t.training", "mine");
    for flag in ["", "--force", "--resume", "--dry-run"] {
        desk.refuses(&format!("{SHORT} --out t.toml {flag}"), &["t.training", "Move it"]);
    }
    for (bytes, words) in [
        ("unolab network 4\n", "upgrade"),
        ("unolab network 2\r\n", "binary"),
        ("unolab network 2\n", "whole"),
    ] {
        desk.write("n.network", bytes);
        desk.refuses("run --bots network:network=n.network", &["n.network", words]);
    }
}

#[test]
fn a_stored_training_goes_on_only_as_it_began() {
    let desk = with_samples("training-1");
    let command = "tune --method network --start blank --players 2 --set max_turns=4 --games 20k";
    desk.refuses(&format!("{command} --out t.toml"), &["t.training", "--resume"]);
    for change in ["--seed 1", "--league", "--bots random"] {
        desk.refuses(&format!("{command} {change} --resume --out t.toml"), &["another one", "--start blank"]);
    }
    desk.refuses("tune --resume --out t.toml --games 30k", &["another one"]);
    let shown: serde_json::Value =
        serde_json::from_str(&desk.run("tune --resume --out t.toml --dry-run")).unwrap();
    assert_eq!((&shown["games"], &shown["settings"]["variants"][0]["players"]), (&20_000.into(), &2.into()));
    desk.run("tune --resume --out t.toml");
    desk.run("run --bots t.toml:iterations=4 --games 2");
    assert!(!desk.path("t.training").exists());
}

#[test]
fn a_stored_training_of_format_2_goes_on_under_its_scripts() {
    let desk = with_samples("training-2");
    desk.run("tune --resume --out t.toml");
    assert!(std::fs::read(desk.path("t.network")).unwrap().starts_with(b"unolab network 3\n"));
    desk.run("run --bots t.toml:iterations=4 --games 2");
}

#[test]
fn tuning_under_scripts_moves_the_weights_that_judge_them() {
    let desk = Desk::new();
    let rules =
        "--players 2 --set hand_size=3 --set max_turns=6 --set 'effects.7=you discard up to 1 [color]'";
    desk.run(&format!("tune {rules} --games 1k --out t.toml"));
    let tuned = desk.read("t.toml");
    assert!(tuned.contains("script_gain = ") && !tuned.contains("script_gain = 5.0\n"), "{tuned}");
    assert!(tuned.contains("block = 5.0\n"), "{tuned}");
}

#[cfg(unix)]
#[test]
fn an_interrupted_training_says_how_to_go_on() {
    use rustix::process::{Pid, Signal, kill_process};
    let desk = Desk::new();
    let mut command = desk.command(&format!("{SHORT} --games 1b --threads 1 --out new"));
    let child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    while !desk.path("new").exists() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("unolab tune --resume --out new/tuned.toml"));
    desk.refuses(&format!("{SHORT} --out new"), &["interrupted training"]);
}

#[test]
fn a_comparison_gives_all_its_variants_the_same_network() {
    let networks = |flags: &str| {
        let printed = Desk::new().run(&format!("{flags} --players 2 --dry-run"));
        let manifest: serde_json::Value = serde_json::from_str(&printed).unwrap();
        let variants = manifest["settings"]["variants"].as_array().unwrap().iter();
        variants.map(|variant| variant["bots"][0]["network"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(networks("run --bots mcts"), ["classic-duel-3"]);
    assert_eq!(networks("run --bots mcts --rules super"), ["super-duel-2"]);
    assert_eq!(networks("run --bots mcts --set effects.7=swap"), ["general-2"]);
    assert_eq!(networks("compare --bots network --vary effects.7=none,swap"), ["general-2"; 2]);
    assert_eq!(networks("compare --bots mcts --vary bot.0.iterations=5,9"), ["classic-duel-3"; 2]);
    assert_eq!(networks("compare --bots network:network=classic-duel --vary decks=3,2"), ["classic-duel"; 2]);
}
