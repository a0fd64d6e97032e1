//! A one-step heuristic, compiled for a rule set into integer tables.

mod weights;

pub(crate) use weights::Weights;

use crate::cards::{Card, Rank, mask};
use crate::engine::{ACCEPT, Actions, CHALLENGE, DRAW, PASS, Phase, View};
use crate::rules::{AttackKind, Effect, Hop, Rules, Trains};

/// Scores are in steps of 1/16, above six bits that hold the action, so that `max` picks the action.
fn scaled(weight: f64) -> i32 {
    (weight * 16.0).round() as i32 * 64
}

/// Counts are cut off here, so that no score overflows.
const MOST: i32 = 40;

#[derive(Clone)]
pub(crate) struct Greedy {
    /// By `situation` and rank. The last column is the score of drawing by choice.
    fixed: [[i32; 16]; 16],
    /// The faces whose score also depends on hand or pile sizes.
    situational: u64,
    /// By face: the faces of its color, none for a wild.
    color_faces: [u64; 64],
    color: i32,
    keep_color: i32,
    lacked_color: i32,
    link: i32,
    train: i32,
    twin: i32,
    /// Whether any of the features that the default weights leave out is in use.
    has_extras: bool,
    reverse_gap: i32,
    shed_each: i32,
    pickup_each: i32,
    exchange_gain: i32,
    keep_drawn: i32,
    accept_skip: i32,
    accept: i32,
    accept_each: i32,
    challenge: i32,
    challenge_each: i32,
    stop: i32,
}

