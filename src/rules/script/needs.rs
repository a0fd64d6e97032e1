//! What the engine must do beyond the scripts themselves. It skips the rest, which changes no game.

use crate::rules::ranks::WildColor;
use crate::rules::{Options, Wild4, Wild4BlockedBy};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    /// Something can happen before or after a turn, or change what a seat may play in it.
    pub turns: bool,
    /// A script gives terms.
    pub terms: bool,
    /// The cards that each seat draws in a turn.
    pub draws: bool,
    /// Who laid the latest play, and on what.
    pub plays: bool,
    /// The tables of the rules do not say which cards match.
    pub matching: bool,
    /// A script can let a seat see a card that then lies in another hand, without exchanging the hands.
    pub shows: bool,
    /// Through a script, one seat can come to know more than an onlooker does.
    pub secrets: bool,
}

impl Needs {
    /// Whether a seat's `Secrets` can ever hold a card.
    #[inline(always)]
    pub fn has_hidden_zones(self) -> bool {
        self.shows | self.draws
    }

    /// The checks of each script add what its words need.
    pub(super) fn of_options(options: &Options) -> Self {
        Self {
            turns: options.before_turn.0.is_some() || options.after_turn.0.is_some(),
            terms: false,
            draws: false,
            plays: options.wild4 == Wild4::Challenge
                || options.ranks().any(|(_, rank)| rank.wild_color() == WildColor::Keeps),
            matching: options.wild4_blocked_by != Wild4BlockedBy::Color
                || options.ranks().any(|(_, rank)| !rank.matches_as.is_empty()),
            shows: false,
            secrets: false,
        }
    }
}
