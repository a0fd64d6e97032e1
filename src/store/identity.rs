//! Whether stored settings are the same as others, and where they differ.

use super::Fingerprint;
use crate::input::{counted, quoted};
use crate::sim::Shard;
use serde_json::Value as Json;

/// Where files lie and whether a fault ends the run change no finished game, and `changes` and `base` only
/// restate other settings.
const INCIDENTAL_KEYS: [&str; 5] = ["folder", "path", "on_fault", "changes", "base"];
const MOST_DIFFERENCES: usize = 12;

/// The first few, a line for each.
pub(super) fn differences(old: &Json, new: &Json) -> Vec<String> {
    let mut lines = Vec::new();
    compare("", old, new, &mut lines);
    lines.truncate(MOST_DIFFERENCES);
    lines
}

/// Turns each table of declared ranks into a list, since the order of its keys is that of the deck.
pub(super) fn list_ranks(settings: &mut Json) {
    for variant in settings.get_mut("variants").and_then(Json::as_array_mut).into_iter().flatten() {
        if let Some(ranks) = variant.pointer_mut("/rules/ranks")
            && let Json::Object(declared) = ranks.take()
        {
            *ranks = declared
                .into_iter()
                .map(|(name, rank)| serde_json::json!({"name": name, "rank": rank}))
                .collect();
        }
    }
}

fn compare(path: &str, old: &Json, new: &Json, lines: &mut Vec<String>) {
    match (old, new) {
        (Json::Object(old_fields), Json::Object(new_fields)) => {
            let added = new_fields.keys().filter(|key| !old_fields.contains_key(*key));
            for key in old_fields.keys().chain(added).filter(|key| !INCIDENTAL_KEYS.contains(&key.as_str())) {
                compare(
                    &format!("{path}{}{key}", if path.is_empty() { "" } else { "." }),
                    &old[key],
                    &new[key],
                    lines,
                );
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
        _ if path.contains("files") => lines.push(format!("  {path}: the file's content has changed")),
        _ => lines.push(format!(
            "  {path}: was {}, now {}",
            quoted(&old.to_string()),
            quoted(&new.to_string())
        )),
    }
}

/// The order of keys and the spelling of numbers do not count, since other programs change them.
pub(super) fn identity_of(settings: &Json, shard: Shard) -> Fingerprint {
    fn spell(json: &Json, text: &mut String) {
        match json {
            Json::Object(fields) => {
                // The settings hold all that a strategy file says, so it need not travel with a shard.
                let counts = |key: &str| !INCIDENTAL_KEYS.contains(&key) && key != "strategy_files";
                let mut keys: Vec<&str> =
                    fields.keys().map(String::as_str).filter(|key| counts(key)).collect();
                keys.sort();
                for key in keys {
                    text.push_str(key);
                    spell(&fields[key], text);
                }
            }
            Json::Array(items) => items.iter().for_each(|item| spell(item, text)),
            Json::Number(number) => text.push_str(&(number.as_f64().unwrap_or(0.0) + 0.0).to_string()),
            other => text.push_str(&other.to_string()),
        }
        text.push(';');
    }
    let mut text = format!("{} {}/{} ", settings["seed"], shard.index, shard.count);
    let mut settings = settings.clone();
    list_ranks(&mut settings);
    spell(&settings, &mut text);
    Fingerprint::of(text.as_bytes())
}
