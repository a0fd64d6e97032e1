//! Sets options from keys and values, as flags, files and records give them.

use super::options::CounterStart;
use super::ranks::{Field, list_items};
use super::script::is_word;
use super::value::OptionValue;
use super::writing::plain_text;
use super::{Options, RankOptions, unknown_in_rules};
use crate::cards::{Rank, RankSlot, built_in_rank, name_clash};
use crate::error::{Result, refuse};
use crate::input::{Node, Value, fold, limits, parse_toml, quoted, unknown_among, unmodelled};
use std::collections::{BTreeSet, HashMap};

const LONGEST_NAME: usize = 24;

/// The name in a folded key of the form `ranks.NAME` or `ranks.NAME.FIELD`, and the field.
fn rank_key(key: &str) -> Option<(&str, Option<&str>)> {
    let rest = key.strip_prefix("ranks.").or(key.strip_prefix("rank."))?;
    Some(rest.split_once('.').map_or((rest, None), |(name, field)| (name, Some(field))))
}

/// The option that a key of a rank's table stands for, unless it belongs to the declaration.
fn table_of(field: &str) -> Option<&'static str> {
    let further =
        Field::TABLES.into_iter().filter(|(_, field)| !field.is_declared()).map(|(table, _)| (table, table));
    further
        .chain([("name", "names"), ("text", "texts")])
        .find(|(key, _)| *key == field)
        .map(|(_, table)| table)
}

/// Like [`rank_key`]. A built-in rank may have a table too, which declares nothing.
fn declaration_key(key: &str) -> Option<(&str, Option<&str>)> {
    rank_key(key)
        .filter(|(name, field)| !Rank::BUILT_IN_NAMES.contains(name) || field.and_then(table_of).is_none())
}

/// The key of a rank's own table that sets what this table of all ranks does.
#[cfg(any(test, feature = "browser"))]
pub(crate) fn field_of(table: &str) -> &str {
    if ["effects", "names", "texts"].contains(&table) { table.trim_end_matches('s') } else { table }
}

/// One name for a key in its standard spelling, since `ranks.NAME.copies` sets what `copies.NAME` does.
pub(crate) fn setting_of(key: &str) -> String {
    match rank_key(key) {
        Some((name, Some("effect"))) => format!("effects.{name}"),
        Some((name, Some(table @ ("copies" | "points")))) => format!("{table}.{name}"),
        Some((name, Some(field))) if let Some(table) = table_of(field) => format!("{table}.{name}"),
        _ => key.to_owned(),
    }
}

fn check_name(name: &str) -> Result<()> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    if !name.starts_with(|c: char| c.is_ascii_lowercase())
        || !name.chars().all(is_allowed)
        || name.len() > LONGEST_NAME
    {
        refuse!(
            "the name {} must be 1 to {LONGEST_NAME} of the letters a to z, digits and `_`, starting with a letter",
            quoted(name)
        );
    }
    Ok(())
}

impl Options {
    /// Reads a table of `base` and overrides, as a user writes it. Each key changes one thing.
    pub fn from_table(table: &Node) -> Result<Self> {
        Self::read(table, false)
    }

    /// Reads the `rules` of a record or of stored settings. There a declaration replaces the preset's rank whole,
    /// and `copies.RANK` and the like override it.
    pub fn from_stored(json: &serde_json::Value) -> Result<Self> {
        Self::read(&Node::from_json(json)?, true)
    }

    fn read(table: &Node, is_stored: bool) -> Result<Self> {
        let mut entries = table.dotted_entries()?;
        let base = entries.iter().position(|(key, _)| key == "base").map(|at| entries.remove(at));
        let mut options = base.map_or(Ok(Self::default()), |(_, node)| node.parse(Self::preset))?;
        entries.sort_by_key(|(key, _)| declaration_key(key).is_none());
        let changes = entries.iter().map(|(key, node)| (key.as_str(), *node));
        for (key, node) in changes.clone().filter(|_| is_stored) {
            if let Some(slot) = options.declare_named_in(key, node)? {
                options.ranks[slot.position()] = RankOptions::new(&options.rank(slot).name);
            }
        }
        let spelled = if is_stored { options.set_stored(changes)? } else { options.set_all(changes)? };
        let mut seen = HashMap::new();
        for ((key, value), (_, node)) in spelled.iter().zip(&entries) {
            let fault = match seen.insert(setting_of(key), (key, value)) {
                Some((first, _)) if first == key => "is given twice".into(),
                Some((first, other)) if other != value && !is_stored => {
                    format!("is {value}, but `{first}` is {other}")
                }
                _ => continue,
            };
            return Err(node.error(format!("`{key}` {fault}; keep one")));
        }
        Ok(options)
    }

