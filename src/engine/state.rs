//! The state of a game: a public part, a hidden part, and moving cards between them.

use super::seats::Ring;
use super::{Attack, Chance, DrawReason, End, Event, Host, Outcome};
use crate::cards::{Card, Hand, Pile};
use crate::rules::{AttackKind, Matching, OPEN_COLOR, Rules, SEAT_SLOTS};

/// The stages of a turn, in the order in which they can occur. A game is suspended only in one that asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Asks: answer, accept or challenge?
    Attacked,
    /// Asks for the color of the opening card, or of a +4 whose attack has ended.
    LateColor,
    /// Asks: which card, or draw?
    Free,
    /// Asks: play the card just drawn?
    Drawn,
    /// Asks: another card for the set or train?
    Laying,
    /// The play's cards are down.
    Laid,
    /// Asks for the color of the wild just played.
    Color,
    Effect,
    /// Asks: exchange hands with whom?
    Swap,
    /// Asks: discard which card?
    Discard,
    /// Asks: shed a card?
    Shed,
    /// Nothing is left of the turn.
    Done,
}

impl Phase {
    #[inline(always)]
    pub fn asks_color(self) -> bool {
        matches!(self, Self::Color | Self::LateColor)
    }
}

/// What the cards of the play under way have made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Run {
    Single,
    Set,
    Rising,
    Falling,
}

/// What every seat knows, the two open piles aside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Public {
    pub sizes: [u16; SEAT_SLOTS],
    pub ring: Ring,
    /// Whose turn it is.
    // The fields that each turn waits for are whole words, which a processor forwards fastest.
    pub seat: usize,
    /// 0 toward higher seats, `BACKWARD` toward lower.
    pub backward: u32,
    pub matching: Matching,
    pub top: Card,
    /// 0 to 3, or `OPEN_COLOR`.
    pub color: u8,
    pub attack: AttackKind,
    /// Cards to draw, skips down or pickups stacked.
    pub attack_size: u32,
    pub skips_left: u32,
    pub turns: u32,
    /// The number of turns at which the turn limit or a table change needs a look.
    pub next_check: u32,
    pub changes_made: usize,
    /// Draws in a row that found no card, and the turn of the last.
    pub dry_draws: u32,
    pub last_dry_turn: u32,
    pub discards_size: u16,
    /// By seat: a bit for the color on which it last drew, until its hand changes by force.
    pub drew_on: [u8; SEAT_SLOTS],

    // The play under way.
    pub run: Run,
    pub laid: u16,
    /// The cards of a set, and 1 for any other play.
    pub set_size: u32,
    /// The top card before the play.
    pub under: Card,
    /// The color that was named last.
    pub named: u8,
    /// The color on which the +4 that may be challenged was laid.
    pub color_before: u8,
    /// Who played the last wild.
    pub wild_player: u8,
    pub may_challenge: bool,
    /// Whether the turn goes on as a free one once the late color is named.
    pub free_after_color: bool,
    /// Seats that held one card before hands moved.
    pub had_one: u16,

    pub end: Option<End>,
}

/// The decision at which a game stands. It is hidden: it tells that a seat has a choice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pending {
    pub phase: Phase,
    pub seat: u8,
    pub legal: u64,
}

#[derive(Clone)]
pub(crate) struct State {
    pub public: Public,
    pub discards: Hand,
    /// The play pile, which ends with the top card.
    pub played: Pile,

    // Hidden from here on.
    pub hands: [Hand; SEAT_SLOTS],
    pub pile: Pile,
    pub pending: Pending,
    /// Whether the +4 that may be challenged was a bluff.
    pub guilty: bool,
}

impl Public {
    pub(super) const BEFORE_DEAL: Self = Self {
        sizes: [0; SEAT_SLOTS],
        ring: Ring::EMPTY,
        seat: 0,
        backward: 0,
        matching: Matching { fits: 0, color_faces: 0 },
        top: Card::WILD,
        color: OPEN_COLOR,
        attack: AttackKind::None,
        attack_size: 0,
        skips_left: 0,
        turns: 0,
        next_check: 0,
        changes_made: 0,
        dry_draws: 0,
        last_dry_turn: 0,
        discards_size: 0,
        drew_on: [0; SEAT_SLOTS],
        run: Run::Single,
        laid: 0,
        set_size: 1,
        under: Card::WILD,
        named: 0,
        color_before: 0,
        wild_player: 0,
        may_challenge: false,
        free_after_color: false,
        had_one: 0,
        end: None,
    };

