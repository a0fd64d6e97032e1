//! A card and its two parts, with their names.

use crate::error::{Error, refuse};
use crate::input::{choose, fold, quoted};
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

/// One of the four colors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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

    #[inline(always)]
    pub(crate) fn from_index(index: u8) -> Self {
        Self::ALL[usize::from(index & 3)]
    }

    pub(crate) fn name(self) -> &'static str {
        ["red", "yellow", "green", "blue"][self as usize]
    }

    /// From a folded name or its first letter.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|color| name == color.name() || name == &color.name()[..1])
    }
}

/// What is printed on a card: `0` to `9`, `skip`, `reverse`, `draw2`, `wild` or `wild4`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Rank(u8);

#[allow(missing_docs)]
impl Rank {
    pub const SKIP: Self = Self(10);
    pub const REVERSE: Self = Self(11);
    pub const DRAW2: Self = Self(12);
    pub const WILD: Self = Self(13);
    pub const WILD4: Self = Self(14);
}

impl Rank {
    pub(crate) const TWO: Self = Self(2);
    pub(crate) const COUNT: usize = 15;
    const NAMES: [&str; Self::COUNT] =
        ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "skip", "reverse", "draw2", "wild", "wild4"];

    /// The face value, if this is a number.
    #[inline(always)]
    pub fn number(self) -> Option<u8> {
        (self.0 < 10).then_some(self.0)
    }

    /// Whether this is `wild` or `wild4`.
    #[inline(always)]
    pub fn is_wild(self) -> bool {
        self >= Self::WILD
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// Masked, so that indexing a table of 16 needs no bounds check.
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0 & 15)
    }

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }
}

/// A card's face. It parses from and prints as `r-5`, `g-skip`, `wild4`.
// The byte is rank * 4 + color, which is also the card's bit in a mask. Wilds have color 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Card(u8);

impl Card {
    pub(crate) const WILD: Self = Self(52);
    pub(crate) const WILD4: Self = Self(56);

    /// The card's rank.
    #[inline(always)]
    pub fn rank(self) -> Rank {
        Rank(self.0 >> 2)
    }

    /// The card's color; a wild has none.
    #[inline(always)]
    pub fn color(self) -> Option<Color> {
        (!self.is_wild()).then(|| Color::from_index(self.0))
    }

    pub(crate) fn new(color: Color, rank: Rank) -> Self {
        Self(rank.0 * 4 + if rank.is_wild() { 0 } else { color as u8 })
    }

    #[inline(always)]
    pub(crate) const fn from_index(index: u8) -> Self {
        Self(index)
    }

    /// Masked, so that indexing a table of 64 needs no bounds check.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> u64 {
        1 << self.index()
    }

    #[inline(always)]
    pub(crate) fn is_wild(self) -> bool {
        self >= Self::WILD
    }

    /// 0 to 3; for a wild it means nothing.
    #[inline(always)]
    pub(crate) fn color_index(self) -> usize {
        usize::from(self.0 & 3)
    }

    /// Appends the name. One copy of fixed size is much faster than `Display`.
    #[inline(always)]
    pub(crate) fn write_name(self, out: &mut Vec<u8>) {
        static NAMES: LazyLock<[([u8; 16], usize); 64]> = LazyLock::new(|| {
            std::array::from_fn(|index| {
                let name = Card(index.min(Card::WILD4.index()) as u8).to_string();
                (std::array::from_fn(|at| name.as_bytes().get(at).copied().unwrap_or(0)), name.len())
            })
        });
        let (padded, length) = &NAMES[self.index()];
        out.extend(padded);
        out.truncate(out.len() - padded.len() + length);
    }

    pub(crate) const fn points(self) -> u8 {
        match self.0 >> 2 {
            number @ 0..10 => number,
            10..13 => 20,
            _ => 50,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_wild() { "" } else { ["r-", "y-", "g-", "b-"][self.color_index()] })?;
        f.write_str(self.rank().name())
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Rank {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match fold(text).replace('_', "").as_str() {
            "+2" | "draw2" | "drawtwo" | "plus2" => Ok(Self::DRAW2),
            "+4" | "wild4" | "wild+4" | "draw4" | "wilddraw4" | "wilddrawfour" | "plus4" => Ok(Self::WILD4),
            _ => Ok(Self(choose("rank", text, &Self::NAMES)? as u8)),
        }
    }
}

impl FromStr for Card {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = fold(text);
        let colored = name.find(['_', '+']).and_then(|at| {
            let rank: Rank = name[at..].trim_start_matches('_').parse().ok()?;
            Some(Self::new(Color::named(&name[..at])?, rank)).filter(|card| !card.is_wild())
        });
        let wild =
            || name.parse().ok().filter(|rank: &Rank| rank.is_wild()).map(|rank| Self::new(Color::Red, rank));
        match colored.or_else(wild) {
            Some(card) => Ok(card),
            None => {
                refuse!("{} is no card; cards look like r-5, g-skip, b-draw2, wild or wild4", quoted(text))
            }
        }
    }
}
