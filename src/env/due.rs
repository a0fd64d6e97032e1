//! A step of a game that waits for the caller to play chance.
//!
//! The engine cannot wait for a card. So the game stays at its last decision, and a copy is played on with the outcomes
//! so far to see what chance is asked next. Once it is asked nothing more, the game follows.

use crate::cards::{Choice, Face, Faces, SeatList};
use crate::engine::{Chance, Event, Legal, Listener, Luck, Pick, State};
use crate::rules::Rules;
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// A step of the game that waits for chance.
#[derive(Clone, Default)]
pub(super) struct Due {
    /// `None` for the deal.
    pub choice: Option<Choice>,
    pub given: Vec<Luck>,
    /// The next outcomes, each with its number of ways.
    pub outcomes: BTreeMap<Luck, u32>,
}

impl Due {
    /// What chance is asked next, if anything. The listener hears all up to that.
    pub fn probe(
        &self,
        rules: &Rules,
        state: &State,
        listener: &mut dyn Listener,
    ) -> Option<BTreeMap<Luck, u32>> {
        let outcomes = OnceCell::new();
        let mut chance = Probe { given: self.given.iter(), outcomes: &outcomes };
        state.clone().step(rules, &mut chance, &mut UntilDue(listener, &outcomes), self.choice);
        outcomes.into_inner()
    }
}

struct Probe<'a> {
    given: std::slice::Iter<'a, Luck>,
    outcomes: &'a OnceCell<BTreeMap<Luck, u32>>,
}

impl Probe<'_> {
    /// The next outcome that was given. Without one it notes what is asked, and the rest of the step means nothing.
    fn next(&mut self, possible: impl Iterator<Item = Luck>) -> Option<Luck> {
        let given = self.given.next().copied();
        if given.is_none() {
            self.outcomes.get_or_init(|| {
                let mut ways = BTreeMap::new();
                possible.for_each(|outcome| *ways.entry(outcome).or_default() += 1);
                ways
            });
        }
        given
    }

    fn card(&mut self, pile: &[Face], allowed: Faces) -> usize {
        let given = self.next(pile.iter().filter(|&&face| allowed.has(face)).map(|&face| Luck::Card(face)));
        pile.iter().position(|&face| Some(Luck::Card(face)) == given).unwrap_or(0)
    }
}

impl Chance for Probe<'_> {
    fn pick(&mut self, _: Pick, pile: &[Face]) -> usize {
        self.card(pile, Faces::ANY)
    }

    fn pick_opening(&mut self, pile: &[Face], allowed: Faces) -> usize {
        self.card(pile, if pile.iter().any(|&face| allowed.has(face)) { allowed } else { Faces::ANY })
    }

    fn roll(&mut self, outcomes: SeatList) -> usize {
        match self.next(outcomes.iter().map(|outcome| Luck::Roll(outcome as u8))) {
            Some(Luck::Roll(given)) => given.into(),
            _ => outcomes.first().unwrap_or(0),
        }
    }
}

/// Passes on what happens until chance is due.
struct UntilDue<'a>(&'a mut dyn Listener, &'a OnceCell<BTreeMap<Luck, u32>>);

impl Listener for UntilDue<'_> {
    fn event(&mut self, state: &State, event: Event) {
        if self.1.get().is_none() {
            self.0.event(state, event);
        }
    }

    fn acting(&mut self, state: &State, seat: usize, legal: Legal, choice: Choice) {
        if self.1.get().is_none() {
            self.0.acting(state, seat, legal, choice);
        }
    }
}
