//! Kinds of card as nouns.

use super::reader::{Reader, with_article};
use crate::input::listed;
use crate::rules::script::syntax::{Cards, Changing, Kind, Meaning, Term};

/// A noun for each alternative, in the singular and the plural.
pub(super) struct Nouns(Vec<[String; 2]>);

impl Nouns {
    pub fn plain(noun: &str) -> Self {
        Self(vec![noun_for(noun, "")])
    }

    /// `red card or wild card`.
    pub fn one(&self) -> String {
        self.listed(|[one, _]| one.clone(), "or")
    }

    /// `a red card or a wild card`.
    pub fn a(&self) -> String {
        self.listed(|[one, _]| with_article(one), "or")
    }

    pub fn many(&self) -> String {
        self.listed(|[_, many]| many.clone(), "or")
    }

    /// `red cards and wild cards`, after "all".
    pub fn all(&self) -> String {
        self.listed(|[_, many]| many.clone(), "and")
    }

    pub fn for_count(&self, count: u8) -> String {
        if count == 1 { self.one() } else { self.many() }
    }

    fn listed(&self, form: fn(&[String; 2]) -> String, joint: &str) -> String {
        let nouns = Vec::from_iter(self.0.iter().map(form));
        // Without a comma, a relative clause would take in the next noun.
        let has_clause = nouns.iter().any(|noun| noun.contains(" that "));
        if has_clause { nouns.join(&format!(", {joint} ")) } else { listed(&nouns, joint) }
    }
}

fn noun_for(head: &str, tail: &str) -> [String; 2] {
    [format!("{head}{tail}"), format!("{head}s{tail}")]
}

impl Reader<'_> {
    pub fn cards(&self, cards: Option<&Cards>) -> Nouns {
        cards.map_or(Nouns::plain("card"), |cards| {
            Nouns(cards.alternatives().map(|terms| self.all_of(terms)).collect())
        })
    }

    pub fn is_no_card(&self, cards: &Cards) -> bool {
        cards
            .only()
            .is_some_and(|term| term.is_negated && matches!(self.meaning(&term.item), Some(Meaning::All)))
    }

    fn meaning(&self, kind: &Kind) -> Option<Meaning> {
        if let Kind::Word(_, word) = kind { Meaning::of(word, self.options.slot_named(word)) } else { None }
    }

    fn all_of(&self, terms: &[Term<Kind>]) -> [String; 2] {
        let (unwanted, mut wanted): (Vec<_>, Vec<_>) = terms.iter().partition(|term| term.is_negated);
        let color = |term: &&Term<Kind>| {
            if let Some(Meaning::Color(color)) = self.meaning(&term.item) { Some(color) } else { None }
        };
        let adjective = wanted.iter().position(|term| color(term).is_some()).filter(|_| wanted.len() > 1);
        let adjective =
            adjective.and_then(|place| color(&wanted.remove(place))).map(|it| self.options.color_name(it));
        let mut nouns = wanted.iter().map(|term| self.kind(&term.item));
        let [mut one, mut many] = nouns.next().unwrap_or(noun_for("card", ""));
        if let Some(adjective) = adjective {
            [one, many] = [one, many].map(|noun| format!("{adjective} {noun}"));
        }
        for [also, plural] in nouns {
            (one, many) = (
                format!("{one} that is also {}", with_article(&also)),
                format!("{many} that are also {plural}"),
            );
        }
        if unwanted.is_empty() {
            return [one, many];
        }
        let unwanted = Nouns(unwanted.iter().map(|term| self.kind(&term.item)).collect());
        let joint = if unwanted.0.len() > 1 { "neither" } else { "not" };
        let none_of = |nouns: Vec<String>| format!("{joint} {}", nouns.join(" nor "));
        [
            format!(
                "{one} that is {}",
                none_of(unwanted.0.iter().map(|[one, _]| with_article(one)).collect())
            ),
            format!("{many} that are {}", none_of(unwanted.0.iter().map(|[_, many]| many.clone()).collect())),
        ]
    }

    fn kind(&self, kind: &Kind) -> [String; 2] {
        let card = |adjective: &str| noun_for(&format!("{adjective} card"), "");
        match (kind, self.meaning(kind)) {
            (&Kind::Range(_, first, last), _) if first < last => {
                noun_for("number", &format!(" from {first} to {last}"))
            }
            (Kind::Range(_, number, _), _) => noun_for(&self.options.card_title(&number.to_string()), ""),
            (_, Some(Meaning::Rank(slot))) => card(&self.options.card_title(&self.options.rank(slot).name)),
            (_, Some(Meaning::All) | None) => noun_for("card", " of any kind"),
            (_, Some(Meaning::Wilds)) => card("wild"),
            (_, Some(Meaning::Numbers)) => card("number"),
            (_, Some(Meaning::Actions)) => card("colored action"),
            (_, Some(Meaning::Color(color))) => card(self.options.color_name(color)),
            (_, Some(Meaning::Changing(kind))) => match kind {
                Changing::Color => noun_for("card", " of the current color"),
                Changing::Picked => noun_for("card", " of the picked color"),
                Changing::Symbol => noun_for("card", " with the top card's number or symbol"),
                Changing::Matching => card("matching"),
                Changing::SameColor => noun_for("card", &format!(" of the same color as {}", self.it)),
                Changing::SameRank => noun_for("card", &format!(" of the same rank as {}", self.it)),
            },
        }
    }
}
