//! The settings that `report.html` holds, so that the page alone repeats its study.
//!
//! Pages are passed along, so one may neither start a program nor have a file read.

use super::json::{check_format, damaged};
use super::{Manifest, Run};
use crate::bots::{BotSpec, Kind};
use crate::error::{Error, Result, refuse};
use crate::input::{decoded, limits, quoted};
use crate::sim::{PLAY_VERSION, Shard};
use serde_json::Value as Json;
use std::io::Read;
use std::path::{Path, PathBuf};

const START: &str = r#"<template id="unolab-run">"#;
const END: &str = "</template>";

/// The element that holds the run's manifest, without the paths of this machine.
pub(crate) fn embedded_manifest(run: &Run) -> Result<String> {
    let Manifest { question, command_line, games_done, complete, shard, version, play_version, .. } =
        run.manifest.clone();
    let fresh = Manifest::new(run.manifest.settings.clone(), run.manifest.games);
    let mut manifest =
        Manifest { question, command_line, games_done, complete, shard, version, play_version, ..fresh };
    manifest.settings.bots_mut().for_each(strip_paths);
    embedded_json(serde_json::to_value(&manifest))
}

pub(crate) fn strip_paths(bot: &mut BotSpec) {
    // All that a strategy file says is among the settings.
    (bot.strategy_files, bot.folder, bot.command) = Default::default();
    let file_name = |path: &str| Path::new(path).file_name().unwrap_or_default().display().to_string();
    bot.files = bot.files.iter().map(|(path, hash)| (file_name(path), hash.clone())).collect();
    bot.network = file_name(&bot.network);
}

pub(super) fn embedded_json(json: serde_json::Result<Json>) -> Result<String> {
    let json = json.map_err(|cause| Error::new(cause.to_string()))?;
    // With these escapes, no name can end the element, and no browser or mailer changes the text.
    let mut text = String::from(START);
    for letter in json.to_string().chars() {
        match letter {
            '<' | '>' | '&' | '\u{7f}'.. => {
                letter.encode_utf16(&mut [0; 2]).iter().for_each(|unit| text += &format!("\\u{unit:04x}"))
            }
            plain => text.push(plain),
        }
    }
    Ok(text + END)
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
    let json: Json = serde_json::from_str(text).map_err(|cause| damaged(path, cause))?;
    check_format(json["format"].as_u64().unwrap_or(0), path)?;
    Ok(json)
}

/// The run that a page tells of: if that was partial, only as far as it came.
pub(crate) fn read_page(path: &Path) -> Result<Manifest> {
    let (mut manifest, _) = Manifest::of_json(page_json(path)?, path)?;
    if let Some(reason) = manifest.why_no_page_repeats_it() {
        refuse!("{} cannot be played again from the page alone: {reason}", path.display());
    }
    manifest
        .settings
        .bots_mut()
        .for_each(|bot| (bot.strategy_files, bot.folder) = (Vec::new(), PathBuf::new()));
    let (per_deal, Shard { index, count }) = (manifest.settings.games_per_deal(), manifest.shard);
    if let Some(last) = (manifest.games_done / per_deal).checked_sub(1).filter(|_| !manifest.complete) {
        let deals = last.saturating_mul(count).saturating_add(index);
        manifest.games = manifest.games.min(deals.saturating_mul(per_deal));
    }
    Ok(manifest)
}

impl Manifest {
    pub fn why_no_page_repeats_it(&self) -> Option<String> {
        why_no_page_repeats(&self.settings.bots().collect::<Vec<_>>(), &self.version, self.play_version)
    }
}

/// The versions are those that played the study.
pub(super) fn why_no_page_repeats(bots: &[&BotSpec], version: &str, play_version: u32) -> Option<String> {
    let of_bot = |bot: &BotSpec| {
        let (name, instead) = (quoted(&bot.label), "Use the run.json of its results folder instead");
        if bot.kind == Kind::External {
            return Some(format!("the bot {name} is a program, and a page may not start one. {instead}"));
        }
        let file = bot.files.keys().next().or((!has_shipped_network(bot)).then_some(&bot.network))?;
        Some(format!(
            "the bot {name} needs the file {}, which the page does not hold. {instead}",
            quoted(file)
        ))
    };
    let other_games = (play_version != PLAY_VERSION)
        .then(|| format!("unolab {} made it, whose seeds give other games", quoted(version)));
    bots.iter().copied().find_map(of_bot).or(other_games)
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
