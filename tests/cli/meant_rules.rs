//! The rules that are played are those that the user meant.

use crate::{Desk, assert_has, assert_lacks, number, project};

fn figure(desk: &Desk, folder: &str, metric: &str) -> f64 {
    let rows = desk.rows(&format!("{folder}/summary.csv"));
    number(rows.iter().rfind(|row| row["metric"] == metric).unwrap(), "value")
}

#[test]
fn a_slip_in_a_ranks_name_is_refused_by_every_route() {
    let desk = Desk::new();
    desk.write("slip.toml", "base = 'no_mercy'\n[ranks.wild01]\ncopies = 2");
    desk.write("study.toml", "rules = 'no_mercy'\n[set.ranks.wild01]\ncopies = 2");
    for command in [
        "rules slip.toml",
        "run study.toml",
        "rules no_mercy --set ranks.wild01.copies=2",
        "run --rules no_mercy --set ranks.wild01.copies=2",
        "compare --rules no_mercy --vary ranks.wild01.copies=1,2",
        "compare --rules no_mercy --variant few:ranks.wild01.copies=2",
        "design --rules no_mercy --vary ranks.wild01.copies=1,2 --minimize turns_mean",
    ] {
        desk.refuses(command, &["write `ranks.wild10`", "`ranks.wild01.effect=none`"]);
    }
}

#[test]
fn a_match_gets_the_turns_that_it_needs_unless_a_limit_is_chosen() {
    let desk = Desk::new();
    desk.write("start.toml", desk.run("rules classic --toml"));
    let pennies: String = (0..10).map(|rank| format!(" --set points.{rank}=0")).collect();
    for rules in [
        "--set match_to=100000",
        "--set match_to=100000 --set scoring=lowest --players 10",
        "--rules start.toml --set match_to=20000 --set teams=2 --set jump_in=adds",
        &format!("--set match_to=20000 --players 2 {pennies}"),
    ] {
        desk.run(&format!("run {rules} --games 2 --out out --force"));
        assert_eq!(figure(&desk, "out", "turn_limit_rate"), 0.0, "{rules}");
        assert!(figure(&desk, "out", "turns_mean") > 10_000.0, "{rules}");
    }
    desk.run("run --set match_to=10000 --games 2 --out long --record long/records.jsonl");
    desk.run("run long/run.json --out again --record again/records.jsonl");
    desk.assert_same_data("long", "again");
    assert_has(&desk.run("replay --check long/records.jsonl"), &["2 of 2"]);

    desk.write("chosen.toml", desk.run("rules classic --set max_turns=10000 --toml"));
    desk.run("run --rules chosen.toml --set match_to=10000 --games 2 --out cut");
    assert_eq!(figure(&desk, "cut", "turn_limit_rate"), 1.0);
}

#[test]
fn a_match_that_gets_nowhere_still_ends() {
    let desk = Desk::new();
    let for_all = |table: &str, value: u32| -> String {
        let ranks = "0 1 2 3 4 5 6 7 8 9 skip reverse draw2 wild wild4".split(' ');
        ranks.map(|rank| format!(" --set {table}.{rank}={value}")).collect()
    };
    let only_wilds = format!("{} --set decks=8 --set copies.wild=8", for_all("copies", 0));
    for rules in [for_all("points", 0), format!("{only_wilds} --set finish_on_wild=false")] {
        let said =
            desk.run(&format!("run --set match_to=100000 {rules} --games 1 --per-game --out out --force"));
        assert_eq!(desk.column("out/games.csv", "turns"), ["10000"]);
        assert_has(&said, &["cut off 1 of 1 match"]);
    }
}

#[test]
fn the_turn_limit_is_no_change_of_its_own() {
    let desk = Desk::new();
    let said =
        desk.run("compare --vary match_to=0,8000 --skill off --games 4 --out out") + &desk.run("report out");
    assert_lacks(&said, &["max_turns", "cut off"]);
    assert_lacks(&desk.read("out/report.html"), &["Give the", "max_turns="]);
}

#[test]
fn a_designs_rules_file_pins_no_limit_and_its_matches_finish() {
    let desk = Desk::new();
    desk.run("design --vary hand_size=5,7 --minimize turns_mean --skill off --games 1000 --out single");
    desk.run("report single");
    assert_has(&desk.read("single/best.toml"), &["max_turns = \"auto\""]);
    desk.run("design --vary match_to=0,7500 --maximize turns_mean --skill off --games 1000 --out long");
    desk.run("report long");
    assert_has(&desk.read("long/best.toml"), &["max_turns = \"auto\"", "match_to = 7500"]);
}

