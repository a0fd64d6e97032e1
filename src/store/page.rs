//! The settings that `report.html` holds, so that the page alone repeats its study.
//!
//! Pages are passed along, so one may neither start a program nor have a file read.

use super::manifest::damaged;
use super::{Manifest, Spec};
use crate::bots::{BotSpec, Kind};
use crate::error::{Error, Result, refuse};
use crate::input::{command_without_folders, decoded, limits, quoted};
use crate::sim::PLAY_VERSION;
use serde_json::Value as Json;
use std::io::Read;
use std::path::Path;

const START: &str = r#"<template id="unolab-run">"#;
const END: &str = "</template>";

impl<S: Spec> Manifest<S> {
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
        serde_json::to_string(&self.for_page()).map(escaped).map_err(|cause| Error::new(cause.to_string()))
    }

    /// For one that was read from the page at `path`.
    pub(super) fn of_page(self, path: &Path) -> Result<Self> {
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

fn escaped(json: String) -> String {
    // With these escapes, no name can end the element, and no browser or mailer changes the text.
    let mut text = String::from(START);
    for letter in json.chars() {
        match letter {
            '<' | '>' | '&' | '\u{7f}'.. => {
                letter.encode_utf16(&mut [0; 2]).iter().for_each(|unit| text += &format!("\\u{unit:04x}"))
            }
            plain => text.push(plain),
        }
    }
    text + END
}

pub(crate) fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ["html", "htm"].iter().any(|it| ending.eq_ignore_ascii_case(it)))
}

pub(super) fn page_json(path: &Path) -> Result<Json> {
    let mut bytes = Vec::new();
    let read = decoded(path)?.take(limits::PAGE_BYTES).read_to_end(&mut bytes);
    read.map_err(|cause| Error::unreadable(path, cause))?;
    let (page, name) = (String::from_utf8_lossy(&bytes), path.display());
    let Some((_, rest)) = page.split_once(START) else {
        refuse!(
            "{name} holds no settings: it is no report, or one of an early version. \
             `unolab report DIR` draws a results folder's report again, with them"
        );
    };
    let text = rest.split_once(END).map_or(rest, |(text, _)| text);
    serde_json::from_str(text).map_err(|cause| damaged(path, cause))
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
