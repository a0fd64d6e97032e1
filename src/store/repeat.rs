//! Repeats a study from its `run.json` or its report.
//!
//! Pages are passed along, so one may neither start a program nor have a file read.

use super::format::stored_json;
use super::local::restore_folders;
use super::page::{element_for, is_page};
use super::{Manifest, Spec};
use crate::bots::{BotSpec, Kind};
use crate::error::{Error, Result, refuse};
use crate::input::{command_without_folders, quoted};
use crate::sim::PLAY_VERSION;
use std::path::Path;

impl<S: Spec> Manifest<S> {
    /// From a `run.json` or a report, with the folders that its bots need to play.
    pub fn read(path: &Path) -> Result<Self> {
        let mut manifest = Self::of_json(stored_json(path)?, path)?;
        if is_page(path) {
            return manifest.of_page(path);
        }
        restore_folders(manifest.settings.bots_mut(), path);
        Ok(manifest)
    }

    /// With nothing of its author's machine or its folder.
    pub fn for_page(&self) -> Self {
        let mut page = self.clone();
        (page.record, page.files, page.fingerprints, page.additions) = Default::default();
        page.command_line = command_without_folders(&self.command_line);
        for bot in page.settings.bots_mut() {
            bot.take_location();
            // All that a strategy file says is among the settings.
            (bot.strategy_files, bot.command, bot.location) = Default::default();
        }
        page
    }

    /// The element that holds it on a page.
    pub fn embedded(&self) -> Result<String> {
        serde_json::to_string(&self.for_page())
            .map(element_for)
            .map_err(|cause| Error::new(cause.to_string()))
    }

    /// For one that was read from the page at `path`.
    fn of_page(self, path: &Path) -> Result<Self> {
        if let Some(reason) = self.why_no_page_repeats_it() {
            refuse!("{} cannot be played again from the page alone: {reason}", path.display());
        }
        Ok(self.for_page())
    }

    pub fn why_no_page_repeats_it(&self) -> Option<String> {
        let of_bot = |bot: &mut BotSpec| {
            bot.take_location();
            let (name, instead) = (quoted(&bot.label), "Use the run.json of its results folder instead");
            if bot.kind == Kind::External {
                return Some(format!("the bot {name} is a program, and a page may not start one. {instead}"));
            }
            let Some(file) = bot.files.keys().next().or((!has_shipped_network(bot)).then_some(&bot.network))
            else {
                return bot.retired.as_ref().map(|reason| format!("bot {name}: {reason}"));
            };
            Some(format!(
                "the bot {name} needs the file {}, which the page does not hold. {instead}",
                quoted(file)
            ))
        };
        let other_games = (self.play_version != PLAY_VERSION)
            .then(|| format!("unolab {} made it, whose seeds give other games", quoted(&self.version)));
        self.settings.clone().bots_mut().into_iter().find_map(of_bot).or(other_games)
    }
}

fn has_shipped_network(bot: &BotSpec) -> bool {
    let mut plain = BotSpec::new(bot.kind);
    let is_bare_name = !bot.network.contains(['/', '\\', '.']);
    !bot.kind.uses_network()
        || is_bare_name
            && plain.change("network", &bot.network, Path::new("")).is_ok()
            && plain.files.is_empty()
            && plain.network == bot.network
}
