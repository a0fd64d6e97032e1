//! Makes a bot from its spec, with the files and logs that the bots of one run share.

use super::kinds::{BotKind, Make};
use crate::bots::external::{Log, Program};
use crate::bots::files::{fingerprint, text_fingerprint};
use crate::bots::network::Network;
use crate::bots::shipped::NETWORKS;
use crate::bots::{BotSpec, Controller, Never};
use crate::error::{Result, refuse};
use crate::input::shell_word;
use crate::rules::Rules;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Each file is read once, so that a thousand variants cost little more than one.
#[derive(Default)]
pub(crate) struct Supplies {
    /// The files that were found to have these fingerprints.
    unchanged: HashSet<(PathBuf, String)>,
    networks: HashMap<(PathBuf, String), Network>,
    pub logs: Logs,
}

/// They keep nothing until they are given a folder.
#[derive(Default)]
pub(crate) struct Logs {
    folder: Arc<OnceLock<PathBuf>>,
    by_label: HashMap<String, Arc<Log>>,
}

impl Logs {
    pub fn keep_in(&self, folder: &Path) {
        self.folder.get_or_init(|| folder.to_owned());
    }

    pub fn of(&mut self, bot: &BotSpec) -> Arc<Log> {
        let words = bot.command.iter().chain(bot.files.keys());
        let new = || Arc::new(Log::new(self.folder.clone(), &bot.label, &bot.folder, words));
        self.by_label.entry(bot.label.clone()).or_insert_with(new).clone()
    }
}

impl Supplies {
    /// Stored settings may be older than the files that they name, or edited by hand.
    fn check(&mut self, bot: &BotSpec) -> Result<()> {
        for param in bot.kind.params() {
            bot.param(param.name).map(|value| param.read(&format!("{value:e}"))).transpose()?;
        }
        bot.check_located()?;
        for (name, stored) in &bot.files {
            self.check_file(&bot.folder.join(name), stored, fingerprint)?;
        }
        // All that a strategy file says is stored, so it may be missing, as it is on a cluster's workers.
        for source in bot.strategy_files.iter().filter(|it| it.path.is_absolute() && it.path.exists()) {
            self.check_file(&source.path, &source.sha256, text_fingerprint)?;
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
}

impl BotSpec {
    pub fn controller(&self, supplies: &mut Supplies, rules: &Rules) -> Result<Controller> {
        self.check_not_retired()?;
        if self.kind == BotKind::External && !self.may_start {
            let words: Vec<String> = self.command.iter().map(|word| shell_word(word)).collect();
            refuse!(
                "it is a program that you have not named, and would run with your rights:\n  {}\n\
                 If you trust it, name its own strategy file as the bot, or add --allow-programs (allow_programs=True for a study in Python)",
                words.join(" ").replace('\n', "\\n")
            );
        }
        supplies.check(self)?;
        let param = &|name: &str| self.param(name);
        match self.kind.description().make {
            Make::Plain(make) => Ok(make(param, rules)),
            Make::WithNetwork(make) => {
                let network = match supplies.networks.entry((self.folder.clone(), self.network.clone())) {
                    Entry::Occupied(loaded) => loaded.get().clone(),
                    Entry::Vacant(place) => place.insert(self.load_network()?).clone(),
                };
                Ok(make(param, network, Never::from_names(&self.never)?, rules))
            }
            Make::WithProgram(make) => make(
                param,
                Program::find(&self.command, &self.folder, supplies.logs.of(self))?,
                self.encoding,
            ),
            Make::Supplied => match &self.supplied {
                Some(bot) => Ok(Controller::Function(bot.clone())),
                None => refuse!(
                    "it is a Python function, which no file holds. Its results still open, report and merge. \
                     To play more, repeat the call in Python that names its `Bot`, and add resume=True to go on in a folder"
                ),
            },
        }
    }

    pub fn load_network(&self) -> Result<Network> {
        static SHIPPED: [OnceLock<Result<Network>>; NETWORKS.len()] = [const { OnceLock::new() }; _];
        match NETWORKS.iter().zip(&SHIPPED).find(|((known, _), _)| *known == self.network) {
            Some(((_, bytes), loaded)) => loaded.get_or_init(|| Network::from_bytes(bytes)).clone(),
            None => Network::read(&self.folder.join(&self.network)),
        }
    }

    /// An error if its files are missing or changed.
    pub fn has_early_network(&self) -> Result<bool> {
        Supplies::default().check(self)?;
        Ok(self.load_network()?.to_weights().is_err())
    }
}
