//! No command cuts, replaces, deletes, extends or merges a file that unolab did not write as it is.

use crate::samples::with_samples;
use crate::{Desk, assert_has};
use serde_json::{Value as Json, json};

const RUN: &str = "run --games 20 --per-game --out out --record out/records.jsonl";
const RESUME: &str = "run --resume --out out --games 30";

type Edit = fn(&str) -> String;

/// Each changes a file of two or more lines.
const EDITS: [Edit; 6] = [
    |text| text.replace('\n', ",note\n"),
    |text| text.to_owned() + "my note\n",
    |text| text.to_owned() + "my note",
    |text| text.replacen('\n', "\nmine\n", 1),
    |text| text.repeat(2),
    |_| "mine\n".repeat(100_000),
];

impl Desk {
    /// Runs the commands on an edited file; each must name it and change nothing.
    fn refuses_edit(&self, name: &str, edit: impl Fn(&str) -> String, commands: &[&str]) {
        let original = self.read(name);
        assert_ne!(edit(&original), original);
        self.write(name, edit(&original));
        commands.iter().for_each(|command| self.refuses(command, &[name]));
        self.write(name, original);
    }

    fn edit_manifest(&self, folder: &str, edit: impl FnOnce(&mut Json)) {
        let mut manifest = self.manifest(folder);
        edit(&mut manifest);
        self.write(&format!("{folder}/run.json"), manifest.to_string());
    }
}

#[test]
fn an_edited_stream_is_not_resumed_replaced_or_merged() {
    let desk = Desk::new();
    desk.run(RUN);
    let commands = [RESUME, &format!("{RUN} --force"), "merge out --out new/merged"];
    let same_length: Edit = |text| text.replacen("won", "now", 1);
    for name in ["out/games.csv", "out/records.jsonl"] {
        EDITS.into_iter().chain([same_length]).for_each(|edit| desk.refuses_edit(name, edit, &commands));
    }
    desk.run(RESUME);
}

#[cfg(unix)]
#[test]
fn what_a_crash_leaves_after_the_checkpoint_is_known_wherever_it_ends() {
    let desk = Desk::new();
    desk.write("dead.toml", "command = ['false']\nname = '=a,\"b'");
    let study =
        "tournament --bots dead.toml,random --on-fault forfeit --set max_turns=3 --per-game --games 4";
    desk.run(&format!("{study} --out whole --record whole/records.jsonl"));
    let mut manifest = desk.manifest("whole");
    (manifest["games_done"], manifest["complete"]) = (json!(0), json!(false));
    for eighths in 0..=8 {
        let out = format!("out{eighths}");
        desk.write(&format!("{out}/run.json"), manifest.to_string());
        for name in ["games.csv", "records.jsonl"] {
            let whole = desk.read(&format!("whole/{name}"));
            desk.write(&format!("{out}/{name}"), &whole[..whole.len() * eighths / 8]);
        }
        desk.run(&format!("run --resume --out {out} --allow-programs"));
        desk.assert_same_data("whole", &out);
        assert!(
            ["games.csv", "records.jsonl"].iter().all(|it| !desk.path(format!("{out}/{it}.1.bak")).exists())
        );
    }
}

