//! What the summaries, reports and replays say, above all of teams and matches.

use crate::{Desk, assert_has, assert_lacks, number, printed_row, project};

#[test]
fn variants_with_teams_share_one_table_size() {
    let desk = Desk::new();
    desk.write("sizes.toml", "[variants.a]\nbots = 'greedy,random'\n[variants.b]\nbots = 'greedy'");
    for (arguments, expected) in [
        ("compare --vary teams=0,2 --bots tuned,random", [4, 4]),
        ("compare --vary teams=2,3", [6, 6]),
        ("compare --vary teams=2,4", [8, 8]),
        ("tournament --vary teams=0,2 --bots greedy,random", [4, 4]),
        ("compare --vary teams=0,2 --players 8", [8, 8]),
        ("compare --vary teams=3,4", [6, 8]),
        ("compare sizes.toml", [2, 4]),
    ] {
        let said = desk.run(&format!("{arguments} --games 4 --out out --force"));
        let variants = &desk.manifest("out")["settings"]["variants"];
        assert_eq!([0, 1].map(|at| variants[at]["players"].as_u64().unwrap()), expected, "{arguments}");
        assert_eq!(said.contains("Table sizes differ"), expected[0] != expected[1], "{said}");
    }
}

#[test]
fn a_larger_fair_share_is_no_gain() {
    let desk = Desk::new();
    let twins =
        "--bots random,random:wild_weight=1.000001 --skill greedy,random --games 1000 --out out --force";
    for (varied, shares) in [("teams=0,2 --players 4", "25.0% to 50.0%"), ("players=2,5", "50.0% to 20.0%")] {
        let said = desk.run(&format!("compare --vary {varied} {twins}"));
        assert_has(&said, &[shares, "in log odds compares across them", "Fair shares differ"]);
        assert!(printed_row(&said, "First bot's advantage")[6].starts_with("within noise"));
        assert_lacks(&said, &["bot's win rate", "Table sizes differ"]);
        let rows = desk.rows("out/differences.csv");
        let change = |metric| number(rows.iter().find(|row| row["metric"] == metric).unwrap(), "difference");
        assert!(change("entry_0_edge").abs() < 0.06 && change("win_rate_0").abs() > 0.19);
    }
    let said = desk.run(&format!("compare --vary decks=1,2 {twins}"));
    assert_has(&said, &["First bot's win rate"]);
    assert_lacks(&said, &["Note:", "bot's advantage", "log odds"]);
}

#[test]
fn games_at_the_turn_limit_name_the_fix() {
    let desk = Desk::new();
    let said = desk.run("run --set match_to=20000 --set max_turns=300 --games 5");
    assert_has(&said, &["limit of 300 turns cut off 5 of 5 matches", "raise `max_turns`"]);
    assert_lacks(&said, &["swamp"]);
    let said = desk.run("compare --vary match_to=0,5000 --set max_turns=1000 --games 5");
    assert_has(&said, &["in match_to=5000", "raise `max_turns`"]);
    let said = desk.run("run --players 2 --bots random --set max_turns=120 --games 1000");
    assert_has(&said, &["of all turns, so they swamp", "Lower `max_turns`"]);
}

#[test]
fn no_mean_of_points_is_given_where_the_lowest_total_wins() {
    let desk = Desk::new();
    desk.run("compare --set match_to=50 --vary scoring=winner,lowest --games 20 --out out");
    for row in desk.rows("out/bots.csv") {
        assert_eq!(row["points_mean"].is_empty(), row["variant"] == "scoring=lowest", "{row:?}");
    }
}

#[test]
fn rounds_and_knockouts_are_headlines() {
    let desk = Desk::new();
    let said = desk.run("compare --vary match_to=0,300 --games 40");
    assert_eq!(printed_row(&said, "Rounds played")[4..6], ["large", "rises"]);
    assert_lacks(&said, &["Longest wait", "Biggest hand", "Comebacks"]);
    assert!(desk.path("results/compare-1/charts/difference_rounds_mean.svg").exists());
    let said = desk.run("compare --rules no_mercy --vary hand_limit=25,12 --vary decks=1,2 --games 100");
    assert_has(&said, &["Knock-outs", "on average, and", "Longest wait"]);
    assert_has(
        &desk.read("results/compare-2/charts/grid_knockouts_mean.svg"),
        &["Knock-outs: the change, by decks"],
    );
    assert_has(&desk.run("cards --rules no_mercy --skill off --games 5"), &["Knock-outs"]);
}

