//! What observations remember of a game. It is part of the encoding, and so must stay as it is while the bots'
//! memory improves. It is also far smaller, which matters with thousands of games.

use super::Encoding;
use crate::cards::{Color, Face, Hand, MAX_SEATS, Scope, Seats};
use crate::engine::{Attack, DrawReason, Event, Public, State, View};
use crate::rules::Rules;

/// The colors, then the wilds.
pub(super) const KINDS: usize = Color::ALL.len() + 1;
const WILD: usize = KINDS - 1;

/// What every seat can tell of one hand.
#[derive(Clone, Copy, Default)]
pub(super) struct Clues {
    /// By kind: how many of its cards can be of that kind, if the seat only drew when it had to.
    pub room: [u8; KINDS],
    /// The color that was named last from this hand.
    pub named: Option<Color>,
}

/// The cards that one seat knows to be in other hands.
#[derive(Clone)]
struct KnownCards {
    viewer: usize,
    /// By seat.
    hands: Vec<Hand>,
}

#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Memory {
    /// The seats that get observations.
    pub observers: Seats,
    /// The turn under way began with `draw`.
    has_drawn: bool,
    /// One for each observer, from the first event that can tell any of them a card. Most games have none.
    known: Vec<KnownCards>,
    /// By seat.
    pub clues: [Clues; MAX_SEATS],
    /// By card number: the copies on the play pile.
    played: [u8; Face::COUNT],
}

impl Memory {
    pub fn new(observers: Seats) -> Self {
        Self {
            observers,
            has_drawn: false,
            known: Vec::new(),
            clues: Default::default(),
            played: [0; Face::COUNT],
        }
    }

    /// Fills a block of cards.
    #[inline(always)]
    pub fn write_played(&self, block: &mut [u8]) {
        // A copy of a known size needs no call.
        let (built_in, declared) = block.split_at_mut(Face::BUILT_IN_COUNT);
        built_in.copy_from_slice(&self.played[..Face::BUILT_IN_COUNT]);
        if !declared.is_empty() {
            declared.copy_from_slice(&self.played[Face::BUILT_IN_COUNT..][..declared.len()]);
        }
    }

    /// By seat; empty if `viewer` knows no card.
    #[inline(always)]
    pub fn known_to(&self, viewer: usize) -> &[Hand] {
        self.known.iter().find(|known| known.viewer == viewer).map_or(&[], |known| &known.hands)
    }

    #[inline(always)]
    pub fn hear(&mut self, rules: &Rules, encoding: &Encoding, state: &State, event: Event) {
        self.note_clues(rules, &state.public, event);
        self.count_played(encoding, &state.public, event);
        let can_tell_cards = match event {
            Event::Played { .. } | Event::Discarded { .. } | Event::LaidUnder { .. } => {
                !self.known.is_empty()
            }
            Event::Drew { reason, .. } => matches!(reason, DrawReason::Roulette | DrawReason::Shuffle),
            Event::Accepted { attack, .. } => attack == Attack::Pickup,
            Event::Swapped { .. } | Event::Rotated | Event::Pooled | Event::Reshuffled => true,
            Event::KnockedOut { .. } | Event::RoundBegan { .. } => !self.known.is_empty(),
            _ => false,
        };
        if can_tell_cards {
            self.follow_known_cards(rules, state, event);
        }
    }

    #[inline(always)]
    fn count_played(&mut self, encoding: &Encoding, table: &Public, event: Event) {
        let face = match event {
            Event::Played { card, .. } | Event::LaidUnder { card, .. } => card.face(),
            Event::Opened { .. } | Event::Reshuffled => {
                self.played = [0; Face::COUNT];
                table.top
            }
            _ => return,
        };
        self.played[encoding.column(face) % Face::COUNT] += 1;
    }

