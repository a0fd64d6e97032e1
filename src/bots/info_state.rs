//! A seat's information state: what it can work out about the other hands from the events that it sees.

use crate::cards::{Card, Color, DeckRanks, Face, Faces, Hand, MAX_SEATS, RankSlot, Scope};
use crate::engine::{Attack, DrawReason, Event, View};
use crate::rules::{Draw, Effect, Rules};

/// A seat that no table has. Its information state holds what every seat knows of every hand.
pub(crate) const ONLOOKER: usize = MAX_SEATS;

/// A color or a rank: something that evidence can speak against.
#[derive(Clone, Copy)]
pub(crate) struct Attribute(usize);

impl Attribute {
    /// The ranks start on a vector's boundary.
    const FIRST_RANK: usize = 16;
    const COUNT: usize = Self::FIRST_RANK + RankSlot::COUNT;

    #[inline(always)]
    pub fn of_color(color: Color) -> Self {
        Self(color as usize)
    }

    #[inline(always)]
    pub fn of_rank(rank: RankSlot) -> Self {
        Self(Self::FIRST_RANK + rank.index())
    }

    /// A card's rank and color. A wild has its rank twice.
    #[inline(always)]
    fn both(ranks: DeckRanks, face: Face) -> [Self; 2] {
        let rank = Self::of_rank(face.rank());
        [rank, ranks.color(face).map_or(rank, Self::of_color)]
    }
}

/// What is known of one hand. It moves with the hand.
#[derive(Clone, Copy)]
pub(crate) struct Knowledge {
    /// Cards that are certainly in it.
    pub known: Hand,
    pub known_size: u16,
    /// By attribute: how many of the other cards can be of that attribute, if the seat only drew when it had to.
    /// They are the newest ones, since a draw says nothing about cards that came after it.
    open: [u8; Attribute::COUNT],
}

impl Knowledge {
    fn none(ranks: DeckRanks) -> Self {
        Self::whole(Hand::empty(ranks), 0)
    }

    fn whole(known: Hand, known_size: u16) -> Self {
        Self { known, known_size, open: [0; Attribute::COUNT] }
    }

    #[inline(always)]
    pub fn room_for_attribute(&self, attribute: Attribute) -> u8 {
        self.open[attribute.0]
    }

    /// How many of the newest unknown cards can have this face.
    #[inline(always)]
    pub fn room_for(&self, face: Face) -> u8 {
        let [rank, color] = Attribute::both(self.known.ranks(), face);
        self.open[rank.0].min(self.open[color.0])
    }

    #[inline(always)]
    fn add_unknown(&mut self) {
        self.open.iter_mut().for_each(|room| *room = room.saturating_add(1));
    }

    #[inline(always)]
    fn rule_out_if(&mut self, rank: RankSlot, condition: bool) {
        self.open[Attribute::of_rank(rank).0] *= u8::from(!condition);
    }
}

/// How often a seat has been seen to hold a card that its draws had spoken against.
#[derive(Clone, Copy, Default)]
pub(crate) struct Doubts {
    pub colored: u8,
    pub wild: u8,
}

