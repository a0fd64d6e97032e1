//! Names and lists.

use super::limits;
use crate::error::{Error, Result, refuse};

/// The form in which names are compared: lower case, `_` between words, American spelling.
pub(crate) fn fold(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', ' '], "_").replace("colour", "color")
}

/// A user's text for a message, cut short and without control characters.
pub(crate) fn quoted(text: &str) -> String {
    quoted_up_to(text, 80)
}

pub(crate) fn quoted_up_to(text: &str, most: usize) -> String {
    let shown: String =
        text.chars().take(most).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(most).is_some() { "..." } else { "" })
}

/// The position of `name` among `valid`.
pub(crate) fn choose(what: &str, name: &str, valid: &[&str]) -> Result<usize> {
    let folded = fold(name);
    valid.iter().position(|known| *known == folded).ok_or_else(|| unknown(what, name, valid))
}

/// An error that offers the nearest valid name and lists them all.
pub(crate) fn unknown(what: &str, name: &str, valid: &[&str]) -> Error {
    unknown_among(what, name, valid, valid)
}

/// Like [`unknown`], where the list of what is valid does not spell out every candidate.
pub(crate) fn unknown_among(what: &str, name: &str, valid: &[&str], candidates: &[&str]) -> Error {
    let hint = nearest(name, candidates).map_or(".".into(), |known| format!("; did you mean `{known}`?"));
    Error::input(format!("unknown {what} {}{hint} Valid: {}", quoted(name), valid.join(", ")))
}

/// From 0 for nothing in common to 1 for the same name.
pub(crate) fn likeness(name: &str, known: &str) -> f64 {
    let folded: String = fold(name).chars().take(80).collect();
    strsim::jaro_winkler(&folded, known).max(strsim::normalized_damerau_levenshtein(&folded, known))
}

/// The candidate that `name` may be a slip for.
pub(crate) fn nearest<'a>(name: &str, candidates: &[&'a str]) -> Option<&'a str> {
    // An entry with a space, such as a range, describes names but is none.
    let alike = candidates.iter().filter(|known| !known.contains(' ') && likeness(name, known) > 0.7);
    alike.max_by(|a, b| likeness(name, a).total_cmp(&likeness(name, b))).copied()
}

pub(crate) fn key_value(text: &str) -> Result<(&str, &str)> {
    match text.split_once('=') {
        Some((key, value)) if !key.trim().is_empty() => Ok((key.trim(), value.trim())),
        _ => refuse!("expected KEY=VALUE, found {}", quoted(text)),
    }
}

/// Splits at every comma. A comma at the very end is let through.
pub(crate) fn split_list(text: &str) -> Result<Vec<&str>> {
    let whole = text.trim();
    let items: Vec<&str> = whole.strip_suffix(',').unwrap_or(whole).split(',').map(str::trim).collect();
    if items.contains(&"") {
        refuse!("the list {} has an empty item; write the items with one comma between them", quoted(text));
    }
    let is_digit_group = |item: &str| {
        let digits = item.bytes().take_while(u8::is_ascii_digit).count();
        digits == 3 && item.starts_with('0')
    };
    if items.iter().skip(1).any(|item| is_digit_group(item)) {
        refuse!("in the list {} a comma always separates items; write a number as 1000 or 1k", quoted(text));
    }
    Ok(items)
}

/// A name that the user gave to a variant or a bot. It must fit on one line of a table.
pub(crate) fn valid_label(text: &str) -> Result<String> {
    let label = text.trim();
    if label.is_empty() || label.chars().any(char::is_control) || label.chars().count() > limits::LABEL_CHARS
    {
        refuse!("the name {} must be one line of 1 to {} characters", quoted(text), limits::LABEL_CHARS);
    }
    Ok(label.to_owned())
}
