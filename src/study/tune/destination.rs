//! Where `tune` writes, and whether it may replace what is there.

use super::training::Training;
use crate::bots::BotSpec;
use crate::bots::network::Network;
use crate::bots::network::general::Weights;
use crate::error::{Result, refuse};
use crate::input::{path_word, quoted};
use crate::store::{Draft, Fingerprint, Lock, Opening, Scaffold, read_if_there, remove_if_there, set_aside};
use crate::study::Study;
use std::path::PathBuf;

const SIGNATURE: &str = "# Written by `unolab tune";
/// Begins the line that holds the fingerprint of all other lines.
const SEAL: &str = "# Fingerprint: ";
const NETWORK_SEAL: &str = "# Fingerprint of the network: ";

pub(super) struct Destination {
    strategy: PathBuf,
    has_network: bool,
    opening: Opening,
    /// Before the scaffold, which takes away only folders that are empty.
    _lock: Lock,
    _scaffold: Scaffold,
}

/// A trained network that has not yet taken the old one's place.
pub(super) struct NetworkDraft {
    pub draft: Draft,
    fingerprint: Fingerprint,
}

impl Destination {
    pub fn prepare(study: &Study, has_network: bool) -> Result<Self> {
        let mut _scaffold = Scaffold::default();
        let mut strategy =
            study.out.clone().map_or_else(|| _scaffold.new_results_folder("tune", "--out"), Ok)?;
        if !strategy.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
            strategy.push("tuned.toml");
        }
        // The three files share their stem, whatever the letter case of `.toml`.
        let _lock = Lock::of_file(&strategy.with_extension("toml"))?;
        let destination = Self { strategy, has_network, opening: study.opening, _lock, _scaffold };
        destination.unproven_files().map(|_| destination)
    }

    /// Those that it writes in the end.
    fn files(&self) -> Vec<PathBuf> {
        [self.strategy.clone()].into_iter().chain(self.has_network.then(|| self.network_path())).collect()
    }

    /// The file of this bot that the result would replace.
    fn file_of(&self, bot: &BotSpec) -> Option<PathBuf> {
        let sources = bot.strategy_files.iter().map(|source| source.path.clone());
        let read: Vec<PathBuf> = sources.chain(bot.files.keys().map(|name| bot.folder.join(name))).collect();
        let is_read =
            |file: &PathBuf| read.iter().any(|it| same_file::is_same_file(it, file).unwrap_or(false));
        self.files().into_iter().find(is_read)
    }

    /// Nothing shows that the result will be better than an opponent.
    pub fn check_spares<'a>(
        &self,
        mut opponents: impl Iterator<Item = &'a BotSpec>,
        start: Option<&BotSpec>,
    ) -> Result<()> {
        let is_start = start.is_some_and(|start| self.file_of(start).is_some());
        match opponents.find_map(|bot| Some((bot, self.file_of(bot)?))).filter(|_| !is_start) {
            Some((bot, file)) => refuse!(
                "{} is the opponent {}, which the result would replace; choose another --out",
                file.display(),
                quoted(&bot.label)
            ),
            None => Ok(()),
        }
    }

    /// Refuses a file in the way that is not `tune`'s. Returns those that are, but have no fingerprint.
    fn unproven_files(&self) -> Result<Vec<PathBuf>> {
        let strategy =
            String::from_utf8_lossy(&read_if_there(&self.strategy)?.unwrap_or_default()).into_owned();
        let seal = |start: &str| strategy.lines().find_map(|line| line.strip_prefix(start));
        let mut unproven = Vec::new();
        for path in self.files() {
            let Some(bytes) = read_if_there(&path)?.filter(|bytes| !bytes.is_empty()) else { continue };
            let (seal, is_of_its_kind, sealed) = if path == self.strategy {
                let sealed: String =
                    strategy.split_inclusive('\n').filter(|it| !it.starts_with(SEAL)).collect();
                (seal(SEAL), strategy.starts_with(SIGNATURE), sealed.into_bytes())
            } else {
                (seal(NETWORK_SEAL), Network::from_bytes(&bytes).is_ok(), bytes)
            };
            let name = path.display();
            if !is_of_its_kind || seal.is_some_and(|seal| seal != Fingerprint::of(&sealed).to_string()) {
                refuse!(
                    "{name} exists and unolab did not write it as it is; move it, or choose another path"
                );
            } else if self.opening == Opening::Refuse {
                refuse!("{name} exists; choose another path, or replace it with --force");
            }
            unproven.extend(seal.is_none().then_some(path));
        }
        Ok(unproven)
    }

    fn network_path(&self) -> PathBuf {
        self.strategy.with_extension("network")
    }

    fn checkpoint_path(&self) -> PathBuf {
        self.strategy.with_extension("training")
    }

    /// The checkpoint, if there is one. Any other file in its place is refused.
    fn checkpoint(&self) -> Result<Option<Training>> {
        let path = self.checkpoint_path();
        let training = read_if_there(&path)?.map(|bytes| Training::from_bytes(&bytes, &path)).transpose();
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
        format!("Go on with: unolab tune --resume --out {}", path_word(&self.strategy))
    }

    pub fn save(&mut self, training: &Training) -> Result<()> {
        self.checkpoint()?;
        Draft::new(&self.checkpoint_path(), &training.to_bytes()?, true)?.put_in_place()
    }

    pub fn draft_network(&self, weights: &Weights) -> Result<NetworkDraft> {
        let bytes = weights.to_bytes();
        Ok(NetworkDraft {
            draft: Draft::new(&self.network_path(), &bytes, true)?,
            fingerprint: Fingerprint::of(&bytes),
        })
    }

    /// `comments` and `settings` are the two parts of the strategy file. The result takes the place of the bot that
    /// it started from only if it `is_better`, and otherwise a free name beside it.
    pub fn write(
        mut self,
        comments: &str,
        settings: &str,
        network: Option<NetworkDraft>,
        (start, is_better): (&BotSpec, bool),
    ) -> Result<Written> {
        let (checkpoint, asked) = (self.checkpoint_path(), self.strategy.clone());
        let has_checkpoint = self.has_network && matches!(self.checkpoint(), Ok(Some(_)));
        let spares_start = !is_better && self.file_of(start).is_some();
        // Tuning takes long enough for someone to have edited the files.
        let unproven = if spares_start { None } else { self.unproven_files().ok() };
        let (stem, mut number) = (asked.file_stem().unwrap_or_default().display(), 1);
        while unproven.is_none() && self.files().iter().any(|file| file.symlink_metadata().is_ok()) {
            number += 1;
            self.strategy = asked.with_file_name(format!("{stem}-{number}.toml"));
        }
        let (mut comments, mut settings) = (comments.to_owned(), settings.to_owned());
        if let Some(network) = &network {
            let name = self.network_path().file_name().unwrap_or_default().display().to_string();
            comments += &format!("{NETWORK_SEAL}{}\n", network.fingerprint);
            settings += &format!("network = {}\n", toml::Value::from(name));
        }
        let seal = Fingerprint::of(format!("{comments}{settings}").as_bytes());
        let strategy =
            Draft::new(&self.strategy, format!("{comments}{SEAL}{seal}\n{settings}").as_bytes(), true)?;
        let set_aside = unproven.iter().flatten().map(|path| set_aside(path)).collect::<Result<_>>()?;
        if let Some(mut network) = network {
            // So that even a crash cannot leave the old strategy file beside the new network.
            remove_if_there(&self.strategy)?;
            network.draft.target = self.network_path();
            network.draft.put_in_place()?;
        }
        strategy.put_in_place()?;
        if has_checkpoint {
            remove_if_there(&checkpoint)?;
        }
        Ok(Written { spared: (self.strategy != asked).then_some(asked), path: self.strategy, set_aside })
    }
}

/// Where the result went.
pub(crate) struct Written {
    pub path: PathBuf,
    /// The file that was asked for, if that was left as it was.
    pub spared: Option<PathBuf>,
    /// Where the files went that no fingerprint vouched for.
    pub set_aside: Vec<PathBuf>,
}
