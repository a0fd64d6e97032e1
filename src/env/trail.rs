//! Follows each card of the deck through a game, to find those that one seat has lost sight of.

use super::play::Listener;
use crate::cards::{Card, Face};
use crate::engine::{Attack, DrawReason, Event, State};
use crate::rules::Rules;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Hand(usize),
    Aside,
    DrawPile,
    Pool,
    Top,
    PlayPile,
    Discards,
}

struct Followed {
    face: Face,
    place: Place,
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
        let in_pile = |&face| Followed { face, place: Place::DrawPile, shuffles: vec![start], taken: 0 };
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
        cards.sort_by_key(|(card, _)| (card.place, card.taken));
        Some(Shuffle {
            time,
            cards: cards.into_iter().map(|(card, times)| Unseen { face: card.face, times }).collect(),
        })
    }

    /// Of equal cards, it moves the one that was seen last, and else the newest. That leaves the most hidden.
    fn move_card(&mut self, card: Card, from: Place, to: Place, is_seen: bool) -> usize {
        let candidates =
            self.cards.iter_mut().enumerate().filter(|(_, it)| (it.face, it.place) == (card.face(), from));
        let last_seen = |it: &Followed| it.shuffles.first().copied().unwrap_or(usize::MAX);
        let Some((index, moved)) = candidates.max_by_key(|(_, it)| (last_seen(it), it.taken)) else {
            unreachable!("the engine moves only cards that are there")
        };
        moved.place = to;
        if is_seen {
            moved.shuffles.clear();
        }
        index
    }

    fn take(&mut self, card: Card, from: Place, to: Place, is_seen: bool) {
        let index = self.move_card(card, from, to, is_seen);
        self.cards[index].taken = self.now();
        self.taken.push(index);
    }

    fn move_heaps(&mut self, destination: impl Fn(Place) -> Place) {
        let now = self.now();
        for card in self.cards.iter_mut().filter(|card| destination(card.place) != card.place) {
            card.place = destination(card.place);
            match card.place {
                Place::DrawPile | Place::Pool => card.shuffles.push(now),
                Place::Hand(seat) if seat == self.viewer => card.shuffles.clear(),
                _ => {}
            }
        }
    }

    fn move_heap(&mut self, from: Place, to: Place) {
        self.move_heaps(|place| if place == from { to } else { place });
    }
}

impl Listener for Trail<'_> {
    fn event(&mut self, state: &State, event: Event) {
        use Place::{Aside, Discards, DrawPile, Hand, PlayPile, Pool, Top};
        match event {
            Event::RoundBegan { .. } => *self = Self::new(self.rules, self.viewer, self.now()),
            Event::Opened { card } => self.take(card, DrawPile, Top, true),
            Event::Drew { seat, card: Some(card), reason } => {
                let from = if reason == DrawReason::Shuffle { Pool } else { DrawPile };
                self.take(card, from, Hand(seat), event.seen_by(self.viewer) == event);
            }
            Event::Played { seat, card } => {
                self.move_heap(Top, PlayPile);
                self.move_card(card, Hand(seat), Top, true);
            }
            Event::LaidUnder { seat, card } => _ = self.move_card(card, Hand(seat), PlayPile, true),
            Event::Discarded { seat, card } => _ = self.move_card(card, Hand(seat), Discards, true),
            Event::Accepted { seat, attack: Attack::Pickup } => self.move_heap(Discards, Hand(seat)),
            Event::KnockedOut { seat } => self.move_heap(Hand(seat), Aside),
            Event::Swapped { seat, other } => self.move_heaps(|place| match place {
                Hand(holder) if holder == seat => Hand(other),
                Hand(holder) if holder == other => Hand(seat),
                _ => place,
            }),
            Event::Rotated => {
                self.move_heaps(
                    |place| if let Hand(seat) = place { Hand(state.public.next(seat)) } else { place },
                )
            }
            Event::Pooled => self.move_heaps(|place| if let Hand(_) = place { Pool } else { place }),
            Event::Reshuffled => {
                self.move_heaps(|place| if let PlayPile | Aside = place { DrawPile } else { place })
            }
            _ => {}
        }
    }
}
