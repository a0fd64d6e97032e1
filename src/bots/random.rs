//! Bots that leave it to chance.

use super::params::{Range, params};
use crate::cards::{Choice, Choices, Color, DeckRanks, Faces};
use crate::engine::{Legal, Phase};
use crate::random::Stream;

params! {
    RandomParams {
        /// A wild's weight among the cards; 4 gives the random bot of RLCard
        wild_weight = 1 in Range::Real(0.0, 1e6),
    }
}

#[inline(always)]
pub(super) fn uniform(choices: Choices, stream: &mut Stream) -> Choice {
    choices.nth(stream.below(choices.count()))
}

#[inline(always)]
fn uniform_card(cards: Faces, stream: &mut Stream) -> Choice {
    uniform(Choices::of_faces(cards), stream)
}

/// A card if there is one, else any action but a challenge.
#[inline(always)]
pub(crate) fn random(legal: Legal, stream: &mut Stream) -> Choice {
    match (legal.phase, legal.cards()) {
        (phase, _) if phase.asks_color() => Choice::of_color(Color::from_index(stream.below(4) as u8)),
        (Phase::Discard, cards) => Choice::of_face(cards.nth_of_many(stream.below(cards.count() as usize))),
        (_, cards) if cards.is_empty() => uniform(legal.choices & !Choices::of(Choice::CHALLENGE), stream),
        (Phase::Drawn | Phase::JumpIn, card) => Choice::of_face(card.first()),
        (_, cards) => uniform_card(cards, stream),
    }
}

#[inline(always)]
pub(super) fn weighted(ranks: DeckRanks, legal: Legal, wild_weight: f64, stream: &mut Stream) -> Choice {
    let (wilds, colored) = (legal.cards() & ranks.wilds(), legal.cards() & ranks.colored());
    if wilds.is_empty() || colored.is_empty() {
        return random(legal, stream);
    }
    let weight = wild_weight * f64::from(wilds.count());
    uniform_card(
        if stream.chance(weight / (weight + f64::from(colored.count()))) { wilds } else { colored },
        stream,
    )
}
