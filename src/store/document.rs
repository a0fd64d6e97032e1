//! The door for a stored manifest: from a `run.json` or a report of any format to a [`Manifest`].

use super::local::restore_folders;
use super::manifest::PROGRAM;
use super::names::{MANIFEST, is_page, is_study, manifest_in};
use super::{Fingerprint, Manifest, Spec, migration, page, seed};
use crate::error::{Error, Result, refuse};
use crate::input::{decoded, limits};
use serde::Deserialize;
use serde_json::Value as Json;
use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};

/// A manifest in the current format, of either kind of study.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub path: PathBuf,
    json: Json,
    /// Of its settings as they are stored, and the others by which its checkpoint may know them.
    pub(super) fingerprint: Fingerprint,
    pub(super) aliases: Vec<Fingerprint>,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        let text = stored_text(path)?;
        let text = if is_page(path) { page::settings_in(&text, path)? } else { &text };
        // The tree of a large file of another kind might not fit in memory.
        if !text.contains(PROGRAM) {
            return Err(damaged(path, "it does not name its program"));
        }
        Self::new(serde_json::from_str(text).map_err(|cause| damaged(path, cause))?, path)
    }

    pub fn in_folder(folder: &Path) -> Result<Self> {
        if !is_study(folder) {
            refuse!("{} is no results folder: it has no {MANIFEST}", folder.display());
        }
        Self::read(&manifest_in(folder))
    }

    fn new(mut json: Json, path: &Path) -> Result<Self> {
        seed::restore(&mut json).map_err(|error| error.at(path.display()))?;
        let fingerprint = Fingerprint::of_settings(&json);
        let aliases = migration::manifest(&mut json).map_err(|error| error.at(path.display()))?;
        Ok(Self { path: path.to_owned(), json, fingerprint, aliases })
    }

    pub fn is_design(&self) -> bool {
        self.json["settings"]["command"] == "design"
    }

    /// As it is stored, without folders.
    pub(super) fn manifest<S: Spec>(&self) -> Result<Manifest<S>> {
        let path = self.path.display();
        match (self.is_design(), S::IS_DESIGN) {
            (true, false) => refuse!(
                "{path} is from `unolab design`, which only `design`, `run` and `report` can go on with. To play or \
                 replay a design, start a study with --rules best.toml, in a folder of its own"
            ),
            (false, true) => refuse!(
                "{path} is from another kind of study, which `unolab run` repeats. Give this search a folder of its own"
            ),
            _ => {}
        }
        let mut manifest =
            Manifest::<S>::deserialize(&self.json).map_err(|cause| damaged(&self.path, cause))?;
        manifest.check().map_err(|error| error.at(format!("{path} is damaged")))?;
        if !is_page(&self.path) {
            migration::settle_searches(manifest.settings.bots_mut(), &self.path);
        }
        Ok(manifest)
    }

    /// With the folders that its bots need. Pages are passed along, so one may neither start a program nor have a
    /// file read.
    pub fn playable<S: Spec>(&self) -> Result<Manifest<S>> {
        let mut manifest = self.manifest::<S>()?;
        if !is_page(&self.path) {
            restore_folders(manifest.settings.bots_mut(), &self.path);
            return Ok(manifest);
        }
        if let Some(reason) = manifest.why_no_page_repeats_it() {
            refuse!("{} cannot be played again from the page alone: {reason}", self.path.display());
        }
        Ok(manifest.for_page())
    }
}

impl<S: Spec> Manifest<S> {
    /// From a part of the file at `path`.
    pub fn of_json(json: Json, path: &Path) -> Result<Self> {
        Document::new(json, path)?.manifest()
    }
}

pub(super) fn stored_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = decoded(path)?.take(limits::PAGE_BYTES).read_to_end(&mut bytes);
    read.map_err(|cause| Error::unreadable(path, cause))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub(super) fn damaged(path: &Path, cause: impl Display) -> Error {
    Error::input(format!("{} is damaged, or not from unolab: {cause}", path.display()))
}
