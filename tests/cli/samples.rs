//! Files that released versions wrote or read. Add samples for a new format; never change an old one.

use crate::{Desk, assert_has, assert_lacks, project};
use std::path::Path;

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => _ = std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

impl Desk {
    pub(crate) fn copy_samples(&self, format: &str, folder: &str) {
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(format), &self.path(folder));
    }
}

pub(crate) fn with_samples(format: &str) -> Desk {
    let desk = Desk::new();
    desk.copy_samples(format, "");
    desk
}

/// Puts the right figure in each cell of the copy that a released version had wrong.
fn with_corrected_samples(format: &str) -> Desk {
    let desk = with_samples(format);
    let list = csv::Reader::from_reader(include_str!("corrected_cells.csv").as_bytes());
    for cell in
        list.into_deserialize::<crate::Row>().map(Result::unwrap).filter(|cell| cell["sample"] == format)
    {
        let text = desk.read(&cell["file"]);
        let mut lines: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
        let column = lines[0].iter().position(|name| *name == cell["column"]).unwrap();
        let stored = &mut lines[cell["line"].parse::<usize>().unwrap() - 1][column];
        assert_eq!(*stored, cell["stored"]);
        *stored = &cell["corrected"];
        desk.write(&cell["file"], lines.iter().map(|line| line.join(",") + "\n").collect::<String>());
    }
    desk
}

#[test]
fn stored_results_open_whole() {
    let (desk, corrected) = (with_samples("format-1"), with_corrected_samples("format-1"));
    for folder in ["compare", "tournament"] {
        let stored = corrected.data(folder);
        desk.run(&format!("report {folder}"));
        desk.assert_keeps(&stored, folder);
    }
    assert!(
        desk.run(&format!("replay --check {}", project("tests/samples/format-1/compare/records.jsonl")))
            .starts_with("12 of 12")
    );
}

#[test]
fn stored_shards_merge_and_a_stored_checkpoint_resumes() {
    let desk = with_corrected_samples("format-1");
    desk.run("merge shard-1 shard-2 --out merged");
    desk.assert_same_data("tournament", "merged");
    desk.run("run --resume --out checkpoint");
    desk.assert_same_data("tournament", "checkpoint");
}

/// If this fails because games are now played otherwise, raise `PLAY_VERSION` and store new expected games.
/// The first two variants have a search that is gone.
#[test]
fn stored_rules_strategies_and_experiments_play_the_same_games() {
    let desk = with_corrected_samples("format-1");
    desk.run("run experiment.toml --skill greedy,random --out again --record again/records.jsonl");
    for file in ["games.csv", "records.jsonl", "summary.csv", "bots.csv", "seats.csv"] {
        let [stored, again] = ["compare", "again"].map(|folder| {
            let text = desk.read(&format!("{folder}/{file}"));
            text.lines().filter(|line| line.contains("second")).map(String::from).collect::<Vec<_>>()
        });
        assert!(!stored.is_empty() && stored.iter().all(|line| again.contains(line)), "{file}");
    }
    desk.run("report compare");
    let [stored, again] =
        ["compare", "again"].map(|folder| desk.manifest(folder)["settings"]["variants"][0]["bots"][0].take());
    assert_eq!(stored["never"], again["never"]);
    stored["params"]
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(name, value)| assert_eq!(again["params"][name], *value));
}

#[test]
fn a_stored_run_whose_search_is_gone_reports_and_merges_but_plays_no_more() {
    let desk = with_samples("format-1");
    // The first pass meets the folder as it was released, and the second as this version writes it.
    for merged in ["merged", "merged-again"] {
        for command in [
            "run --resume --out compare --games 6",
            "run experiment.toml --resume --out compare --games 6",
            "run compare/run.json --out again",
            "replay compare --only-game 0",
        ] {
            desk.refuses(command, &["bot `search`", "infer=0"]);
        }
        desk.run(&format!("merge compare --out {merged}"));
        desk.run("report compare");
        desk.assert_same_data("compare", merged);
    }
}

#[test]
fn a_stored_search_plays_on_only_if_its_games_are_the_same() {
    let desk = with_samples("format-1");
    desk.copy_samples("network-2", "");
    for (flags, infer, refusal) in [
        ("--bots mcts:network=general", 1, None),
        ("--bots mcts:network=classic-duel-2 --players 2", 1, None),
        ("--bots tuned.toml", 1, None),
        ("--bots mcts --set jump_in=adds", 1, Some("jump-in")),
        ("--bots mcts", 0, Some("infer=0")),
        ("--bots mcts:network=super-duel --players 2 --rules super", 1, Some("format 1")),
        ("--bots search.toml", 1, Some("format 1")),
    ] {
        let mut manifest: serde_json::Value =
            serde_json::from_str(&desk.run(&format!("run {flags} --dry-run"))).unwrap();
        manifest["format"] = 1.into();
        for bot in manifest["settings"]["variants"][0]["bots"].as_array_mut().unwrap() {
            (bot["params"]["infer"], bot["params"]["trust"]) = (infer.into(), 0.95.into());
        }
        desk.write("run.json", manifest.to_string());
        match refusal {
            Some(reason) => desk.refuses("run run.json --dry-run", &[reason]),
            None => assert_lacks(&desk.run("run run.json --dry-run"), &["retired", "trust"]),
        }
    }
}

