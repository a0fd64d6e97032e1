//! The belief update for one move of another seat.

use super::belief::{Belief, ByFace, Unseen};
use super::likelihoods::{Likelihood, Move, OpponentType, naming_factors};
use crate::cards::{Color, Face, Faces, Hand, Scope};
use crate::engine::{InfoState, View};
use crate::rules::Draw;

/// The free turn of another seat, until it has laid a card.
#[derive(Clone, Copy)]
pub(super) struct OpenTurn {
    pub seat: usize,
    pub playable: Faces,
    pub of_current_color: Faces,
    pub may_hoard: bool,
    /// Once it draws: the place of the first drawn card among its unknown ones.
    pub first_drawn: Option<usize>,
}

pub(super) const ALL_CARDS: std::ops::Range<usize> = 0..usize::MAX;

/// One belief, brought up to date and ready for the move.
pub(super) struct BeliefUpdate<'a> {
    belief: &'a mut Belief,
    view: &'a View<'a>,
    unseen: Unseen,
    pub unknown_cards: usize,
    /// One of those, which has just left the hand.
    shown: Option<Face>,
}

impl<'a> BeliefUpdate<'a> {
    pub fn new(
        belief: &'a mut Belief,
        view: &'a View,
        info: &InfoState,
        unknown_cards: usize,
        shown: Option<Face>,
    ) -> Self {
        let mut loose = view.unseen();
        let known = info.known.iter().flat_map(Hand::each_copy);
        known.for_each(|face| _ = loose.remove_if_held(face));
        shown.into_iter().for_each(|face| loose.add(face));
        let mut unseen = Unseen { faces: loose.faces(Scope::Full), shares: [0.0; _] };
        let per_card = 1.0 / loose.count_among(Faces::ANY).max(1) as f32;
        unseen
            .faces
            .iter()
            .for_each(|face| unseen.shares[face.index()] = loose.copies(face) as f32 * per_card);
        belief.catch_up(unknown_cards, &unseen);
        Self { belief, view, unseen, unknown_cards, shown }
    }

    /// The card that has left was among those from the `first` on.
    pub fn show(&mut self, first: usize) {
        if let Some(face) = self.shown {
            self.belief.show(face, first);
        }
    }

    /// The seat did not lay any of the cards at `places`, though it could have if they are `playable`.
    pub fn passed_over(
        &mut self,
        places: std::ops::Range<usize>,
        playable: Faces,
        likelihood: impl Fn(OpponentType) -> Likelihood,
    ) {
        let ranks = self.view.rules.ranks;
        self.belief.weigh(places, &self.unseen, |opponent| {
            let Likelihood { chance, per_wild, per_colored } = likelihood(opponent);
            (
                chance,
                factors([(playable & ranks.wilds(), per_wild), (playable & ranks.colored(), per_colored)]),
            )
        });
    }

    pub fn kept_drawn_cards(&mut self, turn: OpenTurn, first: usize) {
        let (options, last) = (&self.view.rules.options, self.unknown_cards.saturating_sub(1).max(first));
        if options.draw == Draw::UntilPlayable {
            self.passed_over(first..last, turn.playable, |_| Likelihood::FORCED);
        } else if options.play_drawn {
            self.passed_over(first..first + 1, turn.playable, |opponent| match options.must_play_drawn {
                true => Likelihood::FORCED,
                false => Likelihood::of(Move::KeptDrawnCard, opponent, turn.may_hoard),
            });
        }
    }

    pub fn named(&mut self, color: Color) {
        let ranks = self.view.rules.ranks;
        self.belief.weigh(ALL_CARDS, &self.unseen, |opponent| {
            let (same, other) = naming_factors(opponent);
            (1.0, factors([(ranks.colored(), other), (ranks.of_color(color), same)]))
        });
    }
}

/// 1 for a face in neither set. The later set counts for one in both.
fn factors(sets: [(Faces, f32); 2]) -> ByFace {
    let mut factors = [1.0; Face::COUNT];
    for (faces, factor) in sets {
        faces.iter().for_each(|face| factors[face.index()] = factor);
    }
    factors
}
