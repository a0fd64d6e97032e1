//! The panel of players, and the verdicts over it.

use crate::samples::with_samples;
use crate::{Desk, Row, assert_has, assert_lacks, number};

/// Quick stand-ins for the default panel and ladder.
const QUICK: &str = "--panel casual,random --skill off";

fn row(desk: &Desk, file: &str, cells: &[(&str, &str)]) -> Row {
    let fits = |row: &Row| cells.iter().all(|(column, cell)| row[*column] == *cell);
    desk.rows(file).into_iter().find(fits).unwrap_or_else(|| panic!("no row {cells:?} in {file}"))
}

fn first_variant(desk: &Desk, arguments: &str) -> serde_json::Value {
    let manifest: serde_json::Value =
        serde_json::from_str(&desk.run(&format!("{arguments} --dry-run"))).unwrap();
    manifest["settings"]["variants"][0].clone()
}

fn labels(bots: &serde_json::Value) -> Vec<&str> {
    bots.as_array().into_iter().flatten().map(|bot| bot["label"].as_str().unwrap()).collect()
}

#[test]
fn the_panel_and_the_whole_ladder_are_the_default_unless_the_bots_are_named() {
    let (desk, compare) = (Desk::new(), "compare --vary hand_size=5,7");
    assert_eq!(labels(&first_variant(&desk, compare)["skill"]), ["network", "greedy", "random"]);
    for (arguments, panel) in [
        ("run", &["casual", "network"][..]),
        (compare, &["casual", "network"]),
        ("cards", &["casual", "network"]),
        ("run --bots random", &[]),
        ("run --panel off", &[]),
        ("run --bots random --panel tuned", &["tuned"]),
    ] {
        assert_eq!(labels(&first_variant(&desk, arguments)["panel"]), panel, "{arguments}");
    }
    desk.refuses("run --panel casaul", &["casual"]);
    desk.refuses("run --panel casual,casual", &["`casual` is there twice"]);
    desk.refuses("tournament --bots greedy,random --panel casual", &["--panel"]);
}

#[test]
fn a_table_of_the_panel_plays_what_its_bot_plays_as_the_main_table_and_changes_no_other_file() {
    let (desk, study) = (Desk::new(), "compare --vary hand_size=5,7 --games 300 --per-game");
    desk.run(&format!("{study} {QUICK} --out with"));
    desk.run(&format!("{study} --skill off --panel off --out without"));
    desk.run(&format!("{study} --skill off --bots casual --out casual"));
    for file in ["summary", "differences", "cards", "games"] {
        assert_eq!(
            desk.read(&format!("with/{file}.csv")),
            desk.read(&format!("without/{file}.csv")),
            "{file}"
        );
    }
    for metric in ["turns_mean", "halfway_last_edge", "worst_hit_share"] {
        let cells = [("variant", "hand_size=7"), ("metric", metric)];
        let at_panel = row(&desk, "with/panel.csv", &[cells[0], cells[1], ("bot", "casual")]);
        assert_eq!(at_panel["value"], row(&desk, "casual/summary.csv", &cells)["value"]);
        assert_eq!(at_panel["difference"], row(&desk, "casual/differences.csv", &cells)["difference"]);
    }
    let value = row(&desk, "with/panel.csv", &[("bot", "casual"), ("metric", "opening_value.wild4")]);
    assert_eq!(value["value"], row(&desk, "casual/cards.csv", &[("card_rank", "wild4")])["opening_value"]);
    let is_length = |row: &Row| row["metric"] == "turns_mean" && !row["difference"].is_empty();
    let rows = [desk.rows("with/panel.csv"), desk.rows("with/differences.csv")].concat();
    let changes = || rows.iter().filter(|row| is_length(row)).map(|row| number(row, "difference"));
    let verdict = row(&desk, "with/verdicts.csv", &[("metric", "turns_mean")]);
    assert_eq!((&*verdict["verdict"], changes().count()), ("rises", 3));
    let ends = [changes().reduce(f64::min), changes().reduce(f64::max)];
    assert_eq!(ends, ["least", "most"].map(|end| Some(number(&verdict, end))));
}

#[test]
fn a_change_that_only_some_players_feel_depends_on_who_plays() {
    let desk = Desk::new();
    // `uniform` often draws when it could play, and `greedy` never does.
    let said = desk.run("compare --vary must_play=false,true --panel uniform --skill off --set max_turns=2000 --games 200 --out out");
    assert_eq!(row(&desk, "out/verdicts.csv", &[("metric", "turns_mean")])["verdict"], "depends");
    assert_has(
        &said,
        &[
            "The change in the game length depends on who plays",
            "for uniform",
            "must_play=true would stop that",
            "With uniform, the change is seen to act",
            "This game is from the panel",
        ],
    );
}

#[test]
fn tables_that_a_change_does_not_reach_have_no_say() {
    let desk = Desk::new();
    desk.run(
        "compare --vary bot.0=greedy,random --players 2 --panel casual --skill greedy,random --games 600 --out out",
    );
    let length = row(&desk, "out/verdicts.csv", &[("metric", "turns_mean")]);
    assert!(length["least"] == length["most"] && number(&length, "most") != 0.0, "{length:?}");
    assert!(!desk.column("out/verdicts.csv", "metric").contains(&"skill".into()));
}

