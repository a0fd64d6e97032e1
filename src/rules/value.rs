//! The kinds of value that an option can hold.

use super::Effect;
use crate::error::Result;
use crate::input::{Node, boolean, count};
use serde_json::Value as Json;

pub(crate) trait OptionValue: Sized {
    fn read(node: &Node) -> Result<Self>;
    fn to_json(&self) -> Json;
    /// The valid values, in words.
    fn values() -> String;
    /// The same as items of `--vary`, which may be ranges. Empty if there is no end to them.
    fn spans() -> Vec<String> {
        Vec::new()
    }
}

impl OptionValue for bool {
    fn read(node: &Node) -> Result<Self> {
        node.parse(boolean)
    }

    fn to_json(&self) -> Json {
        (*self).into()
    }

    fn values() -> String {
        "true, false".into()
    }

    fn spans() -> Vec<String> {
        vec!["false".into(), "true".into()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounded<const MIN: u32, const MAX: u32>(pub u32);

impl<const MIN: u32, const MAX: u32> OptionValue for Bounded<MIN, MAX> {
    fn read(node: &Node) -> Result<Self> {
        Ok(Self(node.parse(|text| count(text, MIN.into()..=MAX.into()))? as u32))
    }

    fn to_json(&self) -> Json {
        self.0.into()
    }

    fn values() -> String {
        format!("{MIN} to {MAX}")
    }

    fn spans() -> Vec<String> {
        vec![format!("{MIN}..{MAX}")]
    }
}

impl OptionValue for Effect {
    fn read(node: &Node) -> Result<Self> {
        node.parse(str::parse)
    }

    fn to_json(&self) -> Json {
        self.to_string().into()
    }

    fn values() -> String {
        Self::names().join(", ")
    }

    fn spans() -> Vec<String> {
        Self::all().map(|effect| effect.to_string()).collect()
    }
}

/// Declares enums whose variants are the named values of an option.
macro_rules! choices {
    ($($name:ident { $($variant:ident = $text:literal),+ })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name { $($variant),+ }

        impl $crate::rules::value::OptionValue for $name {
            fn read(node: &$crate::input::Node) -> $crate::error::Result<Self> {
                let position = node.parse(|text| $crate::rules::value::choice(text, &[$($text),+]))?;
                Ok([$(Self::$variant),+][position])
            }

            fn to_json(&self) -> serde_json::Value {
                [$($text),+][*self as usize].into()
            }

            fn values() -> String {
                [$($text),+].join(", ")
            }

            fn spans() -> Vec<String> {
                vec![$($text.into()),+]
            }
        }
    )+};
}
pub(super) use choices;

/// `no` can only mean `off`, but `yes` could be any of the other values.
pub(super) fn choice(text: &str, names: &[&str]) -> Result<usize> {
    match boolean(text) {
        Ok(false) if names[0] == "off" => Ok(0),
        Ok(true) if names[0] == "off" => {
            crate::error::refuse!("`{text}` is ambiguous; choose one of {}", names[1..].join(", "))
        }
        _ => crate::input::choose("value", text, names)
            .map_err(|error| crate::input::unmodelled(text).unwrap_or(error)),
    }
}
