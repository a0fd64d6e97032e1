//! A one-step heuristic, compiled for a rule set into integer tables.

mod pick;
mod stakes;
mod weights;

pub(crate) use weights::Weights;

use super::tempo::tempo_faces;
use crate::cards::{Choice, Color, Colors, Face, FaceTable, Faces, RankSlot, Scope};
use crate::engine::{Legal, Phase, View};
use crate::random::Stream;
use crate::rules::{AttackKind, EffectKind, Hop, Rules, Trains};
use pick::{NO_CHANCE, Pick, STEP, count, only_if, scaled};
use stakes::{Stakes, of_roulette_colors, opponents, smallest_hand};

/// The part of a card's score that depends on the sizes of hands and piles.
#[derive(Clone, Copy, PartialEq)]
enum SizeTerm {
    None,
    Swap,
    Rotate,
    Pickup,
    Shed,
    Reverse,
}

/// A situation is a level of threat and one of finish. Each goes from 0 to 2; a power of two is faster to index.
const LEVELS: usize = 4;
const SITUATIONS: usize = LEVELS * LEVELS;

#[derive(Clone)]
pub(crate) struct Greedy {
    /// By situation and rank.
    by_rank: [[i64; RankSlot::COUNT]; SITUATIONS],
    drawing: [i64; SITUATIONS],
    size_terms: [SizeTerm; RankSlot::COUNT],
    /// By face: the faces of its color, which for a wild are none, and the other faces of its rank.
    same_color: FaceTable<{ Face::COUNT }>,
    same_rank: FaceTable<{ Face::COUNT }>,
    colors: [Colors; Face::COUNT],
    tempo: Faces,
    stakes: Option<Stakes>,
    /// Whether anything is in use beyond `by_rank`, `color` and `link`.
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
        let (mut by_rank, mut drawing) = ([[NO_CHANCE; RankSlot::COUNT]; SITUATIONS], [0; SITUATIONS]);
        for situation in 0..SITUATIONS {
            let (threat, finish) = ((situation / LEVELS) as f64, (situation % LEVELS) as f64);
            for slot in rules.ranks.slots() {
                by_rank[situation][slot.index()] = scaled(w.of_rank(rules, slot, threat, finish));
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
        Self {
            by_rank,
            drawing,
            size_terms,
            same_color: colors.map(|color| ranks.of_colors(color)).into(),
            same_rank: same_rank.into(),
            colors,
            tempo: tempo_faces(rules, false, Scope::Full),
            stakes: Stakes::new(w, rules),
            has_extras: [w.keep_color, w.lacked_color, w.twin, train] != [0.0; 4],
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
    fn stakes(&self, view: &View) -> Option<&Stakes> {
        self.stakes.as_ref().filter(|_| view.scope.is_full())
    }

    #[inline(always)]
    fn name_color(&self, view: &View, pick: &mut Pick) {
        let discards_it =
            view.scope.is_full() && view.rules.with_effect(EffectKind::DiscardColor).has(view.table.top);
        for color in Color::ALL {
            let faces = view.rules.ranks.of_color(color);
            let score = match discards_it {
                true => i64::from(view.hand.count_among(faces)) * STEP,
                false => self.color * count(view.held() & faces) + self.color_extras(view, Colors::of(color)),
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
        let stakes = self.stakes(view).filter(|_| legal.phase == Phase::Aim);
        for seat in opponents(view).iter() {
            let hit = stakes.map_or(0, |stakes| stakes.of_hit(view, seat, cards.into()));
            pick.offer(Choice::of_seat(seat), hit - i64::from(view.table.size(seat)) * STEP);
        }
    }

    #[inline(always)]
    fn play_best(&self, view: &View, legal: Legal, pick: &mut Pick) {
        let (table, held) = (view.table, view.held());
        let level = |seat: usize, near, far| {
            usize::from(table.size(seat) <= near) + usize::from(table.size(seat) <= far)
        };
        let situation = level(view.next_seat(), 1, 3) * LEVELS + level(view.seat, 2, 4);
        match legal.phase {
            Phase::Attacked => self.give_in(view, legal, pick),
            Phase::Drawn => pick.offer_if(legal, Choice::PASS, self.drawing[situation] + self.keep_drawn),
            Phase::JumpIn => pick.offer_if(legal, Choice::PASS, self.no_jump),
            _ => pick.offer_if(legal, Choice::DRAW, self.drawing[situation]),
        }
        let basic = |face: Face, scope: Scope| {
            self.by_rank[situation][face.rank().index()]
                + self.color * count(held & self.same_color.get(face.index()))
                + self.link * count(held & self.same_rank.get(face.index()).within(scope))
        };
        let stakes = self.stakes(view).map(|stakes| (stakes, stakes.concerned(view), stakes.points(view)));
        if !self.has_extras && !self.has_sizes && stakes.is_none() {
            return pick.offer_cards(legal, basic);
        }
        let sizes = if self.has_sizes { self.size_scores(view) } else { [0; 6] };
        let numbers = (held & Faces::NUMBERS).when(legal.phase == Phase::Free);
        let (below, above) = (numbers.rank_down(), numbers.rank_up());
        let train_starts = numbers & (below & below.rank_down() | above & above.rank_up());
        pick.offer_cards(
            legal,
            #[inline(always)]
            |face, scope| {
                let mut score = basic(face, scope) + sizes[self.size_terms[face.rank().index()] as usize];
                if self.has_extras {
                    score += self.color_extras(view, self.colors[face.index()]);
                    score += only_if(train_starts.has(face), self.train);
                    score += only_if(view.hand.copies(face) > 1, self.twin);
                }
                if let Some((stakes, concerned, points)) = stakes {
                    score += points[face.rank().index()];
                    if concerned.has(face) {
                        score += stakes.of_effect(*view, face);
                    }
                }
                score
            },
        );
    }

    /// By `SizeTerm`.
    #[inline(always)]
    fn size_scores(&self, view: &View) -> [i64; 6] {
        let table = view.table;
        let size = |seat: usize| i64::from(table.size(seat));
        let (kept, previous) = (size(view.seat) - 1, size(table.hop(view.seat, Hop::Previous)));
        let has_teams = view.scope.is_full() && view.rules.has_teams();
        [
            0,
            self.exchange_gain * (kept - i64::from(smallest_hand(view, opponents(view)))),
            self.exchange_gain * if has_teams { team_gain_by_rotation(*view) } else { kept - previous },
            self.pickup_each * i64::from(table.discards_size),
            self.shed_each * (count(view.held() & view.rules.with_effect(EffectKind::Shed)) - 1),
            self.reverse_gap * (previous - size(view.next_seat())),
        ]
    }

    #[inline(always)]
    fn give_in(&self, view: &View, legal: Legal, pick: &mut Pick) {
        let table = view.table;
        let cards =
            if table.attack == AttackKind::Pickup { table.discards_size.into() } else { table.attack_size };
        let draw = self.accept
            + self.accept_each * i64::from(cards)
            + self.stakes(view).map_or(0, |stakes| stakes.of_taking(view, cards));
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

/// By how many cards the team's smallest hand shrinks when every hand passes on.
fn team_gain_by_rotation(view: View) -> i64 {
    let table = view.table;
    let size = |seat: usize| i64::from(table.size(seat)) - i64::from(seat == view.seat);
    let team = || (view.rules.team_seats(view.seat) & table.ring.present).iter();
    let after = team().map(|seat| size(table.hop(seat, Hop::Previous))).min();
    team().map(size).min().unwrap_or(0) - after.unwrap_or(0)
}

crate::cpu::for_each_cpu! {
    /// [`Greedy::choose`] out of line. A copy for each question is a little faster, but slow to compile.
    pub(crate) fn choose_greedily(greedy: &Greedy, view: &View, legal: Legal, stream: &mut Stream) -> Choice {
        greedy.choose(view, legal, stream)
    }
}
