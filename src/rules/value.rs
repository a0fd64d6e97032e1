//! The kinds of value that an option can hold.

use crate::error::{Error, Result, refuse};
use crate::input::{Node, boolean, choose, count, unknown_among, unmodelled};
use serde::Serialize;
use std::ops::RangeInclusive;

/// One valid value, or a series such as `1 to 8` or `draw1 to draw10`.
#[derive(Clone)]
pub(crate) struct Span {
    pub(super) stem: &'static str,
    numbers: Option<RangeInclusive<u32>>,
}

impl Span {
    pub(super) fn one(name: &'static str) -> Self {
        Self { stem: name, numbers: None }
    }

    pub(super) const fn series(stem: &'static str, first: u32, last: u32) -> Self {
        Self { stem, numbers: Some(first..=last) }
    }

    pub(super) fn has(&self, number: u32) -> bool {
        self.numbers.as_ref().is_some_and(|numbers| numbers.contains(&number))
    }

    pub fn count(&self) -> usize {
        self.numbers.clone().map_or(1, Iterator::count)
    }

    /// The value at this position, from 0.
    pub fn at(&self, position: usize) -> String {
        let number = self.numbers.as_ref().map(|numbers| (*numbers.start() as usize + position).to_string());
        format!("{}{}", self.stem, number.unwrap_or_default())
    }

    /// Its one value, or both ends with `joint` between them.
    pub fn written(&self, joint: &str) -> String {
        if self.count() == 1 { self.at(0) } else { [self.at(0), self.at(self.count() - 1)].join(joint) }
    }
}

pub(crate) trait OptionValue: Serialize + Sized {
    fn read(node: &Node) -> Result<Self>;

    /// Every valid value; none if they are too many to try.
    fn spans() -> Vec<Span> {
        Vec::new()
    }

    /// The valid values, in words.
    fn values() -> Vec<String> {
        Self::spans().iter().map(|span| span.written(" to ")).collect()
    }
}

impl OptionValue for bool {
    fn read(node: &Node) -> Result<Self> {
        node.parse(boolean)
    }

    fn spans() -> Vec<Span> {
        ["false", "true"].map(Span::one).into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Bounded<const MIN: u32, const MAX: u32>(pub u32);

impl<const MIN: u32, const MAX: u32> OptionValue for Bounded<MIN, MAX> {
    fn read(node: &Node) -> Result<Self> {
        Ok(Self(node.parse(|text| count(text, MIN.into()..=MAX.into()))? as u32))
    }

    fn spans() -> Vec<Span> {
        vec![Span::series("", MIN, MAX)]
    }
}

/// An enum whose variants are the named values of an option.
pub(super) trait Named: strum::VariantArray + strum::VariantNames + Serialize + Copy {}

macro_rules! choices {
    ($($name:ident { $($variant:ident),+ })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, strum::VariantArray, strum::VariantNames)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub(crate) enum $name { $($variant),+ }

        impl $crate::rules::value::Named for $name {}
    )+};
}
pub(super) use choices;

impl<T: Named> OptionValue for T {
    fn read(node: &Node) -> Result<Self> {
        let names = <T as strum::VariantNames>::VARIANTS;
        // `no` can only mean `off`, but `yes` could be any of the other values.
        let position = node.parse(|text| match boolean(text) {
            Ok(false) if names[0] == "off" => Ok(0),
            Ok(true) if names[0] == "off" => {
                refuse!("`{text}` is ambiguous; choose one of {}", names[1..].join(", "))
            }
            _ => choose("value", text, names).map_err(|error| unmodelled(text).unwrap_or(error)),
        });
        Ok(<T as strum::VariantArray>::VARIANTS[position?])
    }

    fn spans() -> Vec<Span> {
        <T as strum::VariantNames>::VARIANTS.iter().copied().map(Span::one).collect()
    }
}

/// An error for a name in a rule set. `further` are names to suggest that `valid` only describes.
pub(crate) fn unknown_in_rules(
    what: &str,
    name: &str,
    valid: &[impl AsRef<str>],
    further: &[String],
) -> Error {
    let valid: Vec<&str> = valid.iter().map(AsRef::as_ref).collect();
    let candidates: Vec<&str> = valid.iter().copied().chain(further.iter().map(String::as_str)).collect();
    unmodelled(name).unwrap_or_else(|| unknown_among(what, name, &valid, &candidates))
}
