//! `run.json` and `tallies.json` are replaced again and again, and locks do not keep other programs out.

use super::files::{plain_file_exists, remove_if_there};
use super::{Draft, Fingerprint};
use crate::error::{Error, Result, refuse};
use std::path::PathBuf;

/// A file that is replaced only while it holds what this process last wrote or accepted.
pub(super) struct GuardedFile {
    pub path: PathBuf,
    known: Option<Fingerprint>,
    /// Repeated for later attempts, so that they leave no further drafts.
    refusal: Option<Error>,
}

impl GuardedFile {
    /// The caller checks the present content afterwards, so that no edit can slip in between.
    pub fn watch(path: PathBuf) -> Self {
        let mut file = Self { path, known: None, refusal: None };
        file.known = file.change().ok().flatten();
        file
    }

    /// What the file holds, if that is not known. A missing file has nothing to lose.
    pub fn change(&self) -> Result<Option<Fingerprint>> {
        let read = || Fingerprint::of_file(&self.path).map_err(|cause| Error::unreadable(&self.path, cause));
        let found = plain_file_exists(&self.path)?.then(read).transpose()?;
        Ok(found.filter(|found| self.known.as_ref() != Some(found)))
    }

    pub fn accept(&mut self, change: Fingerprint) {
        self.known = Some(change);
    }

    pub fn replace(&mut self, json: serde_json::Result<Vec<u8>>, can_wait: bool) -> Result<bool> {
        self.put_in_place(self.draft(json)?, can_wait)
    }

    pub fn draft(&self, json: serde_json::Result<Vec<u8>>) -> Result<Replacement> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        let mut bytes = json.map_err(|cause| Error::unwritable(&self.path, cause))?;
        bytes.push(b'\n');
        Ok(Replacement { draft: Draft::new(&self.path, &bytes, true)?, content: Fingerprint::of(&bytes) })
    }

    /// If the file has changed, the new content stays beside it, since the run cannot go on without either.
    /// Returns false if a reader is in the way of a replacement that `can_wait`.
    pub fn put_in_place(
        &mut self,
        Replacement { draft, content }: Replacement,
        can_wait: bool,
    ) -> Result<bool> {
        if self.change()?.is_some() {
            let refusal = Error::input(format!(
                "{} was changed by another program during the run; undo that, or move it away and put {} in its place",
                self.path.display(),
                draft.keep().display()
            ));
            return Err(self.refusal.insert(refusal).clone());
        }
        let is_done =
            if can_wait { draft.try_to_put_in_place() } else { draft.put_in_place().map(|()| true)? };
        if is_done {
            self.accept(content);
        }
        Ok(is_done)
    }

    pub fn remove(&self) -> Result<()> {
        if self.change()?.is_some() {
            refuse!(
                "{} was changed by another program just now; restore it, or move it",
                self.path.display()
            );
        }
        remove_if_there(&self.path)
    }
}

pub(super) struct Replacement {
    draft: Draft,
    content: Fingerprint,
}
