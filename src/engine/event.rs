//! What seats see happen. Events are the same whether a move was chosen or forced.

use crate::cards::{Card, Color};
use serde::Serialize;
use strum::IntoStaticStr;

/// An attack that faces the seat whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Attack {
    /// Draw `cards` cards.
    Draw { cards: u32 },
    /// Take the discard pile.
    Pickup,
    /// Lose the turn. `down` skips have been played, and `left` turns are still to be lost.
    Skip { down: u32, left: u32 },
    /// Name a color, and draw until a card has it.
    Roulette,
}

/// Why a seat takes a card from the draw pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DrawReason {
    /// The opening hand.
    Deal,
    /// The action `draw`.
    Turn,
    /// A draw attack, also one by the opening or the winning card.
    Attack,
    /// A missed UNO call.
    Uno,
    /// The hand of a seat that joins.
    Join,
    /// Another seat's `aim_drawN` or `all_drawN`.
    Effect,
    /// A roulette. Every seat sees the card.
    Roulette,
    /// The card comes from the pooled hands, not from the draw pile.
    Shuffle,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum End {
    /// A seat played its last card, all its opponents are out, or its team has won the match.
    #[default]
    Won,
    /// Nobody could draw for a whole round.
    Stalemate,
    /// `max_turns` was reached.
    TurnLimit,
}

impl End {
    pub(crate) const ALL: [Self; 3] = [Self::Won, Self::Stalemate, Self::TurnLimit];

    pub(crate) fn name(self) -> &'static str {
        self.into()
    }
}

/// Something that every seat sees. An event that moves whole hands or piles comes just before they move.
/// The events of the deal come once all hands and the opening card lie on the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// The opening card is turned up.
    Opened { card: Card },
    /// A seat's turn begins.
    Turn { seat: usize },
    /// A seat draws instead of playing. A `Drew` follows for each card that it finds.
    Draws { seat: usize },
    /// A seat takes one card from the draw pile. Only that seat is told which, unless it is drawn face up.
    Drew { seat: usize, card: Option<Card>, reason: DrawReason },
    /// A card is laid on the play pile.
    Played { seat: usize, card: Card },
    /// A color is named.
    Named { seat: usize, color: Color },
    /// A seat takes the attack.
    Accepted { seat: usize, attack: Attack },
    /// A seat challenges a +4 that `player` played.
    Challenged { seat: usize, player: usize, guilty: bool },
    /// A card goes to the discard pile.
    Discarded { seat: usize, card: Card },
    /// Two seats exchange hands.
    Swapped { seat: usize, other: usize },
    /// Every hand passes to the next seat.
    Rotated,
    /// The play pile without its top card, and any cards set aside, become the draw pile.
    Reshuffled,
    /// A seat is caught not calling UNO.
    Caught { seat: usize },
    /// A seat leaves. A `Discarded` has come for each of its cards.
    Left { seat: usize },
    /// A seat joins, and will draw a hand.
    Joined { seat: usize },
    /// A seat chooses who must draw.
    Aimed { seat: usize, target: usize },
    /// A seat parts with its cards of the current color. A `LaidUnder` follows for each.
    DiscardsColor { seat: usize, color: Color },
    /// A card goes face up under the top card of the play pile.
    LaidUnder { seat: usize, card: Card },
    /// All hands are pooled. A `Drew` follows for each card.
    Pooled,
    /// A seat has reached the hand limit. Its cards are set aside, face down.
    KnockedOut { seat: usize },
    /// A seat jumps in. Its `Turn` and its `Played` follow.
    JumpedIn { seat: usize },
    /// A round of a match is over, and the view has the new totals.
    RoundEnded { end: End, winner: Option<usize> },
    /// The cards are gathered for a further round of a match, counted from 0. Its deal follows.
    RoundBegan { round: u32 },
}

impl Event {
    /// The event as `viewer` sees it.
    #[inline(always)]
    pub(crate) fn seen_by(self, viewer: usize) -> Self {
        match self {
            Self::Drew { seat, reason, .. } if seat != viewer && reason != DrawReason::Roulette => {
                Self::Drew { seat, card: None, reason }
            }
            open => open,
        }
    }
}
