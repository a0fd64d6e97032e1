//! Keeps a seed whole when `run.json` passes through a program whose numbers are doubles, as in JavaScript.

use crate::error::{Result, refuse};
use serde_json::Value as Json;

/// From here on, two seeds can round to one double.
const FIRST_INEXACT: f64 = (1u64 << 53) as f64;

/// Puts the exact seed into `seed`, `seed_text` and `settings.seed`.
pub(super) fn restore(manifest: &mut Json) -> Result<()> {
    let number = &manifest["settings"]["seed"];
    // Reading the manifest reports a seed that is no number.
    let Some(double) = number.as_f64() else { return Ok(()) };
    let is_like_a_double =
        |seed: u64| u128::from(seed) == double as u128 || seed.to_string() == double.to_string();
    let may_be_rounded = double >= FIRST_INEXACT && number.as_u64().is_none_or(is_like_a_double);
    let from_text = manifest["seed_text"].as_str().and_then(|text| text.parse::<u64>().ok());
    let seed = match (from_text.filter(|&seed| seed as f64 == double), number.as_u64()) {
        (Some(seed), _) if may_be_rounded => seed,
        (_, Some(seed)) if !(may_be_rounded && went_through_doubles(manifest)) => seed,
        _ if may_be_rounded => refuse!(
            "the seed {number} may have been rounded by jq or JavaScript; \
             use the original file, or add the exact seed as \"seed_text\": \"DIGITS\""
        ),
        _ => refuse!("the seed {number} is not a whole number from 0 up"),
    };
    manifest["settings"]["seed"] = seed.into();
    manifest["seed"] = seed.into();
    manifest["seed_text"] = seed.to_string().into();
    Ok(())
}

/// unolab writes a bot's parameter as `1.0`, and such programs as `1`.
fn went_through_doubles(manifest: &Json) -> bool {
    let params = manifest["settings"]["variants"][0]["bots"][0]["params"].as_object();
    params.is_some_and(|params| params.values().any(Json::is_i64))
}
