//! The options of one rank, built in or declared.

use super::Effect;
use super::value::{Bounded, OptionValue};
use crate::cards::{Rank, RankSlot};
use crate::error::Result;
use crate::input::Node;
use serde_json::Value as Json;

pub(super) type Copies = Bounded<0, 8>;
pub(super) type Points = Bounded<0, 500>;

#[derive(Clone, Debug)]
pub(crate) struct RankOptions {
    pub name: String,
    pub is_wild: bool,
    pub effect: Effect,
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
}

impl Field {
    /// The keys of a declaration.
    pub const DECLARED: [(&str, Self); 4] =
        [("wild", Self::Wild), ("copies", Self::Copies), ("effect", Self::Effect), ("points", Self::Points)];
    /// The options that go by rank, such as `copies.RANK`.
    pub const TABLES: [(&str, Self); 4] = [
        ("copies", Self::Copies),
        ("effects", Self::Effect),
        ("points", Self::Points),
        ("stacks", Self::Stacks),
    ];
}

impl RankOptions {
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            is_wild: false,
            effect: Effect::None,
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

    pub(super) fn set(&mut self, field: Field, node: &Node) -> Result<()> {
        match field {
            Field::Wild => self.is_wild = OptionValue::read(node)?,
            Field::Copies => self.copies = Some(OptionValue::read(node)?),
            Field::Effect => (self.effect, self.is_effect_given) = (OptionValue::read(node)?, true),
            Field::Points => self.points = Some(OptionValue::read(node)?),
            Field::Stacks => self.stacks = OptionValue::read(node)?,
        }
        Ok(())
    }

    pub(super) fn get(&self, field: Field) -> Json {
        match field {
            Field::Wild => self.is_wild.into(),
            Field::Copies => self.copies().into(),
            Field::Effect => self.effect.to_string().into(),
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
        let meaning = |rank: &Self| (rank.is_wild, rank.effect, rank.stacks, rank.copies(), rank.points());
        self.name == other.name && meaning(self) == meaning(other)
    }
}
