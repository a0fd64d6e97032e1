//! A game that a program steps by hand.

use super::{Actions, Dealer, Determinizer, Event, InfoState, InfoStates, Legal, Outcome, State, View};
use crate::cards::{Action, Choice, Scope, Seats};
use crate::error::Error;
use crate::random::{Purpose, Seed, Stream};
use crate::rules::Rules;

/// One game, always standing at a decision or at its end. Forced moves are made for you,
/// nobody forgets to call UNO, and every chance to jump in is noticed.
#[derive(Clone)]
pub struct Game<'r> {
    rules: &'r Rules,
    pub(crate) state: State,
    dealer: Dealer,
    info_states: InfoStates,
}

impl<'r> Game<'r> {
    /// Deals a game, which may be a whole match. The same seed and the same actions give the same game.
    pub fn new(rules: &'r Rules, seed: u64) -> Self {
        let dealer = Dealer::new(Seed::for_play(seed).deal(0).stream(Purpose::Cards));
        let info_states = InfoStates::new(Seats::first(rules.players));
        let mut game = Self { rules, state: State::new(), dealer, info_states };
        game.play(None);
        game
    }

    /// A determinization: a game that fits what a deciding seat sees, and has each card where that seat knows it
    /// to be. The other cards are dealt at random. `view` and `legal` must be those of one decision.
    pub fn sample(view: &View<'r>, legal: Actions, seed: u64) -> Self {
        let (rules, mut state, mut stream) = (view.rules, State::new(), Stream::new(seed));
        let mut determinizer = Determinizer::new();
        determinizer.prepare(view, legal.legal, view.info.unwrap_or(&InfoState::new(rules.ranks)));
        determinizer.sample(&mut state, rules, Scope::Full, &mut stream, |_, _, _| None);
        Self { rules, state, dealer: Dealer::new(stream), info_states: InfoStates::going_on_from(view) }
    }

    /// The seat that must decide, unless the game is over.
    pub fn to_act(&self) -> Option<usize> {
        self.state.question().map(|question| question.seat.into())
    }

    /// That seat's legal actions: two or more, or none once the game is over.
    pub fn legal(&self) -> Actions {
        self.state.question().map_or(Legal::NONE, |question| question.legal).named_by(self.rules.ranks)
    }

    /// What `seat` sees, if the table has such a seat.
    pub fn view(&self, seat: usize) -> Option<View<'_>> {
        (seat < self.rules.players).then(|| self.info_states.view(self.rules, &self.state, seat))
    }

    /// Carries out a legal action. An illegal one is refused and changes nothing.
    pub fn step(&mut self, action: Action) -> Result<(), Error> {
        self.play(Some(self.legal().require(action)?));
        Ok(())
    }

    /// Deals, or goes on with the action.
    fn play(&mut self, action: Option<Choice>) {
        let Self { rules, state, dealer, info_states } = self;
        state.step(
            rules,
            dealer,
            &mut |state: &State, event: Event| info_states.observe(rules, state, event),
            action,
        );
    }

    /// The result, once the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.state.outcome(self.rules)
    }
}
