//! What a seat sees of scripted rules.

use crate::cards::{Card, Color, Faces, SeatList};
use crate::engine::{Scripting, Terms, View};
use crate::rules::script::Instruction;

impl<'a> View<'a> {
    fn scripted(&self) -> &'a Scripting {
        if self.rules.is_scripted { self.scripting } else { &Scripting::UNUSED }
    }

    /// A seat's counter, if the rules have such a counter and the table such a seat.
    pub fn counter(&self, name: &str, seat: usize) -> Option<u8> {
        let index = self.rules.counters().position(|known| known == name)?;
        (seat < self.rules.players).then(|| self.scripting.counters[index][seat])
    }

    /// How many turns a seat has yet to miss.
    pub fn turns_to_miss(&self, seat: usize) -> u8 {
        self.scripted().misses.get(seat).copied().unwrap_or(0)
    }

    /// The color that a script's `pick color` picked last in this round.
    pub fn picked_color(&self) -> Option<Color> {
        self.scripted().picked
    }

    /// Under `play_on`, the seats that have taken their places, in that order.
    pub fn places(&self) -> SeatList {
        self.scripted().places
    }

    /// The only cards that a seat may play, if terms limit them: in its turn under way, or else in its next one.
    pub fn may_only_play(&self, seat: usize) -> Option<Vec<Card>> {
        let only = self.terms(seat).only;
        (only != Terms::NONE.only).then(|| self.cards_with(only))
    }

    /// The cards that count as matching for a seat in that turn.
    pub fn may_also_play(&self, seat: usize) -> Vec<Card> {
        self.cards_with(self.terms(seat).also)
    }

    pub(crate) fn terms(&self, seat: usize) -> Terms {
        let scripting = self.scripted();
        match scripting.turn_seat {
            Some(own)
                if usize::from(own) == seat && self.table.script.is_none() && self.table.layer.is_none() =>
            {
                scripting.terms
            }
            _ => scripting.stored_terms.get(seat).copied().unwrap_or(Terms::NONE),
        }
    }

    fn cards_with(&self, faces: Faces) -> Vec<Card> {
        (faces & self.rules.ranks.faces()).iter().map(|face| self.rules.ranks.card(face)).collect()
    }

    /// At a decision inside a script: its text, and the position in it of the step that asks.
    pub fn script_step(&self) -> Option<(&'a str, usize)> {
        let instruction = self.instruction()?;
        Some((&self.rules.options.script(instruction.source)?.text, instruction.at.into()))
    }

    /// Where the script under way stands.
    pub(crate) fn instruction(&self) -> Option<&'a Instruction> {
        self.table.script.map(|_| &self.rules.program.instructions[usize::from(self.scripting.run.label)])
    }
}
