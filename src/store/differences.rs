//! Whether two studies play the same games, and where they differ.

use super::fingerprint::list_ranks;
use super::{Manifest, Spec};
use crate::input::{counted, quoted};
use serde_json::Value as Json;

const MOST_DIFFERENCES: usize = 12;

impl<S: Spec> Manifest<S> {
    /// What keeps the games of `self` from being added to those of `stored`: the first few, a line for each.
    pub fn differences_from(&self, stored: &Self) -> Vec<String> {
        let mut lines = Vec::new();
        compare("", &stored.identity(), &self.identity(), &mut lines);
        lines.truncate(MOST_DIFFERENCES);
        lines
    }

    /// All that its games depend on.
    fn identity(&self) -> Json {
        let mut settings = self.settings.clone();
        settings.clear_incidentals();
        for bot in settings.bots_mut() {
            // Where its files lie, and what a strategy file is called, changes no game.
            bot.take_location();
            bot.location = None;
            // Nor does a parameter that came after the study began.
            bot.kind.params().for_each(|it| _ = bot.params.entry(it.name.into()).or_insert(it.default));
            bot.strategy_files.iter_mut().for_each(|source| source.path.clear());
        }
        let mut json = serde_json::to_value(settings).unwrap_or_default();
        list_ranks(&mut json);
        json["play_version (the program's way of playing a seed)"] = self.play_version.into();
        json
    }
}

fn compare(path: &str, old: &Json, new: &Json, lines: &mut Vec<String>) {
    match (old, new) {
        (Json::Object(old_fields), Json::Object(new_fields)) => {
            let added = new_fields.keys().filter(|key| !old_fields.contains_key(*key));
            for key in old_fields.keys().chain(added) {
                let inner = format!("{path}{}{key}", if path.is_empty() { "" } else { "." });
                compare(&inner, &old[key], &new[key], lines);
            }
        }
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                let earlier = lines.len();
                compare(&format!("{path}[{index}]"), old, new, lines);
                if let Some(label) = old["label"].as_str().filter(|_| old.get("kind").is_some()) {
                    lines[earlier..]
                        .iter_mut()
                        .for_each(|line| *line += &format!(" (the bot {})", quoted(label)));
                }
            }
        }
        (Json::Array(old), Json::Array(new)) => {
            lines.push(format!("  {path}: had {}, now {}", counted(old.len() as u64, "item"), new.len()))
        }
        _ if old == new => {}
        _ if path.contains("].files.") || path.ends_with("].sha256") => {
            lines.push(format!("  {path}: the file's content has changed"))
        }
        _ => lines.push(format!(
            "  {path}: was {}, now {}",
            quoted(&old.to_string()),
            quoted(&new.to_string())
        )),
    }
}
