//! What a seat's draws say of its hand: how many of its unknown cards can have each color and each rank.

use crate::cards::{Color, DeckRanks, Face, Faces, RankSlot};
use derive_more::{BitAnd, BitOr, Not};
use std::hint::select_unpredictable;
use std::ops::{Index, IndexMut};
use wide::bytemuck::{cast, cast_mut, cast_ref};
use wide::u8x16;

/// A color or a rank: something that evidence can speak against.
#[derive(Clone, Copy)]
pub(crate) struct Attribute(usize);

impl Attribute {
    /// The ranks start on a vector's boundary.
    pub(super) const FIRST_RANK: usize = 16;
    pub(super) const COUNT: usize = Self::FIRST_RANK + RankSlot::COUNT;

    #[inline(always)]
    pub fn of_color(color: Color) -> Self {
        Self(color as usize)
    }

    #[inline(always)]
    pub fn of_rank(rank: RankSlot) -> Self {
        Self(Self::FIRST_RANK + rank.index())
    }

    /// A card's rank and color. A wild has its rank twice.
    #[inline(always)]
    pub(super) fn both(ranks: DeckRanks, face: Face) -> [Self; 2] {
        let rank = Self::of_rank(face.rank());
        [rank, select_unpredictable(ranks.is_wild(face), rank, Self::of_color(face.color_unless_wild()))]
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0
    }
}

/// A set of attributes, as a byte of ones for each.
#[derive(Clone, Copy, BitAnd, BitOr, Not)]
pub(super) struct Attributes(u8x16, u8x16, u8x16);

impl Attributes {
    #[inline(always)]
    pub fn of_color(color: Option<Color>) -> Self {
        let lanes = color.map_or(0, |color| 0xff_u32 << (8 * color as u32));
        Self(cast([lanes, 0, 0, 0]), u8x16::ZERO, u8x16::ZERO)
    }

    /// The ranks of which there is a face.
    #[inline(always)]
    pub fn of_ranks(faces: Faces) -> Self {
        let [built_in, declared] = faces.ranks_as_lanes();
        Self(u8x16::ZERO, built_in, declared)
    }
}

/// By attribute: how many of a hand's unknown cards can have it, if the seat only drew when it had to.
/// They are the newest ones, since a draw says nothing about cards that came after it.
#[derive(Clone, Copy)]
pub(super) struct Room([u8x16; 3]);

impl Room {
    pub const NONE: Self = Self([u8x16::ZERO; 3]);

    #[inline(always)]
    pub fn gain(&mut self, cards: u32) {
        self.change(|part| part.saturating_add(lanes(cards)));
    }

    #[inline(always)]
    pub fn limit(&mut self, cards: u32) {
        self.change(|part| part.min(lanes(cards)));
    }

    /// A card has left that was the `age`-th newest.
    #[inline(always)]
    pub fn lose(&mut self, age: u8) {
        // A lane that compares equal is all ones, which is -1.
        self.change(|part| part + part.simd_eq(part.max(u8x16::splat(age))));
    }

    #[inline(always)]
    pub fn rule_out(&mut self, Attributes(colors, built_in, declared): Attributes) {
        self.0 = [self.0[0] & !colors, self.0[1] & !built_in, self.0[2] & !declared];
    }

    #[inline(always)]
    fn change(&mut self, change: impl Fn(u8x16) -> u8x16) {
        self.0 = [change(self.0[0]), change(self.0[1]), change(self.0[2])];
    }
}

#[inline(always)]
fn lanes(cards: u32) -> u8x16 {
    u8x16::splat(cards.min(255) as u8)
}

impl Index<Attribute> for Room {
    type Output = u8;

    #[inline(always)]
    fn index(&self, attribute: Attribute) -> &u8 {
        &cast_ref::<_, [u8; Attribute::COUNT]>(&self.0)[attribute.0]
    }
}

impl IndexMut<Attribute> for Room {
    #[inline(always)]
    fn index_mut(&mut self, attribute: Attribute) -> &mut u8 {
        &mut cast_mut::<_, [u8; Attribute::COUNT]>(&mut self.0)[attribute.0]
    }
}
