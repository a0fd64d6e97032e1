//! A game that stops at every decision, and keeps its actions and what some seats remember.

use super::prefetch;
use crate::bots::encoding::{Memory, Setup};
use crate::cards::{Choice, DeckRanks, Face, Scope, Seats};
use crate::engine::{Dealer, Event, Host, InfoStates, Legal, Listener, Luck, Pending, Standing, State, View};
use crate::error::{Result, refuse};
use crate::notation::{Calls, GameChance, Heading, Origin, Record, Recorder};
use crate::rules::Rules;
use std::mem::ManuallyDrop;
use std::ops::DerefMut;

// In this order a step touches few lines of the cache, and few pages.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct Play {
    /// The number of each action so far.
    pub actions: Vec<u8>,
    chance: GameChance,
    pub recall: Recall,
    pub state: State,
}

/// What the seats that get observations remember.
#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Recall {
    pub info_states: InfoStates,
    pub memory: Memory,
}

impl Recall {
    pub fn new(ranks: DeckRanks, observers: Seats) -> Self {
        Self { info_states: InfoStates::new(observers), memory: Memory::new(ranks) }
    }

    #[inline(always)]
    pub fn hear(&mut self, rules: &Rules, state: &State, event: Event) {
        self.memory.hear(&state.view(rules, 0), event);
        self.info_states.observe(rules, state, event);
    }
}

/// Tells the observers' memory, and whoever else listens.
struct Audience<'a, 'l> {
    setup: &'a Setup,
    recall: &'a mut Recall,
    listener: Option<&'a mut (dyn Listener + 'l)>,
}

impl Listener for Audience<'_, '_> {
    fn event(&mut self, state: &State, event: Event) {
        if !self.recall.info_states.viewers.is_empty() {
            self.recall.hear(&self.setup.rules, state, event);
        }
        self.listener.iter_mut().for_each(|listener| listener.event(state, event));
    }

    fn acting(&mut self, state: &State, seat: usize, legal: Legal, choice: Choice) {
        self.listener.iter_mut().for_each(|listener| listener.acting(state, seat, legal, choice));
    }

    fn luck(&mut self, luck: Luck) {
        self.listener.iter_mut().for_each(|listener| listener.luck(luck));
    }
}

/// For the commonest steps: no script, nobody who listens or misses a call, and bots that answer
/// inside the engine's loop. `FULL` stands for its scope.
struct QuickHost<'a, F, const FULL: bool> {
    dealer: &'a mut Dealer,
    setup: &'a Setup,
    recall: &'a mut Recall,
    actions: &'a mut Vec<u8>,
    choice: Option<Choice>,
    bots: F,
}

