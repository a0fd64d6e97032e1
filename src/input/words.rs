//! Counts and lists in words, for messages.

/// `1,000`.
pub(crate) fn thousands(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", thousands(number / 1000), number % 1000)
    }
}

const NUMBER_WORDS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// Up to ten.
pub(crate) fn number_word(number: usize) -> Option<&'static str> {
    NUMBER_WORDS.get(number).copied()
}

/// The inverse of [`number_word`].
pub(crate) fn number_named(word: &str) -> Option<usize> {
    NUMBER_WORDS.iter().position(|known| *known == word)
}

/// `1 game`, `2 games`, `1,000 games`. The noun's plural must be the one that adds an s.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`, with this `conjunction`.
pub(crate) fn listed(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, earlier @ [_, ..])) => format!("{} {conjunction} {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}

/// The words as the start of a sentence.
pub(crate) fn capitalized(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `a Skip`, `an 8`.
pub(crate) fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(|first| "aeioAEIO8".contains(first)) { "an" } else { "a" })
}
