//! Keeps what an external bot writes to standard error, and its faults, in a file.

use crate::error::Error;
use crate::input::{SEPARATORS, without_folders};
use std::cmp::Reverse;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// For each of the two kinds of line, so that a talkative bot cannot crowd out its faults.
const ROOM_BYTES: usize = 1 << 20;
const STDERR: usize = 0;
const FAULTS: usize = 1;
const LAST_LINES: [&str; 2] = [
    "unolab: standard error has reached its limit of 1 MiB; the rest is left out\n",
    "unolab: the faults have reached their limit of 1 MiB; the rest is left out\n",
];
const NAME_CHARS: usize = 40;

/// Shared by all processes of one bot.
pub(crate) struct Log {
    /// Nothing is kept until this is set.
    folder: Arc<OnceLock<PathBuf>>,
    name: String,
    /// A log is passed along with its results, so it leaves out these folders, even if they hold spaces.
    private: Vec<String>,
    writer: Mutex<Writer>,
}

struct Writer {
    /// Made for the first line.
    file: Option<File>,
    /// The bytes left for each kind of line; none once that kind has been cut off.
    room: [Option<usize>; 2],
    is_within_line: bool,
}

impl Log {
    /// For a bot that runs in `home`, and whose command and files are `words`.
    pub fn new<'a>(
        folder: Arc<OnceLock<PathBuf>>,
        label: &str,
        home: &Path,
        words: impl Iterator<Item = &'a String>,
    ) -> Self {
        let paths = words.filter(|word| word.contains(SEPARATORS));
        let parents = paths.map(|word| Some(home.join(word).parent()?.to_owned()));
        let named =
            parents.chain([Some(home.to_owned()), std::env::current_dir().ok(), std::env::home_dir()]);
        let spellings = |folder: PathBuf| [folder.canonicalize().ok(), Some(folder.components().collect())];
        let mut private: Vec<String> = (named.flatten().flat_map(spellings).flatten())
            .filter(|folder: &PathBuf| folder.parent().is_some())
            .map(|folder| folder.display().to_string())
            .collect();
        private.sort_by_key(|folder| Reverse(folder.len()));
        let plain = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
        let room = LAST_LINES.map(|last| Some(ROOM_BYTES - "\n".len() - last.len()));
        let writer = Mutex::new(Writer { file: None, room, is_within_line: false });
        Self { folder, name: label.chars().take(NAME_CHARS).map(plain).collect(), private, writer }
    }

    pub(super) fn add_stderr(&self, line: &[u8]) {
        self.add(STDERR, line);
    }

    /// The error's further lines only repeat standard error.
    pub fn add_fault(&self, error: &Error) {
        let line = format!("unolab: {}\n", error.to_string().lines().next().unwrap_or_default());
        self.add(FAULTS, line.as_bytes());
    }

    fn add(&self, kind: usize, line: &[u8]) {
        let writer = &mut *self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        let (Some(folder), Some(left)) = (self.folder.get(), writer.room[kind]) else { return };
        let line = self.scrubbed(line);
        writer.room[kind] = left.checked_sub(line.len());
        let is_full = writer.room[kind].is_none();
        let line_end = if writer.is_within_line && (kind == FAULTS || is_full) { "\n" } else { "" };
        let text = [line_end, if is_full { LAST_LINES[kind] } else { &line }].concat();
        writer.is_within_line = !text.ends_with('\n');
        writer.file = writer.file.take().or_else(|| self.create(folder));
        // A log that cannot be written is given up, since it is no reason to lose games.
        if writer.file.as_mut().is_none_or(|file| file.write_all(text.as_bytes()).is_err()) {
            writer.room = [None; 2];
        }
    }

    /// Each whole path, and each one from a private folder, keeps only the name of its file.
    fn scrubbed(&self, line: &[u8]) -> String {
        let line = String::from_utf8_lossy(line).into_owned();
        let line = self.private.iter().fold(line, |line, private| line.replace(private, "..."));
        let ends_a_path = |letter: char| letter.is_whitespace() || "'\"`()[]<>=,;".contains(letter);
        let scrub = |word: &str| {
            let (path, end) = word.split_at(word.trim_end_matches(ends_a_path).len());
            let is_rooted = ["/", "~/", ".../", "...\\", "\\\\"].iter().any(|root| path.starts_with(root));
            let path = match path.get(1..3) {
                Some(":\\") => &path[2..],
                _ if is_rooted && path.len() > 1 => path,
                _ => return word.to_owned(),
            };
            match without_folders(path).as_str() {
                "..." => format!("...{end}"),
                name => format!(".../{name}{end}"),
            }
        };
        line.split_inclusive(ends_a_path).map(scrub).collect()
    }

    /// Takes the first name that is free, so that no file is ever replaced.
    fn create(&self, folder: &Path) -> Option<File> {
        let suffixes = [String::new()].into_iter().chain((2u32..).map(|number| format!(".{number}")));
        let mut tries =
            suffixes.map(|it| File::create_new(folder.join(format!("bot-{}{it}.log", self.name))));
        tries.find(|file| !file.as_ref().is_err_and(|cause| cause.kind() == ErrorKind::AlreadyExists))?.ok()
    }
}
