//! The deck, sorted by what its cards do.

use crate::bots::tempo::tempo_faces;
use crate::cards::{Color, Face, Faces, Hand, MAX_SEATS, RankSlot, Scope};
use crate::rules::{AttackKind, EffectKind, Hop, Reaction, Rules};
use wide::bytemuck::cast;
use wide::{u8x16, u16x8};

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
    pub fn of(hand: &Hand, deck: &Deck, scope: Scope) -> Self {
        let mut lanes = u16x8::ZERO;
        hand.faces(scope)
            .for_each(|face| lanes += deck.contents[face.index()] * u16x8::splat(hand.copies(face) as u16));
        Self::from_lanes(lanes)
    }

    #[inline(always)]
    pub fn from_lanes(lanes: u16x8) -> Self {
        let [by_color, rest]: [u64; 2] = cast(lanes);
        let [plain_wilds, drawing_wilds, tempo, points] = cast(rest);
        Self { by_color, plain_wilds, drawing_wilds, tempo, points }
    }

    #[inline(always)]
    pub fn of_color(&self, color: Color) -> u16 {
        (self.by_color >> (16 * color as u32)) as u16
    }

    #[inline(always)]
    pub fn by_color(&self) -> [u32; 4] {
        let [red, yellow, green, blue]: [u16; 4] = cast(self.by_color);
        [red.into(), yellow.into(), green.into(), blue.into()]
    }

    #[inline(always)]
    pub fn of_strongest_color(&self) -> u16 {
        let larger = |one, other| self.of_color(one).max(self.of_color(other));
        larger(Color::Red, Color::Yellow).max(larger(Color::Green, Color::Blue))
    }
}

/// The attack that a play makes, and where it leaves the turn, in seats along the direction that held before it.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub(super) struct Steps {
    pub attack: AttackKind,
    pub growth: u16,
    /// Whether the pending attack adds to that.
    pub carries: bool,
    /// To the seat that moves next, and faces any attack.
    pub faced: i8,
    /// To the seat with the next free turn, if the attack is accepted.
    pub free: i8,
}

impl Steps {
    /// For a set of so many cards, on an attack of the size `pending`.
    #[inline(never)]
    pub fn of(rules: &Rules, reaction: &Reaction, cards: u32, pending: u32) -> Self {
        let Reaction { attack, carries, .. } = *reaction;
        let hop = match reaction.hop {
            Hop::Next => 1,
            Hop::Second => 2,
            Hop::Previous => -1,
            Hop::Same => 0,
        };
        let (faced, growth) = (hop + reaction.stride.saturating_sub(1) as i8, reaction.growth_of(cards));
        let lost_turns = match attack {
            AttackKind::None => 0,
            AttackKind::Skip => {
                (growth + u32::from(carries) * pending).min(32) as i8 - reaction.skips_spent as i8
            }
            AttackKind::Draw => rules.options.penalty_ends_turn.into(),
            AttackKind::Pickup | AttackKind::Roulette => 1,
        };
        let way = if reaction.flips_of(cards) % 2 == 1 { -1 } else { 1 };
        Self { attack, growth: growth as u16, carries, faced: way * faced, free: way * (faced + lost_turns) }
    }
}

pub(super) struct Deck {
    /// By face: the `Contents` of one such card, as lanes to add up.
    pub contents: [u16x8; Face::COUNT],
    /// By rank: the cards that it adds to a rising attack.
    draw_strengths: [u8x16; 2],
    /// Laid out as `Rules::reactions`, for a single card with no skips pending.
    pub steps: [[[Steps; RankSlot::COUNT]; AttackKind::ALL.len()]; 2],
    pub by_color: [Faces; 4],
    /// By rank: its effect's place in `EFFECTS`.
    pub effects: [u8; RankSlot::COUNT],
    /// The effects that some card has, each with its place in `EFFECTS` and its faces.
    pub effects_in_use: Vec<(u8, Faces)>,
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
        let (mean_points, plain_wilds, drawing_wilds) =
            (mean_points(rules), ranks.wilds() & !drawing, ranks.wilds() & drawing);
        let by_rank = |value: &dyn Fn(RankSlot) -> u32| {
            let mut values = [0; RankSlot::COUNT];
            ranks.slots().for_each(|rank| values[rank.index()] = value(rank));
            values
        };
        let is_among = |faces: Faces, rank| u32::from(!faces.of_rank(rank).is_empty());
        let effect_of =
            |rank| EFFECTS.iter().position(|&known| known == rules.effect_of(rank).kind()).unwrap_or(0);
        let draw_strength =
            |rank| is_among(of(&[Draw, ReverseDraw]), rank) * u32::from(rules.effect_of(rank).strength());
        let mut contents = [u16x8::ZERO; Face::COUNT];
        for face in ranks.faces().iter() {
            let [red, yellow, green, blue] =
                Color::ALL.map(|color| (ranks.color(face) == Some(color)).into());
            let [plain_wilds, drawing_wilds, tempo] =
                [plain_wilds, drawing_wilds, tempo].map(|faces| faces.has(face).into());
            let points = (5.0 * rules.points[face.rank().index()] as f32 / mean_points).min(30.0) as u16;
            contents[face.index()] =
                [red, yellow, green, blue, plain_wilds, drawing_wilds, tempo, points].into();
        }
        let steps = rules
            .reactions
            .map(|by_attack| by_attack.map(|by_rank| by_rank.map(|it| Steps::of(rules, &it, 1, 0))));
        let keeping_turn = std::array::from_fn(|present| {
            let steps = &steps[usize::from(present == 2)][AttackKind::None as usize];
            let keeps = |face: &Face| present >= 2 && steps[face.rank().index()].free % present as i8 == 0;
            ranks.faces().iter().filter(keeps).collect()
        });
        let most_numerous = |faces: Faces, otherwise| {
            faces.iter().map(Face::rank).max_by_key(|&rank| rules.options.cards_of(rank)).unwrap_or(otherwise)
        };
        let by_effect = (0..).zip(EFFECTS).skip(1).map(|(place, effect)| (place, rules.with_effect(effect)));
        Self {
            contents,
            draw_strengths: cast(by_rank(&draw_strength).map(|cards| cards as u8)),
            steps,
            by_color: Color::ALL.map(|color| ranks.of_color(color)),
            effects: by_rank(&|rank| effect_of(rank) as u32).map(|place| place as u8),
            effects_in_use: by_effect.filter(|(_, faces)| !faces.is_empty()).collect(),
            counted: [plain_wilds, drawing_wilds, exchanging]
                .map(|faces| by_rank(&|rank| is_among(faces, rank)).map(|it| it as u16)),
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

    /// The most cards that one of these faces adds to a rising attack.
    #[inline(always)]
    pub fn strongest_draw(&self, faces: Faces) -> u32 {
        let ([built_in, declared], strengths) = (faces.ranks_as_lanes(), self.draw_strengths);
        (built_in & strengths[0]).max(declared & strengths[1]).to_array().into_iter().fold(0, u8::max).into()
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
