//! A guess at all that a seat did not see in one turn.

use crate::cards::{Color, Face, Faces};
use crate::engine::{Event, Sight, Zone};
use crate::random::Stream;
use crate::rules::Rules;

#[derive(Clone)]
pub(super) struct Guess {
    /// Where each card lies at the start of the turn, unless the seat knows that.
    pub loose: Vec<(Zone, Face)>,
    /// By the position of a sight: the card that moves unseen in it.
    pub unseen: Vec<Option<Face>>,
    /// A sight that looks like this seat's answer, though it has passed. A seat may stop shedding, and then leave.
    pub pass_at: Option<(usize, u8)>,
    /// For whatever else is left to chance.
    pub seed: u64,
}

/// How a guess has failed, and what may mend it.
#[derive(Clone)]
pub(super) struct Miss {
    /// The first sight that it did not show.
    pub at: usize,
    /// How far it is from showing that one.
    pub distance: u32,
    /// The seat whose hand seems wrong, with the faces that it needs and those that it should not have.
    pub seat: Option<usize>,
    pub lacking: Faces,
    pub surplus: Faces,
}

impl Miss {
    pub fn at(at: usize) -> Self {
        Self { at, distance: 0, seat: None, lacking: Faces::NONE, surplus: Faces::NONE }
    }

    pub fn progress(&self) -> (usize, i64) {
        (self.at, -i64::from(self.distance))
    }
}

fn any_of<T>(items: impl Iterator<Item = T> + Clone, stream: &mut Stream) -> Option<T> {
    let count = items.clone().count();
    { items }.nth(stream.below(count))
}

impl Guess {
    pub fn new(loose: Vec<(Zone, Face)>, sights: usize, stream: &mut Stream) -> Self {
        Self { loose, unseen: vec![None; sights], pass_at: None, seed: stream.next_u64() }
    }

    pub fn changed(&self, rules: &Rules, miss: &Miss, stream: &mut Stream) -> Self {
        let mut guess = Self { seed: stream.next_u64(), ..self.clone() };
        let any_zone = |stream: &mut Stream| match stream.below(4) {
            0 => Some(Zone::DrawPile),
            _ => any_of(self.loose.iter().map(|card| card.0).filter(|&zone| zone != Zone::DrawPile), stream),
        };
        let hand = miss.seat.filter(|_| stream.chance(0.8)).map(Zone::Hand).or_else(|| any_zone(stream));
        let lacking = miss.lacking.when(stream.chance(0.8));
        let lacking = (!lacking.is_empty()).then(|| lacking.nth(stream.below(lacking.count() as usize)));
        let moved = || (0..self.unseen.len().min(miss.at + 1)).filter(|&at| self.unseen[at].is_some());
        let has_moved = moved().next().is_some();
        match (stream.below(8), lacking, hand) {
            (7, ..) if stream.chance(0.3) => {
                guess.pass_at = Some((stream.below(miss.at + 1), stream.below(rules.players) as u8))
            }
            // The last card that was drawn decides whether the drawing goes on.
            (0, ..) if let Some(at) = moved().rfind(|&at| at < miss.at) => {
                guess.unseen[at] = lacking.or_else(|| any_of(self.loose.iter(), stream).map(|card| card.1));
                guess.unseen[at]
                    .into_iter()
                    .for_each(|face| guess.exchange(Zone::DrawPile, Faces::ANY, Faces::of(face), stream));
            }
            // An earlier draw may have taken the card that is needed.
            (1, ..) if has_moved => {
                let taken = any_of(moved().filter(|&at| self.unseen[at] == lacking), stream);
                taken.or_else(|| any_of(moved(), stream)).into_iter().for_each(|at| guess.unseen[at] = None);
            }
            (2, ..) if has_moved => {
                any_of(moved(), stream).into_iter().for_each(|at| guess.unseen[at] = lacking)
            }
            // It may be needed in the draw pile, or in a hand that passes it on.
            (3, Some(face), _) => {
                let zone = any_of(self.loose.iter(), stream).map_or(Zone::DrawPile, |card| card.0);
                guess.exchange(zone, Faces::ANY, Faces::of(face), stream);
            }
            (_, Some(face), Some(hand)) => guess.exchange(hand, miss.surplus, Faces::of(face), stream),
            // A script's test gives no hint, and may need a hand that is all of one kind.
            (4, None, Some(hand)) => {
                let faces = any_kind(rules, stream);
                while guess.loose.iter().any(|&(zone, face)| zone == hand && !faces.has(face))
                    && stream.chance(0.95)
                {
                    guess.exchange(hand, !faces, faces, stream);
                }
            }
            (_, None, Some(hand)) => guess.exchange(hand, miss.surplus, !miss.surplus, stream),
            (.., None) => {}
        }
        guess
    }

    /// With the same cards for each seat, of which it has drawn others, or in another order.
    pub fn redrawn(&self, sights: &[Sight], miss: &Miss, stream: &mut Stream) -> Self {
        let mut guess = self.clone();
        let draws = sights.iter().enumerate().filter_map(|(at, sight)| match sight.event {
            Event::Drew { seat, card: None, .. }
            | Event::Gave { to: seat, card: None, .. }
            | Event::Took { seat, card: None, .. } => Some((at, seat)),
            _ => None,
        });
        let latest = draws.clone().rfind(|&(at, _)| at < miss.at).filter(|_| stream.chance(0.6));
        let Some((at, seat)) = latest.or_else(|| any_of(draws.clone(), stream)) else { return guess };
        let held =
            any_of(self.loose.iter().filter(|card| card.0 == Zone::Hand(seat)), stream).map(|card| card.1);
        match (held, self.unseen[at], any_of(draws.filter(|draw| draw.1 == seat), stream)) {
            (Some(held), Some(drawn), _) if stream.chance(0.5) => {
                guess.exchange(Zone::Hand(seat), Faces::of(held), Faces::of(drawn), stream);
                guess.unseen[at] = Some(held);
            }
            (.., other) => guess.unseen.swap(at, other.map_or(at, |draw| draw.0)),
        }
        guess
    }

    /// Swaps a card of the zone, one of `given` if it can, for one of `taken` from elsewhere.
    fn exchange(&mut self, zone: Zone, given: Faces, taken: Faces, stream: &mut Stream) {
        let among = |is_inside: bool, faces: Faces| {
            let cards = self.loose.iter().enumerate();
            cards
                .filter(move |(_, card)| (card.0 == zone) == is_inside && faces.has(card.1))
                .map(|(at, _)| at)
        };
        let inner = any_of(among(true, given), stream).or_else(|| any_of(among(true, Faces::ANY), stream));
        // The other hands may be as they should.
        let in_pile = among(false, taken).filter(|&at| self.loose[at].0 == Zone::DrawPile);
        let outer = any_of(in_pile, stream)
            .filter(|_| stream.chance(0.8))
            .or_else(|| any_of(among(false, taken), stream));
        if let (Some(inner), Some(outer)) = (inner, outer) {
            (self.loose[inner].1, self.loose[outer].1) = (self.loose[outer].1, self.loose[inner].1);
        }
    }
}

/// A color, the wilds or a rank, or all but that.
fn any_kind(rules: &Rules, stream: &mut Stream) -> Faces {
    let ranks = rules.ranks;
    let faces = match stream.below(7) {
        color @ 0..4 => ranks.of_color(Color::ALL[color]),
        4 => ranks.wilds(),
        _ => any_of(ranks.slots(), stream).map_or(Faces::NONE, |slot| ranks.faces().of_rank(slot)),
    };
    if stream.chance(0.7) { !faces } else { faces }
}
