//! One writer at a time. The system releases a lock when the process ends, however it ends.

use super::files::{Scaffold, plain_file_exists};
use crate::error::{Error, Result, refuse};
use same_file::Handle;
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Opens or makes a file, changes none of it, and locks it. `guarded` is what the lock stands for.
pub(super) fn open_locked(path: &Path, guarded: &Path, scaffold: &mut Scaffold) -> Result<File> {
    let (is_new, unwritable) = (!plain_file_exists(path)?, |cause| Error::unwritable(guarded, cause));
    // Windows cannot lock a file that is open only for appending.
    let file =
        File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(unwritable)?;
    let is_held = match file.try_lock() {
        // A refused process removes the file that it made, and a lock on that one guards nothing.
        Ok(()) => is_at(&file, path),
        Err(TryLockError::WouldBlock) => false,
        Err(TryLockError::Error(cause)) if has_no_locks(&cause) => true,
        Err(TryLockError::Error(cause)) => {
            refuse!("cannot lock {}: {cause}; choose another path", path.display())
        }
    };
    if !is_held {
        refuse!(
            "{} is in use by another unolab process; wait for it, or choose another path",
            guarded.display()
        );
    }
    if is_new {
        scaffold.add_file(path);
    }
    Ok(file)
}

/// Whether the path still leads to this open file.
pub(super) fn is_at(file: &File, path: &Path) -> bool {
    let handles = file.try_clone().and_then(Handle::from_file).ok().zip(Handle::from_path(path).ok());
    handles.is_some_and(|(open, named)| open == named)
}

/// Some network file systems have no locks, which is no reason to refuse a run.
fn has_no_locks(cause: &io::Error) -> bool {
    #[cfg(unix)]
    let codes = [rustix::io::Errno::NOLCK, rustix::io::Errno::NOTSUP].map(|code| code.raw_os_error());
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(not(unix))]
    let codes = [1, 50];
    cause.kind() == ErrorKind::Unsupported || cause.raw_os_error().is_some_and(|code| codes.contains(&code))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_denied_lock_is_not_taken_for_a_file_system_without_locks() {
        assert!(has_no_locks(&ErrorKind::Unsupported.into()));
        assert!(!has_no_locks(&ErrorKind::PermissionDenied.into()));
        // Access denied on Windows, an I/O error on Unix.
        assert!(!has_no_locks(&io::Error::from_raw_os_error(5)));
    }
}
