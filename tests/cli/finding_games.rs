//! `replay` of a run, `--find` and `--only-game`.

use crate::{Desk, assert_has, assert_lacks, number};

/// Each game's heading and its lines.
fn games_in(told: &str) -> Vec<(&str, &str)> {
    told.split("\n\n").filter_map(|game| game.split_once('\n')).collect()
}

#[test]
fn the_games_that_are_found_are_the_first_that_fit() {
    let desk = Desk::new();
    for study in [
        "compare --rules no_mercy --vary teams=0,2 --games 60",
        "tournament --rules no_mercy --bots greedy,random --vary players=2,3 --games 30",
        "run --rules no_mercy --set match_to=300 --games 90 --shard 2/3",
    ] {
        desk.run(&format!("{study} --per-game --record games.jsonl --out out --force"));
        let (rows, recorded) = (desk.rows("out/games.csv"), desk.run("replay games.jsonl"));
        let fitting =
            rows.iter().zip(games_in(&recorded)).filter(|(row, _)| number(row, "largest_attack") >= 20.0);
        let mut expected: Vec<(String, &str)> = fitting
            .map(|(row, (_, lines))| {
                (
                    format!(
                        "{}, game {}: largest_attack = {}",
                        row["variant"], row["game"], row["largest_attack"]
                    ),
                    lines,
                )
            })
            .collect();
        assert!(expected.len() > 3, "{study}");
        for source in ["out", "out/report.html"] {
            let told = desk.run(&format!("replay {source} --find 'largest_attack>=20' --limit 1000"));
            let mut found: Vec<(String, &str)> =
                games_in(&told).into_iter().map(|(name, lines)| (name.into(), lines)).collect();
            let first = desk.run(&format!("replay {source} --find ' Largest-Attack_mean >= 20' --threads 3"));
            assert_eq!(games_in(&first), games_in(&told)[..3]);
            found.sort();
            expected.sort();
            assert!(found == expected, "{study}");
        }
    }
}

#[test]
fn mechanics_endings_variants_and_minutes_can_be_asked_for() {
    let desk = Desk::new();
    desk.run("compare --rules super --set max_turns=60 --vary skip_stacking=off,from_self --pace 6,2 --games 80 --out out");
    let find = |condition: &str| desk.run(&format!("replay out --limit 1000 --find {condition}"));
    let stacks = find("skip_stack");
    let counts = games_in(&stacks)
        .into_iter()
        .map(|(name, _)| name.rsplit(' ').next().unwrap().parse::<f64>().unwrap());
    assert_eq!(counts.sum::<f64>(), desk.mechanic("out", "skip_stack", "occurrences"));
    let cut_off = find("end=turn_limit --find variant=skip_stacking=off");
    assert_eq!(
        games_in(&cut_off).len() as f64,
        (80.0 * number(&desk.metric("out", "turn_limit_rate"), "value")).round()
    );
    assert_has(&find("'minutes>5,winner_seat=2'"), &["minutes = ", "winner_seat = 2", "Seat 2 wins"]);
    for (plain, key) in [
        ("'Game length>40'", "'turns>40'"),
        ("comebacks", "comeback"),
        ("'biggest draw attack>=10'", "'largest_attack>=10'"),
        ("'playing time>5'", "'minutes>5'"),
        ("'stacking a skip'", "skip_stack"),
        ("'points>=0.2k'", "'points>=200'"),
    ] {
        assert!(find(plain) == find(key) && !games_in(&find(key)).is_empty(), "{plain}");
    }
    assert_has(&find("'turns>60'"), &["No game fits, among the 160"]);
}

#[test]
fn a_faulty_search_is_refused() {
    let desk = Desk::new();
    desk.run("run --games 5 --stats outcomes --record games.jsonl --out out");
    assert_has(&desk.run("replay out --find 'largest_hand>=7'"), &["game 0: largest_hand"]);
    for (arguments, words) in [
        ("out --find 'largest_atack>=2'", "did you mean `largest_attack`"),
        ("out --find 'turns>='", "as in 'turns>=100'"),
        ("out --find 'turns=>5'", "as in 'turns>=100'"),
        ("out --find 'playing time>5'", "--pace"),
        ("out --find 'turns>many'", "expected a number"),
        ("out --find 'turns>1,000'", "a comma can mark"),
        ("out --find 'minutes>5'", "--pace"),
        ("out --find 'end>won'", "= or !="),
        ("out --only-game 5", "has 5 games"),
        ("out --check", "record files"),
        ("games.jsonl --find comeback", "results folder"),
        (". --find comeback", "no results folder"),
    ] {
        desk.refuses(&format!("replay {arguments}"), &[words]);
    }
}

#[test]
fn one_game_is_told_in_place_of_its_statistics() {
    let desk = Desk::new();
    let study = "compare --vary rules=classic,no_mercy";
    desk.run(&format!("{study} --games 9 --out all"));
    let (told, said) =
        (desk.run("replay all --only-game 7"), desk.run(&format!("{study} --only-game 7 --out one")));
    assert_eq!(games_in(&told).len(), 2);
    for (name, lines) in games_in(&told) {
        assert_has(&said, &[name, lines]);
    }
    assert_lacks(&said, &["95%", "too few"]);
    assert_eq!(desk.run("report one"), said);
}
