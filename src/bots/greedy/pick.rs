//! Scores as integers, and picking the best without branches.

use crate::cards::{Choice, Face, Faces, Scope};
use crate::engine::{Legal, Phase};
use std::hint::select_unpredictable;

/// A score's lowest 7 bits hold the choice and the next 10 a random number, so `max` picks the
/// choice and breaks ties fairly. Cards that are alike must be played alike, or card values would be biased.
pub(super) const STEP: i64 = 1 << 17;
const TIE_BITS: u64 = 0x1_ff80;
const TIE_BREAK_STRIDE: u32 = 11;
pub(super) const NO_CHANCE: i64 = i64::MIN / 2;

pub(super) fn scaled(weight: f64) -> i64 {
    (weight * 16.0).round() as i64 * STEP
}

#[inline(always)]
pub(super) fn only_if(condition: bool, score: i64) -> i64 {
    select_unpredictable(condition, score, 0)
}

#[inline(always)]
pub(super) fn count(faces: Faces) -> i64 {
    faces.count().into()
}

/// The best choice offered so far.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    best: i64,
    tie_break: u64,
}

impl Pick {
    #[inline(always)]
    pub fn new(tie_break: u64) -> Self {
        // Which of its bits break a tie is part of every pinned game.
        Self { best: NO_CHANCE, tie_break: tie_break.rotate_left(1) }
    }

    #[inline(always)]
    pub fn best(&self) -> Choice {
        Choice::from_index(self.best as u8)
    }

    pub fn score(&self) -> i64 {
        self.best & -STEP
    }

    /// Sets aside the tie-breaks of this many offers, which can then be made later or never.
    #[inline(always)]
    pub fn hold_back(&mut self, offers: u32) -> Self {
        let held_back = *self;
        self.tie_break = self.tie_break.rotate_right(offers * TIE_BREAK_STRIDE);
        held_back
    }

    #[inline(always)]
    pub fn merge(&mut self, other: Self) {
        self.best = self.best.max(other.best);
    }

    #[inline(always)]
    pub fn is_below(&self, score: i64) -> bool {
        self.best < score
    }

    #[inline(always)]
    pub fn offer(&mut self, choice: Choice, score: i64) {
        self.tie_break = self.tie_break.rotate_right(TIE_BREAK_STRIDE);
        self.best = self.best.max(score | (self.tie_break & TIE_BITS) as i64 | i64::from(choice.index()));
    }

    #[inline(always)]
    pub fn offer_if(&mut self, legal: Legal, choice: Choice, score: i64) {
        self.offer(choice, select_unpredictable(legal.choices.has(choice), score, NO_CHANCE));
    }

    /// Scores the built-in cards three at a time, with `Face::BLANK` for those that are lacking: a loop whose length
    /// changes with every hand would cost more in mispredictions. `score` is told the scope that the face lies in.
    #[inline(always)]
    pub fn offer_cards(&mut self, legal: Legal, score: impl Fn(Face, Scope) -> i64) {
        let mut cards = legal.choices.faces().within(Scope::Basic);
        loop {
            for _ in 0..if legal.phase == Phase::Drawn { 1 } else { 3 } {
                let face = cards.first_or_blank();
                self.offer(Choice::of_face(face), score(face, Scope::Basic));
                cards = cards.without_first();
            }
            if cards.is_empty() {
                break;
            }
        }
        for face in legal.choices.faces().only_declared().iter() {
            self.offer(Choice::of_face(face), score(face, Scope::Full));
        }
    }
}
