//! What the words for one phrase depend on.

use crate::cards::RankSlot;
use crate::input::number_word;
use crate::rules::script::syntax::{At, Fact, Source, Term};
use crate::rules::{AttackKind, Options};
use std::collections::HashMap;

/// One step in words, for a seat that it asks or binds.
#[derive(Clone, Default)]
pub(crate) struct Question {
    pub step: String,
    /// Those of a `choose`.
    pub options: Vec<String>,
    /// Those of `may only play` or `may also play`, to follow a seat's name.
    pub terms: String,
}

/// What is known of the attack at some point of the text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pending {
    Nothing,
    SomeAttack,
    DrawAttack,
    SkipAttack,
}

pub(super) struct Reader<'a> {
    pub options: &'a Options,
    pub source: Source,
    pub pending: Pending,
    /// What `it` is at this point.
    pub it: String,
    /// What the step that `moved` speaks of did with its cards.
    pub moved: &'static str,
    /// By the place of each step so far.
    pub questions: HashMap<At, Question>,
}

impl<'a> Reader<'a> {
    pub fn new(options: &'a Options, source: Source) -> Self {
        let it = match source {
            Source::Effect(_) | Source::Answer(_) => "the card that was on top before this play",
            Source::BeforeTurn | Source::AfterTurn => "the card on top of the play pile",
        };
        let asks_for_draws = |terms: &[Term<Fact>]| {
            terms.iter().any(|term| !term.is_negated && term.item == Fact::Facing(Some(AttackKind::Draw)))
        };
        let pending = match source {
            Source::Answer(slot) => match &options.rank(slot).answer_when.0 {
                Some(test) if test.tree.alternatives().all(asks_for_draws) => Pending::DrawAttack,
                _ => Pending::SomeAttack,
            },
            _ => Pending::Nothing,
        };
        Self { options, source, pending, it: it.into(), moved: "moved", questions: HashMap::new() }
    }

    pub fn of_answer_test(options: &'a Options, slot: RankSlot) -> Self {
        Self { it: "this card".into(), ..Self::new(options, Source::Answer(slot)) }
    }
}

/// How `self` is spoken of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    You,
    They,
    /// In a relative clause.
    Who,
}

impl Subject {
    pub fn phrase(self) -> Phrase {
        match self {
            Self::You => Phrase::plural("you"),
            Self::They => Phrase::plural("they"),
            Self::Who => Phrase::singular("who"),
        }
    }

    /// For a phrase that does not begin its clause.
    pub fn inner(self) -> Self {
        if self == Self::Who { Self::They } else { self }
    }
}

/// Words for some seats.
#[derive(Clone)]
pub(super) struct Phrase {
    pub text: String,
    /// Whether its verb has no `s`.
    pub is_plural: bool,
}

impl Phrase {
    pub fn singular(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_plural: false }
    }

    pub fn plural(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_plural: true }
    }

    /// The phrase and its verb, which is given without an `s`.
    pub fn does(&self, verb: &str) -> String {
        let ending = match verb {
            _ if self.is_plural => "",
            "miss" => "es",
            _ => "s",
        };
        format!("{} {verb}{ending}", self.text)
    }

    pub fn object(&self) -> &str {
        if self.text == "they" { "them" } else { &self.text }
    }

    pub fn reflexive(&self) -> &str {
        if self.text == "they" { "themselves" } else { &self.text }
    }

    pub fn owning(&self, thing: &str) -> String {
        match self.text.as_str() {
            "you" => format!("your {thing}"),
            "they" => format!("their {thing}"),
            "who" => format!("whose {thing}"),
            short if short.ends_with(" player") && short.split(' ').count() <= 3 => {
                format!("{short}'s {thing}")
            }
            long => format!("the {thing} of {long}"),
        }
    }
}

pub(super) fn spelled(number: u8) -> String {
    number_word(number.into()).map_or_else(|| number.to_string(), String::from)
}
