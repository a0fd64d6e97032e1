//! Which cards a seat may lay, as sets of faces.

use super::{PlayShape, Public};
use crate::cards::{Face, Faces, Hand, Scope, Target};
use crate::rules::{AttackKind, Rules};
use std::hint::select_unpredictable;

/// Every face, less a +4 that this hand may not play.
#[inline(always)]
pub(super) fn unrestricted(rules: &Rules, target: Target, held: Faces) -> Faces {
    (held & rules.color_faces.get(target.index())).wilds_if_empty() | !rules.restricted.within(Scope::Basic)
}

impl Public {
    #[inline(always)]
    pub fn barred_as_last(&self, rules: &Rules) -> Faces {
        rules.never_last.when(self.size(self.seat()) == 1)
    }

    /// The faces among `held` that the seat to move can play on a free turn.
    #[inline(always)]
    pub fn playable(&self, rules: &Rules, held: Faces) -> Faces {
        self.fitting(rules, self.target, held) & unrestricted(rules, self.target, held)
    }

    /// The playable faces, and perhaps a +4 that holding the color forbids. So it is empty only if they are.
    #[inline(always)]
    pub(super) fn fitting(&self, rules: &Rules, target: Target, held: Faces) -> Faces {
        let fitting = held & rules.fitting.get(target.index());
        // A hand of nothing but such cards is rare, so this branch is cheaper than working it out each time.
        if (held & !rules.never_last).is_empty() {
            std::hint::cold_path();
            return fitting & !self.barred_as_last(rules);
        }
        fitting
    }

    /// Whether this card, on a free turn, at most turns the direction.
    #[inline(always)]
    pub(super) fn is_quiet(&self, rules: &Rules, face: Face) -> bool {
        rules.quiet.get(self.ring.two_seats.into()).has(face)
    }

    /// The faces among `held` that answer the pending attack.
    #[inline(always)]
    pub fn answers(&self, rules: &Rules, held: Faces, scope: Scope) -> Faces {
        let answering = rules.answers[self.attack as usize];
        let matching = rules.with_color.get(self.target.index()) & answering.if_color
            | rules.with_symbol.get(self.top.rank().index()) & answering.if_symbol;
        let rising = if scope.is_full() { rules.rising.get(self.rung.index()) } else { Faces::NONE };
        held & (matching | rising) & !self.barred_as_last(rules)
    }

    /// False only if no card of the hand could follow `face`, which is about to be laid from it.
    /// This is known much sooner than the continuations, since little of it waits for `face`.
    #[inline(always)]
    pub(super) fn may_be_continued(&self, rules: &Rules, hand: &Hand, face: Face, scope: Scope) -> bool {
        let (held, under) = (hand.faces(scope) & Faces::NUMBERS, self.top(scope));
        let (below, above) = (held.rank_down(), held.rank_up());
        let train_starts = below & (below.rank_down() | rules.rising_trains.next(under))
            | above & (above.rank_up() | rules.falling_trains.next(under));
        (train_starts | rules.gapped.within(scope)).has(face)
            | rules.settable.within(scope).has(face) & hand.has_more_of_rank(face)
    }

    /// The faces among `held` that continue the play, and whether it may end here.
    #[inline(always)]
    pub(super) fn continuations(&self, rules: &Rules, held: Faces, scope: Scope) -> (Faces, bool) {
        let top = self.top(scope);
        let barred = if scope.is_full() { self.barred_as_last(rules) } else { Faces::NONE };
        let set = held & rules.set_faces.get(top.index()) & !barred;
        let (rising, falling) = (&rules.rising_trains, &rules.falling_trains);
        if self.shape == PlayShape::Single {
            // A second card needs the old top card to count, or a third: so it is not the last of those in reach.
            let (up, down) = (held & rising.within_two(top), held & falling.within_two(top));
            let counts_up = rising.next(self.under).has(top);
            let counts_down = falling.next(self.under).has(top);
            let seconds = rising.next(top) & (up.without_last() | up.when(counts_up))
                | falling.next(top) & (down.without_first() | down.when(counts_down));
            return (set | seconds.when(self.attack == AttackKind::None), true);
        }
        let is_set = self.shape == PlayShape::Set;
        let way = select_unpredictable(self.shape == PlayShape::FallingTrain, falling, rising);
        (
            set.when(is_set) | (held & way.next(top)).when(!is_set),
            is_set | (self.laid >= 3) | self.under_counts,
        )
    }

    /// Notes that this card is about to be laid as the second of a play, or a later one.
    #[inline(always)]
    pub(super) fn extend_play(&mut self, rules: &Rules, face: Face) {
        self.laid += 1;
        if face.rank() == self.top.rank() {
            self.shape = PlayShape::Set;
            self.set_size += 1;
        } else if self.shape == PlayShape::Single {
            let (shape, way) = match face < self.top {
                true => (PlayShape::FallingTrain, &rules.falling_trains),
                false => (PlayShape::RisingTrain, &rules.rising_trains),
            };
            (self.shape, self.under_counts) = (shape, way.next(self.under).has(self.top));
        }
    }
}
