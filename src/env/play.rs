//! A game that stops at every decision, and keeps its actions and what some seats remember.

use super::chance::{GameChance, Origin};
use super::memory::Memory;
use super::prefetch;
use super::setup::Setup;
use crate::cards::{Choice, Scope, Seats};
use crate::engine::{Dealer, Event, Host, Legal, Listener, Luck, Pending, State, View};
use crate::error::{Result, refuse};
use crate::notation::{Heading, Recorder};
use crate::rules::Rules;
use std::mem::ManuallyDrop;
use std::ops::DerefMut;

// In this order a step touches few lines of the cache.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Play {
    pub state: State,
    /// The number of each action so far.
    pub actions: Vec<u8>,
    chance: GameChance,
    memory: Memory,
}

/// Tells the observers' memory, and whoever else listens.
struct Audience<'a, 'l> {
    setup: &'a Setup,
    memory: &'a mut Memory,
    listener: Option<&'a mut (dyn Listener + 'l)>,
}

impl Listener for Audience<'_, '_> {
    fn event(&mut self, state: &State, event: Event) {
        if !self.memory.info_states.viewers.is_empty() {
            self.memory.hear(&self.setup.rules, &self.setup.encoding, state, event);
        }
        self.listener.iter_mut().for_each(|listener| listener.event(state, event));
    }

    fn acting(&mut self, seat: usize, legal: Legal, choice: Choice) {
        self.listener.iter_mut().for_each(|listener| listener.acting(seat, legal, choice));
    }

    fn luck(&mut self, luck: Luck) {
        self.listener.iter_mut().for_each(|listener| listener.luck(luck));
    }
}

/// A shortcut for the commonest steps: basic rules, nobody who listens or misses a call, and bots that answer
/// inside the engine's loop.
struct Shortcut<'a, F> {
    dealer: &'a mut Dealer,
    setup: &'a Setup,
    memory: &'a mut Memory,
    actions: &'a mut Vec<u8>,
    choice: Option<Choice>,
    bots: F,
}

