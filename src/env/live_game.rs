//! A game in which bots play until the caller must decide. With bots in all seats, it is the game that `unolab run` plays.

use super::chance::{Calls, Origin};
use super::lineup::Lineup;
use super::play::Play;
use super::prefetch;
use super::setup::Setup;
use crate::bots::{Advice, Agent, Arena, Controller, Matchup};
use crate::cards::{Choice, Scope, Seats};
use crate::engine::{Event, Listener, State};
use crate::error::{Error, Result};
use crate::notation::Heading;
use crate::random::{Seed, Stream};
use crate::rules::Rules;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

// What every step needs comes first.
#[repr(C, align(64))]
pub(crate) struct LiveGame {
    pub(super) lineup: Arc<Lineup>,
    pub(super) number: u64,
    /// Whether the game can take the shortcut.
    is_plain: bool,
    pub(super) arena: Arena,
    pub(super) play: Play,
}

/// All that it takes to set a game up again in its middle.
pub(super) struct Bookmark {
    pub lineup: Arc<Lineup>,
    pub seed: u64,
    pub game: u64,
    pub actions: Vec<u8>,
    /// By seat.
    pub streams: Vec<Stream>,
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
            arena: Arena::default(),
            play: Play::blank(),
        }
    }

    pub fn is_dealt(&self) -> bool {
        self.play.state.played.len() > 0
    }

    /// By seat.
    fn agents(&self) -> impl Iterator<Item = &Agent> {
        (0..self.lineup.agents.len()).map(|seat| self.arena.agent(&self.lineup.agents, seat))
    }

    /// Seats everyone, and returns the game's origin and the caller's seats.
    fn sit_down(
        &mut self,
        rules: &Rules,
        seed: u64,
        game: u64,
        cancel: &AtomicBool,
    ) -> Result<(Origin, Seats)> {
        let (root, agents) = (Seed::for_play(seed), &self.lineup.agents[..]);
        let is_simple = |agent: &Agent| !agent.has_memory(rules);
        let is_plain = |agent: &Agent| is_simple(agent) && agent.is_unhindered() && !agent.can_forget();
        (self.number, self.is_plain) = (game, rules.scope == Scope::Basic && agents.iter().all(is_plain));
        self.arena.seat(root.deal(game), self.lineup.seat(rules, root, game));
        if !agents.iter().all(is_simple) {
            self.arena.start_game(Matchup { rules, agents, cancel }).map_err(|error| error.in_game(game))?;
        }
        let mut origin = Origin { seed, game, ..Origin::default() };
        if agents.iter().any(Agent::can_forget) {
            origin.calls = Calls::ByChance(self.agents().map(|agent| agent.attention).collect());
        }
        let callers = self.agents().enumerate().filter(|(_, agent)| agent.is_caller());
        Ok((origin, callers.map(|(seat, _)| seat).collect()))
    }

    /// Starts a game in place of the last, and lets the bots play until the caller must decide or it is over.
    /// With `advice`, it adds what they think at each decision.
    pub fn deal(
        &mut self,
        setup: &Setup,
        lineup: &Arc<Lineup>,
        (seed, game): (u64, u64),
        cancel: &AtomicBool,
        advice: Option<&mut Vec<Advice>>,
    ) -> Result<()> {
        if !Arc::ptr_eq(lineup, &self.lineup) {
            (self.lineup, self.arena) = (lineup.clone(), Arena::default());
        }
        let (origin, callers) = self.sit_down(&setup.rules, seed, game, cancel)?;
        if self.is_plain && advice.is_none() {
            self.play.clear(origin, callers);
            self.take_shortcut(setup, None);
            return Ok(());
        }
        self.play.deal(setup, origin, callers, Some(&mut listener(&mut self.arena, &setup.rules)));
        self.advance(setup, None, cancel, advice)
    }

    /// Takes the caller's legal choice, and lets the bots play until it must decide again or the game is over.
    #[inline(always)]
    pub fn step(&mut self, setup: &Setup, choice: Choice, cancel: &AtomicBool) -> Result<()> {
        if self.is_plain {
            self.take_shortcut(setup, Some(choice));
            return Ok(());
        }
        self.advance(setup, Some(choice), cancel, None)
    }

    #[inline(never)]
    fn take_shortcut(&mut self, setup: &Setup, choice: Option<Choice>) {
        let (agents, arena) = (&self.lineup.agents[..], &mut self.arena);
        self.play.run_quickly(
            setup,
            choice,
            #[inline(always)]
            |state, seat, legal| {
                let Controller::Policy(policy) = &arena.agent(agents, seat).controller else { return None };
                let view = state.view(&setup.rules, seat).within(Scope::Basic);
                Some(policy.choose(&view, legal, &mut arena.streams[seat]))
            },
        );
    }

    #[inline(always)]
    pub(super) fn prefetch_head(&self) {
        prefetch::start::<1>(self);
        self.play.prefetch_head();
    }

    /// Takes the choice, if there is one, and then those of the bots.
    fn advance(
        &mut self,
        setup: &Setup,
        mut choice: Option<Choice>,
        cancel: &AtomicBool,
        mut advice: Option<&mut Vec<Advice>>,
    ) -> Result<()> {
        let Self { lineup, number, arena, play, .. } = self;
        let matchup @ Matchup { rules, agents, .. } =
            Matchup { rules: &setup.rules, agents: &lineup.agents, cancel };
        loop {
            if let Some(choice) = choice {
                play.apply(setup, choice, Some(&mut listener(arena, rules)));
            }
            if let Some(outcome) = play.state.outcome(rules) {
                return arena.end_game(matchup, outcome).map_err(|error| error.in_game(*number));
            }
            let (seat, legal) = (play.state.pending.seat.into(), play.state.pending.legal);
            if arena.agent(agents, seat).is_caller() {
                return Ok(());
            }
            if cancel.load(Ordering::Relaxed) {
                return Err(Error::interrupted("interrupted"));
            }
            let decided = arena.decide(matchup, &play.state, seat, legal, advice.as_deref_mut());
            choice = Some(decided.map_err(|error| error.in_game(*number))?);
        }
    }

    /// The game so far as one line, with its end.
    pub fn record(&self, setup: &Setup) -> String {
        let (bots, game) = (self.agents().map(|agent| agent.label.as_str()).collect(), self.number);
        let name = format!("seed {}, game {game}", self.play.origin().seed);
        self.play.record(setup, &Heading { name, game: Some(game), bots })
    }

    pub(super) fn bookmark(&self) -> Bookmark {
        let streams = self.arena.streams[..self.lineup.agents.len()].to_vec();
        let (seed, actions) = (self.play.origin().seed, self.play.actions.clone());
        Bookmark { lineup: self.lineup.clone(), seed, game: self.number, actions, streams }
    }

    /// New instances of the bots hear the game again, but decide nothing.
    pub(super) fn restore(&mut self, setup: &Setup, bookmark: &Bookmark) -> Result<()> {
        let Bookmark { lineup, seed, game, actions, streams } = bookmark;
        (self.lineup, self.arena) = (lineup.clone(), Arena::default());
        let (origin, callers) = self.sit_down(&setup.rules, *seed, *game, &AtomicBool::new(false))?;
        self.arena.streams.iter_mut().zip(streams).for_each(|(stream, saved)| *stream = saved.clone());
        self.play.replay(setup, (&origin, actions), callers, &mut listener(&mut self.arena, &setup.rules))
    }
}
