//! What the findings call a variant, its table and its games.

use crate::input::{listed, thousands};
use crate::rules::Options;
use crate::rules::script::Source;
use crate::sim::{Question, Settings, Variant};
use crate::study::{Analysis, TableResult, origin_name};

/// An axis and a value. A named variant needs no axis, and `rules=super;decks=2` is `super with decks=2`.
fn level(axis: &str, value: &str) -> String {
    match value.strip_prefix("rules=").and_then(|rest| rest.split_once(';')) {
        _ if !["variant", "effects"].contains(&axis) => format!("{axis}={value}"),
        Some((rules, changes)) => format!("{rules} with {}", settings_in(changes).join(", ")),
        None => value.into(),
    }
}

/// The parts of a label. A `;` parts the steps of a script too, but there no `key=` follows it.
fn settings_in(label: &str) -> Vec<String> {
    let is_key = |text: &str| text.chars().all(|letter| letter.is_alphanumeric() || "._*".contains(letter));
    label.split(';').fold(Vec::<String>::new(), |mut parts, part| {
        match parts.last_mut().filter(|_| !part.split_once('=').is_some_and(|(key, _)| is_key(key))) {
            Some(script) => *script += &format!(";{part}"),
            None => parts.push(part.to_owned()),
        }
        parts
    })
}

/// What a variant of `cards` switches off. A rank is given as the source of its effect.
pub(super) fn switched_off(settings: &Settings, variant: &Variant) -> Option<Source> {
    let key =
        variant.levels.first().filter(|_| settings.command == Question::Cards)?.strip_suffix("=none")?;
    let of_ranks = variant.rules.ranks().map(|(slot, _)| Source::Effect(slot));
    of_ranks
        .chain([Source::BeforeTurn, Source::AfterTurn])
        .find(|&source| variant.rules.key_of(source) == key)
}

/// For a row of a table.
pub(super) fn script_title(rules: &Options, source: Source) -> String {
    match source.rank() {
        Some(rank) => rules.card_title(&rules.rank(rank).name),
        None => format!("{} each turn", if source == Source::BeforeTurn { "Before" } else { "After" }),
    }
}

/// `the Skip card`, `the script before each turn`.
pub(super) fn script_name(rules: &Options, source: Source) -> String {
    let title = script_title(rules, source);
    if source.rank().is_some() {
        format!("the {title} card")
    } else {
        format!("the script {}", title.to_lowercase())
    }
}

/// Its value on the first axis.
pub(super) fn treatment(settings: &Settings, variant: &Variant) -> String {
    match (switched_off(settings, variant), settings.axes.first()) {
        (Some(source @ Source::Effect(_)), _) => {
            format!("{} without its effect", script_name(&variant.rules, source))
        }
        (Some(source), _) => format!("the game without {}", script_name(&variant.rules, source)),
        (None, Some(axis)) => titled(settings, variant, level(axis, &variant.levels[0])),
        (None, None) => titled(settings, variant, level("variant", &variant.label)),
    }
}

/// Puts the game's title for the name of its rules, unless other rules have that title too.
fn titled(settings: &Settings, variant: &Variant, name: String) -> String {
    let rules_of = |it: &Variant| it.base.as_deref().map(|origin| origin_name(origin).to_owned());
    let title = &variant.rules.look.title;
    let is_unique =
        settings.variants.iter().all(|it| it.rules.look.title != *title || rules_of(it) == rules_of(variant));
    match title.as_ref().zip(rules_of(variant)) {
        Some((title, rules)) if is_unique && origin_name(&name) == rules => name.replacen(&rules, title, 1),
        _ => name,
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
