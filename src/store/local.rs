//! The paths that stored work needs to go on. Results are passed along, so these stay in the user's own data
//! folder, and results hold only their keys.

use super::{Draft, Fingerprint};
use crate::bots::BotSpec;
use etcetera::BaseStrategy;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

fn entry(key: &str) -> Option<PathBuf> {
    let folder = etcetera::choose_base_strategy().ok()?.data_dir().join("unolab/paths");
    // A key can come from anyone's file, so it is no part of the path.
    Some(folder.join(format!("{}.json", Fingerprint::of(key.as_bytes()))))
}

/// Where this fails, the user is asked to name the files again.
pub(super) fn remember(key: &str, value: &impl Serialize) -> Option<()> {
    let path = entry(key)?;
    fs::create_dir_all(path.parent()?).ok()?;
    Draft::new(&path, &serde_json::to_vec(value).ok()?, false).ok()?.put_in_place().ok()
}

pub(super) fn recall<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_slice(&fs::read(entry(key)?).ok()?).ok()
}

pub(crate) fn hide_folders<'a>(bots: impl IntoIterator<Item = &'a mut BotSpec>) {
    let mut remembered = HashSet::new();
    for bot in bots {
        let Some(location) = bot.take_location() else { continue };
        let key = Fingerprint::of(&serde_json::to_vec(&location).unwrap_or_default()).to_string();
        if remembered.insert(key.clone()) {
            remember(&key, &location);
        }
        bot.location = Some(key);
    }
}

/// On another machine, or after a move, a bot's files are looked for around `stored` and in the working folder.
pub(crate) fn restore_folders<'a>(bots: impl IntoIterator<Item = &'a mut BotSpec>, stored: &Path) {
    let (stored, here) =
        (std::path::absolute(stored).unwrap_or_default(), std::env::current_dir().unwrap_or_default());
    let mut nearby = vec![here.clone(), here.join("strategies")];
    nearby.extend(stored.ancestors().skip(1).take(2).map(Path::to_owned));
    for bot in bots {
        if let Some(location) = bot.location.take().and_then(|key| recall(&key)) {
            bot.set_location(location);
        }
        if !bot.folder.is_dir() {
            bot.look_in(&nearby);
        }
    }
}
