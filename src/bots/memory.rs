//! What a seat can work out about the other hands from public events.

use crate::cards::{Card, Color, Hand, Rank, mask};
use crate::engine::{Attack, DrawReason, Event, View};
use crate::rules::{Draw, MAX_SEATS, Rules};

/// Kinds of card: the 15 ranks, then from here the four colors.
const COLORS: usize = 16;
const KINDS: usize = 32;

pub(crate) const fn color_kind(color: usize) -> usize {
    COLORS + (color & 3)
}

/// What is known of one hand. It moves with the hand.
#[derive(Clone, Copy)]
pub(crate) struct Knowledge {
    /// Cards that are certainly in it.
    pub known: Hand,
    pub known_size: u16,
    /// By kind: how many of the other cards can be of that kind, if the seat only drew when it had to.
    /// They are the newest ones, since a draw says nothing about cards that came after it.
    pub open: [u8; KINDS],
}

impl Knowledge {
    const NONE: Self = Self { known: Hand::EMPTY, known_size: 0, open: [0; KINDS] };

    /// How many of the newest unknown cards can be `card`.
    #[inline(always)]
    pub fn room_for(&self, card: Card) -> u8 {
        let rank = self.open[card.rank().index()];
        if card.is_wild() { rank } else { rank.min(self.open[color_kind(card.color_index())]) }
    }
}

/// How often a seat has been seen to hold a card that its draws had spoken against.
#[derive(Clone, Copy, Default)]
pub(crate) struct Doubts {
    pub colored: u8,
    pub wild: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct Memory {
    /// The entry of the remembering seat is empty: its view has its hand.
    pub hands: [Knowledge; MAX_SEATS],
    pub doubts: [Doubts; MAX_SEATS],
    /// By kind: cards that are on neither open pile.
    pub in_play: [u16; KINDS],
    /// By seat: a bit for the color that it named last.
    pub named: [u8; MAX_SEATS],
    /// A seat that has drawn in this turn and laid nothing since.
    drawing: Option<u8>,
}

impl Memory {
    pub fn new(rules: &Rules) -> Self {
        let mut in_play = [0; KINDS];
        for rank in Rank::all() {
            in_play[rank.index()] = rules.options.cards_of(rank) as u16;
        }
        let each_color = in_play[..Rank::WILD.index()].iter().sum::<u16>() / 4;
        in_play[COLORS..COLORS + 4].fill(each_color);
        let (hands, doubts) = ([Knowledge::NONE; MAX_SEATS], [Doubts::default(); MAX_SEATS]);
        Self { hands, doubts, in_play, named: [0; MAX_SEATS], drawing: None }
    }

    /// Like assignment, but copies only the seats of this table.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self, players: usize) {
        self.hands[..players].copy_from_slice(&other.hands[..players]);
        (self.doubts, self.in_play, self.named) = (other.doubts, other.in_play, other.named);
        self.drawing = other.drawing;
    }

    #[inline(always)]
    pub fn observe(&mut self, view: &View, event: Event) {
        let options = &view.rules.options;
        match event {
            Event::Opened { card } => self.count(card, -1),
            Event::Turn { .. } => {
                // The card that the last seat drew and kept was probably not playable either.
                if let Some(seat) =
                    self.drawing.take().filter(|_| options.play_drawn && options.draw == Draw::One)
                {
                    self.rule_out_playable(view, seat.into(), 0);
                }
            }
            Event::Draws { seat } if seat != view.seat => {
                self.drawing = Some(seat as u8);
                self.rule_out_playable(view, seat, view.table.barred_as_last(view.rules));
            }
            Event::Drew { seat, reason, .. } if seat != view.seat => {
                if reason == DrawReason::Turn && options.draw == Draw::UntilPlayable {
                    self.rule_out_playable(view, seat, view.rules.never_last);
                }
                self.hands[seat].open = self.hands[seat].open.map(|room| room.saturating_add(1));
            }
            Event::Played { seat, card } | Event::Discarded { seat, card } => {
                self.drawing = None;
                self.count(card, -1);
                if seat != view.seat {
                    self.reveal(view, seat, card);
                }
            }
            Event::Named { seat, color } => self.named[seat] = 1 << color as u8,
            Event::Accepted { seat, attack } => self.accepted(view, seat, attack),
            Event::Swapped { seat, other } => self.move_hands(view, |hands| hands.swap(seat, other)),
            Event::Rotated => self.move_hands(view, |hands| {
                let before = *hands;
                view.table.ring.seats().for_each(|seat| hands[view.table.next(seat)] = before[seat]);
            }),
            Event::Reshuffled => self.reshuffled(view),
            Event::Left { seat } => self.hands[seat] = Knowledge::NONE,
            _ => {}
        }
    }

