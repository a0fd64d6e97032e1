//! What a seat is asked, and what it may answer.

use crate::cards::{Action, Choice, Choices, DeckRanks, Faces, Scope};
use crate::error::{Result, refuse};
use std::fmt;
use strum::{Display, VariantArray};

/// The stages of a turn, in the order in which they can occur. A game is suspended only in one that asks.
// A whole word: the copy of a `Legal` would otherwise have to wait for the write of one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub(crate) enum Phase {
    /// Asks, between two turns: jump in?
    JumpIn,
    /// Turns to miss, the script before the turn, and its terms.
    BeforeTurn,
    /// Asks: answer, accept or challenge?
    Attacked,
    /// Asks for the color to draw for.
    Roulette,
    /// Asks for the color of the opening card, or of a +4 whose attack has ended.
    LateColor,
    /// Asks: which card, or draw?
    Free,
    /// Asks: play the card just drawn?
    Drawn,
    /// Asks: another card for the set or train?
    Laying,
    /// The play's cards are down.
    Laid,
    /// Asks for the color of the wild just played.
    Color,
    Effect,
    /// The script of the card just played.
    Script,
    /// Asks: exchange hands with whom?
    Swap,
    /// Asks: who draws?
    Aim,
    /// Asks: discard which card?
    Discard,
    /// Asks: shed a card?
    Shed,
    /// Nothing is left of the turn.
    Done,
    AfterTurn,

    // What a script asks, at whichever stage it runs.
    Option,
    Seat,
    NameColor,
    PickColor,
    LayUnder,
    Show,
    Give,
    Take,
}

impl Phase {
    #[inline(always)]
    pub fn asks_color(self) -> bool {
        matches!(self, Self::Color | Self::LateColor | Self::Roulette | Self::NameColor | Self::PickColor)
    }

    #[inline(always)]
    pub fn asks_seat(self) -> bool {
        matches!(self, Self::Swap | Self::Aim | Self::Seat)
    }

    /// Whether its choices are cards, and words such as `pass`.
    #[inline(always)]
    pub fn asks_cards(self) -> bool {
        !(self.asks_color() || self.asks_seat() || self == Self::Option)
    }

    /// Whether only a script asks it.
    #[inline(always)]
    pub fn is_scripted(self) -> bool {
        self as u64 > Self::AfterTurn as u64
    }
}

/// What a seat is being asked. It prints as the `asks` of the protocol for external bots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Ask {
    /// A card for a free turn, or `draw`.
    Play,
    /// A card against an attack, `accept` or `challenge`.
    Answer,
    /// The card just drawn, or `pass`.
    PlayDrawn,
    /// Another card for the set or train, or `pass`.
    Continue,
    /// The color of a wild, or the new current color for a script's `name color`.
    Color,
    /// The seat to exchange hands with.
    Swap,
    /// A card to discard.
    Discard,
    /// A card to shed, or `pass`.
    Shed,
    /// The seat that must draw.
    Aim,
    /// The color to draw for, after accepting a roulette.
    Roulette,
    /// The card that equals the top card, out of turn, or `pass`.
    JumpIn,
    /// An option of a script's `choose`.
    Option,
    /// A seat, for a script's `chosen`.
    Seat,
    /// A color, for a script's `pick color`.
    PickColor,
    /// A card for a script's `discard`, which goes under the top card. With `up to` or `any`, also `pass`.
    LayUnder,
    /// A card to show, or perhaps `pass`.
    Show,
    /// A card to give, or perhaps `pass`.
    Give,
    /// A card of another seat's hand to take, or perhaps `pass`.
    Take,
}

/// The legal choices at one decision, as the engine and the built-in bots hold them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Legal {
    /// Says whether the choices are colors, seats, options or cards.
    pub phase: Phase,
    pub choices: Choices,
}

impl Legal {
    pub const NONE: Self = Self { phase: Phase::Done, choices: Choices::NONE };

    #[inline(always)]
    pub fn cards(self) -> Faces {
        if self.phase.asks_cards() { self.choices.faces() } else { Faces::NONE }
    }

