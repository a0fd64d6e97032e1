//! The named effects in words.

use super::reader::{Pending, spelled};
use crate::input::counted;
use crate::rules::Effect;

impl Effect {
    /// As a card's whole effect.
    pub(crate) fn in_words(self) -> String {
        let cards = |count: u8| counted(count.into(), "card");
        match self {
        Self::None => "No effect.".into(),
        Self::Skip => "The next player is skipped.".into(),
        Self::SkipSeveral(turns) => format!("The next {turns} players are skipped."),
        Self::Reverse => "The direction of play changes.".into(),
        Self::ReverseSkip => "The direction changes, and then the next player is skipped.".into(),
        Self::Draw(count) => format!("The next player draws {}.", cards(count)),
        Self::ReverseDraw(count) => {
            format!("The direction changes, and then the next player draws {}.", cards(count))
        }
        Self::AimDraw(count) => {
            format!("Choose another player, who draws {} at once and loses no turn.", cards(count))
        }
        Self::AllDraw(count) => format!("Everyone else draws {} at once, and loses no turn.", cards(count)),
        Self::Pickup => "The next player takes the whole discard pile into their hand.".into(),
        Self::Again => "You have another turn.".into(),
        Self::PushBack => "The player before you has the next turn. The direction stays.".into(),
        Self::Rotate => "Everyone passes their hand to the next player.".into(),
        Self::Swap => "You must swap hands with a player of your choice.".into(),
        Self::Discard => {
            "Starting with you, everyone puts a card of their choice on the discard pile, but never their last."
                .into()
        }
        Self::Shed => "Starting with you, everyone may put any cards that have this effect on the discard \
                         pile, but never their last."
            .into(),
        Self::DiscardColor => "Put all your cards of the current color under this card. They have no \
                                 effect, and you win if that empties your hand."
            .into(),
        Self::ShuffleHands => {
            "Shuffle all hands together and deal them out, starting with the next player.".into()
        }
        Self::Roulette => {
            "The next player names a color, and draws face up until a card of that color comes.".into()
        }
            Self::Script => "It has a script of its own.".into(),
        }
    }

    /// As a clause among other steps, where an attack must be told from a draw at once.
    pub(super) fn as_clause(self, pending: Pending) -> String {
        let cards = |count: u8| format!("{} card{}", spelled(count), if count == 1 { "" } else { "s" });
        match self {
            Self::None => "nothing happens".into(),
            Self::Draw(count) => draw_attack(&cards(count), pending),
            Self::ReverseDraw(count) => format!("the direction changes, and {}", draw_attack(&cards(count), pending)),
            Self::Skip if pending == Pending::SkipAttack => "one more player is skipped".into(),
            Self::Skip if pending != Pending::Nothing => "whoever plays next faces a skip, which adds to a pending one and replaces any other attack".into(),
            Self::SkipSeveral(turns) => format!("{} players are skipped, from whoever plays next on", spelled(turns)),
            Self::Rotate => "everyone passes their hand to the next player".into(),
            Self::AllDraw(count) => format!("each other player immediately draws {}", cards(count)),
            Self::Swap => "you swap hands with another player of your choice".into(),
            Self::AimDraw(count) => format!("another player of your choice immediately draws {}", cards(count)),
            Self::PushBack => "the player before you has the next turn".into(),
            Self::DiscardColor => "you put all your cards of the current color under the top card".into(),
            Self::Shed => "starting with you, everyone may put any cards whose effect is to shed on the discard pile, but never their last".into(),
            other => {
                let sentence = other.in_words();
                // A later step can change whom an attack faces.
                sentence.trim_end_matches('.').to_lowercase().replace("the next player", "whoever plays next")
            }
        }
    }
}

pub(super) fn draw_attack(cards: &str, pending: Pending) -> String {
    match pending {
        Pending::Nothing => format!("whoever plays next faces a draw attack of {cards}"),
        Pending::SomeAttack | Pending::SkipAttack => {
            format!("the draw attack grows by {cards} (or one of that size replaces any other attack)")
        }
        Pending::DrawAttack => format!("the draw attack grows by {cards}"),
    }
}
