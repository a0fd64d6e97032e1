//! Ways to make and replace files that harm no other file.

use crate::error::{Error, Result, refuse};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;
use tempfile::TempPath;

/// On Windows a file cannot be replaced or removed while a reader, such as a virus scanner, has it open.
const ATTEMPTS: u32 = 100;
const PAUSE: Duration = Duration::from_millis(50);

/// New content beside the file that it is for. Dropping it leaves that file as it was.
pub(crate) struct Draft {
    pub(super) path: TempPath,
    pub target: PathBuf,
}

impl Draft {
    pub fn new(target: &Path, bytes: &[u8], is_durable: bool) -> Result<Self> {
        Self::of_reader(target, bytes, is_durable)
    }

    pub(super) fn of_reader(target: &Path, mut content: impl Read, is_durable: bool) -> Result<Self> {
        let mut write = || {
            let prefix = format!(".{}.", target.file_name().unwrap_or_default().display());
            // tempfile's own way of making a file would keep other users from reading the results.
            let mut file = tempfile::Builder::new()
                .prefix(&prefix)
                .suffix(".unolab-draft")
                .make_in(target.parent().unwrap_or(target), |path| File::create_new(path))?;
            io::copy(&mut content, file.as_file_mut())?;
            if is_durable {
                file.as_file().sync_data()?;
            }
            io::Result::Ok(file.into_temp_path())
        };
        Ok(Self { path: write().map_err(|cause| Error::unwritable(target, cause))?, target: target.into() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A reader sees the old file or the new one, never a part.
    pub fn put_in_place(self) -> Result<()> {
        patiently(&self.target, || fs::rename(&self.path, &self.target))
    }
}

fn patiently(path: &Path, change: impl Fn() -> io::Result<()>) -> Result<()> {
    let mut result = change();
    for _ in 1..ATTEMPTS {
        if !result.as_ref().is_err_and(|cause| cause.kind() != ErrorKind::NotFound) {
            break;
        }
        std::thread::sleep(PAUSE);
        result = change();
    }
    result.map_err(|cause| {
        Error::unwritable(path, cause).advise("If another program has it open, close it there.")
    })
}

/// Makes the first of the numbered paths, from 1, that does not exist yet.
fn first_free(
    numbered: impl Fn(u64) -> PathBuf,
    make: impl Fn(&Path) -> io::Result<()>,
) -> io::Result<PathBuf> {
    let mut attempts = (1..).map(numbered).map(|path| make(&path).map(|()| path));
    let found = attempts.find(|made| !made.as_ref().is_err_and(|it| it.kind() == ErrorKind::AlreadyExists));
    found.unwrap_or_else(|| Err(ErrorKind::AlreadyExists.into()))
}

/// The folders made for a job that may yet be refused. Dropping it takes away those that are still empty.
#[derive(Default)]
pub(crate) struct Scaffold(Vec<PathBuf>);

impl Scaffold {
    pub(super) fn for_file(file: &Path) -> io::Result<Self> {
        let (mut made, mut path) = (Self::default(), PathBuf::new());
        for part in file.parent().into_iter().flat_map(Path::components) {
            path.push(part);
            match fs::create_dir(&path) {
                Ok(()) => made.0.push(path.clone()),
                Err(_) if path.is_dir() => {}
                Err(cause) => return Err(cause),
            }
        }
        Ok(made)
    }

    /// Makes `results/NAME-1`, or the first such folder that does not exist yet. `flag` names another place.
    pub fn new_results_folder(&mut self, name: &str, flag: &str) -> Result<PathBuf> {
        let numbered = |number| Path::new("results").join(format!("{name}-{number}"));
        let unwritable =
            |cause| Error::input(format!("cannot write results: {cause}\nChoose another place with {flag}."));
        *self = Self::for_file(&numbered(1)).map_err(unwritable)?;
        let path = first_free(numbered, |path| fs::create_dir(path)).map_err(unwritable)?;
        self.0.push(path.clone());
        Ok(path)
    }

    pub fn keep(&mut self) {
        self.0.clear();
    }
}

impl Drop for Scaffold {
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

/// Writes a whole file, and makes its folder, where there is none yet.
pub(crate) fn create_new(path: &Path, bytes: &[u8]) -> Result<()> {
    let unwritable = |cause: io::Error| match cause.kind() {
        ErrorKind::AlreadyExists if path.exists() => {
            Error::input(format!("{} exists; move it, or choose another path", path.display()))
        }
        _ => Error::unwritable(path, cause).into_bad_input(),
    };
    let _folders = Scaffold::for_file(path).map_err(unwritable)?;
    let draft = Draft::new(path, bytes, true).map_err(Error::into_bad_input)?;
    draft.path.persist_noclobber(path).map_err(|failure| unwritable(failure.error))
}

/// Reserves the name under which content of this file is kept that nothing vouches for.
pub(super) fn backup_of(path: &Path) -> Result<PathBuf> {
    let numbered = |number| path.with_added_extension(format!("{number}.bak"));
    first_free(numbered, |path| File::create_new(path).map(drop))
        .map_err(|cause| Error::unwritable(path, cause))
}

/// Moves such a file out of the way, and returns its new path.
pub(crate) fn set_aside(path: &Path) -> Result<PathBuf> {
    let backup = backup_of(path)?;
    patiently(path, || fs::rename(path, &backup)).map(|()| backup)
}

pub(crate) fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    plain_file_exists(path)?
        .then(|| fs::read(path).map_err(|cause| Error::unreadable(path, cause)))
        .transpose()
}

pub(crate) fn remove_if_there(path: &Path) -> Result<()> {
    patiently(path, || match fs::remove_file(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    })
}

/// Refuses a link, a folder or a device, none of which this program puts where it has a file.
pub(super) fn plain_file_exists(path: &Path) -> Result<bool> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_file() => Ok(true),
        Ok(found) => refuse!(
            "{} is {}not a plain file; move it, or choose another path",
            path.display(),
            if found.is_symlink() { "a link, " } else { "" }
        ),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(false),
        Err(cause) => Err(Error::unreadable(path, cause)),
    }
}

/// Refuses someone else's file in the place of one of a run's.
pub(super) fn stranger(path: &Path) -> Error {
    Error::input(format!(
        "{} exists and is not from a run in that folder, or was edited since; move it, or choose another folder",
        path.display()
    ))
}

/// Where a path leads, without links or `..`. It need not exist.
pub(crate) fn resolved(path: &Path) -> Result<PathBuf> {
    let mut place = PathBuf::new();
    for part in std::path::absolute(path).map_err(|cause| Error::unwritable(path, cause))?.components() {
        match part {
            Component::ParentDir => _ = place.pop(),
            Component::Normal(name) => {
                place.push(name);
                place = place.canonicalize().unwrap_or(place);
            }
            root => place.push(root),
        }
    }
    Ok(place)
}
