//! Where `tune` writes, and whether it may replace what is there.

use super::training::Training;
use crate::bots::Kind;
use crate::bots::network::Network;
use crate::bots::network::general::Weights;
use crate::error::{Error, Result, refuse};
use crate::store::{Draft, Fingerprint, Opening, Scaffold, read_if_there, remove_if_there};
use crate::study::Study;
use std::path::{Path, PathBuf};

const SIGNATURE: &str = "# Written by `unolab tune";
/// Begins the line that holds the fingerprint of all other lines.
const SEAL: &str = "# Fingerprint: ";
const NETWORK_SEAL: &str = "# Fingerprint of the network: ";

pub(super) struct Destination {
    pub strategy: PathBuf,
    network: Option<PathBuf>,
    opening: Opening,
    scaffold: Scaffold,
}

/// A trained network that has not yet taken the old one's place.
pub(super) struct NetworkDraft {
    pub draft: Draft,
    fingerprint: Fingerprint,
}

impl Destination {
    pub fn prepare(study: &Study, has_network: bool) -> Result<Self> {
        let mut scaffold = Scaffold::default();
        let strategy = match &study.out {
            Some(file)
                if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) =>
            {
                file.clone()
            }
            Some(folder) => folder.join("tuned.toml"),
            None => scaffold.new_results_folder("tune")?.join("tuned.toml"),
        };
        let folder = strategy.parent().unwrap_or(Path::new(""));
        scaffold.make_folder(folder).map_err(|cause| Error::unwritable(&strategy, cause))?;
        let network = has_network.then(|| strategy.with_extension("network"));
        let destination = Self { strategy, network, opening: study.opening, scaffold };
        destination.check()?;
        // Better to learn now than after the tuning that nothing can be written.
        Draft::new(&destination.strategy, b"", false)?;
        Ok(destination)
    }

    fn check(&self) -> Result<()> {
        let strategy =
            self.replaceable(&self.strategy, |bytes| str::from_utf8(bytes).is_ok_and(is_unedited))?;
        let strategy = String::from_utf8_lossy(&strategy);
        let sealed = strategy.lines().find_map(|line| line.strip_prefix(NETWORK_SEAL));
        let is_own = |bytes: &[u8]| {
            Network::from_bytes(bytes).is_ok()
                && sealed.is_none_or(|it| it == Fingerprint::of(bytes).to_string())
        };
        self.network.iter().try_for_each(|path| self.replaceable(path, is_own).map(drop))
    }

    /// Returns what the file holds, if it may go.
    fn replaceable(&self, path: &Path, is_own: impl Fn(&[u8]) -> bool) -> Result<Vec<u8>> {
        let bytes = read_if_there(path)?.unwrap_or_default();
        if !bytes.is_empty() && !is_own(&bytes) {
            refuse!(
                "{} exists and unolab did not write it as it is; move it, or choose another path",
                path.display()
            );
        }
        if !bytes.is_empty() && self.opening == Opening::Refuse {
            refuse!("{} exists; choose another path, or replace it with --force", path.display());
        }
        Ok(bytes)
    }

    pub fn network_path(&self) -> PathBuf {
        self.strategy.with_extension("network")
    }

    fn checkpoint_path(&self) -> PathBuf {
        self.strategy.with_extension("training")
    }

    /// The checkpoint, if there is one. Any other file in its place is refused.
    fn checkpoint(&self) -> Result<Option<Training>> {
        let path = self.checkpoint_path();
        let training = read_if_there(&path)?.map(|bytes| Training::from_bytes(&bytes)).transpose();
        training.map_err(|error| error.at(path.display()).advise("Move it, or choose another path."))
    }

    /// The training to go on with, under `--resume`. If there is none, a command that `names_one` may begin it,
    /// so that one line serves a job that is queued again.
    pub fn interrupted_training(&self, names_one: bool) -> Result<Option<Training>> {
        let path = self.checkpoint_path();
        match (self.checkpoint()?, self.opening) {
            (Some(_), Opening::Refuse) => refuse!(
                "{} holds an interrupted training; go on with --resume, or replace it with --force",
                path.display()
            ),
            (None, Opening::Resume) if self.strategy.exists() || self.network_path().exists() => refuse!(
                "there is nothing to resume: the training of {} has ended; to train it further, use --start",
                self.network_path().display()
            ),
            (None, Opening::Resume) if !names_one => refuse!(
                "there is nothing to resume: {} does not exist; check --out, or give the whole command",
                path.display()
            ),
            (training, opening) => Ok(training.filter(|_| opening == Opening::Resume)),
        }
    }

    pub fn resuming_advice(&self) -> String {
        let path = self.strategy.to_string_lossy();
        format!("Go on with: unolab tune --resume --out {}", shlex::try_quote(&path).unwrap_or(path.clone()))
    }

    pub fn save(&mut self, training: &Training) -> Result<()> {
        self.checkpoint()?;
        Draft::new(&self.checkpoint_path(), &training.to_bytes()?, true)?.put_in_place()?;
        self.scaffold.keep();
        Ok(())
    }

    pub fn draft_network(&self, weights: &Weights) -> Result<NetworkDraft> {
        let bytes = weights.to_bytes();
        Ok(NetworkDraft {
            draft: Draft::new(&self.network_path(), &bytes, true)?,
            fingerprint: Fingerprint::of(&bytes),
        })
    }

    /// `comments` and `settings` are the two parts of the strategy file.
    pub fn write(mut self, comments: &str, settings: &str, network: Option<NetworkDraft>) -> Result<()> {
        // Tuning takes long enough for someone to have edited the files.
        self.check()?;
        let network_seal =
            network.as_ref().map_or(String::new(), |it| format!("{NETWORK_SEAL}{}\n", it.fingerprint));
        let seal = Fingerprint::of(format!("{comments}{network_seal}{settings}").as_bytes());
        let text = format!("{comments}{network_seal}{SEAL}{seal}\n{settings}");
        let strategy = Draft::new(&self.strategy, text.as_bytes(), true)?;
        self.scaffold.keep();
        if let Some(network) = network {
            // So that even a crash cannot leave the old strategy file beside the new network.
            remove_if_there(&self.strategy)?;
            network.draft.put_in_place()?;
        }
        strategy.put_in_place()?;
        if self.network.is_some() && matches!(self.checkpoint(), Ok(Some(_))) {
            remove_if_there(&self.checkpoint_path())?;
        }
        Ok(())
    }
}

fn is_unedited(text: &str) -> bool {
    let (seals, rest): (Vec<_>, Vec<_>) = text.split_inclusive('\n').partition(|line| line.starts_with(SEAL));
    text.starts_with(SIGNATURE)
        && match seals[..] {
            [] => has_early_layout(text),
            [seal] => seal == format!("{SEAL}{}\n", Fingerprint::of(rest.concat().as_bytes())),
            _ => false,
        }
}

/// An early file has no fingerprint, but any other comment, key or spacing shows an edit.
fn has_early_layout(text: &str) -> bool {
    let is_result = |line: &&str| line.starts_with("# ") && line.ends_with("% after.");
    let is_setting = |line: &str| match line.split_once(" = ") {
        Some(("bot" | "never" | "network", value)) => value.starts_with('"') && value.ends_with('"'),
        Some((key, value)) => {
            Kind::Greedy.params().any(|param| param.name == key)
                && value.parse::<f64>().is_ok_and(|number| format!("{number:?}") == value)
        }
        None => false,
    };
    let mut lines = text.lines().skip(1).skip_while(is_result);
    lines.next() == Some("format = 1") && lines.all(is_setting)
}
