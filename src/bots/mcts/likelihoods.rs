//! Action likelihoods: the chance of a seat's move, given its opponent type and the cards that it keeps.
//!
//! The numbers are rounded from games at two seats under `classic`. Stored runs play by them, so they never change.

/// A way of playing that the search can simulate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum OpponentType {
    Network,
    Greedy,
    Random,
}

impl OpponentType {
    pub const ALL: [Self; 3] = [Self::Network, Self::Greedy, Self::Random];
}

/// What a seat did where it could have laid a card, or another card.
#[derive(Clone, Copy)]
pub(super) enum Move {
    Drew,
    KeptDrawnCard,
    AcceptedAttack,
    LaidColored,
    LaidWild,
}

/// Even what the rules forbid is not quite ruled out, so that a surprise leaves something to believe.
const HARDLY: f32 = 0.004;

/// The chance of a move is `chance`, times a factor for each kept card that the seat could have laid instead.
#[derive(Clone, Copy)]
pub(super) struct Likelihood {
    pub chance: f32,
    pub per_wild: f32,
    pub per_colored: f32,
}

impl Likelihood {
    /// The move is only made by a seat that has no choice.
    pub const FORCED: Self = Self { chance: 1.0, per_wild: HARDLY, per_colored: HARDLY };

    /// `may_hoard`: the game is one in which the network often draws by choice.
    pub fn of(made: Move, opponent: OpponentType, may_hoard: bool) -> Self {
        let likelihood = |chance, per_wild, per_colored| Self { chance, per_wild, per_colored };
        match (opponent, made) {
            (OpponentType::Network, Move::Drew) if may_hoard => likelihood(1.0, 0.85, 0.75),
            (OpponentType::Network, Move::Drew) => likelihood(1.0, 0.2, 0.15),
            (OpponentType::Network, Move::KeptDrawnCard) if may_hoard => likelihood(1.0, 1.0, 0.3),
            (OpponentType::Network, Move::KeptDrawnCard) => likelihood(1.0, 0.4, 0.07),
            (OpponentType::Network, Move::AcceptedAttack) => likelihood(1.0, 0.3, 0.1),
            (_, Move::Drew | Move::KeptDrawnCard | Move::AcceptedAttack) => Self::FORCED,
            (OpponentType::Network, Move::LaidColored) if may_hoard => likelihood(0.7, 1.0, 0.73),
            (OpponentType::Network, Move::LaidColored) => likelihood(0.8, 1.0, 0.65),
            (OpponentType::Greedy, Move::LaidColored) => likelihood(1.0, 1.0, 0.58),
            (OpponentType::Random, Move::LaidColored) => likelihood(0.9, 0.42, 0.68),
            (OpponentType::Network, Move::LaidWild) if may_hoard => likelihood(0.15, 0.8, 0.4),
            (OpponentType::Network, Move::LaidWild) => likelihood(0.5, 0.6, 0.45),
            (OpponentType::Greedy, Move::LaidWild) => likelihood(0.6, 0.5, 0.01),
            (OpponentType::Random, Move::LaidWild) => likelihood(1.0, 0.6, 0.85),
        }
    }
}

/// The factors for a kept card of the color that a seat names, and for one of another color.
pub(super) fn naming_factors(opponent: OpponentType) -> (f32, f32) {
    if opponent == OpponentType::Random { (1.0, 1.0) } else { (1.55, 0.75) }
}