    #[inline(always)]
    fn count(&mut self, card: Card, change: i16) {
        let color = if card.is_wild() { KINDS - 1 } else { color_kind(card.color_index()) };
        for kind in [card.rank().index(), color] {
            self.in_play[kind] = self.in_play[kind].wrapping_add_signed(change);
        }
    }

    #[inline(always)]
    fn rule_out_playable(&mut self, view: &View, seat: usize, except: u64) {
        let open = &mut self.hands[seat].open;
        open[color_kind(view.table.color.into())] = 0;
        for card in [view.top(), Card::WILD, Card::WILD4] {
            open[card.rank().index()] &= mask::when(except & card.bit() != 0) as u8;
        }
    }

    #[inline(always)]
    fn reveal(&mut self, view: &View, seat: usize, card: Card) {
        let hand = &mut self.hands[seat];
        if hand.known.count(card) > 0 {
            hand.known.remove(card);
            hand.known_size -= 1;
            return;
        }
        if hand.room_for(card) == 0 {
            let doubts = &mut self.doubts[seat];
            let doubt = if card.is_wild() { &mut doubts.wild } else { &mut doubts.colored };
            *doubt = doubt.saturating_add(1);
            let unknown = (view.table.size(seat) + 1 - hand.known_size).min(255) as u8;
            let color = if card.is_wild() { card.rank().index() } else { color_kind(card.color_index()) };
            for kind in [card.rank().index(), color] {
                hand.open[kind] = if hand.open[kind] == 0 { unknown } else { hand.open[kind] };
            }
        }
        // Taking it to be the oldest card that fits claims the least about the rest.
        let age = hand.room_for(card).max(1);
        hand.open = hand.open.map(|room| room - u8::from(room >= age));
    }

    #[inline(always)]
    fn accepted(&mut self, view: &View, seat: usize, attack: Attack) {
        if seat != view.seat && view.rules.answerable[view.table.attack as usize] {
            let answers = view.table.answers(view.rules, mask::CARDS);
            for rank in [view.top().rank(), Rank::WILD, Rank::WILD4] {
                self.hands[seat].open[rank.index()] &= mask::when(mask::of_rank(rank) & !answers != 0) as u8;
            }
        }
        if attack == Attack::Pickup {
            view.discards().cards().for_each(|card| self.count(card, 1));
            if seat != view.seat {
                self.hands[seat].known.add_all(view.discards());
                self.hands[seat].known_size += view.table.discards_size;
            }
        }
    }

    fn move_hands(&mut self, view: &View, permute: impl FnOnce(&mut [Knowledge; MAX_SEATS])) {
        self.hands[view.seat] =
            Knowledge { known: *view.hand, known_size: view.table.size(view.seat), ..Knowledge::NONE };
        permute(&mut self.hands);
        self.hands[view.seat] = Knowledge::NONE;
        self.named = [0; MAX_SEATS];
    }

    fn reshuffled(&mut self, view: &View) {
        view.play_pile().iter().for_each(|&card| self.count(card, 1));
        // The draw pile is empty, so a lone opponent holds every unseen card.
        if view.table.ring.two_seats && view.table.ring.has(view.seat) {
            let other = view.next_seat();
            self.hands[other] =
                Knowledge { known: view.unseen(), known_size: view.table.size(other), ..Knowledge::NONE };
        }
    }

    /// How many cards of this color `seat` can hold.
    #[inline(always)]
    pub fn room_for_color(&self, seat: usize, color: Color) -> u32 {
        let hand = &self.hands[seat];
        u32::from(hand.open[color_kind(color as usize)])
            + (hand.known.faces() & mask::of_color(color as usize)).count_ones()
    }
}
