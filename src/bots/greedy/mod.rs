//! A one-step heuristic, compiled for a rule set into integer tables.

mod weights;

pub(crate) use weights::Weights;

use crate::cards::{Card, Rank, mask};
use crate::engine::{ACCEPT, Actions, CHALLENGE, DRAW, PASS, Phase, View};
use crate::random::Stream;
use crate::rules::{AttackKind, Effect, Hop, Rules, Trains};

/// A score's lowest 6 bits hold the action and the next 10 a random number, so `max` picks the
/// action and breaks ties fairly. Cards that are alike must be played alike, or card values would be biased.
const STEP: i64 = 1 << 16;
const TIE_BITS: u64 = 0xffc0;
const NO_CHANCE: i64 = i64::MIN / 2;
/// In the tables by rank, the place after the ranks is for drawing and the one after that for no card at all.
const DRAWING: usize = 15;
const NO_CARD: usize = 16;

fn scaled(weight: f64) -> i64 {
    (weight * 16.0).round() as i64 * STEP
}

/// The parts of a card's score that depend on the sizes of hands and piles.
#[derive(Clone, Copy, PartialEq)]
enum Sized {
    No,
    Swap,
    Rotate,
    Pickup,
    Shed,
    Reverse,
}

#[derive(Clone)]
pub(crate) struct Greedy {
    /// By threat and finish, and by rank.
    fixed: [[i64; NO_CARD + 1]; 16],
    sized: [Sized; NO_CARD + 1],
    /// By face: the faces of its color, and the other faces of its rank.
    kin: [(u64, u64); 65],
    /// Whether anything is in use beyond `fixed`, `color` and `link`.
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
    accept_skip: i64,
    accept: i64,
    accept_each: i64,
    challenge: i64,
    challenge_each: i64,
    stop: i64,
}

impl Greedy {
    pub fn new(w: &Weights, rules: &Rules) -> Self {
        let mut fixed = [[NO_CHANCE; NO_CARD + 1]; 16];
        for (situation, row) in fixed.iter_mut().enumerate() {
            let (threat, finish) = ((situation / 4) as f64, (situation % 4) as f64);
            Rank::all().for_each(|rank| row[rank.index()] = scaled(w.of_rank(rules, rank, threat, finish)));
            row[DRAWING] = scaled(
                w.draw_by_choice + threat * w.draw_by_choice_threat + finish * w.draw_by_choice_finish,
            );
        }
        let (mut sized, mut kin) = ([Sized::No; NO_CARD + 1], [(0, 0); 65]);
        for card in mask::cards(mask::CARDS) {
            sized[card.rank().index()] = match rules.effect(card.rank()) {
                Effect::Swap => Sized::Swap,
                Effect::Rotate => Sized::Rotate,
                Effect::Pickup => Sized::Pickup,
                Effect::Shed => Sized::Shed,
                Effect::Reverse | Effect::PushBack if w.reverse_gap != 0.0 => Sized::Reverse,
                _ => Sized::No,
            };
            let color = mask::of_color(card.color_index()) & mask::when(!card.is_wild());
            kin[card.index()] = (color, mask::of_rank(card.rank()) & !card.bit());
        }
        let train = if rules.options.trains == Trains::Off { 0.0 } else { w.train };
        Self {
            fixed,
            sized,
            kin,
            has_extras: [w.keep_color, w.lacked_color, w.twin, train] != [0.0; 4],
            has_sizes: sized != [Sized::No; NO_CARD + 1],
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
            accept_skip: scaled(w.accept_skip),
            accept: scaled(w.accept),
            accept_each: scaled(w.accept_each),
            challenge: scaled(w.challenge),
            challenge_each: scaled(w.challenge_each),
            stop: scaled(w.stop),
        }
    }

    #[inline(always)]
    pub fn choose(&self, view: &View, legal: Actions, stream: &mut Stream) -> u8 {
        let mut pick = Pick { best: NO_CHANCE, luck: stream.next_u64() };
        let held = view.hand.faces();
        match legal.phase {
            Phase::Color | Phase::LateColor => {
                for color in 0..4 {
                    let faces = mask::of_color(color);
                    pick.offer(color, self.color * count(held & faces) + self.color_extras(view, faces));
                }
            }
            Phase::Swap => {
                for seat in mask::bits(legal.bits).map(usize::from) {
                    pick.offer(seat, -i64::from(view.table.size(seat)) * STEP);
                }
            }
            Phase::Laying | Phase::Discard | Phase::Shed => self.spend_weakest(view, legal, &mut pick),
            _ => self.play_best(view, legal, &mut pick),
        }
        (pick.best & 63) as u8
    }

    #[inline(always)]
    fn color_extras(&self, view: &View, faces: u64) -> i64 {
        // The lowest four faces are one of each color.
        let is_in = |colors: u8| mask::when(faces as u8 & 15 & colors != 0) as i64;
        (self.keep_color & is_in(1 << view.table.color))
            + (self.lacked_color & is_in(view.table.drew_on[view.next_seat()]))
    }

