//! The deck, sorted by what its cards do.

use crate::bots::tempo::tempo_faces;
use crate::cards::{Color, Face, Faces, MAX_SEATS, RankSlot, Scope};
use crate::rules::{AttackKind, EffectKind, Hop, Reaction, Rules};
use wide::u16x8;

/// The effects in the order of the format.
pub(super) const EFFECTS: [EffectKind; 18] = {
    use EffectKind::*;
    [
        None,
        Skip,
        Reverse,
        Draw,
        Pickup,
        ReverseSkip,
        Again,
        PushBack,
        Rotate,
        Swap,
        Discard,
        Shed,
        ReverseDraw,
        AimDraw,
        AllDraw,
        DiscardColor,
        ShuffleHands,
        Roulette,
    ]
};

/// What a heap of cards holds, each copy counted.
#[derive(Clone, Copy)]
pub(super) struct Contents {
    /// Sixteen bits for each color.
    by_color: u64,
    pub plain_wilds: u16,
    pub drawing_wilds: u16,
    /// Colored cards that cost another seat its turn or give another.
    pub tempo: u16,
    /// In fifths of the mean card's.
    pub points: u16,
}

impl Contents {
    #[inline(always)]
    pub fn from_lanes(lanes: u16x8) -> Self {
        let [red, yellow, green, blue, plain_wilds, drawing_wilds, tempo, points] = lanes.to_array();
        let by_color =
            u64::from(red) | u64::from(yellow) << 16 | u64::from(green) << 32 | u64::from(blue) << 48;
        Self { by_color, plain_wilds, drawing_wilds, tempo, points }
    }

    #[inline(always)]
    pub fn of_color(&self, color: Color) -> u16 {
        (self.by_color >> (16 * color as u32)) as u16
    }

    #[inline(always)]
    pub fn of_strongest_color(&self) -> u16 {
        let larger = |one, other| self.of_color(one).max(self.of_color(other));
        larger(Color::Red, Color::Yellow).max(larger(Color::Green, Color::Blue))
    }
}

/// Where a play leaves the turn, in seats along the direction that held before it.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    /// To the seat that moves next, and faces any attack.
    pub faced: i32,
    /// To the seat with the next free turn, if the attack is accepted.
    pub free: i32,
}

impl Steps {
    #[inline(always)]
    pub fn of(rules: &Rules, reaction: &Reaction, attack_size: u32) -> Self {
        let hop = match reaction.hop {
            Hop::Next => 1,
            Hop::Second => 2,
            Hop::Previous => -1,
            Hop::Same => 0,
        };
        let faced = hop + i32::from(reaction.stride.saturating_sub(1));
        let lost_turns = match reaction.attack {
            AttackKind::None => 0,
            AttackKind::Skip => attack_size.min(32) as i32 - i32::from(reaction.skips_spent),
            AttackKind::Draw => rules.options.penalty_ends_turn.into(),
            AttackKind::Pickup | AttackKind::Roulette => 1,
        };
        let way = if reaction.flips { -1 } else { 1 };
        Self { faced: way * faced, free: way * (faced + lost_turns) }
    }
}

pub(super) struct Deck {
    /// By face: the `Contents` of one such card, as lanes to add up.
    pub contents: [u16x8; Face::COUNT],
    /// By rank: its effect's place in `EFFECTS`.
    pub effects: [u8; RankSlot::COUNT],
    /// The effects that some card has, each with its place in `EFFECTS` and its faces.
    pub effects_in_use: Vec<(u32, Faces)>,
    /// By rank: 1 for the plain wilds, for the drawing ones, and for the cards that move whole hands.
    pub counted: [[u16; RankSlot::COUNT]; 3],
    /// The colored faces without an effect.
    pub plain: Faces,
    pub tempo: Faces,
    pub drawing: Faces,
    /// The faces that move whole hands.
    pub exchanging: Faces,
    /// By the seats present: the faces after which the same seat has the next free turn.
    pub keeping_turn: [Faces; MAX_SEATS + 1],
    /// The most numerous wild and colored draw card, which stand for their kind in what the evidence rules out.
    pub usual_wild: RankSlot,
    pub usual_draw: RankSlot,
    pub mean_points: f32,
}