#[test]
fn teams_and_matches_are_called_so() {
    let desk = Desk::new();
    let said = desk.run("tournament --set teams=2 --bots greedy,random --games 20");
    assert_has(&said, &["2 v 2: a team of the bot against a team of its opponent"]);
    let said = desk.run("compare --set teams=3 --vary jump_in=off,adds --games 50");
    assert_has(&said, &["a team of greedy against teams of random", "First team's advantage"]);
    let said = desk.run("run --set teams=2 --set match_to=100 --bots tuned,greedy --games 30 --out out");
    for text in [said, desk.read("out/report.html")] {
        assert_has(
            &text,
            &["30 matches", "0, 2", "The first team", "A won match", "one match", "a comeback counts"],
        );
        assert_lacks(
            &text,
            &["The first player", "first player&#x27;s", "won game", "one game", "What a seat gains"],
        );
    }
}

#[test]
fn an_option_without_effect_is_explained() {
    let desk = Desk::new();
    for (arguments, reason) in [
        ("--vary scoring=winner,lowest", "`scoring` has no effect without `match_to`"),
        ("--vary max_draw=0,3", "without `draw=until_playable`"),
        ("--vary knockout_points=0,50", "without `hand_limit`"),
        ("--rules no_mercy --vary wild4=free,challenge", "with no `wild4` in the deck"),
        ("--vary uno_penalty=2,4", "while no bot has `forget_uno`"),
    ] {
        let ran = desk.expect(0, &format!("compare {arguments} --bots greedy --skill off --games 20"));
        assert_has(&ran.stdout, &["No difference at all", reason]);
        assert_has(&ran.stderr, &[reason]);
    }
    assert_has(
        &desk.run("compare --rules no_mercy --vary wild4=free,challenge --games 20"),
        &["with no `wild4` in the deck"],
    );
    let remarks = |arguments: &str| desk.expect(0, &format!("{arguments} --dry-run")).stderr;
    assert_has(&remarks("run --set scoring=lowest"), &["without `match_to`"]);
    assert_eq!(remarks("compare --set scoring=lowest --vary match_to=0,100"), "");
}

#[test]
fn a_tuned_bot_that_is_worse_is_not_recommended() {
    let desk = Desk::new();
    // So few games only add noise to weights that are already tuned.
    let said = desk.expect(0, "tune --players 2 --bots tuned --games 2000 --out worse.toml").stderr;
    assert_has(&said, &["WORSE than `tuned`", "Keep `tuned`"]);
    assert_lacks(&said, &["Play it", "gain"]);
}

