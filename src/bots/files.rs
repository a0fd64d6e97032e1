//! The files that a bot depends on, and their fingerprints.

use super::BotSpec;
use super::network::Network;
use super::shipped::NETWORKS;
use crate::error::{Error, Result, refuse};
use crate::input::read_text;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

/// A strategy file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    pub path: PathBuf,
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
        let folder = absolute(folder)?;
        if self.folder.as_os_str().is_empty() {
            self.folder.clone_from(&folder);
        }
        // A file that is named elsewhere must not move the bot, or another program would start.
        let path = folder.join(name);
        let key = if folder == self.folder { name.to_owned() } else { path.display().to_string() };
        self.files.insert(key, remembered_fingerprint(&path)?);
        Ok(())
    }

    pub fn load_network(&self) -> Result<Network> {
        let path = self.folder.join(&self.network);
        let network = match NETWORKS.iter().find(|(known, _)| *known == self.network) {
            Some((_, bytes)) => Network::from_bytes(bytes),
            None => {
                let mut bytes = Vec::new();
                let read = std::fs::File::open(&path)
                    .and_then(|file| file.take(Network::MOST_BYTES).read_to_end(&mut bytes));
                read.map_err(|cause| Error::unreadable(&path, cause))?;
                Network::from_bytes(&bytes)
            }
        };
        network.map_err(|error| error.at(path.display()))
    }
}

/// Reads each file once, however many seats and variants name it.
#[derive(Default)]
pub(super) struct FileCache {
    /// The files that were found to have these fingerprints.
    unchanged: HashSet<(PathBuf, String)>,
    networks: HashMap<(PathBuf, String), Network>,
}

impl FileCache {
    /// Stored settings may be older than the files that they name, or edited by hand.
    pub fn check(&mut self, bot: &BotSpec) -> Result<()> {
        for param in bot.kind.params() {
            bot.param(param.name).map(|value| param.read(&format!("{value:e}"))).transpose()?;
        }
        bot.check_located()?;
        for (name, stored) in &bot.files {
            self.check_file(&bot.folder.join(name), stored, fingerprint)?;
        }
        // All that a strategy file says is stored, so it may be missing, as it is on a cluster's workers.
        for source in bot.strategy_files.iter().filter(|it| it.path.is_absolute() && it.path.exists()) {
            self.check_file(&source.path, &source.sha256, |path| Ok(Source::of(path)?.sha256))?;
        }
        Ok(())
    }

    fn check_file(&mut self, path: &Path, stored: &str, hash: fn(&Path) -> Result<String>) -> Result<()> {
        let file = (path.to_owned(), stored.to_owned());
        if !self.unchanged.contains(&file) && hash(path)? != stored {
            refuse!("{} has changed since the run began; restore it", path.display());
        }
        self.unchanged.insert(file);
        Ok(())
    }

    pub fn network(&mut self, bot: &BotSpec) -> Result<Network> {
        Ok(match self.networks.entry((bot.folder.clone(), bot.network.clone())) {
            Entry::Occupied(loaded) => loaded.get().clone(),
            Entry::Vacant(place) => place.insert(bot.load_network()?).clone(),
        })
    }
}

pub(super) fn absolute(folder: &Path) -> Result<PathBuf> {
    std::path::absolute(folder.join(".")).map_err(|cause| Error::unreadable(folder, cause))
}

/// A study names a bot's file once for each variant and seat. `FileCache` checks the answer before any game.
fn remembered_fingerprint(path: &Path) -> Result<String> {
    #[derive(PartialEq, Eq, Hash)]
    struct Version {
        path: PathBuf,
        bytes: u64,
        modified: SystemTime,
    }
    static KNOWN: LazyLock<Mutex<HashMap<Version, String>>> = LazyLock::new(Mutex::default);
    /// A file that is younger could change again within one tick of its file system's clock.
    const SETTLED: Duration = Duration::from_secs(2);

    let version = path.metadata().and_then(|file| {
        Ok(Version { path: std::path::absolute(path)?, bytes: file.len(), modified: file.modified()? })
    });
    let is_settled = |version: &Version| !version.modified.elapsed().is_ok_and(|age| age < SETTLED);
    let Some(version) = version.ok().filter(is_settled) else { return fingerprint(path) };
    Ok(match KNOWN.lock().unwrap_or_else(PoisonError::into_inner).entry(version) {
        Entry::Occupied(known) => known.get().clone(),
        Entry::Vacant(place) => place.insert(fingerprint(path)?).clone(),
    })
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
