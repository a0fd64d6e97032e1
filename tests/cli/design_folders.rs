//! The folder of a design study: the same bytes however it was played, and no harm to other files.

use crate::samples::with_samples;
use crate::{Desk, assert_has};
use std::collections::BTreeMap;
use std::path::Path;

const SEARCH: &str = "design --vary hand_size=3..12 --vary effects.7=all --vary copies.wild=0..6 --players 2,3 \
                      --want turns_mean=..base --maximize skill_edge --minimize longest_wait_mean";

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut all = BTreeMap::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        match path.file_name().unwrap().display().to_string() {
            _ if path.is_dir() => all.extend(files(&path)),
            name => _ = all.insert(name, std::fs::read(&path).unwrap()),
        }
    }
    all
}

fn assert_same_files(desk: &Desk, first: &str, second: &str) {
    let (first, second) = (files(&desk.path(first)), files(&desk.path(second)));
    assert!(first.contains_key("designs.csv") && first.keys().eq(second.keys()));
    first.iter().for_each(|(name, bytes)| assert!(*bytes == second[name], "{name} differs"));
}

#[test]
fn threads_and_the_way_in_change_no_byte() {
    let desk = Desk::new();
    desk.run(&format!("{SEARCH} --games 12k --seed 7 --threads 1 --out one"));
    desk.run(&format!("{SEARCH} --games 12k --seed 7 --threads 5 --out five"));
    desk.run("run one/report.html --out page");
    desk.run("design one/run.json --out json");
    desk.run("report five");
    desk.run("run --resume --out json");
    ["five", "page", "json"].iter().for_each(|other| assert_same_files(&desk, "one", other));
}

#[cfg(unix)]
#[test]
fn an_interrupted_search_goes_on_to_the_same_bytes() {
    use rustix::process::{Pid, Signal, kill_process};
    let desk = Desk::new();
    // The bot waits while the file `hold` exists, which its 3000th answer in all makes, once.
    let bot = "import json, os, sys, time\n\
               for line in sys.stdin:\n\
               \x20   message = json.loads(line); legal = message.get('legal')\n\
               \x20   if message['type'] == 'hello': print('{\"protocol\": 1}', flush=True)\n\
               \x20   if not legal: continue\n\
               \x20   with open('count', 'a') as count:\n\
               \x20       count.write('.'); count.flush()\n\
               \x20       if count.tell() == 3000: open('hold', 'w').close()\n\
               \x20   while os.path.exists('hold'): time.sleep(0.01)\n\
               \x20   print(json.dumps({'action': legal[0]}), flush=True)\n";
    desk.write("bot.py", bot);
    desk.write("bot.toml", "command = ['python3', '-S', 'bot.py']");
    let search =
        "design --vary hand_size=2..3 --bots bot.toml,random --skill off --minimize turns_mean --games 1k";
    let mut child = desk.command(&format!("{search} --threads 1 --quiet --out out")).spawn().unwrap();
    while !desk.path("hold").exists() {
        assert!(child.try_wait().unwrap().is_none(), "the search ended early");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    desk.fails(2, &format!("{search} --out out --force"), &["in use by another"]);
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    std::fs::remove_file(desk.path("hold")).unwrap();
    assert!((1..700).contains(&desk.manifest("out")["games_done"].as_u64().unwrap()));

    desk.refuses("report out", &["no results yet", "--resume"]);
    desk.refuses(&format!("{search} --seed 1 --resume --out out"), &["seed: was `0`, now `1`"]);
    desk.refuses("design --resume --out out --games 2k --allow-programs", &["games: was"]);
    desk.run(&format!("{search} --resume --out out"));
    desk.run(&format!("{search} --out whole"));
    assert_same_files(&desk, "out", "whole");
    desk.refuses("run out/report.html", &["a page may not start one"]);
}

#[test]
fn no_file_of_the_users_is_replaced() {
    let (desk, search) =
        (Desk::new(), "design --vary hand_size=2,9 --skill off --minimize turns_mean --games 1k");
    for name in
        ["best.toml", "design-7.toml", "designs.csv", "charts/trade_off.svg", "run.json", "tallies.json"]
    {
        desk.write(&format!("mine/{name}"), "mine");
        desk.refuses(&format!("{search} --out mine --force"), &[name]);
        std::fs::remove_dir_all(desk.path("mine")).unwrap();
    }
    desk.run("run --games 10 --out run");
    desk.refuses(&format!("{search} --out run --force"), &["another kind of study"]);

    desk.run(&format!("{search} --maximize lead_changes_mean --out out"));
    desk.write("out/notes.txt", "mine");
    desk.refuses(&format!("{search} --out out"), &["already holds a search"]);
    desk.refuses(&format!("{search} --rules out/design-2.toml --out out --force"), &["would replace it"]);
    for command in ["run --games 10 --out out --force", "replay out", "merge out --out whole"] {
        desk.refuses(command, &["is from `unolab design`"]);
    }
    for name in ["out/best.toml", "out/tallies.json"] {
        let own = desk.read(name);
        desk.write(name, own.replace('2', "3"));
        for command in [&format!("{search} --out out --force"), "report out", "design --resume --out out"] {
            desk.refuses(command, &[name]);
        }
        desk.write(name, own);
    }
    assert!(desk.path("out/design-2.toml").exists());
    desk.run(&format!("{search} --out out --force"));
    assert!(!desk.path("out/design-2.toml").exists() && desk.read("out/notes.txt") == "mine");
}

#[test]
fn stored_design_studies_open() {
    let desk = with_samples("design");
    let settings = |arguments: &str| {
        serde_json::from_str::<serde_json::Value>(&desk.run(&format!("run {arguments} --dry-run"))).unwrap()["settings"].take()
    };
    assert_eq!(settings("complete/report.html"), settings("complete/run.json"));
    let stored = desk.rows("complete/designs.csv");
    desk.run("report complete");
    for (stored, drawn) in stored.iter().zip(desk.rows("complete/designs.csv")) {
        stored.iter().for_each(|(column, cell)| assert_eq!(*cell, drawn[column], "{column}"));
    }
    assert_has(&desk.run("run --resume --out interrupted"), &["The best design found"]);
    let file = settings("experiment.toml");
    assert_eq!(settings("complete/run.json")["want"], file["want"]);
    assert_eq!(settings("complete/run.json")["vary"], file["vary"]);
}
