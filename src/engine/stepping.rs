//! Plays from one decision to the next. All that steps a game by hand shares this one copy of the engine.

use super::{Chance, Event, Host, Legal, Luck, Pending, State};
use crate::cards::Choice;
use crate::rules::Rules;

/// Hears everything, hidden or not.
pub(crate) trait Listener {
    fn event(&mut self, state: &State, event: Event);

    /// A choice, free or forced, is about to be carried out.
    fn acting(&mut self, _seat: usize, _legal: Legal, _choice: Choice) {}

    fn luck(&mut self, _luck: Luck) {}
}

impl<F: FnMut(&State, Event)> Listener for F {
    fn event(&mut self, state: &State, event: Event) {
        self(state, event);
    }
}

/// Gives at most one choice, then suspends the game.
struct Stepper<'a> {
    chance: &'a mut (dyn Chance + 'a),
    listener: &'a mut dyn Listener,
    choice: Option<Choice>,
}

impl<'a> Host for Stepper<'a> {
    type Chance = dyn Chance + 'a;

    fn chance(&mut self) -> &mut Self::Chance {
        self.chance
    }

    fn decide(&mut self, _: &State, _: usize, _: Legal) -> Option<Choice> {
        self.choice.take()
    }

    fn event(&mut self, state: &State, event: Event) {
        self.listener.event(state, event);
    }

    fn acting(&mut self, _: &State, seat: usize, legal: Legal, choice: Choice) {
        self.listener.acting(seat, legal, choice);
    }

    fn luck(&mut self, luck: Luck) {
        self.listener.luck(luck);
    }
}

impl State {
    /// Deals a new game, or goes on with a legal choice, and plays until a seat must decide or the game is over.
    #[inline(never)]
    pub fn step(
        &mut self,
        rules: &Rules,
        chance: &mut dyn Chance,
        listener: &mut dyn Listener,
        choice: Option<Choice>,
    ) {
        self.play(rules, &mut Stepper { chance, listener, choice }, choice.is_some());
    }

    /// The decision at which the game stands, unless it is over.
    #[inline(always)]
    pub fn question(&self) -> Option<Pending> {
        // Field by field, as the engine has just written it: a wider read would have to wait for those writes.
        let Pending { legal: Legal { phase, choices }, seat } = self.pending;
        self.public.end.is_none().then_some(Pending { legal: Legal { phase, choices }, seat })
    }
}
