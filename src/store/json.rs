//! Reads `run.json` and `tallies.json`, and refuses those of a later version.

use crate::error::{Error, Result, refuse};
use crate::input::decoded;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::io::Read;
use std::path::Path;

/// The version of `run.json` and `tallies.json`. Every older one must stay readable.
pub(super) const FORMAT: u64 = 1;

pub(super) fn damaged(path: &Path, cause: serde_json::Error) -> Error {
    Error::input(format!("{} is damaged, or not from unolab: {cause}", path.display()))
}

pub(super) fn check_format(format: u64, path: &Path) -> Result<()> {
    if format > FORMAT {
        refuse!(
            "{} has format {format}, but this version reads up to {FORMAT}; upgrade unolab",
            path.display()
        );
    }
    Ok(())
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Heading {
        format: u64,
    }
    // This pass keeps nothing, so a large file of another kind costs no memory.
    let Heading { format } = serde_json::from_reader(decoded(path)?).map_err(|cause| damaged(path, cause))?;
    check_format(format, path)?;
    let mut bytes = Vec::new();
    decoded(path)?.read_to_end(&mut bytes).map_err(|cause| Error::unreadable(path, cause))?;
    serde_json::from_slice(&bytes).map_err(|cause| damaged(path, cause))
}
