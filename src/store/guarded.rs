//! `run.json` and `tallies.json` are replaced again and again, and locks do not keep other programs out.

use super::{Draft, Fingerprint, read_if_there};
use crate::error::{Error, Result};
use std::path::PathBuf;

/// A file that is replaced only while it holds what this process last wrote or accepted.
pub(super) struct GuardedFile {
    pub path: PathBuf,
    known: Option<Fingerprint>,
    /// Repeated for later attempts, so that they leave no further drafts.
    refusal: Option<Error>,
}

impl GuardedFile {
    /// Accepts what it holds now. The caller checks that afterwards, so that no edit can slip in between.
    pub fn watch(path: PathBuf) -> Result<Self> {
        Ok(Self { known: read_if_there(&path)?.as_deref().map(Fingerprint::of), path, refusal: None })
    }

    /// Writes `value`. If another program has changed the file, `adopt` may take the change into the value.
    /// Otherwise the new content stays beside the file, since the run cannot go on without either.
    /// Returns false if a reader is in the way of a replacement that `can_wait`.
    pub fn replace<T>(
        &mut self,
        value: &mut T,
        spell: fn(&T) -> serde_json::Result<String>,
        adopt: impl Fn(&mut T) -> bool,
        can_wait: bool,
    ) -> Result<bool> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        let text = spell(value).map_err(|cause| Error::unwritable(&self.path, cause))? + "\n";
        let mut draft = Draft::new(&self.path, text.as_bytes(), true)?;
        // Syncing a draft takes time, so edits are looked for after it. A missing file has nothing to lose.
        let found = Self::watch(self.path.clone())?;
        if found.known.is_some() && found.known != self.known {
            if adopt(value) {
                *self = found;
                return self.replace(value, spell, adopt, can_wait);
            }
            draft.path.disable_cleanup(true);
            let refusal = Error::input(format!(
                "{} was changed by another program during the run; undo that, or move it away and put {} in its place",
                self.path.display(),
                draft.path.display()
            ));
            return Err(self.refusal.insert(refusal).clone());
        } else if !can_wait {
            draft.put_in_place()?;
        } else if draft.path.persist(&self.path).is_err() {
            return Ok(false);
        }
        self.known = Some(Fingerprint::of(text.as_bytes()));
        Ok(true)
    }
}
