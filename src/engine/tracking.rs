//! Information states follow the moves of cards. They get only a seat's view, and the events as it sees them.

use super::{CardMove, DrawReason, Event, InfoState, ONLOOKER, State, View, Zone};
use crate::cards::{Faces, Hand, Scope, Seats};
use crate::rules::Rules;
use std::sync::Arc;

impl InfoState {
    /// The pooled cards that the viewer was not dealt can only be a lone opponent's.
    #[inline(always)]
    pub fn begin_turn(&mut self, view: &View) {
        if view.scope.is_full() && view.table.ring.two_seats && !self.pooled.faces(Scope::Full).is_empty() {
            std::hint::cold_path();
            let pooled = std::mem::replace(&mut self.pooled, Hand::empty(view.rules.ranks));
            view.lone_opponent().into_iter().for_each(|seat| self.add(seat, &pooled));
        }
    }

    #[inline(always)]
    pub fn follow(&mut self, view: &View, moved: CardMove) {
        let CardMove::One { from, to, face } = moved else { return self.follow_many(view, &{ moved }) };
        let Some(face) = face.map(|face| face.within(view.scope)) else {
            if let (Zone::Hand(from), Zone::Passing(to)) = (from, to) {
                self.lose_sight(view, from, to);
            }
            return;
        };
        match from {
            Zone::Hand(seat) if seat == view.seat => {}
            Zone::Hand(seat) if self.known[seat].remove_if_held(face) => self.known_sizes[seat] -= 1,
            Zone::Hand(_) | Zone::Pool if view.scope.is_full() => _ = self.pooled.remove_if_held(face),
            _ => {}
        }
        match to {
            Zone::Hand(seat) if seat != view.seat => {
                self.known[seat].add(face);
                self.known_sizes[seat] += 1;
            }
            Zone::Passing(seat) if seat != view.seat => self.passing[seat].add(face),
            _ => {}
        }
    }

    /// A card has gone unseen from one other seat to another. It may be any known one that fits the step.
    #[inline(never)]
    fn lose_sight(&mut self, view: &View, from: usize, to: usize) {
        let step = &view.scripting.run.step;
        for face in (self.known[from].faces(Scope::Full) & step.fitting).iter() {
            let copies = if step.is_whole { self.known[from].copies(face) } else { 1 };
            for _ in 0..copies {
                self.known[from].remove(face);
                self.known_sizes[from] -= 1;
                if step.is_whole { self.passing[to].add(face) } else { self.pooled.add(face) }
            }
        }
    }

    #[inline(never)]
    fn follow_many(&mut self, view: &View, moved: &CardMove) {
        match *moved {
            CardMove::All { from, to } => {
                let cards = self.take(view, from);
                match to {
                    Zone::Hand(seat) if seat != view.seat => self.add(seat, &cards),
                    Zone::Pool => self.pooled.add_all(&cards, Scope::Full),
                    // Pooled cards may have gone with the hand.
                    Zone::Aside => {
                        self.aside.add_all(&cards, Scope::Full);
                        self.pooled.clear(Scope::Full);
                    }
                    _ => {}
                }
                if let Some(seat) = view.holder_of_all_unseen(moved) {
                    (self.known[seat], self.known_sizes[seat]) = (view.unseen(), view.table.size(seat));
                    self.pooled.clear(Scope::Full);
                }
            }
            CardMove::Hands(cycle) => {
                if view.seat != ONLOOKER {
                    self.add(view.seat, view.hand);
                }
                cycle.apply(&mut self.known);
                cycle.apply(&mut self.known_sizes);
                self.take(view, Zone::Hand(view.seat));
                // Pooled cards may be in the viewer's new hand.
                self.pooled.clear(Scope::Full);
            }
            CardMove::Shown { seat, card: Some((face, copy)) }
                if seat != view.seat && self.known[seat].copies(face) < copy.into() =>
            {
                self.follow(view, CardMove::One { from: Zone::Pool, to: Zone::Hand(seat), face: Some(face) })
            }
            CardMove::Shown { .. } => {}
            CardMove::Gathered => *self = Self::new(view.rules.ranks),
            CardMove::One { .. } => unreachable!("single cards are followed in line"),
        }
    }

    fn add(&mut self, seat: usize, cards: &Hand) {
        self.known[seat].add_all(cards, Scope::Full);
        self.known_sizes[seat] += cards.count_among(Faces::ANY) as u16;
    }

    /// Forgets a zone, and returns what the viewer knew to be in it.
    fn take(&mut self, view: &View, zone: Zone) -> Hand {
        let none = Hand::empty(view.rules.ranks);
        match zone {
            Zone::Hand(seat) if seat != ONLOOKER => {
                self.known_sizes[seat] = 0;
                let known = std::mem::replace(&mut self.known[seat], none);
                if seat == view.seat { *view.hand } else { known }
            }
            Zone::Passing(seat) => std::mem::replace(&mut self.passing[seat], none),
            Zone::Aside => std::mem::replace(&mut self.aside, none),
            Zone::Discards => *view.discards(),
            _ => none,
        }
    }
}

