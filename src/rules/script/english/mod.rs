//! Reads a script back in plain English, from its tree.

mod amounts;
mod cards;
mod facts;
mod named;
mod reader;
mod seats;
mod steps;

use super::program::Instruction;
use super::syntax::{Simple, Source};
use crate::cards::RankSlot;
use crate::rules::{Effect, Options};
pub(crate) use reader::Question;
use reader::{Reader, Subject};

impl Options {
    /// Whole sentences. A named effect has them too.
    pub fn in_words(&self, source: Source) -> String {
        let mut reader = Reader::new(self, source);
        match (source, self.script(source)) {
            (Source::Answer(_), None) => "The attack passes to the next player.".into(),
            (Source::Answer(_), Some(script)) if !script.has(|step| *step == Simple::Cancel) => {
                reader.sentences(&script.tree) + " The attack faces whoever plays next."
            }
            (_, Some(script)) => reader.sentences(&script.tree),
            (Source::Effect(rank), None) => self.rank(rank).effect.in_words(),
            (Source::BeforeTurn | Source::AfterTurn, None) => Effect::None.in_words(),
        }
    }

    /// A sentence, if the rank has such a test.
    pub fn answer_test_in_words(&self, slot: RankSlot) -> Option<String> {
        let test = Reader::of_answer_test(self, slot)
            .test(&self.rank(slot).answer_when.0.as_ref()?.tree, Subject::You);
        Some(format!("It answers an attack if, and only if, {test}."))
    }

    pub fn option_in_words(&self, key: &str) -> Option<String> {
        let (table, rank) = key.split_once('.').unwrap_or((key, ""));
        Some(self.in_words(match table {
            "effects" => Source::Effect(self.slot_named(rank)?),
            "answer" => Source::Answer(self.slot_named(rank)?),
            "answer_when" => {
                let test = self.answer_test_in_words(self.slot_named(rank)?);
                return Some(test.unwrap_or("It has no test of its own.".into()));
            }
            "before_turn" => Source::BeforeTurn,
            "after_turn" => Source::AfterTurn,
            _ => return None,
        }))
    }

    pub fn question_of(&self, instruction: &Instruction) -> Question {
        let mut reader = Reader::new(self, instruction.source);
        self.script(instruction.source).inspect(|script| _ = reader.sentences(&script.tree));
        reader.questions.remove(&instruction.at).unwrap_or_default()
    }
}
