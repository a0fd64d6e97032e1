//! What is wrong with a script, shown with a mark under the word.

use super::syntax::At;
use super::words::first_token;
use crate::error::Error;

/// So many letters are shown on each side of the word.
const SHOWN_AROUND: usize = 48;

#[derive(Debug)]
pub(crate) struct Fault {
    at: At,
    cause: String,
    /// Whole sentences on what would be right.
    advice: String,
}

impl Fault {
    pub fn new(at: At, cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), advice: advice.into() }
    }

    pub fn in_text(self, text: &str) -> Error {
        let (before, shown) = excerpt(text, self.at.into());
        let word = first_token(&text[self.at.into()..]);
        let mark = "^".repeat(word.chars().count().clamp(1, SHOWN_AROUND));
        Error::input(format!("{}\n    {shown}\n    {:before$}{mark}\n{}", self.cause, "", self.advice))
    }
}

/// The text around a place, and how many of its letters come before that place.
pub(super) fn excerpt(text: &str, at: usize) -> (usize, String) {
    let (start, end) = (
        text.floor_char_boundary(at.saturating_sub(SHOWN_AROUND)),
        text.ceil_char_boundary(at + SHOWN_AROUND),
    );
    let [opening, closing] = [start > 0, end < text.len()].map(|is_cut| if is_cut { "..." } else { "" });
    (opening.len() + text[start..at].chars().count(), format!("{opening}{}{closing}", &text[start..end]))
}