    #[inline(always)]
    pub fn within(self, scope: Scope) -> Self {
        Self { choices: self.choices.within(scope), ..self }
    }

    #[inline(always)]
    pub fn named_by(self, ranks: DeckRanks) -> Actions {
        Actions { legal: self, ranks }
    }
}

/// The legal actions at one decision. Equal cards appear once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Actions {
    pub(crate) legal: Legal,
    ranks: DeckRanks,
}

impl Actions {
    /// How many there are.
    pub fn len(self) -> usize {
        self.legal.choices.count()
    }

    /// True only once the game is over.
    pub fn is_empty(self) -> bool {
        self.legal.choices.is_empty()
    }

    /// Whether `action` is one of them.
    pub fn contains(self, action: Action) -> bool {
        self.choice_of(action).is_some()
    }

    /// The actions in a fixed order, cards first.
    pub fn iter(self) -> impl Iterator<Item = Action> {
        self.legal.choices.iter_cards_first().map(move |choice| self.action(choice))
    }

    /// The question that these actions answer; `None` once the game is over.
    pub fn asks(self) -> Option<Ask> {
        Some(match self.legal.phase {
            Phase::JumpIn => Ask::JumpIn,
            Phase::Attacked => Ask::Answer,
            Phase::Roulette => Ask::Roulette,
            Phase::Color | Phase::LateColor | Phase::NameColor => Ask::Color,
            Phase::Free => Ask::Play,
            Phase::Drawn => Ask::PlayDrawn,
            Phase::Laying => Ask::Continue,
            Phase::Swap => Ask::Swap,
            Phase::Aim => Ask::Aim,
            Phase::Discard => Ask::Discard,
            Phase::Shed => Ask::Shed,
            Phase::Option => Ask::Option,
            Phase::Seat => Ask::Seat,
            Phase::PickColor => Ask::PickColor,
            Phase::LayUnder => Ask::LayUnder,
            Phase::Show => Ask::Show,
            Phase::Give => Ask::Give,
            Phase::Take => Ask::Take,
            Phase::BeforeTurn
            | Phase::Laid
            | Phase::Effect
            | Phase::Script
            | Phase::Done
            | Phase::AfterTurn => return None,
        })
    }

    #[inline]
    pub(crate) fn action(self, choice: Choice) -> Action {
        match choice {
            _ if self.legal.phase.asks_color() => Action::Color(choice.color()),
            _ if self.legal.phase.asks_seat() => Action::Seat(choice.seat()),
            _ if self.legal.phase == Phase::Option => Action::Option(choice.option()),
            Choice::DRAW => Action::Draw,
            Choice::ACCEPT => Action::Accept,
            Choice::PASS => Action::Pass,
            Choice::CHALLENGE => Action::Challenge,
            _ => Action::Card(self.ranks.card(choice.face(Scope::Full))),
        }
    }

    /// `None` if the action is not legal.
    #[inline]
    pub(crate) fn choice_of(self, action: Action) -> Option<Choice> {
        let choice = match action {
            Action::Card(card) => Choice::of_face(self.ranks.face_of(card)?),
            Action::Color(color) => Choice::of_color(color),
            Action::Seat(seat) => Choice::of_seat(seat),
            Action::Option(option) => Choice::of_option(option),
            Action::Draw => Choice::DRAW,
            Action::Accept => Choice::ACCEPT,
            Action::Pass => Choice::PASS,
            Action::Challenge => Choice::CHALLENGE,
        };
        (self.legal.choices.has(choice) && self.action(choice) == action).then_some(choice)
    }

    pub(crate) fn require(self, action: Action) -> Result<Choice> {
        match self.choice_of(action) {
            Some(choice) => Ok(choice),
            None if self.is_empty() => refuse!("`{action}` is not legal: the game is over"),
            None => refuse!("`{action}` is not legal; the legal actions are {self}"),
        }
    }
}

impl fmt::Display for Actions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(|action| action.to_string()).collect::<Vec<_>>().join(", "))
    }
}
