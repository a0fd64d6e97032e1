//! Ways to make and replace files that harm no other file.

use crate::error::{Error, Result, refuse};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

/// New content beside the file that it is for. Dropping it leaves that file as it was.
pub(crate) struct Draft {
    path: PathBuf,
    target: PathBuf,
    is_kept: bool,
}

impl Draft {
    pub fn new(target: &Path, bytes: &[u8], is_durable: bool) -> Result<Self> {
        let (name, unwritable) =
            (target.file_name().unwrap_or_default().display(), |cause| Error::unwritable(target, cause));
        let numbered = |number| target.with_file_name(format!(".{name}.{number}.unolab-draft"));
        let (path, mut file) = first_free(numbered, |path| File::create_new(path)).map_err(unwritable)?;
        let draft = Self { path, target: target.to_owned(), is_kept: false };
        file.write_all(bytes).map_err(unwritable)?;
        if is_durable {
            file.sync_data().map_err(unwritable)?;
        }
        Ok(draft)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Leaves the draft beside its file, and returns where it is.
    pub(super) fn keep(mut self) -> PathBuf {
        self.is_kept = true;
        self.path.clone()
    }

    /// A reader sees the old file or the new one, never a part.
    pub fn put_in_place(mut self) -> Result<()> {
        fs::rename(&self.path, &self.target).map_err(|cause| Error::unwritable(&self.target, cause))?;
        self.is_kept = true;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if !self.is_kept {
            _ = fs::remove_file(&self.path);
        }
    }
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

/// The folders and empty files made for a job that may yet be refused. Dropping it takes them away.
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

    /// Makes `results/NAME-1`, or the first such folder that does not exist yet.
    pub fn new_results_folder(&mut self, name: &str) -> Result<PathBuf> {
        let parent = Path::new("results");
        let numbered = |number| parent.join(format!("{name}-{number}"));
        let made = self.make_folder(parent).and_then(|()| first_free(numbered, |path| fs::create_dir(path)));
        let (path, ()) = made.map_err(|cause| {
            Error::unwritable(parent, cause).advise("Choose a folder with --out.").into_bad_input()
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

/// Makes a file, and its folder, where there is none yet.
pub(crate) fn create_new(path: &Path) -> Result<File> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| File::create_new(path)).map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => {
            Error::input(format!("{} exists; move it, or choose another path", path.display()))
        }
        _ => Error::unwritable(path, cause).into_bad_input(),
    })
}

pub(crate) fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    plain_file_exists(path)?
        .then(|| fs::read(path).map_err(|cause| Error::unreadable(path, cause)))
        .transpose()
}

pub(crate) fn remove_if_there(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::unwritable(path, cause)),
        _ => Ok(()),
    }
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
pub(super) fn resolved(path: &Path) -> Result<PathBuf> {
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