    #[inline(always)]
    fn note_clues(&mut self, rules: &Rules, table: &Public, event: Event) {
        let clues = &mut self.clues;
        match event {
            Event::Turn { .. } => self.has_drawn = false,
            Event::Draws { seat } => {
                self.has_drawn = true;
                clues[seat].rule_out(table.color(rules));
            }
            Event::Drew { seat, reason, .. } => {
                clues[seat].gain(1);
                // If it can play this card, it will.
                if reason == DrawReason::Turn && rules.options.play_drawn {
                    clues[seat].rule_out(table.color(rules));
                }
            }
            Event::Played { seat, .. } if self.has_drawn => clues[seat].limit(table.size(seat)),
            Event::Played { seat, card } | Event::Discarded { seat, card } => {
                clues[seat].lose(card.color().map_or(WILD, |color| color as usize), table.size(seat))
            }
            Event::DiscardsColor { seat, color } => clues[seat].room[color as usize] = 0,
            Event::LaidUnder { seat, .. } => clues[seat].limit(table.size(seat)),
            // A seat that draws for a color does not name its strongest.
            Event::Named { seat, color } if table.attack() != Some(Attack::Roulette) => {
                clues[seat].named = Some(color)
            }
            Event::Accepted { seat, attack: Attack::Pickup } => clues[seat].gain(table.discards_size),
            Event::KnockedOut { seat } | Event::Left { seat } => clues[seat] = Clues::default(),
            Event::Pooled | Event::RoundBegan { .. } => *clues = Default::default(),
            Event::Swapped { .. } | Event::Rotated => move_hands(clues, table, event),
            _ => {}
        }
    }

    #[inline(never)]
    fn follow_known_cards(&mut self, rules: &Rules, state: &State, event: Event) {
        if self.known.is_empty() {
            let hands = vec![Hand::empty(rules.ranks); rules.players];
            self.known =
                self.observers.iter().map(|viewer| KnownCards { viewer, hands: hands.clone() }).collect();
        }
        for known in &mut self.known {
            known.hear(&state.view(rules, known.viewer), event.seen_by(known.viewer));
        }
    }
}

/// Moves what belongs to each hand as an exchange or a rotation is about to move the hand.
#[inline(never)]
fn move_hands<T>(by_seat: &mut [T], table: &Public, event: Event) {
    match event {
        Event::Swapped { seat, other } => by_seat.swap(seat, other),
        // The player's place holds each hand on its way to the next seat.
        _ => table.others_in_order(table.seat()).for_each(|seat| by_seat.swap(table.seat(), seat)),
    }
}

impl Clues {
    #[inline(always)]
    fn gain(&mut self, cards: u16) {
        self.room.iter_mut().for_each(|room| *room = room.saturating_add(cards.min(255) as u8));
    }

    #[inline(always)]
    fn limit(&mut self, size: u16) {
        self.room.iter_mut().for_each(|room| *room = (*room).min(size.min(255) as u8));
    }

    /// If there was no room for the card, the seat has drawn by choice, and any of its cards can be of that kind.
    #[inline(always)]
    fn lose(&mut self, kind: usize, size: u16) {
        let left = self.room[kind].wrapping_sub(1).min(size.min(255) as u8);
        self.limit(size);
        self.room[kind] = left;
    }

    #[inline(always)]
    fn rule_out(&mut self, color: Option<Color>) {
        self.room[color.map_or(WILD, |color| color as usize)] = 0;
        self.room[WILD] = 0;
    }
}

impl KnownCards {
    /// It gets only the viewer's view and events.
    fn hear(&mut self, view: &View, event: Event) {
        let (hands, ring) = (&mut self.hands, &view.table.ring);
        let clear = |hand: &mut Hand| hand.clear(Scope::Full);
        let lone_rival = (ring.two_seats && ring.has(view.seat)).then(|| view.next_seat());
        match (event, lone_rival) {
            (
                Event::Played { seat, card }
                | Event::Discarded { seat, card }
                | Event::LaidUnder { seat, card },
                _,
            ) => {
                hands[seat].remove_if_held(card.face());
            }
            (Event::Drew { seat, card: Some(card), reason: DrawReason::Roulette }, _) => {
                hands[seat].add(card.face())
            }
            (Event::Accepted { seat, attack: Attack::Pickup }, _) => {
                hands[seat].add_all(view.discards(), Scope::Full)
            }
            (Event::Swapped { .. } | Event::Rotated, _) => {
                hands[view.seat] = *view.hand();
                move_hands(hands, view.table, event);
            }
            // A lone rival gets every pooled card that the viewer does not.
            (Event::Pooled, Some(rival)) => hands[rival].add_all(view.hand(), Scope::Full),
            (Event::Drew { card: Some(own), reason: DrawReason::Shuffle, .. }, Some(rival)) => {
                hands[rival].remove_if_held(own.face());
            }
            // The draw pile is empty.
            (Event::Reshuffled, Some(rival)) if view.set_aside_size() == 0 => hands[rival] = view.unseen(),
            (Event::KnockedOut { seat }, _) => clear(&mut hands[seat]),
            (Event::Pooled | Event::RoundBegan { .. }, _) => hands.iter_mut().for_each(clear),
            _ => {}
        }
        clear(&mut hands[view.seat]);
    }
}
