//! Keeps what external bots write to standard error, in a file for each bot.

use std::collections::HashMap;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

const LOG_BYTES: usize = 1 << 20;
const FULL: &[u8] = b"unolab: this log has reached its limit of 1 MiB; the rest is left out\n";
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

    pub fn of(&mut self, label: &str) -> Arc<Log> {
        let new = || {
            let plain = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
            let name = label.chars().take(NAME_CHARS).map(plain).collect();
            Arc::new(Log { folder: self.folder.clone(), name, stage: Mutex::new(Stage::Empty) })
        };
        self.by_label.entry(label.to_owned()).or_insert_with(new).clone()
    }
}

/// Shared by all processes of one bot.
pub(crate) struct Log {
    folder: Arc<OnceLock<PathBuf>>,
    name: String,
    stage: Mutex<Stage>,
}

enum Stage {
    Empty,
    Open { file: File, room: usize },
    Closed,
}

impl Log {
    /// A log that cannot be written is given up, since it is no reason to lose games.
    pub(super) fn write(&self, line: &[u8]) {
        let Some(folder) = self.folder.get() else { return };
        let mut stage = self.stage.lock().unwrap_or_else(PoisonError::into_inner);
        if matches!(*stage, Stage::Empty) {
            *stage = self.create(folder);
        }
        let Stage::Open { file, room } = &mut *stage else { return };
        if line.len() > *room {
            _ = file.write_all(FULL);
            *stage = Stage::Closed;
        } else if file.write_all(line).is_ok() {
            *room -= line.len();
        } else {
            *stage = Stage::Closed;
        }
    }

    /// Adds a line of the harness's own.
    pub(super) fn note(&self, text: &str) {
        self.write(format!("unolab: {text}\n").as_bytes());
    }

    /// Takes the first name that is free, so that no file is ever replaced.
    fn create(&self, folder: &Path) -> Stage {
        for number in 1u32.. {
            let suffix = if number == 1 { String::new() } else { format!(".{number}") };
            match File::create_new(folder.join(format!("bot-{}{suffix}.log", self.name))) {
                Ok(file) => return Stage::Open { file, room: LOG_BYTES - FULL.len() },
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
                Err(_) => break,
            }
        }
        Stage::Closed
    }
}
