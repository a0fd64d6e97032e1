//! What seats see happen. Events are the same whether a move was chosen or forced.

use crate::cards::{Card, Color, Rank, SeatList};
use crate::rules::script::Source;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

/// An attack that faces the seat whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    /// Another seat's `aim_drawN` or `all_drawN`, or a script.
    Effect,
    /// A roulette. Every seat sees the card.
    Roulette,
    /// The card comes from the pooled hands, not from the draw pile.
    Shuffle,
    /// A script's `draw ... face up`. Every seat sees the card.
    FaceUp,
}

/// Which script runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ScriptKind {
    /// The effect of the top card.
    Effect,
    /// The `answer` of the top card.
    Answer,
    /// The option `before_turn`.
    BeforeTurn,
    /// The option `after_turn`.
    AfterTurn,
}

impl ScriptKind {
    #[inline(always)]
    pub(crate) fn of(source: Source) -> Self {
        match source {
            Source::Effect(_) => Self::Effect,
            Source::Answer(_) => Self::Answer,
            Source::BeforeTurn => Self::BeforeTurn,
            Source::AfterTurn => Self::AfterTurn,
        }
    }
}

/// How a game ended.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr,
)]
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

/// Something that every seat sees, but for [`Event::Saw`]. An event that moves whole hands or piles comes just before they move.
/// The events of the deal come once all hands and the opening card lie on the table.
///
/// `at` is the position in a script's text of the word that an event comes from, counted from 0. `copy` tells equal
/// cards apart: it is 2 for the second such card that a seat shows in one step.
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
    /// A seat has reached the hand limit, or drops out. Its cards are set aside, face down.
    KnockedOut { seat: usize },
    /// A seat jumps in. Its `Turn` and its `Played` follow.
    JumpedIn { seat: usize },
    /// A round of a match is over, and the view has the new totals.
    RoundEnded { end: End, winner: Option<usize> },
    /// The cards are gathered for a further round of a match, counted from 0. Its deal follows.
    RoundBegan { round: u32 },
    /// Under `play_on`, a seat is rid of its cards and takes a place, counted from 1.
    WentOut { seat: usize, place: usize },
    /// A script begins, in which `seat` is `you`.
    ScriptBegan { seat: usize, script: ScriptKind },
    /// The effect of this rank runs for a `repeat`.
    Repeated { rank: Rank },
    /// A step has worked out a list of seats, or the list that a selector picks from.
    Listed { at: u16, seats: SeatList },
    /// A step has worked out an amount.
    Measured { at: u16, amount: u8 },
    /// An `if` has tried its test.
    Tested { at: u16, holds: bool },
    /// A seat takes an option of a `choose`, counted from 1.
    Chose { at: u16, seat: usize, option: usize },
    /// Chance takes an option of a `random`, counted from 1.
    Rolled { at: u16, option: usize },
    /// A seat picks one of two or more for the selector `chosen`.
    ChoseSeat { seat: usize, target: usize },
    /// Chance picks one of two or more for the selector `random`.
    RolledSeat { target: usize },
    /// A seat picks a color, which does not become the current one.
    Picked { seat: usize, color: Color },
    /// A card of the draw pile is turned up, and goes under the top card.
    Revealed { card: Card },
    /// A seat begins to discard, show, give or take cards of the hand of `holder`. There may be none.
    PortionBegan { at: u16, seat: usize, holder: usize },
    /// A seat shows a card to everyone.
    Showed { seat: usize, card: Card, copy: u8 },
    /// A seat shows a card to some seats. No other is told which.
    ShowedTo { seat: usize, to: SeatList, card: Option<Card>, copy: Option<u8> },
    /// A seat that takes cards sees this one in the hand of `holder`. No other seat gets this event.
    Saw { seat: usize, holder: usize, card: Card, copy: u8 },
    /// A card leaves a seat's hand for another. Only those two are told which.
    Gave { seat: usize, to: usize, card: Option<Card> },
    /// A seat takes a card from another's hand. Only those two are told which.
    Took { seat: usize, from: usize, card: Option<Card> },
    /// The cards that a seat was given or has taken in this step arrive in its hand.
    Received { seat: usize, cards: u16 },
    /// The hands of these seats are pooled. A `Drew` follows for each card.
    PooledAmong { seats: SeatList },
    /// A script has made, changed or ended the attack.
    AttackChanged { attack: Option<Attack> },
    /// A script names the seat that will have the next turn.
    PlaysNext { seat: usize },
    /// A seat has so many more turns to miss.
    WillMiss { seat: usize, turns: u8 },
    /// A seat misses the turn that has just begun.
    Missed { seat: usize },
    /// A seat gets terms for its next turn, which the view has.
    GotTerms { at: u16, seat: usize },
    /// A seat's counter changes. `counter` is a position in [`Rules::counters`](crate::Rules::counters).
    Counted { seat: usize, counter: usize, value: u8 },
}

impl Event {
    /// The event as `viewer` sees it, if it does.
    #[inline(always)]
    pub(crate) fn seen_by(self, viewer: usize) -> Option<Self> {
        Some(match self {
            Self::Drew { seat, reason, .. }
                if seat != viewer && !matches!(reason, DrawReason::Roulette | DrawReason::FaceUp) =>
            {
                Self::Drew { seat, card: None, reason }
            }
            Self::ShowedTo { seat, to, .. } if seat != viewer && !to.as_set().has(viewer) => {
                Self::ShowedTo { seat, to, card: None, copy: None }
            }
            Self::Gave { seat, to, .. } if seat != viewer && to != viewer => {
                Self::Gave { seat, to, card: None }
            }
            Self::Took { seat, from, .. } if seat != viewer && from != viewer => {
                Self::Took { seat, from, card: None }
            }
            Self::Saw { seat, holder, .. } if seat != viewer && holder != viewer => return None,
            open => open,
        })
    }

    /// Whether it only tells how a script goes on, and changes nothing on the table.
    #[inline(always)]
    pub(crate) fn is_aside(self) -> bool {
        matches!(
            self,
            Self::Listed { .. }
                | Self::Measured { .. }
                | Self::Tested { .. }
                | Self::PortionBegan { .. }
                | Self::Repeated { .. }
                | Self::Chose { .. }
                | Self::Rolled { .. }
                | Self::ChoseSeat { .. }
                | Self::RolledSeat { .. }
        )
    }
}
