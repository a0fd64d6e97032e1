//! Actions as the engine holds them. The question says whether they are cards, colors, seats or options.

use super::{Color, Face, Faces, SEAT_SLOTS, Scope, Seats};
use derive_more::{BitAnd, BitOr, Not};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Choice(u8);

impl Choice {
    pub const COUNT: usize = Face::COUNT;
    pub const DRAW: Self = Self(60);
    pub const ACCEPT: Self = Self(61);
    pub const PASS: Self = Self(62);
    pub const CHALLENGE: Self = Self(63);

    #[inline(always)]
    pub fn of_face(face: Face) -> Self {
        Self(face.0)
    }

    #[inline(always)]
    pub fn of_color(color: Color) -> Self {
        Self(color as u8)
    }

    #[inline(always)]
    pub fn of_seat(seat: usize) -> Self {
        Self(seat as u8)
    }

    /// Counted from 1.
    #[inline(always)]
    pub fn of_option(option: usize) -> Self {
        Self(option as u8)
    }

    #[inline(always)]
    pub fn option(self) -> usize {
        self.0.into()
    }

    /// Only the bits below [`Self::COUNT`] count.
    #[inline(always)]
    pub fn from_index(index: u8) -> Self {
        Self(index % Self::COUNT as u8)
    }

    #[inline(always)]
    pub fn index(self) -> u8 {
        self.0
    }

    /// For a question that asks for cards.
    #[inline(always)]
    pub fn is_card(self) -> bool {
        !(Self::DRAW.0..=Self::CHALLENGE.0).contains(&self.0)
    }

    #[inline(always)]
    pub fn face(self, scope: Scope) -> Face {
        Face(self.0).within(scope)
    }

    /// The same choice, now known to the compiler to lie in `scope`.
    #[inline(always)]
    pub fn within(self, scope: Scope) -> Self {
        Self::of_face(self.face(scope))
    }

    #[inline(always)]
    pub fn color(self) -> Color {
        Color::from_index(self.0)
    }

    #[inline(always)]
    pub fn seat(self) -> usize {
        usize::from(self.0) % SEAT_SLOTS
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, BitAnd, BitOr, Not)]
pub(crate) struct Choices(Faces);

impl Choices {
    pub const NONE: Self = Self(Faces::NONE);
    pub const COLORS: Self = Self(Faces::built_in(15));

    #[inline(always)]
    pub fn of(choice: Choice) -> Self {
        Self(Faces::of(Face(choice.0)))
    }

    #[inline(always)]
    pub fn of_faces(faces: Faces) -> Self {
        Self(faces)
    }

    #[inline(always)]
    pub fn of_seats(seats: Seats) -> Self {
        Self(Faces::built_in(seats.0.into()))
    }

    #[inline(always)]
    pub fn of_options(count: usize) -> Self {
        Self(Faces::built_in((2 << count) - 2))
    }

    #[inline(always)]
    pub fn with_if(self, choice: Choice, condition: bool) -> Self {
        self | Self::of(choice).when(condition)
    }

    /// For a question that asks for cards.
    #[inline(always)]
    pub fn faces(self) -> Faces {
        self.0 & Faces::ANY
    }

    #[inline(always)]
    pub fn within(self, scope: Scope) -> Self {
        Self(self.0.within(scope))
    }

    #[inline(always)]
    pub fn when(self, condition: bool) -> Self {
        Self(self.0.when(condition))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub fn has(self, choice: Choice) -> bool {
        self.0.has(Face(choice.0))
    }

    #[inline(always)]
    pub fn has_several(self) -> bool {
        self.0.has_several()
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.0.count() as usize
    }

    #[inline(always)]
    pub fn first(self) -> Choice {
        Choice(self.0.first().0)
    }

    #[inline(always)]
    pub fn nth(self, n: usize) -> Choice {
        Choice(self.0.nth(n).0)
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Choice> {
        self.0.iter().map(Choice::of_face)
    }

    /// The order in which users see them: declared cards come before `draw` and its like.
    pub fn iter_cards_first(self) -> impl Iterator<Item = Choice> {
        Self(self.0 & Faces::ANY).iter().chain(Self(self.0 & !Faces::ANY).iter())
    }
}