#[test]
fn a_file_that_names_a_removed_parameter_opens_with_a_note() {
    let desk = Desk::new();
    desk.write("old.toml", "bot = 'mcts'\niterations = 4\ntrust = 0.5");
    desk.write("study.toml", "bots = ['old.toml', 'mcts:iterations=4:infer=0']\ngames = 2");
    assert_has(&desk.expect(0, "run study.toml").stderr, &["`trust`, so it is ignored", "`infer`"]);
}

#[test]
fn a_stored_run_with_fingerprints_is_redrawn_merged_and_extended() {
    let desk = with_samples("format-1-fingerprints");
    desk.run("report run");
    desk.run("merge run --out merged");
    desk.assert_same_data("run", "merged");
    desk.run("run --resume --out run --games 3");
    desk.run("run run/run.json --out again --record again/records.jsonl");
    desk.assert_same_data("run", "again");
}

#[test]
fn a_stored_match_of_teams_with_declared_ranks_is_redrawn_checked_and_extended() {
    let desk = with_samples("further-rules");
    let stored = with_corrected_samples("further-rules").data("run");
    desk.run("report run");
    desk.assert_keeps(&stored, "run");
    assert!(desk.run("replay --check run/records.jsonl").starts_with("2 of 2"));
    desk.run("run --resume --out run --games 5");
    desk.run("run experiment.toml --games 5 --out again --record again/records.jsonl");
    desk.assert_keeps(&desk.data("run"), "again");
}

#[test]
fn a_stored_run_with_scripts_places_and_a_look_is_redrawn_checked_and_played_again() {
    let desk = with_samples("scripts");
    let stored = desk.data("run");
    assert_has(&desk.run("report run"), &["Ночь"]);
    desk.assert_keeps(&stored, "run");
    assert!(desk.run("replay --check run/records.jsonl").starts_with("2 of 2"));
    desk.run("run --rules rules.toml --bots random,uniform,random --games 2 --per-game --out again --record again/records.jsonl");
    desk.assert_keeps(&stored, "again");
}

#[test]
fn a_stored_network_of_format_2_plays_the_same_games_and_is_known_to_tune() {
    let desk = with_samples("network-2");
    desk.run(
        "run --rules no_mercy --bots network:network=tuned.network,greedy --games 10 --per-game --out out",
    );
    assert_eq!(desk.read("out/games.csv"), desk.read("games.csv"));
    desk.run("run --bots tuned.toml:iterations=4 --games 2");
    desk.run("tune --method network --start tuned.toml --players 2 --set max_turns=6 --games 8 --out tuned.toml --force");
}

/// A line that names no network was pinned with that of its preset and table size. Returns the flags that
/// name it, and what that adds to the bot's label.
fn with_first_network(flags: &str) -> (String, String) {
    if flags.contains("network=") {
        return (flags.to_owned(), String::new());
    }
    let table = if flags.contains("--players 2") { "duel" } else { "table" };
    let added = format!(":network={}-{table}", flags.split(' ').nth(1).unwrap());
    let named = |bot: &str| match bot {
        "network" => format!("{bot}{added}"),
        other => other.to_owned(),
    };
    let words = flags.split(' ').map(|word| word.split(',').map(named).collect::<Vec<_>>().join(","));
    (words.collect::<Vec<_>>().join(" "), added)
}

/// These lines searched without inference, or with a network of format 1.
fn has_retired_search(flags: &str) -> bool {
    flags.contains("infer=0") || flags.contains("mcts") && !flags.contains("network=")
}

/// Without a record, bots without memory play in other copies of the game loop, so the tables are compared too.
#[test]
fn every_preset_and_bot_plays_its_pinned_games() {
    use sha2::{Digest, Sha256};
    let desk = Desk::new();
    for line in include_str!("../samples/pinned-games.txt").lines().filter(|line| !line.starts_with('#')) {
        let (pinned, flags) = line.split_once(' ').unwrap();
        if has_retired_search(flags) {
            continue;
        }
        let (flags, added) = with_first_network(flags);
        desk.run(&format!("run --seed 3 {flags} --per-game --out recorded --record games.jsonl --force -q"));
        let hash: String = Sha256::digest(desk.read("games.jsonl").replace(&added, ""))
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        assert_eq!(hash, pinned, "{flags}");
        desk.run(&format!("run --seed 3 {flags} --per-game --out plain --force -q"));
        desk.assert_same_data("recorded", "plain");
    }
}

#[test]
fn a_run_and_a_design_of_format_2_are_redrawn_repeated_and_extended() {
    let desk = with_samples("format-2");
    for folder in ["run", "design"] {
        let stored = desk.data(folder);
        desk.run(&format!("report {folder}"));
        desk.assert_keeps(&stored, folder);
    }
    desk.copy_samples("format-2/run", "sent");
    desk.run("run sent/report.html --games 4 --out again --record again/records.jsonl");
    desk.run("run --resume --out run --games 4");
    desk.assert_same_data("run", "again");
}

#[test]
fn a_stored_run_of_a_python_bot_is_redrawn_but_needs_that_bot_to_go_on() {
    let desk = with_samples("python-bot");
    assert_has(&desk.run("report ."), &["mine"]);
    desk.refuses("run --resume --out . --games 40", &["`Bot`"]);
}
