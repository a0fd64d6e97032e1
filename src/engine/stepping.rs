//! Plays from one decision to the next. All that steps a game by hand shares this one copy of the engine.

use super::{Chance, Event, Host, Legal, Luck, Pending, Phase, Standing, State};
use crate::cards::Choice;
use crate::rules::Rules;

/// Hears everything, hidden or not.
pub(crate) trait Listener {
    fn event(&mut self, state: &State, event: Event);

    /// A choice, free or forced, is about to be carried out.
    fn acting(&mut self, _state: &State, _seat: usize, _legal: Legal, _choice: Choice) {}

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

    fn acting(&mut self, state: &State, seat: usize, legal: Legal, choice: Choice) {
        self.listener.acting(state, seat, legal, choice);
    }

    fn luck(&mut self, luck: Luck) {
        self.listener.luck(luck);
    }
}

impl State {
    /// Deals a new game, or goes on with a legal choice, and plays until a seat must decide or the game is over.
    #[inline]
    pub fn step(
        &mut self,
        rules: &Rules,
        chance: &mut dyn Chance,
        listener: &mut dyn Listener,
        choice: Option<Choice>,
    ) {
        match choice {
            Some(_) => self.step_from(rules, Stepper { chance, listener, choice }, None),
            None => self.deal_round(rules, chance, listener, Standing::START, 0),
        }
    }

    /// Like [`Self::step`] without a choice, for a match that stands so after this many turns.
    pub fn deal_round(
        &mut self,
        rules: &Rules,
        chance: &mut dyn Chance,
        listener: &mut dyn Listener,
        standing: Standing,
        turns: u32,
    ) {
        self.standing = standing;
        self.step_from(rules, Stepper { chance, listener, choice: None }, Some(turns));
    }

    /// For a state that was copied as it told of a `Turn` that is no jump-in: begins that turn again.
    pub(super) fn repeat_turn(
        &mut self,
        rules: &Rules,
        chance: &mut dyn Chance,
        listener: &mut dyn Listener,
    ) {
        (self.pending.legal.phase, self.public.layer) = (Phase::Done, None);
        self.public.turns -= 1;
        self.step_from(rules, Stepper { chance, listener, choice: None }, None);
    }

    #[inline(never)]
    fn step_from(&mut self, rules: &Rules, mut stepper: Stepper, turns: Option<u32>) {
        self.play_rounds(rules, &mut stepper, turns);
    }

    /// The decision at which the game stands, unless it is over.
    #[inline(always)]
    pub fn question(&self) -> Option<Pending> {
        // Field by field, as the engine has just written it: a wider read would have to wait for those writes.
        let Pending { legal: Legal { phase, choices }, seat } = self.pending;
        self.public.end.is_none().then_some(Pending { legal: Legal { phase, choices }, seat })
    }
}
