//! Parses a text. Where that fails, it looks for the smallest change after which the parser gets further.

use super::fault::{Fault, excerpt};
use super::grammar::Tokens;
use super::syntax::At;
use super::words::{Token, all_words, first_token, is_word, standard_text};
use crate::input::{likeness, limits, listed, number_named, quoted};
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

/// No other word is left out by a repair, since that could change what the script means.
const FILLERS: [&str; 12] =
    ["card", "cards", "turn", "turns", "player", "players", "the", "then", ";", ",", ".", "="];
/// With more repairs that are equally good, none is suggested.
const MOST_SUGGESTED: usize = 2;

pub(super) fn parse<T>(text: &str, rule: Rule<T>) -> Result<T, Fault> {
    let tokens = Tokens(split(text)?);
    rule(&tokens).map_err(|error| explain(text, &tokens.0, rule, &error))
}

/// The text must be in its standard form, and within the limit of length.
pub(super) fn split(text: &str) -> Result<Vec<Token<'_>>, Fault> {
    let (mut tokens, mut rest, mut depth) = (Vec::new(), text, 0usize);
    while !rest.is_empty() {
        let token = Token { text: first_token(rest), at: (text.len() - rest.len()) as At };
        match token.text {
            "{" | "[" | "(" => depth += 1,
            "}" | "]" | ")" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > limits::SCRIPT_NESTING {
            let cause = format!("brackets are nested deeper than the limit of {}", limits::SCRIPT_NESTING);
            return Err(Fault::new(token.at, cause, "Split the step, and keep what it needs in a counter."));
        }
        if token.is_number() && token.text.parse::<u8>().is_err() {
            return Err(Fault::new(token.at, "this number is too large", "A number is 0 to 255."));
        }
        tokens.push(token);
        rest = rest[token.text.len()..].trim_start();
    }
    Ok(tokens)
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
    let mended =
        |repairs: Vec<Repair>| Vec::from_iter(repairs.into_iter().filter(|it| unread(it) == Some(0)));
    let near = |offset: isize| {
        error.location.checked_add_signed(offset).and_then(|it| tokens.get(it)).map_or("", |it| it.text)
    };
    let habit = foreign_habit([near(-2), near(-1), near(0), near(1)], &expected);
    // A word's spelling can be mended even if there are further faults, but to get past it alone proves little.
    let respelled = respellings(tokens, error.location).into_iter().filter_map(|it| Some((unread(&it)?, it)));
    let respelled = respelled
        .min_by_key(|(unread, _)| *unread)
        .filter(|(unread, _)| unread + 2 < tokens.len() - error.location || *unread == 0);
    let mut others = additions_and_cuts(text, tokens, error.location, &expected).into_iter().map(mended);
    let best = match (respelled, others.find(|repairs| (1..=MOST_SUGGESTED).contains(&repairs.len()))) {
        _ if habit.is_some() => Vec::new(),
        (Some((0, repair)), _) | (Some((_, repair)), None) => vec![repair],
        (_, repairs) => repairs.unwrap_or_default(),
    };
    let is_unknown = |token: &&Token| token.is_name() && !is_word(token.text);
    let replaced = best
        .first()
        .and_then(|it| tokens.iter().find(|token| usize::from(token.at) == it.start && it.end > it.start));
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
    let suggestion = |repair: &Repair| {
        let repaired = repair.applied_to(text);
        format!("`{}`", excerpt(&repaired, repaired.floor_char_boundary(repair.start)).1)
    };
    let advice = match habit {
        Some(advice) => advice.into(),
        None if best.is_empty() => format!(
            "What can stand here is {}.",
            listed(&Vec::from_iter(expected.iter().map(in_words)), "or")
        ),
        None => format!("Did you mean {}?", listed(&Vec::from_iter(best.iter().map(suggestion)), "or")),
    };
    Fault::new(at, cause, format!("{advice} docs/scripts.md describes the language."))
}

