//! What a seat's move says about the cards that it keeps, by its manner of play.
//!
//! The numbers are rounded from games at two seats under `classic`. Stored runs play by them, so they never change.

/// A way of playing that the search can imagine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Manner {
    Network,
    Greedy,
    Random,
}

impl Manner {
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
pub(super) struct Tell {
    pub chance: f32,
    pub per_wild: f32,
    pub per_colored: f32,
}

impl Tell {
    /// The move is only made by a seat that has no choice.
    pub const FORCED: Self = Self { chance: 1.0, per_wild: HARDLY, per_colored: HARDLY };

    /// `may_hoard`: the game is one in which the network often draws by choice.
    pub fn of(made: Move, manner: Manner, may_hoard: bool) -> Self {
        let tell = |chance, per_wild, per_colored| Self { chance, per_wild, per_colored };
        match (manner, made) {
            (Manner::Network, Move::Drew) if may_hoard => tell(1.0, 0.85, 0.75),
            (Manner::Network, Move::Drew) => tell(1.0, 0.2, 0.15),
            (Manner::Network, Move::KeptDrawnCard) if may_hoard => tell(1.0, 1.0, 0.3),
            (Manner::Network, Move::KeptDrawnCard) => tell(1.0, 0.4, 0.07),
            (Manner::Network, Move::AcceptedAttack) => tell(1.0, 0.3, 0.1),
            (_, Move::Drew | Move::KeptDrawnCard | Move::AcceptedAttack) => Self::FORCED,
            (Manner::Network, Move::LaidColored) if may_hoard => tell(0.7, 1.0, 0.73),
            (Manner::Network, Move::LaidColored) => tell(0.8, 1.0, 0.65),
            (Manner::Greedy, Move::LaidColored) => tell(1.0, 1.0, 0.58),
            (Manner::Random, Move::LaidColored) => tell(0.9, 0.42, 0.68),
            (Manner::Network, Move::LaidWild) if may_hoard => tell(0.15, 0.8, 0.4),
            (Manner::Network, Move::LaidWild) => tell(0.5, 0.6, 0.45),
            (Manner::Greedy, Move::LaidWild) => tell(0.6, 0.5, 0.01),
            (Manner::Random, Move::LaidWild) => tell(1.0, 0.6, 0.85),
        }
    }
}

/// The factors for a kept card of the color that a seat names, and for one of another color.
pub(super) fn naming_factors(manner: Manner) -> (f32, f32) {
    if manner == Manner::Random { (1.0, 1.0) } else { (1.55, 0.75) }
}