#[test]
fn a_tail_that_the_games_do_not_give_again_is_kept() {
    for tail in ["my note".to_owned(), "mine\n".repeat(100_000)] {
        let desk = with_samples("format-1");
        desk.write("checkpoint/games.csv", desk.read("checkpoint/games.csv") + &tail);
        assert_has(&desk.expect(0, "run --resume --out checkpoint").stderr, &["checkpoint/games.csv.1.bak"]);
        assert!(desk.read("checkpoint/games.csv.1.bak").ends_with(&tail));
        assert_eq!(desk.read("checkpoint/games.csv"), desk.read("tournament/games.csv"));
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_stops_still_names_the_files_that_it_set_aside() {
    let desk = with_samples("format-1");
    desk.write("dead.toml", "command = ['false']");
    desk.fails(
        1,
        "run --bots dead.toml,random --out compare --force",
        &["compare/games.csv.1.bak", "crashed"],
    );
}

#[test]
fn an_edited_table_chart_or_report_is_kept() {
    let desk = Desk::new();
    desk.run(RUN);
    for name in ["out/summary.csv", "out/report.html", "out/charts/seats.svg"] {
        let commands = [RESUME, &format!("{RUN} --force"), "report out"];
        desk.refuses_edit(name, |text| text.replacen('1', "2", 1), &commands);
        std::fs::remove_file(desk.path(name)).unwrap();
    }
    desk.run("report out");
    assert!(desk.path("out/charts/seats.svg").exists());

    desk.write("out/ratings.csv", "mine");
    desk.edit_manifest("out", |manifest| {
        manifest["files"].as_array_mut().unwrap().push("ratings.csv".into())
    });
    desk.refuses(RESUME, &["out/ratings.csv"]);
    desk.refuses(&format!("{RUN} --force"), &["out/ratings.csv"]);
}

#[test]
fn tallies_must_be_of_their_run_and_unedited() {
    let desk = Desk::new();
    desk.run("run --games 20 --out out");
    for other in ["--games 20 --players 3", "--games 20 --seed 1", "--games 40 --shard 2/2", "--games 10"] {
        desk.run(&format!("run {other} --out other --force"));
        let commands = ["report out", RESUME, "merge out --out merged"];
        desk.refuses_edit("out/tallies.json", |_| desk.read("other/tallies.json"), &commands);
    }
    for edit in [(|text| text.replacen("\"seat_0\":[", "\"seat_0\":[1", 1)) as Edit, |_| "mine".into()] {
        desk.refuses_edit("out/tallies.json", edit, &["report out", "run --games 1 --out out --force"]);
    }
    desk.write("out/tallies.json", desk.read("out/tallies.json").replace(',', ",\r\n "));
    desk.edit_manifest("out", |manifest| manifest["note"] = "mine".into());
    desk.run(RESUME);
    assert_eq!(desk.manifest("out")["note"], "mine");
    desk.refuses("run --games 1 --out out --force", &["out/run.json", "`note`"]);
}

#[test]
fn a_folder_without_fingerprints_loses_no_edit() {
    let desk = with_samples("format-1");
    let resume = ["run --resume --out checkpoint"];
    let renamed_column: Edit = |text| text.replacen("turns", "moves", 1);
    for edit in [EDITS[0], EDITS[3], EDITS[5], renamed_column] {
        desk.refuses_edit("checkpoint/games.csv", edit, &resume);
    }
    for edit in EDITS {
        desk.refuses_edit("shard-2/games.csv", edit, &["merge shard-1 shard-2 --out merged"]);
        desk.refuses_edit("compare/records.jsonl", edit, &["merge compare --out merged"]);
    }
    let other_seats = |text: &str| text.replace("\"players\": 3", "\"players\": 4").replace("24", "32");
    desk.write("tournament/run.json", other_seats(&desk.read("tournament/run.json")));
    desk.refuses("report tournament", &["tournament/tallies.json", "does not belong"]);

    for (command, name) in [
        ("report compare", "compare/summary.csv"),
        ("run --games 1 --out compare --force", "compare/games.csv"),
        (resume[0], "checkpoint/ratings.csv"),
    ] {
        let stored = std::fs::read_to_string(desk.path(name));
        let edited =
            stored.map_or("mine".into(), |text| text.replacen("won", "now", 1).replacen("0.", "1.", 1));
        desk.write(name, &edited);
        assert!(desk.expect(0, command).stderr.contains(&format!("{name}.1.bak")), "{command}");
        assert_eq!(desk.read(&format!("{name}.1.bak")), edited);
    }
    assert!(!desk.path("compare/lengths.csv.1.bak").exists());
}

#[test]
fn a_refused_resume_names_the_command_that_goes_on() {
    let desk = Desk::new();
    desk.run(RUN);
    desk.refuses(&format!("{RUN} --resume --seed 1"), &["give no others: unolab run --resume --out out\n"]);
    desk.edit_manifest("out", |manifest| manifest["play_version"] = json!(0));
    assert!(!desk.expect(2, RESUME).stderr.contains("give no others"));
}

/// Plays its first legal action, and runs `deed.py` once, in its sixth game. Before that it lets a checkpoint pass.
const MEDDLER: &str = r#"
import json, os, sys, time
def read(path): return open(path).read()
def overwrite(path, text): open(path, "w").write(text)
def replace(path, text): overwrite("new", text); os.replace("new", path)
games = 0
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print('{"protocol": 1}', flush=True)
    elif message["type"] == "start":
        games += 1
        if games == 1:
            opened = {name: read("out/" + name) for name in ["run.json", "games.csv", "records.jsonl"]}
        if games == 6 and os.path.exists("deed.py"):
            while json.loads(read("out/run.json"))["games_done"] < 5:
                time.sleep(0.02)
            exec(read("deed.py"))
            os.remove("deed.py")
    elif message["type"] == "decide":
        print(json.dumps({"action": message["legal"][0]}), flush=True)
"#;

/// Runs `deed` in the middle of a run, and returns what the run says.
fn meddled(status: i32, deed: &str) -> (Desk, String) {
    let desk = Desk::new();
    desk.write("bot.py", MEDDLER);
    desk.write("bot.toml", "command = ['python3', '-S', 'bot.py']\ntimeout = 600");
    desk.write("deed.py", deed);
    let said = desk.expect(status, &format!("{RUN} --bots bot.toml,random --threads 1")).stderr;
    (desk, said)
}

impl Desk {
    fn resumes_to_the_unbroken_run(&self) {
        self.run("run --resume --out out --allow-programs");
        self.run("run out/run.json --out whole --record whole/records.jsonl --allow-programs");
        self.assert_same_data("whole", "out");
    }
}

#[test]
fn notes_added_to_the_manifest_during_a_run_are_kept() {
    let deed = r#"replace("out/run.json", json.dumps({**json.loads(opened["run.json"]), "question": "mine", "notes": "x"}))"#;
    let (desk, _) = meddled(0, deed);
    let manifest = desk.manifest("out");
    assert_eq!(
        [&manifest["question"], &manifest["notes"], &manifest["games_done"]],
        [&json!("mine"), &json!("x"), &json!(20)]
    );
}

#[test]
fn any_other_edit_of_the_manifest_or_tallies_stops_the_run_and_loses_nothing() {
    let renamed = r#"opened["run.json"].replace("unolab run", "mine")"#;
    for (name, text) in [("tallies.json", "'mine'"), ("run.json", "'mine'"), ("run.json", renamed)] {
        let path = format!("out/{name}");
        let (desk, said) = meddled(2, &format!("replace('{path}', {text})"));
        let spare = desk.draft_of(&path).unwrap();
        assert!(
            desk.read(&path).contains("mine") && said.contains(spare.file_name().unwrap().to_str().unwrap()),
            "{said}"
        );
        std::fs::rename(spare, desk.path(path)).unwrap();
        desk.resumes_to_the_unbroken_run();
    }
}

#[test]
fn a_stream_saved_from_an_editor_during_a_run_resumes_and_keeps_the_edit() {
    for (name, save) in [("games.csv", "replace"), ("records.jsonl", "overwrite")] {
        let path = format!("out/{name}");
        let (desk, said) = meddled(2, &format!("{save}('{path}', opened['{name}'] + 'mine')"));
        assert!(said.contains(name), "{said}");
        if name == "records.jsonl" {
            // It does not even begin as a record.
            desk.refuses("run --resume --out out --allow-programs", &[name]);
            desk.write(&path, "");
        }
        desk.resumes_to_the_unbroken_run();
        assert!(name != "games.csv" || desk.read("out/games.csv.1.bak") == "mine");
    }
}

#[test]
fn a_stored_run_goes_back_to_the_checkpoint_that_its_games_reach() {
    let desk = with_samples("earlier-checkpoints");
    desk.run("run --resume --out run --games 9");
    desk.run("run run/run.json --out whole");
    desk.assert_same_data("whole", "run");
}

#[test]
fn a_record_file_is_replaced_only_if_it_is_as_a_run_left_it() {
    let desk = Desk::new();
    desk.run("run --games 2 --record g.jsonl --out out");
    let annotated: Edit = |text| text.replacen("}\n", ",\"note\":1}\n", 1);
    for edit in EDITS.into_iter().chain([annotated]) {
        desk.refuses_edit("g.jsonl", edit, &[RESUME, "run --games 2 --record g.jsonl --force --out out"]);
    }
    desk.refuses_edit("g.jsonl", EDITS[5], &["run --games 2 --record g.jsonl --force"]);
    let edited = EDITS[1](&annotated(&desk.read("g.jsonl")));
    desk.write("g.jsonl", &edited);
    desk.run("run --games 3 --record g.jsonl --force --out gone");
    assert_eq!(desk.read("g.jsonl.1.bak"), edited);
    std::fs::remove_dir_all(desk.path("gone")).unwrap();
    desk.run("run --games 9 --record g.jsonl --force");
    assert!(!desk.path("g.jsonl.2.bak").exists());
    // A longer run begins with the same games, but its later ones are not this run's to cut.
    desk.run(RESUME);
    assert_eq!(["g.jsonl", "out/records.jsonl"].map(|name| desk.read(name).lines().count()), [9, 30]);
}

#[test]
fn no_path_leads_a_command_to_write_over_its_own_files() {
    let desk = Desk::new();
    for record in ["d/../d/summary.csv", "d/./Run.json", "d/.lock", "d/charts", "d/games.csv/x", "d"] {
        desk.refuses(&format!("run --games 1 --out d --record {record}"), &["the run itself writes"]);
    }
    for shard in 1..=2 {
        desk.run(&format!("run --games 4 --shard {shard}/2 --out s{shard} --record s{shard}/rec.jsonl"));
    }
    desk.refuses("merge s1 s2 --out m --record s1/rec.jsonl --force", &["s1/rec.jsonl"]);
    desk.refuses("merge s1 s2 --out m --record s1/new.jsonl", &["inside the shard s1"]);
    desk.refuses("merge s1 s2 --out m/../s2/m", &["shard s2"]);
    std::fs::hard_link(desk.path("s1/rec.jsonl"), desk.path("twin.jsonl")).unwrap();
    desk.refuses("merge s1 s2 --out m --record twin.jsonl --force", &["s1/rec.jsonl"]);
}

#[cfg(unix)]
#[test]
fn links_and_drafts_lead_to_no_other_file() {
    let desk = Desk::new();
    let link =
        |target: &str, name: &str| std::os::unix::fs::symlink(desk.path(target), desk.path(name)).unwrap();
    desk.write("mine", "mine");
    desk.write("out/.summary.csv.1.unolab-draft", "mine");
    link("mine", "out/.run.json.1.unolab-draft");
    for name in ["out/summary.csv", "out/games.csv", "out/run.json", "out/.lock", "out/charts"] {
        link("nowhere", name);
        desk.refuses(RUN, &[name]);
        std::fs::remove_file(desk.path(name)).unwrap();
    }
    link("out", "alias");
    desk.refuses("run --out out --record alias/bots.csv", &["the run itself writes"]);
    desk.run(RUN);
    assert_eq!([desk.read("mine"), desk.read("out/.summary.csv.1.unolab-draft")], ["mine"; 2]);
    std::fs::hard_link(desk.path("out/games.csv"), desk.path("backup.csv")).unwrap();
    desk.refuses(RESUME, &["out/games.csv", "hard link"]);
}

#[test]
fn tune_replaces_only_its_unedited_files() {
    let (desk, tune) = (with_samples("format-1-fingerprints"), "tune --games 200 --out tuned.toml --force");
    desk.write("tuned.unolab-probe", "mine");
    desk.refuses_edit(
        "tuned.toml",
        |text| text.replacen("format = 1", "format = 1\nnever = \"x\"", 1),
        &[tune],
    );
    let early: String =
        desk.read("tuned.toml").split_inclusive('\n').filter(|line| !line.contains("Fingerprint")).collect();
    desk.run(tune);
    desk.write("tuned.toml", EDITS[1](&early));
    desk.write("tuned.network", "unolab network 1\nmine");
    desk.refuses(&format!("{tune} --method network"), &["tuned.network"]);
    desk.run(tune);
    assert_eq!(desk.read("tuned.toml.1.bak"), EDITS[1](&early));
    assert_eq!(desk.read("tuned.unolab-probe"), "mine");
}

#[test]
fn a_tuning_that_ends_while_it_confirms_keeps_the_old_pair() {
    let (desk, tune) =
        (Desk::new(), "tune --method network --games 8 --players 2 --set max_turns=6 --force --out t.toml");
    desk.run(tune);
    let pair = || ["t.toml", "t.network"].map(|name| std::fs::read(desk.path(name)).unwrap());
    let before = pair();
    let mut child =
        desk.command(&format!("{tune} --set max_turns=10000 --games 2000 --seed 1")).spawn().unwrap();
    let is_drafted = || desk.draft_of("t.network").is_some();
    while !is_drafted() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(is_drafted() && pair() == before);
}

/// What JavaScript makes of a file: every number is a double, and is printed in its fewest digits.
fn through_doubles(json: &mut Json) {
    match json {
        Json::Number(number) => *json = serde_json::from_str(&number.as_f64().unwrap().to_string()).unwrap(),
        Json::Array(items) => items.iter_mut().for_each(through_doubles),
        Json::Object(fields) => fields.values_mut().for_each(through_doubles),
        _ => {}
    }
}

#[test]
fn a_large_seed_survives_doubles_or_is_refused() {
    for seed in [(1 << 53) + 1, 1 << 63, 1_234_567_890_123_456_789, u64::MAX] {
        let desk = Desk::new();
        desk.run(&format!("run --games 10 --seed {seed} --out out"));
        let original = desk.manifest("out");
        assert_eq!(original["seed"], seed);
        desk.edit_manifest("out", through_doubles);
        desk.run("run out/run.json --out again");
        desk.assert_same_data("out", "again");
        desk.run("report out");
        assert_eq!(desk.manifest("out"), original);

        desk.edit_manifest("out", |manifest| _ = manifest.as_object_mut().unwrap().remove("seed_text"));
        assert!(desk.run("run out/run.json --dry-run").contains(&format!("\"seed\": {seed},")));
        desk.edit_manifest("out", through_doubles);
        desk.refuses("run out/run.json", &["out/run.json", "may have been rounded"]);
        desk.edit_manifest("again", |manifest| manifest["settings"]["seed"] = json!(7));
        assert!(desk.run("run again/run.json --dry-run").contains("\"seed_text\": \"7\""));
    }
}
