//! Where a run's records are. A file outside the results folder belongs to one folder, and not to its copies.

use super::Fingerprint;
use super::files::resolved;
use super::local::{recall, remember};
use super::names::{RECORDS, is_reserved, manifest_in};
use super::stream::{Extent, length_of};
use crate::error::{Result, refuse};
use serde::{Deserialize, Serialize};
use std::fs;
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
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Claim {
    pub path: PathBuf,
    /// The results folder that wrote it last.
    pub owner: Option<PathBuf>,
    /// What it held when that was last saved.
    pub extent: Extent,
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
                Claim::on(place).save();
                Ok(Self::Outside { location: key_of(place) })
            }
        }
    }

    /// Resolved. `None` if only another machine knows.
    pub fn place(&self, folder: &Path) -> Option<PathBuf> {
        match self {
            Self::Path(name) => resolved(&folder.join(name)).ok(),
            Self::Outside { location } => recall::<Claim>(location).map(|claim| claim.path),
        }
    }
}

/// Where a resumed run's records go on: in the file that is `named`, in its `own`, or else in a copy of that inside
/// its `folder`. With the last comes the file to copy.
pub(super) fn continued(
    named: Option<PathBuf>,
    own: Option<&RecordFile>,
    folder: &Path,
) -> Result<[Option<PathBuf>; 2]> {
    let Some(place) = named.clone().or(own.and_then(|file| file.place(folder))) else {
        if own.is_some() {
            refuse!("the record file of {} lies outside it; name that with --record", folder.display());
        }
        return Ok([None, None]);
    };
    let (claim, name) = (Claim::on(&place), place.display());
    match (claim.rival_of(folder), named) {
        _ if place.starts_with(folder) => Ok([Some(place), None]),
        (Some(rival), Some(_)) => {
            refuse!("{name} is the record file of {}; give --record a copy of it", rival.display())
        }
        (None, named) if named.is_some() || claim.owner.is_some() => Ok([Some(place), None]),
        _ => {
            let copy = folder.join(RECORDS);
            Ok([Some(copy.clone()), (length_of(&copy) == 0).then_some(place)])
        }
    }
}

impl Claim {
    pub fn on(place: &Path) -> Self {
        recall(&key_of(place)).unwrap_or_else(|| Self { path: place.to_owned(), ..Self::default() })
    }

    pub fn save(&self) {
        remember(&key_of(&self.path), self);
    }

    /// The results folder, besides `folder`, that the file still belongs to.
    pub fn rival_of(&self, folder: &Path) -> Option<&PathBuf> {
        let names_it =
            |owner| fs::read_to_string(manifest_in(owner)).is_ok_and(|it| it.contains(&key_of(&self.path)));
        self.owner.as_ref().filter(|owner| *owner != folder && names_it(owner))
    }
}
