//! A game that a program steps by hand.

use super::{Actions, Dealer, Host, Legal, Outcome, State, View};
use crate::cards::{Action, Choice};
use crate::error::Error;
use crate::random::{Purpose, Seed, Stream};
use crate::rules::Rules;

/// One game, always standing at a decision or at its end. Forced moves are made for you,
/// nobody forgets to call UNO, and every chance to jump in is noticed.
#[derive(Clone)]
pub struct Game<'r> {
    rules: &'r Rules,
    pub(crate) state: State,
    dealer: Dealer<'static>,
}

/// Gives one action, then suspends the game at the next decision.
struct OneAction<'a> {
    dealer: &'a mut Dealer<'static>,
    action: Option<Choice>,
}

impl Host for OneAction<'_> {
    type Chance = Dealer<'static>;

    fn chance(&mut self) -> &mut Self::Chance {
        self.dealer
    }

    fn decide(&mut self, _: &State, _: usize, _: Legal) -> Option<Choice> {
        self.action.take()
    }
}

impl<'r> Game<'r> {
    /// Deals a game, which may be a whole match. The same seed and the same actions give the same game.
    pub fn new(rules: &'r Rules, seed: u64) -> Self {
        let dealer = Dealer::new(Seed::for_play(seed).deal(0).stream(Purpose::Cards));
        let mut game = Self { rules, state: State::new(), dealer };
        game.play(None);
        game
    }

    /// A game that fits what a deciding seat sees, with the unseen cards dealt at random: a world to search in.
    /// `view` and `legal` must be those of one decision.
    pub fn sample(view: &View<'r>, legal: Actions, seed: u64) -> Self {
        let (mut state, mut stream) = (State::new(), Stream::new(seed));
        state.fill_from_view(view, legal.legal);
        for seat in view.table.ring.seats().filter(|&seat| seat != view.seat) {
            for _ in 0..view.hand_size(seat) {
                let card = state.pile.take(stream.below(state.pile.len()));
                state.hands[seat].add(card);
            }
        }
        for _ in 0..view.set_aside_size() {
            state.aside.add(state.pile.take(stream.below(state.pile.len())));
        }
        state.judge_wild4(view.rules);
        Self { rules: view.rules, state, dealer: Dealer::new(stream) }
    }

    /// The seat that must decide, unless the game is over.
    pub fn to_act(&self) -> Option<usize> {
        self.outcome().is_none().then_some(self.state.pending.seat.into())
    }

    /// That seat's legal actions: two or more, or none once the game is over.
    pub fn legal(&self) -> Actions {
        self.outcome().map_or(self.state.pending.legal, |_| Legal::NONE).named_by(self.rules.ranks)
    }

    /// What `seat` sees, if the table has such a seat.
    pub fn view(&self, seat: usize) -> Option<View<'_>> {
        (seat < self.rules.players).then(|| self.state.view(self.rules, seat))
    }

    /// Carries out a legal action. An illegal one is refused and changes nothing.
    pub fn step(&mut self, action: Action) -> Result<(), Error> {
        self.play(Some(self.legal().require(action)?));
        Ok(())
    }

    /// Deals, or goes on with the action.
    #[inline(never)]
    fn play(&mut self, action: Option<Choice>) {
        self.state.play(self.rules, &mut OneAction { dealer: &mut self.dealer, action }, action.is_some());
    }

    /// The result, once the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.state.outcome(self.rules)
    }
}
