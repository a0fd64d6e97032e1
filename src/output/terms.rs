//! The words that change with teams and matches.

use super::thousands;
use crate::sim::Variant;

#[derive(Clone, Copy)]
pub(super) struct Terms {
    /// "match" if every variant is one, else "game".
    pub game: &'static str,
    pub games: &'static str,
    /// Whether any variant has them.
    pub has_teams: bool,
}

impl Terms {
    pub fn new(are_matches: bool, has_teams: bool) -> Self {
        let (game, games) = if are_matches { ("match", "matches") } else { ("game", "games") };
        Self { game, games, has_teams }
    }

    pub fn of_all(variants: &[Variant]) -> Self {
        let are_matches = variants.iter().all(|variant| variant.rules.is_match());
        Self::new(are_matches, variants.iter().any(|variant| variant.sides() < variant.players))
    }

    pub fn of(variant: &Variant) -> Self {
        Self::of_all(std::slice::from_ref(variant))
    }

    /// `1 game`, `2,000 matches`.
    pub fn counted(self, games: u64) -> String {
        format!("{} {}", thousands(games), if games == 1 { self.game } else { self.games })
    }

    /// What wins a game.
    pub fn side(self) -> &'static str {
        if self.has_teams { "team" } else { "seat" }
    }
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

/// `tuned, 3 × greedy`.
pub(super) fn bots_in_words(variant: &Variant) -> String {
    let bots = variant.bots.chunk_by(|a, b| a.label == b.label).map(|same| match same.len() {
        1 => same[0].label.clone(),
        copies => format!("{copies} × {}", same[0].label),
    });
    bots.collect::<Vec<_>>().join(", ")
}
