//! Reads records. One takes a few times its size in memory, so they need no limit.

use super::{ForcedMove, People, RECORD_FORMAT};
use crate::cards::{Action, DeckRanks, Face, MAX_SEATS};
use crate::error::{Error, Result, refuse};
use crate::input::{Lines, count, decoded, limits, quoted};
use crate::rules::{Options, Rules};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};
use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const FORM: &str = "a record is a JSON object, whole on one line, in UTF-8 or UTF-16 with a byte-order mark";

pub(crate) struct Record {
    pub name: Option<String>,
    /// By seat, if it names them.
    pub bots: Vec<String>,
    pub people: People,
    pub rules: Arc<Rules>,
    pub cards: Vec<Face>,
    pub rolls: Vec<u8>,
    pub(super) decisions: Vec<Decision>,
    pub caught: Vec<Caught>,
    pub(super) state: Map<String, Json>,
}

impl Record {
    /// The action of each decision.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.decisions.iter().map(|decision| decision.action)
    }
}

/// A missed UNO call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Caught {
    pub turn: u32,
    pub seat: u32,
}

pub(super) struct Decision {
    pub seat: Option<u32>,
    pub legal: Option<Box<[Action]>>,
    pub action: Action,
    seconds: Option<f64>,
}

/// What is read before the line is put in lower case.
#[derive(Deserialize)]
struct Preamble<'a> {
    #[serde(borrow, alias = "Format", alias = "FORMAT")]
    format: Option<&'a RawValue>,
    #[serde(alias = "Name", alias = "NAME")]
    name: Option<&'a RawValue>,
    #[serde(alias = "Look", alias = "LOOK")]
    look: Option<&'a RawValue>,
    #[serde(alias = "Bots", alias = "BOTS")]
    bots: Option<&'a RawValue>,
}

/// The rest of a line. The rules decide what its cards and actions mean.
#[derive(Deserialize)]
struct Body<'a> {
    players: Whole,
    #[serde(borrow)]
    rules: &'a RawValue,
    cards: Vec<Text<'a>>,
    rolls: Option<Vec<Whole>>,
    decisions: Option<Vec<&'a RawValue>>,
    caught: Option<Vec<Vec<Whole>>>,
    state: Option<&'a RawValue>,
    people: Option<&'a RawValue>,
    forced: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with an `action`")]
struct DecisionText<'a> {
    seat: Option<Whole>,
    #[serde(borrow)]
    legal: Option<Vec<Text<'a>>>,
    action: Text<'a>,
    seconds: Option<&'a RawValue>,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// Some tools write 3 as `3.0` or `"3"`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Box<RawValue>")]
struct Whole(u32);

impl TryFrom<Box<RawValue>> for Whole {
    type Error = Error;

    fn try_from(json: Box<RawValue>) -> Result<Self> {
        let text = json.get().trim_matches('"');
        text.parse().or_else(|_| Ok(count(text, 0..=u32::MAX.into())? as u32)).map(Self)
    }
}

/// Streams the records of a file, each with its line number.
pub(crate) struct RecordFile {
    path: PathBuf,
    lines: Lines<Box<dyn BufRead + Send>>,
    line: u64,
    /// A run's records share their rules, which take longer to compile than a game takes to replay.
    last_rules: Option<([String; 2], Arc<Rules>)>,
}

/// Files that were joined have a BOM in the middle.
fn content(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_start()
}

fn is_blank(line: &[u8]) -> bool {
    str::from_utf8(content(line)).is_ok_and(|text| text.trim().is_empty())
}

