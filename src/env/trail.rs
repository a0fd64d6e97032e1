//! Follows each card of the deck through a game, to find those that one seat has lost sight of.

use crate::cards::Face;
use crate::engine::{CardMove, Event, Luck, State, Zone};
use crate::rules::Rules;

struct Followed {
    face: Face,
    zone: Zone,
    /// The shuffles that it went through since the viewer last saw it.
    shuffles: Vec<usize>,
    /// When it was last taken.
    taken: usize,
}

impl Followed {
    fn recency(&self) -> (usize, usize) {
        (self.shuffles.first().copied().unwrap_or(usize::MAX), self.taken)
    }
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
    /// The events so far that the viewer has seen.
    events: usize,
    /// Whether chance has picked the card of the next event from a hand.
    is_by_chance: bool,
    /// Each time that a card was passed or shown out of the viewer's sight.
    pub passes: Vec<Pass>,
}

pub(super) struct Pass {
    /// How many events the viewer had seen by then.
    pub event: usize,
    /// The cards taken before it.
    after: usize,
    /// If chance picked the card.
    pub time: Option<usize>,
    card: usize,
    /// The hand that it came from.
    pub hand: Vec<Face>,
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
    /// The events at which it was passed or shown since then.
    pub passes: Vec<usize>,
}

impl<'a> Trail<'a> {
    pub fn new(rules: &'a Rules, viewer: usize, start: usize) -> Self {
        let in_pile = |&face| Followed { face, zone: Zone::DrawPile, shuffles: vec![start], taken: 0 };
        Self {
            rules,
            viewer,
            cards: rules.deck.iter().map(in_pile).collect(),
            start,
            taken: Vec::new(),
            events: 0,
            is_by_chance: false,
            passes: Vec::new(),
        }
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
        let mut cards: Vec<_> = self
            .cards
            .iter()
            .zip(times)
            .enumerate()
            .filter(|(_, (card, _))| card.shuffles.contains(&time))
            .collect();
        cards.sort_by_key(|(_, (card, _))| (card.zone, card.taken));
        let unseen = |(index, (card, times)): (usize, (&Followed, Vec<usize>))| {
            let since_taken =
                |pass: &&Pass| pass.card == index && times.first().is_some_and(|&first| pass.after > first);
            Unseen {
                face: card.face,
                passes: self.passes.iter().filter(since_taken).map(|pass| pass.event).collect(),
                times,
            }
        };
        Some(Shuffle { time, cards: cards.into_iter().map(unseen).collect() })
    }

    pub fn note(&mut self, luck: Luck) {
        self.is_by_chance = matches!(luck, Luck::Card(_));
    }

    /// The event must name every card.
    pub fn follow(&mut self, state: &State, event: Event) {
        let (seen, view) = (event.seen_by(self.viewer), state.view(self.rules, self.viewer));
        let is_seen = seen == Some(event);
        event.moves(view.table, |moved| match moved {
            CardMove::One { from, to, face } => {
                let index = self.move_card(face, from, to, is_seen);
                self.note_pick(index, from, is_seen);
            }
            CardMove::Shown { seat, card: Some((face, copy)) } if seen.is_some() => {
                let index = self.show_card(face, copy, Zone::Hand(seat), is_seen);
                self.note_pick(index, Zone::Hand(seat), is_seen);
            }
            CardMove::Shown { .. } => {}
            CardMove::All { from, to } => {
                self.move_heaps(|zone| (zone == from).then_some(to));
                if from == Zone::PlayPile {
                    view.reshuffled()
                        .1
                        .iter()
                        .for_each(|card| _ = self.move_card(Some(card.face()), to, from, true));
                }
            }
            CardMove::Hands(cycle) => self.move_heaps(|zone| {
                cycle
                    .pairs()
                    .find(|&(giver, _)| zone == Zone::Hand(giver))
                    .map(|(_, taker)| Zone::Hand(taker))
            }),
            CardMove::Gathered => {
                *self = Self { events: self.events, ..Self::new(self.rules, self.viewer, self.now()) }
            }
        });
        self.events += usize::from(seen.is_some());
    }

    /// A card has been moved or shown, which lay in `from`.
    fn note_pick(&mut self, card: usize, from: Zone, is_seen: bool) {
        let (after, is_by_chance) = (self.now(), std::mem::take(&mut self.is_by_chance));
        if let (Zone::Hand(_), false) = (from, is_seen) {
            let held = self.cards.iter().enumerate().filter(|&(index, it)| it.zone == from || index == card);
            let hand = held.map(|(_, it)| it.face).collect();
            self.passes.push(Pass {
                event: self.events,
                after,
                time: is_by_chance.then_some(after),
                card,
                hand,
            });
        }
        if is_by_chance || matches!(from, Zone::DrawPile | Zone::Pool) {
            self.cards[card].taken = after;
            self.taken.push(card);
        }
    }

    /// The copies are shown in the order in which [`Self::move_card`] would move them.
    fn show_card(&mut self, face: Face, copy: u8, zone: Zone, is_seen: bool) -> usize {
        let mut copies = Vec::from_iter(
            (0..self.cards.len())
                .filter(|&index| (self.cards[index].face, self.cards[index].zone) == (face, zone)),
        );
        copies.sort_by_key(|&index| self.cards[index].recency());
        let index = copies[copies.len() - usize::from(copy)];
        if is_seen {
            self.cards[index].shuffles.clear();
        }
        index
    }

    /// Of equal cards, it moves the one that was seen last, and else the newest. That leaves the most hidden.
    fn move_card(&mut self, face: Option<Face>, from: Zone, to: Zone, is_seen: bool) -> usize {
        let candidates =
            self.cards.iter_mut().enumerate().filter(|(_, it)| (Some(it.face), it.zone) == (face, from));
        let Some((index, moved)) = candidates.max_by_key(|(_, it)| it.recency()) else {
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
