//! Where a game's chance comes from.

use super::Caught;
use crate::cards::{Face, Faces, SeatList, Seats};
use crate::engine::{Attention, Chance, Dealer, Pick, Standing};
use crate::random::Seed;
use serde::{Deserialize, Serialize};

/// With the rules and the actions, this fixes a game.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    pub seed: u64,
    /// As `unolab run` numbers the games of a seed.
    pub game: u64,
    /// If the deal is not the one that those two give.
    pub own_deal: Option<Seed>,
    /// If a match does not begin at its start.
    pub standing: Option<Box<Standing>>,
    /// The first cards that are taken. The generator picks the rest.
    pub cards: Vec<Face>,
    /// The first outcomes of a script's `random`.
    pub rolls: Vec<u8>,
    pub calls: Calls,
}

/// Who is caught not calling UNO.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Calls {
    #[default]
    NoneMissed,
    /// By seat.
    ByChance(Vec<Attention>),
    /// In rising order.
    Listed(Vec<Caught>),
    /// At a table with people: by chance, and in any turn in which a person has laid a card without calling.
    WithPeople { attention: Vec<Attention>, silent: Vec<Caught> },
}

impl Calls {
    pub fn listed(caught: impl IntoIterator<Item = Caught>) -> Self {
        let mut caught = Vec::from_iter(caught);
        caught.sort();
        if caught.is_empty() { Self::NoneMissed } else { Self::Listed(caught) }
    }

    /// By seat; empty if chance has no part.
    pub fn attention(&self) -> &[Attention] {
        match self {
            Self::ByChance(attention) | Self::WithPeople { attention, .. } => attention,
            Self::NoneMissed | Self::Listed(_) => &[],
        }
    }
}

impl Origin {
    pub fn deal(&self) -> Seed {
        self.own_deal.unwrap_or_else(|| Seed::for_play(self.seed).deal(self.game))
    }
}

#[derive(Clone)]
#[repr(C)]
pub(crate) struct GameChance {
    pub dealer: Dealer,
    pub origin: Origin,
    cards_used: usize,
    rolls_used: usize,
    /// A card of the origin was not where it should be taken from, or a roll was no possible outcome.
    pub has_strayed: bool,
}

impl GameChance {
    pub fn new(origin: Origin) -> Self {
        let attention = origin.calls.attention();
        let dealer = Dealer::of_deal(origin.deal(), attention.iter().copied());
        Self { origin, dealer, cards_used: 0, rolls_used: 0, has_strayed: false }
    }

    /// Leaves to the generator whatever the origin lists beyond this turn's present point.
    pub fn forget_the_rest(&mut self, turn: u32) {
        self.origin.cards.truncate(self.cards_used);
        self.origin.rolls.truncate(self.rolls_used);
        if let Calls::Listed(calls) = &mut self.origin.calls {
            calls.retain(|call| call.turn <= turn);
        }
    }

    #[inline(always)]
    fn has_listed_card(&self) -> bool {
        self.cards_used < self.origin.cards.len()
    }

    #[inline(never)]
    fn find_listed_card(&mut self, pile: &[Face]) -> usize {
        let wanted = self.origin.cards[self.cards_used];
        self.cards_used += 1;
        let position = pile.iter().position(|&face| face == wanted);
        self.has_strayed |= position.is_none();
        position.unwrap_or(0)
    }
}

impl Chance for GameChance {
    #[inline(always)]
    fn pick(&mut self, purpose: Pick, pile: &[Face]) -> usize {
        if self.has_listed_card() { self.find_listed_card(pile) } else { self.dealer.pick(purpose, pile) }
    }

    fn roll(&mut self, outcomes: SeatList) -> usize {
        let Some(&listed) = self.origin.rolls.get(self.rolls_used) else { return self.dealer.roll(outcomes) };
        self.rolls_used += 1;
        let outcome = outcomes.iter().find(|&outcome| outcome == usize::from(listed));
        self.has_strayed |= outcome.is_none();
        outcome.or(outcomes.first()).unwrap_or(0)
    }

    fn pick_opening(&mut self, pile: &[Face], allowed: Faces) -> usize {
        if !self.has_listed_card() {
            return self.dealer.pick_opening(pile, allowed);
        }
        let position = self.find_listed_card(pile);
        self.has_strayed |= !allowed.has(pile[position]) && pile.iter().any(|&face| allowed.has(face));
        position
    }

    fn begin_round(&mut self, round: u32) {
        self.dealer.begin_round(round);
    }

    #[inline(always)]
    fn calls_can_be_missed(&self) -> bool {
        self.dealer.calls_can_be_missed()
            || matches!(self.origin.calls, Calls::Listed(_) | Calls::WithPeople { .. })
    }

    fn is_caught(&mut self, seat: usize, present: Seats, turn: u32) -> bool {
        let call = Caught { turn, seat: seat as u32 };
        match &self.origin.calls {
            Calls::Listed(calls) => calls.binary_search(&call).is_ok(),
            Calls::WithPeople { silent, .. } if silent.contains(&call) => true,
            _ => self.dealer.calls_can_be_missed() && self.dealer.is_caught(seat, present, turn),
        }
    }
}
