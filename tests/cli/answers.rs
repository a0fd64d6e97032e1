use crate::{Desk, number, printed_row, project};

#[test]
fn threads_change_no_byte() {
    let desk = Desk::new();
    let studies = [
        "compare --rules super --vary skip_stacking=off,from_self --bots forgetful,random --games 700",
        "tournament --bots greedy,mcts:iterations=10,random --players 3 --games 60",
        "tournament --bots greedy,random --sprt 30",
    ];
    for study in studies {
        for threads in [1, 2, 7] {
            desk.run(&format!("{study} --threads {threads} --per-game --record {threads}/games.jsonl --out {threads} --force"));
        }
        desk.assert_same_data("1", "2");
        desk.assert_same_data("1", "7");
    }
}

#[test]
fn a_comparison_is_answered_in_words() {
    let said =
        Desk::new().run("compare --rules super --bots random --vary skip_stacking=off,from_self --games 30k");
    let length = printed_row(&said, "Game length");
    assert!(length[3].starts_with("-1.") && length[4..6] == ["negligible", "negligible"], "{length:?}");
    assert!(length[6].starts_with("clear: -0."), "{length:?}");
    assert!(printed_row(&said, "First player's advantage")[6].starts_with("within noise"));
    assert!(said.contains("Skill pays"), "{said}");
}

#[test]
fn degenerate_runs_give_empty_cells_and_plain_words() {
    let desk = Desk::new();
    let cases = [
        ("compare --vary decks=1,2 --games 1", "too few"),
        ("compare --set max_turns=1 --vary decks=1,2 --games 50", "No game had a winner"),
        ("compare --vary max_turns=10000,3 --games 50", "differ in how many games are won"),
        ("cards --set copies.skip=0 --games 50", "no copies"),
        ("compare --vary decks=1,1 --games 50", "No difference at all"),
        ("tournament --bots greedy,random --set max_turns=1 --games 10", "no ratings"),
        ("run --games 1 --shard 2/2", "0 games"),
    ];
    for (arguments, words) in cases {
        let said = desk.run(&format!("{arguments} --per-game --out out --force"));
        assert!(said.contains(words), "{arguments}\n{said}");
        for text in desk.data("out").into_values().chain([said, desk.read("out/report.html")]) {
            assert!(
                !text.split(|c: char| !c.is_alphabetic()).any(|word| ["NaN", "inf"].contains(&word)),
                "{arguments}"
            );
        }
    }
    desk.run("run --set max_turns=1 --games 5 --out out --force");
    assert!(desk.read("out/summary.csv").contains(",turns_mean,,,,0\n"));
}

#[test]
fn names_stay_text() {
    let desk = Desk::new();
    let variants = "[[variants]]\nname = '<script>'\n[[variants]]\nname = '=1+1'\nbots = ['random:name=@a<b>', 'greedy']\n[[variants]]\nname = 'a,\"b\"'";
    desk.write("study.toml", format!("question = '</title><script>'\n{variants}"));
    desk.run("run study.toml --games 20 --per-game --out out");
    let report = desk.read("out/report.html");
    assert!(!report.contains("<script") && !report.contains("<b>") && report.contains("&lt;script&gt;"));
    let labels: Vec<String> =
        desk.rows("out/games.csv").into_iter().take(3).map(|row| row["variant"].clone()).collect();
    assert_eq!(labels, ["<script>", "'=1+1", "a,\"b\""]);
    for name in desk.data("out").into_keys() {
        assert!(
            desk.rows(&format!("out/{name}"))
                .iter()
                .flat_map(|row| row.values())
                .all(|cell| !cell.starts_with(['=', '@']))
        );
    }
}

#[test]
fn a_restricted_bot_never_uses_the_mechanic_and_pays_for_it() {
    let desk = Desk::new();
    desk.run("run --rules super --bots greedy:never=skip_stack+train --games 2000 --out all");
    let total = |mechanic, column| desk.mechanic("all", mechanic, column);
    assert_eq!([total("skip_stack", "occurrences"), total("train", "occurrences")], [0.0; 2]);
    assert!(total("skip_stack", "offered") > 500.0 && total("set", "occurrences") > 500.0);
    let said = desk.run("run --rules super --bots greedy:never=set,greedy --games 2000");
    assert!(said.contains("below its fair share"), "{said}");
}