    #[inline(always)]
    fn play_best(&self, view: &View, legal: Actions, pick: &mut Pick) {
        let (table, held) = (view.table, view.hand.faces());
        let level = |seat: usize, near, far| {
            usize::from(table.size(seat) <= near) + usize::from(table.size(seat) <= far)
        };
        let fixed = &self.fixed[level(view.next_seat(), 1, 3) * 4 + level(view.seat, 2, 4)];
        match legal.phase {
            Phase::Attacked => self.give_in(view, legal, pick),
            Phase::Drawn => pick.offer_if(legal, PASS, fixed[DRAWING] + self.keep_drawn),
            _ => pick.offer_if(legal, DRAW, fixed[DRAWING]),
        }
        let basic = |face: usize| {
            let (color, rank) = self.kin[face];
            fixed[face / 4] + self.color * count(held & color) + self.link * count(held & rank)
        };
        if !self.has_extras && !self.has_sizes {
            return pick.offer_cards(legal, basic);
        }
        let sizes = if self.has_sizes { self.size_scores(view) } else { [0; 6] };
        let numbers = held & mask::NUMBERS & mask::when(legal.phase == Phase::Free);
        let train_starts = numbers & (numbers >> 4 & numbers >> 8 | numbers << 4 & numbers << 8);
        pick.offer_cards(
            legal,
            #[inline(always)]
            |face| {
                let mut score = basic(face) + sizes[self.sized[face / 4] as usize];
                if self.has_extras {
                    let card = Card::from_index(face as u8);
                    score += self.color_extras(view, self.kin[face].0);
                    score += self.train & mask::when(train_starts & card.bit() != 0) as i64;
                    score += self.twin & mask::when(view.hand.count(card) > 1) as i64;
                }
                score
            },
        );
    }

    /// By `Sized`.
    #[inline(always)]
    fn size_scores(&self, view: &View) -> [i64; 6] {
        let table = view.table;
        let size = |seat: usize| i64::from(table.size(seat));
        let (kept, previous) = (size(view.seat) - 1, size(table.hop(view.seat, Hop::Previous)));
        let others = table.ring.present & !(1 << view.seat);
        let smallest = mask::bits(others.into()).fold(previous, |least, seat| least.min(size(seat.into())));
        [
            0,
            self.exchange_gain * (kept - smallest),
            self.exchange_gain * (kept - previous),
            self.pickup_each * i64::from(table.discards_size),
            self.shed_each * (count(view.hand.faces() & view.rules.sheddable) - 1),
            self.reverse_gap * (previous - size(view.next_seat())),
        ]
    }

    #[inline(always)]
    fn give_in(&self, view: &View, legal: Actions, pick: &mut Pick) {
        let table = view.table;
        let cards =
            if table.attack == AttackKind::Pickup { table.discards_size.into() } else { table.attack_size };
        let draw = self.accept + self.accept_each * i64::from(cards);
        let accept = if table.attack == AttackKind::Skip { self.accept_skip } else { draw };
        pick.offer(ACCEPT.into(), accept);
        let suspicion =
            self.challenge + self.challenge_each * i64::from(table.size(table.wild_player.into()));
        pick.offer_if(legal, CHALLENGE, accept + suspicion);
    }

    /// Parts with a card of the weakest color, so that a set ends on the strongest.
    /// Wilds go last, unless one would be left as a last card that cannot be played.
    #[inline(always)]
    fn spend_weakest(&self, view: &View, legal: Actions, pick: &mut Pick) {
        pick.offer_if(legal, PASS, self.stop);
        let held = view.hand.faces();
        let stuck = view.rules.never_last & mask::when(view.table.size(view.seat) <= 2);
        pick.offer_cards(
            legal,
            #[inline(always)]
            |face| {
                let is_in = |faces: u64| (faces >> (face % 64) & 1) as i64;
                let worth = 2 * count(held & self.kin[face].0)
                    + is_in(view.rules.tempo[0])
                    + 32 * is_in(mask::WILDS & !stuck);
                (NO_CHANCE & mask::when(face == 64) as i64) - worth * STEP
            },
        );
    }
}

#[inline(always)]
fn count(faces: u64) -> i64 {
    faces.count_ones().into()
}

/// The best action offered so far.
struct Pick {
    best: i64,
    luck: u64,
}

impl Pick {
    #[inline(always)]
    fn offer(&mut self, action: usize, score: i64) {
        self.luck = self.luck.rotate_right(11);
        self.best = self.best.max(score | (self.luck & TIE_BITS) as i64 | action as i64);
    }

    #[inline(always)]
    fn offer_if(&mut self, legal: Actions, action: u8, score: i64) {
        self.offer(
            action.into(),
            std::hint::select_unpredictable(legal.bits >> action & 1 == 1, score, NO_CHANCE),
        );
    }

    /// Scores three cards at a time, with face 64 for those that are lacking: a loop whose length
    /// changes with every hand would cost more in mispredictions.
    #[inline(always)]
    fn offer_cards(&mut self, legal: Actions, score: impl Fn(usize) -> i64) {
        let mut cards = legal.bits & mask::CARDS;
        loop {
            for _ in 0..if legal.phase == Phase::Drawn { 1 } else { 3 } {
                let face = cards.trailing_zeros() as usize;
                self.offer(face, score(face));
                cards &= cards.wrapping_sub(1);
            }
            if cards == 0 {
                return;
            }
        }
    }
}
