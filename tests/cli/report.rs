//! What the findings say first, how they size and rank changes, and the game that they show.

use crate::samples::with_samples;
use crate::{Desk, assert_has, assert_lacks, number, printed_row, project};

const SEVEN_ZERO: &str = "--variant 'seven-zero:effects.7=swap,effects.0=rotate'";

fn answer(said: &str) -> &str {
    said.lines().nth(1).unwrap()
}

#[test]
fn the_first_sentence_gives_the_size_apart_from_how_sure_it_is() {
    let desk = Desk::new();
    let said = desk.run(&format!("compare {SEVEN_ZERO} --skill off --panel off --games 3000 --out large"));
    assert_has(
        answer(&said),
        &["Against classic, seven-zero makes a large difference", "The catch-up edge rises from -1"],
    );
    assert_has(
        &desk.read("large/report.html"),
        &[&format!("<p class=\"answer\">{}</p>", answer(&said).replace('\'', "&#x27;"))],
    );

    let rows = desk.rows("large/summary.csv");
    let values =
        rows.iter().filter(|row| row["metric"] == "lead_changes_mean").map(|row| number(row, "value"));
    let [before, after] = values.collect::<Vec<_>>()[..] else { panic!("two variants") };
    let percent = format!("+{:.1}%", 100.0 * (after / before - 1.0));
    assert_eq!(
        printed_row(&said, "Lead changes")[1..4],
        [format!("{before:.1} times"), format!("{after:.1} times"), percent]
    );

    let said = desk.run("compare --rules super --bots random --skill off --vary skip_stacking=off,from_self --stats outcomes --games 30k");
    assert_has(
        answer(&said),
        &["makes no clear difference", "The changes in the game length and", "are negligible"],
    );
    let said = desk.run("compare --vary decks=1,2 --games 60");
    assert_has(answer(&said), &["no clear difference", "too few to rule out"]);
}

#[test]
fn a_change_that_is_the_same_in_every_game_is_clear() {
    let said = Desk::new().run("compare --vary max_turns=10000,3 --skill off --games 50");
    assert_has(
        answer(&said),
        &["large difference", "Games cut off rise by 100.00 pp", "no figure to compare for the game length"],
    );
}

#[test]
fn partners_are_no_gain_in_catching_up() {
    let said = Desk::new().run("compare --vary teams=0,2 --skill off --panel off --games 500");
    assert_has(answer(&said), &["no clear difference"]);
    assert_has(answer(&said), &["a partner changes none of their games", "--bots mcts"]);
    assert_has(&said, &["Fair shares differ"]);
}

#[test]
fn variants_are_ranked_and_every_baseline_gets_words() {
    let said =
        Desk::new().run("compare --skill off --vary hand_size=7,8,14 --vary players=2,3,4,5,6 --games 400");
    let ranking = said.split_once("ranked by their largest change").unwrap().1;
    assert!(ranking.rfind("│ hand_size=14 at players=2").is_some());
    assert!(ranking.find("│ hand_size=14 at").unwrap() < ranking.find("│ hand_size=8 at").unwrap());
    assert_has(printed_row(&said, "Game length")[2], &["hand_size=14 at players=6"]);
    for players in 2..=6 {
        assert_has(&said, &[&format!("hand_size=7 at players={players}: A won game takes")]);
    }
    assert_lacks(&said, &["it depends", "turns_p99", "choice_rate", "Holm", " points)"]);
}

#[test]
fn the_deal_that_is_shown_is_one_of_the_run_from_where_it_parts() {
    let desk = Desk::new();
    let study =
        "compare --rules super --vary skip_stacking=off,from_self --skill off --panel off --games 150";
    let said = desk.run(&format!("{study} --record games.jsonl --out out"));
    let told = desk.run("replay games.jsonl");
    let games: Vec<Vec<&str>> = told.split("\n\n").map(|game| game.lines().skip(1).collect()).collect();
    let parted = games.chunks_exact(2).filter(|pair| pair[0] != pair[1]).count();
    let stacks = desk.mechanic("out", "skip_stack", "occurrences") / 150.0;
    assert_has(
        &said,
        &[
            &format!("in {parted} of the first 150 deals"),
            &format!("Stacking a skip: {stacks:.2} times a game"),
        ],
    );

    let deal: usize = said.split_once("  Deal ").unwrap().1.split(' ').next().unwrap().parse().unwrap();
    let (before, after) = games[2 * deal].iter().zip(&games[2 * deal + 1]).find(|(a, b)| a != b).unwrap();
    assert_has(before, &["is skipped"]);
    assert_has(
        &said,
        &[&format!("skip_stacking=off:\n    {before}\n"), &format!("from_self:\n    {after}\n")],
    );
}

#[test]
fn the_deal_that_is_shown_goes_on_after_it_parts() {
    // In its first deal, a Wild +4 is played only as the last card.
    let rules = project("rules/weather.toml");
    let said = Desk::new().run(&format!(
        "compare --rules {rules} --vary effects.wild4=draw4,none --skill off --panel off --games 600"
    ));
    assert_has(&said, &["goes the same way", "   …"]);
    assert_lacks(&said, &["Deal 0 goes"]);
}

