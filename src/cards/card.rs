//! Ranks and cards as they are printed.

use super::{Color, Face, RankSlot};
use crate::error::{Result, refuse};
use derive_more::{Debug, Display};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::hint::select_unpredictable;
use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard};

/// What is printed on a card: `0` to `9`, `skip`, `reverse`, `draw2`, `wild`, `wild4`, or a name that
/// a rule set declares.
// A built-in rank is its slot. A declared one is `FIRST_DECLARED` + 2 × the number of its name, + 1 for a wild.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Display)]
#[display("{}", self.name())]
#[debug("{self}")]
pub struct Rank(u32);

#[allow(missing_docs)]
impl Rank {
    pub const SKIP: Self = Self(10);
    pub const REVERSE: Self = Self(11);
    pub const DRAW2: Self = Self(12);
    pub const WILD: Self = Self(13);
    pub const WILD4: Self = Self(14);
}

const FIRST_DECLARED: u32 = 16;
/// So that a card fits 32 bits.
const MOST_NAMES: usize = 1 << 22;

/// Every rank that this process has declared, so that a card can print and parse with no deck at hand.
#[derive(Default)]
struct Register {
    names: Vec<&'static str>,
    /// By name: the rank as a colored one and as a wild, if it was declared so.
    ranks: FxHashMap<&'static str, [Option<Rank>; 2]>,
}

static REGISTER: LazyLock<RwLock<Register>> = LazyLock::new(RwLock::default);

fn register() -> RwLockReadGuard<'static, Register> {
    REGISTER.read().unwrap_or_else(PoisonError::into_inner)
}

impl Rank {
    pub(crate) const BUILT_IN_NAMES: [&str; RankSlot::BUILT_IN] =
        ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "skip", "reverse", "draw2", "wild", "wild4"];

    /// The face value, if this is a number.
    #[inline(always)]
    pub fn number(self) -> Option<u8> {
        (self.0 < 10).then_some(self.0 as u8)
    }

    /// Whether this is `wild`, `wild4` or a declared wild.
    #[inline(always)]
    pub fn is_wild(self) -> bool {
        if self.is_declared() { self.0 % 2 == 1 } else { self.0 >= Self::WILD.0 }
    }

    pub(crate) const fn built_in(slot: RankSlot) -> Self {
        Self(slot.0 as u32)
    }

    pub(super) fn declare(name: &str, is_wild: bool) -> Result<Self> {
        if let Some(known) = Self::declared(name, is_wild) {
            return Ok(known);
        }
        let mut register = REGISTER.write().unwrap_or_else(PoisonError::into_inner);
        let Register { names, ranks } = &mut *register;
        if names.len() == MOST_NAMES {
            refuse!("more than {MOST_NAMES} different ranks have been declared; split the work");
        }
        let name: &'static str = name.to_owned().leak();
        Ok(*ranks.entry(name).or_default()[usize::from(is_wild)].get_or_insert_with(|| {
            names.push(name);
            Self(FIRST_DECLARED + 2 * (names.len() as u32 - 1) + u32::from(is_wild))
        }))
    }

    /// The rank, if any rule set has declared it.
    pub(super) fn declared(name: &str, is_wild: bool) -> Option<Self> {
        register().ranks.get(name)?[usize::from(is_wild)]
    }

    #[inline(always)]
    pub(crate) fn is_declared(self) -> bool {
        self.0 >= FIRST_DECLARED
    }

    /// Its slot in every deck, unless it is declared.
    #[inline(always)]
    pub(crate) fn built_in_slot(self) -> Option<RankSlot> {
        (!self.is_declared()).then_some(RankSlot(self.0 as u8))
    }

    pub(crate) fn name(self) -> &'static str {
        match self.0.checked_sub(FIRST_DECLARED) {
            Some(declared) => register().names[declared as usize / 2],
            None => Self::BUILT_IN_NAMES[self.0 as usize],
        }
    }
}

impl Serialize for Rank {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The built-in ranks as in the deck, then the declared ones by name.
impl Ord for Rank {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |rank: &Self| (rank.0.min(FIRST_DECLARED), rank.name(), rank.is_wild());
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Rank {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A card. It parses from and prints as `r-5`, `g-skip`, `wild4`. A card of a declared rank, such as `r-storm`,
/// parses once rules that declare it have been made.
// The lowest byte is its face in the deck that it came from. Above it is the rank, if that is declared.
#[derive(Clone, Copy, Debug, Display)]
#[display("{}{}", self.color().map_or("", Color::prefix), self.rank())]
#[debug("{self}")]
pub struct Card(u32);

impl Card {
    /// Fills the unused places of a list.
    pub(crate) const FILLER: Self = Self(0);

    /// The card's rank.
    #[inline(always)]
    pub fn rank(self) -> Rank {
        if self.0 >> 8 == 0 { Rank(self.0 >> 2) } else { Rank(self.0 >> 8) }
    }

    /// The card's color; a wild has none.
    #[inline(always)]
    pub fn color(self) -> Option<Color> {
        (!self.rank().is_wild()).then(|| self.face().color_unless_wild())
    }

    #[inline(always)]
    pub(super) fn new(rank: Rank, face: Face) -> Self {
        Self(u32::from(face.0) | select_unpredictable(face.is_declared(), rank.0 << 8, 0))
    }

    /// A card that came from no deck. A wild ignores the color.
    pub(super) fn printed(rank: Rank, color: Color) -> Self {
        let slot = rank.built_in_slot().unwrap_or(RankSlot::at(RankSlot::BUILT_IN));
        Self::new(rank, Face::new(slot, if rank.is_wild() { Color::Red } else { color }))
    }

    /// Only for a card that the engine gave out; `DeckRanks::face_of` places any other.
    #[inline(always)]
    pub(crate) fn face(self) -> Face {
        Face(self.0 as u8)
    }
}

impl PartialEq for Card {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.rank(), self.0 % 4) == (other.rank(), other.0 % 4)
    }
}

impl Eq for Card {}

impl Hash for Card {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.rank().0 * 4 + self.0 % 4);
    }
}

impl Ord for Card {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.rank(), self.color()).cmp(&(other.rank(), other.color()))
    }
}

impl PartialOrd for Card {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Serialize for Card {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
