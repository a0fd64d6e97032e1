//! Keeps what external bots write to standard error, and their faults, in a file for each bot.

use crate::bots::BotSpec;
use crate::error::Error;
use crate::input::{SEPARATORS, file_name};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// For each of the two kinds of line, so that a talkative bot cannot crowd out its faults.
const ROOM_BYTES: usize = 1 << 20;
const STDERR_FULL: &str = "unolab: standard error has reached its limit of 1 MiB; the rest is left out\n";
const FAULTS_FULL: &str = "unolab: the faults have reached their limit of 1 MiB; the rest is left out\n";
const NAME_CHARS: usize = 40;

/// The logs of one run. They keep nothing until they are given a folder.
#[derive(Default)]
pub(crate) struct Logs {
    folder: Arc<OnceLock<PathBuf>>,
    by_label: HashMap<String, Arc<Log>>,
}

impl Logs {
    pub fn keep_in(&self, folder: &Path) {
        self.folder.get_or_init(|| folder.to_owned());
    }

    pub fn of(&mut self, bot: &BotSpec) -> Arc<Log> {
        let label = &bot.label;
        let new = || {
            let plain = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
            let name = label.chars().take(NAME_CHARS).map(plain).collect();
            let (folder, private) = (self.folder.clone(), private_folders(bot));
            Arc::new(Log { folder, name, private, stage: Mutex::new(Stage::Empty) })
        };
        self.by_label.entry(label.to_owned()).or_insert_with(new).clone()
    }
}

/// The folders that a bot's messages are apt to name, the longest first. They are hidden even if they hold spaces.
fn private_folders(bot: &BotSpec) -> Vec<String> {
    let paths = bot.command.iter().chain(bot.files.keys()).filter(|word| word.contains(SEPARATORS));
    let parents = paths.filter_map(|word| Some(bot.folder.join(word).parent()?.to_owned()));
    let usual = [Some(bot.folder.clone()), std::env::current_dir().ok(), std::env::home_dir()];
    let spellings = |folder: PathBuf| [folder.canonicalize().ok(), Some(folder.components().collect())];
    let mut folders: Vec<String> = (parents.chain(usual.into_iter().flatten()).flat_map(spellings).flatten())
        .filter(|folder: &PathBuf| folder.parent().is_some())
        .map(|folder| folder.display().to_string())
        .collect();
    folders.sort_by_key(|folder| Reverse(folder.len()));
    folders
}

fn ends_a_path(letter: char) -> bool {
    letter.is_whitespace() || "'\"`()[]<>=,;".contains(letter)
}

/// If a word is a whole path, or one from a private folder, only the name of its file stays.
fn without_its_folders(word: &str) -> String {
    let path = word.trim_end_matches(ends_a_path);
    let has_drive = path.get(1..3) == Some(":\\");
    if !(has_drive
        || ["/", "~/", ".../", "...\\", "\\\\"].iter().any(|start| path.len() > 1 && path.starts_with(start)))
    {
        return word.to_owned();
    }
    let name = Some(file_name(path)).filter(|name| name.contains('.'));
    format!("...{}{}", name.map_or(String::new(), |name| format!("/{name}")), &word[path.len()..])
}

/// Shared by all processes of one bot.
pub(crate) struct Log {
    folder: Arc<OnceLock<PathBuf>>,
    name: String,
    /// A log is passed along with its results, so it leaves these out.
    private: Vec<String>,
    stage: Mutex<Stage>,
}

enum Stage {
    Empty,
    Open(OpenLog),
    Closed,
}

struct OpenLog {
    file: File,
    /// The bytes left for each kind of line; none once that kind has been cut off.
    stderr_room: Option<usize>,
    fault_room: Option<usize>,
    is_within_line: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Stderr,
    Fault,
}

impl OpenLog {
    fn add(&mut self, kind: Line, line: &[u8]) -> io::Result<()> {
        let (room, full) = match kind {
            Line::Stderr => (&mut self.stderr_room, STDERR_FULL),
            Line::Fault => (&mut self.fault_room, FAULTS_FULL),
        };
        let Some(left) = *room else { return Ok(()) };
        *room = left.checked_sub(line.len());
        if self.is_within_line && (kind == Line::Fault || room.is_none()) {
            self.file.write_all(b"\n")?;
        }
        let line = if room.is_some() { line } else { full.as_bytes() };
        self.is_within_line = !line.ends_with(b"\n");
        self.file.write_all(line)
    }
}

impl Log {
    pub(super) fn add_stderr(&self, line: &[u8]) {
        self.add(Line::Stderr, line);
    }

    /// The error's further lines only repeat standard error.
    pub fn add_fault(&self, error: &Error) {
        let line = format!("unolab: {}\n", error.to_string().lines().next().unwrap_or_default());
        self.add(Line::Fault, line.as_bytes());
    }

    /// A log that cannot be written is given up, since it is no reason to lose games.
    fn add(&self, kind: Line, line: &[u8]) {
        let Some(folder) = self.folder.get() else { return };
        let line = String::from_utf8_lossy(line).into_owned();
        let line = self.private.iter().fold(line, |line, private| line.replace(private, "..."));
        let line: String = line.split_inclusive(ends_a_path).map(without_its_folders).collect();
        let mut stage = self.stage.lock().unwrap_or_else(PoisonError::into_inner);
        if matches!(*stage, Stage::Empty) {
            *stage = self.create(folder);
        }
        if let Stage::Open(log) = &mut *stage
            && log.add(kind, line.as_bytes()).is_err()
        {
            *stage = Stage::Closed;
        }
    }

    /// Takes the first name that is free, so that no file is ever replaced.
    fn create(&self, folder: &Path) -> Stage {
        for number in 1u32.. {
            let suffix = if number == 1 { String::new() } else { format!(".{number}") };
            match File::create_new(folder.join(format!("bot-{}{suffix}.log", self.name))) {
                Ok(file) => {
                    let room = |full: &str| Some(ROOM_BYTES - "\n".len() - full.len());
                    return Stage::Open(OpenLog {
                        file,
                        stderr_room: room(STDERR_FULL),
                        fault_room: room(FAULTS_FULL),
                        is_within_line: false,
                    });
                }
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
                Err(_) => break,
            }
        }
        Stage::Closed
    }
}
