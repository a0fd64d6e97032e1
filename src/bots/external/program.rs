//! Finds the program that a command names.

use super::Log;
use crate::error::{Result, refuse};
use crate::input::quoted;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Program {
    pub path: PathBuf,
    pub arguments: Vec<String>,
    /// The strategy file's folder, where the program runs.
    pub folder: PathBuf,
    pub log: Arc<Log>,
}

impl Program {
    /// Looks in `folder`, then on `PATH`.
    pub fn find(command: &[String], folder: &Path, log: Arc<Log>) -> Result<Self> {
        let Some((name, arguments)) = command.split_first() else {
            refuse!("an external bot needs a strategy file with a `command`");
        };
        let beside = which::which_in(name, Some(folder), folder);
        let Ok(path) = beside.or_else(|_| which::which_in(name, std::env::var_os("PATH"), folder)) else {
            refuse!(
                "the program {} is not an executable file in {} or on PATH",
                quoted(name),
                folder.display()
            )
        };
        Ok(Self { path, arguments: arguments.to_vec(), folder: folder.to_owned(), log })
    }
}
