//! Figures and verdicts whose right value is known.

use crate::{Desk, Row, number};

fn row(desk: &Desk, file: &str, column: &str, value: &str) -> Row {
    desk.rows(file).into_iter().rfind(|row| row[column] == value).unwrap()
}

#[test]
fn an_absent_seat_has_no_fair_share() {
    let desk = Desk::new();
    let edge = |arguments: &str, metric: &str| {
        desk.run(&format!("compare {arguments} --games 6000 --stats outcomes --out out --force"));
        let [value, change] = [("summary", "value"), ("differences", "difference")]
            .map(|(file, column)| number(&row(&desk, &format!("out/{file}.csv"), "metric", metric), column));
        [value, change]
    };
    for changes in
        ["0:3:leave", "0:0:leave", "9000:3:join", "2:3:leave+9000:3:join", "0:3:leave+1:3:join", "40:0:leave"]
    {
        let found = edge(&format!("--skill off --vary table_changes=none,{changes}"), "first_seat_edge");
        assert!(found.iter().all(|edge| edge.abs() < 0.03), "{changes}: {found:?}");
    }
    for (seating, metric, most) in
        [("rotate", "skill_edge", 0.03), ("fixed", "skill_edge", 0.03), ("fixed", "skill_log_odds", 0.15)]
    {
        let found = edge(
            &format!("--seating {seating} --skill random,random --vary table_changes=none,0:3:leave"),
            metric,
        );
        assert!(found.iter().all(|edge| edge.abs() < most), "{seating} {metric}: {found:?}");
    }
}

#[test]
fn an_entry_has_the_fair_share_of_the_seats_that_it_gets() {
    let desk = Desk::new();
    let run =
        "run --bots random,random:wild_weight=1.000001 --players 4 --set table_changes=0:0:leave --games 600";
    for (seating, share) in [("fixed", "33.3%"), ("rotate", "25.0%")] {
        let said = desk.run(&format!("{run} --seating {seating}"));
        assert!(said.contains(&format!("within noise of its fair share of {share}")), "{said}");
        assert!(said.contains("The first seat is away"), "{said}");
    }
}

#[test]
fn elo_and_win_rate_intervals_agree() {
    let desk = Desk::new();
    for bots in
        ["greedy,greedy --sprt 20", "greedy,greedy:forget_uno=0.01 --games 200", "greedy,random --games 400"]
    {
        desk.run(&format!("tournament --bots {bots} --out out --force"));
        let (rating, matchup) =
            (desk.rows("out/ratings.csv").remove(1), desk.rows("out/matchups.csv").remove(1));
        for bound in ["ci_low", "ci_high"] {
            let rate = 1.0 / (1.0 + 10_f64.powf(-number(&rating, bound) / 400.0));
            assert!((rate - number(&matchup, bound)).abs() < 0.002, "{rating:?} {matchup:?}");
        }
    }
    assert!(desk.run("tournament --bots greedy,greedy --games 100").contains("No bot clearly leads"));
    assert!(
        desk.run("tournament --bots random,greedy --games 1000").contains("greedy has the highest rating")
    );
}

#[test]
fn no_bound_lies_where_the_quantity_cannot() {
    let desk = Desk::new();
    for seed in 0..4 {
        desk.run(&format!("compare --vary decks=1,2 --games 2 --seed {seed} --out out --force"));
        for (file, least) in [("summary", 0.0), ("differences", -1.0)] {
            for row in desk.rows(&format!("out/{file}.csv")).iter().filter(|row| !row["ci_low"].is_empty()) {
                let (metric, low, high) = (&row["metric"], number(row, "ci_low"), number(row, "ci_high"));
                assert!(!metric.contains("_rate") || (low >= least && high <= 1.0), "{row:?}");
                assert!(!metric.ends_with("_mean") || file == "differences" || low >= 0.0, "{row:?}");
            }
        }
        assert!(desk.rows("out/bots.csv").iter().all(|row| number(row, "points_mean_ci_low") >= 0.0));
    }
}

#[test]
fn a_real_dependence_and_a_real_card_are_found() {
    let desk = Desk::new();
    let said =
        desk.run("compare --skill off --panel off --vary hand_size=3,7 --vary players=2,8 --games 500");
    assert!(
        said.contains("Yes. It matters most at players=")
            && said.contains("game length is lowest at players=2"),
        "{said}"
    );
    let said = desk.run("cards --skill off --panel off --set effects.5=draw10 --games 500");
    assert!(said.contains("The 5 card shapes the game most."), "{said}");
}

#[test]
fn charts_and_the_report_hold_no_character_that_xml_forbids() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        "question = \"q\\uFFFE\"\n[[variants]]\nname = \"a\\uFFFF\"\n[[variants]]\nname = 'b'",
    );
    desk.run("run a.toml --games 20 --out out");
    for name in ["report.html", "charts/lengths.svg", "charts/cards.svg"] {
        let text = desk.read(&format!("out/{name}"));
        assert!(text.contains("a\u{fffd}") && !text.contains(['\u{fffe}', '\u{ffff}']), "{name}");
    }
}

#[test]
fn one_game_is_not_games() {
    let said = Desk::new().run("compare --vary decks=1,2 --set max_turns=1 --games 1");
    assert!(
        said.contains("1 game for") && !said.contains("1 games") && !said.contains("1 stalemates"),
        "{said}"
    );
}
