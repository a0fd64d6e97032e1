//! The store's JSON: reading it from a file or a page, and telling equal settings.

use super::Fingerprint;
use super::page::{is_page, page_text};
use crate::error::{Error, Result, refuse};
use crate::input::decoded;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::io::Read;
use std::path::Path;

/// The version of `run.json` and `tallies.json`. `migration` reads the older ones.
pub(super) const FORMAT: u64 = 2;

/// Turns each variant's table of declared ranks into a list, since the order of its keys is that of the deck.
pub(super) fn list_ranks(settings: &mut Json) {
    for variant in settings.get_mut("variants").and_then(Json::as_array_mut).into_iter().flatten() {
        if let Some(ranks) = variant.pointer_mut("/rules/ranks")
            && let Json::Object(declared) = ranks.take()
        {
            *ranks = declared.into_iter().map(|(name, rank)| json!({"name": name, "rank": rank})).collect();
        }
    }
}

/// The order of keys and the spelling of numbers do not count, since other programs change them.
pub(super) fn settings_fingerprint(manifest: &Json) -> Fingerprint {
    let (settings, shard) = (&manifest["settings"], &manifest["shard"]);
    let text = format!("{} {}{}", settings["seed"], spelled(shard, &[]), spelled(settings, &[]));
    Fingerprint::of(text.as_bytes())
}

/// One spelling for equal values, without the keys that are `left_out`.
pub(super) fn spelled(json: &Json, left_out: &[&str]) -> String {
    let text = match json {
        Json::Object(fields) => {
            let mut keys: Vec<&String> =
                fields.keys().filter(|key| !left_out.contains(&key.as_str())).collect();
            keys.sort();
            keys.into_iter().map(|key| key.clone() + &spelled(&fields[key], left_out)).collect()
        }
        Json::Array(items) => items.iter().map(|item| spelled(item, left_out)).collect(),
        Json::Number(number) => (number.as_f64().unwrap_or(0.0) + 0.0).to_string(),
        other => other.to_string(),
    };
    text + ";"
}

pub(super) fn stored_json(path: &Path) -> Result<Json> {
    if is_page(path) {
        return serde_json::from_str(&page_text(path)?).map_err(|cause| damaged(path, cause));
    }
    serde_json::from_slice(&read_versioned(path)?.1).map_err(|cause| damaged(path, cause))
}

/// The format and the text of a JSON file that this version can read.
pub(super) fn read_versioned(path: &Path) -> Result<(u64, Vec<u8>)> {
    #[derive(Deserialize)]
    struct Heading {
        format: u64,
    }
    // This pass keeps nothing, so a large file of another kind costs no memory.
    let Heading { format } = serde_json::from_reader(decoded(path)?).map_err(|cause| damaged(path, cause))?;
    check_format(format, path)?;
    let mut bytes = Vec::new();
    decoded(path)?.read_to_end(&mut bytes).map_err(|cause| Error::unreadable(path, cause))?;
    Ok((format, bytes))
}

pub(super) fn check_format(format: u64, path: &Path) -> Result<()> {
    if format > FORMAT {
        refuse!(
            "{} has format {format}, but this version reads up to {FORMAT}; upgrade unolab",
            path.display()
        );
    }
    Ok(())
}

pub(super) fn damaged(path: &Path, cause: serde_json::Error) -> Error {
    Error::input(format!("{} is damaged, or not from unolab: {cause}", path.display()))
}