    #[inline(always)]
    pub fn seat(&self) -> usize {
        self.seat % SEAT_SLOTS
    }

    #[inline(always)]
    pub fn size(&self, seat: usize) -> u16 {
        self.sizes[seat % SEAT_SLOTS]
    }

    /// Puts a card on top. A wild leaves the color open.
    #[inline(always)]
    pub(super) fn set_top(&mut self, rules: &Rules, card: Card) {
        let on_top = &rules.on_top[card.index()];
        (self.top, self.matching, self.color) = (card, on_top.matching, on_top.color);
    }

    #[inline(always)]
    pub fn attack(&self) -> Option<Attack> {
        match self.attack {
            AttackKind::None => None,
            AttackKind::Draw => Some(Attack::Draw { cards: self.attack_size }),
            AttackKind::Pickup => Some(Attack::Pickup),
            AttackKind::Skip => Some(Attack::Skip { down: self.attack_size, left: self.skips_left }),
        }
    }
}

impl State {
    pub fn new() -> Self {
        Self {
            public: Public::BEFORE_DEAL,
            discards: Hand::EMPTY,
            played: Pile::EMPTY,
            hands: [Hand::EMPTY; SEAT_SLOTS],
            pile: Pile::EMPTY,
            pending: Pending { phase: Phase::Done, seat: 0, legal: 0 },
            guilty: false,
        }
    }

    /// Like `clone_from`, but copies only what is live.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self, rules: &Rules) {
        (self.public, self.discards) = (other.public, other.discards);
        (self.pending, self.guilty) = (other.pending, other.guilty);
        self.hands[..rules.players].copy_from_slice(&other.hands[..rules.players]);
        self.played.fill_from(other.played.as_slice());
        self.pile.fill_from(other.pile.as_slice());
    }

    #[inline(always)]
    pub fn hand(&self, seat: usize) -> &Hand {
        &self.hands[seat % SEAT_SLOTS]
    }

    #[inline(always)]
    pub fn outcome(&self) -> Option<Outcome> {
        let end = self.public.end?;
        Some(Outcome { end, winner: (end == End::Won).then(|| self.public.seat()), turns: self.public.turns })
    }

    /// The winner's score, or 0.
    #[inline(always)]
    pub fn points(&self, rules: &Rules) -> u32 {
        if self.public.end == Some(End::Won) { self.all_hands(rules).points() } else { 0 }
    }

    #[inline(always)]
    pub fn all_hands(&self, rules: &Rules) -> Hand {
        let mut all = Hand::EMPTY;
        for hand in &self.hands[..rules.players] {
            all.add_all(hand);
        }
        all
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, seat: usize, card: Card) {
        self.hands[seat % SEAT_SLOTS].remove(card);
        self.public.sizes[seat % SEAT_SLOTS] -= 1;
    }

    #[inline(always)]
    pub(super) fn discard(&mut self, host: &mut impl Host, seat: usize, card: Card) {
        self.remove(seat, card);
        self.discards.add(card);
        self.public.discards_size += 1;
        host.event(self, Event::Discarded { seat, card });
    }

    /// Draws one card, if there is one even after reshuffling.
    #[inline(always)]
    pub(super) fn draw(&mut self, host: &mut impl Host, seat: usize, reason: DrawReason) -> Option<Card> {
        if self.pile.len() == 0 {
            std::hint::cold_path();
            if self.played.under_top().is_empty() {
                return None;
            }
            host.event(self, Event::Reshuffled);
            self.reshuffle();
        }
        let card = self.pile.take(host.chance().pick(seat, self.pile.as_slice()));
        self.hands[seat % SEAT_SLOTS].add(card);
        self.public.sizes[seat % SEAT_SLOTS] += 1;
        host.event(self, Event::Drew { seat, card: Some(card), reason });
        Some(card)
    }

    #[cold]
    fn reshuffle(&mut self) {
        self.pile.fill_from(self.played.under_top());
        self.played.fill_from(&[self.public.top]);
    }

    /// Draws up to `due` cards and returns how many there were.
    #[inline(always)]
    pub(super) fn draw_many(
        &mut self,
        host: &mut impl Host,
        seat: usize,
        due: u32,
        reason: DrawReason,
    ) -> u32 {
        self.public.drew_on[seat % SEAT_SLOTS] = 0;
        let mut drawn = 0;
        while drawn < due && self.draw(host, seat, reason).is_some() {
            drawn += 1;
        }
        drawn
    }
}
