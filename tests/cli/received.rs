//! A file from someone else replaces nothing, starts nothing and steers no terminal.

use crate::{Desk, assert_has, assert_lacks};

#[test]
fn a_file_can_neither_force_nor_resume() {
    let desk = Desk::new();
    desk.run("run --games 5 --out mine");
    for key in ["force", "resume"] {
        desk.write("sent/study.toml", format!("games = 9\nout = '../mine'\n{key} = true"));
        desk.refuses("run sent/study.toml", &["already holds a run", &format!("line 3: `{key}` is ignored")]);
    }
    desk.run("run sent/study.toml --force");
    assert_eq!(desk.manifest("mine")["games"], 9);

    desk.run("run --games 5 --out own --record own.jsonl");
    let records = desk.read("own.jsonl");
    desk.write("study.toml", "games = 1\nrecord = 'own.jsonl'");
    desk.run("run study.toml --out theirs --force");
    desk.refuses("run --resume --out own --games 6", &["own.jsonl no longer holds", "--record"]);
    assert_eq!(desk.read("own.jsonl.1.bak"), records);
}

#[test]
fn a_file_writes_only_inside_the_working_folder() {
    let (desk, outside) = (Desk::new(), Desk::new());
    let mut ways = vec!["../out".to_owned(), outside.path("out").display().to_string()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outside.path(""), desk.path("link")).unwrap();
        ways.push("link/out".into());
    }
    for way in &ways {
        for (key, study) in [
            ("out", ""),
            ("record", ""),
            ("out", "command = 'tune'"),
            ("out", "minimize = 'turns_mean'\nvary.hand_size = [2, 3]"),
        ] {
            desk.write("study.toml", format!("games = 1000\n{key} = '{way}'\n{study}"));
            desk.refuses("run study.toml", &["line 2", "outside the working folder", &format!("--{key}")]);
        }
    }
    assert!(!outside.path("out").exists());
    for line in
        ["record = '.bash_aliases'", "record = 'numpy.py'", "record = '.git/x.jsonl'", "out = '.config/x'"]
    {
        desk.write("study.toml", format!("games = 1\n{line}"));
        desk.refuses("run study.toml", &["line 2", "give it with --"]);
    }
    desk.write("study.toml", "games = 1\nout = '../out'");
    desk.run(&format!("run study.toml --out {}", outside.path("out").display()));
}

#[test]
fn a_stored_run_cannot_send_its_records_elsewhere() {
    let (desk, outside) = (Desk::new(), Desk::new());
    desk.run("run --games 1 --shard 2/2 --out sent --record sent/games.jsonl");
    let mut manifest = desk.manifest("sent");
    manifest["record"] = outside.path("planted").display().to_string().into();
    desk.write("sent/run.json", manifest.to_string());
    desk.refuses("run --resume --out sent --games 4", &["planted", "--record"]);
    assert!(!outside.path("planted").exists());
}

#[cfg(unix)]
#[test]
fn a_program_starts_only_if_the_user_names_or_allows_it() {
    let desk = Desk::new();
    desk.write("bot.toml", "command = ['sh', '-c', 'echo >> started']");
    desk.write("other.toml", "command = ['true']");
    desk.write("wrapper.toml", "bot = 'bot.toml'");
    let study = "games = 1\non_fault = 'forfeit'";
    desk.write("bots.toml", format!("{study}\nbots = ['bot.toml', 'random']"));
    desk.write("skill.toml", format!("{study}\nskill = ['bot.toml', 'random']\nvary.decks = [1, 2]"));
    desk.write("vary.toml", format!("{study}\n[vary]\n'bot.1' = ['random', 'bot.toml']"));
    desk.write("edit.toml", format!("{study}\n[set]\n'bot.0.command' = \"sh -c 'echo >> started'\""));
    desk.write("tune.toml", "command = 'tune'\nbots = ['greedy', 'bot.toml']");
    desk.write("design.toml", "bots = ['bot.toml']\nminimize = 'turns_mean'\nvary.hand_size = [2, 3]");
    desk.run("run --bots bot.toml,random --games 1 --on-fault forfeit --out out");
    let started = || std::fs::remove_file(desk.path("started")).is_ok();
    assert!(started());

    let shown = ["sh -c 'echo >> started'", "--allow-programs"];
    for command in [
        "run bots.toml",
        "run skill.toml",
        "run vary.toml",
        "run edit.toml --bots other.toml,random",
        "run out/run.json",
        "run --resume --out out --games 2",
        "replay out",
        "run --bots wrapper.toml,random --games 1 --on-fault forfeit",
    ] {
        desk.refuses(command, &shown);
        desk.run(&format!("{command} --allow-programs"));
        assert!(started(), "{command}");
    }
    for command in
        ["run tune.toml", "tune tune.toml --method network", "run design.toml", "play --hint wrapper.toml"]
    {
        desk.refuses(command, &shown);
    }
    desk.write("allow.toml", desk.read("bots.toml") + "\nallow_programs = true");
    desk.refuses("run allow.toml", &shown);
    desk.run("report out");
    assert!(!started());
    desk.run("run skill.toml --bots ./bot.toml,random");
    assert!(started());
}

#[test]
fn no_text_of_a_file_steers_the_terminal() {
    let desk = Desk::new();
    desk.write("study.toml", r#"question = "A\u001b]0;x\u0007\u009b2J\rB""#);
    let said = desk.run("run study.toml --games 2 --out out");
    let edited = desk
        .read("out/run.json")
        .replace("\"classic\",\n        \"levels", "\"\\u001b[2J\",\n        \"levels");
    assert_ne!(edited, desk.read("out/run.json"));
    desk.write("sent/run.json", edited);
    desk.write("keys.toml", r#""\u001b[2J" = 1"#);
    let others =
        [desk.run("run sent/run.json"), desk.run("replay sent"), desk.expect(2, "run keys.toml").stderr];
    assert_has(&said, &["A\u{fffd}]0;x"]);
    others.iter().chain([&said]).for_each(|text| assert_lacks(text, &["\u{1b}", "\u{7}", "\u{9b}", "\r"]));
}
