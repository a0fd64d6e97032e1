//! Files that released versions wrote or read. Add samples for a new format; never change an old one.

use crate::{Desk, project};
use std::path::Path;

fn with_samples() -> Desk {
    fn copy(from: &Path, to: &Path) {
        std::fs::create_dir_all(to).unwrap();
        for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
            match entry.path().is_dir() {
                true => copy(&entry.path(), &to.join(entry.file_name())),
                false => _ = std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
            }
        }
    }
    let desk = Desk::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/format-1"), &desk.path(""));
    desk
}

#[test]
fn stored_results_open_whole() {
    let desk = with_samples();
    for folder in ["compare", "tournament"] {
        let stored = desk.data(folder);
        desk.run(&format!("report {folder}"));
        assert_eq!(desk.data(folder), stored);
    }
    assert!(
        desk.run(&format!("replay --check {}", project("tests/samples/format-1/compare/records.jsonl")))
            .starts_with("12 of 12")
    );
}

#[test]
fn stored_shards_merge_and_a_stored_checkpoint_resumes() {
    let desk = with_samples();
    desk.run("merge shard-1 shard-2 --out merged");
    desk.assert_same_data("tournament", "merged");
    desk.run("run --resume --out checkpoint");
    desk.assert_same_data("tournament", "checkpoint");
}

/// If this fails because games are now played otherwise, raise `PLAY_VERSION` and store new expected games.
#[test]
fn stored_rules_strategies_and_experiments_play_the_same_games() {
    let desk = with_samples();
    desk.run("run experiment.toml --out again --record again/records.jsonl");
    desk.assert_same_data("compare", "again");
}