#[test]
fn a_replay_tells_partners_scores_and_an_opening_skip() {
    let desk = Desk::new();
    let story = |rules: &str| {
        let cards = r#"["r-1","r-2","g-3","g-4","r-skip"]"#;
        let rules = format!(r#"{{"hand_size":1,"must_play":true,"teams":2,{rules}}}"#);
        desk.write(
            "game.jsonl",
            format!(r#"{{"format":1,"players":4,"rules":{rules},"cards":{cards},"decisions":[]}}"#),
        );
        desk.run("replay game.jsonl")
    };
    assert_has(
        &story(r#""match_to":1"#),
        &[
            "Team 0 is seat 0 and seat 2. Team 1 is seat 1 and seat 3.",
            "red skip. Seat 0 is skipped.",
            "Seat 1 of team 1 wins the round and scores 4 points.",
        ],
    );
    let inert = story(r#""match_to":1,"scoring":"lowest","opening":"inert""#);
    assert_has(&inert, &["wins the round, which adds 3 for team 0, 6 for team 1."]);
    assert_lacks(&inert, &["skipped"]);

    desk.run("run --set match_to=300 --games 1 --record match.jsonl");
    let story = desk.run("replay match.jsonl");
    let numbers_after = |words: &str| -> Vec<u32> {
        story.split(words).skip(1).map(|rest| rest.split(' ').next().unwrap().parse().unwrap()).collect()
    };
    let totals = story.rsplit("The totals are ").next().unwrap().lines().next().unwrap().split(", ");
    let total: u32 = totals.map(|part| part.split(' ').next().unwrap().parse::<u32>().unwrap()).sum();
    let scores = numbers_after("the round and scores ");
    assert!(scores.len() > 1 && scores.iter().sum::<u32>() == total, "{story}");
}

#[test]
fn the_deck_is_told_as_it_is() {
    let desk = Desk::new();
    assert_has(&desk.run(&format!("rules {}", project("rules/mau-mau.toml"))), &["32 cards"]);
    assert_has(&desk.run("rules"), &["108 cards", "112 cards", "168 cards"]);
    let said =
        desk.run(&format!("cards --rules {} --games 20 --out out", project("rules/crazy-eights.toml")));
    assert_has(&said, &["no copies of: 0, 1, 8, Skip,"]);
    assert_eq!(said.matches("Wild +4").count(), 1, "{said}");
    assert_lacks(&desk.read("out/charts/cards.svg"), &["Wild +4"]);
}

#[test]
fn a_rank_that_a_flag_declares_is_announced() {
    let desk = Desk::new();
    let remarks = |flags: &str| {
        desk.expect(0, &format!("run --rules {} {flags} --dry-run", project("rules/weather.toml"))).stderr
    };
    assert_eq!(
        remarks("--set ranks.strom.effect=none --vary ranks.strom.copies=0,2,4"),
        "Note: This declares a new rank `strom` (colored, no effect); did you mean `storm`?\n"
    );
    assert_has(&remarks("--set ranks.joker.wild=true --set effects.joker=swap"), &["`joker` (wild, swap)."]);
    assert_eq!(remarks("--vary ranks.storm.copies=0,2,4"), "");
}

#[test]
fn fixed_seats_with_unequal_bots_give_no_verdict_on_a_seat() {
    let desk = Desk::new();
    let said = desk.run("run --bots greedy,random,random,random --seating fixed --games 2000 --out a");
    assert_has(&said, &["The first player's advantage cannot be told from its bot's"]);
    let said =
        desk.run("compare --vary bot.0=random,greedy --bots random --seating fixed --games 2000 --out b");
    assert_eq!(printed_row(&said, "First bot's win rate")[5], "rises");
    assert_lacks(&said, &["First player's advantage"]);
}

#[test]
fn an_opening_value_from_few_games_has_no_false_interval() {
    let desk = Desk::new();
    for arguments in [
        "--games 2",
        "--games 10 --seed 6",
        "--rules extreme --set copies.wild=1 --set hand_size=3 --games 100",
    ] {
        desk.run(&format!("run {arguments} --out out --force"));
        let rows = desk.rows("out/cards.csv");
        assert!(rows.iter().any(|row| row["ci_low"].is_empty()), "{arguments}");
        for row in rows.iter().filter(|row| !row["ci_low"].is_empty()) {
            let [low, value, high] = ["ci_low", "opening_value", "ci_high"].map(|column| number(row, column));
            assert!(low < value && value < high, "{row:?}");
        }
    }
}

#[test]
#[cfg(unix)]
fn forfeits_pass_for_neither_skill_nor_a_win() {
    let desk = Desk::new();
    desk.write("dead.toml", "command = [\"false\"]");
    let said =
        desk.run("compare --vary decks=1,2 --skill greedy,dead.toml --games 4 --on-fault forfeit --out a");
    assert_has(&said, &["no verdict on skill"]);
    assert_lacks(&said, &["Skill pays", "Reward for skill", "reward for skill"]);
    desk.run(
        "tournament --bots dead.toml,greedy --games 2 --on-fault forfeit --out b --record b/games.jsonl",
    );
    assert_has(&desk.run("replay --only-game 0 b/games.jsonl"), &["counted for seat 1"]);
}

#[test]
fn a_tournament_tells_both_tables_of_a_pairing_where_there_are_two() {
    let said = |players| {
        Desk::new().run(&format!("tournament --bots greedy,random --players {players} --games 600"))
    };
    assert_has(&said(3), &["Alone against random it wins 4", "alone against it, random wins 2"]);
    assert_has(&said(2), &["Against random it wins 6"]);
}
