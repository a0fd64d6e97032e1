//! The places of ranks and cards in a deck.
//!
//! A face is rank × 4 + color, and a wild has color 0. Slots 0 to 14 hold the built-in ranks, slot 15 lends its
//! four faces to the actions that are no cards, and slots 16 to 31 hold the declared ranks.

use super::Color;

/// How much of the rules a piece of code must allow for. Hot code gets it as a constant, so that the
/// compiler drops the rest. `Full` is always right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Only built-in ranks, and only the kinds of rule that `classic`, `super` and `extreme` vary.
    Basic,
    Full,
}

impl Scope {
    #[inline(always)]
    pub const fn is_full(self) -> bool {
        matches!(self, Self::Full)
    }

    /// Runs a copy of `work` in which the scope is a constant, provided that `work` is inlined.
    #[inline(always)]
    pub fn specialized<T>(self, work: impl FnOnce(Self) -> T) -> T {
        if self.is_full() { work(Self::Full) } else { work(Self::Basic) }
    }

    #[inline(always)]
    pub(super) const fn faces(self) -> usize {
        if self.is_full() { Face::COUNT } else { Face::COUNT / 2 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RankSlot(pub(super) u8);

impl RankSlot {
    pub const COUNT: usize = 32;
    pub const BUILT_IN: usize = 15;
    pub const MOST_DECLARED: usize = 16;
    pub const TWO: Self = Self(2);
    pub const DRAW2: Self = Self(12);
    pub const WILD: Self = Self(13);
    pub const WILD4: Self = Self(14);

    /// The slot of a deck's `position`-th rank, counting the built-in ones first.
    pub fn at(position: usize) -> Self {
        Self((position + usize::from(position >= Self::BUILT_IN)) as u8)
    }

    /// The inverse of [`Self::at`].
    #[inline(always)]
    pub fn position(self) -> usize {
        self.index() - usize::from(self.is_declared())
    }

    /// Masked, so that indexing a table needs no bounds check.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    #[inline(always)]
    pub fn is_declared(self) -> bool {
        self.index() > Self::BUILT_IN
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Face(pub(super) u8);

impl Face {
    pub const COUNT: usize = 128;
    /// The faces that every deck can have.
    pub const BUILT_IN_COUNT: usize = Self::WILD.index() + 2;
    pub const WILD: Self = Self::new(RankSlot::WILD, Color::Red);
    pub const WILD4: Self = Self::new(RankSlot::WILD4, Color::Red);
    /// No card has this face or its rank, so tables can hold a neutral entry for it.
    pub const BLANK: Self = Self(63);

    #[inline(always)]
    pub(super) const fn new(rank: RankSlot, color: Color) -> Self {
        Self(rank.0 * 4 + color as u8)
    }

    /// Masked, so that indexing a table needs no bounds check.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    /// The same face, now known to the compiler to lie in `scope`.
    #[inline(always)]
    pub const fn within(self, scope: Scope) -> Self {
        Self(self.0 % scope.faces() as u8)
    }

    #[inline(always)]
    pub fn rank(self) -> RankSlot {
        RankSlot(self.0 >> 2)
    }

    /// For a wild this means nothing.
    #[inline(always)]
    pub fn color_unless_wild(self) -> Color {
        Color::from_index(self.0)
    }

    #[inline(always)]
    pub(super) const fn is_declared(self) -> bool {
        self.index() >= 64
    }

    /// Its bit in its word of a set.
    #[inline(always)]
    pub(super) const fn bit(self) -> u64 {
        1 << (self.0 % 64)
    }
}

/// What the next card must match: the top card, or the color that was named for a wild.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Target(Face);

impl Target {
    pub const COUNT: usize = Face::COUNT;

    #[inline(always)]
    pub const fn card(face: Face) -> Self {
        Self(face)
    }

    /// These borrow the faces of the slot that holds no rank.
    #[inline(always)]
    pub fn named(color: Color) -> Self {
        Self(Face::new(Face::BLANK.rank(), color))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.index()
    }
}
