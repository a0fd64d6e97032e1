//! A setting's value and where it was written, whether in TOML, in JSON or in a flag.

use super::{count, fold, limits, quoted, split_list};
use crate::error::{Error, Result, refuse};
use std::collections::HashSet;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub value: Value,
    /// For messages: `file, line 3` or `--set`.
    pub place: String,
}

/// Numbers and switches stay text, so that files and flags accept the same spellings.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    Text(String),
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
}

impl Node {
    pub fn new(text: &str, place: &str) -> Self {
        Self { value: Value::Text(text.to_owned()), place: place.to_owned() }
    }

    pub fn from_json(json: &serde_json::Value) -> Result<Self> {
        Self::from_json_at(json, 0)
    }

    fn from_json_at(json: &serde_json::Value, depth: usize) -> Result<Self> {
        use serde_json::Value as Json;
        check_depth(depth)?;
        let inner = |json| Self::from_json_at(json, depth + 1);
        let value = match json {
            Json::String(text) => Value::Text(text.clone()),
            Json::Array(items) => Value::List(items.iter().map(inner).collect::<Result<_>>()?),
            Json::Object(fields) => {
                let given = fields.iter().filter(|(_, json)| !json.is_null());
                Value::Table(given.map(|(key, json)| Ok((key.clone(), inner(json)?))).collect::<Result<_>>()?)
            }
            other => Value::Text(other.to_string()),
        };
        Ok(Self { value, place: String::new() })
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message).at(&self.place)
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text.trim()),
            _ => Err(self.error("expected one value here, not a list or a table")),
        }
    }

    /// Parses the text; an error gets the place.
    pub fn parse<T>(&self, parser: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        parser(self.text()?).map_err(|error| error.at(&self.place))
    }

    pub fn is_number(&self, number: u64) -> bool {
        self.parse(|text| count(text, number..=number)).is_ok()
    }

    /// The items of a list, or of a text with commas.
    pub fn items(&self) -> Result<Vec<Node>> {
        match &self.value {
            Value::List(items) => Ok(items.clone()),
            Value::Text(_) => self.parse(|text| {
                Ok(split_list(text)?.iter().map(|item| Node::new(item, &self.place)).collect())
            }),
            Value::Table(_) => Err(self.error("expected a list here, not a table")),
        }
    }

    /// The entries of a table with their keys folded. Two spellings of one key are refused.
    pub fn entries(&self) -> Result<Vec<(String, &Node)>> {
        let Value::Table(entries) = &self.value else {
            return Err(self.error("expected a table of `key = value` here"));
        };
        let mut seen = HashSet::new();
        let mut folded = Vec::new();
        for (key, node) in entries {
            if !seen.insert(fold(key)) {
                return Err(node.error(format!("{} is given twice; keep one", quoted(key))));
            }
            folded.push((fold(key), node));
        }
        Ok(folded)
    }

    /// Like [`Self::entries`], with inner tables spelled out as `outer.inner`. An empty table inside another, such
    /// as `[ranks.ace]`, stays an entry, since its name says something.
    pub fn dotted_entries(&self) -> Result<Vec<(String, &Node)>> {
        let mut flat = Vec::new();
        self.flatten("", &mut flat)?;
        Ok(flat)
    }

    fn flatten<'a>(&'a self, prefix: &str, flat: &mut Vec<(String, &'a Node)>) -> Result<()> {
        for (key, node) in self.entries()? {
            let key = format!("{prefix}{key}");
            match &node.value {
                Value::Table(inner) if !(inner.is_empty() && key.contains('.')) => {
                    node.flatten(&format!("{key}."), flat)?
                }
                _ => flat.push((key, node)),
            }
        }
        Ok(())
    }
}

pub(super) fn check_depth(depth: usize) -> Result<()> {
    if depth > limits::NESTING {
        refuse!("lists and tables are nested deeper than the limit of {}", limits::NESTING);
    }
    Ok(())
}
