//! What a network remembers: a seat's information state, and what the others' choices suggest beyond it.
//!
//! Stored networks were trained on exactly these counts, so they never change.

use super::room::{Attribute, Attributes, Room};
use crate::cards::{Card, Color, Face, Faces, Hand, MAX_SEATS, Scope};
use crate::engine::{CardMove, DrawReason, Event, InfoState, ONLOOKER, View, Zone};
use crate::rules::{Draw, Rules};

/// How often a seat has been seen to hold a card that its draws had spoken against.
#[derive(Clone, Copy, Default)]
pub(crate) struct Doubts {
    pub colored: u8,
    pub wild: u8,
}

/// What the turn under way will have shown, once it is over.
#[derive(Clone, Copy)]
enum Pending {
    Nothing,
    /// The seat has drawn, and laid nothing since.
    Drew(u8),
    DiscardedColor(u8, Color),
}

#[derive(Clone, Copy)]
pub(crate) struct Evidence {
    pub info: InfoState,
    /// By seat. The viewer's own is empty.
    room: [Room; MAX_SEATS],
    pub doubts: [Doubts; MAX_SEATS],
    /// By seat: the color that it named last.
    pub named: [Option<Color>; MAX_SEATS],
    /// Turns begun in this round.
    pub turns: u32,
    /// By attribute: cards that are on neither open pile.
    in_play: [u16; Attribute::COUNT],
    pending: Pending,
}

impl Evidence {
    pub fn new(rules: &Rules) -> Self {
        let (info, (doubts, named)) = (InfoState::new(rules.ranks), Default::default());
        let in_play = whole_deck(rules);
        Self { info, room: [Room::NONE; _], doubts, named, turns: 0, in_play, pending: Pending::Nothing }
    }

