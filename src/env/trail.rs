//! Follows each card of the deck through a game, to find those that one seat has lost sight of.

use crate::cards::Face;
use crate::engine::{CardMove, Event, Public, Zone};
use crate::rules::Rules;

struct Followed {
    face: Face,
    zone: Zone,
    /// The shuffles that it went through since the viewer last saw it.
    shuffles: Vec<usize>,
    /// When it was last taken.
    taken: usize,
}

/// Times count the cards taken, so a time is also a position in a record's `cards`.
pub(super) struct Trail<'a> {
    rules: &'a Rules,
    viewer: usize,
    /// The deck of the latest round.
    cards: Vec<Followed>,
    /// When that round began, and which card was taken at each time since.
    start: usize,
    taken: Vec<usize>,
}

/// The cards that went into one shuffle and have not been seen since.
pub(super) struct Shuffle {
    pub time: usize,
    /// In the order of where they are now.
    pub cards: Vec<Unseen>,
}

pub(super) struct Unseen {
    pub face: Face,
    /// When it was taken since the shuffle.
    pub times: Vec<usize>,
}

impl<'a> Trail<'a> {
    pub fn new(rules: &'a Rules, viewer: usize, start: usize) -> Self {
        let in_pile = |&face| Followed { face, zone: Zone::DrawPile, shuffles: vec![start], taken: 0 };
        Self { rules, viewer, cards: rules.deck.iter().map(in_pile).collect(), start, taken: Vec::new() }
    }

    fn now(&self) -> usize {
        self.start + self.taken.len()
    }

    /// The first shuffle at or after `earliest` that still hides a card.
    pub fn shuffle_from(&self, earliest: usize) -> Option<Shuffle> {
        let time =
            *self.cards.iter().flat_map(|card| &card.shuffles).filter(|&&time| time >= earliest).min()?;
        let mut times = vec![Vec::new(); self.cards.len()];
        (time..self.now()).for_each(|time| times[self.taken[time - self.start]].push(time));
        let mut cards: Vec<_> =
            self.cards.iter().zip(times).filter(|(card, _)| card.shuffles.contains(&time)).collect();
        cards.sort_by_key(|(card, _)| (card.zone, card.taken));
        Some(Shuffle {
            time,
            cards: cards.into_iter().map(|(card, times)| Unseen { face: card.face, times }).collect(),
        })
    }

    /// The event must name every card.
    pub fn follow(&mut self, table: &Public, event: Event) {
        let is_seen = event.seen_by(self.viewer) == event;
        event.moves(table, |moved| match moved {
            CardMove::One { from, to, face } => {
                let index = self.move_card(face, from, to, is_seen);
                if let Zone::DrawPile | Zone::Pool = from {
                    self.cards[index].taken = self.now();
                    self.taken.push(index);
                }
            }
            CardMove::All { from, to } => {
                self.move_heaps(|zone| (zone == from).then_some(to));
                if from == Zone::PlayPile {
                    self.move_card(Some(table.top), to, from, true);
                }
            }
            CardMove::Hands(cycle) => self.move_heaps(|zone| {
                cycle
                    .pairs()
                    .find(|&(giver, _)| zone == Zone::Hand(giver))
                    .map(|(_, taker)| Zone::Hand(taker))
            }),
            CardMove::Gathered => *self = Self::new(self.rules, self.viewer, self.now()),
        });
    }

    /// Of equal cards, it moves the one that was seen last, and else the newest. That leaves the most hidden.
    fn move_card(&mut self, face: Option<Face>, from: Zone, to: Zone, is_seen: bool) -> usize {
        let candidates =
            self.cards.iter_mut().enumerate().filter(|(_, it)| (Some(it.face), it.zone) == (face, from));
        let last_seen = |it: &Followed| it.shuffles.first().copied().unwrap_or(usize::MAX);
        let Some((index, moved)) = candidates.max_by_key(|(_, it)| (last_seen(it), it.taken)) else {
            unreachable!("the engine moves only cards that are there")
        };
        moved.zone = to;
        if is_seen {
            moved.shuffles.clear();
        }
        index
    }

    fn move_heaps(&mut self, destination: impl Fn(Zone) -> Option<Zone>) {
        let now = self.now();
        for card in &mut self.cards {
            let Some(zone) = destination(card.zone) else { continue };
            card.zone = zone;
            match zone {
                Zone::DrawPile | Zone::Pool => card.shuffles.push(now),
                Zone::Hand(seat) if seat == self.viewer => card.shuffles.clear(),
                _ => {}
            }
        }
    }

    /// The cards in a zone that the viewer has seen since they were last shuffled.
    #[cfg(test)]
    pub fn seen_in(&self, zone: Zone) -> impl Iterator<Item = Face> {
        self.cards.iter().filter(move |it| it.zone == zone && it.shuffles.is_empty()).map(|it| it.face)
    }
}
