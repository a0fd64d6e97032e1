//! Bots that fail, and runs that go on without them.
#![cfg(unix)]

use crate::{Desk, Row, number};

/// Fails as its argument says in about a third of the games, which the seed picks. Once it has failed it
/// would fail in every game, unless it is started afresh.
const SHAKY: &str = r#"
import json, sys
doomed = False
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print('{"protocol": 1}', flush=True)
    elif message["type"] == "start":
        due = message["seed"] % 3 == 0
    elif message["type"] == "decide":
        doomed |= due
        if doomed:
            exec(sys.argv[1])
        print(json.dumps({"action": message["legal"][0]}), flush=True)
"#;

fn desk_with(deed: &str) -> Desk {
    let desk = Desk::new();
    desk.write("bot.py", SHAKY);
    desk.write("shaky.toml", format!("command = [\"python3\", \"-S\", \"bot.py\", \"{deed}\"]"));
    desk.write("dead.toml", "command = [\"false\"]");
    desk
}

fn forfeited(desk: &Desk, folder: &str) -> Vec<Row> {
    desk.rows(&format!("{folder}/games.csv")).into_iter().filter(|game| game["end"] == "forfeit").collect()
}

#[test]
fn a_forfeit_goes_to_the_opponent_and_is_counted_and_shown() {
    let deeds = [("sys.exit(3)", "crashed"), ("message['legal'] = ['seat-9']", "illegal action")];
    for (deed, fault) in deeds {
        let desk = desk_with(deed);
        let shown = desk.run(
            "run --bots shaky.toml,random --games 30 --on-fault forfeit --per-game --record r.jsonl --out out",
        );
        let (games, bots) = (forfeited(&desk, "out"), desk.rows("out/bots.csv"));
        assert!((5..=15).contains(&games.len()), "{}", games.len());
        assert!(games.iter().all(|game| game["winner_entry"] == "1"));
        assert_eq!([&bots[0], &bots[1]].map(|bot| number(bot, "forfeits")), [games.len() as f64, 0.0]);
        assert_eq!(number(&bots[0], "wins") + number(&bots[1], "wins"), 30.0);
        for text in [shown, desk.read("out/report.html")] {
            assert!(
                text.contains(&format!("Forfeited games: {}", games.len())) && text.contains("First in game")
            );
        }
        assert_eq!(desk.read("out/bot-shaky.log").matches(fault).count(), games.len());
        assert_eq!(desk.read("r.jsonl").matches("forfeited by seat").count(), games.len());
        desk.run("replay --check r.jsonl");
    }
}

#[test]
fn a_full_log_still_names_each_fault_and_its_place() {
    let desk = desk_with("print('x' * 600_000, file=sys.stderr); sys.exit(3)");
    desk.run("run --bots shaky.toml,random --games 20 --on-fault forfeit --per-game --out out");
    let (log, games) = (desk.read("out/bot-shaky.log"), forfeited(&desk, "out"));
    assert!(log.contains("\nunolab: standard error has reached its limit") && games.len() > 2);
    for game in games {
        let seat = u8::from(game["winner_seat"] == "0");
        let line = format!("\nunolab: game {}, seat {seat}, table `{}`: it ", game["game"], game["variant"]);
        assert!(log.contains(&line), "{line}");
    }
    desk.run("compare --skill dead.toml,random --vary decks=1,2 --games 1 --on-fault forfeit --out skill");
    assert!(desk.read("skill/bot-dead.log").contains("table `decks=2` (skill table): "));
}

#[test]
fn a_quiet_command_still_tells_of_forfeits() {
    let desk = desk_with("");
    let run = "run --bots dead.toml,greedy --games 5 --on-fault forfeit --out out";
    for command in [run, "report out", "merge out --out merged"] {
        desk.fails(0, &format!("{command} -q"), &["forfeited 5 games"]);
    }
    assert!(!desk.expect(0, "run --games 5 --on-fault forfeit -q").stderr.contains("forfeit"));
}

#[test]
fn a_bot_that_always_fails_wins_nothing_in_any_seat() {
    let desk = desk_with("");
    let wins = |folder: &str, column: &str| -> Vec<f64> {
        desk.rows(&format!("{folder}/bots.csv")).iter().map(|bot| number(bot, column)).collect()
    };
    desk.run("tournament --bots random,dead.toml --players 3 --games 12 --on-fault forfeit --out three");
    // Alone among two that fail, and then with a copy of itself against one.
    let three = wins("three", "wins");
    assert_eq!((&three[..4], three[4] + three[5]), (&[6.0, 0.0, 0.0, 0.0][..], 6.0));
    assert_eq!(wins("three", "forfeits"), [0.0, 6.0, 6.0, 6.0, 0.0, 0.0]);

    desk.write("short.toml", "bots = 'dead.toml,random'\non_fault = 'forfeit'\nset.max_turns = 2");
    desk.run("run short.toml --games 6 --stats outcomes --out short --allow-programs");
    assert_eq!(wins("short", "wins"), [0.0, 6.0]);
    desk.run("run --bots dead.toml --players 2 --games 6 --on-fault forfeit --out both");
    assert_eq!((wins("both", "wins"), wins("both", "forfeits")), (vec![0.0; 2], vec![6.0; 2]));

    let shown = desk
        .run("compare --skill dead.toml,random --vary decks=1,2 --games 4 --on-fault forfeit --out skill");
    assert!(shown.contains("decks=2 (skill table)"));
}

