//! Kinds of card as nouns.

use super::reader::Reader;
use crate::input::{listed, with_article};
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

    /// What follows "is": `red`, or `neither red nor of the picked color`.
    pub fn predicate(&self, is_negated: bool) -> String {
        let each = |[one, _]: &[String; 2]| match one.strip_prefix("card ") {
            Some(tail) if tail.starts_with("of ") => tail.to_owned(),
            _ => with_article(one),
        };
        self.any_or_none(each, is_negated)
    }

    fn predicate_of_many(&self, is_negated: bool) -> String {
        let each = |[_, many]: &[String; 2]| {
            many.strip_prefix("cards ").filter(|it| it.starts_with("of ")).unwrap_or(many).to_owned()
        };
        self.any_or_none(each, is_negated)
    }

    fn any_or_none(&self, form: fn(&[String; 2]) -> String, is_negated: bool) -> String {
        if is_negated { none_of(self.0.iter().map(form)) } else { self.listed(form, "or") }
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

fn none_of(predicates: impl ExactSizeIterator<Item = String>) -> String {
    format!(
        "{} {}",
        if predicates.len() > 1 { "neither" } else { "not" },
        Vec::from_iter(predicates).join(" nor ")
    )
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
        let colors = wanted.iter().filter_map(color).count();
        let adjective =
            wanted.iter().position(|term| color(term).is_some()).filter(|_| colors == 1 && wanted.len() > 1);
        let adjective =
            adjective.and_then(|place| color(&wanted.remove(place))).map(|it| self.options.color_name(it));
        let mut nouns = wanted.iter().map(|term| self.kind(&term.item));
        let [mut one, mut many] = nouns.next().unwrap_or(noun_for("card", ""));
        if let Some(adjective) = adjective {
            [one, many] = [one, many].map(|noun| format!("{adjective} {noun}"));
        }
        let unwanted = Nouns(unwanted.iter().map(|term| self.kind(&term.item)).collect());
        let further = nouns
            .map(|noun| (Nouns(vec![noun]), false))
            .chain((!unwanted.0.is_empty()).then_some((unwanted, true)));
        for (position, (kinds, is_negated)) in further.enumerate() {
            let [is, are] = if position == 0 { ["that is", "that are"] } else { ["and"; 2] };
            one = format!("{one} {is} {}", kinds.predicate(is_negated));
            many = format!("{many} {are} {}", kinds.predicate_of_many(is_negated));
        }
        [one, many]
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