    /// Sets options in turn, and returns each as [`Self::set`] does. A key may name a rank that a later one declares.
    /// A new rank that looks like a slip is refused.
    pub fn set_all<'a>(
        &mut self,
        changes: impl Iterator<Item = (&'a str, &'a Node)> + Clone,
    ) -> Result<Vec<(String, String)>> {
        let known = self.ranks.len();
        let spelled = self.set_stored(changes.clone())?;
        for (key, node) in changes {
            if let Some(slot) = self.declare_named_in(&fold(key), node)?.filter(|it| it.position() >= known) {
                self.refuse_slip(slot, known).map_err(|error| error.at(&node.place))?;
            }
        }
        Ok(spelled)
    }

    /// Like [`Self::set_all`], for changes that were accepted once and must be so again.
    pub fn set_stored<'a>(
        &mut self,
        changes: impl Iterator<Item = (&'a str, &'a Node)> + Clone,
    ) -> Result<Vec<(String, String)>> {
        for (key, node) in changes.clone() {
            self.declare_named_in(&fold(key), node)?;
        }
        changes.map(|(key, node)| self.set(key, node)).collect()
    }

    /// The value of a key in its standard spelling.
    pub fn get(&self, key: &str) -> Option<String> {
        let key = &if rank_key(key).and_then(|(_, field)| table_of(field?)).is_some() {
            setting_of(key)
        } else {
            key.into()
        };
        let Some((name, field)) = declaration_key(key) else {
            return self.settings().into_iter().find(|(name, _)| name == key).map(|(_, value)| value);
        };
        let rank = self.declared().iter().find(|rank| rank.name == name)?;
        rank.declaration().get(field?).map(plain_text)
    }

    /// Sets one option and returns its key and value in their standard spelling.
    pub fn set(&mut self, key: &str, node: &Node) -> Result<(String, String)> {
        let (key, place) = (fold(key), &node.place);
        let named = Node {
            place: if place.is_empty() { key.clone() } else { format!("{place}: {key}") },
            ..node.clone()
        };
        if let Some(slot) = self.declare_named_in(&key, node)? {
            return self.set_declared(slot, declaration_key(&key).and_then(|(_, field)| field), &named);
        }
        let key = setting_of(&key);
        if let Some(spelled) = self.set_look(&key, &named)? {
            return Ok(spelled);
        }
        let (table, item) = key.split_once('.').unwrap_or((&key, ""));
        let table = if table == "effect" { "effects" } else { table };
        if ["counters", "counter"].contains(&table) {
            return self.set_counter(item, &named);
        }
        if let Some((table, field)) = Field::TABLES.into_iter().find(|(known, _)| *known == table) {
            let slot = self.find_rank(table, item).map_err(|error| error.at(place))?;
            let value = if field == Field::MatchesAs { self.with_standard_ranks(&named)? } else { named };
            let rank = &mut self.ranks[slot.position()];
            rank.set(field, &value)?;
            return Ok((format!("{table}.{}", rank.name), plain_text(&rank.get(field))));
        }
        match self.set_plain(&key, &named)? {
            Some(value) => Ok((key, plain_text(&value))),
            None if ["ranks", "rank"].contains(&table) => Err(named.error(
                "each rank needs a name: [ranks.NAME] in a rules file, or --set ranks.NAME.effect=skip2",
            )),
            None => Err(unknown_in_rules("rule option", &key, &Self::names(), &[]).at(place)),
        }
    }

    fn set_counter(&mut self, name: &str, node: &Node) -> Result<(String, String)> {
        if name.is_empty() {
            return Err(node.error("each counter needs a name and a start, as in `counters.coins = 3`"));
        }
        check_name(name).map_err(|error| error.at(&node.place))?;
        if is_word(name) {
            return Err(node.error(format!(
                "`{name}` is a word of the language of scripts; choose another name, such as `my_{name}`"
            )));
        }
        let start = CounterStart::read(node)?.0 as u8;
        match self.counters.iter().position(|(known, _)| known == name) {
            Some(index) => self.counters[index].1 = start,
            None if self.counters.len() == limits::COUNTERS => {
                return Err(node.error(format!(
                    "a rule set can have {} counters; let one serve two scripts",
                    limits::COUNTERS
                )));
            }
            None => self.counters.push((name.to_owned(), start)),
        }
        Ok((format!("counters.{name}"), start.to_string()))
    }

    /// A list of ranks, with each one once and under its standard name.
    fn with_standard_ranks(&self, list: &Node) -> Result<Node> {
        let slots = list_items(list)?
            .into_iter()
            .map(|item| item.parse(|name| self.find_rank("matches_as", &fold(name))));
        let slots = slots.collect::<Result<BTreeSet<_>>>()?;
        let names = slots.into_iter().map(|slot| Node::new(&self.rank(slot).name, &list.place));
        Ok(Node { value: Value::List(names.collect()), place: list.place.clone() })
    }

    /// If the folded `key` is about `ranks.NAME`, declares that rank unless it exists, and returns its slot.
    fn declare_named_in(&mut self, key: &str, node: &Node) -> Result<Option<RankSlot>> {
        let declared = declaration_key(key).map(|(name, _)| self.declare(name));
        declared.transpose().map_err(|error| error.at(&node.place))
    }

    fn declare(&mut self, name: &str) -> Result<RankSlot> {
        if let Some(slot) = self.slot_named(name).filter(|slot| slot.is_declared()) {
            return Ok(slot);
        }
        if self.slot_named(name).is_some() {
            refuse!(
                "the name `{name}` is taken by a built-in rank; choose another, \
                 or change that rank with `effects.{name}`, `copies.{name}` and `points.{name}`"
            );
        }
        check_name(name).map_err(|error| {
            error.advise("The name that players see can be any text: give it as `name` in that table.")
        })?;
        if self.declared().len() == RankSlot::MOST_DECLARED {
            refuse!(
                "`{name}` would be the 17th declared rank, but a rule set can have {}, its preset's included; \
                 drop one, or give a built-in rank the effect instead",
                RankSlot::MOST_DECLARED
            );
        }
        self.ranks.push(RankOptions::new(name));
        self.check_names().map(|()| RankSlot::at(self.ranks.len() - 1))
    }

    fn check_names(&self) -> Result<()> {
        let is_colored = |name: &str| self.declared().iter().any(|rank| rank.name == name && !rank.is_wild);
        for RankOptions { name, is_wild, .. } in self.declared() {
            if let Some(meaning) = name_clash(name, *is_wild, is_colored) {
                let what =
                    if *is_wild { "a wild's card has its rank's name, and the name" } else { "the name" };
                refuse!("{what} `{name}` is taken: it reads as {meaning}; choose another");
            }
        }
        Ok(())
    }

    /// Sets one field of a declared rank, or with no field those that a table gives.
    fn set_declared(&mut self, slot: RankSlot, field: Option<&str>, node: &Node) -> Result<(String, String)> {
        let name = self.rank(slot).name.clone();
        let Some(key) = field else {
            let table = match &node.value {
                Value::Table(_) => node.clone(),
                Value::Text(text) if text.trim_start().starts_with('{') => {
                    parse_toml(&format!("rank = {text}"), &node.place)?.entries()?[0].1.clone()
                }
                _ => {
                    return Err(
                        node.error(format!("expected a table, or one field: ranks.{name}.effect=skip2"))
                    );
                }
            };
            for (key, value) in table.entries()? {
                self.set_declared(slot, Some(&key), value)?;
            }
            return Ok((format!("ranks.{name}"), plain_text(&self.rank(slot).declaration())));
        };
        if let Some(table) = table_of(key) {
            // `set` puts the key behind the place.
            let place = node.place.trim_end_matches(&format!("ranks.{name}.{key}")).trim_end_matches(": ");
            return self.set(&format!("{table}.{name}"), &Node { place: place.into(), ..node.clone() });
        }
        let Some((_, field)) = Field::DECLARED.into_iter().find(|(known, _)| *known == key) else {
            let further =
                Field::TABLES.into_iter().map(|(table, _)| table).filter(|table| table_of(table).is_some());
            let keys = Vec::from_iter(
                Field::DECLARED.map(|(key, _)| key).into_iter().chain(further).chain(["name", "text"]),
            );
            return Err(match key {
                _ if key == "base" || Self::names().contains(&key) => node.error(format!(
                    "`{key}` is an option of the game, not of a rank; in a file, move it above the first [table]"
                )),
                "script" => node.error("a card's script is its `effect`, as in `effect = \"next draws 2\"`"),
                _ => unknown_in_rules("key of a rank", key, &keys, &[]).at(&node.place),
            });
        };
        self.ranks[slot.position()].set(field, node)?;
        self.check_names().map_err(|error| error.at(&node.place))?;
        Ok((format!("ranks.{name}.{key}"), plain_text(&self.rank(slot).get(field))))
    }

    pub fn slot_named(&self, name: &str) -> Option<RankSlot> {
        self.ranks().find(|(_, rank)| rank.name == name).map(|(slot, _)| slot)
    }

    /// A declared name comes before the other spellings of a built-in rank.
    pub fn find_rank(&self, table: &str, name: &str) -> Result<RankSlot> {
        if name.is_empty() {
            let fifth = unmodelled(table).map_or(String::new(), |refusal| format!(". As for {refusal}"));
            refuse!("`{table}` needs a rank, as in `{table}.skip`{fifth}");
        }
        if let Some(slot) = self.slot_named(name) {
            return Ok(slot);
        }
        let spelled = built_in_rank(name);
        if let Some(slot) = spelled
            && let Some(rival) = self.declared().iter().find(|rank| built_in_rank(&rank.name) == spelled)
        {
            refuse!(
                "`{table}.{name}` could mean two ranks of this deck; write `{table}.{}` or `{table}.{}`",
                rival.name,
                self.rank(slot).name
            );
        }
        spelled.ok_or_else(|| {
            let names: Vec<&str> = self.ranks.iter().map(|rank| rank.name.as_str()).collect();
            unknown_among("rank", name, &names, &names).advise(unmodelled(name).map_or_else(
                || "A rank of your own must be declared: [ranks.NAME] in a rules file, or --set ranks.NAME.effect=skip2.".into(),
                |refusal| refusal.to_string(),
            ))
        })
    }
}
