//! Games in which the caller plays chance too, for solvers that walk the whole tree.

use super::OwnedGame;
use super::due::Due;
use crate::cards::Choice;
use crate::engine::{Event, Legal, Listener, Luck, Sight, State};
use crate::error::{Error, refuse};
use crate::input::{fold, quoted};
use crate::notation::{Origin, names_json};
use crate::sim::live::unheard;
use std::io::Write;

impl OwnedGame {
    /// Starts the game again, and from then on leaves each card and each roll to [`OwnedGame::step_chance`].
    pub fn reset_with_explicit_chance(&mut self) {
        (self.sequel, self.sampled, self.is_explicit) = (Vec::new(), None, true);
        self.play.clear(&self.setup, Origin::default(), self.everyone());
        self.wait_or_go_on(Due::default());
    }

    /// Whether it was started so.
    pub fn has_explicit_chance(&self) -> bool {
        self.is_explicit
    }

    /// Whether a card or a roll comes next. No seat is then to act, or has a view.
    pub fn is_chance_due(&self) -> bool {
        self.due.is_some()
    }

    /// The name and the probability of each outcome, if chance is due. A roll is `roll-N`, for a seat or an option.
    pub fn chance_outcomes(&self) -> Vec<(String, f64)> {
        let outcomes = || self.due.iter().flat_map(|due| &due.outcomes);
        let all: u32 = outcomes().map(|(_, ways)| ways).sum();
        outcomes()
            .map(|(&outcome, &ways)| (self.name_of(outcome), f64::from(ways) / f64::from(all)))
            .collect()
    }

    /// Takes one of those outcomes. Any other is refused and changes nothing.
    pub fn step_chance(&mut self, name: &str) -> Result<(), Error> {
        let roll = fold(name).strip_prefix("roll_").and_then(|roll| roll.parse().ok()).map(Luck::Roll);
        let outcome = roll.or_else(|| self.rules().ranks.read_card(name).ok().map(Luck::Card));
        let is_possible = |due: &mut Box<Due>| outcome.is_some_and(|it| due.outcomes.contains_key(&it));
        let Some(mut due) = self.due.take_if(is_possible) else {
            let names = Vec::from_iter(self.chance_outcomes().into_iter().map(|(name, _)| name));
            refuse!(
                "chance cannot give {} here, only {}",
                quoted(name),
                if names.is_empty() { "nothing".into() } else { names.join(", ") }
            );
        };
        due.given.extend(outcome);
        self.wait_or_go_on(*due);
        Ok(())
    }

    /// Equal for two games exactly when the seat has seen and done the same in both. It has a line for each event, for
    /// each of the seat's own decisions, and for its question if it is to act.
    pub fn information_state(&self, seat: usize) -> Result<String, Error> {
        self.check_seat(seat)?;
        self.check_has_history("given an information state")?;
        let mut diary = Diary { game: self, seat, text: format!("seat {seat}\n").into() };
        self.retell(&mut diary)?;
        if let Some(ask) = self.legal().asks().filter(|_| self.to_act() == Some(seat)) {
            _ = writeln!(diary.text, "asked: {ask}");
        }
        Ok(String::from_utf8_lossy(&diary.text).into_owned())
    }

    fn name_of(&self, outcome: Luck) -> String {
        match outcome {
            Luck::Card(face) => self.rules().ranks.card(face).to_string(),
            Luck::Roll(outcome) => format!("roll-{outcome}"),
        }
    }

    /// Takes an action or an outcome of chance, whichever is due, by its name.
    pub fn step_by_name(&mut self, name: &str) -> Result<(), Error> {
        if self.is_chance_due() { self.step_chance(name) } else { self.step(self.read_action(name)?) }
    }

    pub(super) fn step_explicitly(&mut self, choice: Choice) {
        self.wait_or_go_on(Due { choice: Some(choice), ..Due::default() });
    }

    fn wait_or_go_on(&mut self, due: Due) {
        self.due = due
            .probe(self.rules(), &self.play.state, &mut unheard)
            .map(|outcomes| Box::new(Due { outcomes, ..due.clone() }));
        if self.due.is_some() {
            return;
        }
        for outcome in due.given {
            match outcome {
                Luck::Card(face) => self.play.list(&[face], &[]),
                Luck::Roll(roll) => self.play.list(&[], &[roll]),
            }
        }
        match due.choice {
            Some(choice) => self.play.apply(&self.setup, choice, None),
            None => self.play.deal(&self.setup, self.play.origin().clone(), self.everyone(), None),
        }
    }

    pub(super) fn is_dealt(&self) -> bool {
        self.due.as_ref().is_none_or(|due| due.choice.is_some())
    }

    /// If chance is explicit: whether the deal is over, and the names of the action and the outcomes that wait.
    pub(super) fn waiting_steps(&self) -> Option<(bool, Vec<String>)> {
        let actions = self.play.state.pending.legal.named_by(self.rules().ranks);
        let names = |due: &Due| {
            let action = due.choice.map(|choice| actions.action(choice).to_string());
            action.into_iter().chain(due.given.iter().map(|&outcome| self.name_of(outcome))).collect()
        };
        self.is_explicit.then(|| (self.is_dealt(), self.due.as_deref().map_or_else(Vec::new, names)))
    }

    /// The inverse of [`Self::waiting_steps`], for a game at its last decision.
    pub(super) fn go_on_explicitly(&mut self, is_dealt: bool, steps: &[String]) -> Result<(), Error> {
        self.is_explicit = true;
        if !is_dealt {
            self.reset_with_explicit_chance();
        }
        steps.iter().try_for_each(|name| self.step_by_name(name))
    }
}

struct Diary<'a> {
    game: &'a OwnedGame,
    seat: usize,
    /// Writing to it cannot fail.
    text: Vec<u8>,
}

impl Listener for Diary<'_> {
    fn event(&mut self, state: &State, event: Event) {
        let Some(Sight { event, hand, totals }) = Sight::of(self.seat, state, event) else { return };
        _ = serde_json::to_writer(&mut self.text, &event);
        hand.into_iter().for_each(|hand| _ = write!(self.text, " {}", names_json(hand.cards())));
        totals
            .into_iter()
            .for_each(|totals| _ = write!(self.text, " {:?}", &totals[..self.game.rules().sides]));
        self.text.push(b'\n');
    }

    fn acting(&mut self, _: &State, seat: usize, legal: Legal, choice: Choice) {
        if seat == self.seat && legal.choices.has_several() {
            _ = writeln!(self.text, "chose: {}", legal.named_by(self.game.rules().ranks).action(choice));
        }
    }
}
