//! The `unolab` command, run as a user runs it.

mod answers;
mod bad_input;
mod calibrating;
mod design;
mod design_folders;
mod external;
mod faults;
mod figures;
mod finding_games;
mod long_runs;
mod lost_work;
mod meant_rules;
mod own_cards;
mod pages;
mod panel;
mod playing;
mod private;
mod received;
mod records;
mod report;
mod rule_sheets;
mod samples;
mod scripts;
mod skill_ladder;
mod study_flags;
mod table_rules;
mod tuning;
mod user_files;
mod verdicts;
mod wording;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;

/// An empty folder to run in, and one for its user's own data.
struct Desk(tempfile::TempDir, tempfile::TempDir);

struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

type Row = HashMap<String, String>;

fn project(path: &str) -> String {
    shlex::try_quote(&format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap().into_owned()
}

fn assert_has(text: &str, words: &[&str]) {
    words.iter().for_each(|word| assert!(text.contains(word), "expected {word:?} in\n{text}"));
}

fn assert_lacks(text: &str, words: &[&str]) {
    words.iter().for_each(|word| assert!(!text.contains(word), "did not expect {word:?} in\n{text}"));
}

/// The cells of the first row of a printed table that starts with this one.
fn printed_row<'a>(said: &'a str, first: &str) -> Vec<&'a str> {
    let cells = |line: &'a str| line.trim_matches('│').split('┆').map(str::trim).collect::<Vec<_>>();
    let row = said.lines().map(cells).find(|cells| cells.len() > 1 && cells[0] == first);
    row.unwrap_or_else(|| panic!("no row {first:?} in\n{said}"))
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("no number in {column} of {row:?}"))
}

/// Every file and folder at this path or below.
fn contents(path: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = std::fs::read_dir(path).into_iter().flatten();
    let below = entries.flat_map(|entry| contents(&entry.unwrap().path()));
    below.chain([(path.to_owned(), std::fs::read(path).ok())]).collect()
}

fn wait_for(what: &str, is_done: impl Fn() -> bool) {
    let mut looks = (0..6000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
    assert!(looks.any(|_| is_done()), "waited in vain for {what}");
}

impl Desk {
    /// The draft that stands beside a file, if there is one.
    fn draft_of(&self, name: &str) -> Option<PathBuf> {
        let path = self.path(name);
        let start = format!(".{}.", path.file_name()?.display());
        let mut names = std::fs::read_dir(path.parent()?).ok()?.map(|entry| entry.unwrap().file_name());
        let is_draft = |name: &str| name.starts_with(&start) && name.ends_with(".unolab-draft");
        names.find(|name| is_draft(&name.to_string_lossy())).map(|name| path.with_file_name(name))
    }

    fn copy(&self, from: &str, to: &Path) {
        for (path, bytes) in contents(&self.path(from)) {
            let copy = to.join(path.strip_prefix(self.path(from)).unwrap());
            bytes
                .map_or_else(|| std::fs::create_dir_all(&copy), |bytes| std::fs::write(&copy, bytes))
                .unwrap();
        }
    }

    fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap())
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_unolab"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.env("XDG_DATA_HOME", self.1.path());
        command
    }

    /// Runs a command that must end with this status.
    fn expect(&self, status: i32, arguments: &str) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let ran = Ran { status: output.status.code().unwrap_or(-1), stdout, stderr };
        assert_eq!(ran.status, status, "unolab {arguments}\n{}", ran.stderr);
        ran
    }

    fn run(&self, arguments: &str) -> String {
        self.expect(0, arguments).stdout
    }

    /// Runs a command that must end with this status and say all of these.
    fn fails(&self, status: i32, arguments: &str, words: &[&str]) {
        let stderr = self.expect(status, arguments).stderr;
        assert!(
            words.iter().all(|word| stderr.contains(word)),
            "unolab {arguments}\nexpected {words:?} in\n{stderr}"
        );
    }

    /// Runs a command that must be refused with these words, and must leave every file and folder as it was.
    fn refuses(&self, arguments: &str, words: &[&str]) {
        let before = contents(self.0.path());
        self.fails(2, arguments, words);
        assert!(contents(self.0.path()) == before, "unolab {arguments} changed a file");
    }

    fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// The row of a folder's summary.csv for this metric, in its first variant.
    fn metric(&self, folder: &str, name: &str) -> Row {
        let mut rows = self.rows(&format!("{folder}/summary.csv")).into_iter();
        rows.find(|row| row["metric"] == name).unwrap_or_else(|| panic!("no {name} in {folder}"))
    }

    /// A column of a folder's mechanics.csv, summed over one mechanic's rows.
    fn mechanic(&self, folder: &str, name: &str, column: &str) -> f64 {
        let rows = self.rows(&format!("{folder}/mechanics.csv"));
        rows.iter().filter(|row| row["mechanic"] == name).map(|row| number(row, column)).sum()
    }

    /// One column of a CSV file.
    fn column(&self, name: &str, column: &str) -> Vec<String> {
        self.rows(name).into_iter().map(|row| row[column].clone()).collect()
    }

    fn manifest(&self, folder: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(&format!("{folder}/run.json"))).unwrap()
    }

    /// Every CSV and record file of a folder.
    fn data(&self, folder: impl AsRef<Path>) -> BTreeMap<String, String> {
        let paths = std::fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().path());
        let data =
            paths.filter(|path| path.extension().is_some_and(|ending| ending == "csv" || ending == "jsonl"));
        data.map(|path| {
            (path.file_name().unwrap().display().to_string(), std::fs::read_to_string(path).unwrap())
        })
        .collect()
    }

    /// A later release may write more files, and measure more in a new study.
    fn assert_keeps(&self, earlier: &BTreeMap<String, String>, folder: &str) {
        let later = self.data(folder);
        for (name, text) in earlier.iter().filter(|(name, _)| *name != "verdicts.csv") {
            let is_new = |line: &&str| {
                ["turns_p90", "halfway_", "worst_hit"]
                    .iter()
                    .any(|it| line.contains(it) && !text.contains(it))
            };
            assert!(later[name].lines().filter(|line| !is_new(line)).eq(text.lines()), "{name} differs");
        }
    }

    fn assert_same_data(&self, first: &str, second: &str) {
        let (first, second) = (self.data(first), self.data(second));
        assert!(first.len() >= 7 && first.keys().eq(second.keys()));
        first.iter().for_each(|(name, text)| assert!(*text == second[name], "{name} differs"));
    }
}
