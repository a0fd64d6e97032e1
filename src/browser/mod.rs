//! All that the page in `web/` asks of the engine, so that the page itself knows no rule. It is no part of the
//! public interface. Whatever is serialized here has its type in `web/page/messages.ts`.

mod cookbook;
mod editing;
mod form;
mod moment;
mod reading;
mod scene;
mod table;

pub use cookbook::{Recipe, recipes};
pub use reading::{Reading, RulesText};
pub use scene::Scene;
pub use table::{SavedGame, Seating, Table};

use crate::error::Result;
use crate::input::{files, read_text};

/// Makes a file known under this name, as to a study or a seat that names it.
pub fn hand_over(name: &str, bytes: &[u8]) {
    files::hand_over(name, bytes);
}

/// The text of a file that was handed over.
pub fn text_of(name: &str) -> Result<String> {
    read_text(name.as_ref())
}

/// The names of the presets.
pub fn presets() -> &'static [&'static str] {
    &crate::rules::PRESETS
}

#[cfg(test)]
mod tests;
