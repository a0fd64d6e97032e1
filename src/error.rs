//! The one error type.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;

/// Why something was refused or went wrong, in words meant for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// The game in which a bot failed.
    game: Option<u64>,
    cause: Option<Cause>,
}

/// What a user's own code has failed with. It says no more than the message, so any two are equal.
#[derive(Clone, Debug)]
struct Cause(Arc<dyn std::error::Error + Send + Sync>);

impl PartialEq for Cause {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Cause {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ErrorKind {
    BadInput,
    Failure,
    Interrupted,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// A failure while running, such as a bot that cannot decide.
    pub fn new(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Failure, message: message.into(), game: None, cause: None }
    }

    /// A fault in what the user gave.
    pub fn input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::BadInput, ..Self::new(message) }
    }

    /// The user has asked to stop.
    pub fn interrupted(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Interrupted, ..Self::new(message) }
    }

    /// Keeps another error as its [`source`](std::error::Error::source).
    pub fn caused_by(self, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { cause: Some(Cause(Arc::new(cause))), ..self }
    }

    pub(crate) fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::input(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn unwritable(path: &Path, cause: impl Display) -> Self {
        Self::new(format!("cannot write {}: {cause}", path.display()))
    }

    /// Puts the place (a file and line, a flag) before the message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        let place = place.to_string();
        if place.is_empty() { self } else { Self { message: format!("{place}: {}", self.message), ..self } }
    }

    /// Adds what the user can do about it.
    pub(crate) fn advise(self, advice: impl Display) -> Self {
        Self { message: format!("{}\n{advice}", self.message), ..self }
    }

    pub(crate) fn in_game(self, game: u64) -> Self {
        Self { game: Some(game), ..self.at(format!("game {game}")) }
    }

    pub(crate) fn game(&self) -> Option<u64> {
        self.game
    }

    /// Whether the cause lies in what the user gave, such as rules or a name.
    pub fn is_bad_input(&self) -> bool {
        self.kind == ErrorKind::BadInput
    }

    pub(crate) fn is_interruption(&self) -> bool {
        self.kind == ErrorKind::Interrupted
    }

    /// An interruption stays one.
    pub(crate) fn into_bad_input(self) -> Self {
        if self.is_interruption() { self } else { Self { kind: ErrorKind::BadInput, ..self } }
    }

    pub(crate) fn exit_status(&self) -> u8 {
        match self.kind {
            ErrorKind::Failure => 1,
            ErrorKind::BadInput => 2,
            ErrorKind::Interrupted => 130,
        }
    }
}

/// Text from a file must not steer the terminal that it is shown on.
pub(crate) fn printable(text: &str) -> String {
    let turns_text_around = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| c.is_control() && !"\n\t".contains(c) || turns_text_around(c), "\u{fffd}")
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.message))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.as_ref().map(|Cause(cause)| &**cause as _)
    }
}

/// Returns a bad-input error with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::error::Error::input(format!($($message)*))) };
}
pub(crate) use refuse;
