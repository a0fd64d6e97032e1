//! A one-step heuristic: it picks the action whose features weigh most.

mod card_scores;
mod compiled;
mod pick;
mod scripts;
mod stakes;
mod weights;

pub(crate) use compiled::Greedy;
pub(crate) use weights::Weights;

use crate::cards::{Choice, Choices, Color, Colors, Face, Scope};
use crate::engine::{Legal, Phase, View};
use crate::random::Stream;
use crate::rules::{AttackKind, EffectKind};
use compiled::LEVELS;
use pick::{NO_CHANCE, Pick, STEP, count, only_if};
use stakes::{of_roulette_colors, opponents};

impl Greedy {
    /// For rules that are not scripted.
    #[inline(always)]
    pub fn choose(&self, view: &View, legal: Legal, stream: &mut Stream) -> Choice {
        let mut pick = Pick::new(stream.next_u64());
        match legal.phase {
            Phase::Color | Phase::LateColor => self.name_color(view, &mut pick),
            Phase::Roulette => std::iter::zip(Color::ALL, of_roulette_colors(*view))
                .for_each(|(color, score)| pick.offer(Choice::of_color(color), score)),
            Phase::Swap | Phase::Aim => self.choose_seat(view, legal, &mut pick),
            Phase::Laying | Phase::Discard | Phase::Shed => self.spend_weakest(view, legal, &mut pick),
            _ => self.play_best(view, legal, &mut pick),
        }
        pick.best()
    }

    #[inline(always)]
    fn name_color(&self, view: &View, pick: &mut Pick) {
        let discards_it =
            view.scope.is_full() && view.rules.with_effect(EffectKind::DiscardColor).has(view.table.top);
        let extras = if self.has_extras {
            Color::ALL.map(|color| self.color_extras(view, Colors::of(color)))
        } else {
            [0; 4]
        };
        for color in Color::ALL {
            let faces = view.rules.ranks.of_color(color);
            let score = match discards_it {
                true => i64::from(view.hand.count_among(faces)) * STEP,
                false => self.w.color * count(view.held() & faces) + extras[color as usize],
            };
            pick.offer(Choice::of_color(color), score);
        }
    }

    /// As [`Self::name_color`] scores it for a wild that discards nothing.
    fn of_color(&self, view: &View, color: Color) -> i64 {
        self.w.color * count(view.held() & view.rules.ranks.of_color(color))
            + self.color_extras(view, Colors::of(color))
    }

    #[inline(always)]
    fn color_extras(&self, view: &View, color: Colors) -> i64 {
        only_if(color.overlaps(Colors::of(view.color())), self.w.keep_color)
            + only_if(color.overlaps(view.table.drew_on[view.next_seat()]), self.w.lacked_color)
    }

    /// The opponent with the smallest hand, unless another can be knocked out.
    #[inline(always)]
    fn choose_seat(&self, view: &View, legal: Legal, pick: &mut Pick) {
        let cards = view.rules.effect_of(view.table.top.rank()).strength();
        let stakes = self.stakes.as_ref().filter(|_| legal.phase == Phase::Aim);
        for seat in opponents(view).iter() {
            let hit = stakes.map_or(0, |stakes| stakes.of_hit(view, seat, cards.into()));
            pick.offer(Choice::of_seat(seat), hit - i64::from(view.table.size(seat)) * STEP);
        }
    }

    #[inline(always)]
    fn play_best(&self, view: &View, legal: Legal, pick: &mut Pick) {
        let situation = situation(view);
        // The other actions come first in the order of tie-breaks, but are scored only if they stand a chance.
        let declining = pick.hold_back(if legal.phase == Phase::Attacked { 2 } else { 1 });
        self.offer_cards(view, legal, situation, pick);
        let may_challenge = legal.phase == Phase::Attacked && legal.choices.has(Choice::CHALLENGE);
        if pick.is_below(self.above_declining) || may_challenge || legal.phase == Phase::JumpIn {
            std::hint::cold_path();
            pick.merge(self.decline(*view, legal.phase, legal.choices, situation, declining));
        }
    }

    /// Offers the actions that are no cards.
    #[inline(always)]
    fn decline(&self, view: View, phase: Phase, choices: Choices, situation: usize, mut pick: Pick) -> Pick {
        let legal = Legal { phase, choices };
        match phase {
            Phase::Attacked => self.give_in(&view, legal, &mut pick),
            Phase::Drawn => pick.offer_if(legal, Choice::PASS, self.drawing[situation] + self.w.keep_drawn),
            Phase::JumpIn => pick.offer_if(legal, Choice::PASS, self.w.no_jump),
            _ => pick.offer_if(legal, Choice::DRAW, self.drawing[situation]),
        }
        pick
    }

    #[inline(always)]
    fn of_accepting(&self, view: &View) -> i64 {
        let table = view.table;
        let cards =
            if table.attack == AttackKind::Pickup { table.discards_size.into() } else { table.attack_size };
        let draw = self.w.accept
            + self.w.accept_each * i64::from(cards)
            + self.stakes.as_ref().map_or(0, |stakes| stakes.of_taking(view, cards));
        if table.attack == AttackKind::Skip { self.w.accept_skip } else { draw }
    }

    #[inline(always)]
    fn give_in(&self, view: &View, legal: Legal, pick: &mut Pick) {
        let (table, accept) = (view.table, self.of_accepting(view));
        pick.offer(Choice::ACCEPT, accept);
        let suspicion =
            self.w.challenge + self.w.challenge_each * i64::from(table.size(table.wild_player.into()));
        pick.offer_if(legal, Choice::CHALLENGE, accept + suspicion);
    }

    /// Parts with a card of the weakest color, so that a set ends on the strongest.
    /// Wilds go last, unless one would be left as a last card that cannot be played.
    #[inline(always)]
    fn spend_weakest(&self, view: &View, legal: Legal, pick: &mut Pick) {
        pick.offer_if(legal, Choice::PASS, self.w.stop);
        let held = view.held();
        let stuck = view.rules.never_last.when(view.table.size(view.seat) <= 2);
        let kept_wilds = view.rules.ranks.wilds() & !stuck;
        pick.offer_cards(
            legal,
            #[inline(always)]
            |face, _| {
                let worth = 2 * count(held & self.same_color.get(face.index()))
                    + i64::from(self.tempo.has(face))
                    + 32 * i64::from(kept_wilds.has(face));
                only_if(face == Face::BLANK, NO_CHANCE) - worth * STEP
            },
        );
    }
}

/// A level of threat, and one of finish.
#[inline(always)]
fn situation(view: &View) -> usize {
    let level = |seat: usize, near, far| {
        usize::from(view.table.size(seat) <= near) + usize::from(view.table.size(seat) <= far)
    };
    level(view.next_seat(), 1, 3) * LEVELS + level(view.seat, 2, 4)
}

crate::cpu::for_each_cpu! {
    /// [`Greedy::choose_under_any_rules`] out of line. A copy for each question is a little faster, but slow to compile.
    pub(crate) fn choose_greedily(greedy: &Greedy, view: &View, legal: Legal, stream: &mut Stream) -> Choice {
        (if crate::cpu::is_old_processor!() { Scope::Full } else { view.rules.scope }).specialized(
            #[inline(always)]
            |scope| match scope {
                Scope::Basic => greedy.choose(&view.within(scope), legal.within(scope), stream),
                Scope::Full => greedy.choose_under_any_rules(&view.within(scope), legal, stream),
            },
        )
    }
}
