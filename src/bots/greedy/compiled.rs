//! The weights, compiled for a rule set into integer tables.

use super::Weights;
use super::pick::{NO_CHANCE, STEP, scaled};
use super::stakes::{DANGERS, Stakes};
use crate::bots::tempo::tempo_faces;
use crate::bots::trial::Summary;
use crate::cards::{Colors, Face, FaceTable, Faces, RankSlot, Scope};
use crate::rules::{EffectKind, Rules, Trains};
use std::sync::Arc;

/// A situation is a level of threat and one of finish. Each goes from 0 to 2; a power of two is faster to index.
pub(super) const LEVELS: usize = 4;
pub(super) const SITUATIONS: usize = LEVELS * LEVELS;

/// The part of a card's score that depends on the sizes of hands and piles.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SizeTerm {
    None,
    Swap,
    Rotate,
    Pickup,
    Shed,
    Reverse,
}

/// The parts of a card's score that are in use, the stakes aside. The default weights need few under most rules.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Needs {
    /// Its rank, its color and its link.
    Basics,
    /// Those, and whether it starts a train.
    Trains,
    /// The basics, and its `SizeTerm`.
    Sizes,
    Everything,
}

pub(crate) struct Greedy {
    /// By danger and situation, and by rank.
    pub(super) by_rank: [[i64; RankSlot::COUNT]; DANGERS * SITUATIONS],
    pub(super) drawing: [i64; SITUATIONS],
    pub(super) size_terms: [SizeTerm; RankSlot::COUNT],
    /// By face: the faces of its color, which for a wild are none, and the other faces of its rank.
    pub(super) same_color: FaceTable<{ Face::COUNT }>,
    pub(super) same_rank: FaceTable<{ Face::COUNT }>,
    pub(super) colors: [Colors; Face::COUNT],
    pub(super) tempo: Faces,
    pub(super) stakes: Option<Stakes>,
    pub(super) needs: Needs,
    /// No action but a card or a challenge scores as much as this.
    pub(super) above_declining: i64,
    /// Whether any of `keep_color`, `lacked_color` and `twin` is in use.
    pub(super) has_extras: bool,
    pub(super) has_sizes: bool,
    /// The weights of a link and of a train under these rules.
    pub(super) link: i64,
    pub(super) train: i64,
    pub(super) w: Weights<i64>,
    /// For scripted rules. All the tables above are those of its stand-in.
    pub(super) summary: Option<Arc<Summary>>,
    /// Whether the play of any card can need a trial.
    pub(super) has_trials: bool,
}

impl Greedy {
    pub fn new(w: &Weights, rules: &Rules) -> Self {
        let summary = Summary::of(rules);
        let rules = summary.as_ref().map_or(rules, |summary| &summary.stand_in);
        let (mut by_rank, mut drawing) = ([[NO_CHANCE; RankSlot::COUNT]; _], [0; SITUATIONS]);
        for situation in 0..SITUATIONS {
            let (threat, finish) = ((situation / LEVELS) as f64, (situation % LEVELS) as f64);
            for slot in rules.ranks.slots() {
                let score = scaled(
                    w.of_rank(rules, slot, threat, finish)
                        + summary.as_ref().map_or(0.0, |it| w.of_script(it, slot)),
                );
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
        let duel = f64::from(rules.players == 2);
        let link = if rules.options.sets { w.set } else { w.rank_link + duel * w.rank_link_duel };
        let train = if rules.options.trains == Trains::Off { 0.0 } else { w.train };
        let has_extras = [w.keep_color, w.lacked_color, w.twin] != [0.0; 3];
        let has_sizes = size_terms != [SizeTerm::None; RankSlot::COUNT];
        let needs = match (train != 0.0, has_sizes) {
            _ if has_extras => Needs::Everything,
            (false, false) => Needs::Basics,
            (true, false) => Needs::Trains,
            (false, true) => Needs::Sizes,
            (true, true) => Needs::Everything,
        };
        let scores = w.map(scaled);
        let best_drawing = drawing.into_iter().fold(i64::MIN, i64::max) + scores.keep_drawn.max(0);
        let best_taking =
            scores.accept + scores.accept_each.max(0) * i64::from(u32::MAX >> 2) - scores.knock_out.min(0);
        Self {
            by_rank,
            drawing,
            size_terms,
            same_color: colors.map(|color| ranks.of_colors(color)).into(),
            same_rank: same_rank.into(),
            colors,
            tempo: tempo_faces(rules, false, Scope::Full),
            stakes: Stakes::new(scores, rules),
            needs,
            above_declining: best_drawing.max(best_taking).max(scores.accept_skip) + STEP,
            has_extras,
            has_sizes,
            link: scaled(link),
            train: scaled(train),
            w: scores,
            has_trials: summary.as_ref().is_some_and(|it| !(it.tried | rules.program.answering).is_empty()),
            summary,
        }
    }
}
