//! Where a run's records are. A file outside the results folder belongs to one folder, and not to its copies.

use super::files::{Draft, plain_file_exists, resolved};
use super::local::{recall, remember};
use super::names::{RECORDS, is_reserved, manifest_in};
use super::stream::Extent;
use super::{Fingerprint, Scaffold};
use crate::error::{Error, Result, refuse};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum RecordFile {
    /// From the results folder, so that it moves with it.
    Path(PathBuf),
    Outside {
        location: String,
    },
}

/// What this machine knows of a file outside.
#[derive(Serialize, Deserialize)]
struct Outside {
    path: PathBuf,
    /// The results folder that wrote it last.
    owner: Option<PathBuf>,
    /// What it held when that was last saved.
    extent: Extent,
}

fn key_of(place: &Path) -> String {
    Fingerprint::of(place.as_os_str().as_encoded_bytes()).to_string()
}

impl RecordFile {
    /// `folder` and `place` are resolved.
    pub fn new(folder: &Path, place: &Path) -> Result<Self> {
        match place.strip_prefix(folder) {
            Ok(name) if is_reserved(name) => {
                refuse!("--record: the run itself writes {}; choose another name", place.display())
            }
            Ok(name) => Ok(Self::Path(name.to_owned())),
            Err(_) => {
                let location = key_of(place);
                if recall::<Outside>(&location).is_none() {
                    remember(
                        &location,
                        &Outside { path: place.to_owned(), owner: None, extent: Extent::default() },
                    );
                }
                Ok(Self::Outside { location })
            }
        }
    }

    /// Resolved. `None` if only another machine knows.
    pub fn place(&self, folder: &Path) -> Option<PathBuf> {
        match self {
            Self::Path(name) => resolved(&folder.join(name)).ok(),
            Self::Outside { location } => recall::<Outside>(location).map(|outside| outside.path),
        }
    }

    /// The file that a resumed run goes on in, if the user names none: its own, or else a copy inside its folder.
    pub fn own_place(&self, folder: &Path, bytes: u64, scaffold: &mut Scaffold) -> Result<PathBuf> {
        let Some(place) = self.place(folder) else {
            refuse!("the record file of {} lies outside it; name that with --record", folder.display());
        };
        let is_claimed = recall::<Outside>(&key_of(&place)).is_some_and(|outside| outside.owner.is_some());
        if place.starts_with(folder) || is_claimed && other_owner(&place, folder).is_none() {
            return Ok(place);
        }
        let copy = folder.join(RECORDS);
        if !plain_file_exists(&copy)? {
            if !plain_file_exists(&place)? {
                refuse!(
                    "the record file {} is missing; restore it, or name it with --record",
                    place.display()
                );
            }
            let file = File::open(&place).map_err(|cause| Error::unreadable(&place, cause))?;
            Draft::of_reader(&copy, &mut file.take(bytes), true)?.put_in_place()?;
            scaffold.add_file(&copy);
        }
        Ok(copy)
    }
}

/// The results folder, besides `folder`, that this file still belongs to.
pub(super) fn other_owner(place: &Path, folder: &Path) -> Option<PathBuf> {
    let key = key_of(place);
    let owner = recall::<Outside>(&key)?.owner.filter(|owner| owner != folder)?;
    fs::read_to_string(manifest_in(&owner)).ok()?.contains(&key).then_some(owner)
}

pub(super) fn claim(place: &Path, folder: &Path, extent: Extent) {
    remember(&key_of(place), &Outside { path: place.to_owned(), owner: Some(folder.to_owned()), extent });
}

/// Whether the file is all that some run on this machine left in it.
pub(super) fn is_as_claimed(place: &Path) -> bool {
    let claimed = recall::<Outside>(&key_of(place)).and_then(|outside| outside.extent.fingerprint);
    claimed.is_some() && claimed == Fingerprint::of_file(place).ok()
}
