//! Amounts as numbers of things, and as plain numbers.

use super::cards::Nouns;
use super::reader::{Phrase, Reader, Subject, spelled};
use crate::rules::script::syntax::{Amount, Counter, Operator};

impl Operator {
    fn binding(self) -> u8 {
        match self {
            Self::AtMost => 0,
            Self::Plus | Self::Minus => 1,
            Self::Times | Self::DividedBy => 2,
        }
    }
}

impl Reader<'_> {
    /// `two red cards`, `as many cards as you hold`.
    pub fn so_many(&self, amount: &Amount, things: &Nouns, subject: Subject) -> String {
        let many = things.many();
        match amount {
            Amount::Number(0) => format!("no {}", things.one()),
            Amount::Number(count) => format!("{} {}", spelled(*count), things.for_count(*count)),
            Amount::Operation(amount, Operator::AtMost, cap) => {
                format!("{} (at most {})", self.so_many(amount, things, subject), self.number(cap, subject))
            }
            Amount::Moved => format!("as many {many} as were just {}", self.moved),
            Amount::Stack(_) => format!("as many {many} as the draw attack has"),
            Amount::Hand(_) => format!("as many {many} as {}", subject.phrase().does("hold")),
            Amount::Held(_, who, None) => {
                format!("as many {many} as {}", self.seats_together(who, subject).does("hold"))
            }
            _ => format!("as many {many} as {}", self.number(amount, subject)),
        }
    }

    pub fn number(&self, amount: &Amount, subject: Subject) -> String {
        let subject = subject.inner();
        match amount {
            Amount::Number(number) => number.to_string(),
            Amount::Hand(_) => format!("the number of cards {}", subject.phrase().does("hold")),
            Amount::Moved => format!("the number of cards that were just {}", self.moved),
            Amount::Laid => "the number of cards played in this turn".into(),
            Amount::Stack(_) => "the size of the draw attack".into(),
            Amount::NumberOnIt => format!("the number on {} (0 if it has none)", self.it),
            Amount::Counter(counter, None) => counter_of(counter, &subject.phrase()),
            Amount::Counter(counter, Some(who)) if who.is_group() => {
                format!(
                    "the sum of the {} of {}",
                    counter_name(counter),
                    self.seats_after("every", who, subject).text
                )
            }
            Amount::Counter(counter, Some(who)) => counter_of(counter, &self.seats(who, subject)),
            Amount::Count(who) => self.count_of(who, subject),
            Amount::Held(_, who, cards) if !who.is_group() => {
                let hand = self.seats(who, subject).owning("hand");
                format!("the number of {} in {hand}", self.cards(cards.as_ref()).many())
            }
            Amount::Held(_, who, cards) => {
                format!(
                    "the number of {} {}",
                    self.cards(cards.as_ref()).many(),
                    self.seats_together(who, subject).does("hold")
                )
            }
            Amount::Drawn(_, who, cards) => {
                format!(
                    "the number of {} {} drew in this turn",
                    self.cards(cards.as_ref()).many(),
                    self.seats_together(who, subject).text
                )
            }
            Amount::Operation(left, operator, right) => self.operation(left, *operator, right, subject),
        }
    }

    fn operation(&self, left: &Amount, operator: Operator, right: &Amount, subject: Subject) -> String {
        let operand = |amount: &Amount, is_first: bool| match amount {
            Amount::Operation(_, Operator::Minus, _) if operator != Operator::AtMost => {
                format!("({}, but not below 0)", self.number(amount, subject))
            }
            // Only sums read safely from the left.
            Amount::Operation(_, inner, _)
                if !(is_first && inner.binding() == 1 && operator.binding() <= 1) =>
            {
                format!("({})", self.number(amount, subject))
            }
            _ => self.number(amount, subject),
        };
        let (first, second) = (operand(left, true), operand(right, false));
        match (operator, right) {
            (Operator::Plus, _) => format!("{first} plus {second}"),
            (Operator::Minus, _) => format!("{first} minus {second}"),
            (Operator::Times, Amount::Number(2)) => format!("twice {first}"),
            (Operator::Times, _) => format!("{first} times {second}"),
            (Operator::DividedBy, Amount::Number(2)) => format!("half {first} (rounded down)"),
            (Operator::DividedBy, _) => format!("{first} divided by {second} (rounded down)"),
            (Operator::AtMost, _) => format!("{first} (at most {second})"),
        }
    }
}

fn counter_name(counter: &Counter) -> String {
    format!("\"{}\" counter", counter.name.replace('_', " "))
}

pub(super) fn counter_of(counter: &Counter, owner: &Phrase) -> String {
    owner.owning(&counter_name(counter))
}