#[test]
fn only_a_range_that_includes_zero_is_within_noise() {
    let desk = Desk::new();
    desk.run(&format!(
        "cards --rules {} --skill off --panel off --games 600 --out out",
        project("rules/weather.toml")
    ));
    let page = desk.read("out/report.html");
    let rows: Vec<&str> = page.split("<tr").filter(|row| row.contains(">within noise: ")).collect();
    assert!(rows.len() > 10 && page.contains(">could be luck: "));
    for row in rows {
        let (low, high) = row.split("</tr>").next().unwrap().rsplit_once(" to ").unwrap();
        assert!(!low.rsplit(' ').next().unwrap().starts_with('+') && !high.starts_with('-'), "{row}");
    }
}

#[test]
fn custom_rules_get_a_game_and_their_rules_in_words() {
    let desk = Desk::new();
    let table = "--set teams=2 --set match_to=100 --set jump_in=adds --games 30 --out out";
    let said = desk
        .run(&format!("compare --rules {} --vary copies.storm=0,4 {table}", project("rules/weather.toml")));
    assert_has(
        &said,
        &[
            "plays storm (all draw1)",
            "Playing the Storm card",
            "times a match",
            "Being dealt the Storm card is worth",
        ],
    );
    assert_has(
        &desk.read("out/report.html"),
        &["Everyone else draws 1 card", "Form 2 equal teams", "weather with"],
    );
}

#[test]
#[cfg(unix)]
fn drawing_a_report_starts_no_program() {
    let desk = Desk::new();
    desk.write("bot.toml", "command = ['sh', '-c', 'echo >> started']");
    desk.run(
        "compare --bots bot.toml,random --vary decks=1,2 --skill off --games 2 --on-fault forfeit --out out",
    );
    std::fs::remove_file(desk.path("started")).unwrap();
    assert_has(&desk.run("report out"), &["No game is shown, since a bot is a program"]);
    assert!(!desk.path("started").exists());
}

#[test]
fn a_rule_that_the_bots_never_meet_is_named_with_the_fix() {
    let desk = Desk::new();
    for (arguments, words) in [
        ("--vary uno_penalty=2,10", &["No difference at all", "--set bot.all.forget_uno=0.2"][..]),
        ("--vary hand_limit=0,150", &["No difference at all", "try a lower one"]),
        ("--vary points.wild=50,10", &["--set match_to=500"]),
        ("--vary jump_in=off,adds --bots greedy:notice_jump=0", &["notice_jump=1"]),
        ("--vary draw_stacking=off,any --bots greedy:never=draw_stack", &["`draw_stack`", "without `never`"]),
        ("--vary wild4=free,challenge --bots random", &["never use the rule", "`challenge`"]),
    ] {
        assert_has(
            answer(&desk.run(&format!("compare {arguments} --skill off --panel off --games 300"))),
            words,
        );
    }
    let mended = desk.run(
        "compare --vary uno_penalty=2,10 --set bot.all.forget_uno=0.2 --skill off --panel off --games 1000",
    );
    assert_has(answer(&mended), &["The game length rises"]);
}

#[test]
fn the_settings_name_the_rules_that_were_given_and_the_option_under_test() {
    let desk = Desk::new();
    desk.run("compare --rules super --vary skip_stacking=off,from_self --games 5 --out super");
    assert_has(
        &desk.read("super/report.html"),
        &["super with skip_stacking=off", "super, skip_stacking=from_self", "<mark>You may not stack a skip"],
    );
    // These changes bring it nearer to another preset.
    desk.write("mine.toml", desk.run("rules super --toml --set decks=1"));
    desk.run("run --rules mine.toml --games 5 --out mine");
    let page = desk.read("mine/report.html");
    assert_has(page.split("<template").next().unwrap(), &["How to play mine", "differ from the boxed game"]);
    assert_lacks(page.split("<template").next().unwrap(), &["super"]);
}

#[test]
fn charts_tell_long_names_apart_and_leave_out_equal_bots() {
    let desk = Desk::new();
    let name = |middle| format!("{0}{middle}{0}", "a long name ".repeat(5)).trim().to_owned();
    desk.run(&format!(
        "compare --variant '{}:decks=2' --variant '{}:decks=3' --games 50 --out out",
        name("one"),
        name("two")
    ));
    assert_has(&desk.read("out/charts/difference_turns_mean.svg"), &["one", "two", "<title>Game length"]);
    assert!(!desk.path("out/charts/bots.svg").exists());
    desk.run("tournament --bots greedy,random,uniform --games 20 --out ranks");
    assert_eq!(desk.read("ranks/charts/matchups.svg").matches("uniform").count(), 2);
}

#[test]
fn stored_folders_are_drawn_in_the_new_form_and_repeat_from_their_pages() {
    let desk = with_samples("format-1-fingerprints");
    // As if the version that stored it had drawn a chart that this one does not.
    let mut manifest = desk.manifest("run");
    manifest["fingerprints"]["charts/ratings.svg"] = manifest["fingerprints"]["seats.csv"].clone();
    desk.write("run/run.json", manifest.to_string());
    desk.write("run/charts/ratings.svg", desk.read("run/seats.csv"));
    desk.run("report run");
    assert!(!desk.path("run/charts/ratings.svg").exists());
    assert_has(&desk.read("run/report.html"), &["class=\"answer\"", "How to play", "unolab run report.html"]);
    desk.run("run run/report.html --out again --record again/records.jsonl");
    desk.assert_same_data("run", "again");
}