impl<F: FnMut(&State, usize, Legal) -> Option<Choice>, const FULL: bool> Host for QuickHost<'_, F, FULL> {
    const SCOPE: Scope = if FULL { Scope::Full } else { Scope::Basic };
    const HAS_SCRIPTS: bool = false;
    const IS_ATTENTIVE: bool = true;

    type Chance = Dealer;

    #[inline(always)]
    fn chance(&mut self) -> &mut Self::Chance {
        self.dealer
    }

    /// Rare work asks nothing.
    #[inline(always)]
    fn lend(&mut self) -> impl DerefMut<Target = impl Host> {
        let Self { dealer, setup, recall, actions, .. } = self;
        ManuallyDrop::new(QuickHost::<_, FULL> {
            dealer,
            setup,
            recall,
            actions,
            choice: None,
            bots: no_bots,
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decide(&mut self, state: &State, seat: usize, legal: Legal) -> Option<Choice> {
        let setup = self.setup;
        let choice = match self.choice.take() {
            Some(choice) => choice,
            None => (self.bots)(state, seat, legal)?,
        };
        self.actions.push(setup.numbering.number_of(Pending { legal, seat: seat as u8 }, choice) as u8);
        Some(choice)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn event(&mut self, state: &State, event: Event) {
        self.recall.hear(&self.setup.rules, state, event);
    }
}

impl Play {
    /// It must be dealt before any other use.
    pub fn blank() -> Self {
        Self::without_past(0, Recall::new(DeckRanks::BUILT_IN, Seats::NONE))
    }

    /// Its state is still to be filled in. It then goes on with the chance of this seed.
    #[inline(always)]
    pub fn without_past(seed: u64, recall: Recall) -> Self {
        let chance = GameChance::new(Origin { seed, ..Origin::default() });
        Self { state: State::new(), actions: Vec::new(), chance, recall }
    }

    /// Has the next cards and rolls be these.
    pub fn list(&mut self, cards: &[Face], rolls: &[u8]) {
        self.chance.origin.cards.extend(cards);
        self.chance.origin.rolls.extend(rolls);
    }

    /// From here on it no longer follows the cards, rolls and missed calls that its origin lists.
    pub fn leave_record(&mut self) {
        self.chance.forget_the_rest(self.state.public.turns);
    }

    pub fn origin(&self) -> &Origin {
        &self.chance.origin
    }

    pub fn has_strayed(&self) -> bool {
        self.chance.has_strayed
    }

    pub fn observers(&self) -> Seats {
        self.recall.info_states.viewers
    }

    /// Starts a game in place of the last, and plays to its first decision.
    pub fn deal(
        &mut self,
        setup: &Setup,
        origin: Origin,
        observers: Seats,
        listener: Option<&mut dyn Listener>,
    ) {
        self.clear(setup, origin, observers);
        self.run(setup, None, listener);
    }

    /// Readies it for a new game, which is still to be dealt.
    pub fn clear(&mut self, setup: &Setup, origin: Origin, observers: Seats) {
        self.chance = GameChance::new(origin);
        self.actions.clear();
        self.recall = Recall::new(setup.rules.ranks, observers);
    }

    /// The choice must be legal.
    #[inline(always)]
    pub fn apply(&mut self, setup: &Setup, choice: Choice, listener: Option<&mut dyn Listener>) {
        self.actions.push(setup.numbering.number_of(self.state.pending, choice) as u8);
        self.run(setup, Some(choice), listener);
    }

    /// Deals, or goes on with the choice.
    fn run(&mut self, setup: &Setup, choice: Option<Choice>, listener: Option<&mut dyn Listener>) {
        let Self { state, chance, recall, .. } = self;
        let audience = &mut Audience { setup, recall, listener };
        if choice.is_some() {
            return state.step(&setup.rules, chance, audience, choice);
        }
        let standing = chance.origin.standing.as_deref().copied().unwrap_or(Standing::START);
        state.deal_round(&setup.rules, chance, audience, standing, 0);
    }

    /// Deals, or takes a legal choice; then takes those of `bots` until they have none. The rules must not be scripted, and
    /// the origin must list no card and miss no call.
    #[inline(always)]
    pub fn run_quickly<const FULL: bool>(
        &mut self,
        setup: &Setup,
        choice: Option<Choice>,
        bots: impl FnMut(&State, usize, Legal) -> Option<Choice>,
    ) {
        let Self { state, actions, chance, recall } = self;
        let host =
            &mut QuickHost::<_, FULL> { dealer: &mut chance.dealer, setup, recall, actions, choice, bots };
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
        self.take_actions(setup, actions, listener)
    }

    pub fn take_actions(&mut self, setup: &Setup, actions: &[u8], listener: &mut dyn Listener) -> Result<()> {
        let game = self.origin().game;
        for (position, &number) in actions.iter().enumerate() {
            match self
                .state
                .question()
                .and_then(|question| setup.numbering.choice_of(question, number.into()))
            {
                Some(choice) => self.apply(setup, choice, Some(listener)),
                None => refuse!("action {} of game {game} is not legal", position + 1),
            }
        }
        if self.has_strayed() {
            refuse!("the cards of game {game} are not those of its deck");
        }
        Ok(())
    }

    /// The whole of a record, which must replay.
    pub fn of_record(setup: &Setup, record: &Record, game: u64) -> Box<Self> {
        let (calls, mut play) = (Calls::listed(record.caught.clone()), Box::new(Self::blank()));
        let origin = Origin {
            game,
            cards: record.cards.clone(),
            rolls: record.rolls.clone(),
            calls,
            ..Origin::default()
        };
        play.deal(setup, origin, Seats::NONE, None);
        for action in record.actions() {
            let legal = play.state.pending.legal.named_by(setup.rules.ranks);
            legal.choice_of(action).into_iter().for_each(|choice| play.apply(setup, choice, None));
        }
        play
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
        self.recall.info_states.view(rules, &self.state, seat)
    }

    /// Fills a row of zeros. The seat must be an observer.
    #[inline(always)]
    pub fn observe(&self, setup: &Setup, seat: usize, row: &mut [u8]) {
        let own_question = self.state.question().filter(|question| usize::from(question.seat) == seat);
        let asked = own_question.map(|question| question.legal);
        setup.encoding.observe(&self.view(&setup.rules, seat), &self.recall.memory, asked, row);
    }

    /// The small parts that a step needs.
    #[inline(always)]
    pub fn prefetch_head(&self) {
        prefetch::start::<3>(&self.state.public);
        prefetch::start::<1>(&self.state.pending);
        prefetch::start::<2>(&self.actions);
        prefetch::start::<4>(&self.recall);
    }

    #[inline(always)]
    pub fn prefetch_cards(&self, players: usize) {
        (0..players).for_each(|seat| prefetch::start::<2>(self.state.hand(seat)));
        prefetch::start::<1>(&self.state.played);
        prefetch::start::<2>(&self.state.pile);
        if let Some(info) = self.recall.info_states.of(self.state.pending.seat.into()) {
            info.known[..players].iter().for_each(prefetch::start::<3>);
            prefetch::start::<1>(&info.known_sizes);
            prefetch::start::<3>(&info.pooled);
        }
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
pub(crate) fn unheard(_: &State, _: Event) {}
