//! Cards and turns that are written as scripts, a game's look, and playing on for places.

use crate::{Desk, Row, assert_has, assert_lacks, number, project};
use serde_json::Value as Json;

const ALONE: &str = "--panel off --skill off";

fn toml_blocks(page: &str) -> Vec<&str> {
    page.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

impl Desk {
    fn script_row(&self, folder: &str, script: &str) -> Row {
        self.rows(&format!("{folder}/scripts.csv")).into_iter().find(|row| row["script"] == script).unwrap()
    }
}

#[test]
fn every_recipe_of_the_cookbook_plays_replays_and_has_a_sheet() {
    let (desk, recipes) = (Desk::new(), toml_blocks(include_str!("../../docs/cookbook.md")));
    assert_eq!(recipes.len(), 50);
    let boxed = desk.run("rules classic --sheet");
    for recipe in recipes {
        desk.write("classic.toml", recipe);
        let bots = if recipe.contains("teams") { "greedy,network" } else { "greedy,network,uniform,random" };
        let run =
            format!("run --rules classic.toml --bots {bots} --games 12 --record g.jsonl --out out --force");
        assert_eq!(desk.expect(0, &format!("{run} --dry-run")).stderr, "", "{recipe}");
        desk.run(&run);
        assert!(desk.run("replay --check g.jsonl").starts_with("12 of 12"), "{recipe}");
        assert_eq!(desk.metric("out", "turns_mean")["n"], "12", "{recipe}");
        if desk.path("out/scripts.csv").exists() {
            assert!(desk.rows("out/scripts.csv").iter().all(|row| number(row, "runs") > 0.0), "{recipe}");
        }
        assert_ne!(desk.run("rules classic.toml --sheet"), boxed, "{recipe}");
    }
}

#[test]
fn the_manual_quotes_the_reading_that_is_printed() {
    let (desk, page) = (Desk::new(), include_str!("../../docs/scripts.md"));
    desk.write("mine.toml", toml_blocks(page)[0]);
    let quoted = page.lines().find_map(|line| line.strip_prefix("> ")).unwrap();
    for command in ["rules mine.toml", "rules mine.toml --sheet"] {
        assert_has(&Vec::from_iter(desk.run(command).split_whitespace()).join(" "), &[quoted]);
    }
}

#[test]
fn a_script_that_spells_a_named_effect_plays_the_same_games() {
    let desk = Desk::new();
    for (named, script) in [
        ("all_draw1", "others draw 1"),
        ("aim_draw2", "chosen draws 2"),
        ("swap", "you swap with chosen"),
        ("skip2", "skip; skip"),
        ("rotate", "everyone gives all to next"),
    ] {
        for (out, effect) in [("named", named), ("script", script)] {
            desk.run(&format!(
                "run --bots random --set 'effects.7={effect}' --games 300 --out {out} --force"
            ));
        }
        for (file, column) in
            [("lengths", "games"), ("seats", "wins"), ("cards", "draws_caused"), ("cards", "turns_cost")]
        {
            let [named, spelled] =
                ["named", "script"].map(|out| desk.column(&format!("{out}/{file}.csv"), column));
            assert_eq!(named, spelled, "{script}: {column}");
        }
    }
}

#[test]
fn each_script_is_charged_with_what_it_draws_moves_and_costs() {
    let desk = Desk::new();
    desk.write("mine.toml", "decks = 4\nafter_turn = 'none; you show 1'\n[effects]\n5 = 'others draw 2'\n6 = 'you give 1 to next'\n7 = 'next misses 1'");
    desk.run("run --rules mine.toml --bots greedy --games 200 --out out");
    let counts = |script| {
        ["runs", "draws_caused", "cards_moved", "turns_cost"]
            .map(|it| number(&desk.script_row("out", script), it))
    };
    let [[fives, drawn, ..], [sixes, _, moved, _], [sevens, _, _, missed]] = ["5", "6", "7"].map(counts);
    assert!(fives > 100.0 && drawn == 6.0 * fives && moved == sixes && missed == sevens);
    assert_eq!(desk.mechanic("out", "turn_missed", "occurrences"), sevens);
    assert_eq!(counts("after_turn")[1..], [0.0; 3]);
}

#[test]
fn cards_blanks_scripted_cards_answers_and_the_scripts_of_a_turn() {
    let desk = Desk::new();
    let said =
        desk.run(&format!("cards --rules {} --games 60 {ALONE} --out out", project("rules/starfall.toml")));
    assert_has(&said, &["each card do in Starfall?", "Tractor Beam", "Deflector"]);
    let variants = desk.column("out/summary.csv", "variant").join(" ");
    assert_has(&variants, &["effects.tractor=none", "effects.deflector=none", "before_turn=none"]);
    let answers = desk.rows("out/mechanics.csv").into_iter().filter(|row| row["mechanic"] == "answer");
    let answering = Vec::from_iter(answers.map(|row| row["variant"].clone())).join(" ");
    assert!(answering.contains("starfall") && !answering.contains("deflector"), "{answering}");
    assert!(desk.data("out").values().all(|text| !text.contains("Tractor")));
}

#[test]
fn scripts_are_set_varied_and_searched_like_any_value() {
    let desk = Desk::new();
    let scripts = "'effects.7=none,Next Draws 2; Reverse,you choose { skip | others draw 1 }'";
    desk.run(&format!("compare --vary {scripts} --games 200 {ALONE} --out a"));
    assert_eq!(desk.column("a/variants.csv", "value")[1], "next draws 2; reverse");
    desk.run("run a/run.json --threads 1 --out again");
    desk.assert_same_data("a", "again");
    desk.run(&format!("design --vary {scripts} --maximize turns_mean --games 6k {ALONE} --out b"));
    assert_has(&desk.run("rules b/best.toml"), &["what they mean"]);
    desk.refuses(
        "run --set 'effects.7=next drwas 2'",
        &["effects.7", "next drwas 2\n", "^^^^^", "`next draws 2`"],
    );
}

#[test]
fn places_are_counted_when_the_others_play_on() {
    let desk = Desk::new();
    let said =
        desk.run("run --set play_on=true --bots greedy,random,random --games 900 --per-game --out out");
    assert_has(&said, &["first one out"]);
    for file in ["out/bots.csv", "out/seats.csv"] {
        let sum = |column| desk.rows(file).iter().map(|row| number(row, column)).sum::<f64>();
        assert!((sum("place_mean") - 6.0).abs() < 1e-3 && (sum("last_rate") - 1.0).abs() < 1e-3, "{file}");
    }
    assert!(number(&desk.rows("out/bots.csv")[0], "place_mean_ci_high") < 2.0);
    let waits: f64 = desk.rows("out/games.csv").iter().map(|row| number(row, "first_out_wait")).sum();
    assert!(
        waits > 900.0
            && (waits / 900.0 - number(&desk.metric("out", "first_out_wait_mean"), "value")).abs() < 1e-3
    );
}

#[test]
fn a_look_changes_the_words_and_no_game() {
    let desk = Desk::new();
    desk.write("plain/game.toml", "effects.skip = 'next misses 1'");
    let look =
        "title = '星の<b>旅'\ncolor_names.red = 'أحمر'\n[ranks.skip]\nname = 'Затмение'\ntext = '🌑 *wait*'";
    desk.write("themed/game.toml", format!("{}\n{look}", desk.read("plain/game.toml")));
    for name in ["plain", "themed"] {
        desk.run(&format!(
            "run --rules {name}/game.toml --bots greedy --games 20 --record {name}.jsonl --out {name}/out"
        ));
    }
    desk.assert_same_data("plain/out", "themed/out");
    let played = |file| {
        let record: Json = serde_json::from_str(desk.read(file).lines().next().unwrap()).unwrap();
        ["rules", "cards", "decisions", "state"].map(|key| record[key].clone())
    };
    assert_eq!(played("plain.jsonl"), played("themed.jsonl"));
    assert_has(&desk.run("replay themed.jsonl"), &["星の<b>旅", "أحمر", "Затмение"]);
    desk.run("rules themed/game.toml --sheet --out sheet.html");
    assert_has(&desk.read("sheet.html"), &["أحمر", "🌑 *wait*"]);
    for page in ["sheet.html", "themed/out/report.html"].map(|file| desk.read(file)) {
        assert_has(&page, &["星の&lt;b&gt;旅", "Затмение"]);
        assert_lacks(&page, &["<b>旅"]);
    }
    desk.write("copy.toml", desk.run("rules themed/game.toml --toml"));
    assert_eq!(desk.run("rules copy.toml --sheet"), desk.run("rules themed/game.toml --sheet"));
}

#[test]
fn mau_mau_has_no_jack_on_a_jack() {
    let desk = Desk::new();
    let jacks_on_jacks = |flags: &str| {
        let rules = project("rules/mau-mau.toml");
        desk.run(&format!(
            "run --rules {rules} {flags} --bots random --games 100 --record g.jsonl --out out --force"
        ));
        let story = desk.run("replay g.jsonl");
        let plays = story.lines().filter(|line| line.starts_with("Game") || line.contains(" plays "));
        let are_jacks =
            Vec::from_iter(plays.map(|line| line.contains("plays jack") && !line.contains("(1 card)")));
        are_jacks.windows(2).filter(|pair| pair == &[true, true]).count()
    };
    assert!(jacks_on_jacks("") == 0 && jacks_on_jacks("--set before_turn=none") > 0);
}

#[test]
#[cfg(unix)]
fn a_program_is_told_what_a_script_asks() {
    let desk = Desk::new();
    desk.write(
        "bot.py",
        include_str!("../../strategies/python_bot.py")
            .replace("json.loads(line)", "json.loads(line); print(line, end='', file=sys.stderr)"),
    );
    desk.write("bot.toml", "command = ['python3', 'bot.py']");
    let rules = project("rules/starfall.toml");
    desk.run(&format!("run --rules {rules} --set play_on=true --set counters.fuel=3 --bots bot.toml,greedy,random --games 8 --threads 1 --out out"));
    let heard = Vec::from_iter(
        desk.read("out/bot-bot.log").lines().map(|line| serde_json::from_str::<Json>(line).unwrap()),
    );
    let option = heard.iter().find(|message| message["asks"] == "option").unwrap();
    assert_eq!(
        (&option["view"]["script"]["option"], &option["view"]["script"]["options"][1]),
        (&"before_turn".into(), &"nothing happens".into())
    );
    assert_eq!(option["legal"], Json::from(["option-1", "option-2"]));
    assert_eq!(heard.last().unwrap()["places"].as_array().unwrap().len(), 3);
}
