//! Which cards a seat may lay, as masks.

use super::{Public, Run};
use crate::cards::{Card, mask};
use crate::rules::{AttackKind, Rules, Trains};

impl Public {
    /// The faces that have the color, and those that have the symbol.
    #[inline(always)]
    pub fn matching(&self, rules: &Rules) -> (u64, u64) {
        (rules.with_color[usize::from(self.color & 7)], rules.with_symbol[self.top.rank().index()])
    }

    #[inline(always)]
    pub fn barred_as_last(&self, rules: &Rules) -> u64 {
        rules.never_last & mask::when(self.size(self.seat()) == 1)
    }

    /// The faces among `held` that the seat to move can play on a free turn.
    #[inline(always)]
    pub(super) fn playable(&self, rules: &Rules, held: u64) -> u64 {
        let (color, symbol) = self.matching(rules);
        let restricted = rules.restricted & mask::when(held & color & mask::COLORED != 0);
        held & (color | symbol) & !(restricted | self.barred_as_last(rules))
    }

    /// The faces among `held` that answer the pending attack.
    #[inline(always)]
    pub fn answers(&self, rules: &Rules, held: u64) -> u64 {
        let (color, symbol) = self.matching(rules);
        let [by_color, by_symbol] = rules.answers[self.attack as usize];
        held & (color & by_color | symbol & by_symbol) & !self.barred_as_last(rules)
    }

    /// The faces among `held` that continue the play, and whether it may end here.
    #[inline(always)]
    pub(super) fn continuations(&self, rules: &Rules, held: u64) -> (u64, bool) {
        let set = held & mask::of_rank(self.top.rank()) & mask::when(rules.options.sets);
        let trains = rules.options.trains;
        let top = self.top.bit();
        match self.run {
            Run::Single if trains == Trains::Off => (set, true),
            Run::Single => {
                let second = |run| {
                    let after = |cards| follows(trains, run, self.top, cards);
                    let counts = after(self.under.bit()) & top != 0;
                    let has_third = follows(trains, run.opposite(), self.top, held);
                    held & after(top) & (has_third | mask::when(counts))
                };
                let seconds = second(Run::Rising) | second(Run::Falling);
                (set | seconds & mask::when(self.attack == AttackKind::None), true)
            }
            Run::Set => (set, true),
            run => {
                // With two cards down, `under` still tells whether the old top card counted.
                let is_whole = self.laid >= 3 || self.under != Card::WILD;
                (held & follows(trains, run, self.top, top), is_whole)
            }
        }
    }

    /// Notes that `card` is about to be laid as the second card or a later one.
    #[inline(always)]
    pub(super) fn extend_run(&mut self, rules: &Rules, card: Card) {
        if self.run == Run::Single {
            self.run = match card.rank().cmp(&self.top.rank()) {
                std::cmp::Ordering::Equal => Run::Set,
                std::cmp::Ordering::Greater => Run::Rising,
                std::cmp::Ordering::Less => Run::Falling,
            };
            if follows(rules.options.trains, self.run, self.top, self.under.bit()) & self.top.bit() == 0 {
                self.under = Card::WILD;
            }
        }
        self.laid += 1;
    }
}

impl Run {
    #[inline(always)]
    fn opposite(self) -> Self {
        if self == Self::Rising { Self::Falling } else { Self::Rising }
    }
}

/// The numbers in the color of `lead` that can come after one of `cards` in a train.
#[inline(always)]
fn follows(trains: Trains, run: Run, lead: Card, cards: u64) -> u64 {
    let line = mask::of_color(lead.color_index()) & mask::NUMBERS;
    let step =
        |cards: u64, ranks: u32| if run == Run::Rising { cards << (4 * ranks) } else { cards >> (4 * ranks) };
    let mut reach = step(cards & line, 1);
    if trains == Trains::Gapped {
        for ranks in [1, 2, 4, 8] {
            reach |= step(reach, ranks);
        }
    }
    reach & line
}
