//! The options of one rank, built in or declared.

use super::Effect;
use super::script::{AnyCondition, AnyScript, Script};
use super::value::{Bounded, OptionValue, choices};
use crate::cards::{Color, Rank, RankSlot, built_in_rank};
use crate::error::Result;
use crate::input::{Node, Value, choose, fold, unmodelled};
use serde_json::{Value as Json, json};

choices! { WildColor { Named, Open, Keeps } }

pub(super) type Copies = Bounded<0, 8>;
pub(super) type Points = Bounded<0, 500>;

#[derive(Clone, Debug)]
pub(crate) struct RankOptions {
    pub name: String,
    pub is_wild: bool,
    pub effect: Effect,
    /// That of `Effect::Script`.
    pub script: Option<Script>,
    pub answer_when: AnyCondition,
    pub answer: AnyScript,
    /// The names of further ranks whose symbol it has.
    pub matches_as: Vec<String>,
    pub finishes: bool,
    // Only a wild may be given the first, and only a colored rank the second.
    pub(super) wild_color: Option<WildColor>,
    pub(super) colors: Option<Vec<Color>>,
    /// Whether it may add to a draw or pickup attack.
    pub stacks: bool,
    // Until they are given, these two follow `is_wild`, in whatever order the fields are set.
    copies: Option<Copies>,
    points: Option<Points>,
    /// Whether `effect` was set, if only to `none`.
    pub(super) is_effect_given: bool,
}

/// What can be said of a rank.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Wild,
    Copies,
    Effect,
    Points,
    Stacks,
    AnswerWhen,
    Answer,
    WildColor,
    Colors,
    MatchesAs,
    Finishes,
}

impl Field {
    /// The keys of a declaration.
    pub const DECLARED: [(&str, Self); 4] =
        [("wild", Self::Wild), ("copies", Self::Copies), ("effect", Self::Effect), ("points", Self::Points)];
    /// The options that go by rank, such as `copies.RANK`.
    pub const TABLES: [(&str, Self); 10] = [
        ("copies", Self::Copies),
        ("effects", Self::Effect),
        ("points", Self::Points),
        ("stacks", Self::Stacks),
        ("answer_when", Self::AnswerWhen),
        ("answer", Self::Answer),
        ("wild_color", Self::WildColor),
        ("colors", Self::Colors),
        ("matches_as", Self::MatchesAs),
        ("finishes", Self::Finishes),
    ];

    /// Whether a declaration holds it.
    pub fn is_declared(self) -> bool {
        Self::DECLARED.iter().any(|(_, field)| *field == self)
    }
}

