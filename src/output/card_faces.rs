//! What is printed on each card, and the whole deck as sheets to cut up.

use super::rule_sheet::all_about_card;
use super::templates::render;
use crate::cards::{Card, Color, Rank};
use crate::error::Result;
use crate::rules::{Effect, Rules};
use minijinja::{context, value::Serde};
use serde::Serialize;

/// Three rows of three poker cards fit both A4 and US Letter.
const CARDS_ON_A_SHEET: usize = 9;
/// So many letters fill a card's text box at a font size of 1% of the card's width, with room for ragged lines.
const TEXT_ROOM: f64 = 7400.0;
/// The same for its name.
const NAME_ROOM: f64 = 2000.0;
/// In percent of the card's width. This is 4.7 points.
const SMALLEST_TEXT: f64 = 2.6;

#[derive(Clone, Serialize)]
pub(crate) struct CardFace {
    /// As records spell it.
    pub card: String,
    /// The plain name of its color, or `wild`.
    color: &'static str,
    color_name: String,
    name: String,
    /// For the corner, which shows in a fan of cards.
    index: String,
    /// The designer's own words.
    text: String,
    /// Empty for a card that only matches.
    does: String,
    points: u32,
    /// The font sizes at which the name and the words fit a printed card, in percent of its width.
    name_size: f64,
    text_size: f64,
}

/// In letters. Those of Chinese and the like are as wide as two.
fn width(text: &str) -> f64 {
    text.chars().map(|letter| if letter.len_utf8() > 2 { 2.0 } else { 1.0 }).sum()
}

fn size_to_fit(room: f64, width: f64, largest: f64) -> f64 {
    ((room / width).sqrt().min(largest) * 10.0).floor() / 10.0
}

impl CardFace {
    /// One for each different card of the deck, by color and then by rank.
    pub fn all(rules: &Rules) -> Vec<Self> {
        let mut cards = super::prompts::as_held(rules.deck().to_vec());
        cards.dedup();
        cards.into_iter().map(|card| Self::of(rules, card)).collect()
    }

    fn of(rules: &Rules, card: Card) -> Self {
        let (options, slot, plain) = (&rules.options, card.face().rank(), card.rank().name());
        let (rank, name) = (options.rank(slot), options.card_title(plain));
        let index = match (card.rank().number(), rank.effect) {
            _ if width(&name) <= 3.0 => name.clone(),
            (Some(number), _) => number.to_string(),
            (_, Effect::Draw(cards)) => format!("+{cards}"),
            (_, Effect::Skip) => "⊘".into(),
            (_, Effect::Reverse) => "⇄".into(),
            _ if card.rank() == Rank::WILD => name.chars().take(1).collect(),
            _ if name.contains(' ') => {
                name.split_whitespace().take(3).filter_map(|word| word.chars().next()).collect()
            }
            _ => name.chars().take(3).collect(),
        };
        let only_matches = !(rank.acts() || rank.is_wild) && rank.matches_as.is_empty();
        let does = if only_matches { String::new() } else { all_about_card(options, slot) };
        let text = options.look.texts.get(plain).cloned().unwrap_or_default();
        let longest_word = name.split_whitespace().map(width).fold(1.0, f64::max);
        Self {
            card: card.to_string(),
            color: card.color().map_or("wild", Color::name),
            color_name: card.color().map_or("wild", |color| options.color_name(color)).to_owned(),
            name_size: size_to_fit(NAME_ROOM, width(&name), (115.0 / longest_word).clamp(6.0, 40.0)),
            text_size: size_to_fit(TEXT_ROOM, width(&text) + width(&does) + 40.0, 5.5),
            points: rank.points(),
            name,
            index,
            text,
            does,
        }
    }

    /// Words that would be too small to read are left to the rule sheet.
    fn for_print(self) -> Self {
        const SEE_SHEET: &str = "The rule sheet says what this card does.";
        if self.text_size >= SMALLEST_TEXT {
            return self;
        }
        let text_size = size_to_fit(TEXT_ROOM, width(&self.text) + width(SEE_SHEET) + 40.0, 5.5);
        Self { does: if self.does.is_empty() { String::new() } else { SEE_SHEET.into() }, text_size, ..self }
    }
}

/// A page with every card of the deck.
pub(crate) fn printable_cards(title: &str, rules: &Rules) -> Result<String> {
    let copies = |face: CardFace| {
        let copies = rules.deck().iter().filter(|card| card.to_string() == face.card).count();
        std::iter::repeat_n(face.for_print(), copies)
    };
    let cards = Vec::from_iter(CardFace::all(rules).into_iter().flat_map(copies));
    let sheets = Vec::from_iter(cards.chunks(CARDS_ON_A_SHEET));
    render("cards.html", context! { title => title, cards => cards.len(), sheets => Serde(sheets) })
}
