//! Tests as clauses.

use super::amounts::counter_of;
use super::cards::Nouns;
use super::reader::{Reader, Subject, spelled};
use crate::rules::AttackKind;
use crate::rules::script::syntax::{Amount, Cards, Comparison, Fact, Term, Test, Who};

impl Comparison {
    fn negated(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Below => Self::AtLeast,
            Self::AtLeast => Self::Below,
            Self::Above => Self::AtMost,
            Self::AtMost => Self::Above,
        }
    }

    /// `no card`, `at least two cards`.
    fn of_things(self, count: u8, things: &Nouns) -> String {
        let words = match (self, count) {
            (Self::Equal | Self::AtMost, 0) | (Self::Below, 1) => return format!("no {}", things.one()),
            (Self::Unequal | Self::Above, 0) => return format!("at least one {}", things.one()),
            (Self::Equal, _) => "exactly",
            (Self::Unequal, _) => "more or fewer than",
            (Self::Below, _) => "fewer than",
            (Self::AtMost, _) => "at most",
            (Self::Above, _) => "more than",
            (Self::AtLeast, _) => "at least",
        };
        format!("{words} {} {}", spelled(count), things.for_count(count))
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Equal => "is",
            Self::Unequal => "is not",
            Self::Below => "is less than",
            Self::AtMost => "is at most",
            Self::Above => "is more than",
            Self::AtLeast => "is at least",
        }
    }
}

impl Reader<'_> {
    pub fn test(&self, test: &Test, subject: Subject) -> String {
        let all_of = |terms: &[Term<Fact>]| {
            Vec::from_iter(terms.iter().map(|term| self.fact(term, subject))).join(" and ")
        };
        let has_and = test.0.iter().any(|term| term.goes_on);
        Vec::from_iter(test.alternatives().map(all_of)).join(if has_and { ", or " } else { " or " })
    }

    /// About the seat that is being judged.
    pub fn test_as_clause(&self, test: &Test) -> String {
        let begins_with_seat = |term: &Term<Fact>| {
            ["who ", "whose "].iter().any(|word| self.fact(term, Subject::Who).starts_with(word))
        };
        // The words for a test are made twice here, so a test inside it would double the work at each depth.
        if test.0.iter().all(|term| is_flat(&term.item) && begins_with_seat(term)) {
            self.test(test, Subject::Who)
        } else {
            format!("for whom it is true that {}", self.test(test, Subject::They))
        }
    }

    fn fact(&self, &Term { is_negated, ref item, .. }: &Term<Fact>, subject: Subject) -> String {
        let is = if is_negated { "is not" } else { "is" };
        match item {
            Fact::TopIs(cards) => self.card_is("the top card", cards, is_negated),
            Fact::ItIs(cards) => self.card_is(&self.it, cards, is_negated),
            Fact::Has(_, who, cards) if is_negated && !who.is_group() => {
                format!("{} no {}", self.seats(who, subject).does("hold"), self.cards(Some(cards)).one())
            }
            Fact::Has(_, who, cards) => {
                let holder = self.seats_after(if is_negated { "no" } else { "some" }, who, subject);
                format!("{} {}", holder.does("hold"), self.cards(Some(cards)).a())
            }
            Fact::ColorIs(color) => {
                format!(
                    "the current color {is} {}",
                    color.map_or("the picked color", |it| self.options.color_name(it))
                )
            }
            Fact::Facing(kind) => {
                let attack = match kind {
                    Some(AttackKind::Draw) => "draw attack",
                    Some(AttackKind::Skip) => "skip",
                    Some(AttackKind::Pickup) => "pickup",
                    Some(AttackKind::Roulette) => "roulette",
                    Some(AttackKind::None) | None => "attack",
                };
                let some = if is_negated { format!("no {attack}") } else { Nouns::plain(attack).a() };
                format!("{some} is pending")
            }
            Fact::Compare(left, comparison, right) => self.comparison(
                left,
                if is_negated { comparison.negated() } else { *comparison },
                right,
                subject,
            ),
        }
    }

    fn card_is(&self, card: &str, cards: &Cards, is_negated: bool) -> String {
        let kind = self.cards(Some(cards)).predicate(is_negated);
        format!(
            "{card} is {}",
            kind.strip_prefix("a card that is ")
                .filter(|_| cards.alternatives().count() == 1)
                .unwrap_or(&kind)
        )
    }

    fn comparison(&self, left: &Amount, comparison: Comparison, right: &Amount, subject: Subject) -> String {
        let of = |count: u8, cards: &Option<Cards>| comparison.of_things(count, &self.cards(cards.as_ref()));
        let were = |count: u8, what: &str| {
            format!("{} {} {what}", of(count, &None), if count <= 1 { "was" } else { "were" })
        };
        match (left, right) {
            (Amount::Hand(_), &Amount::Number(count)) => {
                format!("{} {}", subject.phrase().does("hold"), of(count, &None))
            }
            (Amount::Held(_, who, cards), &Amount::Number(count)) => {
                format!("{} {}", self.seats_together(who, subject).does("hold"), of(count, cards))
            }
            (Amount::Drawn(_, who, cards), &Amount::Number(count)) => {
                format!("{} drew {} in this turn", self.seats_together(who, subject).text, of(count, cards))
            }
            (Amount::Moved, &Amount::Number(count)) => were(count, &format!("just {}", self.moved)),
            (Amount::Laid, &Amount::Number(count)) => were(count, "played in this turn"),
            (Amount::Counter(counter, None), _) => {
                format!(
                    "{} {} {}",
                    counter_of(counter, &subject.phrase()),
                    comparison.verb(),
                    self.number(right, subject)
                )
            }
            _ => format!(
                "{} {} {}",
                self.number(left, subject),
                comparison.verb(),
                self.number(right, subject)
            ),
        }
    }
}

/// Whether it is about `self` alone, with no further test inside it.
fn is_flat(fact: &Fact) -> bool {
    match fact {
        Fact::Has(..) => true,
        Fact::Compare(Amount::Hand(_) | Amount::Counter(_, None), _, Amount::Number(_)) => true,
        Fact::Compare(Amount::Held(_, who, _) | Amount::Drawn(_, who, _), _, Amount::Number(_)) => {
            matches!(**who, Who::Subject(_))
        }
        _ => false,
    }
}
