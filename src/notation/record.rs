//! Reads records. One takes about twice its size in memory, so they need no limit.

use super::RECORD_FORMAT;
use super::json::STATE_KEYS;
use crate::cards::{Action, DeckRanks, Face};
use crate::error::{Error, Result, refuse};
use crate::input::{Lines, RawJson, decoded, fold, quoted};
use crate::rules::{Options, Rules};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) struct Record {
    pub name: Option<String>,
    pub rules: Arc<Rules>,
    pub cards: Vec<Face>,
    pub(super) decisions: Decisions,
    pub caught: Vec<Caught>,
    /// The known keys of `state`.
    pub state: Vec<(&'static str, Json)>,
}

impl Record {
    /// The action of each decision.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        (0..).map_while(|index| Some(self.decisions.get(index)?.action))
    }
}

/// A missed UNO call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Caught {
    pub turn: u32,
    pub seat: u32,
}

/// A record's decisions, with each action held as its place in a list of the different ones.
#[derive(Default)]
pub(super) struct Decisions {
    actions: Vec<Action>,
    /// For each decision in turn: the action taken, then the legal ones.
    places: Vec<u16>,
    headings: Vec<Heading>,
}

struct Heading {
    start: usize,
    seat: Option<u32>,
    lists_legal: bool,
}

pub(super) struct Decision<L> {
    pub seat: Option<usize>,
    pub legal: Option<L>,
    pub action: Action,
}

impl Decisions {
    pub fn len(&self) -> usize {
        self.headings.len()
    }

    pub fn get(&self, index: usize) -> Option<Decision<impl Iterator<Item = Action> + Clone>> {
        let Heading { start, seat, lists_legal } = *self.headings.get(index)?;
        let span = start..self.headings.get(index + 1).map_or(self.places.len(), |next| next.start);
        let mut actions = self.places[span].iter().map(|&place| self.actions[usize::from(place)]);
        let action = actions.next()?;
        Some(Decision { seat: seat.map(|seat| seat as usize), action, legal: lists_legal.then_some(actions) })
    }

    fn read(list: RawJson, ranks: DeckRanks) -> Result<Self> {
        let (mut all, mut spellings) = (Self::default(), FxHashMap::default());
        list.each_item(|decision| {
            let [seat, legal, action] = decision.fields(["seat", "legal", "action"])?;
            let seat = seat.map(RawJson::whole).transpose().map_err(within("seat"))?;
            all.headings.push(Heading { start: all.places.len(), seat, lists_legal: legal.is_some() });
            all.add(required(action, "action")?, ranks, &mut spellings)?;
            let add_legal =
                |legal: RawJson<'_>| legal.each_item(|action| all.add(action, ranks, &mut spellings));
            legal.map_or(Ok(()), add_legal).map_err(within("legal"))
        })?;
        Ok(all)
    }

    fn add(
        &mut self,
        action: RawJson,
        ranks: DeckRanks,
        spellings: &mut FxHashMap<String, u16>,
    ) -> Result<()> {
        if !spellings.contains_key(action.source()) {
            let Ok(place) = u16::try_from(self.actions.len()) else {
                refuse!("the record spells more than {} different actions, which no game has", u16::MAX);
            };
            self.actions.push(ranks.read_action(&action.text())?);
            spellings.insert(action.source().to_owned(), place);
        }
        self.places.push(spellings[action.source()]);
        Ok(())
    }
}

