//! The part of a bot's settings that names folders, which results must not hold.

use super::registry::BotKind;
use super::spec::{BotSpec, Source};
use crate::error::{Result, refuse};
use crate::input::{SEPARATORS, file_name, listed, quoted};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use xxhash_rust::xxh3::xxh3_64;

/// Begins what stands for a path in a stored command.
const HIDDEN: &str = "<path-";

#[derive(Serialize, Deserialize)]
pub(crate) struct Location {
    folder: PathBuf,
    network: String,
    command: Vec<String>,
    files: BTreeMap<String, String>,
    strategy_files: Vec<Source>,
}

impl BotSpec {
    /// Leaves only the names of its files, and returns what it took. `None` if it names no folder.
    pub fn take_location(&mut self) -> Option<Location> {
        let has_source = self.strategy_files.iter().any(|source| source.path.is_absolute());
        if self.folder.as_os_str().is_empty() && !has_source {
            return None;
        }
        let Self { network, command, files, strategy_files, .. } = self.clone();
        let stored = |word: &String| match word.trim_start_matches("./") {
            plain if word.starts_with(HIDDEN) || !plain.contains(SEPARATORS) => word.clone(),
            _ if self.kind != BotKind::External => file_name(word).to_owned(),
            // The hash keeps two paths apart. Any other word may end in the name of a folder.
            _ if files.contains_key(word) || command.first() == Some(word) => {
                format!("{HIDDEN}{:08x}>/{}", xxh3_64(word.as_bytes()) as u32, file_name(word))
            }
            _ => format!("{HIDDEN}{:08x}>", xxh3_64(word.as_bytes()) as u32),
        };
        (self.network, self.command, self.files) = (
            stored(&network),
            command.iter().map(stored).collect(),
            files.iter().map(|(name, hash)| (stored(name), hash.clone())).collect(),
        );
        for Source { path, .. } in &mut self.strategy_files {
            *path = file_name(&path.to_string_lossy()).into();
        }
        Some(Location { folder: std::mem::take(&mut self.folder), network, command, files, strategy_files })
    }

    pub fn set_location(&mut self, location: Location) {
        Location {
            folder: self.folder,
            network: self.network,
            command: self.command,
            files: self.files,
            strategy_files: self.strategy_files,
        } = location;
    }

    /// Moves it to the first of these folders that has all its files.
    pub fn look_in(&mut self, folders: &[PathBuf]) {
        let has_all = |folder: &&PathBuf| self.files.keys().all(|name| folder.join(name).is_file());
        if self.kind == BotKind::External || !self.files.is_empty() {
            self.folder = folders.iter().find(has_all).cloned().unwrap_or_default();
        }
    }

    /// Refuses stored settings whose files were not found again.
    pub(super) fn check_located(&self) -> Result<()> {
        let instead = "give the study's own command, which names its strategy file";
        if self.command.iter().chain(self.files.keys()).any(|word| word.starts_with(HIDDEN)) {
            refuse!("its command needs paths that only the machine which played it knows; {instead}");
        }
        if self.folder.as_os_str().is_empty() && !self.files.is_empty() {
            let names: Vec<String> = self.files.keys().map(|name| quoted(name)).collect();
            refuse!("it needs {} in the working folder; copy that here, or {instead}", listed(&names, "and"));
        }
        Ok(())
    }
}
