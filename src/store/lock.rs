//! One writer at a time. The system releases a lock when the process ends, however it ends.

use super::files::{Scaffold, plain_file_exists};
use super::names::LOCK;
use crate::error::{Error, Result, refuse};
use same_file::Handle;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// It has a file of its own, since on Windows a lock keeps readers out too. Dropping it takes away that file, and
/// the folders that were made for it if they are still empty.
pub(crate) struct Lock {
    path: PathBuf,
    file: File,
    _folders: Scaffold,
}

impl Lock {
    pub(super) fn of_folder(folder: &Path) -> Result<Self> {
        Self::take(folder.join(LOCK), folder)
    }

    /// The file need not exist.
    pub fn of_file(file: &Path) -> Result<Self> {
        let name = format!(".{}{LOCK}", file.file_name().unwrap_or_default().display());
        Self::take(file.with_file_name(name), file)
    }

    fn take(path: PathBuf, guarded: &Path) -> Result<Self> {
        let unwritable = |cause| Error::unwritable(guarded, cause).advise("Choose another path.");
        let _folders = Scaffold::for_file(&path).map_err(unwritable)?;
        if plain_file_exists(&path)? && path.metadata().is_ok_and(|file| file.len() > 0) {
            refuse!("{} exists and is no lock of unolab's; move it", path.display());
        }
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(unwritable)?;
        // The last holder may have taken the file away, and a lock on that one guards nothing.
        if is_taken(file.try_lock()) || !is_at(&file, &path) {
            refuse!(
                "{} is in use by another unolab process; wait for it, or choose another path",
                guarded.display()
            );
        }
        Ok(Self { path, file, _folders })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if is_at(&self.file, &self.path) {
            _ = fs::remove_file(&self.path);
        }
    }
}

/// Network file systems without locks each say so in their own way, which is no reason to refuse a run.
fn is_taken(attempt: std::result::Result<(), TryLockError>) -> bool {
    attempt.is_err_and(|error| match error {
        TryLockError::WouldBlock => true,
        TryLockError::Error(cause) => cause.kind() == ErrorKind::PermissionDenied,
    })
}

/// Whether the path still leads to this open file.
pub(super) fn is_at(file: &File, path: &Path) -> bool {
    let handles = file.try_clone().and_then(Handle::from_file).ok().zip(Handle::from_path(path).ok());
    handles.is_some_and(|(open, named)| open == named)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Error;

    #[test]
    fn only_another_holder_keeps_a_process_out() {
        assert!(is_taken(Err(TryLockError::WouldBlock)));
        assert!(is_taken(Err(TryLockError::Error(ErrorKind::PermissionDenied.into()))));
        // Cray's ENOTSUPP, then Linux's ENOLCK, ENOSYS and ENOTSUP.
        for code in [524, 37, 38, 95] {
            assert!(!is_taken(Err(TryLockError::Error(Error::from_raw_os_error(code)))), "{code}");
        }
    }
}
