//! Opens the files that users name. A browser has none, so there the page hands over their contents.

use crate::error::{Error, Result};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

thread_local! {
    /// By name, since they have no folders.
    static HANDED_OVER: RefCell<BTreeMap<OsString, Arc<[u8]>>> = RefCell::default();
}

/// From now on, this thread reads these bytes wherever a file has this name.
#[cfg(any(test, feature = "browser"))]
pub(crate) fn hand_over(name: &str, bytes: &[u8]) {
    HANDED_OVER.with_borrow_mut(|files| files.insert(name.into(), bytes.into()));
}

fn handed_over(path: &Path) -> Option<Arc<[u8]>> {
    HANDED_OVER.with_borrow(|files| files.get(path.file_name()?).cloned())
}

pub(crate) fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    Ok(match handed_over(path) {
        Some(bytes) => Box::new(Cursor::new(bytes)),
        None => Box::new(std::fs::File::open(path).map_err(|cause| Error::unreadable(path, cause))?),
    })
}

pub(crate) fn is_file(path: &Path) -> bool {
    handed_over(path).is_some() || path.is_file()
}

pub(crate) fn absolute(path: &Path) -> Result<PathBuf> {
    if cfg!(target_family = "wasm") {
        return Ok(path.to_owned());
    }
    std::path::absolute(path).map_err(|cause| Error::unreadable(path, cause))
}
