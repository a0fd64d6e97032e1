//! Tells whether content is still what was written. It guards against accidents, not against forgery.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

/// XXH3 with 128 bits, as `xxhsum -H2` prints it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, derive_more::Display)]
pub(crate) struct Fingerprint(String);

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        Self(format!("{:032x}", xxh3_128(bytes)))
    }

    /// The order of keys and the spelling of numbers do not count, since other programs change them.
    pub(super) fn of_settings(manifest: &Json) -> Self {
        let (settings, shard) = (&manifest["settings"], &manifest["shard"]);
        Self::of(format!("{} {}{}", settings["seed"], spelled(shard, &[]), spelled(settings, &[])).as_bytes())
    }

    pub(super) fn so_far(hasher: &Xxh3) -> Self {
        Self(format!("{:032x}", hasher.digest128()))
    }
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
