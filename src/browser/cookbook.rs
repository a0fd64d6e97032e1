//! The recipes of `docs/cookbook.md`.

use serde::Serialize;

/// A card or a house rule to add to a rules file.
#[derive(Serialize)]
pub struct Recipe {
    chapter: &'static str,
    pub(super) title: &'static str,
    about: &'static str,
    /// A whole rules file.
    pub(super) text: &'static str,
}

/// In the order of the manual.
pub fn recipes() -> Vec<Recipe> {
    let chapters = include_str!("../../docs/cookbook.md").split("\n## ").skip(1);
    let recipes = chapters.flat_map(|text| {
        let chapter = text.lines().next().unwrap_or_default();
        text.split("\n**").skip(1).filter_map(move |entry| {
            let (title, rest) = entry.split_once(".**")?;
            let (about, rest) = rest.split_once("```toml")?;
            Some(Recipe { chapter, title, about: about.trim(), text: rest.split_once("```")?.0.trim_start() })
        })
    });
    recipes.collect()
}
