//! Parses a text. Where that fails, it looks for the smallest change after which the parser gets further.

use super::fault::{Fault, excerpt};
use super::grammar::Tokens;
use super::syntax::At;
use super::words::{Token, all_words, effect_named, is_word, split, standard_text};
use crate::input::{likeness, listed, number_named, quoted};
use crate::rules::Effect;
use peg::error::ParseError;

pub(super) type Rule<T> = fn(&Tokens) -> Result<T, ParseError<usize>>;

/// What people write, and the language's word for it.
#[rustfmt::skip]
const USUAL_SLIPS: [(&str, &str); 34] = [
    (",", ";"), (",", "or"), (".", ";"), ("then", ";"), ("and", ";"), ("or", "|"), ("&", "and"), ("are", "is"),
    ("is", "="), ("\u{2013}", "-"), ("\u{2212}", "-"), ("\u{d7}", "*"), ("x", "*"), ("\u{2264}", "<="), ("\u{2265}", ">="),
    ("all", "everyone"), ("everybody", "everyone"), ("each", "everyone"), ("me", "you"), ("i", "you"), ("player", "you"),
    ("target", "chosen"), ("pass", "give"), ("passes", "gives"), ("steal", "take"), ("steals", "takes"), ("trade", "swap"),
    ("skips", "misses"), ("loses", "misses"), ("reveals", "shows"), ("holds", "has"), ("a", "1"), ("-", ".."), ("(", "["),
];

pub(super) fn parse<T>(text: &str, rule: Rule<T>) -> Result<T, Fault> {
    let tokens = Tokens(split(text)?);
    rule(&tokens).map_err(|error| explain(text, &tokens.0, rule, &error))
}

/// Some of the text replaced.
struct Repair {
    start: usize,
    end: usize,
    new: String,
}

impl Repair {
    fn applied_to(&self, text: &str) -> String {
        standard_text(&[&text[..self.start], &self.new, &text[self.end..]].concat()).replace(" ;", ";")
    }
}

fn explain<T>(text: &str, tokens: &[Token], rule: Rule<T>, error: &ParseError<usize>) -> Fault {
    let expected: Vec<&str> = error.expected.tokens().filter(|words| !words.is_empty()).collect();
    // How many tokens the parser cannot read, counted from the end.
    let unread = |repair: &Repair| {
        let repaired = repair.applied_to(text);
        let tokens = Tokens(split(&repaired).ok()?);
        Some(rule(&tokens).map_or_else(|error| 1 + tokens.0.len() - error.location, |_| 0))
    };
    let tried = repairs(text, tokens, error.location, &expected)
        .into_iter()
        .filter_map(|it| Some((unread(&it)?, it)));
    // To get past the word alone proves little.
    let best = tried
        .min_by_key(|(unread, _)| *unread)
        .filter(|(unread, _)| unread + 2 < tokens.len() - error.location || *unread == 0);
    let is_unknown = |token: &&Token| token.is_name() && !is_word(token.text);
    let replaced = best.as_ref().and_then(|(_, it)| {
        tokens.iter().find(|token| usize::from(token.at) == it.start && it.end > it.start)
    });
    let (at, cause) = match replaced.filter(is_unknown).or(tokens.get(error.location)) {
        Some(token) if is_unknown(&token) => (token.at, format!("{} means nothing here", quoted(token.text))),
        Some(token) => (token.at, format!("{} cannot stand here", quoted(token.text))),
        None => (text.len() as At, "the text ends too soon".into()),
    };
    let in_words = |token: &&str| match token.trim_matches('"') {
        "EOF" => "the end".to_owned(),
        word if word != *token => format!("`{word}`"),
        words => words.to_owned(),
    };
    let advice = match best {
        Some((_, repair)) => {
            let repaired = repair.applied_to(text);
            format!("Did you mean `{}`?", excerpt(&repaired, repaired.floor_char_boundary(repair.start)).1)
        }
        None => format!(
            "What can stand here is {}.",
            listed(&Vec::from_iter(expected.iter().map(in_words)), "or")
        ),
    };
    Fault::new(at, cause, format!("{advice} docs/scripts.md describes the language."))
}

/// The likeliest come first. A misspelt word can pass for a counter, so the fault may lie one token earlier.
fn repairs(text: &str, tokens: &[Token], failed: usize, expected: &[&str]) -> Vec<Repair> {
    let mut all = Vec::new();
    let suspects =
        || [Some(failed), failed.checked_sub(1)].into_iter().filter_map(|place| tokens.get(place?));
    let replace = |token: &Token, new: String| Repair { start: token.at.into(), end: token.end(), new };
    for token in suspects() {
        all.extend(replacements(token.text).into_iter().map(|new| replace(token, format!(" {new} "))));
    }
    if let Some([name, number]) = tokens.get(failed..failed + 2)
        && effect_named(&[name.text, number.text].concat()).is_some()
    {
        all.push(Repair { start: name.end(), end: number.at.into(), new: String::new() });
    }
    let here = tokens.get(failed).map_or(text.len(), |token| token.at.into());
    let insert = |place: usize, new: &str| Repair { start: place, end: place, new: format!(" {new} ") };
    all.extend(tokens.get(failed).map(|token| replace(token, format!("[{}]", token.text))));
    all.extend(suspects().take(1).map(|token| replace(token, String::new())));
    let signs = expected.iter().filter_map(|word| word.strip_prefix('"')?.strip_suffix('"'));
    all.extend(signs.chain(["1"]).map(|word| insert(here, word)));
    all.extend(suspects().map(|token| insert(token.at.into(), "you")));
    all.extend(suspects().skip(1).map(|token| replace(token, String::new())));
    all
}

/// The words that may have been meant by this one, the nearest first.
fn replacements(word: &str) -> Vec<String> {
    let known =
        all_words().flat_map(|known| [known.to_owned(), format!("{known}s")]).filter(|known| is_word(known));
    let mut alike: Vec<String> =
        known.chain(Effect::every_name()).filter(|known| likeness(word, known) > 0.8).collect();
    alike.sort_by(|a, b| likeness(word, b).total_cmp(&likeness(word, a)));
    let usual = USUAL_SLIPS.iter().filter(|(slip, _)| *slip == word).map(|(_, meant)| (*meant).to_owned());
    let number = number_named(word).map(|number| number.to_string());
    let spelled = Effect::named(word).map(|effect| effect.to_string());
    usual.chain(number).chain(spelled).chain(alike.into_iter().filter(|_| !is_word(word))).collect()
}