/// Streams the records of a file, each with its line number.
pub(crate) struct RecordFile {
    path: PathBuf,
    lines: Lines<Box<dyn BufRead + Send>>,
    line: u64,
    /// A run's records share their rules, which take longer to compile than a game takes to replay.
    last_rules: Option<(String, Arc<Rules>)>,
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
        Ok(Some((self.line, self.parse(content(&line)).map_err(|error| error.at(place))?)))
    }

    fn parse(&mut self, line: &[u8]) -> Result<Record> {
        let text = str::from_utf8(line).map_err(|fault| fault.to_string());
        let record = match text.and_then(|text| RawJson::parse(text).map_err(|fault| fault.to_string())) {
            Ok(record) if record.is_object() => record,
            Ok(_) => refuse!("a record is a JSON object, one on each line"),
            Err(cause) => refuse!(
                "not valid JSON ({}); a record is a JSON object, whole on one line, in UTF-8 or UTF-16 with a byte-order mark",
                cause.replace("line 1 ", "")
            ),
        };
        let [format, name, players, rules, cards, decisions, caught, state] =
            record.fields(["format", "name", "players", "rules", "cards", "decisions", "caught", "state"])?;
        if let Some(format) = format
            && !format.whole().is_ok_and(|format| (1..=RECORD_FORMAT).contains(&format.into()))
        {
            refuse!(
                "`format` is {}, but this version reads format {RECORD_FORMAT}; correct it, or upgrade unolab",
                quoted(format.source())
            );
        }
        let rules = required(rules, "rules")?;
        let rules = self.rules(rules, required(players, "players")?.whole().map_err(within("players"))?)?;
        let decisions = decisions.map(|list| Decisions::read(list, rules.ranks));
        Ok(Record {
            name: name.filter(|name| name.source().starts_with('"')).map(|name| name.text().into_owned()),
            cards: read_cards(required(cards, "cards")?, rules.ranks).map_err(within("cards"))?,
            decisions: decisions.transpose().map_err(within("decisions"))?.unwrap_or_default(),
            caught: caught.map(read_caught).transpose().map_err(within("caught"))?.unwrap_or_default(),
            state: state.map(read_state).transpose().map_err(within("state"))?.unwrap_or_default(),
            rules,
        })
    }

    fn rules(&mut self, json: RawJson, players: u32) -> Result<Arc<Rules>> {
        if let Some((last, rules)) = &self.last_rules
            && (last.as_str(), rules.players) == (json.source(), players as usize)
        {
            return Ok(rules.clone());
        }
        let options = json.tree().and_then(|tree| match tree {
            Json::String(preset) => Options::preset(&preset),
            table => Options::from_stored(&table),
        });
        let rules = Arc::new(Rules::compile(options.map_err(within("rules"))?, players as usize)?);
        self.last_rules = Some((json.source().to_owned(), rules.clone()));
        Ok(rules)
    }
}

fn within(key: &str) -> impl Fn(Error) -> Error {
    move |error| error.at(format!("`{key}`"))
}

fn required<'a>(field: Option<RawJson<'a>>, key: &str) -> Result<RawJson<'a>> {
    field.ok_or_else(|| Error::input(format!("`{key}` is missing")))
}

fn read_cards(list: RawJson, ranks: DeckRanks) -> Result<Vec<Face>> {
    let mut cards = Vec::new();
    list.each_item(|card| ranks.read_card(&card.text()).map(|face| cards.push(face)))?;
    Ok(cards)
}

fn read_caught(list: RawJson) -> Result<Vec<Caught>> {
    let mut calls = Vec::new();
    list.each_item(|call| {
        let mut numbers = Vec::new();
        call.each_item(|number| number.whole().map(|number| numbers.push(number)))?;
        let [turn, seat] = numbers[..] else { refuse!("expected [turn, seat]") };
        calls.push(Caught { turn, seat });
        Ok(())
    })?;
    Ok(calls)
}

fn read_state(state: RawJson) -> Result<Vec<(&'static str, Json)>> {
    let mut known: Vec<(&str, Json)> = Vec::new();
    state.each_field(|key, value| {
        let folded = fold(key);
        match STATE_KEYS.into_iter().find(|known| *known == folded) {
            Some(key) if known.iter().any(|(seen, _)| *seen == key) => {
                refuse!("`{key}` is given twice; keep one")
            }
            Some(key) => known.push((key, value.tree().map_err(within(key))?)),
            None => {}
        }
        Ok(())
    })?;
    Ok(known)
}