impl RankOptions {
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            is_wild: false,
            effect: Effect::None,
            script: None,
            answer_when: AnyCondition(None),
            answer: AnyScript(None),
            matches_as: Vec::new(),
            finishes: true,
            wild_color: None,
            colors: None,
            stacks: true,
            copies: None,
            points: None,
            is_effect_given: false,
        }
    }

    /// As in the boxed game.
    pub fn built_in(slot: RankSlot) -> Self {
        let rank = Rank::built_in(slot);
        let effect = match rank {
            Rank::SKIP => Effect::Skip,
            Rank::REVERSE => Effect::Reverse,
            Rank::DRAW2 => Effect::Draw(2),
            Rank::WILD4 => Effect::Draw(4),
            _ => Effect::None,
        };
        let copies = (rank.number() == Some(0)).then_some(Bounded(1));
        let points = rank.number().map(|number| Bounded(number.into()));
        Self { is_wild: rank.is_wild(), effect, copies, points, ..Self::new(rank.name()) }
    }

    pub fn number(&self) -> Option<u8> {
        self.name.parse().ok()
    }

    /// In each deck and color; a wild has no color.
    pub fn copies(&self) -> u32 {
        self.copies.map_or(if self.is_wild { 4 } else { 2 }, |copies| copies.0)
    }

    pub fn points(&self) -> u32 {
        self.points.map_or(if self.is_wild { 50 } else { 20 }, |points| points.0)
    }

    pub fn wild_color(&self) -> WildColor {
        self.wild_color.unwrap_or(WildColor::Named)
    }

    /// For a colored rank.
    pub fn colors(&self) -> impl Iterator<Item = Color> {
        Color::ALL
            .into_iter()
            .filter(|color| self.colors.as_ref().is_none_or(|colors| colors.contains(color)))
    }

    /// Whether it answers attacks by a test of its own.
    pub fn has_answer(&self) -> bool {
        self.answer_when.0.is_some()
    }

    /// Whether it has an effect or an answer.
    pub fn acts(&self) -> bool {
        self.effect != Effect::None || self.has_answer()
    }

    /// The effect's name, or its script.
    pub fn effect_text(&self) -> String {
        self.script.as_ref().map_or_else(|| self.effect.to_string(), |script| script.text.to_string())
    }

    /// Whether a field that no declaration holds is as it is without being set.
    pub(super) fn has_default(&self, field: Field) -> bool {
        self.get(field) == Self { is_wild: self.is_wild, ..Self::new("") }.get(field)
    }

    /// Whether `Scope::Basic` covers it.
    pub(super) fn is_basic(&self) -> bool {
        self.effect.is_basic()
            && self.finishes
            && !self.has_answer()
            && self.matches_as.is_empty()
            && self.wild_color() == WildColor::Named
    }

    /// The ranks of `matches_as` must have their standard names.
    pub(super) fn set(&mut self, field: Field, node: &Node) -> Result<()> {
        match field {
            Field::Wild => self.is_wild = OptionValue::read(node)?,
            Field::Copies => self.copies = Some(OptionValue::read(node)?),
            Field::Effect => {
                ((self.effect, self.script), self.is_effect_given) = (Script::read_effect(node)?, true)
            }
            Field::AnswerWhen => self.answer_when = OptionValue::read(node)?,
            Field::Answer => self.answer = OptionValue::read(node)?,
            Field::WildColor => self.wild_color = Some(OptionValue::read(node)?),
            Field::Colors => self.colors = Some(read_colors(node)?),
            Field::MatchesAs => {
                self.matches_as =
                    node.items()?.iter().map(|it| it.text().map(String::from)).collect::<Result<_>>()?
            }
            Field::Finishes => self.finishes = OptionValue::read(node)?,
            Field::Points => self.points = Some(OptionValue::read(node)?),
            Field::Stacks => self.stacks = OptionValue::read(node)?,
        }
        Ok(())
    }

    /// Null for a field that a rank of this kind cannot have.
    pub(super) fn get(&self, field: Field) -> Json {
        match field {
            Field::Wild => self.is_wild.into(),
            Field::Copies => self.copies().into(),
            Field::Effect => self.effect_text().into(),
            Field::AnswerWhen => json!(self.answer_when),
            Field::Answer => json!(self.answer),
            Field::WildColor => json!(self.is_wild.then(|| self.wild_color())),
            Field::Colors => json!((!self.is_wild).then(|| Vec::from_iter(self.colors()))),
            Field::MatchesAs => json!(self.matches_as),
            Field::Finishes => self.finishes.into(),
            Field::Points => self.points().into(),
            Field::Stacks => self.stacks.into(),
        }
    }

    /// As a rules file declares it.
    pub(super) fn declaration(&self) -> Json {
        Field::DECLARED.into_iter().map(|(key, field)| (key, self.get(field))).collect()
    }
}

impl PartialEq for RankOptions {
    fn eq(&self, other: &Self) -> bool {
        let numbers = |rank: &Self| {
            (
                rank.is_wild,
                rank.effect,
                rank.stacks,
                rank.finishes,
                rank.copies(),
                rank.points(),
                rank.wild_color(),
            )
        };
        (&self.name, &self.script, &self.matches_as) == (&other.name, &other.script, &other.matches_as)
            && (&self.answer_when, &self.answer) == (&other.answer_when, &other.answer)
            && numbers(self) == numbers(other)
            && self.colors().eq(other.colors())
    }
}

/// The items of a list, or of a text that joins them with `+`, commas or spaces.
pub(super) fn list_items(node: &Node) -> Result<Vec<Node>> {
    let Value::Text(text) = &node.value else { return node.items() };
    let words = text.split([',', ' ', '[', ']', '"', '\'']).filter(|word| !["", "+"].contains(word));
    // `+2` is one rank.
    let items = words.flat_map(|word| {
        if built_in_rank(&fold(word)).is_some() { vec![word] } else { word.split('+').collect() }
    });
    Ok(items.filter(|_| fold(text) != "none").map(|item| Node::new(item, &node.place)).collect())
}

fn read_colors(node: &Node) -> Result<Vec<Color>> {
    let mut colors = Vec::new();
    for item in list_items(node)? {
        let position = item.parse(|text| {
            choose("color", text, &Color::ALL.map(Color::name))
                .map_err(|error| unmodelled(text).unwrap_or(error))
        });
        let color = Color::ALL[position?];
        if colors.contains(&color) {
            return Err(
                node.error(format!("`{color}` is listed twice; for more cards, raise the rank's copies"))
            );
        }
        colors.push(color);
    }
    if colors.is_empty() {
        return Err(node.error("list one to four colors; to take the rank out, set its copies to 0"));
    }
    Ok(colors)
}
