//! A game in which bots play until it must wait. With bots in all seats, it is the game that `unolab run` plays.

use super::play::Play;
use super::prefetch;
use crate::bots::encoding::Setup;
use crate::bots::{Advice, Agent, Arena, Controller, Matchup, Slot, seed_for_user};
use crate::cards::{Choice, MAX_SEATS, Scope, Seats};
use crate::engine::{Event, Legal, Listener, Pending, State};
use crate::error::{Error, Result};
use crate::notation::{Calls, Heading, Origin};
use crate::random::Stream;
use crate::rules::Rules;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Every game runs its own copy of an external bot, which takes three file descriptors. Some systems allow 256.
pub(crate) const MOST_PROGRAMS: usize = 64;

/// Rules, and the agents that may play them.
pub(crate) struct Lineup {
    pub setup: Arc<Setup>,
    pub agents: Vec<Agent>,
}

/// By seat: the position of its agent in the lineup.
pub(crate) type Seated = [u8; MAX_SEATS];

// What every step needs comes first.
#[repr(C, align(64))]
pub(crate) struct LiveGame {
    pub lineup: Arc<Lineup>,
    pub number: u64,
    /// Whether the game can take the quick path.
    is_plain: bool,
    /// Whether a function plays in it.
    has_function: bool,
    pub arena: Arena,
    pub play: Play,
    /// If it is kept: what the bots have thought at each decision.
    pub advice: Option<Vec<Advice>>,
    /// For the function that it waits for: the choices, if some are hidden from that, and then the answer.
    pub(super) offered: Option<Legal>,
    pub(super) answer: Option<Choice>,
    /// Of the seats that have been asked with their positions.
    pub(super) slots: Vec<(usize, Slot)>,
}

/// All that it takes to set a game up again in its middle.
pub(crate) struct Bookmark {
    pub lineup: Arc<Lineup>,
    pub seated: Seated,
    pub seed: u64,
    pub game: u64,
    pub actions: Vec<u8>,
    /// By seat.
    pub streams: Vec<Stream>,
}

impl Lineup {
    pub fn may_take_long(&self) -> bool {
        self.agents.iter().any(Agent::may_take_long)
    }

    pub fn has_function(&self) -> bool {
        self.agents.iter().any(|agent| agent.function().is_some())
    }

    /// The most that one game can come to hold.
    pub fn programs(&self) -> usize {
        self.agents.iter().filter(|agent| agent.is_program()).count()
    }

    /// How many games to play at once unless the caller says, so that its own files find room too.
    pub fn usual_tables(&self) -> usize {
        (MOST_PROGRAMS / 2).checked_div(self.programs()).unwrap_or(usize::MAX)
    }
}

fn listener<'a>(arena: &'a mut Arena, rules: &'a Rules) -> impl Listener + 'a {
    |state: &State, event: Event| arena.observe(rules, state, event)
}

impl LiveGame {
    /// It must be dealt or restored before any other use.
    pub fn blank(lineup: &Arc<Lineup>) -> Self {
        Self {
            lineup: lineup.clone(),
            number: 0,
            is_plain: false,
            has_function: false,
            arena: Arena::default(),
            play: Play::blank(),
            advice: None,
            offered: None,
            answer: None,
            slots: Vec::new(),
        }
    }

    pub fn is_dealt(&self) -> bool {
        self.play.state.played.len() > 0
    }

    #[inline(always)]
    pub fn agent(&self, seat: usize) -> &Agent {
        self.arena.agent(&self.lineup.agents, seat)
    }

    /// By seat.
    pub fn agents(&self) -> impl Iterator<Item = &Agent> + Clone {
        (0..self.lineup.setup.rules.players).map(|seat| self.agent(seat))
    }

