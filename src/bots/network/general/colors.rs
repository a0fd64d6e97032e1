//! The features of a color, for all four at once.

use super::position::{Position, lanes};
use crate::bots::Attribute;
use crate::bots::network::groups::{Crosses, Groups, Sink, colors_by};
use crate::cards::{Color, Faces};
use wide::f32x4;

/// What those features are made of. The position and most of its actions share them.
#[derive(Clone, Copy)]
pub(super) struct ColorFacts {
    /// The viewer's faces that are `Deck::tempo`.
    tempo: f32x4,
    /// The seat whose hand decides what may follow, and its feature.
    watched: (usize, Crosses),
    /// What a further seat can hold.
    others_room: f32x4,
}

pub(super) struct ColorFeatures([Crosses; 3]);

impl ColorFeatures {
    #[inline(always)]
    pub fn describe(&self, groups: &mut Groups<impl Sink>, color: Color) {
        let [own, watched, unseen] = &self.0;
        groups.one_of(own, color as usize);
        groups.one_of(watched, color as usize);
        groups.one_of(unseen, color as usize);
    }
}

#[inline(always)]
fn by_color(count: impl Fn(Color) -> u32) -> f32x4 {
    lanes([count(Color::Red), count(Color::Yellow), count(Color::Green), count(Color::Blue)])
}

impl Position<'_> {
    #[inline(always)]
    pub fn color_facts(&self) -> ColorFacts {
        self.watching(self.next, self.count_by_color(self.held & self.deck.tempo))
    }

    /// After an action. They hold only for the color of its card.
    #[inline(always)]
    pub fn color_facts_after(&self, before: &ColorFacts, loses_tempo: bool, watched: usize) -> ColorFacts {
        let tempo = before.tempo - f32::from(loses_tempo);
        if watched == before.watched.0 {
            ColorFacts { tempo, ..*before }
        } else {
            self.watching(watched, tempo)
        }
    }

    #[inline(always)]
    fn watching(&self, watched: usize, tempo: f32x4) -> ColorFacts {
        let other = if watched == self.leader { self.previous } else { self.leader };
        let ((room, known), (others_room, _)) = (self.room_by_color(watched), self.room_by_color(other));
        let named = by_color(|color| (self.evidence.named[watched] == Some(color)).into());
        let is_partner = f32x4::splat(self.team.has(watched).into());
        let feature = Crosses::of([(room, 6), (known.fast_max(named), 3), (is_partner, 2)]);
        ColorFacts { tempo, watched: (watched, feature), others_room }
    }

    /// Once the viewer has `laid` that many cards of the color.
    #[inline(always)]
    pub fn color_features(&self, facts: &ColorFacts, laid: u32) -> ColorFeatures {
        let cards = (lanes(self.contents.by_color()) - laid as f32).fast_max(f32x4::ZERO);
        let in_play = by_color(|color| self.evidence.in_play(Attribute::of_color(color)).into());
        ColorFeatures([
            Crosses::of([((cards - facts.tempo).fast_max(f32x4::ZERO), 8), (facts.tempo, 4)]),
            facts.watched.1,
            Crosses::of([(self.unseen_shares(in_play, cards, 20), 9), (facts.others_room, 3)]),
        ])
    }

    #[inline(always)]
    fn count_by_color(&self, faces: Faces) -> f32x4 {
        by_color(
            #[inline(always)]
            |color| (faces & self.of_color(color)).count(),
        )
    }

    /// How many cards a seat can hold, and how many of their faces are known.
    #[inline(always)]
    fn room_by_color(&self, seat: usize) -> (f32x4, f32x4) {
        let known =
            if self.known(seat).is_empty() { f32x4::ZERO } else { self.count_by_color(self.known(seat)) };
        (by_color(|color| self.evidence.room(seat, Attribute::of_color(color)).into()) + known, known)
    }

    #[inline(always)]
    pub fn describe_colors(&self, groups: &mut Groups<impl Sink>, facts: &ColorFacts) {
        let features = self.color_features(facts, 0);
        for color in self.colors_in_order() {
            features.describe(groups, color);
        }
    }

    /// The current color first, then the others by how many cards of them are held.
    #[inline(always)]
    fn colors_in_order(&self) -> [Color; 4] {
        let key = |color: Color| {
            u32::from(Some(color) == self.view.color()) << 20
                | u32::from(self.contents.of_color(color)) << 2
                | color as u32
        };
        colors_by(key)
    }
}
