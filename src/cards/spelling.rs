//! Reads ranks, cards and actions in the ways that people write them.

use super::{Action, Card, Color, DeckRanks, Rank, RankSlot};
use crate::error::{Error, Result};
use crate::input::{fold, quoted, unknown, unmodelled};
use std::str::FromStr;

/// Finds a declared rank by its name and whether it is wild.
type Declared<'a> = &'a dyn Fn(&str, bool) -> Option<Rank>;

/// From a folded name, in any spelling.
pub(crate) fn built_in_rank(name: &str) -> Option<RankSlot> {
    let name = match name.replace('_', "").as_str() {
        "+2" | "draw2" | "drawtwo" | "plus2" => "draw2",
        "+4" | "wild4" | "wild+4" | "draw4" | "wilddraw4" | "wilddrawfour" | "plus4" => "wild4",
        _ => name,
    };
    Rank::BUILT_IN_NAMES.iter().position(|known| *known == name).map(RankSlot::at)
}

/// A declared name comes before the other spellings of a built-in rank.
fn rank(name: &str, is_wild: bool, declared: Declared) -> Option<Rank> {
    let built_in = || built_in_rank(name).map(Rank::built_in).filter(|rank| rank.is_wild() == is_wild);
    declared(name, is_wild).or_else(built_in)
}

/// The color and the rank's name, if `name` has the form of a colored card.
fn colored_parts(name: &str) -> Option<(Color, &str)> {
    let (color, rest) = name.split_at(name.find(['_', '+'])?);
    Some((Color::named(color)?, rest.trim_start_matches('_')))
}

fn card(name: &str, declared: Declared) -> Option<Card> {
    let colored = colored_parts(name).and_then(|(color, name)| Some((rank(name, false, declared)?, color)));
    let (rank, color) = colored.or_else(|| Some((rank(name, true, declared)?, Color::Red)))?;
    Some(Card::printed(rank, color))
}

fn action(name: &str, declared: Declared) -> Option<Action> {
    let numbered = |stem: &str| name.strip_prefix(stem)?.trim_start_matches('_').parse().ok();
    match name {
        "draw" => Some(Action::Draw),
        "accept" => Some(Action::Accept),
        "pass" => Some(Action::Pass),
        "challenge" => Some(Action::Challenge),
        _ => Color::named(name)
            .map(Action::Color)
            .or_else(|| numbered("seat").map(Action::Seat))
            .or_else(|| card(name, declared).map(Action::Card))
            .or_else(|| numbered("option").map(Action::Option)),
    }
}

/// What a rank that is declared under this folded name would be mistaken for. `is_colored_rank` knows the other
/// declared names.
pub(crate) fn name_clash(
    name: &str,
    is_wild: bool,
    is_colored_rank: impl Fn(&str) -> bool,
) -> Option<String> {
    if Rank::BUILT_IN_NAMES.contains(&name) {
        return Some("a built-in rank".into());
    }
    // A wild's name is also its card's, so every spelling counts against it.
    match action(name, &|_, _| None).filter(|action| is_wild || action.to_string() == name) {
        Some(Action::Color(color)) => Some(format!("the color {color}")),
        Some(Action::Card(card)) => Some(format!("the card `{card}`")),
        // Wilds could have such names before there were options, and their cards come first.
        Some(Action::Option(_)) => None,
        Some(action) => Some(format!("the action `{action}`")),
        None => colored_parts(name)
            .filter(|(_, rank)| is_wild && is_colored_rank(rank))
            .map(|(color, rank)| format!("the card `{}{rank}`", color.prefix())),
    }
}

fn no_card(text: &str) -> Error {
    let advice =
        "cards look like r-5, g-skip, b-draw2, wild or wild4, and other ranks must be declared in `ranks`";
    unmodelled(text).unwrap_or_else(|| Error::input(format!("{} is no card; {advice}", quoted(text))))
}

fn no_action(text: &str) -> Error {
    let advice = "an action is a card of the deck (r-5, wild4), a color, seat-N, option-N, draw, accept, pass or challenge";
    unmodelled(text).unwrap_or_else(|| Error::input(format!("{} is no action; {advice}", quoted(text))))
}

impl DeckRanks {
    fn declared(self, name: &str, is_wild: bool) -> Option<Rank> {
        let slot = self.slots().skip(RankSlot::BUILT_IN).find(|&slot| self.name(slot) == name)?;
        Some(self.rank(slot)).filter(|rank| rank.is_wild() == is_wild)
    }

    pub fn read_card(self, text: &str) -> Result<super::Face> {
        let card = card(&fold(text), &|name, is_wild| self.declared(name, is_wild));
        card.and_then(|card| self.face_of(card)).ok_or_else(|| no_card(text))
    }

    pub fn read_action(self, text: &str) -> Result<Action> {
        action(&fold(text), &|name, is_wild| self.declared(name, is_wild)).ok_or_else(|| no_action(text))
    }
}

/// With no deck at hand, what a text meant before any rank was declared comes first.
fn without_deck<T>(text: &str, read: fn(&str, Declared) -> Option<T>) -> Option<T> {
    let name = fold(text);
    read(&name, &|_, _| None).or_else(|| read(&name, &Rank::declared))
}

impl FromStr for Rank {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        without_deck(text, |name, declared| {
            rank(name, false, declared).or_else(|| rank(name, true, declared))
        })
        .ok_or_else(|| unknown("rank", text, &Self::BUILT_IN_NAMES))
    }
}

impl FromStr for Card {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        without_deck(text, card).ok_or_else(|| no_card(text))
    }
}

impl FromStr for Action {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        without_deck(text, action).ok_or_else(|| no_action(text))
    }
}
