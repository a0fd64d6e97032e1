use crate::Desk;
use std::process::Stdio;

#[test]
fn bad_input_is_refused_with_its_cause_before_any_game() {
    let desk = Desk::new();
    desk.write("rules.toml", "base = \"super\"\n\nskip_staking = \"off\"\n");
    desk.write("loop.toml", "bot = \"loop.toml\"");
    desk.write("missing.toml", "command = [\"no-such-program\"]");
    desk.write("broken.jsonl", "{\"format\":1,");
    desk.write("empty.toml", "# nothing\n");
    desk.write("file", "mine");
    let cases: [(&str, &[&str]); 26] = [
        ("run --rules supr", &["--rules", "did you mean `super`"]),
        ("run --rules rules.toml", &["rules.toml, line 3", "did you mean `skip_stacking`"]),
        ("run empty.toml", &["holds no settings"]),
        ("run --rules none.toml", &["cannot read none.toml"]),
        ("run --set decks=9", &["decks", "1 to 8"]),
        ("run --set trains=gaped", &["did you mean `gapped`"]),
        ("run --set effects.11=swap", &["unknown rank"]),
        ("run --set decks", &["KEY=VALUE"]),
        ("run --players 10 --set hand_size=11", &["108 cards", "raise `decks`"]),
        ("run --players 11", &["--players", "2 to 10"]),
        ("run --players 2 --bots greedy,greedy,greedy", &["3 bots do not fit 2 seats"]),
        ("run --bots gredy", &["did you mean `greedy`"]),
        ("run --bots mcts:iteration=5", &["did you mean `iterations`"]),
        ("run --bots mcts:iterations=1,000", &["comma always separates"]),
        ("run --bots greedy:never=stack", &["unknown mechanic"]),
        ("run --bots loop.toml", &["build on each other"]),
        ("run --bots missing.toml", &["no-such-program", "PATH"]),
        ("run --games 0", &["--games"]),
        ("run --threads 100000", &["1 to 1024"]),
        ("run --out file/below", &["cannot write file/below"]),
        ("run --out elsewhere --record file --force", &["unolab did not write it"]),
        ("run --shard 1/2 --precision turns_mean=1", &["--shard cannot go with"]),
        ("compare", &["--vary"]),
        (
            "compare --vary decks=1,2,3,4 --vary hand_size=1,2,3,4,5,6,7,8 --vary players=2,3,4,5,6,7 --vary copies.1=1,2,3,4,5,6",
            &["1152 cells"],
        ),
        ("tournament --bots greedy,random,uniform --sprt", &["between two bots"]),
        ("replay --check broken.jsonl", &["broken.jsonl, line 1", "not valid JSON"]),
    ];
    for (arguments, words) in cases {
        desk.refuses(arguments, words);
    }
    assert!(!desk.path("results").exists());
    assert_eq!(desk.read("file"), "mine");
}

#[test]
fn faulty_cards_and_teams_are_refused_with_their_cause_and_fix() {
    let desk = Desk::new();
    let declared = |count: u32| (0..count).map(|rank| format!("[ranks.own{rank}]\n")).collect::<String>();
    desk.write("sixteen.toml", declared(16));
    desk.write("seventeen.toml", declared(17));
    desk.run("run --rules sixteen.toml --games 10 --out out");
    let cases: [(&str, &[&str]); 10] = [
        ("compare --vary copies.storm=0,2", &["--vary", "unknown rank `storm`", "[ranks.NAME]"]),
        ("run --set ranks.skip.wild=true", &["`skip` is taken", "`effects.skip`"]),
        ("run --rules seventeen.toml", &["seventeen.toml, line 17", "17th"]),
        ("run --rules sixteen.toml --set ranks.storm.effect=skip2", &["--set", "17th"]),
        ("run --rules sixteen.toml --set decks=8 --set copies.1=8", &["2080 cards", "lower `decks`"]),
        ("run --set colors=5", &["fifth color", "not modelled"]),
        ("run --rules flip", &["UNO Flip is not modelled"]),
        ("run --set teams=2 --players 5", &["`teams`", "must be 4, 6, 8 or 10"]),
        ("run --set teams=2 --players 4 --bots greedy,random,random", &["one bot for each team"]),
        ("run --bots greedy:notice_jump=2", &["notice_jump", "0 to 1"]),
    ];
    for (arguments, words) in cases {
        desk.refuses(arguments, words);
    }
}

#[test]
fn force_replaces_only_what_unolab_wrote() {
    let desk = Desk::new();
    desk.write("mine/summary.csv", "mine");
    desk.fails(2, "run --games 10 --out mine --force", &["summary.csv", "not from a run"]);
    assert_eq!(desk.read("mine/summary.csv"), "mine");

    desk.run("compare --vary decks=1,2 --games 10 --per-game --out out");
    desk.write("out/notes.txt", "mine");
    desk.fails(2, "run --games 10 --out out", &["--force"]);
    desk.run("run --games 10 --out out --force");
    assert!(!desk.path("out/differences.csv").exists() && !desk.path("out/games.csv").exists());
    assert_eq!(desk.read("out/notes.txt"), "mine");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let desk = Desk::new();
    for arguments in [
        "run --games 10 --out out --record games.jsonl",
        "replay games.jsonl",
        "rules",
        "bots",
        "completions bash",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = desk.command(arguments).stdout(writer).stderr(Stdio::null()).status().unwrap();
        assert_eq!(status.code(), Some(0), "{arguments}");
    }
    assert!(desk.path("out/report.html").exists());
}

#[test]
fn printed_commands_work_for_names_that_begin_with_a_dash() {
    let desk = Desk::new();
    desk.write("-d.toml", "decks = 2");
    desk.write("-e.toml", "players = 3");
    let said = desk.expect(0, "run --rules=-d.toml --panel off --games 1 --out=-out -- -e.toml").stderr;
    assert!(said.starts_with("1 game in ") && said.ends_with(" ./-out\n"), "{said}");
    let command = desk.manifest("-out")["command_line"].as_str().unwrap().replacen("unolab ", "", 1);
    desk.run(&format!("{command} --games 1 --out again"));
    desk.assert_same_data("-out", "again");
    assert!(desk.expect(0, "merge again --out merged").stderr.contains("1 shard into"));
}
