//! The names of the files that a run writes, and safe ways to write them.

use crate::error::{Error, Result, refuse};
use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

pub(super) const MANIFEST: &str = "run.json";
pub(super) const CHECKPOINT: &str = "tallies.json";
pub(super) const GAMES: &str = "games.csv";
pub(super) const LOCK: &str = ".lock";

const TABLES: [&str; 10] = [
    "summary",
    "bots",
    "seats",
    "cards",
    "mechanics",
    "lengths",
    "variants",
    "differences",
    "ratings",
    "matchups",
];

/// Every chart that a report can have.
pub(crate) const CHARTS: [&str; 21] = [
    "lengths",
    "seats",
    "bots",
    "cards",
    "stacks",
    "skill",
    "ratings",
    "matchups",
    "ladder",
    "difference_turns_mean",
    "difference_active_turns_mean",
    "difference_longest_wait_mean",
    "difference_first_seat_edge",
    "difference_skill_edge",
    "difference_win_rate_0",
    "grid_turns_mean",
    "grid_active_turns_mean",
    "grid_longest_wait_mean",
    "grid_first_seat_edge",
    "grid_skill_edge",
    "grid_win_rate_0",
];

/// The files that are made from the tallies, and so can always be made again.
pub(super) fn derived_files() -> Vec<String> {
    let charts = CHARTS.iter().map(|chart| format!("charts/{chart}.svg"));
    TABLES.iter().map(|table| format!("{table}.csv")).chain(["report.html".into()]).chain(charts).collect()
}

/// A reader sees the old file or the new one, never a part.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8], is_durable: bool) -> Result<()> {
    let draft =
        path.with_file_name(format!(".{}.unolab-draft", path.file_name().unwrap_or_default().display()));
    let write = || {
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        if is_durable {
            file.sync_data()?;
        }
        fs::rename(&draft, path)
    };
    write().map_err(|cause| {
        _ = fs::remove_file(&draft);
        Error::unwritable(path, cause)
    })
}

pub(super) fn remove_if_there(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::unwritable(path, cause)),
        _ => Ok(()),
    }
}

/// Refuses to overwrite a file without `force`, and even with it unless it begins as the program's own do.
pub(crate) fn check_replaceable(path: &Path, signature: &str, force: bool) -> Result<()> {
    let Ok(metadata) = fs::metadata(path) else { return Ok(()) };
    if !metadata.is_file() {
        refuse!("{} is not a plain file; choose another path", path.display());
    }
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(signature.len() as u64).read_to_end(&mut start));
    read.map_err(|cause| Error::unreadable(path, cause))?;
    if !signature.as_bytes().starts_with(&start) {
        refuse!("{} exists and unolab did not write it; move it, or choose another path", path.display());
    }
    if !force && !start.is_empty() {
        refuse!("{} exists; choose another path, or replace it with --force", path.display());
    }
    Ok(())
}

/// Makes `results/NAME-1`, or the first such folder that does not exist yet.
pub(crate) fn new_folder(name: &str) -> Result<PathBuf> {
    let refused = |path: &Path, cause| {
        Error::unwritable(path, cause).advise("Choose a folder with --out.").into_bad_input()
    };
    let parent = Path::new("results");
    fs::create_dir_all(parent).map_err(|cause| refused(parent, cause))?;
    let mut number = 0;
    loop {
        number += 1;
        let path = parent.join(format!("{name}-{number}"));
        match fs::create_dir(&path) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
            made => return made.map(|()| path.clone()).map_err(|cause| refused(&path, cause)),
        }
    }
}
