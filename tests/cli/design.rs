//! What `design` finds, says and refuses.

use crate::{Desk, Row, assert_has, assert_lacks, number, printed_row};

const SPACE: &str = "--vary hand_size=4..10 --vary draw_stacking=off,any,rising --vary effects.7=none,swap";

fn best(desk: &Desk, folder: &str) -> Row {
    desk.rows(&format!("{folder}/designs.csv")).into_iter().find(|row| row["is_best"] == "true").unwrap()
}

#[test]
fn it_finds_the_rules_that_were_asked_for_within_its_budget() {
    let desk = Desk::new();
    let constraints = "--want turns_mean=30..40 --maximize skill_edge --minimize longest_wait_mean";
    let said = desk.run(&format!("design {SPACE} {constraints} --games 150k --out out"));
    let (winner, manifest) = (best(&desk, "out"), desk.manifest("out"));
    assert_eq!(winner["effects.7"], "swap");
    assert!((30.0..=40.0).contains(&number(&winner, "turns_mean")));
    assert!((140_000..=150_000).contains(&manifest["games_done"].as_u64().unwrap()));
    assert_has(&said, &["and meets every constraint", "of 42 rule sets", "What each change contributes"]);
    assert_has(&desk.read("out/report.html"), &["How to play the best design", "The trade-off", "<mark>"]);

    let designs = desk.rows("out/designs.csv");
    for design in &designs[1..] {
        let beats = |rival: &Row| {
            let gap = |metric| number(rival, metric) - number(design, metric);
            rival["meets_wants"] == "true" && gap("skill_edge") > 0.0 && gap("longest_wait_mean") < 0.0
        };
        let is_on_front = design["meets_wants"] == "true" && !designs.iter().any(beats);
        assert_eq!(design["on_front"], is_on_front.to_string());
        assert_eq!(desk.path(format!("out/{}.toml", design["design"])).exists(), is_on_front);
    }

    // The figures are those of the seed's ordinary deals, on which the search never plays.
    desk.run(&format!("run --rules out/best.toml --games {} --out again", winner["games"]));
    assert_eq!(desk.metric("again", "turns_mean")["value"], winner["turns_mean"]);
    let parts = desk.rows("out/contributions.csv");
    let part = |key: &str, metric: &str| {
        parts.iter().find(|row| row["setting"] == key && row["metric"] == metric).unwrap()
    };
    assert!(number(part("hand_size", "turns_mean"), "ci_high") < 0.0);
    assert!(number(part("effects.7", "longest_wait_mean"), "ci_low") < 1.0);
}

#[test]
fn the_first_goal_picks_the_winner_whichever_flag_it_has() {
    let desk = Desk::new();
    let search = "design --vary hand_size=2,12 --skill off --games 4k --force --out out";
    desk.run(&format!("{search} --minimize turns_mean --maximize lead_changes_mean"));
    assert_eq!(best(&desk, "out")["hand_size"], "2");
    assert_eq!(desk.column("out/designs.csv", "rules_file"), ["best.toml", "design-2.toml"]);
    desk.run(&format!("{search} --maximize lead_changes_mean --minimize turns_mean"));
    assert_eq!(best(&desk, "out")["hand_size"], "12");
}

#[test]
fn without_a_goal_it_changes_as_little_as_it_can() {
    let desk = Desk::new();
    desk.run(&format!("design {SPACE} --vary sets=all --want turns_mean=..0.8*base --games 30k --out out"));
    assert_eq!(best(&desk, "out")["changes"], "1");
}

#[test]
fn if_nothing_fits_it_shows_the_nearest() {
    let desk = Desk::new();
    let search = "design --vary hand_size=4..10 --want turns_mean=..10 --maximize skill_edge --games 10k";
    let said = desk.run(&format!("{search} --out out"));
    assert_has(
        &said,
        &["No design was found that meets every constraint", "rules with hand_size=4", "MISSED"],
    );
    assert!(!desk.path("out/best.toml").exists() && desk.read("out/nearest.toml").contains("hand_size = 4"));
    assert!(desk.column("out/designs.csv", "on_front").iter().all(|cell| cell == "false"));
    assert_has(&desk.expect(0, &format!("{search} --quiet")).stderr, &["warning: There is no best.toml"]);
}