impl View<'_> {
    /// The draw pile is empty when the play pile is shuffled into it, so a lone opponent holds every unseen card.
    pub(crate) fn holder_of_all_unseen(&self, moved: &CardMove) -> Option<usize> {
        let is_reshuffle = matches!(moved, CardMove::All { from: Zone::PlayPile, to: Zone::DrawPile });
        self.lone_opponent().filter(|_| is_reshuffle && self.draw_pile_size() + self.set_aside_size() == 0)
    }
}

/// The information states of some seats. Most games never show a card that stays in a hand, and then these cost nothing.
#[derive(Clone, Default)]
pub(crate) struct InfoStates {
    pub viewers: Seats,
    /// One for each viewer, from the first move that can tell any of them of a card.
    /// Copies of a game share them until they change, since a search makes many that it barely plays.
    states: Option<Arc<[InfoState]>>,
}

impl InfoStates {
    pub fn new(viewers: Seats) -> Self {
        Self { viewers, states: None }
    }

    /// Of every seat, and of an onlooker.
    pub fn of_everyone(rules: &Rules) -> Self {
        Self::new(Seats::first(rules.players) | Seats::of(ONLOOKER))
    }

    /// The viewer goes on with what it knows. The others start from nothing.
    pub fn going_on_from(view: &View) -> Self {
        let (mut all, none) = (Self::new(Seats::first(view.rules.players)), InfoState::new(view.rules.ranks));
        if let Some(&own) = view.info {
            all.states =
                Some(all.viewers.iter().map(|seat| if seat == view.seat { own } else { none }).collect());
        }
        all
    }

    /// For a world that is sampled for `viewer`, which keeps what it knows. The others know what an onlooker does.
    pub fn in_world_of(&self, rules: &Rules, viewer: usize) -> Self {
        let mut all = Self::of_everyone(rules);
        if let (Some(own), Some(public)) = (self.of(viewer), self.of(ONLOOKER)) {
            let none = Hand::empty(rules.ranks);
            let states = all.viewers.iter().map(|seat| {
                let mut info = *if seat == viewer { own } else { public };
                if seat != viewer && seat != ONLOOKER {
                    // A pooled card may be in this seat's own hand.
                    (info.known[seat], info.known_sizes[seat]) = (none, 0);
                    (info.passing[seat], info.pooled) = (none, none);
                }
                info
            });
            all.states = Some(states.collect());
        }
        all
    }

    #[inline(always)]
    pub fn of(&self, seat: usize) -> Option<&InfoState> {
        self.states.as_ref()?.get(self.viewers.position(seat)).filter(|_| self.viewers.has(seat))
    }

    /// The seat's view, with its information state if it is a viewer.
    #[inline(always)]
    pub fn view<'a>(&'a self, rules: &'a Rules, state: &'a State, seat: usize) -> View<'a> {
        let mut view = state.view(rules, seat);
        view.info = self.of(seat);
        view
    }

    #[inline(always)]
    pub fn observe(&mut self, rules: &Rules, state: &State, event: Event) {
        let knows_any = self.states.is_some();
        // Only the further rules pool cards.
        let mut is_news = knows_any
            && matches!(event, Event::Turn { .. })
            && state.public.ring.two_seats
            && rules.scope.is_full();
        event.moves(
            &state.public,
            #[inline(always)]
            |moved| {
                is_news |= match moved {
                    CardMove::One { from: Zone::DrawPile, to: Zone::Hand(_), .. } => {
                        !matches!(event.seen_by(ONLOOKER), Some(Event::Drew { card: None, .. }))
                    }
                    CardMove::One { to: Zone::Passing(_), .. } | CardMove::Shown { .. } => true,
                    CardMove::One { .. } | CardMove::Gathered => knows_any,
                    CardMove::All { .. } | CardMove::Hands(_) => true,
                }
            },
        );
        if !is_news || self.viewers.is_empty() {
            return;
        }
        // Each common kind of event gets a copy in which its move is a constant.
        match event {
            Event::Turn { seat } => self.tell(rules, state, move || Event::Turn { seat }),
            Event::Played { seat, card } | Event::LaidUnder { seat, card } => {
                self.tell(rules, state, move || Event::Played { seat, card })
            }
            Event::Drew { seat, card, reason: DrawReason::Roulette } => {
                self.tell(rules, state, move || Event::Drew { seat, card, reason: DrawReason::Roulette })
            }
            _ => self.tell(rules, state, move || event),
        }
    }

    #[inline(never)]
    fn tell(&mut self, rules: &Rules, state: &State, event: impl Fn() -> Event) {
        let viewers = self.viewers;
        let states = self.states.get_or_insert_with(|| Self::blank_states(rules, viewers));
        for (seat, info) in viewers.iter().zip(Arc::make_mut(states)) {
            let view = state.view(rules, seat);
            if let Event::Turn { .. } = event() {
                info.begin_turn(&view);
            }
            if let Some(event) = event().seen_by(seat) {
                event.moves(
                    view.table,
                    #[inline(always)]
                    |moved| info.follow(&view, moved),
                );
            }
        }
    }

    #[inline(never)]
    fn blank_states(rules: &Rules, viewers: Seats) -> Arc<[InfoState]> {
        (0..viewers.count()).map(|_| InfoState::new(rules.ranks)).collect()
    }
}
