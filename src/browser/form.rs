//! A rule set as the fields of a form.

use crate::cards::{Color, RankSlot};
use crate::input::capitalized;
use crate::rules::{Look, OptionInfo, Options, RankOptions, field_of};
use serde::Serialize;
use std::collections::HashMap;

#[derive(Serialize)]
pub(super) struct Form {
    look: Vec<Field>,
    options: Vec<Field>,
    counters: Vec<Field>,
    cards: Vec<CardForm>,
}

#[derive(Serialize)]
struct CardForm {
    rank: String,
    title: String,
    /// In the whole deck.
    cards: u32,
    /// Whether the file declares it, so that it can be taken out again.
    is_own: bool,
    fields: Vec<Field>,
}

#[derive(Serialize)]
struct Field {
    /// As `--set` spells it.
    key: String,
    label: String,
    meaning: String,
    value: String,
    /// The valid values, if they are all names. Otherwise the field takes text.
    choices: Vec<String>,
    /// The valid values of a number, in words.
    range: Option<String>,
}

impl Field {
    fn new(option: &OptionInfo, key: String, label: &str, value: &str) -> Self {
        let are_names = option.domain.iter().all(|span| span.count() == 1);
        let is_number = matches!(&option.domain[..], [span] if span.at(0).parse::<u32>().is_ok());
        Self {
            key,
            label: capitalized(&label.replace('_', " ")),
            meaning: option.meaning.to_owned(),
            value: value.to_owned(),
            choices: option.domain.iter().filter(|_| are_names).map(|span| span.at(0)).collect(),
            range: is_number.then(|| option.values.clone()),
        }
    }
}

impl Form {
    /// The preset declares the first `given_ranks` of the declared ranks.
    pub fn of(options: &Options, given_ranks: usize) -> Self {
        let values: HashMap<String, String> =
            options.settings().into_iter().chain(options.look.settings()).collect();
        let catalog = Vec::from_iter(Options::look_catalog().chain(Options::catalog()));
        // A field for each option of this kind. Only the look may lack a value.
        let fields = |kind: &str, item: &str, label: Option<&str>| {
            let field = |option: &OptionInfo| {
                let (table, own_kind) = option.name.split_once('.').unwrap_or((option.name, ""));
                let key = if item.is_empty() { table.to_owned() } else { format!("{table}.{item}") };
                let is_look = Look::KEYS.iter().any(|(name, _)| *name == option.name);
                let value = values.get(&key).map(String::as_str).or(is_look.then_some(""));
                Some(Field::new(
                    option,
                    key,
                    label.unwrap_or(field_of(table)),
                    value.filter(|_| own_kind == kind)?,
                ))
            };
            Vec::from_iter(catalog.iter().filter_map(field))
        };
        let card = |(slot, rank): (RankSlot, &RankOptions)| {
            let wild = OptionInfo::of::<bool>("wild", "Whether it is a wild, or comes in each color", &[]);
            let wild =
                Field::new(&wild, format!("ranks.{}.wild", rank.name), "wild", &rank.is_wild.to_string());
            CardForm {
                rank: rank.name.clone(),
                title: options.card_title(&rank.name),
                cards: options.cards_of(slot),
                is_own: slot.position() >= RankSlot::BUILT_IN + given_ranks,
                fields: slot
                    .is_declared()
                    .then_some(wild)
                    .into_iter()
                    .chain(fields("RANK", &rank.name, None))
                    .collect(),
            }
        };
        let (mut look, plain): (Vec<_>, _) =
            fields("", "", None).into_iter().partition(|field| field.key == "title");
        look.extend(
            Color::ALL.into_iter().flat_map(|color| fields("COLOR", color.name(), Some(color.name()))),
        );
        Self {
            look,
            options: plain,
            counters: options
                .counters
                .iter()
                .flat_map(|(name, _)| fields("NAME", name, Some(name)))
                .collect(),
            cards: options.ranks().map(card).collect(),
        }
    }
}
