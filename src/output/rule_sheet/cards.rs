//! The deck, and what each card does.

use super::scripts::answer;
use super::section::{CardRule, FACE_VALUE, Section};
use crate::cards::{Color, RankSlot};
use crate::input::{counted, listed, with_article};
use crate::rules::script::Source;
use crate::rules::script::syntax::{Deed, Simple};
use crate::rules::{Change, Effect, EffectKind, Options, RankOptions, WildColor};

/// What a card does on a free turn.
pub(crate) fn card_in_words(rules: &Options, slot: RankSlot) -> String {
    let (rank, does) = (rules.rank(slot), rules.in_words(Source::Effect(slot)));
    let wild = match rank.wild_color() {
        WildColor::Named => "Wild",
        _ if rank.script.as_ref().is_some_and(|it| it.has_deed(|deed| *deed == Deed::NameColor)) => {
            "Wild, but name no color for it"
        }
        WildColor::Open => "Wild. Nobody names a color, so any card may follow",
        WildColor::Keeps => "Wild. The color stays as it was",
    };
    match (rank.is_wild, rank.effect) {
        (_, Effect::Shed) if let Some(cards) = cards_with(rules, &[EffectKind::Shed]) => {
            format!(
                "{}{does} That is any {cards}.",
                if rank.is_wild { format!("{wild}. ") } else { String::new() }
            )
        }
        (is_wild, Effect::Pickup) if !has_discard_pile(rules) => format!(
            "{}A pickup. Nothing is ever discarded in these rules, so the next player only loses a turn.",
            if is_wild { format!("{wild}. ") } else { String::new() }
        ),
        (false, _) => does,
        (true, Effect::None) if rank.wild_color() == WildColor::Named => "Wild, with no other effect.".into(),
        (true, Effect::None) => format!("{wild}."),
        (true, Effect::Roulette) if rank.wild_color() != WildColor::Keeps => {
            format!("{wild}. {does} That color, not one of yours, then counts.")
        }
        (true, _) => format!("{wild}. {does}"),
    }
}

/// All that `cards` switches off: the effect, and any answer of its own.
pub(crate) fn rank_in_words(rules: &Options, slot: RankSlot) -> String {
    Vec::from_iter([rules.in_words(Source::Effect(slot))].into_iter().chain(answer(rules, slot))).join(" ")
}

/// All that a player must know of a card, but for its own `text`.
pub(crate) fn all_about_card(rules: &Options, slot: RankSlot) -> String {
    let symbols = rules.rank(slot).matches_as.iter().map(|name| with_article(&rules.card_title(name)));
    let symbols = Vec::from_iter(symbols);
    let parts = [
        Some(card_in_words(rules, slot)),
        (!symbols.is_empty())
            .then(|| format!("For matching, it also counts as {}.", listed(&symbols, "and as"))),
        answer(rules, slot),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" ")
}

pub(super) fn rank_named<'a>(rules: &'a Options, name: &str) -> Option<&'a RankOptions> {
    rules.in_deck().find(|rank| rank.name == name)
}

/// `Skip, Reverse or 4`; `None` if the deck has no such card.
pub(super) fn cards_where(rules: &Options, test: impl Fn(&RankOptions) -> bool) -> Option<String> {
    let titles: Vec<String> =
        rules.in_deck().filter(|rank| test(rank)).map(|it| rules.card_title(&it.name)).collect();
    (!titles.is_empty()).then(|| listed(&titles, "or"))
}

pub(super) fn cards_with(rules: &Options, kinds: &[EffectKind]) -> Option<String> {
    cards_where(rules, |rank| kinds.contains(&rank.effect.kind()))
}

/// Whether anything puts cards on the discard pile.
pub(super) fn has_discard_pile(rules: &Options) -> bool {
    let fills_it = |step: &Simple| matches!(step, Simple::Named(Effect::Discard | Effect::Shed));
    cards_with(rules, &[EffectKind::Discard, EffectKind::Shed]).is_some()
        || rules.scripts_in_play().any(|(_, script)| script.has(fills_it))
        || rules.table_changes.iter().any(|it| it.change == Change::Leave)
}

pub(super) fn deck(rules: &Options) -> Section {
    let mut section = Section::new("The deck");
    let decks = match rules.decks.0 {
        1 => String::new(),
        decks => format!(", which is {decks} decks shuffled together"),
    };
    let cards = counted(rules.deck_size().into(), "card");
    let colors = listed(&Color::ALL.map(|color| rules.color_name(color)), "and");
    section.say("Deck", format!("Play with {cards}{decks}. The colors are {colors}."));
    section
}

pub(super) fn each_card(rules: &Options) -> Section {
    let rule = |(slot, rank): (RankSlot, &RankOptions)| {
        let (name, copies) = (rules.card_title(&rank.name), rank.copies() * rules.decks.0);
        let text = rules.look.texts.get(&rank.name).map(|text| format!("\"{text}\" "));
        let does = text.unwrap_or_default() + &all_about_card(rules, slot);
        let count = match &Vec::from_iter(rank.colors().map(|color| rules.color_name(color)))[..] {
            _ if rank.is_wild => format!("{copies} in all"),
            [_, _, _, _] => format!("{copies} of each color"),
            [color] => format!("{copies} in {color}"),
            colors => format!("{copies} each in {}", listed(colors, "and")),
        };
        let points = rank.points().to_string();
        CardRule {
            topic: format!("The {name} card"),
            name,
            count,
            does,
            points: if points == rank.name && !rules.look.names.contains_key(&rank.name) {
                FACE_VALUE.into()
            } else {
                points
            },
            is_marked: false,
        }
    };
    Section {
        cards: rules.ranks().filter(|(_, rank)| rank.copies() > 0).map(rule).collect(),
        ..Section::new("The cards")
    }
}

pub(super) fn with_numbers_joined(cards: Vec<CardRule>) -> Vec<CardRule> {
    let continues = |card: &CardRule, next: &CardRule| {
        let numbers = card.name.parse::<u8>().ok().zip(next.name.parse::<u8>().ok());
        numbers.is_some_and(|(number, next)| number + 1 == next)
            && (card.sentences(), card.is_marked) == (next.sentences(), next.is_marked)
    };
    let joined = |alike: &[CardRule]| {
        let name = match alike {
            [first, second] => format!("{}, {}", first.name, second.name),
            [first, .., last] => format!("{} to {}", first.name, last.name),
            _ => alike[0].name.clone(),
        };
        CardRule { name, ..alike[0].clone() }
    };
    cards.chunk_by(continues).map(joined).collect()
}
