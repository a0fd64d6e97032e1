//! What a run and a design study both do with their folder.

use super::Monitor;
use crate::bots::{BotSpec, consent_for};
use crate::error::{Error, Result};
use crate::input::path_word;
use crate::store::{Folder, Scaffold, Spec};
use crate::study::Study;
use std::path::Path;

/// `--out`, or a new folder that is named after the command.
pub(super) fn open<S: Spec>(
    study: &Study<S>,
    command: &str,
    monitor: &Monitor,
) -> Result<(Folder<S>, S::Progress)> {
    let mut scaffold = Scaffold::default();
    let path = study.out.clone().map_or_else(|| scaffold.new_results_folder(command, "--out"), Ok)?;
    Folder::open(&path, study.manifest.clone(), study.record.as_deref(), study.opening, monitor.interrupt)
        .inspect(|_| scaffold.keep())
}

pub(super) fn resume_advice<'a>(folder: &Path, bots: impl IntoIterator<Item = &'a BotSpec>) -> String {
    format!("Go on with: unolab run --resume --out {}{}", path_word(folder), consent_for(bots))
}

pub(super) fn with_checkpoint_kept(error: Error, resume: &str) -> Error {
    error.advise(format!("The last checkpoint is kept. {resume}"))
}
