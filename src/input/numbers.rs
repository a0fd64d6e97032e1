//! Numbers and switches.

use super::{fold, quoted};
use crate::error::{Result, refuse};
use std::ops::RangeInclusive;

pub(crate) fn boolean(text: &str) -> Result<bool> {
    match fold(text).as_str() {
        "true" | "on" | "yes" | "y" => Ok(true),
        "false" | "off" | "no" | "n" => Ok(false),
        _ if let Ok(number) = count(text, 0..=1) => Ok(number == 1),
        _ => refuse!("expected true or false (or on, off, yes, no), found {}", quoted(text)),
    }
}

/// A whole number: `250000`, `250k`, `2.5m`, `1e6`, `1_000_000`, `1,000,000` or `0xC0FFEE`.
pub(crate) fn count(text: &str, range: RangeInclusive<u64>) -> Result<u64> {
    let lower = text.trim().to_lowercase();
    if lower.split_once('.').is_some_and(|(_, rest)| rest.len() == 3 && is_digits(rest)) {
        refuse!("{} is ambiguous, since a point can mark decimals or thousands; leave it out", quoted(text));
    }
    match with_radix(&lower).or_else(|| scaled(&lower)).filter(|number| range.contains(number)) {
        Some(number) => Ok(number),
        None => refuse!(
            "expected a whole number from {} to {}, found {}",
            range.start(),
            range.end(),
            quoted(text)
        ),
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// TOML's hexadecimal, octal and binary forms, in lower case.
fn with_radix(text: &str) -> Option<u64> {
    let prefixes = [("0x", 16), ("0o", 8), ("0b", 2)];
    let (digits, radix) =
        prefixes.iter().find_map(|&(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)))?;
    u64::from_str_radix(&digits.replace('_', ""), radix).ok()
}

/// Works on digits, since a seed has more of them than a float holds.
fn scaled(text: &str) -> Option<u64> {
    if let Some(size) = text.strip_prefix('-').filter(|size| size.starts_with('0')) {
        return scaled(size).filter(|&number| number == 0);
    }
    let text = text.strip_prefix('+').unwrap_or(text);
    let suffix = [('k', 3), ('m', 6), ('b', 9)]
        .iter()
        .find_map(|&(unit, zeros)| Some((text.strip_suffix(unit)?, zeros)));
    let (mantissa, exponent): (&str, i32) = match (suffix, text.split_once('e')) {
        (Some((mantissa, zeros)), _) => (mantissa.trim_end(), zeros),
        (None, Some((mantissa, exponent))) => (mantissa, exponent.replace('_', "").parse().ok()?),
        (None, None) => (text, 0),
    };
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let groups: Vec<&str> = whole.split([',', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    if groups.len() > 1
        && (!(1..=3).contains(&groups[0].len()) || groups[1..].iter().any(|group| group.len() != 3))
    {
        return None;
    }
    let decimals = decimals.replace('_', "");
    let digits = groups.concat().replace('_', "") + &decimals;
    let leading = digits.trim_end_matches('0');
    if leading.is_empty() || !is_digits(&digits) {
        return is_digits(&digits).then_some(0);
    }
    let zeros = i64::from(exponent) + (digits.len() - leading.len()) as i64 - decimals.len() as i64;
    leading.parse::<u64>().ok()?.checked_mul(10u64.checked_pow(zeros.try_into().ok()?)?)
}

pub(crate) fn real(text: &str, range: RangeInclusive<f64>) -> Result<f64> {
    if text.contains(',') {
        refuse!(
            "{} is ambiguous, since a comma can mark decimals or thousands; write 0.5 or 1000",
            quoted(text)
        );
    }
    let plain = text.trim().to_lowercase().replace('_', "").replace('\u{2212}', "-");
    match with_radix(&plain).map(|whole| whole as f64).or_else(|| plain.parse().ok()) {
        Some(number) if range.contains(&number) => Ok(number),
        _ => refuse!("expected a number from {} to {}, found {}", range.start(), range.end(), quoted(text)),
    }
}

/// A share: `0.2` or `20%`.
pub(crate) fn fraction(text: &str) -> Result<f64> {
    match text.trim().strip_suffix('%') {
        Some(percent) => Ok(real(percent, 0.0..=100.0)? / 100.0),
        None => real(text, 0.0..=1.0),
    }
}
