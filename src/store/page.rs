//! The element of `report.html` that holds its settings, so that the page alone repeats its study.

use super::{Manifest, Spec};
use crate::bots::BotSpec;
use crate::bots::registry::BotKind;
use crate::error::{Error, Result, refuse};
use crate::input::quoted;
use crate::sim::PLAY_VERSION;
use std::path::Path;

const START: &str = r#"<template id="unolab-run">"#;
const END: &str = "</template>";

pub(super) fn settings_in<'a>(page: &'a str, path: &Path) -> Result<&'a str> {
    let Some((_, rest)) = page.split_once(START) else {
        refuse!(
            "{} holds no settings: it is no report, or one of an early version. \
             `unolab report DIR` draws a results folder's report again, with them",
            path.display()
        );
    };
    Ok(rest.split_once(END).map_or(rest, |(text, _)| text))
}

impl<S: Spec> Manifest<S> {
    /// With nothing of its folder, or of where its bots came from.
    pub fn for_page(&self) -> Self {
        let mut page = self.clone();
        (page.record, page.files, page.fingerprints, page.additions) = Default::default();
        for bot in page.settings.bots_mut() {
            bot.take_location();
            // All that a strategy file says is among the settings.
            (bot.strategy_files, bot.command, bot.location) = Default::default();
        }
        page
    }

    /// The element that holds it on a page.
    pub fn embedded(&self) -> Result<String> {
        let json = serde_json::to_string(&self.for_page()).map_err(|cause| Error::new(cause.to_string()))?;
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
        Ok(text + END)
    }

    pub fn why_no_page_repeats_it(&self) -> Option<String> {
        let of_bot = |bot: &mut BotSpec| {
            bot.take_location();
            let (name, instead) = (quoted(&bot.label), "Use the run.json of its results folder instead");
            if bot.kind == BotKind::External {
                return Some(format!("the bot {name} is a program, and a page may not start one. {instead}"));
            }
            if bot.kind == BotKind::Function {
                return Some(format!(
                    "the bot {name} is a Python function, which the page does not hold. Repeat the call in Python that names its `Bot`"
                ));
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