#[test]
fn games_must_end_unless_a_constraint_says_otherwise() {
    let desk = Desk::new();
    let search = "design --vary max_turns=20,40,10000 --minimize turns_mean --games 10k --force --out out";
    for (constraint, limit) in [("", "10000"), ("finish_rate=20%..", "40"), ("turn_limit_rate=..80%", "40")] {
        let constraint = if constraint.is_empty() { String::new() } else { format!("--want {constraint}") };
        desk.run(&format!("{search} {constraint}"));
        assert_eq!(best(&desk, "out")["max_turns"], limit, "{constraint}");
    }
}

#[test]
fn a_file_can_ask_for_several_table_sizes_in_a_space_of_billions() {
    let desk = Desk::new();
    let effects: String = (0..10).map(|rank| format!("effects.{rank} = all\n")).collect();
    let file = "question = 'Short everywhere?'\nplayers = [2, 10]\nmax_changes = 2\ngames = 20k\nskill = off\n\
                minimize = longest_wait_mean\n[want]\nturns_mean = ..base\n[vary]\nhand_size = 3..30\n";
    desk.write("study.toml", format!("{file}{effects}"));
    assert_has(&desk.run("run study.toml --out out"), &["Short everywhere?", "2 and 10 seats"]);
    let (designs, base) = (desk.rows("out/designs.csv"), desk.rows("out/baseline.csv"));
    assert!(designs.iter().all(|row| number(row, "changes") <= 2.0 && number(row, "hand_size") <= 10.0));
    for (own, base) in designs.iter().zip(&base) {
        assert_eq!((&own["is_best"][..], &own["players"]), ("true", &base["players"]));
        assert!(number(own, "turns_mean") <= number(base, "turns_mean"));
    }
    let said = desk.run("design study.toml --max-changes 11 --players 3 --want turns_mean=..500 --games 3k");
    assert_has(&said, &["of about 2.4e19 rule sets", "3 seats", "at most 500 turns"]);
}

#[test]
fn it_searches_own_cards_teams_and_matches() {
    let desk = Desk::new();
    desk.run(
        "design --vary ranks.storm.effect=skip,all_draw1..3 --vary copies.storm=1..2 --vary teams=0,2,3 \
         --vary match_to=0..100:50 --vary scoring=all --bots tuned,greedy --players 4 --pace 6,2 \
         --want rounds_mean=1.5.. --minimize minutes_mean --games 10k --out out",
    );
    assert_ne!(best(&desk, "out")["match_to"], "0");
    for design in desk.rows("out/designs.csv") {
        assert_ne!(design["teams"], "3");
        assert!(design["match_to"] != "0" || design["scoring"] == "winner");
    }
    assert_has(&desk.run("rules out/best.toml"), &["storm"]);
}

#[test]
fn a_new_card_is_one_change_and_none_without_copies() {
    let desk = Desk::new();
    let search = "design --vary ranks.storm.effect=skip,draw4 --vary ranks.storm.wild=all --vary copies.storm=0,4 \
                  --max-changes 1 --skill off --games 10k";
    let said =
        desk.run(&format!("{search} --maximize largest_attack_mean --want turns_mean=55.. --out with"));
    assert_eq!(best(&desk, "with")["changes"], "1");
    assert_has(&said, &["with ranks.storm.effect=draw4, ranks.storm.wild="]);
    assert!(desk.column("with/contributions.csv", "setting").iter().all(|key| key == "copies.storm"));
    desk.run(&format!("{search} --minimize turns_mean --want accept_rate=..base --out without"));
    assert_eq!(best(&desk, "without")["variant"], "no change");
    assert_lacks(&desk.read("without/best.toml"), &["\nstorm"]);
}

#[test]
fn what_does_nothing_is_neither_a_change_nor_a_gain() {
    let desk = Desk::new();
    let search =
        "design --vary uno_penalty=all --vary points.7=1..50 --vary max_turns=9000 --maximize skill_edge";
    let ran = desk.expect(
        0,
        &format!("{search} --want first_seat_edge=-9%..9% --skill greedy,random --games 2k --out out"),
    );
    assert_has(&ran.stderr, &["`uno_penalty` has no effect", "`points.7` has no effect", "is narrower than"]);
    assert_eq!(desk.column("out/designs.csv", "variant"), ["max_turns=9000"]);
    assert_has(&ran.stdout, &["The changes in the reward for skill, ", "No difference at all"]);
    let said =
        desk.run("design --vary hand_size=7,9 --skill random,greedy --maximize skill_edge --games 30k");
    assert_has(&said, &["random is not stronger than greedy"]);
}

