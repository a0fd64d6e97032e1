//! Events as moves of cards. Whoever follows cards reads these, and so needs to know no effect.

use super::{Attack, DrawReason, Event, Public};
use crate::cards::{Face, MAX_SEATS};

/// Where cards can lie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Zone {
    Hand(usize),
    /// On the way to this seat's hand.
    Passing(usize),
    Aside,
    DrawPile,
    /// Hands that are being shuffled together.
    Pool,
    PlayPile,
    Discards,
}

impl Zone {
    #[inline(always)]
    pub fn is_face_up(self) -> bool {
        matches!(self, Self::PlayPile | Self::Discards)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum CardMove {
    /// A card has moved. Its face is given if the event, as it was seen, names it.
    One { from: Zone, to: Zone, face: Option<Face> },
    /// A card was shown, and stays in its hand. Its face, and which copy it is, are given as for `One`.
    Shown { seat: usize, card: Option<(Face, u8)> },
    /// Every card of a zone is about to move. The play pile keeps its top card, and any that are being revealed.
    All { from: Zone, to: Zone },
    /// Hands are about to change owners.
    Hands(Cycle),
    /// The whole deck is back in the draw pile.
    Gathered,
}

/// Seats of which each gives its hand to the next, and the last to the first.
#[derive(Clone, Copy)]
pub(crate) struct Cycle {
    seats: [usize; MAX_SEATS],
    len: usize,
}

impl Cycle {
    fn new(first: usize, others: impl IntoIterator<Item = usize>) -> Self {
        let mut seats = [first; MAX_SEATS];
        let len = 1 + seats[1..].iter_mut().zip(others).map(|(place, seat)| *place = seat).count();
        Self { seats, len }
    }

    /// Each seat, and the one that gets its hand.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.len).map(|place| (self.seats[place], self.seats[(place + 1) % self.len]))
    }

    /// Moves what belongs to each hand along with it.
    pub fn apply<T>(&self, by_seat: &mut [T]) {
        // The first place holds each hand on its way to the next seat.
        self.seats[1..self.len].iter().for_each(|&seat| by_seat.swap(self.seats[0], seat));
    }
}

impl Event {
    /// Calls `each` with the moves that this event tells of.
    #[inline(always)]
    pub(crate) fn moves(self, table: &Public, mut each: impl FnMut(CardMove)) {
        use CardMove::{All, Gathered, Hands, One, Shown};
        use Zone::{Aside, Discards, DrawPile, Hand, Passing, PlayPile, Pool};
        let only = match self {
            Self::Opened { card } | Self::Revealed { card } => {
                One { from: DrawPile, to: PlayPile, face: Some(card.face()) }
            }
            Self::Drew { seat, card, reason } => {
                let from = if reason == DrawReason::Shuffle { Pool } else { DrawPile };
                One { from, to: Hand(seat), face: card.map(|card| card.face()) }
            }
            Self::Played { seat, card } | Self::LaidUnder { seat, card } => {
                One { from: Hand(seat), to: PlayPile, face: Some(card.face()) }
            }
            Self::Discarded { seat, card } => One { from: Hand(seat), to: Discards, face: Some(card.face()) },
            Self::Accepted { seat, attack: Attack::Pickup } => All { from: Discards, to: Hand(seat) },
            Self::KnockedOut { seat } => All { from: Hand(seat), to: Aside },
            Self::Swapped { seat, other } => Hands(Cycle::new(seat, [other])),
            Self::Rotated => Hands(Cycle::new(table.seat(), table.others_in_order(table.seat()))),
            Self::RoundBegan { .. } => Gathered,
            Self::Pooled => {
                return table.ring.seats().for_each(|seat| each(All { from: Hand(seat), to: Pool }));
            }
            Self::PooledAmong { seats } => {
                return seats.iter().for_each(|seat| each(All { from: Hand(seat), to: Pool }));
            }
            Self::Gave { seat: from, to, card } | Self::Took { seat: to, from, card } => {
                One { from: Hand(from), to: Passing(to), face: card.map(|card| card.face()) }
            }
            Self::Received { seat, .. } => All { from: Passing(seat), to: Hand(seat) },
            Self::Showed { seat, card, copy } | Self::Saw { holder: seat, card, copy, .. } => {
                Shown { seat, card: Some((card.face(), copy)) }
            }
            Self::ShowedTo { seat, card, copy, .. } => {
                Shown { seat, card: card.map(|card| card.face()).zip(copy) }
            }
            Self::Reshuffled => {
                return [Aside, PlayPile].into_iter().for_each(|from| each(All { from, to: DrawPile }));
            }
            Self::Turn { .. }
            | Self::Draws { .. }
            | Self::Named { .. }
            | Self::Accepted { .. }
            | Self::Challenged { .. }
            | Self::Caught { .. }
            | Self::Left { .. }
            | Self::Joined { .. }
            | Self::Aimed { .. }
            | Self::DiscardsColor { .. }
            | Self::JumpedIn { .. }
            | Self::RoundEnded { .. }
            | Self::WentOut { .. }
            | Self::ScriptBegan { .. }
            | Self::Repeated { .. }
            | Self::Listed { .. }
            | Self::Measured { .. }
            | Self::Tested { .. }
            | Self::Chose { .. }
            | Self::Rolled { .. }
            | Self::ChoseSeat { .. }
            | Self::RolledSeat { .. }
            | Self::Picked { .. }
            | Self::PortionBegan { .. }
            | Self::AttackChanged { .. }
            | Self::PlaysNext { .. }
            | Self::WillMiss { .. }
            | Self::Missed { .. }
            | Self::GotTerms { .. }
            | Self::Counted { .. } => return,
        };
        each(only);
    }

    /// The seat whose hand `taker` is about to be given.
    pub(crate) fn giver(self, table: &Public, taker: usize) -> Option<usize> {
        let mut giver = None;
        self.moves(table, |moved| {
            if let CardMove::Hands(cycle) = moved {
                giver = cycle.pairs().find(|&(_, to)| to == taker).map(|(from, _)| from);
            }
        });
        giver
    }
}
