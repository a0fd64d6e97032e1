//! What a game is called, and its colors and cards. It changes no play.

use crate::cards::Color;
use crate::error::{Result, refuse};
use crate::input::{Node, fold, limits, quoted, valid_label};
use serde_json::{Map, Value as Json};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Look {
    pub title: Option<String>,
    pub(super) color_names: [Option<String>; Color::ALL.len()],
    /// By the plain name of a rank.
    pub names: BTreeMap<String, String>,
    pub texts: BTreeMap<String, String>,
}

impl Look {
    /// Each key with its meaning.
    pub const KEYS: [(&str, &str); 4] = [
        ("title", "What the game is called"),
        ("color_names.COLOR", "What a color is called"),
        ("names.RANK", "What a rank is called"),
        ("texts.RANK", "What is printed on its cards"),
    ];

    /// Of the color or rank that is called so. `name` is folded.
    pub(super) fn plain_name_of(&self, name: &str) -> Option<&str> {
        let colors = Color::ALL
            .iter()
            .zip(&self.color_names)
            .filter_map(|(color, own)| Some((color.name(), own.as_ref()?)));
        let ranks = self.names.iter().map(|(rank, own)| (rank.as_str(), own));
        colors.chain(ranks).find(|(_, own)| fold(own) == name).map(|(plain, _)| plain)
    }

    /// What is given, as `--set` spells it.
    pub fn settings(&self) -> Vec<(String, String)> {
        let text = |value: &Json| value.as_str().unwrap_or_default().to_owned();
        let flat = |(key, value): (String, Json)| match value.as_object() {
            Some(table) => table.iter().map(|(item, value)| (format!("{key}.{item}"), text(value))).collect(),
            None => vec![(key, text(&value))],
        };
        self.to_json().into_iter().flat_map(flat).collect()
    }

    /// With only what is given.
    pub fn to_json(&self) -> Map<String, Json> {
        let colors = Color::ALL.iter().zip(&self.color_names);
        let colors: Json = colors.filter_map(|(color, name)| Some((color.name(), name.clone()?))).collect();
        let tables = [
            ("color_names", colors),
            ("names", self.names.clone().into_iter().collect()),
            ("texts", self.texts.clone().into_iter().collect()),
        ];
        let tables =
            tables.into_iter().filter(|(_, table)| table.as_object().is_some_and(|it| !it.is_empty()));
        let title = self.title.iter().map(|title| ("title", title.as_str().into()));
        title.chain(tables).map(|(key, value)| (key.to_owned(), value)).collect()
    }
}

/// An empty text takes a name away.
pub(super) fn read_name(node: &Node) -> Result<Option<String>> {
    node.parse(|text| if text.is_empty() { Ok(None) } else { valid_label(text).map(Some) })
}

/// Line breaks only separate words.
pub(super) fn read_text(node: &Node) -> Result<Option<String>> {
    node.parse(|text| {
        let line = Vec::from_iter(text.split_ascii_whitespace()).join(" ");
        if line.chars().count() > limits::TEXT_CHARS || line.contains(char::is_control) {
            refuse!(
                "the text {} must have at most {} characters, all of them printable",
                quoted(text),
                limits::TEXT_CHARS
            );
        }
        Ok(Some(line).filter(|line| !line.is_empty()))
    })
}
