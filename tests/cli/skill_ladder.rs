//! `--skill` with three or more bots, and verdicts that depend on the bots.

use crate::samples::with_samples;
use crate::{Desk, Row, assert_has, assert_lacks, number, printed_row};

/// `greedy` beats `random`, so one step must come out upside down.
const THERE_AND_BACK: &str = "--skill greedy,random,greedy";
const QUICK: &str = "--bots random --stats outcomes";

/// A metric's rows, without its name.
fn rows_of(desk: &Desk, file: &str, metric: &str) -> Vec<Row> {
    let named = |mut row: Row| (row.remove("metric").unwrap() == metric).then_some(row);
    let rows: Vec<Row> = desk.rows(file).into_iter().filter_map(named).collect();
    assert!(!rows.is_empty(), "no {metric} in {file}");
    rows
}

#[test]
fn each_step_is_what_its_two_bots_give_alone() {
    let desk = Desk::new();
    let study = format!(
        "compare {QUICK} --vary teams=0,2 --vary hand_size=3,5 --set bot.all.forget_uno=0.3 --games 60 --per-game"
    );
    for (folder, bots) in [("all", "tuned,greedy,random"), ("1", "tuned,greedy"), ("2", "greedy,random")] {
        desk.run(&format!("{study} --skill {bots} --out {folder}"));
    }
    for file in ["summary.csv", "differences.csv"] {
        for metric in ["skill_edge", "skill_log_odds"] {
            for (suffix, pair) in [("", 1), ("_step_1", 1), ("_step_2", 2)] {
                assert_eq!(
                    rows_of(&desk, &format!("all/{file}"), &format!("{metric}{suffix}")),
                    rows_of(&desk, &format!("{pair}/{file}"), metric)
                );
            }
        }
        assert!(!desk.read(&format!("1/{file}")).contains("_step_"));
    }
    assert_eq!(desk.read("all/games.csv"), desk.read("1/games.csv"));
}

#[test]
fn a_verdict_needs_steps_that_agree() {
    let desk = Desk::new();
    let study = format!("compare {QUICK} --players 2 --vary hand_size=1,12 --games 3000");
    let said = desk.run(&format!("{study} {THERE_AND_BACK} --out out"));
    let words = [
        "Steps of the skill ladder",
        "The change in the reward for skill depends on who plays",
        "random is not stronger than greedy under",
    ];
    assert_has(&said, &words);
    assert_has(&desk.read("out/report.html"), &words);
    assert_has(&said, &["pp for random among greedy, but +"]);
    assert_eq!(printed_row(&said, "Reward for skill")[5], "depends");
    assert_lacks(&said, &["Skill pays", "reward for skill rises", "the reward for skill at step"]);
    assert_eq!(
        printed_row(&desk.run(&format!("{study} --skill greedy,random,random")), "Reward for skill")[5],
        "depends"
    );
}

#[test]
fn steps_that_agree_give_a_verdict() {
    let said = Desk::new().run(&format!(
        "compare {QUICK} --players 2 --vary hand_size=1,12 --games 4000 --skill greedy,random,uniform"
    ));
    assert_has(&said, &["The reward for skill rises by between 1"]);
}

#[test]
fn two_bots_in_the_wrong_order_are_named_in_every_kind_of_study() {
    let desk = Desk::new();
    for study in ["compare --vary decks=1,2", "compare --vary hand_size=5,6,7,8,9,10,11,12", "cards"] {
        let said = desk.run(&format!("{study} {QUICK} --players 2 --skill random,greedy --games 600"));
        assert_has(&said, &["random is not stronger than greedy under"]);
    }
    let study = format!("compare {QUICK} --players 2 --vary decks=1,2 --games 1000");
    assert_has(&desk.run(&format!("{study} --skill random,random")), &["not clearly stronger"]);
    assert!(!desk.run(&study).contains("stronger than"));
}

#[test]
fn grids_and_cards_tell_of_every_step() {
    let desk = Desk::new();
    let said = desk.run(&format!(
        "compare {QUICK} {THERE_AND_BACK} --players 2 --vary hand_size=1,9,10,11,12 --vary decks=1,2 --games 800"
    ));
    assert_has(&said, &["skill depends on who plays", "2: random among greedy"]);
    assert_lacks(&said, &["the reward for skill at step"]);
    desk.write("study.toml", "command = 'cards'\nskill = ['greedy', 'random', 'greedy']\nplayers = 2");
    let said = desk.run(&format!("run study.toml {QUICK} --games 600 --out cards"));
    assert_has(&said, &["The steps disagree on whether skill pays", "Step 2: one random among greedy bots"]);
    assert_has(&desk.read("cards/charts/skill.svg"), &["step 2"]);
}

#[test]
fn precision_waits_for_the_steps_that_it_names() {
    let desk = Desk::new();
    for (metric, steps) in [("skill_edge_step_2", &[2][..]), ("skill_edge_steps", &[1, 2])] {
        desk.run(&format!(
            "compare {QUICK} {THERE_AND_BACK} --vary hand_size=2,5 --precision {metric}=4% --games 9000 --out {metric}"
        ));
        assert!((513.0..9000.0).contains(&number(&desk.metric(metric, "games"), "value")));
        for step in steps {
            let rows =
                rows_of(&desk, &format!("{metric}/differences.csv"), &format!("skill_edge_step_{step}"));
            assert!(number(&rows[0], "ci_high") - number(&rows[0], "ci_low") <= 0.08);
        }
    }
    desk.refuses("compare --vary decks=1,2 --precision skill_edge_step_3=1%", &["unknown metric"]);
}

#[test]
fn a_stored_ladder_is_redrawn_and_extended_and_shards_merge() {
    let desk = with_samples("skill-ladder");
    let stored = desk.data("run");
    desk.run("report run");
    desk.assert_keeps(&stored, "run");
    desk.run("run --resume --out run --games 12");
    desk.run("run experiment.toml --games 12 --out whole");
    desk.assert_keeps(&desk.data("run"), "whole");
    for shard in [1, 2] {
        desk.run(&format!("run experiment.toml --games 12 --shard {shard}/2 --out {shard}"));
    }
    desk.run("merge 1 2 --out merged");
    desk.assert_same_data("whole", "merged");
    desk.refuses("run experiment.toml --skill tuned,greedy --games 20 --resume --out run", &["skill"]);
}

#[test]
#[cfg(unix)]
fn a_forfeit_at_a_later_step_withholds_the_verdict() {
    let desk = Desk::new();
    desk.write("dead.toml", "command = [\"false\"]");
    let said =
        desk.run("compare --vary decks=1,2 --skill greedy,random,dead.toml --games 4 --on-fault forfeit");
    assert_has(&said, &["no verdict on skill", "decks=2, step 2 (skill table)"]);
    assert!(
        !said.contains("Skill") && !said.contains("for skill") && !said.contains("stronger than"),
        "{said}"
    );
}

#[test]
fn a_ladder_of_the_wrong_length_is_refused() {
    let (desk, ladder) = (Desk::new(), |bots| vec!["random"; bots].join(","));
    for bots in [1, 9, 70] {
        let study = format!("compare --vary decks=1,2 --skill {} --out out", ladder(bots));
        desk.refuses(&study, &["2 to 8 bots", &format!("found {bots}")]);
    }
    let turns: Vec<String> = (1000..1700).map(|turns| turns.to_string()).collect();
    let study = format!("compare --vary max_turns={} --skill {} --dry-run", turns.join(","), ladder(8));
    desk.refuses(&study, &["7000 tables", "fewer bots"]);
}
