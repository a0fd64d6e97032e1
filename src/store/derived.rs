//! The tables, charts and report that a study draws, and telling them from files that someone wrote or edited.

use super::files::{read_if_there, remove_if_there, set_aside, stranger};
use super::manifest::Fingerprints;
use super::names::CHART_FOLDER;
use super::{Draft, Fingerprint, Folder, Scaffold, Spec};
use crate::error::{Error, Result, refuse};
use std::collections::btree_map::Entry;
use std::path::Path;

/// Files by their names in the folder.
pub(crate) type Drawn = Vec<(String, Vec<u8>)>;

/// Refuses the folder if one of these files is neither known nor listed without a fingerprint.
pub(super) fn check_room(folder: &Path, names: &[String], known: &Fingerprints) -> Result<()> {
    let charts = folder.join(CHART_FOLDER);
    if charts.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
        refuse!("{} is not a plain folder; move it, or choose another folder", charts.display());
    }
    for name in names {
        let path = folder.join(name);
        let Some(bytes) = read_if_there(&path)? else { continue };
        // These files are not synced, so a power cut can leave one empty.
        let may_go = |known: &Vec<Fingerprint>| {
            known.is_empty() || bytes.is_empty() || known.contains(&Fingerprint::of(&bytes))
        };
        if !known.get(name).is_some_and(may_go) {
            return Err(stranger(&path));
        }
    }
    Ok(())
}

impl<S: Spec> Folder<S> {
    /// Makes these the derived files, and takes away the others. The manifest knows each content before it is there.
    pub fn publish(&mut self, files: &[(String, Vec<u8>)]) -> Result<()> {
        let (mut names, known) = (S::derived_files(), &mut self.manifest.fingerprints);
        debug_assert!(files.iter().all(|(name, _)| names.contains(name)));
        let drawn = |name: &String| files.iter().find(|(drawn, _)| drawn == name).map(|(_, bytes)| bytes);
        names.retain(|name| known.contains_key(name) || drawn(name).is_some());
        check_room(&self.path, &names, known)?;
        for name in &names {
            let (path, known) = (self.path.join(name), known.entry(name.clone()));
            let is_unproven = matches!(&known, Entry::Occupied(contents) if contents.get().is_empty());
            if is_unproven && read_if_there(&path)?.is_some_and(|bytes| Some(&bytes) != drawn(name)) {
                self.backups.push(set_aside(&path)?);
            }
            known.or_default().extend(drawn(name).map(|bytes| Fingerprint::of(bytes)));
        }
        self.write_manifest(false)?;
        for name in &names {
            let path = self.path.join(name);
            let Some(bytes) = drawn(name) else {
                remove_if_there(&path)?;
                continue;
            };
            let _folder = Scaffold::for_file(&path).map_err(|cause| Error::unwritable(&path, cause))?;
            Draft::new(&path, bytes, false)?.put_in_place()?;
        }
        self.manifest.fingerprints =
            files.iter().map(|(name, bytes)| (name.clone(), vec![Fingerprint::of(bytes)])).collect();
        self.write_manifest(false)
    }
}