impl Greedy {
    pub fn new(weights: &Weights, rules: &Rules) -> Self {
        let w = weights;
        let mut fixed = [[0; 16]; 16];
        for (situation, row) in fixed.iter_mut().enumerate() {
            let (threat, finish) = ((situation / 4) as f64, (situation % 4) as f64);
            Rank::all()
                .for_each(|rank| row[rank.index()] = scaled(rank_score(w, rules, rank, threat, finish)));
            row[15] = scaled(
                w.draw_by_choice + threat * w.draw_by_choice_threat + finish * w.draw_by_choice_finish,
            );
        }
        let situational = rules.faces_with(|effect| match effect {
            Effect::Reverse | Effect::PushBack => w.reverse_gap != 0.0,
            Effect::Swap | Effect::Rotate | Effect::Pickup | Effect::Shed => true,
            _ => false,
        });
        Self {
            fixed,
            situational,
            color_faces: std::array::from_fn(|face| if face < 52 { mask::of_color(face) } else { 0 }),
            color: scaled(w.color),
            keep_color: scaled(w.keep_color),
            lacked_color: scaled(w.lacked_color),
            link: scaled(if rules.options.sets { w.set } else { w.rank_link }),
            train: if rules.options.trains == Trains::Off { 0 } else { scaled(w.train) },
            twin: scaled(w.twin),
            has_extras: [w.keep_color, w.lacked_color, w.twin] != [0.0; 3],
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
    pub fn choose(&self, view: &View, legal: Actions) -> u8 {
        let best = match legal.phase {
            Phase::Color | Phase::LateColor => {
                (0..4).fold(i32::MIN, |best, color| best.max(self.color_score(view, color) | color as i32))
            }
            Phase::Swap => {
                let score = |seat: u8| (-i32::from(view.table.size(seat.into())) * 64) | i32::from(seat);
                mask::bits(legal.bits).map(score).fold(i32::MIN, i32::max)
            }
            Phase::Laying | Phase::Discard | Phase::Shed => self.spend_weakest(view, legal),
            _ => self.play_best(view, legal),
        };
        (best & 63) as u8
    }

    #[inline(always)]
    fn color_score(&self, view: &View, color: usize) -> i32 {
        let faces = mask::of_color(color);
        self.color * (view.hand.faces() & faces).count_ones() as i32 + self.color_extras(view, faces)
    }

    #[inline(always)]
    fn color_extras(&self, view: &View, faces: u64) -> i32 {
        // The lowest four faces are one of each color.
        let is_in = |colors: u8| i32::from(faces as u8 & 15 & colors != 0);
        self.keep_color * is_in(1 << view.table.color)
            + self.lacked_color * is_in(view.table.drew_on[view.next_seat()])
    }

    #[inline(always)]
    fn play_best(&self, view: &View, legal: Actions) -> i32 {
        let (table, held) = (view.table, view.hand.faces());
        let (own, next) = (table.size(view.seat), table.size(view.next_seat()));
        let level = |size: u16, near: u16, far: u16| usize::from(size <= near) + usize::from(size <= far);
        let fixed = &self.fixed[level(next, 1, 3) * 4 + level(own, 2, 4)];
        let numbers = held & mask::NUMBERS & mask::when(legal.phase == Phase::Free);
        let train_starts = numbers & (numbers >> 4 & numbers >> 8 | numbers << 4 & numbers << 8);

        let mut best = match legal.phase {
            Phase::Attacked => self.give_in(view, legal),
            Phase::Drawn => offered(legal, PASS, fixed[15] + self.keep_drawn),
            _ => offered(legal, DRAW, fixed[15]),
        };
        for card in mask::cards(legal.bits) {
            let color_faces = self.color_faces[card.index()];
            let mut score =
                fixed[card.rank().index()] + self.color * (held & color_faces).count_ones() as i32;
            score += self.link * ((held >> (card.index() & 60) & 15).count_ones() as i32 - 1);
            score += self.train * (train_starts >> card.index() & 1) as i32;
            if self.has_extras {
                score +=
                    self.color_extras(view, color_faces) + self.twin * i32::from(view.hand.count(card) > 1);
            }
            if self.situational & card.bit() != 0 {
                score += self.size_score(view, card);
            }
            best = best.max(score | card.index() as i32);
        }
        best
    }

    #[inline(always)]
    fn size_score(&self, view: &View, card: Card) -> i32 {
        let table = view.table;
        let size = |seat: usize| i32::from(table.size(seat)).min(MOST);
        let previous = size(table.hop(view.seat, Hop::Previous));
        match view.rules.effect(card.rank()) {
            Effect::Swap => {
                let smallest =
                    table.ring.seats().filter(|&seat| seat != view.seat).map(size).fold(MOST, i32::min);
                self.exchange_gain * (size(view.seat) - 1 - smallest)
            }
            Effect::Rotate => self.exchange_gain * (size(view.seat) - 1 - previous),
            Effect::Pickup => self.pickup_each * i32::from(table.discards_size).min(MOST),
            Effect::Shed => {
                self.shed_each * ((view.hand.faces() & view.rules.sheddable).count_ones() as i32 - 1)
            }
            _ => self.reverse_gap * (previous - size(view.next_seat())),
        }
    }

    /// The better of accepting and challenging.
    #[inline(always)]
    fn give_in(&self, view: &View, legal: Actions) -> i32 {
        let table = view.table;
        let cards = if table.attack == AttackKind::Pickup {
            table.discards_size.into()
        } else {
            table.attack_size as i32
        };
        let draw = self.accept + self.accept_each * cards.min(MOST);
        let accept = if table.attack == AttackKind::Skip { self.accept_skip } else { draw };
        let challenge =
            self.challenge + self.challenge_each * i32::from(table.size(table.wild_player.into())).min(MOST);
        // The 64 lets accepting win a tie.
        (accept | i32::from(ACCEPT)).max(offered(legal, CHALLENGE, accept + challenge - 64))
    }

    /// Parts with the card of the weakest color, so that a set ends on the strongest. Wilds go last.
    #[inline(always)]
    fn spend_weakest(&self, view: &View, legal: Actions) -> i32 {
        let mut best = offered(legal, PASS, self.stop);
        let held = view.hand.faces();
        for card in mask::cards(legal.bits) {
            let kin = (held & self.color_faces[card.index()]).count_ones() as i32;
            let is_special = i32::from(card.is_wild()) * 16 + i32::from(card.rank().number().is_none());
            best = best.max(((-kin * 2 - is_special) * 64) | card.index() as i32);
        }
        best
    }
}

#[inline(always)]
fn offered(legal: Actions, action: u8, score: i32) -> i32 {
    if legal.bits >> action & 1 == 1 { score | i32::from(action) } else { i32::MIN }
}

fn rank_score(w: &Weights, rules: &Rules, rank: Rank, threat: f64, finish: f64) -> f64 {
    let skip = w.skip + threat * w.skip_threat + finish * w.skip_finish;
    let effect = match rules.effect(rank) {
        Effect::None => 0.0,
        Effect::Skip | Effect::ReverseSkip => skip,
        Effect::Reverse if rules.players == 2 && rules.options.two_player_reverse_skips => skip,
        Effect::Reverse | Effect::PushBack => w.reverse,
        Effect::Draw(_) => w.draw + threat * w.draw_threat + finish * w.draw_finish,
        Effect::Again => w.again,
        Effect::Discard => w.discard,
        Effect::Shed => w.shed,
        Effect::Pickup => w.pickup,
        Effect::Swap | Effect::Rotate => w.exchange,
    };
    let only_if = |condition: bool, weight: f64| if condition { weight } else { 0.0 };
    effect
        + only_if(rank.number() == Some(0), w.zero)
        + only_if(rank.is_wild(), w.wild + threat * w.wild_threat + finish * w.wild_finish)
        + only_if(rules.never_last & mask::of_rank(rank) != 0, finish * w.wild_stuck)
        + only_if(rank == Rank::WILD4, w.wild4)
}