#[test]
fn a_design_that_fits_only_for_some_players_says_so() {
    let study = "design --vary hand_size=3,7 --want turns_mean=..40 --panel uniform --skill off --games 4k";
    assert_has(
        &Desk::new().run(study),
        &["It fits for greedy, but not for all players: the game length is", "turns for uniform"],
    );
}

#[test]
fn thinned_tables_give_the_same_files_whole_resumed_and_in_shards() {
    let (desk, study) =
        (Desk::new(), format!("compare --set hand_size=2 --vary draw_stacking=off,any {QUICK}"));
    desk.run(&format!("{study} --games 2400 --out whole"));
    desk.run(&format!("{study} --games 1330 --out longer"));
    desk.run("run --resume --games 2400 --out longer");
    (1..=2).for_each(|shard| _ = desk.run(&format!("{study} --games 2400 --shard {shard}/2 --out s{shard}")));
    desk.run("merge s1 s2 --out merged");
    desk.run("run whole/report.html --out again");
    assert_eq!(row(&desk, "whole/panel.csv", &[("metric", "stalemate_rate")])["n"], "1500");
    for (other, file) in
        ["longer", "merged", "again"].into_iter().flat_map(|it| [(it, "panel"), (it, "verdicts")])
    {
        assert_eq!(
            desk.read(&format!("whole/{file}.csv")),
            desk.read(&format!("{other}/{file}.csv")),
            "{other}"
        );
    }
}

#[test]
fn a_stored_design_goes_on_by_its_original_command_without_a_panel() {
    let desk = with_samples("design");
    let said = desk.run("run experiment.toml --resume --out interrupted");
    assert_lacks(&said, &["Panel:", "smallest gain"]);
    assert!(!desk.path("interrupted/panel.csv").exists());
}

#[test]
fn a_bot_that_always_errs_is_no_better_than_random_and_one_that_never_does_is_unchanged() {
    let desk = Desk::new();
    let wins = |bot: &str| {
        desk.run(&format!(
            "run --bots {bot},random --players 2 --stats outcomes --games 3000 --out out --force"
        ));
        number(&desk.rows("out/bots.csv")[0], "win_rate")
    };
    let [always, sometimes, never] =
        ["greedy:mistakes=1", "greedy:mistakes=0.5", "greedy:mistakes=0"].map(wins);
    assert!(
        (always - 0.5).abs() < 0.03 && always < sometimes && sometimes < never,
        "{always} {sometimes} {never}"
    );
    assert_eq!(never, wins("greedy"));
    assert_eq!(wins("casual"), wins("greedy:mistakes=0.3:forget_uno=0.1"));
    desk.refuses("run --bots network:mistakes=2", &["mistakes"]);
}

#[test]
fn cards_opens_with_the_card_that_is_too_strong() {
    let desk = Desk::new();
    let purge =
        "--set ranks.purge.wild=true --set ranks.purge.copies=4 --set ranks.purge.effect=discard_color";
    let said = desk.run(&format!("cards {purge} --skill off --panel off --games 5000 --out out"));
    let answer = said.lines().nth(1).unwrap().to_lowercase();
    assert!(answer.starts_with("the purge card is too strong"), "{answer}");
}

#[test]
fn a_design_must_gain_skill_on_every_step() {
    let desk = Desk::new();
    // The first two bots are the same, so no rule can help on the first step.
    let study = "design --players 2 --set hand_size=3 --vary effects.7=none,swap --skill greedy,greedy,random --panel off --games 20k";
    let said = desk.run(&format!("{study} --maximize skill_edge --out goal"));
    assert_has(&said, &["No design was found that clearly raises the reward for skill on every step"]);
    assert_eq!(row(&desk, "goal/designs.csv", &[("is_best", "true")])["changes"], "0");
    let said = desk.run(&format!(
        "{} --want skill_edge=4%.. --out want",
        study.replace("greedy,greedy,random", "greedy,random,random")
    ));
    assert_has(
        &said,
        &["No design was found that meets every constraint", "for random among random bots it has"],
    );
    assert_lacks(&said, &["for greedy among random bots it has"]);
}

#[test]
fn a_design_can_be_asked_for_its_deck_its_cards_and_a_bot() {
    let desk = Desk::new();
    let study = "design --players 4 --bots greedy,random --skill off --vary copies.wild4=0,4,8 --games 40k";
    desk.run(&format!("{study} --want deck_size=..109 --want opening_value.+4=2%.. --maximize deck_size --minimize win_rate_1 --out deck"));
    let best = row(&desk, "deck/designs.csv", &[("is_best", "true")]);
    assert_eq!((&*best["copies.wild4"], number(&best, "deck_size")), ("4", 108.0));
    assert!(number(&best, "opening_value.wild4") > 0.02 && number(&best, "win_rate_1") < 0.25, "{best:?}");
    desk.run(&format!("{study} --minimize opening_value_max --out flat"));
    assert_eq!(row(&desk, "flat/designs.csv", &[("is_best", "true")])["copies.wild4"], "0");
    desk.refuses(&format!("{study} --maximize win_rate_4"), &["win_rate_3"]);
    desk.refuses(&format!("{study} --want opening_value.wil=..5%"), &["wild"]);
    desk.refuses(&format!("{study} --want opening_value_max=1%..5%"), &["only an upper end"]);
}
