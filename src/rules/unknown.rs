//! The error for a name that no rule set has.

use crate::error::Error;
use crate::input::{unknown_among, unmodelled};

/// An error for a name in a rule set. `further` are names to suggest that `valid` only describes.
pub(crate) fn unknown_in_rules(
    what: &str,
    name: &str,
    valid: &[impl AsRef<str>],
    further: &[String],
) -> Error {
    let valid: Vec<&str> = valid.iter().map(AsRef::as_ref).collect();
    let candidates: Vec<&str> = valid.iter().copied().chain(further.iter().map(String::as_str)).collect();
    unmodelled(name).unwrap_or_else(|| unknown_among(what, name, &valid, &candidates))
}
