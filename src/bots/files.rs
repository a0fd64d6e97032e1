//! The files that a bot depends on, and their fingerprints.

use super::BotSpec;
use super::network::Network;
use super::shipped::NETWORKS;
use crate::error::{Error, Result, refuse};
use crate::input::read_text;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A strategy file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    path: PathBuf,
    /// Of the text, so that line ends and encodings do not count.
    sha256: String,
}

impl Source {
    pub(super) fn of(path: &Path) -> Result<Self> {
        let sha256 = hex(&Sha256::digest(read_text(path)?));
        Ok(Self { path: std::path::absolute(path).map_err(|cause| Error::unreadable(path, cause))?, sha256 })
    }
}

impl BotSpec {
    pub(super) fn add_file(&mut self, name: &str, folder: &Path) -> Result<()> {
        self.folder = absolute(folder)?;
        self.files.insert(name.to_owned(), fingerprint(&folder.join(name))?);
        Ok(())
    }

    /// Stored settings may be older than the files that they name, or edited by hand.
    pub(super) fn check_stored(&self) -> Result<()> {
        for param in self.kind.params() {
            self.param(param.name).map(|value| param.read(&format!("{value:e}"))).transpose()?;
        }
        let changed = |path: &Path| refuse!("{} has changed since the run began; restore it", path.display());
        for (name, stored) in &self.files {
            if fingerprint(&self.folder.join(name))? != *stored {
                return changed(&self.folder.join(name));
            }
        }
        // All that a strategy file says is stored, so it may be missing, as it is on a cluster's workers.
        for source in self.strategy_files.iter().filter(|source| source.path.exists()) {
            if Source::of(&source.path)? != *source {
                return changed(&source.path);
            }
        }
        Ok(())
    }

    pub fn load_network(&self) -> Result<Arc<Network>> {
        let path = self.folder.join(&self.network);
        let network = match NETWORKS.iter().find(|(known, _)| *known == self.network) {
            Some((_, bytes)) => Network::from_bytes(bytes),
            None => {
                let mut bytes = Vec::new();
                let read =
                    std::fs::File::open(&path).and_then(|file| file.take(1 << 20).read_to_end(&mut bytes));
                read.map_err(|cause| Error::unreadable(&path, cause))?;
                Network::from_bytes(&bytes)
            }
        };
        network.map(Arc::new).map_err(|error| error.at(path.display()))
    }
}

pub(super) fn absolute(folder: &Path) -> Result<PathBuf> {
    std::path::absolute(folder.join(".")).map_err(|cause| Error::unreadable(folder, cause))
}

fn fingerprint(path: &Path) -> Result<String> {
    let unreadable = |cause| Error::unreadable(path, cause);
    let (mut file, mut hash, mut chunk) =
        (std::fs::File::open(path).map_err(unreadable)?, Sha256::new(), [0; 8192]);
    while let length @ 1.. = file.read(&mut chunk).map_err(unreadable)? {
        hash.update(&chunk[..length]);
    }
    Ok(hex(&hash.finalize()))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