#[test]
fn a_design_without_a_figure_never_wins() {
    let (desk, search) =
        (Desk::new(), "design --want finish_rate=0.. --minimize turns_mean --games 4k --force --out out");
    let said = desk.run(&format!("{search} --vary max_turns=1,2,3"));
    assert_has(&said, &["No design was found", "no figure", "`max_turns`", "cut off 100.0%"]);
    assert_lacks(&said, &["more --games"]);
    assert!(desk.path("out/nearest.toml").exists() && !desk.path("out/best.toml").exists());
    desk.run(&format!("{search} --vary max_turns=1..6,500"));
    assert_has(&desk.read("out/best.toml"), &["max_turns = 500"]);
    let said =
        desk.run(&format!("{search} --set max_turns=1 --vary max_turns=1,500 --want turns_mean=..base"));
    assert_has(&said, &["No design was found", "the starting rules have no such figure"]);
}

#[test]
fn tune_names_the_turn_limit_when_games_are_cut_off() {
    let ran = Desk::new().expect(0, "tune --set max_turns=2 --games 100 --out t.toml");
    let said = ran.stdout + &ran.stderr;
    assert_has(&said, &["The limit of 2 turns cut off 100.0%", "`max_turns`"]);
    assert_lacks(&said, &["more --games"]);
}

#[test]
fn every_spelling_of_a_toml_value_plays_the_same_games() {
    let desk = Desk::new();
    desk.write(
        "plain/r.toml",
        "base = 'super'\nhand_size = 5\nmax_turns = 300\nsets = false\npoints.7 = 0\neffects.7 = 'swap'",
    );
    desk.write("plain/b.toml", "format = 1\nbot = 'greedy'\nwild = 16\nforget_uno = 0.25");
    desk.write(
        "plain/e.toml",
        "format = 1\nseed = 12648430\ngames = 20\nplayers = 3\nrules = 'r.toml'\nbots = ['b.toml', 'random']\nvary.decks = [1, 2]",
    );
    desk.write(
        "odd/r.toml",
        "base = \"\"\"\nsu\\\n  per\"\"\"\n'hand_size' = 0b101\nmax_turns = 3_0e+0_1\nsets = false\npoints = { \"7\" = -0 }\n[effects]\n7 = \"\\u0073wap\"",
    );
    desk.write("odd/b.toml", "format = +1\nbot = '''greedy'''\nwild = 0x10\nforget_uno = +2_5E-2");
    desk.write(
        "odd/e.toml",
        "format = 0x1\nseed = 0xC0_FFEE\ngames = 0o24\nplayers = +3\nrules = 'r.toml'\nbots = [\n'b.toml', # mine\n'random',\n]\n[vary]\ndecks = [0b1, +2]",
    );
    for folder in ["plain", "odd"] {
        desk.run(&format!("run {folder}/e.toml --per-game --out {folder}/out"));
    }
    desk.assert_same_data("plain/out", "odd/out");
}

#[test]
fn the_other_count_of_no_mercy_has_168_cards_too() {
    let docs = include_str!("../../docs/rules.md");
    let row = docs.lines().find(|line| line.contains("12 skip-everyones")).unwrap();
    let settings = row
        .split('`')
        .filter(|it| it.starts_with("copies."))
        .map(|it| format!(" --set {}", it.replace(' ', "")));
    let sheet = Desk::new().run(&format!("rules no_mercy --sheet {}", settings.collect::<String>()));
    assert_has(
        &sheet,
        &["168 cards", "| Draw4 | 3 of each", "| Skip all | 3 of each", "| Roulette | 4 in all"],
    );
}

#[test]
fn in_crazy_eights_a_drawn_card_that_fits_is_played() {
    let sheet = Desk::new().run(&format!("rules {} --sheet", project("rules/crazy-eights.toml")));
    assert_has(&sheet, &["52 cards", "you must do so at once"]);
}

#[test]
fn no_axis_overrides_another() {
    let desk = Desk::new();
    desk.refuses("compare --variant duel:players=2 --vary players=3,4", &["`players` is varied", "`duel`"]);
    desk.refuses("cards --vary effects.skip=skip,skip2", &["`effects.skip` is varied twice"]);
    let twice = "--set ranks.storm.effect=skip --vary copies.storm=1,2 --vary ranks.storm.copies=3,4";
    desk.refuses(&format!("compare {twice}"), &["varied twice"]);
    desk.refuses(&format!("design {twice} --minimize turns_mean"), &["varied twice"]);
}

#[test]
fn another_name_for_a_card_adds_no_blank_cards() {
    let desk = Desk::new();
    for (name, meant) in [("wild_draw10", "wild10"), ("plus10", "wild10"), ("color_roulette", "roulette")] {
        desk.refuses(
            &format!("rules no_mercy --set ranks.{name}.copies=2"),
            &[&format!("close to `{meant}`")],
        );
    }
    desk.run("rules no_mercy --set ranks.ace1.copies=2");
}
