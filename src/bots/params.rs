//! A bot's numeric parameters, declared once.

use crate::error::Result;
use crate::input::{count, fraction, real};

pub(crate) struct Param {
    pub name: &'static str,
    pub default: f64,
    pub range: Range,
    pub meaning: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum Range {
    Share,
    Whole(u64, u64),
    Real(f64, f64),
}

impl Param {
    pub fn read(&self, text: &str) -> Result<f64> {
        let value = match self.range {
            Range::Share => fraction(text),
            Range::Whole(min, max) => count(text, min..=max).map(|whole| whole as f64),
            Range::Real(min, max) => real(text, min..=max),
        };
        value.map_err(|error| error.at(self.name))
    }

    pub fn values(&self) -> String {
        match self.range {
            Range::Share => "0 to 1".into(),
            Range::Whole(min, max) => format!("{min} to {max}"),
            Range::Real(min, max) => format!("{min} to {max}"),
        }
    }
}

/// Declares a struct of parameters, with `PARAMS` to list them and `from_fn` to fill them by name.
/// `from_fn` gives a missing one its default.
macro_rules! params {
    ($(#[$outer:meta])* $name:ident { $(#[doc = $meaning:literal] $field:ident = $default:literal in $range:expr,)+ }) => {
        $(#[$outer])*
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name<T = f64> { $(pub $field: T,)+ }

        impl $name {
            pub const PARAMS: &[$crate::bots::Param] = &[$($crate::bots::Param {
                name: stringify!($field),
                default: $default as f64,
                range: $range,
                meaning: $meaning.trim_ascii(),
            }),+];

            pub fn from_fn(value: impl Fn(&str) -> Option<f64>) -> Self {
                Self { $($field: value(stringify!($field)).unwrap_or($default as f64),)+ }
            }

            #[allow(dead_code, reason = "few bots convert their parameters")]
            pub fn map<T>(&self, convert: fn(f64) -> T) -> $name<T> {
                $name { $($field: convert(self.$field),)+ }
            }
        }
    };
}
pub(super) use params;