    /// Seats everyone, notes in the origin who may miss a call, and returns the seats that get observations.
    fn sit_down(&mut self, origin: &mut Origin, seated: Seated, cancel: &AtomicBool) -> Result<Seats> {
        let (rules, agents) = (&self.lineup.setup.rules, &self.lineup.agents[..]);
        self.arena.seat(origin.deal(), seated.into_iter().take(rules.players));
        let is_simple = |agent: &Agent| !agent.has_memory(rules);
        let is_plain = |agent: &Agent| is_simple(agent) && agent.is_unhindered() && !agent.can_forget();
        let is_watched = self.advice.is_some() || self.arena.clocks.is_some() || self.arena.forfeits;
        let is_plain = !rules.is_scripted && !is_watched && self.agents().all(is_plain);
        // Another game may have left seats to be told of events.
        if !is_plain {
            self.arena
                .start_game(Matchup { rules, agents, cancel })
                .map_err(|error| error.in_game(origin.game))?;
        }
        let seats_of = |is_one: fn(&Agent) -> bool| -> Seats {
            self.agents().enumerate().filter(|(_, agent)| is_one(agent)).map(|(seat, _)| seat).collect()
        };
        let (functions, observers) =
            (seats_of(|it| it.function().is_some()), seats_of(Agent::reads_observations));
        if self.agents().any(Agent::can_forget) {
            origin.calls = Calls::ByChance(self.agents().map(|agent| agent.attention).collect());
        }
        // As for a program, so that a policy makes the same mistakes either way.
        functions.iter().for_each(|seat| _ = seed_for_user(&mut self.arena.streams[seat]));
        (self.number, self.is_plain, self.has_function) = (origin.game, is_plain, !functions.is_empty());
        self.leave();
        Ok(observers)
    }

    /// Gives up what it holds for its game alone.
    pub fn leave(&mut self) {
        (self.offered, self.answer) = (None, None);
        self.slots.clear();
    }

    /// Starts a game in place of the last, and lets the bots play until it must wait or is over.
    pub fn deal(
        &mut self,
        lineup: &Arc<Lineup>,
        mut origin: Origin,
        seated: Seated,
        cancel: &AtomicBool,
    ) -> Result<()> {
        if !Arc::ptr_eq(lineup, &self.lineup) {
            self.lineup = lineup.clone();
        }
        self.advice.iter_mut().for_each(Vec::clear);
        let (observers, setup) = (self.sit_down(&mut origin, seated, cancel)?, &*lineup.setup);
        if self.is_plain {
            self.play.clear(setup, origin, observers);
            self.play_quickly(None);
            return Ok(());
        }
        self.play.deal(setup, origin, observers, Some(&mut listener(&mut self.arena, &setup.rules)));
        self.advance(None, cancel)
    }

    /// Takes the legal choice that it has waited for, and lets the bots play until it must wait again or is over.
    #[inline(always)]
    pub fn step(&mut self, choice: Choice, cancel: &AtomicBool) -> Result<()> {
        if self.is_plain {
            self.play_quickly(Some(choice));
            return Ok(());
        }
        self.advance(Some(choice), cancel)
    }

    #[inline(always)]
    pub fn waits_for_function(&self) -> bool {
        let is_asked = |question: Pending| self.agent(question.seat.into()).function().is_some();
        self.has_function && self.play.state.question().is_some_and(is_asked)
    }

    /// Goes on after [`ask_functions`](super::ask_functions). A function that has forfeited has given no answer.
    pub fn take_answer(&mut self, cancel: &AtomicBool) -> Result<()> {
        let Some(choice) = self.answer.take() else { return self.advance(None, cancel) };
        self.note_plain_advice(choice);
        self.step(choice, cancel)
    }

    fn note_plain_advice(&mut self, choice: Choice) {
        if let Some(advice) = &mut self.advice {
            let actions = self.play.state.pending.legal.named_by(self.lineup.setup.rules.ranks);
            advice.push(Advice::new(actions.action(choice)));
        }
    }

    #[inline(always)]
    fn play_quickly(&mut self, choice: Option<Choice>) {
        match self.lineup.setup.rules.scope {
            Scope::Basic => self.play_quickly_within::<false>(choice),
            Scope::Full => self.play_quickly_within::<true>(choice),
        }
    }

