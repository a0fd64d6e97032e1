//! The tables, charts and report that a study draws, and telling them from files that someone wrote or edited.

use super::files::{read_if_there, remove_if_there, set_aside, stranger};
use super::fingerprint::Fingerprints;
use super::names::CHART_FOLDER;
use super::{Draft, Fingerprint, Folder, Spec};
use crate::error::{Error, Result, refuse};
use std::fs;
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
    /// Makes these the derived files. The manifest knows each content before it is there.
    pub fn publish(&mut self, files: &Drawn) -> Result<()> {
        let mut names = S::derived_files();
        debug_assert!(files.iter().all(|(name, _)| names.contains(name)));
        let drawn = |name: &String| files.iter().find(|(drawn, _)| drawn == name).map(|(_, bytes)| bytes);
        names.retain(|name| self.manifest.fingerprints.contains_key(name) || drawn(name).is_some());
        check_room(&self.path, &names, &self.manifest.fingerprints)?;
        for name in &names {
            let path = self.path.join(name);
            let is_unproven = self.manifest.fingerprints.get(name).is_some_and(Vec::is_empty);
            if is_unproven && read_if_there(&path)?.is_some_and(|bytes| Some(&bytes) != drawn(name)) {
                self.set_aside.push(set_aside(&path)?);
            }
        }
        let settled: Fingerprints =
            files.iter().map(|(name, bytes)| (name.clone(), vec![Fingerprint::of(bytes)])).collect();
        for (name, fingerprints) in settled.clone() {
            self.manifest.fingerprints.entry(name).or_default().extend(fingerprints);
        }
        self.write_both(false)?;
        for name in &names {
            let path = self.path.join(name);
            let Some(bytes) = drawn(name) else {
                remove_if_there(&path)?;
                continue;
            };
            fs::create_dir_all(path.parent().unwrap_or(&path))
                .map_err(|cause| Error::unwritable(&path, cause))?;
            Draft::new(&path, bytes, false)?.put_in_place()?;
        }
        self.manifest.fingerprints = settled;
        self.write_manifest(false)
    }

    /// Takes away the derived files, since they tell of other games than the folder will hold.
    pub(super) fn unpublish(&mut self, known: &Fingerprints) -> Result<()> {
        // Checking the streams can take long, so this looks at the files once more.
        check_room(&self.path, &S::derived_files(), known)?;
        for name in S::derived_files() {
            let path = self.path.join(&name);
            match known.get(&name) {
                Some(known) if known.is_empty() && path.exists() => self.set_aside.push(set_aside(&path)?),
                _ => remove_if_there(&path)?,
            }
        }
        Ok(())
    }
}