#[test]
fn flags_override_a_file_whose_paths_are_its_own() {
    let desk = Desk::new();
    desk.write("study/house.toml", desk.run("rules super --toml --set decks=2"));
    desk.write("study/bots/lazy.toml", "bot = 'greedy'\nforget_uno = '50%'");
    desk.write("study/a.toml", "rules = 'house.toml'\nbots = ['bots/lazy.toml', 'random']\ngames = 30\nseed = 4\nout = 'out'\nset.hand_size = 3");
    desk.run("run study/a.toml --games 20 --set hand_size=4");
    let manifest = desk.manifest("study/out");
    let variant = &manifest["settings"]["variants"][0];
    let found = [
        &manifest["games_done"],
        &manifest["seed"],
        &variant["rules"]["decks"],
        &variant["rules"]["hand_size"],
    ];
    assert_eq!(found, [20, 4, 2, 4]);
    assert_eq!(variant["bots"][0]["params"]["forget_uno"], 0.5);
}

#[test]
fn the_reports_command_and_the_manifest_reproduce_the_run() {
    let desk = Desk::new();
    desk.run("cards --rules super --bots 'random:name=my bot' --set decks=1 --seed 9 --games 40 --out first");
    let report = desk.read("first/report.html");
    let command = report
        .split_once("\"command\">unolab ")
        .unwrap()
        .1
        .split_once("</code>")
        .unwrap()
        .0
        .replace("&#x27;", "'");
    desk.run(&format!("{command} --out second"));
    desk.run("run first/run.json --out third");
    desk.assert_same_data("first", "second");
    desk.assert_same_data("first", "third");
    std::fs::remove_file(desk.path("first/report.html")).unwrap();
    desk.run("report first");
    assert_eq!(desk.read("first/report.html"), report);
}

#[test]
fn a_tournament_rounds_up_to_whole_deals_and_ranks_the_bots() {
    let desk = Desk::new();
    desk.run("tournament --bots random,greedy,uniform --players 3 --games 1999 --out out");
    let matchups = desk.rows("out/matchups.csv");
    assert!(
        matchups.len() == 6 && matchups.iter().all(|row| row["deals"] == "334" && row["games"] == "1002")
    );
    let ratings = desk.rows("out/ratings.csv");
    assert!(
        number(&ratings[0], "elo") == 0.0
            && number(&ratings[1], "ci_low") > 0.0
            && number(&ratings[2], "ci_high") < 0.0
    );
    desk.run("tournament --bots best,random,greedy --set bot.0.iterations=2 --gauntlet --games 2 --out out --force");
    assert_eq!(desk.rows("out/matchups.csv").len(), 4);
    assert_eq!(desk.manifest("out")["settings"]["variants"][0]["bots"][0]["network"], "classic-duel-3");
}

#[test]
fn tuning_writes_a_playable_file_whatever_the_threads() {
    let desk = Desk::new();
    for threads in [1, 3] {
        let said = desk.expect(0, &format!("tune --players 2 --bots greedy:color=-2 --games 150k --threads {threads} --out {threads}/w.toml"));
        assert!(said.stderr.contains("The gain is confirmed"), "{}", said.stderr);
        desk.run(&format!("tune --method network --games 1000 --threads {threads} --out {threads}/n.toml"));
    }
    for name in ["w.toml", "n.network"] {
        assert_eq!(
            std::fs::read(desk.path("1").join(name)).unwrap(),
            std::fs::read(desk.path("3").join(name)).unwrap()
        );
    }
    desk.run("run --bots 1/w.toml,1/n.toml:iterations=5 --games 4");
}

#[test]
fn every_shipped_experiment_resolves() {
    let desk = Desk::new();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/experiments")).unwrap() {
        let settings = desk.run(&format!(
            "run --dry-run {}",
            project(&format!("experiments/{}", file.unwrap().file_name().display()))
        ));
        assert!(serde_json::from_str::<serde_json::Value>(&settings).unwrap()["question"].is_string());
    }
}

/// The numbers that a chart prints: its ticks, and a heat map's cells.
fn numbers_in(svg: &str) -> Vec<f64> {
    svg.split(['>', '<']).filter_map(|text| text.split_whitespace().next()?.parse().ok()).collect()
}

#[test]
fn charts_allow_for_games_without_a_winner_in_the_fair_share() {
    // About one game in eight ends in time, so equal bots win some 3% each, not 25%.
    let (desk, short) = (Desk::new(), "--players 4 --set max_turns=30 --games 8k");
    desk.run(&format!("run {short} --bots random,random:wild_weight=2 --out bots"));
    desk.run(&format!("compare {short} --bots random --vary bot.0.wild_weight=1,2 --out ladder"));
    desk.run(&format!("tournament {short} --bots random,random:wild_weight=2,random --out matchups"));
    for name in ["bots", "ladder", "matchups"] {
        let numbers = numbers_in(&desk.read(&format!("{name}/charts/{name}.svg")));
        assert!(numbers.len() > 3 && numbers.iter().all(|number| number.abs() < 7.0), "{name}: {numbers:?}");
    }
}