    #[inline(never)]
    fn play_quickly_within<const FULL: bool>(&mut self, choice: Option<Choice>) {
        let (Lineup { setup, agents }, arena) = (&*self.lineup, &mut self.arena);
        let (setup, agents) = (&**setup, &agents[..]);
        self.play.run_quickly::<FULL>(
            setup,
            choice,
            #[inline(always)]
            |state, seat, legal| {
                let Controller::Policy(policy) = &arena.agent(agents, seat).controller else { return None };
                let view =
                    state.view(&setup.rules, seat).within(if FULL { Scope::Full } else { Scope::Basic });
                Some(policy.choose(&view, legal, &mut arena.streams[seat]))
            },
        );
    }

    #[inline(always)]
    pub fn prefetch_head(&self) {
        prefetch::start::<3>(self);
        self.play.prefetch_head();
    }

    /// Takes the choice, if there is one, and then those of the bots.
    fn advance(&mut self, mut choice: Option<Choice>, cancel: &AtomicBool) -> Result<()> {
        loop {
            let Self { lineup, number, arena, play, advice, .. } = self;
            let matchup @ Matchup { rules, agents, .. } =
                Matchup { rules: &lineup.setup.rules, agents: &lineup.agents, cancel };
            if let Some(choice) = choice {
                play.apply(&lineup.setup, choice, Some(&mut listener(arena, rules)));
            }
            if let Some(outcome) = play.state.outcome(rules) {
                return arena.end_game(matchup, outcome).map_err(|error| error.in_game(*number));
            }
            let (seat, legal) = (play.state.pending.seat.into(), play.state.pending.legal);
            choice = Some(match arena.agent(agents, seat) {
                agent if agent.is_caller() => return Ok(()),
                _ if cancel.load(Ordering::Relaxed) => return Err(Error::interrupted("interrupted")),
                agent if agent.function().is_none() => {
                    let decided = arena.decide(matchup, &play.state, seat, legal, advice.as_mut());
                    decided.map_err(|error| error.in_game(*number))?
                }
                _ => match arena.offer(matchup, &play.state, seat, legal) {
                    Ok(offered) => {
                        self.offered = Some(offered);
                        return Ok(());
                    }
                    Err(choice) => {
                        self.note_plain_advice(choice);
                        choice
                    }
                },
            });
        }
    }

    /// The game so far as one line, with its end.
    pub fn record(&self) -> String {
        let (bots, game) = (self.agents().map(|agent| agent.label.as_str()).collect(), self.number);
        let name = format!("seed {}, game {game}", self.play.origin().seed);
        self.play.record(&self.lineup.setup, &Heading { name, game: Some(game), bots, ..Heading::default() })
    }

    pub fn bookmark(&self) -> Bookmark {
        let streams = self.arena.streams[..self.lineup.setup.rules.players].to_vec();
        let (seed, actions, seated) =
            (self.play.origin().seed, self.play.actions.clone(), self.arena.seating);
        Bookmark { lineup: self.lineup.clone(), seated, seed, game: self.number, actions, streams }
    }

    /// New instances of the bots hear the game again, but decide nothing.
    pub fn restore(&mut self, bookmark: &Bookmark) -> Result<()> {
        let Bookmark { lineup, seated, seed, game, actions, streams } = bookmark;
        (self.lineup, self.arena) = (lineup.clone(), Arena::default());
        let (setup, mut origin) = (&*lineup.setup, Origin { seed: *seed, game: *game, ..Origin::default() });
        let observers = self.sit_down(&mut origin, *seated, &AtomicBool::new(false))?;
        self.arena.streams.iter_mut().zip(streams).for_each(|(stream, saved)| *stream = saved.clone());
        self.play.replay(setup, (&origin, actions), observers, &mut listener(&mut self.arena, &setup.rules))
    }
}
