//! Results tell nothing of their author's folders, and a bot is shown no hand twice.
#![cfg(unix)]

use crate::{Desk, assert_lacks, contents, number};
use std::collections::HashSet;

/// Plays its first legal action, and says where it is.
const BOT: &str = r#"
import json, os, sys
print("I am", os.path.abspath(__file__), "in", os.getcwd(), "with '/srv/secret/w.npz' and /srv/secret, 1/2", file=sys.stderr, flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print('{"protocol": 1}', flush=True)
    elif message["type"] == "decide":
        print(json.dumps({"action": message["legal"][0]}), flush=True)
"#;

fn with_secret_folder() -> (Desk, String) {
    let desk = Desk::new();
    let secret = desk.path("secret").display().to_string();
    desk.write("secret/r.toml", "hand_size = 3");
    desk.write("secret/study.toml", "rules = 'r.toml'\nbots = ['lazy.toml', 'random']");
    desk.write("secret/lazy.toml", "bot = 'greedy'\nforget_uno = 0.3");
    desk.write("secret/inner/bot.py", BOT);
    desk.write("secret/bot.toml", format!("command = ['python3', '-S', 'inner/bot.py', '--home={secret}']"));
    std::fs::copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/strategies/classic-duel.network"),
        desk.path("secret/n.network"),
    )
    .unwrap();
    (desk, secret)
}

fn assert_names_no_folder(desk: &Desk, folder: &str) {
    let home = desk.path("").components().next_back().unwrap().as_os_str().display().to_string();
    for bytes in contents(&desk.path(folder)).into_values().flatten() {
        assert_lacks(&String::from_utf8_lossy(&bytes), &["secret", "inner/", &home]);
    }
}

#[test]
fn no_kind_of_study_stores_a_folder_and_each_goes_on() {
    let (desk, secret) = with_secret_folder();
    let studies = [
        "run S/study.toml --record S/games.jsonl --games 4",
        "run --rules S/r.toml --bots S/bot.toml,network:network=S/n.network --games 4",
        "compare --vary rules=classic,S/r.toml --skill secret/lazy.toml,random --games 4",
        "compare --variant rules=S/r.toml --variant b:bot.0=S/lazy.toml --set rules=secret/r.toml --games 4",
        "cards S/study.toml --skill off --games 4",
        "tournament --bots S/lazy.toml,random --games 4",
        "design S/study.toml --vary decks=1,2 --minimize turns_mean --skill off --games 1k",
    ];
    for (out, study) in studies.iter().map(|study| study.replace("S/", &format!("{secret}/"))).enumerate() {
        desk.run(&format!("{study} --out {out}"));
        desk.run(&format!("{study} --out {out} --resume"));
        let more = if study.starts_with("design") { "" } else { "--games 6" };
        desk.run(&format!("run --resume --out {out} {more} --allow-programs"));
        desk.run(&format!("run {out}/run.json --out {out}/again --allow-programs"));
        assert_names_no_folder(&desk, &out.to_string());
    }
    assert_eq!(desk.read("secret/games.jsonl").lines().count(), 6);
    assert!(desk.read("1/bot-bot.log").starts_with("I am .../bot.py in ... with '.../w.npz' and ..., 1/2\n"));
    desk.run(&format!("tune --rules {secret}/r.toml --bots {secret}/lazy.toml --games 200 --out tuned"));
    assert_names_no_folder(&desk, "tuned");
}

#[test]
fn an_earlier_folder_loses_its_paths_when_it_is_written_again() {
    let desk = crate::samples::with_samples("format-1");
    let mut manifest = desk.manifest("compare");
    manifest["command_line"] = "unolab run /home/secret/experiment.toml".into();
    desk.write("compare/run.json", manifest.to_string());
    desk.run("report compare");
    assert_names_no_folder(&desk, "compare");
}