impl RecordFile {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self::new(path, decoded(path)?))
    }

    pub fn new(path: &Path, reader: impl BufRead + Send + 'static) -> Self {
        Self { path: path.to_owned(), lines: Lines::new(Box::new(reader)), line: 0, last_rules: None }
    }

    pub fn next_record(&mut self) -> Result<Option<(u64, Record)>> {
        // Some other large file should be refused before it fills the memory.
        let is_no_record = |start: &[u8]| start.len() > 1 << 16 && !content(start).starts_with(b"{");
        let mut line = Vec::new();
        while is_blank(&line) {
            self.line += 1;
            if !self
                .lines
                .read(&mut line, is_no_record)
                .map_err(|cause| Error::unreadable(&self.path, cause))?
            {
                return Ok(None);
            }
        }
        let place = format!("{}, line {}", self.path.display(), self.line);
        Ok(Some((self.line, self.parse(&mut line).map_err(|error| error.at(place))?)))
    }

    fn parse(&mut self, line: &mut [u8]) -> Result<Record> {
        if !content(line).starts_with(b"{") {
            refuse!("{FORM}");
        }
        let Preamble { format, name, look, bots } = typed(content(line))?;
        let is_read = |format: &RawValue| {
            typed(format.get().as_bytes()).is_ok_and(|Whole(it)| (1..=RECORD_FORMAT).contains(&it))
        };
        if let Some(format) = format.filter(|format| !is_read(format)) {
            refuse!(
                "`format` is {}, but this version reads format {RECORD_FORMAT}; correct it, or upgrade unolab",
                quoted(format.get())
            );
        }
        let name = name.and_then(|name| serde_json::from_str(name.get()).ok());
        let bots = remark(bots);
        let look = look.map(RawValue::to_owned);
        line.make_ascii_lowercase();
        let body: Body = typed(content(line))?;
        let rules = self.rules(body.rules, look.as_deref(), body.players.0)?;
        let decisions = read_decisions(body.decisions.unwrap_or_default(), rules.ranks)?;
        let people = People {
            seats: remark::<Vec<Whole>>(body.people).into_iter().map(|seat| seat.0 as usize).collect(),
            seconds: decisions.iter().map(|decision| decision.seconds).collect(),
            forced: (remark::<Vec<(Whole, Whole, f64)>>(body.forced).into_iter())
                .map(|(turn, seat, seconds)| ForcedMove(turn.0, seat.0 as usize, seconds))
                .collect(),
        };
        Ok(Record {
            name,
            bots,
            people,
            cards: each("cards", body.cards, |card| rules.ranks.read_card(&card.0))?,
            rolls: each("rolls", body.rolls.unwrap_or_default(), |Whole(roll)| match u8::try_from(roll) {
                Ok(roll) if usize::from(roll) < MAX_SEATS => Ok(roll),
                _ => refuse!("expected a seat, or the number of an option"),
            })?,
            decisions,
            caught: each("caught", body.caught.unwrap_or_default(), |call| match call[..] {
                [Whole(turn), Whole(seat)] => Ok(Caught { turn, seat }),
                _ => refuse!("expected [turn, seat]"),
            })?,
            state: body.state.map(tree).transpose().map_err(|error| error.at("`state`"))?.unwrap_or_default(),
            rules,
        })
    }

    fn rules(&mut self, json: &RawValue, look: Option<&RawValue>, players: u32) -> Result<Arc<Rules>> {
        let texts = [json.get(), look.map_or("", RawValue::get)];
        if let Some((last, rules)) = &self.last_rules
            && *last == texts
            && rules.players == players as usize
        {
            return Ok(rules.clone());
        }
        let options = tree(json).and_then(|tree| match tree {
            Json::String(preset) => Options::preset(&preset),
            table => Options::from_stored(&table),
        });
        let mut options = options.map_err(|error| error.at("`rules`"))?;
        if let Some(look @ Json::Object(_)) = look.map(tree).transpose()? {
            options.set_stored_look(&look).map_err(|error| error.at("`look`"))?;
        }
        let rules = Arc::new(Rules::compile(options, players as usize)?);
        self.last_rules = Some((texts.map(String::from), rules.clone()));
        Ok(rules)
    }
}

/// An error names the key.
fn typed<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T> {
    let (mut reader, mut track) =
        (serde_json::Deserializer::from_slice(json), serde_path_to_error::Track::new());
    let value = T::deserialize(serde_path_to_error::Deserializer::new(&mut reader, &mut track));
    value.and_then(|value| reader.end().map(|()| value)).map_err(|fault| {
        let (path, told) = (track.path(), fault.to_string());
        if !fault.is_data() {
            return Error::input(format!("not valid JSON ({}); {FORM}", told.replace("line 1 ", "")));
        }
        let cause = told.rsplit_once(" at line ").map_or(&*told, |(cause, _)| cause);
        let error = Error::input(format!("{cause:.200}; docs/records.md describes a record"));
        if path.iter().len() == 0 { error } else { error.at(quoted(&path.to_string())) }
    })
}

/// For a part that is small in any real file, since a tree takes twenty times the room of its text.
fn tree<'a, T: Deserialize<'a>>(json: &'a RawValue) -> Result<T> {
    if json.get().len() as u64 > limits::FILE_BYTES {
        refuse!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
    }
    typed(json.get().as_bytes())
}

/// For a key that the game does not depend on. Another program may mean something else by it.
fn remark<'a, T: Deserialize<'a> + Default>(json: Option<&'a RawValue>) -> T {
    json.and_then(|json| tree(json).ok()).unwrap_or_default()
}

fn each<T, U>(key: &str, items: Vec<T>, mut read: impl FnMut(T) -> Result<U>) -> Result<Vec<U>> {
    let read = |(position, item)| read(item).map_err(|error: Error| error.at(format!("`{key}[{position}]`")));
    items.into_iter().enumerate().map(read).collect()
}

fn read_decisions(list: Vec<&RawValue>, ranks: DeckRanks) -> Result<Vec<Decision>> {
    // A game has few different actions, and reading one is slow.
    let mut known = FxHashMap::default();
    let mut read = |text| match known.entry(text) {
        Entry::Occupied(known) => Ok(*known.get()),
        Entry::Vacant(new) => {
            let text: &Text = new.key();
            ranks.read_action(&text.0).map(|action| *new.insert(action))
        }
    };
    each("decisions", list, |json| {
        let DecisionText { seat, legal, action, seconds } = typed(json.get().as_bytes())?;
        let legal = legal.map(|legal| each("legal", legal, &mut read)).transpose()?;
        Ok(Decision {
            seat: seat.map(|seat| seat.0),
            legal: legal.map(Box::from),
            action: read(action)?,
            seconds: remark(seconds),
        })
    })
}
