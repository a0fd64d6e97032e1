//! TOML files as trees of [`Node`]s that know their lines.

use super::node::check_depth;
use super::{Node, Value, quoted, read_text};
use crate::error::{Result, refuse};
use std::borrow::Cow;
use std::path::Path;
use toml::de::{DeTable, DeValue};

const PAGE_START: &str = "<!doctype html";

pub(crate) fn read_toml(path: &Path) -> Result<Node> {
    let text = read_text(path)?;
    if text.trim_start().get(..PAGE_START.len()).is_some_and(|start| start.eq_ignore_ascii_case(PAGE_START)) {
        refuse!(
            "{} is a web page, where a TOML file is needed. `unolab run` and `unolab replay` take a report, and \
             its part \"Rules and settings\" lists its rules",
            path.display()
        );
    }
    let table = parse_toml(&text, &path.display().to_string())?;
    // Playing the defaults would hide a file that failed to save.
    if matches!(&table.value, Value::Table(entries) if entries.is_empty()) {
        refuse!("{} holds no settings; write at least one `key = value`", path.display());
    }
    Ok(table)
}

/// `source` names the text in messages.
pub(crate) fn parse_toml(text: &str, source: &str) -> Result<Node> {
    let text = &*repaired_toml(text);
    let file = Source { name: source, text, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() };
    match DeTable::parse(text) {
        Ok(table) => Ok(Node { value: file.table(table.get_ref(), 0)?, place: source.to_owned() }),
        Err(fault) => {
            let line = file.line(fault.span().map_or(0, |span| span.start));
            let written = text.lines().nth(line - 1).unwrap_or_default().trim();
            let shown = quoted(written);
            if written.ends_with('=') {
                refuse!("{source}, line {line}: not valid TOML, since {shown} lacks its value");
            }
            refuse!("{source}, line {line}: not valid TOML ({}) in {shown}", fault.message().trim())
        }
    }
}

/// Valid TOML stays as it is.
pub(crate) fn repaired_toml(text: &str) -> Cow<'_, str> {
    if DeTable::parse(text).is_ok() { text.into() } else { quote_bare_words(text).into() }
}

/// People write `sets = yes`, `+2 = 4` and `bots = [greedy, random]`, which TOML wants quoted.
fn quote_bare_words(text: &str) -> String {
    let mut in_long_string = false;
    let lines = text.split('\n').map(|line| {
        let repaired = if in_long_string { None } else { quote_line(line) };
        in_long_string ^= (line.matches("\"\"\"").count() + line.matches("'''").count()) % 2 == 1;
        repaired.unwrap_or_else(|| line.to_owned())
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn quote_line(line: &str) -> Option<String> {
    if line.trim().is_empty() {
        return Some(String::new());
    }
    let (key, value) = line.split_once('=').filter(|_| DeTable::parse(line).is_err())?;
    if key.contains(['#', '{', '[']) {
        return None;
    }
    let quote_each = |text: &str, separator: &str| {
        let words = text.split(separator).map(str::trim).filter(|word| !word.is_empty());
        words.map(|word| format!("'{word}'")).collect::<Vec<_>>().join(separator)
    };
    let key = if key.contains(['"', '\'']) { key.to_owned() } else { quote_each(key, ".") };
    let bare = value.split('#').next()?.trim().trim_matches(['\u{201c}', '\u{201d}']);
    let list = bare.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let value = match list {
        _ if bare.is_empty() || bare.contains(['"', '\'', '{']) => value.to_owned(),
        Some(items) => format!("[{}]", quote_each(items, ",")),
        None if bare.starts_with('[') => value.to_owned(),
        None => format!("'{bare}'"),
    };
    Some(format!("{} = {}", key.trim(), value.trim()))
}

struct Source<'a> {
    name: &'a str,
    text: &'a str,
    line_ends: Vec<usize>,
}

impl Source<'_> {
    fn line(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }

    fn table(&self, table: &DeTable, depth: usize) -> Result<Value> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let nodes = entries.into_iter().map(|(key, value)| {
            Ok((key.get_ref().to_string(), self.node(value, key.span().start, depth + 1)?))
        });
        Ok(Value::Table(nodes.collect::<Result<_>>()?))
    }

    fn node(&self, value: &toml::Spanned<DeValue>, offset: usize, depth: usize) -> Result<Node> {
        let place = format!("{}, line {}", self.name, self.line(offset));
        check_depth(depth).map_err(|error| error.at(&place))?;
        let value = match value.get_ref() {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Table(table) => self.table(table, depth)?,
            DeValue::Array(items) => Value::List(
                items
                    .iter()
                    .map(|item| self.node(item, item.span().start, depth + 1))
                    .collect::<Result<_>>()?,
            ),
            // As written: `+2` is a card, not the number 2.
            _ => Value::Text(self.text.get(value.span()).unwrap_or_default().to_owned()),
        };
        Ok(Node { value, place })
    }
}
