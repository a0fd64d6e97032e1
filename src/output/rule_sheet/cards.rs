//! The deck, and what each card does.

use super::section::{CardRule, FACE_VALUE, Section};
use crate::input::{capitalized, counted, listed};
use crate::rules::{Change, Effect, EffectKind, Options, RankOptions};

/// A rank as people call it.
pub(crate) fn card_title(rank: &str) -> String {
    match rank {
        "draw2" => "+2".into(),
        "wild4" => "Wild +4".into(),
        other => capitalized(&other.replace('_', " ")),
    }
}

pub(crate) fn effect_in_words(effect: Effect) -> String {
    let cards = |count: u8| counted(count.into(), "card");
    match effect {
        Effect::None => "No effect.".into(),
        Effect::Skip => "The next player is skipped.".into(),
        Effect::SkipSeveral(turns) => format!("The next {turns} players are skipped."),
        Effect::Reverse => "The direction of play changes.".into(),
        Effect::ReverseSkip => "The direction changes, and then the next player is skipped.".into(),
        Effect::Draw(count) => format!("The next player draws {}.", cards(count)),
        Effect::ReverseDraw(count) => {
            format!("The direction changes, and then the next player draws {}.", cards(count))
        }
        Effect::AimDraw(count) => {
            format!("Choose another player, who draws {} at once and loses no turn.", cards(count))
        }
        Effect::AllDraw(count) => format!("Everyone else draws {} at once, and loses no turn.", cards(count)),
        Effect::Pickup => "The next player takes the whole discard pile into their hand.".into(),
        Effect::Again => "You have another turn.".into(),
        Effect::PushBack => "The player before you has the next turn. The direction stays.".into(),
        Effect::Rotate => "Everyone passes their hand to the next player.".into(),
        Effect::Swap => "You must swap hands with a player of your choice.".into(),
        Effect::Discard => {
            "Starting with you, everyone puts a card of their choice on the discard pile, but never their last."
                .into()
        }
        Effect::Shed => "Starting with you, everyone may put any cards that have this effect on the discard \
                         pile, but never their last."
            .into(),
        Effect::DiscardColor => "Put all your cards of the current color under this card. They have no \
                                 effect, and you win if that empties your hand."
            .into(),
        Effect::ShuffleHands => {
            "Shuffle all hands together and deal them out, starting with the next player.".into()
        }
        Effect::Roulette => {
            "The next player names a color, and draws face up until a card of that color comes.".into()
        }
    }
}

pub(crate) fn card_in_words(is_wild: bool, effect: Effect) -> String {
    let does = effect_in_words(effect);
    match (is_wild, effect) {
        (false, _) => does,
        (true, Effect::None) => "Wild, with no other effect.".into(),
        (true, Effect::Roulette) => format!("Wild. {does} That color, not one of yours, then counts."),
        (true, _) => format!("Wild. {does}"),
    }
}

pub(super) fn rank_named<'a>(rules: &'a Options, name: &str) -> Option<&'a RankOptions> {
    rules.in_deck().find(|rank| rank.name == name)
}

/// `Skip, Reverse or 4`; `None` if the deck has no such card.
pub(super) fn cards_where(rules: &Options, test: impl Fn(&RankOptions) -> bool) -> Option<String> {
    let titles: Vec<String> =
        rules.in_deck().filter(|rank| test(rank)).map(|it| card_title(&it.name)).collect();
    (!titles.is_empty()).then(|| listed(&titles, "or"))
}

pub(super) fn cards_with(rules: &Options, kinds: &[EffectKind]) -> Option<String> {
    cards_where(rules, |rank| kinds.contains(&rank.effect.kind()))
}

/// Whether anything puts cards on the discard pile.
pub(super) fn has_discard_pile(rules: &Options) -> bool {
    cards_with(rules, &[EffectKind::Discard, EffectKind::Shed]).is_some()
        || rules.table_changes.iter().any(|it| it.change == Change::Leave)
}

pub(super) fn deck(rules: &Options) -> Section {
    let mut section = Section::new("The deck");
    let decks = match rules.decks.0 {
        1 => String::new(),
        decks => format!(", which is {decks} decks shuffled together"),
    };
    let cards = counted(rules.deck_size().into(), "card");
    section.say("Deck", format!("Play with {cards}{decks}. The colors are red, yellow, green and blue."));
    section
}

pub(super) fn each_card(rules: &Options) -> Section {
    let rule = |rank: &RankOptions| {
        let (name, copies) = (card_title(&rank.name), rank.copies() * rules.decks.0);
        let does = match rank.effect {
            Effect::Shed => {
                let to_shed = cards_with(rules, &[EffectKind::Shed]).unwrap_or_default();
                format!("{} That is any {to_shed}.", card_in_words(rank.is_wild, rank.effect))
            }
            Effect::Pickup if !has_discard_pile(rules) => format!(
                "{}A pickup. Nothing is ever discarded in these rules, so the next player only loses a turn.",
                if rank.is_wild { "Wild. " } else { "" }
            ),
            effect => card_in_words(rank.is_wild, effect),
        };
        let points = rank.points().to_string();
        CardRule {
            topic: format!("The {name} card"),
            name,
            count: format!("{copies} {}", if rank.is_wild { "in all" } else { "of each color" }),
            does,
            points: if points == rank.name { FACE_VALUE.into() } else { points },
            is_marked: false,
        }
    };
    Section { cards: rules.in_deck().map(rule).collect(), ..Section::new("The cards") }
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