#[test]
fn forfeits_survive_threads_shards_and_resuming() {
    let desk = desk_with("sys.exit(3)");
    let study = "tournament --bots shaky.toml,random --on-fault forfeit --per-game";
    desk.run(&format!("{study} --games 24 --threads 2 --out whole"));
    for shard in [1, 2] {
        desk.run(&format!("{study} --games 24 --threads 1 --shard {shard}/2 --out {shard}"));
    }
    desk.run("merge 1 2 --out merged");
    desk.run(&format!("{study} --games 10 --out grown"));
    desk.run("run --resume --games 24 --out grown --allow-programs");
    assert!(!forfeited(&desk, "whole").is_empty());
    desk.assert_same_data("whole", "merged");
    desk.assert_same_data("whole", "grown");
    assert_eq!(desk.manifest("grown")["command_line"], desk.manifest("whole")["command_line"]);
}

#[test]
fn only_a_run_that_allows_forfeits_has_their_column() {
    let desk = Desk::new();
    desk.run("run --games 5 --out plain");
    desk.run("run --games 5 --on-fault forfeit --out lenient");
    assert!(!desk.read("plain/bots.csv").contains("forfeits"));
    assert_eq!(desk.rows("lenient/bots.csv")[0]["forfeits"], "0");
    desk.fails(2, "run --on-fault forfit", &["--on-fault", "`forfeit`"]);
}

#[test]
fn the_skill_table_rotates_under_fixed_seating() {
    let desk = Desk::new();
    let skill = |seating: &str| {
        desk.run(&format!(
            "compare --seating {seating} --skill random,random --vary decks=1,2 --games 300 --out {seating}"
        ));
        let rows = desk.rows(&format!("{seating}/summary.csv"));
        rows.into_iter().filter(|row| row["metric"] == "skill_edge").collect::<Vec<_>>()
    };
    let fixed = skill("fixed");
    assert_eq!((fixed.len(), &fixed), (2, &skill("rotate")));
}

#[test]
fn a_stored_run_with_a_fixed_skill_table_goes_on_and_says_so() {
    let desk = Desk::new();
    desk.copy_samples("fixed-skill-table", "old");
    let again = "compare --seating fixed --skill random,random --vary decks=1,2 --players 2 --stats outcomes";
    for command in
        ["report old", "run --resume --out old --games 60", &format!("{again} --resume --out old --games 70")]
    {
        assert!(desk.run(command).contains("stronger bot of the skill table in seat 0"), "{command}");
    }
    assert_eq!(desk.manifest("old")["games_done"], 70);
}

#[test]
fn stored_forfeits_open() {
    let desk = Desk::new();
    desk.copy_samples("forfeits", "old");
    assert!(desk.run("report old").contains("Forfeited games: 6"));
    assert_eq!(desk.rows("old/bots.csv")[0]["forfeits"], "6");
}

#[test]
fn a_resume_without_a_run_or_a_setting_makes_nothing() {
    let desk = Desk::new();
    for rest in ["", "--threads 1 -q", "--on-fault forfeit", "--dry-run"] {
        desk.fails(2, &format!("run --resume --out results/typo {rest}"), &["nothing to resume", "typo"]);
        assert!(!desk.path("results").exists());
    }
    desk.run("run --resume --out results/new --games 5");
}

#[test]
fn a_run_or_shard_that_a_fault_stopped_goes_on_with_forfeits() {
    let desk = desk_with("sys.exit(3)");
    let study = "tournament --bots shaky.toml,random --per-game --games 24";
    desk.run(&format!("{study} --on-fault forfeit --out whole"));
    for (folder, again) in [("short", "run --allow-programs"), ("long", study)] {
        let advice =
            format!("Go on with: unolab run --resume --out {folder} --allow-programs --on-fault forfeit\n");
        desk.fails(1, &format!("{study} --out {folder}"), &["crashed", &advice]);
        desk.run(&format!("{again} --resume --on-fault forfeit --out {folder}"));
        desk.assert_same_data("whole", folder);
        assert_eq!(desk.manifest(folder)["command_line"], desk.manifest("whole")["command_line"]);
    }
    desk.run("run --games 4 --shard 1/2 --out 1");
    desk.run("run --games 4 --shard 2/2 --out 2 --on-fault forfeit");
    desk.run("merge 1 2 --out merged");
}
