//! The files that a bot depends on, and their fingerprints.

use crate::error::{Error, Result};
use crate::input::{files, read_text};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

pub(super) fn fingerprint(path: &Path) -> Result<String> {
    let unreadable = |cause| Error::unreadable(path, cause);
    let (mut file, mut hash, mut chunk) = (files::open(path)?, Sha256::new(), [0; 8192]);
    while let length @ 1.. = file.read(&mut chunk).map_err(unreadable)? {
        hash.update(&chunk[..length]);
    }
    Ok(hex(&hash.finalize()))
}

pub(super) fn text_fingerprint(path: &Path) -> Result<String> {
    Ok(hex(&Sha256::digest(read_text(path)?)))
}

/// A study names a bot's file once for each variant and seat. The answer is checked before any game.
pub(super) fn remembered_fingerprint(path: &Path) -> Result<String> {
    /// By a file's path, length and time of change.
    static KNOWN: Mutex<BTreeMap<(PathBuf, u64, SystemTime), String>> = Mutex::new(BTreeMap::new());
    /// A file that is younger could change again within one tick of its file system's clock.
    const SETTLED: Duration = Duration::from_secs(2);

    let version = path.metadata().and_then(|file| Ok((path.to_owned(), file.len(), file.modified()?)));
    let version = version.ok().filter(|(.., changed)| !changed.elapsed().is_ok_and(|age| age < SETTLED));
    let Some(version) = version else { return fingerprint(path) };
    Ok(match KNOWN.lock().unwrap_or_else(PoisonError::into_inner).entry(version) {
        Entry::Occupied(known) => known.get().clone(),
        Entry::Vacant(place) => place.insert(fingerprint(path)?).clone(),
    })
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
