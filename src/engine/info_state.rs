//! A seat's information state: where it knows the cards to be that it cannot see.

use crate::cards::{DeckRanks, Face, Hand, MAX_SEATS, Scope};
use crate::rules::Rules;

/// A seat that no table has. Its information state holds what every seat knows.
pub(crate) const ONLOOKER: usize = MAX_SEATS;

/// Only what is certain. `tracking.rs` keeps it up to date.
#[derive(Clone, Copy)]
pub(crate) struct InfoState {
    /// By seat: cards in its hand. The viewer's own are in its view instead.
    pub known: [Hand; MAX_SEATS],
    /// By seat: how many those are.
    pub known_sizes: [u16; MAX_SEATS],
    /// After hands were shuffled, or cards were passed unseen: further cards that one of the other seats has.
    pub pooled: Hand,
    pub aside: Hand,
    /// By seat: cards on the way to its hand. Only the step of a script that is under way leaves any.
    pub passing: [Hand; MAX_SEATS],
}

impl InfoState {
    pub fn new(ranks: DeckRanks) -> Self {
        let none = Hand::empty(ranks);
        Self {
            known: [none; MAX_SEATS],
            known_sizes: [0; MAX_SEATS],
            pooled: none,
            aside: none,
            passing: [none; MAX_SEATS],
        }
    }

    /// Like assignment from a state of the same game, but copies only what its rules use.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self, rules: &Rules, scope: Scope) {
        let players = rules.players;
        for (own, theirs) in self.known[..players].iter_mut().zip(&other.known) {
            own.copy_from(theirs, scope);
        }
        self.known_sizes = other.known_sizes;
        if scope.is_full() {
            (self.pooled, self.aside) = (other.pooled, other.aside);
            if rules.program.needs.shows {
                self.passing[..players].copy_from_slice(&other.passing[..players]);
            }
        }
    }

    #[inline(always)]
    pub fn knows(&self, seat: usize, face: Face) -> bool {
        self.known[seat].copies(face) > 0
    }
}
