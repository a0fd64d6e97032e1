//! A one-step heuristic, compiled for a rule set into integer tables.

mod card_scores;
mod pick;
mod stakes;
mod weights;

pub(crate) use weights::Weights;

use super::tempo::tempo_faces;
use crate::cards::{Choice, Choices, Color, Colors, Face, FaceTable, Faces, RankSlot, Scope};
use crate::engine::{Legal, Phase, View};
use crate::random::Stream;
use crate::rules::{AttackKind, EffectKind, Rules, Trains};
use card_scores::{Needs, SizeTerm};
use pick::{NO_CHANCE, Pick, STEP, count, only_if, scaled};
use stakes::{DANGERS, Stakes, of_roulette_colors, opponents};

/// A situation is a level of threat and one of finish. Each goes from 0 to 2; a power of two is faster to index.
const LEVELS: usize = 4;
const SITUATIONS: usize = LEVELS * LEVELS;

#[derive(Clone)]
pub(crate) struct Greedy {
    /// By danger and situation, and by rank.
    by_rank: [[i64; RankSlot::COUNT]; DANGERS * SITUATIONS],
    drawing: [i64; SITUATIONS],
    size_terms: [SizeTerm; RankSlot::COUNT],
    /// By face: the faces of its color, which for a wild are none, and the other faces of its rank.
    same_color: FaceTable<{ Face::COUNT }>,
    same_rank: FaceTable<{ Face::COUNT }>,
    colors: [Colors; Face::COUNT],
    tempo: Faces,
    stakes: Option<Stakes>,
    needs: Needs,
    /// No action but a card or a challenge scores as much as this.
    above_declining: i64,
    /// Whether any of `keep_color`, `lacked_color` and `twin` is in use.
    has_extras: bool,
    has_sizes: bool,
    color: i64,
    keep_color: i64,
    lacked_color: i64,
    link: i64,
    train: i64,
    twin: i64,
    reverse_gap: i64,
    shed_each: i64,
    pickup_each: i64,
    exchange_gain: i64,
    keep_drawn: i64,
    no_jump: i64,
    accept_skip: i64,
    accept: i64,
    accept_each: i64,
    challenge: i64,
    challenge_each: i64,
    stop: i64,
}

