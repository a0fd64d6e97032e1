//! Samples whole games that fit a seat's view and memory.

use crate::bots::memory::Memory;
use crate::engine::{Actions, State, View};
use crate::random::Stream;
use crate::rules::Rules;

/// Tries for a card that fits the evidence, before any card will do.
const TRIES: usize = 24;

pub(crate) struct Worlds {
    /// Has the cards that are known to be in a hand, and the rest in the pile.
    base: State,
    world: State,
    viewer: usize,
}

impl Worlds {
    pub fn new() -> Self {
        Self { base: State::new(), world: State::new(), viewer: 0 }
    }

    pub fn prepare(&mut self, view: &View, legal: Actions, memory: &Memory) {
        self.viewer = view.seat;
        self.base.fill_from_view(view, legal);
        let mut loose = view.unseen();
        for seat in view.table.ring.seats().filter(|&seat| seat != view.seat) {
            self.base.hands[seat] = memory.hands[seat].known;
            memory.hands[seat].known.cards().for_each(|card| loose.remove(card));
        }
        self.base.pile.clear();
        loose.cards().for_each(|card| self.base.pile.push(card));
    }

    #[inline(always)]
    pub fn sample(&mut self, rules: &Rules, memory: &Memory, trust: f64, stream: &mut Stream) -> &State {
        let world = &mut self.world;
        world.copy_from(&self.base, rules);
        for seat in world.public.ring.seats().filter(|&seat| seat != self.viewer) {
            let (hand, doubts) = (&memory.hands[seat], memory.doubts[seat]);
            let belief = stream.unit();
            let trusts = |doubts: u8| belief * (1.0 + 2.0 * f64::from(doubts)) < trust;
            let (trusts_colored, trusts_wild) =
                (trusts(doubts.colored), trusts(doubts.colored.saturating_add(doubts.wild)));
            // The oldest cards have the most evidence against them, so they choose first.
            for age in (1..=world.public.size(seat) - hand.known_size).rev() {
                let mut position = 0;
                for _ in 0..TRIES {
                    position = stream.below(world.pile.len());
                    let card = world.pile.as_slice()[position];
                    let is_trusted = if card.is_wild() { trusts_wild } else { trusts_colored };
                    if !is_trusted || age <= hand.room_for(card).into() {
                        break;
                    }
                }
                world.hands[seat].add(world.pile.take(position));
            }
        }
        world.judge_wild4();
        world
    }
}
