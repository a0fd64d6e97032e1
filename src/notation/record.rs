//! Reads records.

use super::RECORD_FORMAT;
use crate::cards::Card;
use crate::engine::Action;
use crate::error::{Error, Result, refuse};
use crate::input::{Node, count, decoded, fold, limits, quoted};
use crate::rules::{Options, Rules};
use serde_json::Value as Json;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::str::FromStr;

pub(crate) struct Record {
    pub name: Option<String>,
    pub rules: Rc<Rules>,
    pub cards: Vec<Card>,
    pub decisions: Vec<Decision>,
    pub caught: Vec<(u32, usize)>,
    /// The keys of `state`, folded.
    pub state: Vec<(String, Json)>,
}

pub(crate) struct Decision {
    pub seat: Option<usize>,
    pub legal: Option<Vec<Action>>,
    pub action: Action,
}

/// Streams the records of a file, each with its line number.
pub(crate) struct RecordFile {
    path: PathBuf,
    reader: Box<dyn BufRead>,
    line: u64,
    /// A run's records share their rules, which take longer to compile than a game takes to replay.
    last_rules: Option<(Json, Rc<Rules>)>,
}

impl RecordFile {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self::new(path, decoded(path)?))
    }

    pub fn new(path: &Path, reader: impl BufRead + 'static) -> Self {
        Self { path: path.to_owned(), reader: Box::new(reader), line: 0, last_rules: None }
    }

    pub fn next_record(&mut self) -> Result<Option<(u64, Record)>> {
        let mut bytes = Vec::new();
        while String::from_utf8_lossy(&bytes).trim().is_empty() {
            bytes.clear();
            self.line += 1;
            let read = self.reader.by_ref().take(limits::RECORD_BYTES + 1).read_until(b'\n', &mut bytes);
            if read.map_err(|cause| Error::unreadable(&self.path, cause))? == 0 {
                return Ok(None);
            }
        }
        let record = self
            .parse(&bytes)
            .map_err(|error| error.at(format!("{}, line {}", self.path.display(), self.line)))?;
        Ok(Some((self.line, record)))
    }

    fn parse(&mut self, line: &[u8]) -> Result<Record> {
        if line.len() as u64 > limits::RECORD_BYTES {
            refuse!("the record is longer than the limit of {} MiB", limits::RECORD_BYTES >> 20);
        }
        // Files that were joined have a BOM in the middle.
        let json: Json = match serde_json::from_slice(
            line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line),
        ) {
            Ok(json @ Json::Object(_)) => json,
            Ok(_) => refuse!("a record is a JSON object, one on each line"),
            Err(fault) => {
                let cause = fault.to_string().replace("line 1 ", "");
                refuse!(
                    "not valid JSON ({cause}); a record is a JSON object, whole on one line, in UTF-8 or UTF-16"
                )
            }
        };
        if let Some(format) = field(&json, "format")?
            && !whole(format).is_ok_and(|format| (1..=RECORD_FORMAT).contains(&format.into()))
        {
            refuse!(
                "`format` is {format}, but this version reads format {RECORD_FORMAT}; correct it, or upgrade unolab"
            );
        }
        let state = match field(&json, "state")? {
            None => Vec::new(),
            Some(Json::Object(state)) => {
                state.iter().map(|(key, value)| (fold(key), value.clone())).collect()
            }
            Some(_) => refuse!("`state` must be an object"),
        };
        Ok(Record {
            name: field(&json, "name")?.and_then(Json::as_str).map(str::to_owned),
            rules: self.rules(
                required(&json, "rules")?,
                whole(required(&json, "players")?).map_err(within("players"))?,
            )?,
            cards: list(required(&json, "cards")?, named).map_err(within("cards"))?,
            decisions: optional_list(&json, "decisions", decision)?.unwrap_or_default(),
            caught: optional_list(&json, "caught", caught)?.unwrap_or_default(),
            state,
        })
    }

    fn rules(&mut self, json: &Json, players: u32) -> Result<Rc<Rules>> {
        if let Some((last, rules)) = &self.last_rules
            && (last, rules.players) == (json, players as usize)
        {
            return Ok(rules.clone());
        }
        let options = match json {
            Json::String(preset) => Options::preset(preset),
            table => Node::from_json(table).and_then(|table| Options::from_table(&table)),
        };
        let rules = Rc::new(Rules::compile(options.map_err(within("rules"))?, players as usize)?);
        self.last_rules = Some((json.clone(), rules.clone()));
        Ok(rules)
    }
}

fn within(key: &str) -> impl Fn(Error) -> Error {
    move |error| error.at(format!("`{key}`"))
}

/// A field in any spelling; null counts as left out.
fn field<'a>(object: &'a Json, key: &str) -> Result<Option<&'a Json>> {
    let fields = object.as_object().into_iter().flatten();
    let mut spellings =
        fields.filter(|(name, _)| name.trim().eq_ignore_ascii_case(key)).map(|(_, value)| value);
    match (spellings.next(), spellings.next()) {
        (_, Some(_)) => refuse!("`{key}` is given twice; keep one"),
        (first, None) => Ok(first.filter(|value| !value.is_null())),
    }
}

fn required<'a>(object: &'a Json, key: &str) -> Result<&'a Json> {
    field(object, key)?.ok_or_else(|| Error::input(format!("`{key}` is missing")))
}

fn list<T>(json: &Json, read_item: fn(&Json) -> Result<T>) -> Result<Vec<T>> {
    let Json::Array(items) = json else { refuse!("expected a list, found {}", quoted(&json.to_string())) };
    let read = |(position, item)| read_item(item).map_err(|error| error.at(format!("item {}", position + 1)));
    items.iter().enumerate().map(read).collect()
}

fn optional_list<T>(object: &Json, key: &str, read_item: fn(&Json) -> Result<T>) -> Result<Option<Vec<T>>> {
    field(object, key)?.map(|json| list(json, read_item).map_err(within(key))).transpose()
}

fn named<T: FromStr<Err = Error>>(json: &Json) -> Result<T> {
    json.as_str().map_or_else(|| json.to_string().parse(), str::parse)
}

fn whole(json: &Json) -> Result<u32> {
    match json.as_u64().and_then(|number| u32::try_from(number).ok()) {
        Some(number) => Ok(number),
        None => Ok(count(json.to_string().trim_matches('"'), 0..=u32::MAX.into())? as u32),
    }
}

fn decision(json: &Json) -> Result<Decision> {
    Ok(Decision {
        seat: field(json, "seat")?.map(whole).transpose().map_err(within("seat"))?.map(|seat| seat as usize),
        legal: optional_list(json, "legal", named)?,
        action: named(required(json, "action")?)?,
    })
}

fn caught(json: &Json) -> Result<(u32, usize)> {
    match list(json, whole)?[..] {
        [turn, seat] => Ok((turn, seat as usize)),
        _ => refuse!("expected [turn, seat]"),
    }
}