/// Advice on a turn of phrase from English or from other languages. The third word is the one at fault.
fn foreign_habit(words: [&str; 4], expected: &[&str]) -> Option<&'static str> {
    let is_digits = |word: &str| word.parse::<u8>().is_ok();
    let begins_step = expected.contains(&"\"reveal\"");
    Some(match words {
        [_, "has" | "have", "no", _] => "Put `not` first, as in `not next has [red]`.",
        [_, "may", "not", _] => "Say what may be played, as in `next may only play [not red]`.",
        [_, "else", "if", _] => "Put the second `if` in braces: `else { if ... { ... } }`.",
        [_, _, "+", "2" | "4"] => "In a script, these cards and effects are `draw2`, `draw4` and `wild4`.",
        [_, _, "skips", "" | ";" | "}" | "|"] => "Write `skip` alone for the attack, or `next misses 1`.",
        [_, whole, ".", part] if is_digits(whole) && is_digits(part) => {
            "Numbers are whole. For a half, write `/ 2`."
        }
        [_, _, "-", number] if is_digits(number) && expected.contains(&"an amount such as `2` or `hand`") => {
            "No amount is below 0. To lower a counter, write `you set coins to coins - 1`."
        }
        [_, _, _, "=" | "+" | "-"] if begins_step => {
            "To change a counter, write `you set coins to coins + 1`."
        }
        [_, _, "draw" | "draws", _] if begins_step => {
            "Say who draws, as in `you draw 2`. A card's attack is one word, as in `draw2`."
        }
        [_, _, "=" | "!=" | "<" | "<=" | ">" | ">=", _] if expected.contains(&"\")\"") => {
            "Only amounts can stand in parentheses, not tests."
        }
        [_, _, "}", _] if expected.contains(&"\"|\"") && !expected.contains(&"\"}\"") => {
            "Give two or more options, as in `{ skip | none }`."
        }
        ["", "true" | "yes" | "on", "", _] => "For a card that answers every attack, write `facing any`.",
        _ => return None,
    })
}

impl Token<'_> {
    fn replaced_by(&self, new: &str) -> Repair {
        Repair { start: self.at.into(), end: self.end(), new: format!(" {new} ") }
    }
}

/// A misspelt word can pass for a counter, so the fault may lie one token earlier.
fn suspects<'a, 't>(tokens: &'a [Token<'t>], failed: usize) -> impl Iterator<Item = &'a Token<'t>> {
    [Some(failed), failed.checked_sub(1)].into_iter().filter_map(|place| tokens.get(place?))
}

fn respellings(tokens: &[Token], failed: usize) -> Vec<Repair> {
    let of_token =
        |token: &Token| Vec::from_iter(replacements(token.text).iter().map(|new| token.replaced_by(new)));
    suspects(tokens, failed).flat_map(of_token).collect()
}

/// In groups of equally likely ones, the likeliest first.
fn additions_and_cuts(text: &str, tokens: &[Token], failed: usize, expected: &[&str]) -> [Vec<Repair>; 5] {
    let (token, insert) = (tokens.get(failed), |place: usize, new: &str| Repair {
        start: place,
        end: place,
        new: format!(" {new} "),
    });
    let here = token.map_or(text.len(), |token| token.at.into());
    let filler = suspects(tokens, failed).find(|token| FILLERS.contains(&token.text));
    // Behind a new verb, any stray word would pass for a counter.
    let is_stray = token.is_some_and(|token| token.is_name() && !is_word(token.text));
    let signs =
        expected.iter().filter_map(|word| word.strip_prefix('"')?.strip_suffix('"')).filter(|_| !is_stray);
    [
        Vec::from_iter(filler.map(|token| token.replaced_by(""))),
        Vec::from_iter(token.map(|token| token.replaced_by(&format!("[{}]", token.text)))),
        signs.map(|word| insert(here, word)).collect(),
        vec![insert(here, "1")],
        suspects(tokens, failed).map(|token| insert(token.at.into(), "you")).collect(),
    ]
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