    /// Like assignment from a state of the same game, but copies only what its rules use.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self, rules: &Rules, scope: Scope) {
        self.info.copy_from(&other.info, rules, scope);
        self.room[..rules.players].iter_mut().zip(&other.room).for_each(|(own, theirs)| *own = *theirs);
        (self.doubts, self.in_play, self.named) = (other.doubts, other.in_play, other.named);
        (self.turns, self.pending) = (other.turns, other.pending);
    }

    /// Lends it without what the seat's draws say of its hand, which no seat notes of itself.
    #[inline(always)]
    pub fn without_room_of<T>(&mut self, seat: usize, read: impl FnOnce(&Self) -> T) -> T {
        let room = std::mem::replace(&mut self.room[seat], Room::NONE);
        let result = read(self);
        self.room[seat] = room;
        result
    }

    /// The cards that are certainly in the seat's hand.
    #[inline(always)]
    pub fn known(&self, seat: usize) -> &Hand {
        &self.info.known[seat]
    }

    #[inline(always)]
    pub fn known_size(&self, seat: usize) -> u16 {
        self.info.known_sizes[seat]
    }

    #[inline(always)]
    pub fn in_play(&self, attribute: Attribute) -> u16 {
        self.in_play[attribute.index()]
    }

    /// By slot.
    #[inline(always)]
    pub fn in_play_by_rank(&self) -> &[u16] {
        &self.in_play[Attribute::FIRST_RANK..]
    }

    /// How many of the seat's unknown cards can have this attribute.
    #[inline(always)]
    pub fn room(&self, seat: usize, attribute: Attribute) -> u8 {
        self.room[seat][attribute]
    }

    /// How many of them can have this face.
    #[inline(always)]
    pub fn room_for(&self, seat: usize, face: Face) -> u8 {
        let [rank, color] = Attribute::both(self.info.pooled.ranks(), face);
        self.room(seat, rank).min(self.room(seat, color))
    }

    /// How many cards of this color `seat` can hold.
    #[inline(always)]
    pub fn room_for_color(&self, seat: usize, color: Color, scope: Scope) -> u32 {
        let known = self.known(seat);
        u32::from(self.room(seat, Attribute::of_color(color)))
            + (known.faces(scope) & known.ranks().of_color(color)).count()
    }

    /// The same as observing each card of the deal, and then the opening card.
    pub fn observe_deal(&mut self, view: &View, opening: Card) {
        for seat in view.table.ring.present.without(view.seat).iter() {
            self.room[seat].gain(view.table.size(seat).into());
        }
        self.count(view.rules, opening.face(), -1);
    }

    /// The view may be any seat's.
    pub fn observe_as_onlooker(&mut self, view: &View, event: Event) {
        if let Some(event) = event.seen_by(ONLOOKER) {
            self.observe_in_any_scope(&view.as_onlooker(&Hand::empty(view.rules.ranks)), event);
        }
    }

    /// For a caller that is not compiled for one scope.
    #[inline(never)]
    pub fn observe_in_any_scope(&mut self, view: &View, event: Event) {
        view.rules.scope.specialized(
            #[inline(always)]
            |scope| self.observe(&view.within(scope), event),
        );
    }

    #[inline(always)]
    pub fn observe(&mut self, view: &View, event: Event) {
        let rules = view.rules;
        match event {
            Event::Turn { .. } => self.end_turn(view),
            Event::Draws { seat } if seat != view.seat => {
                self.pending = Pending::Drew(seat as u8);
                self.rule_out_playable(view, seat, view.table.barred_as_last(rules));
            }
            Event::Drew { seat, reason: DrawReason::Turn, .. }
                if rules.options.draw == Draw::UntilPlayable =>
            {
                self.rule_out_playable(view, seat, rules.never_last)
            }
            Event::Played { .. } | Event::Discarded { .. } => self.pending = Pending::Nothing,
            Event::Named { seat, color } if !view.is_drawing_for_color() => self.named[seat] = Some(color),
            Event::Accepted { seat, .. } if rules.answerable[view.table.attack as usize] => {
                self.rule_out_answers(view, seat)
            }
            Event::DiscardsColor { seat, color } => self.pending = Pending::DiscardedColor(seat as u8, color),
            Event::Left { seat } => self.room[seat] = Room::NONE,
            _ => {}
        }
        event.moves(
            view.table,
            #[inline(always)]
            |moved| {
                self.follow(view, moved);
                self.info.follow(view, moved);
            },
        );
    }

    /// The information state has not heard of the move yet.
    #[inline(always)]
    fn follow(&mut self, view: &View, moved: CardMove) {
        match moved {
            CardMove::One { to: Zone::Hand(seat), face: None, .. } => self.room[seat].gain(1),
            CardMove::One { from, to, face: Some(face) } if to.is_face_up() => {
                let face = face.within(view.scope);
                self.count(view.rules, face, -1);
                if let Zone::Hand(seat) = from
                    && seat != view.seat
                    && !self.info.knows(seat, face)
                {
                    self.show_unknown(view, seat, face);
                }
            }
            // A card that is passed on may have been one that was known.
            CardMove::One { from: Zone::Hand(seat), .. } if seat != view.seat => {
                self.room[seat].limit(view.table.size(seat).into())
            }
            CardMove::One { .. } => {}
            _ => self.follow_many(view, &{ moved }),
        }
    }

    #[inline(never)]
    fn follow_many(&mut self, view: &View, moved: &CardMove) {
        let rules = view.rules;
        match *moved {
            CardMove::All { from: Zone::Hand(seat), .. } => self.room[seat] = Room::NONE,
            CardMove::All { from: Zone::Discards, .. } => {
                view.discards().each_copy().for_each(|face| self.count(rules, face, 1))
            }
            CardMove::All { from: Zone::PlayPile, .. } => {
                view.reshuffled().0.iter().for_each(|card| self.count(rules, card.face(), 1));
                view.holder_of_all_unseen(moved).into_iter().for_each(|seat| self.room[seat] = Room::NONE);
            }
            CardMove::All { from: Zone::Passing(seat), .. } if seat != view.seat => {
                let known = self.info.passing[seat].count_among(Faces::ANY);
                self.room[seat].gain(u32::from(view.scripting.passing_sizes[seat]) - known);
            }
            CardMove::Hands(cycle) => {
                cycle.apply(&mut self.room);
                self.room.get_mut(view.seat).into_iter().for_each(|own| *own = Room::NONE);
            }
            CardMove::Gathered => *self = Self { doubts: self.doubts, ..Self::new(rules) },
            _ => {}
        }
        if let CardMove::Hands(_) | CardMove::All { to: Zone::Pool, .. } = moved {
            self.named = [None; MAX_SEATS];
        }
    }

    #[inline(always)]
    fn end_turn(&mut self, view: &View) {
        let options = &view.rules.options;
        self.turns += 1;
        match std::mem::replace(&mut self.pending, Pending::Nothing) {
            // The card that the seat drew and kept was probably not playable either.
            Pending::Drew(seat) if options.play_drawn && options.draw == Draw::One => {
                self.rule_out_playable(view, seat.into(), Faces::NONE)
            }
            Pending::DiscardedColor(seat, color) => {
                self.room[usize::from(seat)].rule_out(Attributes::of_color(Some(color)))
            }
            _ => {}
        }
        self.info.begin_turn(view);
    }

    #[inline(always)]
    fn count(&mut self, rules: &Rules, face: Face, change: i16) {
        let [rank, color] = Attribute::both(rules.ranks, face);
        let (rank, color) = (rank.index(), color.index());
        let counted = |attribute: usize| self.in_play[attribute].wrapping_add_signed(change);
        (self.in_play[rank], self.in_play[color]) = (counted(rank), counted(color));
    }

    #[inline(always)]
    fn rule_out_playable(&mut self, view: &View, seat: usize, except: Faces) {
        let ranks = Attributes::of_ranks(top_and_wilds(view) & !except);
        self.room[seat].rule_out(Attributes::of_color(view.color()) | ranks);
    }

    #[inline(always)]
    fn rule_out_answers(&mut self, view: &View, seat: usize) {
        let deck = view.rules.ranks.faces().within(view.scope);
        let others = deck & !view.table.answers(view.rules, deck, view.scope);
        self.room[seat].rule_out(Attributes::of_ranks(top_and_wilds(view)) & !Attributes::of_ranks(others));
    }

    /// One of another seat's unknown cards has left its hand, face up.
    #[inline(always)]
    fn show_unknown(&mut self, view: &View, seat: usize, face: Face) {
        if self.room_for(seat, face) == 0 {
            let doubts = &mut self.doubts[seat];
            let doubt = if view.rules.ranks.is_wild(face) { &mut doubts.wild } else { &mut doubts.colored };
            *doubt = doubt.saturating_add(1);
            let unknown = (view.table.size(seat) + 1 - self.known_size(seat)).min(255) as u8;
            for attribute in Attribute::both(view.rules.ranks, face) {
                let room = &mut self.room[seat][attribute];
                *room = if *room == 0 { unknown } else { *room };
            }
        }
        // Taking it to be the oldest card that fits claims the least about the rest.
        let age = self.room_for(seat, face).max(1);
        self.room[seat].lose(age);
    }
}

/// By attribute.
fn whole_deck(rules: &Rules) -> [u16; Attribute::COUNT] {
    let mut cards = [0; _];
    let (colors, ranks) = cards.split_at_mut(Attribute::FIRST_RANK);
    colors.iter_mut().zip(rules.whole_deck.by_color()).for_each(|(cards, count)| *cards = count as u16);
    ranks
        .iter_mut()
        .zip(rules.whole_deck.by_rank(Scope::Full))
        .for_each(|(cards, count)| *cards = count as u16);
    cards
}

/// A draw speaks only against their ranks.
#[inline(always)]
fn top_and_wilds(view: &View) -> Faces {
    Faces::of(view.table.top(view.scope)) | view.rules.ranks.wilds().within(view.scope)
}
