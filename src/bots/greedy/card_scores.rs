//! What each card that could begin a play is worth.

use super::compiled::{Greedy, Needs, SITUATIONS};
use super::pick::{Pick, count, only_if};
use super::situation;
use super::stakes::{danger, opponents, smallest_hand};
use crate::cards::{Face, Faces, Scope};
use crate::engine::{Legal, Phase, View};
use crate::rules::{EffectKind, Hop};

impl Greedy {
    #[inline(always)]
    pub(super) fn offer_cards(&self, view: &View, legal: Legal, situation: usize, pick: &mut Pick) {
        let (mut needs, mut row) = (self.needs, situation);
        if let Some(stakes) = &self.stakes {
            row += SITUATIONS * danger(view);
            if stakes.concerned(view).overlaps(legal.choices.faces()) {
                needs = Needs::Everything;
            }
        }
        if needs <= Needs::Trains && (needs == Needs::Basics || legal.phase != Phase::Free) {
            pick.offer_cards(
                legal,
                #[inline(always)]
                |face, scope| self.basics(view, row, face, scope),
            );
        } else if needs == Needs::Trains {
            let starts = train_starts(view, legal);
            pick.offer_cards(
                legal,
                #[inline(always)]
                |face, scope| self.basics(view, row, face, scope) + only_if(starts.has(face), self.train),
            );
        } else if needs == Needs::Sizes {
            let sizes = self.size_scores(view, legal);
            pick.offer_cards(
                legal,
                #[inline(always)]
                |face, scope| {
                    self.basics(view, row, face, scope) + sizes[self.size_terms[face.rank().index()] as usize]
                },
            );
        } else {
            // Copies, or the view and the question would be kept in memory on the other paths too.
            let legal = Legal { phase: legal.phase, choices: legal.choices };
            *pick = offer_cards_in_full(self, &{ *view }, legal, row, *pick);
        }
    }

    /// Without the parts that say what its effect would do.
    pub(super) fn of_tried_card(&self, view: &View, face: Face) -> i64 {
        self.basics(view, situation(view) + SITUATIONS * danger(view), face, Scope::Full)
    }

    /// The whole score of the one card in `legal`.
    pub(super) fn of_only_card(&self, view: &View, legal: Legal) -> i64 {
        offer_cards_in_full(self, view, legal, situation(view) + SITUATIONS * danger(view), Pick::new(0))
            .score()
    }

    #[inline(always)]
    fn basics(&self, view: &View, row: usize, face: Face, scope: Scope) -> i64 {
        self.by_rank[row][face.rank().index()]
            + self.w.color * count(view.held() & self.same_color.get(face.index()))
            + self.link * count(view.held() & self.same_rank.get(face.index()).within(scope))
    }

    #[inline(always)]
    fn offer_cards_in_full(&self, view: &View, legal: Legal, row: usize, pick: &mut Pick) {
        let sizes = if self.has_sizes { self.size_scores(view, legal) } else { [0; _] };
        let starts = train_starts(view, legal);
        let concerned = self.stakes.as_ref().map_or(Faces::NONE, |stakes| stakes.concerned(view));
        pick.offer_cards(
            legal,
            #[inline(always)]
            |face, scope| {
                let mut score = self.basics(view, row, face, scope)
                    + sizes[self.size_terms[face.rank().index()] as usize]
                    + only_if(starts.has(face), self.train);
                if self.has_extras {
                    score += self.color_extras(view, self.colors[face.index()]);
                    score += only_if(view.hand.copies(face) > 1, self.w.twin);
                }
                if let Some(stakes) = self.stakes.as_ref().filter(|_| concerned.has(face)) {
                    score += stakes.of_effect(view, face);
                }
                score
            },
        );
    }

    /// By `SizeTerm`.
    #[inline(always)]
    fn size_scores(&self, view: &View, legal: Legal) -> [i64; 6] {
        let table = view.table;
        let size = |seat: usize| i64::from(table.size(seat));
        let (kept, previous) = (size(view.seat) - 1, size(table.hop(view.seat, Hop::Previous)));
        let has_teams = view.rules.has_teams();
        let may_swap = legal.choices.faces().overlaps(view.rules.with_effect(EffectKind::Swap));
        [
            0,
            if may_swap {
                self.w.exchange_gain * (kept - i64::from(smallest_hand(view, opponents(view))))
            } else {
                0
            },
            self.w.exchange_gain * if has_teams { team_gain_by_rotation(*view) } else { kept - previous },
            self.w.pickup_each * i64::from(table.discards_size),
            self.w.shed_each * (count(view.held() & view.rules.with_effect(EffectKind::Shed)) - 1),
            self.w.reverse_gap * (previous - size(view.next_seat())),
        ]
    }
}

crate::cpu::for_each_cpu! {
    /// Out of line, or it would take the registers of the game loop.
    fn offer_cards_in_full(greedy: &Greedy, view: &View, legal: Legal, row: usize, mut pick: Pick) -> Pick {
        view.scope.specialized(
            #[inline(always)]
            |scope| greedy.offer_cards_in_full(&view.within(scope), legal.within(scope), row, &mut pick),
        );
        pick
    }
}

#[inline(always)]
fn train_starts(view: &View, legal: Legal) -> Faces {
    let numbers = (view.held() & Faces::NUMBERS).when(legal.phase == Phase::Free);
    let (below, above) = (numbers.rank_down(), numbers.rank_up());
    numbers & (below & below.rank_down() | above & above.rank_up())
}

/// By how many cards the team's smallest hand shrinks when every hand passes on.
fn team_gain_by_rotation(view: View) -> i64 {
    let table = view.table;
    let size = |seat: usize| i64::from(table.size(seat)) - i64::from(seat == view.seat);
    let team = || (view.rules.team_seats(view.seat) & table.ring.present).iter();
    let after = team().map(|seat| size(table.hop(seat, Hop::Previous))).min();
    team().map(size).min().unwrap_or(0) - after.unwrap_or(0)
}