#[test]
fn on_another_machine_a_bots_files_are_looked_for_nearby() {
    let ((desk, secret), other) = (with_secret_folder(), Desk::new());
    desk.run(&format!("run --bots network:network={secret}/n.network,random --games 4 --out out"));
    desk.run("run --bots secret/bot.toml,random --games 4 --out program");
    ["out", "program"].iter().for_each(|folder| desk.copy(folder, &other.path(folder)));
    other.refuses("run out/run.json", &["`n.network`", "working folder"]);
    other.refuses(
        "run program/run.json --allow-programs",
        &["only the machine which played it", "strategy file"],
    );
    std::fs::copy(desk.path("secret/n.network"), other.path("n.network")).unwrap();
    other.run("run out/run.json --out again");
    other.assert_same_data("out", "again");
}

/// The first cards of each recorded game, which are its deal.
fn deals(desk: &Desk, study: &str) -> Vec<String> {
    desk.run(&format!(
        "{study} --games 12 --set hand_size=4 --per-game --out out --record out/r.jsonl --force"
    ));
    let records = desk.read("out/r.jsonl");
    let records = records.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    records.map(|record| format!("{:?}", &record["cards"].as_array().unwrap()[..8])).collect()
}

#[test]
fn a_program_meets_a_deal_again_only_if_it_is_stateless() {
    let desk = Desk::new();
    desk.write("bot.py", BOT);
    desk.write("bot.toml", "command = ['python3', '-S', 'bot.py']");
    desk.write("stateless.toml", desk.read("bot.toml") + "\nstateless = true");
    let distinct = |deals: &[String]| deals.iter().collect::<HashSet<_>>().len();
    for (study, games, shared) in [
        ("tournament --bots BOT,random", 12, 6),
        ("tournament --bots BOT,random,greedy --gauntlet --players 3", 24, 2),
        ("compare --bots BOT,random --vary uno_penalty=2,3 --skill off", 24, 12),
    ] {
        let own = deals(&desk, &study.replace("BOT", "bot.toml"));
        assert_eq!((own.len(), distinct(&own)), (games, games), "{study}");
        assert_eq!(distinct(&deals(&desk, &study.replace("BOT", "stateless.toml"))), shared, "{study}");
    }
    desk.refuses("run --bots bot.toml --set bot.0.stateless=true", &["only a program's strategy file"]);
    assert_eq!(deals(&desk, "run --bots bot.toml,random"), deals(&desk, "run --bots greedy,random"));

    let own = deals(&desk, "compare --bots bot.toml,random --vary uno_penalty=2,3");
    desk.run("run out/run.json --only-game 5 --allow-programs --record five.jsonl");
    assert_eq!(
        desk.read("five.jsonl").lines().collect::<Vec<_>>(),
        desk.read("out/r.jsonl").lines().collect::<Vec<_>>()[10..12]
    );
    assert_ne!(own[10], own[11]);
}

#[test]
fn the_interval_of_own_deals_is_that_of_independent_games() {
    let desk = Desk::new();
    desk.write("bot.py", BOT);
    desk.write("bot.toml", "command = ['python3', '-S', 'bot.py']");
    desk.write("stateless.toml", desk.read("bot.toml") + "\nstateless = true");
    let width = |bot: &str| {
        desk.run(&format!("tournament --bots {bot},{bot} --set hand_size=2 --games 400 --out out --force"));
        let row = &desk.rows("out/matchups.csv")[0];
        number(row, "ci_high") - number(row, "ci_low")
    };
    // Two copies of one bot split every shared deal. For 400 tosses of a coin the width is 0.098.
    assert!(width("stateless.toml") < 0.02);
    assert!((0.085..0.11).contains(&width("bot.toml")));
}

#[test]
fn a_run_of_format_1_keeps_its_shared_deals_but_a_new_study_from_it_does_not() {
    let desk = Desk::new();
    desk.write("bot.py", BOT);
    desk.write("bot.toml", "command = ['python3', '-S', 'bot.py']");
    let study = "tournament --bots bot.toml,random --per-game";
    desk.write(
        "old/run.json",
        desk.run(&format!("{study} --games 4 --dry-run")).replace("\"format\": 2", "\"format\": 1"),
    );
    desk.run(&format!("{study} --games 4 --resume --out old"));
    assert_eq!(desk.column("old/games.csv", "deal"), ["0", "0", "1", "1"]);
    desk.run("run old/run.json --allow-programs --out new");
    assert_eq!(desk.column("new/games.csv", "deal"), ["0", "1", "2", "3"]);
}
