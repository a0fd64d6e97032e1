//! The words of the language, and a script's text cut into them.

use super::syntax::At;
use crate::rules::Effect;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// They may end in `s`.
const VERBS: [&str; 14] = [
    "draw", "discard", "show", "give", "take", "swap", "pool", "name", "pick", "choose", "play", "miss",
    "drop", "set",
];
/// So may these, where they begin a step.
const COMMANDS: [&str; 5] = ["repeat", "stop", "cancel", "attack", "reveal"];

/// Each can begin a list of seats.
#[rustfmt::skip]
pub(super) const SEAT_WORDS: [&str; 21] = [
    "you", "them", "chooser", "self", "attacker",
    "next", "previous", "left", "right", "opposite", "others", "everyone", "partners", "opponents",
    "first", "random", "fewest", "most", "lowest", "highest", "chosen",
];

#[rustfmt::skip]
pub(super) const KIND_WORDS: [&str; 14] = [
    "all", "wilds", "numbers", "actions", "red", "yellow", "green", "blue",
    "color", "picked", "symbol", "matching", "same_color", "same_rank",
];

pub(super) const VALUE_WORDS: [&str; 8] =
    ["hand", "moved", "laid", "stack", "number", "count", "cards", "drawn"];

#[rustfmt::skip]
const OTHER_WORDS: [&str; 33] = [
    "becomes", "if", "else", "for", "times", "face", "up", "to", "from", "with", "without", "where", "out", "may",
    "only", "also", "until", "any", "among", "of", "by", "not", "and", "or", "top", "it", "is", "has", "facing",
    "at", "skip", "pickup", "roulette",
];

const SIGNS: [&str; 19] =
    ["..", "!=", "<=", ">=", ";", "|", "{", "}", "[", "]", "(", ")", "=", "<", ">", "+", "-", "*", "/"];

/// Every word but the names of effects.
pub(crate) fn all_words() -> impl Iterator<Item = &'static str> {
    [&VERBS[..], &COMMANDS, &SEAT_WORDS, &KIND_WORDS, &VALUE_WORDS, &OTHER_WORDS]
        .into_iter()
        .flatten()
        .copied()
}

/// Whether the language has a meaning for this name, so that no counter can have it.
pub(crate) fn is_word(name: &str) -> bool {
    all_words().any(|word| word == plain_form(name)) || effect_named(name).is_some()
}

/// Only the standard spelling counts inside a script.
pub(super) fn effect_named(name: &str) -> Option<Effect> {
    static BY_NAME: LazyLock<FxHashMap<String, Effect>> = LazyLock::new(|| {
        Effect::every_name().filter_map(|name| Some((name.clone(), Effect::named(&name)?))).collect()
    });
    BY_NAME.get(name).copied()
}

fn plain_form(word: &str) -> &str {
    match word {
        "have" => "has",
        "they" => "them",
        "misses" => "miss",
        _ => word.strip_suffix('s').filter(|stem| VERBS.contains(stem) && *stem != "miss").unwrap_or(word),
    }
}

/// A word, a number or a sign.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub at: At,
}

impl Token<'_> {
    pub fn is(&self, word: &str) -> bool {
        plain_form(self.text) == word || COMMANDS.contains(&word) && self.text.strip_suffix('s') == Some(word)
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|letter: char| letter.is_ascii_lowercase())
    }

    pub fn is_number(&self) -> bool {
        self.text.bytes().all(|digit| digit.is_ascii_digit())
    }

    pub fn end(&self) -> usize {
        usize::from(self.at) + self.text.len()
    }
}

/// The form in which a script is kept: in lower case, on one line, with American spelling.
pub(super) fn standard_text(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ").to_ascii_lowercase().replace("colour", "color")
}

/// A standard text without its spacing and the endings of its verbs, which make no difference.
pub(crate) fn plain_tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = text.trim_start();
        let token = first_token(rest);
        text = &rest[token.len()..];
        let command = token.strip_suffix('s').filter(|stem| COMMANDS.contains(stem));
        (!token.is_empty()).then(|| command.unwrap_or(plain_form(token)))
    })
}

/// The token that starts `rest`, or else its first letter.
pub(super) fn first_token(rest: &str) -> &str {
    let word =
        rest.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(rest.len());
    let sign = SIGNS.iter().find(|sign| rest.starts_with(**sign)).map_or(0, |sign| sign.len());
    &rest[..word.max(sign).max(rest.chars().next().map_or(0, char::len_utf8))]
}
