//! Which cards a seat may lay, as masks.

use super::{Public, Run};
use crate::cards::{Card, mask};
use crate::rules::{AttackKind, Matching, Rules};

impl Public {
    #[inline(always)]
    pub fn barred_as_last(&self, rules: &Rules) -> u64 {
        rules.never_last & mask::when(self.size(self.seat()) == 1)
    }

    /// The faces among `held` that the seat to move can play on a free turn.
    #[inline(always)]
    pub fn playable(&self, rules: &Rules, held: u64) -> u64 {
        self.playable_on(rules, self.matching, held)
    }

    #[inline(always)]
    pub(super) fn playable_on(&self, rules: &Rules, matching: Matching, held: u64) -> u64 {
        // Less one, an empty set of colored faces has the wilds' bits on, and any other has them off.
        let lacks_color = (held & matching.color_faces).wrapping_sub(1);
        let playable = held & matching.fits & (lacks_color | !rules.restricted);
        // A hand of nothing but such wilds is rare, so this branch is cheaper than working it out each time.
        if held & !rules.never_last == 0 {
            std::hint::cold_path();
            return playable & !self.barred_as_last(rules);
        }
        playable
    }

    /// Whether `card`, on a free turn, at most turns the direction.
    #[inline(always)]
    pub(super) fn is_quiet(&self, rules: &Rules, card: Card) -> bool {
        card.bit() & rules.quiet[usize::from(self.ring.two_seats)] != 0
    }

    /// The faces among `held` that answer the pending attack.
    #[inline(always)]
    pub fn answers(&self, rules: &Rules, held: u64) -> u64 {
        let (color, symbol) =
            (rules.with_color[usize::from(self.color & 7)], rules.with_symbol[self.top.rank().index()]);
        let [by_color, by_symbol] = rules.answers[self.attack as usize];
        held & (color & by_color | symbol & by_symbol) & !self.barred_as_last(rules)
    }

    /// The faces among `held` that continue the play, and whether it may end here.
    #[inline(always)]
    pub(super) fn continuations(&self, rules: &Rules, held: u64) -> (u64, bool) {
        let top = self.top.index();
        let set = held & rules.set_faces[self.top.rank().index()];
        let [rising, falling] = &rules.trains;
        match self.run {
            Run::Single => {
                // A second card needs the old top card to count, or a third: so it is not the last of those in reach.
                let [up, down] = [rising, falling].map(|way| held & way.within_two[top]);
                let [counts_up, counts_down] =
                    [rising, falling].map(|way| mask::when(way.follows(self.under, self.top)));
                let below_highest = (u64::MAX >> 1) >> (up | 1).leading_zeros();
                let seconds = up & rising.next[top] & (below_highest | counts_up)
                    | down & falling.next[top] & (down.wrapping_sub(1) | counts_down);
                (set | seconds & mask::when(self.attack == AttackKind::None), true)
            }
            Run::Set => (set, true),
            run => {
                // With two cards down, `under` still tells whether the old top card counted.
                let is_whole = self.laid >= 3 || self.under != Card::WILD;
                (held & rules.trains[usize::from(run == Run::Falling)].next[top], is_whole)
            }
        }
    }

    /// Notes that `card` is about to be laid as the second card or a later one.
    #[inline(always)]
    pub(super) fn extend_run(&mut self, rules: &Rules, card: Card) {
        self.laid += 1;
        if card.rank() == self.top.rank() {
            self.run = Run::Set;
            self.set_size += 1;
        } else if self.run == Run::Single {
            self.run = if card < self.top { Run::Falling } else { Run::Rising };
            if !rules.trains[usize::from(card < self.top)].follows(self.under, self.top) {
                self.under = Card::WILD;
            }
        }
    }
}
