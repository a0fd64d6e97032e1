//! What the findings call a variant, its table and its games.

use super::rule_sheet::card_title;
use crate::input::{listed, thousands};
use crate::sim::{Question, Settings, Variant};
use crate::study::{Analysis, TableResult};

/// An axis and a value. A named variant needs no axis, and `rules=super;decks=2` is `super with decks=2`.
fn level(axis: &str, value: &str) -> String {
    match value.strip_prefix("rules=").and_then(|rest| rest.split_once(';')) {
        _ if !["variant", "effects"].contains(&axis) => format!("{axis}={value}"),
        Some((rules, changes)) => format!("{rules} with {}", changes.replace(';', ", ")),
        None => value.into(),
    }
}

/// The rank whose effect a variant of `cards` switches off.
pub(super) fn switched_off<'a>(settings: &Settings, variant: &'a Variant) -> Option<&'a str> {
    let first = variant.levels.first().filter(|_| settings.command == Question::Cards)?;
    first.strip_prefix("effects.")?.strip_suffix("=none")
}

/// Its value on the first axis.
pub(super) fn treatment(settings: &Settings, variant: &Variant) -> String {
    match (switched_off(settings, variant), settings.axes.first()) {
        (Some(rank), _) => format!("the {} card without its effect", card_title(rank)),
        (None, Some(axis)) => level(axis, &variant.levels[0]),
        (None, None) => level("variant", &variant.label),
    }
}

/// Its values on the other axes of a grid, but for the first `skipped` of them.
pub(super) fn place(settings: &Settings, variant: &Variant, skipped: usize) -> String {
    let levels = settings.axes.iter().zip(&variant.levels).skip(1 + skipped);
    levels.map(|(axis, value)| level(axis, value)).collect::<Vec<_>>().join(", ")
}

/// Its treatment, and that place if there is one.
pub(super) fn treatment_at(settings: &Settings, variant: &Variant, skipped: usize) -> String {
    let (treatment, place) = (treatment(settings, variant), place(settings, variant, skipped));
    if place.is_empty() { treatment } else { format!("{treatment} at {place}") }
}

/// As different from every other as its label is.
pub(super) fn full_name(settings: &Settings, variant: &Variant) -> String {
    let is_copy = variant.label.rsplit_once(" #").is_some_and(|(_, copy)| copy.parse::<u32>().is_ok());
    if is_copy { variant.label.clone() } else { treatment_at(settings, variant, 0) }
}

impl Analysis<'_> {
    pub(super) fn name(&self, table: &TableResult) -> String {
        full_name(self.settings, table.spec.variant)
    }

    pub(super) fn nouns(&self) -> Nouns {
        Nouns::of_all(&self.settings.variants)
    }
}

/// The words that change with teams and matches.
#[derive(Clone, Copy)]
pub(super) struct Nouns {
    /// "match" if every variant is one, else "game".
    pub game: &'static str,
    pub games: &'static str,
    /// Whether any variant has them.
    pub has_teams: bool,
    /// What wins a game.
    pub side: &'static str,
    /// Stands for "player's".
    pub owner: &'static str,
}

impl Nouns {
    fn of_all(variants: &[Variant]) -> Self {
        let are_matches = variants.iter().all(|variant| variant.rules.is_match());
        let (game, games) = if are_matches { ("match", "matches") } else { ("game", "games") };
        let with_teams = variants.iter().filter(|variant| variant.sides() < variant.players).count();
        let (side, owner) = match with_teams {
            0 => ("seat", "player's"),
            _ if with_teams == variants.len() => ("team", "team's"),
            _ => ("team", "player's or team's"),
        };
        Self { game, games, has_teams: with_teams > 0, side, owner }
    }

    pub fn of(variant: &Variant) -> Self {
        Self::of_all(std::slice::from_ref(variant))
    }

    /// `1 game`, `2,000 matches`.
    pub fn counted(self, games: u64) -> String {
        format!("{} {}", thousands(games), if games == 1 { self.game } else { self.games })
    }
}

/// For figures that leave out the panel.
pub(super) fn at_main_table(title: &str, table: &TableResult) -> String {
    if table.panel.is_empty() { title.into() } else { format!("{title}, with {}", table.players()) }
}

/// `4 seats`, or with teams `6 seats, 2 v 2 v 2`.
pub(super) fn table_size(variant: &Variant) -> String {
    let (players, sides) = (variant.players, variant.sides());
    match players / sides {
        1 => format!("{players} seats"),
        partners => format!("{players} seats, {}", vec![partners.to_string(); sides].join(" v ")),
    }
}

/// One team of `hero` at a table where `rival` plays the rest.
pub(super) fn team_against(variant: &Variant, hero: &str, rival: &str) -> String {
    format!("a team of {hero} against {} of {rival}", if variant.sides() == 2 { "a team" } else { "teams" })
}

/// `a, b, c and 2 more`; `None` for no item.
pub(super) fn some_of(mut items: Vec<String>) -> Option<String> {
    const MOST_NAMED: usize = 3;
    if items.len() > MOST_NAMED + 1 {
        let more = items.drain(MOST_NAMED..).count();
        items.push(format!("{more} more"));
    }
    (!items.is_empty()).then(|| listed(&items, "and"))
}