impl Greedy {
    pub fn new(w: &Weights, rules: &Rules) -> Self {
        let (mut by_rank, mut drawing) = ([[NO_CHANCE; RankSlot::COUNT]; _], [0; SITUATIONS]);
        for situation in 0..SITUATIONS {
            let (threat, finish) = ((situation / LEVELS) as f64, (situation % LEVELS) as f64);
            for slot in rules.ranks.slots() {
                let score = scaled(w.of_rank(rules, slot, threat, finish));
                let points = if rules.options.is_match() { rules.points[slot.index()] } else { 0 };
                for danger in 0..DANGERS {
                    let each = w.points + danger as f64 * w.points_threat;
                    by_rank[danger * SITUATIONS + situation][slot.index()] =
                        score + scaled(f64::from(points) * each);
                }
            }
            drawing[situation] = scaled(
                w.draw_by_choice + threat * w.draw_by_choice_threat + finish * w.draw_by_choice_finish,
            );
        }
        let (mut size_terms, mut same_rank) = ([SizeTerm::None; RankSlot::COUNT], [Faces::NONE; Face::COUNT]);
        let (ranks, mut colors) = (rules.ranks, [Colors::NONE; Face::COUNT]);
        for face in ranks.faces().iter() {
            size_terms[face.rank().index()] = match rules.effect_of(face.rank()).kind() {
                EffectKind::Swap => SizeTerm::Swap,
                EffectKind::Rotate => SizeTerm::Rotate,
                EffectKind::Pickup => SizeTerm::Pickup,
                EffectKind::Shed => SizeTerm::Shed,
                EffectKind::Reverse | EffectKind::PushBack if w.reverse_gap != 0.0 => SizeTerm::Reverse,
                _ => SizeTerm::None,
            };
            colors[face.index()] = Colors::of(ranks.color(face));
            same_rank[face.index()] = ranks.faces().of_rank(face.rank()) & !Faces::of(face);
        }
        let train = if rules.options.trains == Trains::Off { 0.0 } else { w.train };
        let has_extras = [w.keep_color, w.lacked_color, w.twin] != [0.0; 3];
        let needs = match (train != 0.0, size_terms != [SizeTerm::None; RankSlot::COUNT]) {
            _ if has_extras => Needs::Everything,
            (false, false) => Needs::Basics,
            (true, false) => Needs::Trains,
            (false, true) => Needs::Sizes,
            (true, true) => Needs::Everything,
        };
        let best_drawing = drawing.into_iter().fold(i64::MIN, i64::max) + scaled(w.keep_drawn).max(0);
        let best_taking = scaled(w.accept)
            + scaled(w.accept_each).max(0) * i64::from(u32::MAX >> 2)
            + scaled(-w.knock_out).max(0);
        let best_declining = best_drawing.max(best_taking).max(scaled(w.accept_skip));
        Self {
            by_rank,
            drawing,
            size_terms,
            same_color: colors.map(|color| ranks.of_colors(color)).into(),
            same_rank: same_rank.into(),
            colors,
            tempo: tempo_faces(rules, false, Scope::Full),
            stakes: Stakes::new(w, rules),
            needs,
            above_declining: best_declining + STEP,
            has_extras,
            has_sizes: size_terms != [SizeTerm::None; RankSlot::COUNT],
            color: scaled(w.color),
            keep_color: scaled(w.keep_color),
            lacked_color: scaled(w.lacked_color),
            link: scaled(if rules.options.sets {
                w.set
            } else {
                w.rank_link + f64::from(rules.players == 2) * w.rank_link_duel
            }),
            train: scaled(train),
            twin: scaled(w.twin),
            reverse_gap: scaled(w.reverse_gap),
            shed_each: scaled(w.shed_each),
            pickup_each: scaled(w.pickup_each),
            exchange_gain: scaled(w.exchange_gain),
            keep_drawn: scaled(w.keep_drawn),
            no_jump: scaled(w.no_jump),
            accept_skip: scaled(w.accept_skip),
            accept: scaled(w.accept),
            accept_each: scaled(w.accept_each),
            challenge: scaled(w.challenge),
            challenge_each: scaled(w.challenge_each),
            stop: scaled(w.stop),
        }
    }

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
                false => self.color * count(view.held() & faces) + extras[color as usize],
            };
            pick.offer(Choice::of_color(color), score);
        }
    }

    #[inline(always)]
    fn color_extras(&self, view: &View, color: Colors) -> i64 {
        only_if(color.overlaps(Colors::of(view.color())), self.keep_color)
            + only_if(color.overlaps(view.table.drew_on[view.next_seat()]), self.lacked_color)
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
        let table = view.table;
        let level = |seat: usize, near, far| {
            usize::from(table.size(seat) <= near) + usize::from(table.size(seat) <= far)
        };
        let situation = level(view.next_seat(), 1, 3) * LEVELS + level(view.seat, 2, 4);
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
            Phase::Drawn => pick.offer_if(legal, Choice::PASS, self.drawing[situation] + self.keep_drawn),
            Phase::JumpIn => pick.offer_if(legal, Choice::PASS, self.no_jump),
            _ => pick.offer_if(legal, Choice::DRAW, self.drawing[situation]),
        }
        pick
    }

    #[inline(always)]
    fn give_in(&self, view: &View, legal: Legal, pick: &mut Pick) {
        let table = view.table;
        let cards =
            if table.attack == AttackKind::Pickup { table.discards_size.into() } else { table.attack_size };
        let draw = self.accept
            + self.accept_each * i64::from(cards)
            + self.stakes.as_ref().map_or(0, |stakes| stakes.of_taking(view, cards));
        let accept = if table.attack == AttackKind::Skip { self.accept_skip } else { draw };
        pick.offer(Choice::ACCEPT, accept);
        let suspicion =
            self.challenge + self.challenge_each * i64::from(table.size(table.wild_player.into()));
        pick.offer_if(legal, Choice::CHALLENGE, accept + suspicion);
    }

    /// Parts with a card of the weakest color, so that a set ends on the strongest.
    /// Wilds go last, unless one would be left as a last card that cannot be played.
    #[inline(always)]
    fn spend_weakest(&self, view: &View, legal: Legal, pick: &mut Pick) {
        pick.offer_if(legal, Choice::PASS, self.stop);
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

crate::cpu::for_each_cpu! {
    /// [`Greedy::choose`] out of line. A copy for each question is a little faster, but slow to compile.
    pub(crate) fn choose_greedily(greedy: &Greedy, view: &View, legal: Legal, stream: &mut Stream) -> Choice {
        (if crate::cpu::is_old_processor!() { Scope::Full } else { view.rules.scope }).specialized(
            #[inline(always)]
            |scope| greedy.choose(&view.within(scope), legal.within(scope), stream),
        )
    }
}