impl<F: FnMut(&State, usize, Legal) -> Option<Choice>> Host for Shortcut<'_, F> {
    const SCOPE: Scope = Scope::Basic;
    const IS_ATTENTIVE: bool = true;

    type Chance = Dealer;

    #[inline(always)]
    fn chance(&mut self) -> &mut Self::Chance {
        self.dealer
    }

    /// Rare work asks nothing.
    #[inline(always)]
    fn lend(&mut self) -> impl DerefMut<Target = impl Host> {
        let Self { dealer, setup, memory, actions, .. } = self;
        ManuallyDrop::new(Shortcut { dealer, setup, memory, actions, choice: None, bots: no_bots })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decide(&mut self, state: &State, seat: usize, legal: Legal) -> Option<Choice> {
        let setup = self.setup;
        let choice = match self.choice.take() {
            Some(choice) => choice,
            None => (self.bots)(state, seat, legal)?,
        };
        self.actions.push(setup.encoding.number_of(Pending { legal, seat: seat as u8 }, choice) as u8);
        Some(choice)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn event(&mut self, state: &State, event: Event) {
        self.memory.hear(&self.setup.rules, &self.setup.encoding, state, event);
    }
}

impl Play {
    /// It must be dealt before any other use.
    pub fn blank() -> Self {
        let chance = GameChance::new(Origin::default());
        Self { state: State::new(), actions: Vec::new(), chance, memory: Memory::new(Seats::NONE) }
    }

    pub fn origin(&self) -> &Origin {
        &self.chance.origin
    }

    pub fn has_strayed(&self) -> bool {
        self.chance.has_strayed
    }

    pub fn observers(&self) -> Seats {
        self.memory.info_states.viewers
    }

    /// Starts a game in place of the last, and plays to its first decision.
    pub fn deal(
        &mut self,
        setup: &Setup,
        origin: Origin,
        observers: Seats,
        listener: Option<&mut dyn Listener>,
    ) {
        self.clear(origin, observers);
        self.run(setup, None, listener);
    }

    /// Readies it for a new game, which is still to be dealt.
    pub fn clear(&mut self, origin: Origin, observers: Seats) {
        self.chance = GameChance::new(origin);
        self.actions.clear();
        self.memory = Memory::new(observers);
    }

    /// The choice must be legal.
    #[inline(always)]
    pub fn apply(&mut self, setup: &Setup, choice: Choice, listener: Option<&mut dyn Listener>) {
        self.actions.push(setup.encoding.number_of(self.state.pending, choice) as u8);
        self.run(setup, Some(choice), listener);
    }

    /// Deals, or goes on with the choice.
    fn run(&mut self, setup: &Setup, choice: Option<Choice>, listener: Option<&mut dyn Listener>) {
        let Self { state, chance, memory, .. } = self;
        state.step(&setup.rules, chance, &mut Audience { setup, memory, listener }, choice);
    }

    /// Deals, or takes a legal choice; then takes those of `bots` until they have none. The rules must be basic, and
    /// the origin must list no card and miss no call.
    #[inline(always)]
    pub fn run_quickly(
        &mut self,
        setup: &Setup,
        choice: Option<Choice>,
        bots: impl FnMut(&State, usize, Legal) -> Option<Choice>,
    ) {
        let Self { state, actions, chance, memory } = self;
        let host = &mut Shortcut { dealer: &mut chance.dealer, setup, memory, actions, choice, bots };
        state.play(&setup.rules, host, choice.is_some());
    }

    /// Deals, and takes these actions. They may come from a file, so they are checked.
    pub fn replay(
        &mut self,
        setup: &Setup,
        (origin, actions): (&Origin, &[u8]),
        observers: Seats,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        self.deal(setup, origin.clone(), observers, Some(listener));
        for (position, &number) in actions.iter().enumerate() {
            match self.state.question().and_then(|question| setup.encoding.choice_of(question, number.into()))
            {
                Some(choice) => self.apply(setup, choice, Some(listener)),
                None => refuse!("action {} of game {} is not legal", position + 1, origin.game),
            }
        }
        if self.has_strayed() {
            refuse!("the cards of game {} are not those of its deck", origin.game);
        }
        Ok(())
    }

    /// Plays this game again for a listener, and returns the copy.
    pub fn retold(&self, setup: &Setup, observers: Seats, listener: &mut dyn Listener) -> Box<Self> {
        let mut copy = Box::new(Self::blank());
        let result = copy.replay(setup, (self.origin(), &self.actions), observers, listener);
        debug_assert_eq!(result, Ok(()));
        copy
    }

    /// One line, with its end.
    pub fn record(&self, setup: &Setup, heading: &Heading) -> String {
        let (mut recorder, mut line) = (Recorder::default(), Vec::new());
        self.retold(setup, Seats::NONE, &mut recorder);
        recorder.write_line(&mut line, heading, &setup.rules, &self.state);
        String::from_utf8_lossy(&line).into_owned()
    }

    /// With the information state, if the seat is an observer.
    #[inline(always)]
    pub fn view<'a>(&'a self, rules: &'a Rules, seat: usize) -> View<'a> {
        self.memory.info_states.view(rules, &self.state, seat)
    }

    /// Fills a row of zeros. The seat must be an observer.
    #[inline(always)]
    pub fn observe(&self, setup: &Setup, seat: usize, row: &mut [u8]) {
        let own_question = self.state.question().filter(|question| usize::from(question.seat) == seat);
        let asks = own_question.and_then(|question| question.legal.named_by(setup.rules.ranks).asks());
        setup.encoding.observe(&self.view(&setup.rules, seat), &self.memory, asks, row);
    }

    /// The small parts that a step needs.
    #[inline(always)]
    pub fn prefetch_head(&self) {
        prefetch::start::<3>(&self.state.public);
        prefetch::start::<1>(&self.state.pending);
        prefetch::start::<1>(&self.actions);
        prefetch::start::<3>(&self.memory);
    }

    #[inline(always)]
    pub fn prefetch_cards(&self, players: usize) {
        (0..players).for_each(|seat| prefetch::start::<2>(self.state.hand(seat)));
        prefetch::start::<1>(&self.state.played);
        prefetch::start::<2>(&self.state.pile);
    }

    /// The parts that can be found only by reading those.
    #[inline(always)]
    pub fn prefetch_rest(&self) {
        prefetch::end::<1>(self.state.played.as_slice());
        prefetch::end::<1>(self.actions.as_slice());
    }
}

fn no_bots(_: &State, _: usize, _: Legal) -> Option<Choice> {
    None
}

/// A listener that does nothing.
pub(super) fn unheard(_: &State, _: Event) {}
