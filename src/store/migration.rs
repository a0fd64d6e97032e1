//! Brings `run.json` and `tallies.json` of format 1 to the current one. No other code knows of versions.

mod search;

pub(super) use search::settle_searches;

use super::Fingerprint;
use super::checkpoint::{Checkpoint, FORMAT, fingerprint_of};
use super::fingerprint::{list_ranks, spelled};
use super::names::{CHECKPOINT, GAMES, MANIFEST};
use super::stream::Extent;
use crate::bots::COMMON_PARAMS;
use crate::bots::registry::BotKind;
use crate::error::{Result, refuse};
use crate::input::command_without_folders;
use crate::sim::Shard;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};

fn check_format(format: u64) -> Result<()> {
    if format > FORMAT {
        refuse!("it has format {format}, but this version reads up to {FORMAT}; upgrade unolab");
    }
    Ok(())
}

/// Returns the fingerprints by which a checkpoint of format 1 knows it. Leaves any other JSON as it is.
pub(super) fn manifest(json: &mut Json) -> Result<Vec<Fingerprint>> {
    check_format(json["format"].as_u64().unwrap_or(0))?;
    if json["format"] != 1 || !json["settings"].is_object() {
        return Ok(Vec::new());
    }
    let known_by = vec![first_identity(json), any_first_manifest()];
    json["command_line"] = json["command_line"].as_str().map(command_without_folders).into();
    json["format"] = FORMAT.into();
    if json["command"] == "design" && json["settings"]["variants"].is_null() {
        json["settings"]["command"] = json.as_object_mut().and_then(|it| it.shift_remove("command")).into();
        json["shard"] = json!(Shard::WHOLE);
    }
    if json["fingerprints"].is_null() {
        let files = json["files"].as_array().into_iter().flatten().filter_map(Json::as_str);
        let derived = files.filter(|name| ![MANIFEST, CHECKPOINT, GAMES].contains(name));
        json["fingerprints"] = derived.map(|name| (name, json!([]))).collect();
    }
    let settings = &mut json["settings"];
    let has_skill = settings["variants"][0]["skill"].is_array();
    if settings["variants"].is_array() && settings["skill_seating"].is_null() {
        settings["skill_seating"] =
            if has_skill && settings["seating"] == "fixed" { "fixed" } else { "rotate" }.into();
    }
    let repeats_deals = settings["command"] != "run" || settings["variants"][1].is_object();
    let varies_jump_in = settings["vary"].as_array().into_iter().flatten().any(|it| it["key"] == "jump_in");
    let designs_jump_in = varies_jump_in || has_jump_in(&settings["rules"]);
    for list in ["variants", "tables"] {
        for table in settings.get_mut(list).and_then(Json::as_array_mut).into_iter().flatten() {
            let jumps_in = designs_jump_in || has_jump_in(&table["rules"]);
            bots_in(table, repeats_deals, jumps_in);
        }
    }
    Ok(known_by)
}

fn has_jump_in(rules: &Json) -> bool {
    rules["jump_in"].as_str().is_some_and(|it| it != "off")
}

fn bots_in(json: &mut Json, repeats_deals: bool, jumps_in: bool) {
    if let (Ok(kind), true) = (BotKind::deserialize(&json["kind"]), json["params"].is_object()) {
        // A search that lacks one of its own is retired, and keeps the values that it had.
        let own = if kind == BotKind::Mcts { &[] } else { kind.description().params };
        for param in own.iter().chain(COMMON_PARAMS) {
            if json["params"][param.name].is_null() {
                json["params"][param.name] = param.default.into();
            }
        }
        if kind == BotKind::Mcts {
            search::migrate(json, jumps_in);
        }
        // Every program was given the same deals again, and its stored games are still those.
        if kind == BotKind::External && repeats_deals {
            json["shares_deals"] = true.into();
        }
    } else if let Json::Object(fields) = json {
        fields.values_mut().for_each(|inner| bots_in(inner, repeats_deals, jumps_in));
    } else if let Json::Array(items) = json {
        items.iter_mut().for_each(|inner| bots_in(inner, repeats_deals, jumps_in));
    }
}

/// That of a run or a design study. The first release wrote no fingerprints.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FirstCheckpoint {
    #[serde(rename = "format")]
    _format: u64,
    #[serde(default)]
    stream_bytes: [u64; 2],
    proof: Option<Proof>,
    settings_fingerprint: Option<Fingerprint>,
    #[serde(alias = "totals_fingerprint")]
    progress_fingerprint: Option<Fingerprint>,
    #[serde(alias = "totals")]
    progress: Box<RawValue>,
    #[serde(default)]
    earlier: Vec<FirstCheckpoint>,
}

#[derive(Default, Deserialize)]
struct Proof {
    settings: Vec<Fingerprint>,
    streams: [Option<Fingerprint>; 2],
}

/// The outer error is for a format that is too new.
pub(super) fn checkpoint(text: &str) -> Result<serde_json::Result<Checkpoint>> {
    #[derive(Deserialize)]
    struct Heading {
        format: u64,
    }
    match serde_json::from_str(text) {
        Ok(Heading { format: 1 }) => Ok(serde_json::from_str(text).map(migrated)),
        heading => check_format(heading.map_or(0, |it| it.format)).map(|()| serde_json::from_str(text)),
    }
}

fn migrated(first: FirstCheckpoint) -> Checkpoint {
    let Proof { mut settings, mut streams } = first.proof.unwrap_or_default();
    settings.extend(first.settings_fingerprint);
    settings.extend(settings.is_empty().then(any_first_manifest));
    Checkpoint {
        format: FORMAT,
        settings: settings.into_iter().collect(),
        streams: [0, 1]
            .map(|kind| Extent { bytes: first.stream_bytes[kind], fingerprint: streams[kind].take() }),
        fingerprint: first.progress_fingerprint.unwrap_or_else(|| fingerprint_of(&first.progress)),
        progress: first.progress,
        earlier: first.earlier.into_iter().map(migrated).collect(),
    }
}

/// A checkpoint that names no settings is taken to be of the manifest beside it, if that is as old.
fn any_first_manifest() -> Fingerprint {
    Fingerprint::of(b"format 1")
}

/// What tied a checkpoint to its manifest.
fn first_identity(manifest: &Json) -> Fingerprint {
    let Shard { index, count } = Shard::deserialize(&manifest["shard"]).unwrap_or(Shard::WHOLE);
    let mut settings = manifest["settings"].clone();
    list_ranks(&mut settings);
    let text = spelled(&settings, &["folder", "path", "on_fault", "changes", "base", "strategy_files"]);
    Fingerprint::of(format!("{} {index}/{count} {text}", settings["seed"]).as_bytes())
}
