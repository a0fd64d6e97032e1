//! The belief about one other seat: its opponent type, and for each type its unknown cards.
//!
//! The cards are taken to be independent of each other, so a move updates each by Bayes' rule on its own.

use super::likelihoods::OpponentType;
use crate::cards::{Face, Faces};

/// A number for each face.
pub(super) type ByFace = [f32; Face::COUNT];

/// No face becomes more or less likely than by this factor, so no number overflows.
const FURTHEST_ODDS: f32 = 1e5;
/// No opponent type falls further behind the likeliest, so that it can come back.
const LEAST_FIT: f64 = 0.005;

/// One unknown card.
#[derive(Clone)]
pub(super) struct Odds {
    /// How much likelier each face is than its share of the unseen cards.
    pub by_face: ByFace,
    /// The highest of those, among the unseen faces.
    highest: f32,
}

impl Odds {
    const EVEN: Self = Self { by_face: [1.0; Face::COUNT], highest: 1.0 };

    #[inline(always)]
    pub fn chance_to_keep(&self, face: Face) -> f32 {
        self.by_face[face.index()] / self.highest
    }

    /// Brings the mean over the unseen cards back to 1, and returns what it was.
    fn rescale(&mut self, unseen: &Unseen) -> f32 {
        let mut sums = [0.0; 8];
        for (odds, shares) in self.by_face.as_chunks::<8>().0.iter().zip(unseen.shares.as_chunks::<8>().0) {
            (0..8).for_each(|lane| sums[lane] += odds[lane] * shares[lane]);
        }
        let mean = sums.iter().sum::<f32>().max(1.0 / FURTHEST_ODDS);
        self.by_face
            .iter_mut()
            .for_each(|odds| *odds = (*odds / mean).clamp(1.0 / FURTHEST_ODDS, FURTHEST_ODDS));
        self.highest = unseen.faces.iter().map(|face| self.by_face[face.index()]).fold(1.0, f32::max);
        mean
    }

    fn mix_in(&mut self, other: &Self, share: f32) {
        self.by_face.iter_mut().zip(&other.by_face).for_each(|(own, other)| *own += share * (other - *own));
        self.highest = self.highest.max(other.highest);
    }
}

/// The cards that an unknown card can be.
pub(super) struct Unseen {
    pub faces: Faces,
    pub shares: ByFace,
}

/// By opponent type: the unknown cards of a hand, oldest first.
pub(super) type UnknownCards = [Vec<Odds>; OpponentType::ALL.len()];

#[derive(Clone)]
pub(super) struct Belief {
    /// By opponent type: the likelihood of the seat's moves, next to that of the likeliest.
    fit: [f64; OpponentType::ALL.len()],
    /// The newest cards may be missing; nothing is known of those.
    pub cards: UnknownCards,
}

impl Default for Belief {
    fn default() -> Self {
        Self { fit: [1.0; _], cards: Default::default() }
    }
}

impl Belief {
    /// By opponent type. `expected` are the shares before any move.
    pub fn shares(&self, expected: [f64; OpponentType::ALL.len()]) -> [f64; OpponentType::ALL.len()] {
        let weights =
            OpponentType::ALL.map(|opponent| expected[opponent as usize] * self.fit[opponent as usize]);
        weights.map(|weight| weight / weights.iter().sum::<f64>())
    }

    pub fn forget_cards(&mut self) {
        self.cards.iter_mut().for_each(Vec::clear);
    }

    /// Comes before each update. Cards beyond those of the last one are new.
    pub fn catch_up(&mut self, unknown_cards: usize, unseen: &Unseen) {
        for cards in &mut self.cards {
            cards.resize(unknown_cards, Odds::EVEN);
            cards.iter_mut().for_each(|card| _ = card.rescale(unseen));
        }
    }

    /// One of the unknown cards from the `first` on has left the hand, and it had this face.
    pub fn show(&mut self, face: Face, first: usize) {
        for (cards, fit) in self.cards.iter_mut().zip(&mut self.fit) {
            let total: f32 = cards.iter().skip(first).map(|card| card.by_face[face.index()]).sum();
            *fit *= f64::from(total);
            // If it was this card or an older one, the next card takes this place.
            let mut passed = 0.0;
            for place in first + 1..cards.len() {
                let [older, newer] =
                    cards.get_disjoint_mut([place - 1, place]).expect("two places of the hand");
                passed += older.by_face[face.index()] / total;
                older.mix_in(newer, passed.min(1.0));
            }
            cards.pop();
        }
        self.compare_types();
    }

    /// Learns from a move. For each type, `likelihood` gives its chance and a factor for each face among `places`.
    pub fn weigh(
        &mut self,
        places: std::ops::Range<usize>,
        unseen: &Unseen,
        likelihood: impl Fn(OpponentType) -> (f32, ByFace),
    ) {
        for ((cards, fit), opponent) in self.cards.iter_mut().zip(&mut self.fit).zip(OpponentType::ALL) {
            let (chance, factors) = likelihood(opponent);
            *fit *= f64::from(chance);
            for card in cards.iter_mut().take(places.end).skip(places.start) {
                card.by_face.iter_mut().zip(&factors).for_each(|(odds, factor)| *odds *= factor);
                *fit *= f64::from(card.rescale(unseen));
            }
        }
        self.compare_types();
    }

    fn compare_types(&mut self) {
        let best = self.fit.into_iter().fold(0.0, f64::max);
        self.fit = self.fit.map(|fit| if best.is_normal() { (fit / best).max(LEAST_FIT) } else { 1.0 });
    }

    /// The hand for another seat to hold, whose type says nothing of it.
    pub fn give_up_cards(&mut self, expected: [f64; OpponentType::ALL.len()]) -> UnknownCards {
        let ([mut mixed, others @ ..], shares) = (std::mem::take(&mut self.cards), self.shares(expected));
        let mut so_far = shares[0];
        for (cards, share) in others.iter().zip(&shares[1..]).filter(|(_, share)| **share > 0.0) {
            so_far += share;
            mixed.iter_mut().zip(cards).for_each(|(mixed, card)| mixed.mix_in(card, (share / so_far) as f32));
        }
        std::array::from_fn(|_| mixed.clone())
    }
}
