//! The four colors, and sets of them.

use serde::Serialize;
use strum::{Display, IntoStaticStr};

/// One of the four colors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Display, IntoStaticStr, Serialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum Color {
    Red,
    Yellow,
    Green,
    Blue,
}

impl Color {
    /// Red, yellow, green, blue.
    pub const ALL: [Self; 4] = [Self::Red, Self::Yellow, Self::Green, Self::Blue];

    /// Only the lowest two bits count.
    #[inline(always)]
    pub(crate) const fn from_index(index: u8) -> Self {
        match index & 3 {
            0 => Self::Red,
            1 => Self::Yellow,
            2 => Self::Green,
            _ => Self::Blue,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    /// What a card's name starts with.
    pub(super) fn prefix(self) -> &'static str {
        ["r-", "y-", "g-", "b-"][self as usize]
    }

    /// From a folded name or its first letter.
    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|color| name == color.name() || name == &color.name()[..1])
    }
}

/// A set of colors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Colors(pub(super) u8);

impl Colors {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn of(color: impl Into<Option<Color>>) -> Self {
        Self(1 << color.into().map_or(4, |color| color as u8) & 15)
    }

    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
