//! Finds the named effect that is most like a card's script, from what the card did in its trials.

use super::playout::Change;
use crate::engine::{CardMove, Event, ONLOOKER, State, Zone};
use crate::rules::{AttackKind, Effect, MOST_DRAWN};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// What the events of one trial show, and its change does not.
#[derive(Default)]
pub(super) struct Signs {
    /// The script has had a test, which might have gone the other way.
    pub has_tested: bool,
    /// A hash of all that an onlooker saw, in every line that was tried.
    pub history: u64,
    has_chosen_seat: bool,
    has_pooled: bool,
    has_exchanged: bool,
}

impl Signs {
    /// `player` has laid the card.
    pub fn note(&mut self, player: usize, game: &State, event: Event) {
        self.history = FxBuildHasher.hash_one((self.history, event.seen_by(ONLOOKER)));
        if game.public.script.is_none_or(|source| source.rank().is_none()) {
            return;
        }
        self.has_tested |= matches!(event, Event::Tested { .. });
        self.has_chosen_seat |= game.pending.legal.phase.asks_seat();
        event.moves(&game.public, |moved| match moved {
            CardMove::All { from: Zone::Hand(seat), to: Zone::Pool } => self.has_pooled |= seat == player,
            CardMove::Hands(cycle) => self.has_exchanged |= cycle.pairs().any(|(giver, _)| giver == player),
            CardMove::One { from: Zone::Hand(seat), to: Zone::Passing(_), .. } => {
                self.has_exchanged |= seat == player && game.public.size(player) == 0
            }
            _ => {}
        });
    }
}

/// Sums over the trials of one card.
#[derive(Default)]
pub(super) struct Likeness {
    trials: u32,
    pools: u32,
    exchanges: u32,
    seats_chosen: u32,
    /// By kind.
    attacks: [u32; AttackKind::ALL.len()],
    attack_sizes: [u32; AttackKind::ALL.len()],
    flips: u32,
    turns_kept: u32,
    /// By how many cards the player's hand shrank.
    shed: i32,
    /// The other seats whose hands grew, and by how many cards.
    victims: u32,
    dealt_out: u32,
}

impl Likeness {
    pub fn add(&mut self, player: usize, Change { before, after }: &Change, signs: &Signs) {
        let growth = |seat: usize| i32::from(after.sizes[seat]) - i32::from(before.sizes[seat]);
        self.trials += 1;
        self.pools += u32::from(signs.has_pooled);
        self.exchanges += u32::from(signs.has_exchanged);
        self.seats_chosen += u32::from(signs.has_chosen_seat);
        self.attacks[after.sequel.attack as usize] += 1;
        self.attack_sizes[after.sequel.attack as usize] += after.sequel.attack_size;
        self.flips += u32::from(after.direction != before.direction);
        self.turns_kept += u32::from(after.sequel.faced == player);
        self.shed -= growth(player);
        for cards in after.present.without(player).iter().map(growth).filter(|&cards| cards > 0) {
            (self.victims, self.dealt_out) = (self.victims + 1, self.dealt_out + cards as u32);
        }
    }

    pub fn effect(&self) -> Effect {
        let is_usual = |count: u32| 2 * count > self.trials;
        let makes = |attack: AttackKind| is_usual(self.attacks[attack as usize]);
        let mean = |sum: u32, count: u32| ((2 * sum + count) / (2 * count)).clamp(1, MOST_DRAWN.into()) as u8;
        let size_of =
            |attack: AttackKind| mean(self.attack_sizes[attack as usize], self.attacks[attack as usize]);
        let (flips, deals_out) = (is_usual(self.flips), is_usual(self.dealt_out));
        match () {
            () if is_usual(self.pools) => Effect::ShuffleHands,
            () if is_usual(self.exchanges) && is_usual(self.seats_chosen) => Effect::Swap,
            () if is_usual(self.exchanges) => Effect::Rotate,
            () if makes(AttackKind::Draw) && flips => Effect::ReverseDraw(size_of(AttackKind::Draw)),
            () if makes(AttackKind::Draw) => Effect::Draw(size_of(AttackKind::Draw)),
            () if makes(AttackKind::Pickup) => Effect::Pickup,
            () if makes(AttackKind::Roulette) => Effect::Roulette,
            () if makes(AttackKind::Skip) && flips => Effect::ReverseSkip,
            () if makes(AttackKind::Skip) && size_of(AttackKind::Skip) > 1 => {
                Effect::SkipSeveral(size_of(AttackKind::Skip).min(9))
            }
            () if makes(AttackKind::Skip) => Effect::Skip,
            () if is_usual(self.turns_kept) => Effect::Again,
            () if is_usual(self.shed.max(0) as u32) => Effect::DiscardColor,
            () if deals_out && is_usual(self.seats_chosen) => {
                Effect::AimDraw(mean(self.dealt_out, self.trials))
            }
            () if deals_out => Effect::AllDraw(mean(self.dealt_out, self.victims)),
            () if flips => Effect::Reverse,
            () => Effect::None,
        }
    }
}