impl Deck {
    /// No card is plain that is to be `tried`.
    pub fn of(rules: &Rules, tried: Faces) -> Self {
        use EffectKind::{AimDraw, AllDraw, Draw, ReverseDraw, Rotate, Roulette, ShuffleHands, Swap};
        let ranks = rules.ranks;
        let of = |kinds: &[EffectKind]| rules.with_effects(kinds);
        let (drawing, exchanging) =
            (of(&[Draw, ReverseDraw, AimDraw, AllDraw, Roulette]), of(&[Rotate, Swap, ShuffleHands]));
        let tempo = tempo_faces(rules, rules.players == 2, Scope::Full) & ranks.colored();
        let (mut contents, mut effects) = ([u16x8::ZERO; Face::COUNT], [0; RankSlot::COUNT]);
        let (mut counted, mean_points) = ([[0; RankSlot::COUNT]; 3], mean_points(rules));
        for face in ranks.faces().iter() {
            let (rank, is_wild) = (face.rank().index(), ranks.is_wild(face));
            let [red, yellow, green, blue] =
                Color::ALL.map(|color| (ranks.color(face) == Some(color)).into());
            let [plain_wilds, drawing_wilds] =
                [false, true].map(|draws| (is_wild && drawing.has(face) == draws).into());
            let points = (5.0 * rules.points[rank] as f32 / mean_points).min(30.0) as u16;
            contents[face.index()] =
                [red, yellow, green, blue, plain_wilds, drawing_wilds, tempo.has(face).into(), points].into();
            let effect = rules.effect_of(face.rank()).kind();
            effects[rank] = EFFECTS.iter().position(|&known| known == effect).unwrap_or(0) as u8;
            [counted[0][rank], counted[1][rank], counted[2][rank]] =
                [plain_wilds, drawing_wilds, exchanging.has(face).into()];
        }
        let keeping_turn = std::array::from_fn(|present| {
            let keeps = |rank: &RankSlot| {
                let reaction =
                    &rules.reactions[usize::from(present == 2)][AttackKind::None as usize][rank.index()];
                present >= 2 && Steps::of(rules, reaction, reaction.growth.into()).free % present as i32 == 0
            };
            ranks.slots().filter(keeps).fold(Faces::NONE, |all, rank| all | ranks.faces().of_rank(rank))
        });
        let most_numerous = |faces: Faces, otherwise| {
            faces.iter().map(Face::rank).max_by_key(|&rank| rules.options.cards_of(rank)).unwrap_or(otherwise)
        };
        let by_effect = (0..).zip(EFFECTS).skip(1).map(|(place, effect)| (place, rules.with_effect(effect)));
        Self {
            contents,
            effects,
            effects_in_use: by_effect.filter(|(_, faces)| !faces.is_empty()).collect(),
            counted,
            plain: ranks.colored() & of(&[EffectKind::None]) & !tried,
            tempo,
            drawing,
            exchanging,
            keeping_turn,
            usual_wild: most_numerous(ranks.wilds(), RankSlot::WILD),
            usual_draw: most_numerous(ranks.colored() & of(&[Draw]), RankSlot::DRAW2),
            mean_points,
        }
    }
}

/// What a card of the deck scores on average; at least 1.
pub(super) fn mean_points(rules: &Rules) -> f32 {
    let options = &rules.options;
    let total: u32 =
        options.ranks().map(|(rank, _)| options.cards_of(rank) * rules.points[rank.index()]).sum();
    (total as f32 / rules.deck.len() as f32).max(1.0)
}

/// The cards with these faces, in 27ths of the deck.
pub(super) fn share(rules: &Rules, faces: Faces) -> u32 {
    let options = &rules.options;
    let cards = options.ranks().filter(|(rank, _)| !faces.of_rank(*rank).is_empty());
    (cards.map(|(rank, _)| options.cards_of(rank)).sum::<u32>() * 27).div_ceil(rules.deck.len() as u32)
}