/// What the turn under way will have shown, once it is over.
#[derive(Clone, Copy)]
enum PendingEvidence {
    Nothing,
    /// The seat has drawn, and laid nothing since.
    Drew {
        seat: u8,
    },
    DiscardedColor {
        seat: u8,
        color: Color,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct InfoState {
    /// The entry of the remembering seat is empty: its view has its hand.
    pub hands: [Knowledge; MAX_SEATS],
    pub doubts: [Doubts; MAX_SEATS],
    /// By seat: the color that it named last.
    pub named: [Option<Color>; MAX_SEATS],
    /// After hands were shuffled: cards that are certainly among the unknown ones of the other seats.
    pub pooled: Hand,
    /// Cards that are certainly set aside.
    pub aside: Hand,
    /// Turns begun in this round.
    pub turns: u32,
    /// By attribute: cards that are on neither open pile.
    in_play: [u16; Attribute::COUNT],
    pending: PendingEvidence,
}

impl InfoState {
    pub fn new(rules: &Rules) -> Self {
        Self {
            hands: [Knowledge::none(rules.ranks); MAX_SEATS],
            doubts: [Doubts::default(); MAX_SEATS],
            named: [None; MAX_SEATS],
            pooled: Hand::empty(rules.ranks),
            aside: Hand::empty(rules.ranks),
            turns: 0,
            in_play: Self::whole_deck(rules),
            pending: PendingEvidence::Nothing,
        }
    }

    fn whole_deck(rules: &Rules) -> [u16; Attribute::COUNT] {
        let (mut by_attribute, mut colored) = ([0; Attribute::COUNT], 0);
        for (slot, rank) in rules.options.ranks() {
            let cards = rules.options.cards_of(slot) as u16;
            by_attribute[Attribute::of_rank(slot).0] = cards;
            colored += if rank.is_wild { 0 } else { cards };
        }
        Color::ALL.into_iter().for_each(|color| by_attribute[Attribute::of_color(color).0] = colored / 4);
        by_attribute
    }

    #[inline(always)]
    pub fn ranks(&self) -> DeckRanks {
        self.pooled.ranks()
    }

    /// Like assignment from a state of the same game, but copies only what its rules use.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self, players: usize, scope: Scope) {
        for (own, theirs) in self.hands[..players].iter_mut().zip(&other.hands) {
            own.known.copy_from(&theirs.known, scope);
            (own.known_size, own.open) = (theirs.known_size, theirs.open);
        }
        (self.doubts, self.in_play, self.named, self.pending) =
            (other.doubts, other.in_play, other.named, other.pending);
        self.turns = other.turns;
        if scope.is_full() {
            (self.pooled, self.aside) = (other.pooled, other.aside);
        }
    }

    /// Lends the information state without what the seat's draws say of its hand, which no seat notes of itself.
    #[inline(always)]
    pub fn without_evidence_on<T>(&mut self, seat: usize, read: impl FnOnce(&Self) -> T) -> T {
        let evidence = std::mem::replace(&mut self.hands[seat].open, [0; _]);
        let result = read(self);
        self.hands[seat].open = evidence;
        result
    }

    #[inline(always)]
    pub fn in_play(&self, attribute: Attribute) -> u16 {
        self.in_play[attribute.0]
    }

    #[inline(always)]
    pub fn known(&self, seat: usize) -> &Hand {
        &self.hands[seat].known
    }

    #[inline(always)]
    pub fn known_size(&self, seat: usize) -> u16 {
        self.hands[seat].known_size
    }

    #[inline(always)]
    pub fn room(&self, seat: usize, attribute: Attribute) -> u8 {
        self.hands[seat].room_for_attribute(attribute)
    }

    /// By slot.
    #[inline(always)]
    pub fn in_play_by_rank(&self) -> &[u16] {
        &self.in_play[Attribute::FIRST_RANK..]
    }

    /// How many cards of this color `seat` can hold.
    #[inline(always)]
    pub fn room_for_color(&self, seat: usize, color: Color, scope: Scope) -> u32 {
        let hand = &self.hands[seat];
        u32::from(hand.room_for_attribute(Attribute::of_color(color)))
            + (hand.known.faces(scope) & hand.known.ranks().of_color(color)).count()
    }

    /// The same as observing each card of the deal, and then the opening card.
    pub fn observe_deal(&mut self, view: &View, opening: Card) {
        for seat in view.table.ring.present.without(view.seat).iter() {
            self.hands[seat].open = [view.table.size(seat) as u8; _];
        }
        self.count(view.rules, opening.face(), -1);
    }

    /// The view may be any seat's.
    pub fn observe_as_onlooker(&mut self, view: &View, event: Event) {
        let (mut view, no_cards) = (*view, Hand::empty(view.rules.ranks));
        (view.seat, view.hand) = (ONLOOKER, &no_cards);
        self.observe_in_any_scope(&view, event.seen_by(ONLOOKER));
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
        let (rules, scope) = (view.rules, view.scope);
        match event {
            Event::Opened { card } => self.count(rules, card.face().within(scope), -1),
            Event::Turn { .. } => self.end_turn(view),
            Event::Draws { seat } if seat != view.seat => {
                self.pending = PendingEvidence::Drew { seat: seat as u8 };
                self.rule_out_playable(view, seat, view.table.barred_as_last(rules));
            }
            Event::Drew { reason: DrawReason::Roulette | DrawReason::Shuffle, .. } => {
                self.observe_rare(view, event)
            }
            Event::Drew { seat, reason, .. } if seat != view.seat => {
                if reason == DrawReason::Turn && rules.options.draw == Draw::UntilPlayable {
                    self.rule_out_playable(view, seat, rules.never_last);
                }
                self.hands[seat].add_unknown();
            }
            Event::Played { seat, card } | Event::Discarded { seat, card } => {
                self.pending = PendingEvidence::Nothing;
                self.show(view, seat, card.face().within(scope));
            }
            // A seat that draws for a color does not name its strongest.
            Event::Named { .. } if scope.is_full() && is_drawing_for_color(view) => {}
            Event::Named { seat, color } => self.named[seat] = Some(color),
            Event::Accepted { seat, attack } => self.accepted(view, seat, attack),
            Event::Draws { .. } | Event::Drew { .. } => {}
            rare => self.observe_rare(view, rare),
        }
    }

    /// Out of line, since a search hears of events in many places.
    #[inline(never)]
    fn observe_rare(&mut self, view: &View, event: Event) {
        match event {
            Event::Drew { seat, card: Some(card), reason: DrawReason::Roulette } if seat != view.seat => {
                self.hands[seat].known.add(card.face());
                self.hands[seat].known_size += 1;
            }
            Event::Drew { seat, card, reason: DrawReason::Shuffle } => match card {
                Some(own) => _ = self.pooled.remove_if_held(own.face()),
                None => self.hands[seat].add_unknown(),
            },
            Event::LaidUnder { seat, card } => self.show(view, seat, card.face()),
            Event::DiscardsColor { seat, color } => {
                self.pending = PendingEvidence::DiscardedColor { seat: seat as u8, color }
            }
            Event::Swapped { seat, other } => self.move_hands(view, |hands| hands.swap(seat, other)),
            Event::Rotated => self.move_hands(view, |hands| {
                // The player's place holds each hand on its way to the next seat.
                let player = view.table.seat();
                view.table.others_in_order(player).for_each(|seat| hands.swap(player, seat));
            }),
            Event::Pooled => self.pool_hands(view),
            Event::Reshuffled => self.reshuffled(view),
            Event::Left { seat } => self.hands[seat] = Knowledge::none(view.rules.ranks),
            Event::KnockedOut { seat } => self.set_aside(view, seat),
            Event::RoundBegan { .. } => *self = Self { doubts: self.doubts, ..Self::new(view.rules) },
            _ => {}
        }
    }

    #[inline(always)]
    fn end_turn(&mut self, view: &View) {
        let options = &view.rules.options;
        self.turns += 1;
        match std::mem::replace(&mut self.pending, PendingEvidence::Nothing) {
            // The card that the seat drew and kept was probably not playable either.
            PendingEvidence::Drew { seat } if options.play_drawn && options.draw == Draw::One => {
                self.rule_out_playable(view, seat.into(), Faces::NONE)
            }
            PendingEvidence::DiscardedColor { seat, color } => {
                self.hands[usize::from(seat)].open[Attribute::of_color(color).0] = 0
            }
            _ => {}
        }
        if view.scope.is_full() && view.table.ring.two_seats && !self.pooled.faces(Scope::Full).is_empty() {
            self.give_pooled_to_opponent(view);
        }
    }

    #[cold]
    fn give_pooled_to_opponent(&mut self, view: &View) {
        if view.table.ring.has(view.seat) {
            let hand = &mut self.hands[view.next_seat()];
            hand.known.add_all(&self.pooled, Scope::Full);
            hand.known_size += self.pooled.count_among(Faces::ANY) as u16;
        }
        self.pooled.clear(Scope::Full);
    }

    #[inline(always)]
    fn count(&mut self, rules: &Rules, face: Face, change: i16) {
        let [rank, color] = Attribute::both(rules.ranks, face);
        let counted = [rank, color].map(|attribute| self.in_play[attribute.0].wrapping_add_signed(change));
        [self.in_play[rank.0], self.in_play[color.0]] = counted;
    }

    /// Calls `each` with the top card and every wild.
    #[inline(always)]
    fn top_and_wilds(view: &View, mut each: impl FnMut(Face)) {
        each(view.table.top(view.scope));
        for wild in view.rules.ranks.wilds().within(view.scope).iter() {
            each(wild);
        }
    }

    #[inline(always)]
    fn rule_out_playable(&mut self, view: &View, seat: usize, except: Faces) {
        let hand = &mut self.hands[seat];
        if let Some(color) = view.color() {
            hand.open[Attribute::of_color(color).0] = 0;
        }
        Self::top_and_wilds(
            view,
            #[inline(always)]
            |face| hand.rule_out_if(face.rank(), !except.has(face)),
        );
    }

    /// A card has left a hand, face up.
    #[inline(always)]
    fn show(&mut self, view: &View, seat: usize, face: Face) {
        self.count(view.rules, face, -1);
        if seat == view.seat {
            return;
        }
        let hand = &mut self.hands[seat];
        if hand.known.remove_if_held(face) {
            hand.known_size -= 1;
            return;
        }
        if view.scope.is_full() {
            self.pooled.remove_if_held(face);
        }
        if hand.room_for(face) == 0 {
            let doubts = &mut self.doubts[seat];
            let doubt = if view.rules.ranks.is_wild(face) { &mut doubts.wild } else { &mut doubts.colored };
            *doubt = doubt.saturating_add(1);
            let unknown = (view.table.size(seat) + 1 - hand.known_size).min(255) as u8;
            for Attribute(attribute) in Attribute::both(view.rules.ranks, face) {
                hand.open[attribute] = if hand.open[attribute] == 0 { unknown } else { hand.open[attribute] };
            }
        }
        // Taking it to be the oldest card that fits claims the least about the rest.
        let age = hand.room_for(face).max(1);
        hand.open.iter_mut().for_each(|room| *room -= u8::from(*room >= age));
    }

    #[inline(always)]
    fn accepted(&mut self, view: &View, seat: usize, attack: Attack) {
        let rules = view.rules;
        if seat != view.seat && rules.answerable[view.table.attack as usize] {
            let deck = rules.ranks.faces().within(view.scope);
            let others = deck & !view.table.answers(rules, deck, view.scope);
            let hand = &mut self.hands[seat];
            Self::top_and_wilds(
                view,
                #[inline(always)]
                |face| hand.rule_out_if(face.rank(), others.of_rank(face.rank()).is_empty()),
            );
        }
        if attack == Attack::Pickup {
            view.discards().each_copy().for_each(|face| self.count(rules, face, 1));
            if seat != view.seat {
                self.hands[seat].known.add_all(view.discards(), view.scope);
                self.hands[seat].known_size += view.table.discards_size;
            }
        }
    }

    fn move_hands(&mut self, view: &View, permute: impl FnOnce(&mut [Knowledge; MAX_SEATS])) {
        let set_own = |hands: &mut [Knowledge], known| hands.get_mut(view.seat).map(|own| *own = known);
        set_own(&mut self.hands, Knowledge::whole(*view.hand, view.table.size(view.seat)));
        permute(&mut self.hands);
        set_own(&mut self.hands, Knowledge::none(view.rules.ranks));
        self.named = [None; MAX_SEATS];
        // Some of those may be in this seat's new hand.
        self.pooled.clear(Scope::Full);
    }

    fn pool_hands(&mut self, view: &View) {
        self.pooled.add_all(view.hand, Scope::Full);
        for hand in &mut self.hands {
            self.pooled.add_all(&hand.known, Scope::Full);
            *hand = Knowledge::none(view.rules.ranks);
        }
        self.named = [None; MAX_SEATS];
    }

    fn set_aside(&mut self, view: &View, seat: usize) {
        let known = std::mem::replace(&mut self.hands[seat], Knowledge::none(view.rules.ranks)).known;
        self.aside.add_all(if seat == view.seat { view.hand } else { &known }, Scope::Full);
        // Some of those may have gone with it.
        self.pooled.clear(Scope::Full);
    }

    fn reshuffled(&mut self, view: &View) {
        view.play_pile().iter().for_each(|card| self.count(view.rules, card.face(), 1));
        self.aside.clear(Scope::Full);
        // The draw pile is empty, so a lone opponent holds every unseen card.
        if view.table.ring.two_seats && view.table.ring.has(view.seat) && view.set_aside_size() == 0 {
            let other = view.next_seat();
            self.hands[other] = Knowledge::whole(view.unseen(), view.table.size(other));
            self.pooled.clear(Scope::Full);
        }
    }
}

/// The second test fails if a wild has just been laid to cancel the roulette.
pub(super) fn is_drawing_for_color(view: &View) -> bool {
    view.attack() == Some(Attack::Roulette) && view.rules.effect_of(view.table.top.rank()) == Effect::Roulette
}
