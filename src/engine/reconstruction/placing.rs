//! A first guess that puts each card where a turn's sights show it to have been. That leaves little to search for.

use super::guess::Guess;
use crate::cards::{Face, Hand, MAX_SEATS};
use crate::engine::{CardMove, Sight, State, Zone};
use crate::random::Stream;

struct Placing<'a> {
    guess: &'a mut Guess,
    stream: &'a mut Stream,
    /// For each loose card: whether it has been put in its place.
    is_placed: Vec<bool>,
    /// By seat: what its hand has become in the turn so far.
    hands: [Followed; MAX_SEATS],
}

#[derive(Clone)]
struct Followed {
    /// Whose it was when the turn began. A hand that has been pooled is nobody's.
    owner: Option<usize>,
    /// The cards that are accounted for.
    cards: Hand,
    /// The sights in which it has got a card that is not, and where that card lay when the turn began.
    draws: Vec<(usize, Zone)>,
}

/// `world` is the sample that the guess was made of, or before a deal one without cards. The `pooled` cards are in some hand.
pub(super) fn place_seen_cards(
    guess: &mut Guess,
    world: &State,
    pooled: &[Face],
    viewer: usize,
    sights: &[Sight],
    stream: &mut Stream,
) {
    let mut hands = std::array::from_fn(|owner| Followed {
        owner: Some(owner),
        cards: *world.hand(owner),
        draws: Vec::new(),
    });
    for &(zone, face) in &guess.loose {
        if let Zone::Hand(seat) = zone {
            let Followed { cards, .. } = &mut hands[seat];
            cards.remove(face);
        }
    }
    let mut placing = Placing { is_placed: vec![false; guess.loose.len()], guess, stream, hands };
    for (at, sight) in sights.iter().enumerate() {
        if let (Some(hand), Some(giver)) = (&sight.hand, sight.event.giver(&world.public, viewer)) {
            hand.each_copy().for_each(|face| placing.require(giver, face, hand.copies(face)));
        }
        sight.event.moves(&world.public, |moved| placing.follow(at, moved));
    }
    placing.keep_in_hands(pooled);
}

impl Placing<'_> {
    fn follow(&mut self, at: usize, moved: CardMove) {
        match moved {
            CardMove::One { from, to, face: Some(face) } => {
                match from {
                    Zone::Hand(seat) => {
                        self.require(seat, face, 1);
                        self.hands[seat].cards.remove_if_held(face);
                    }
                    Zone::DrawPile | Zone::Pool => _ = self.place(from, face),
                    _ => {}
                }
                if let Zone::Hand(seat) | Zone::Passing(seat) = to
                    && self.hands[seat].cards.copies(face) < u8::MAX.into()
                {
                    self.hands[seat].cards.add(face);
                }
            }
            CardMove::One { from, to: Zone::Hand(seat) | Zone::Passing(seat), face: None } => {
                let source = if let Zone::Hand(giver) = from {
                    self.hands[giver].owner.map_or(Zone::Pool, Zone::Hand)
                } else {
                    from
                };
                self.hands[seat].draws.push((at, source))
            }
            CardMove::All { from: Zone::Hand(seat), to: Zone::Pool } => {
                self.hands[seat] = Followed {
                    owner: None,
                    cards: Hand::empty(self.hands[seat].cards.ranks()),
                    draws: Vec::new(),
                }
            }
            CardMove::Shown { seat, card: Some((face, copy)) } => self.require(seat, face, copy.into()),
            CardMove::Hands(cycle) => cycle.apply(&mut self.hands),
            _ => {}
        }
    }

    /// Sees to it that a hand has so many copies by now, as far as it can.
    fn require(&mut self, seat: usize, face: Face, copies: u32) {
        for _ in self.hands[seat].cards.copies(face)..copies {
            let (has_drawn_it, owner) =
                (!self.hands[seat].draws.is_empty() && self.stream.chance(0.5), self.hands[seat].owner);
            let is_placed = !has_drawn_it && owner.is_some_and(|owner| self.place(Zone::Hand(owner), face))
                || self.hands[seat].draws.pop().is_some_and(|(draw, source)| {
                    self.guess.unseen[draw] = Some(face);
                    // It may be a known card of the giver's, which is not loose.
                    self.place(source, face);
                    true
                });
            if is_placed {
                self.hands[seat].cards.add(face);
            }
        }
    }

    fn keep_in_hands(&mut self, pooled: &[Face]) {
        let loose = &self.guess.loose;
        let mut spare = Vec::from_iter((0..loose.len()).filter(|&at| matches!(loose[at].0, Zone::Hand(_))));
        let mut missing = pooled.to_vec();
        missing.retain(|&face| {
            let held = spare.iter().position(|&at| loose[at].1 == face).map(|it| spare.swap_remove(it));
            held.inspect(|&at| self.is_placed[at] = true).is_none()
        });
        spare.retain(|&at| !self.is_placed[at]);
        for (face, at) in missing.into_iter().zip(spare) {
            let source = (0..self.is_placed.len()).find(|&it| {
                let (zone, own) = self.guess.loose[it];
                !self.is_placed[it] && own == face && !matches!(zone, Zone::Hand(_))
            });
            if let Some(source) = source {
                self.guess.loose[source].1 = std::mem::replace(&mut self.guess.loose[at].1, face);
            }
        }
    }

    /// The pool stands for any hand.
    fn place(&mut self, zone: Zone, face: Face) -> bool {
        let loose = &mut self.guess.loose;
        let free = || (0..loose.len()).filter(|&at| !self.is_placed[at]);
        let is_in =
            |at: usize| loose[at].0 == zone || zone == Zone::Pool && matches!(loose[at].0, Zone::Hand(_));
        let there = free().find(|&at| is_in(at) && loose[at].1 == face);
        let source = there.or_else(|| free().find(|&at| loose[at].1 == face));
        let (Some(source), Some(target)) = (source, there.or_else(|| free().find(|&at| is_in(at)))) else {
            return false;
        };
        (loose[source].1, loose[target].1, self.is_placed[target]) = (loose[target].1, face, true);
        true
    }
}