#[test]
fn a_gain_that_the_second_step_lacks_is_called_a_quirk() {
    let desk = Desk::new();
    let search = "design --vary hand_size=20 --set hand_size=2 --players 2 --maximize skill_edge --panel off --games 60k";
    let said = desk.run(&format!("{search} --skill greedy,random,random --out quirk"));
    assert_has(&said, &["No design was found that clearly raises", "random among random"]);
    assert_eq!(desk.column("quirk/designs.csv", "variant"), ["no change", "hand_size=20"]);
    assert_eq!(desk.column("quirk/designs.csv", "skill_check"), ["no_gain", "quirk"]);
    let said = desk.run(&format!("{search} --skill greedy,random,uniform --set max_turns=300"));
    assert_has(&said, &["is the starting rules with hand_size=20. The reward for skill rises"]);
    assert_eq!(printed_row(&said, "Design").len(), 4);
}

#[test]
fn what_cannot_be_searched_is_refused_before_any_game() {
    let desk = Desk::new();
    for (flags, words) in [
        ("", "needs a constraint"),
        ("--maximize skil_edge", "did you mean `skill_edge`"),
        ("--maximize turns_mean --minimize turns_mean", "contradicts"),
        ("--maximize 'game length' --minimize turns_mean", "contradicts"),
        ("--maximize skill_edge --minimize skill_log_odds", "contradicts"),
        ("--want turns_mean=40..30", "a lower end lies above"),
        ("--want turns_mean=..30 --want turns_mean=40..", "a lower end lies above"),
        ("--want turns_mean=..30 --want active_turns_mean=40..", "never above"),
        ("--want finish_rate=90%.. --want stalemate_rate=20%..", "add up to 100%"),
        ("--want turns_mean=35", "expected a range"),
        ("--want turns_mean", "METRIC=LOW..HIGH"),
        ("--want skill_edge=8..", "write 8%"),
        ("--want turns_mean=..base-5", "0.8*base"),
        ("--maximize turns", "did you mean `turns_mean`"),
        ("--want changes=..2", "--max-changes"),
        ("--maximize skill_edge --skill off", "--skill off"),
        ("--minimize minutes_mean", "--pace"),
        ("--minimize rounds_mean", "match_to"),
        ("--minimize turns_mean --games 10", "at least 1,000 games"),
        ("--minimize turns_mean --vary sets=true --max-changes 0", "every rule set changes `sets`"),
        ("--minimize turns_mean --vary hand_limit=1..4", "no rule set that can be played"),
        ("--minimize turns_mean --vary decks=1..9", "from 1 to 8"),
        ("--minimize turns_mean --vary hand_size=5", "varied twice"),
        ("--minimize turns_mean --vary rules=all", "varies rule options"),
        ("--minimize turns_mean --vary seets=all", "did you mean `sets`"),
        ("--minimize turns_mean --players 2,11", "from 2 to 10"),
    ] {
        desk.refuses(&format!("design --vary hand_size=4..10 {flags}"), &[words]);
    }
    desk.refuses("design --maximize skill_edge", &["--vary"]);
    desk.write("late.toml", "[vary]\nsets = all\nmaximize = skill_edge");
    desk.refuses("design late.toml", &["line 3", "move it above"]);
    desk.write("study.toml", "maximize = skill_edge\nvary.sets = all");
    desk.refuses("compare study.toml", &["line 1", "this is for design"]);
    desk.refuses("run study.toml --per-game", &["--per-game", "not for design"]);
}

#[test]
fn compare_takes_ranges_and_all() {
    let desk = Desk::new();
    desk.run("compare --vary wild4=all --vary players=2..3 --games 10 --out out");
    let variants = desk.column("out/seats.csv", "variant");
    assert_eq!((&*variants[0], &*variants[14]), ("wild4=restricted;players=2", "wild4=challenge;players=3"));
}
