//! Options as JSON, and as the keys and values of `--set`.

use super::ranks::Field;
use super::{BASIC_OPTIONS, Options, RankOptions};
use crate::cards::RankSlot;
use serde_json::{Map, Value as Json};

impl Options {
    /// The options that hold one value, with the turn limit as a number unless it can rise.
    fn plain_json(&self) -> Map<String, Json> {
        let mut all = self.given_json();
        if !self.has_rising_limit() {
            all["max_turns"] = self.max_turns.turns.into();
        }
        all
    }

    /// The form that [`Self::from_stored`] reads, as records hold it. The basic options are all written; any other
    /// is left out if it is at its default both here and in the base.
    pub fn to_json(&self) -> Json {
        let (base_name, base) = self.base();
        let (defaults, of_base) = (Self::default().plain_json(), base.plain_json());
        let is_written = |(position, (key, value)): &(usize, (String, Json))| {
            *position < BASIC_OPTIONS || *value != defaults[key] || *value != of_base[key]
        };
        let mut all = Map::from_iter([("base".to_owned(), base_name.into())]);
        all.extend(self.plain_json().into_iter().enumerate().filter(is_written).map(|(_, option)| option));
        let mut all = Json::from(all);
        for rank in self.declared() {
            all["ranks"][&rank.name] = rank.declaration();
        }
        for (table, field) in Field::TABLES {
            let written = self.ranks().filter(|&(slot, rank)| match field {
                _ if !field.is_declared() => !rank.has_default(field),
                _ if slot.is_declared() => false,
                Field::Points => rank.points() != base.rank(slot).points(),
                _ => true,
            });
            written.for_each(|(_, rank)| all[table][&rank.name] = rank.get(field));
        }
        self.counters.iter().for_each(|(name, start)| all["counters"][name] = (*start).into());
        all
    }

    /// Like [`Self::to_json`], with the look, as stored settings hold it.
    pub fn to_stored_json(&self) -> Json {
        let mut all = self.to_json();
        self.look.to_json().into_iter().for_each(|(key, value)| all[key] = value);
        all
    }

    fn counter_settings(&self) -> impl Iterator<Item = (String, Json)> {
        self.counters.iter().map(|(name, start)| (format!("counters.{name}"), (*start).into()))
    }

    /// Like [`Self::to_stored_json`], with every option that holds one value as it was given, and every built-in rank's points.
    pub fn to_full_json(&self) -> Json {
        let mut all = self.to_stored_json();
        self.given_json().into_iter().for_each(|(key, value)| all[key] = value);
        let built_in = self.ranks[..RankSlot::BUILT_IN].iter();
        all["points"] = built_in.map(|rank| (rank.name.clone(), rank.points())).collect();
        all
    }

    /// Every option but the look, as `--set` spells it. Set in this order, they make the same rules from `classic`.
    pub fn settings(&self) -> Vec<(String, String)> {
        let wilds =
            self.declared().iter().map(|rank| (format!("ranks.{}.wild", rank.name), rank.is_wild.into()));
        let by_rank = Field::TABLES.into_iter().flat_map(|(table, field)| {
            self.ranks.iter().map(move |rank| (format!("{table}.{}", rank.name), rank.get(field)))
        });
        let all = self
            .plain_json()
            .into_iter()
            .chain(wilds)
            .chain(by_rank.filter(|(_, value)| !value.is_null()))
            .chain(self.counter_settings());
        all.map(|(key, value)| (key, plain_text(&value))).collect()
    }

    /// The settings in which `self` departs from `other`. A rank that only `self` has is told by its declaration.
    pub fn changes_from(&self, other: &Self) -> Vec<(String, String)> {
        let theirs = other.plain_json();
        let differs = |(key, value): &(String, Json)| match key.as_str() {
            "max_turns" => !self.shares_limit_with(other),
            _ => *value != theirs[key],
        };
        let mut changes: Vec<_> = self.plain_json().into_iter().filter(differs).collect();
        let mut pairs = Vec::new();
        for rank in &self.ranks {
            let known = other.ranks.iter().find(|known| known.name == rank.name);
            let mut before = known.cloned().unwrap_or_else(|| RankOptions::new(&rank.name));
            if known.is_none() || before.is_wild != rank.is_wild {
                changes.push((format!("ranks.{}.wild", rank.name), rank.is_wild.into()));
                before.is_wild = rank.is_wild;
            }
            pairs.extend((*rank != before).then_some((rank, before)));
        }
        for (table, field) in Field::TABLES {
            let changed = pairs.iter().filter(|(rank, before)| rank.get(field) != before.get(field));
            changes.extend(changed.map(|(rank, _)| (format!("{table}.{}", rank.name), rank.get(field))));
        }
        changes.extend(
            self.counter_settings().filter(|own| other.counter_settings().all(|theirs| theirs != *own)),
        );
        changes.into_iter().map(|(key, value)| (key, plain_text(&value))).collect()
    }
}

pub(super) fn plain_text(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Array(items) if items.is_empty() => "none".into(),
        Json::Array(items) => Vec::from_iter(items.iter().map(plain_text)).join("+"),
        Json::Object(fields) => Vec::from_iter(fields.values().map(plain_text)).join(":"),
        Json::Null => "none".into(),
        other => other.to_string(),
    }
}
