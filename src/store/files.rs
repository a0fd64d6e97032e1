//! Ways to make and replace files that harm no other file.

use crate::error::{Error, Result, refuse};
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;
use tempfile::TempPath;

/// On Windows a file cannot be replaced or removed while a reader, such as a virus scanner, has it open.
const ATTEMPTS: u32 = 100;
const PAUSE: Duration = Duration::from_millis(50);

/// New content beside the file that it is for. Dropping it leaves that file as it was.
pub(crate) struct Draft {
    path: TempPath,
    target: PathBuf,
}

impl Draft {
    pub fn new(target: &Path, mut bytes: &[u8], is_durable: bool) -> Result<Self> {
        Self::of_reader(target, &mut bytes, is_durable)
    }

    pub(super) fn of_reader(target: &Path, content: &mut dyn Read, is_durable: bool) -> Result<Self> {
        let mut write = || {
            let prefix = format!(".{}.", target.file_name().unwrap_or_default().display());
            let mut names = tempfile::Builder::new();
            // Its own way of making a file would keep other users from reading the results.
            let folder = target.parent().unwrap_or(target);
            let mut file = names
                .prefix(&prefix)
                .suffix(".unolab-draft")
                .make_in(folder, |path| fs::File::create_new(path))?;
            io::copy(content, file.as_file_mut())?;
            if is_durable {
                file.as_file().sync_data()?;
            }
            io::Result::Ok(file.into_temp_path())
        };
        Ok(Self {
            path: write().map_err(|cause| Error::unwritable(target, cause))?,
            target: target.to_owned(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// For another file in the same folder.
    pub fn for_file(self, target: &Path) -> Self {
        Self { target: target.to_owned(), ..self }
    }

    /// Leaves the draft beside its file, and returns where it is.
    pub(super) fn keep(mut self) -> PathBuf {
        self.path.disable_cleanup(true);
        self.path.to_path_buf()
    }

    /// A reader sees the old file or the new one, never a part.
    pub fn put_in_place(self) -> Result<()> {
        patiently(&self.target, || fs::rename(&self.path, &self.target))
    }

    /// One attempt, for content that can wait until the next time.
    pub(super) fn try_to_put_in_place(self) -> bool {
        self.path.persist(self.target).is_ok()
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
fn first_free<T>(
    numbered: impl Fn(u64) -> PathBuf,
    make: impl Fn(&Path) -> io::Result<T>,
) -> io::Result<(PathBuf, T)> {
    let mut number = 0;
    loop {
        number += 1;
        let path = numbered(number);
        match make(&path) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
            made => return made.map(|made| (path, made)),
        }
    }
}

/// The folders and files made for a job that may yet be refused. Dropping it takes them away.
#[derive(Default)]
pub(crate) struct Scaffold(Vec<PathBuf>);

impl Scaffold {
    pub fn make_folder(&mut self, folder: &Path) -> io::Result<()> {
        let mut path = PathBuf::new();
        for part in folder.components() {
            path.push(part);
            match fs::create_dir(&path) {
                Ok(()) => self.0.push(path.clone()),
                Err(_) if path.is_dir() => {}
                Err(cause) => return Err(cause),
            }
        }
        Ok(())
    }

    /// Makes `results/NAME-1`, or the first such folder that does not exist yet. `flag` names another place.
    pub fn new_results_folder(&mut self, name: &str, flag: &str) -> Result<PathBuf> {
        let parent = Path::new("results");
        let numbered = |number| parent.join(format!("{name}-{number}"));
        let made = self.make_folder(parent).and_then(|()| first_free(numbered, |path| fs::create_dir(path)));
        let (path, ()) = made.map_err(|cause| {
            Error::unwritable(parent, cause)
                .advise(format!("Choose another place with {flag}."))
                .into_bad_input()
        })?;
        self.0.push(path.clone());
        Ok(path)
    }

    pub(super) fn add_file(&mut self, path: &Path) {
        self.0.push(path.to_owned());
    }

    pub fn keep(&mut self) {
        self.0.clear();
    }
}

impl Drop for Scaffold {
    fn drop(&mut self) {
        for path in self.0.iter().rev() {
            // A folder that has gained a file stays.
            _ = if path.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) };
        }
    }
}

/// Writes a whole file, and makes its folder, where there is none yet.
pub(crate) fn create_new(path: &Path, bytes: &[u8]) -> Result<()> {
    let (mut scaffold, unwritable) =
        (Scaffold::default(), |cause| Error::unwritable(path, cause).into_bad_input());
    scaffold.make_folder(path.parent().unwrap_or(Path::new(""))).map_err(unwritable)?;
    let draft = Draft::new(path, bytes, true).map_err(Error::into_bad_input)?;
    draft.path.persist_noclobber(path).map_err(|failure| match failure.error.kind() {
        ErrorKind::AlreadyExists => {
            Error::input(format!("{} exists; move it, or choose another path", path.display()))
        }
        _ => unwritable(failure.error),
    })?;
    scaffold.keep();
    Ok(())
}

/// Moves a file that nothing vouches for out of the way, and returns its new path.
pub(crate) fn set_aside(path: &Path) -> Result<PathBuf> {
    let numbered = |number| path.with_added_extension(format!("{number}.bak"));
    let (free, _) = first_free(numbered, |path| fs::File::create_new(path).map(drop))
        .map_err(|cause| Error::unwritable(path, cause))?;
    patiently(path, || fs::rename(path, &free)).map(|()| free)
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
