//! The one place where agents play: it tells each what its seat may know, asks it, and checks its answer.

use super::network::Scratch;
use super::{Advice, Agent, Context, Controller, EvidenceBySeat, Strategy, choose_at_random};
use crate::cards::{Choice, MAX_SEATS, Seats};
use crate::engine::{Event, InfoStates, Legal, Outcome, State};
use crate::error::{Error, Result};
use crate::input::quoted;
use crate::random::{Purpose, Seed, Stream};
use crate::rules::Rules;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

/// So many instances stay from game to game, besides programs, which are slow to start.
/// A grid over a search's parameters would otherwise hold a tree for every variant and seat.
const KEPT_INSTANCES: usize = 64;

/// What stays the same through a game.
#[derive(Clone, Copy)]
pub(crate) struct Matchup<'a> {
    pub rules: &'a Rules,
    pub agents: &'a [Agent],
    pub cancel: &'a AtomicBool,
}

/// By seat: decisions, and their nanoseconds.
pub(crate) type Clocks = [[u64; 2]; MAX_SEATS];

struct Instance {
    key: u64,
    is_program: bool,
    strategy: Box<dyn Strategy + Send>,
}

// A batch of games with simple bots reads only the first two fields.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Arena {
    /// By seat: its agent's position in the matchup.
    pub seating: [u8; MAX_SEATS],
    /// By seat.
    pub streams: [Stream; MAX_SEATS],
    /// Whether `random` plays on for a bot that fails. Otherwise the game ends with its error.
    pub forfeits: bool,
    /// The seats whose bots have failed in this game, and why.
    pub faults: Vec<(usize, Error)>,
    /// If the decisions of this game are timed.
    pub clocks: Option<Box<Clocks>>,
    /// For the seats that networks play.
    pub evidence: EvidenceBySeat,
    scratch: Scratch,
    /// By seat.
    instances: Vec<Option<Instance>>,
    idle: Vec<Instance>,
    /// Of the seats that have instances, and of simple bots with memory.
    info_states: InfoStates,
    /// Those of them that want events.
    listeners: Seats,
}

impl Arena {
    /// Seats the agents, and gives each the stream of this deal. That is all that simple bots need.
    #[inline]
    pub fn seat(&mut self, deal: Seed, seating: impl IntoIterator<Item = u8>) {
        for (seat, position) in seating.into_iter().enumerate() {
            (self.seating[seat], self.streams[seat]) = (position, deal.stream(Purpose::Bot(seat)));
        }
    }

    #[inline(always)]
    pub fn agent<'a>(&self, agents: &'a [Agent], seat: usize) -> &'a Agent {
        &agents[usize::from(self.seating[seat])]
    }

    /// Comes after [`Self::seat`], and before the deal.
    pub fn start_game(&mut self, matchup: Matchup) -> Result<()> {
        let Matchup { rules, agents, .. } = matchup;
        for instance in self.instances.drain(..).flatten() {
            if instance.is_program || self.idle.len() < KEPT_INSTANCES {
                self.idle.push(instance);
            }
        }
        self.instances.resize_with(rules.players, || None);
        self.faults.clear();
        (self.info_states, self.listeners) = Default::default();
        let mut networks = Seats::NONE;
        for seat in 0..rules.players {
            let agent = self.agent(agents, seat);
            if let Controller::Strategy(make) = &agent.controller {
                let idle = self.idle.iter().position(|instance| instance.key == agent.key);
                let new =
                    || Instance { key: agent.key, is_program: agent.is_program(), strategy: make(rules) };
                self.instances[seat] = Some(idle.map_or_else(new, |position| self.idle.remove(position)));
                self.info_states.viewers |= Seats::of(seat);
                let wants_events = self.call(matchup, seat, |bot, context| {
                    bot.start_game(rules, seat, context).map(|()| bot.wants_events())
                })?;
                self.listeners |= if wants_events == Some(true) { Seats::of(seat) } else { Seats::NONE };
            } else if let Controller::Network(_) | Controller::Learner = agent.controller {
                networks |= Seats::of(seat);
            } else if agent.has_memory(rules) {
                self.info_states.viewers |= Seats::of(seat);
            }
        }
        self.evidence.start_game(rules, networks);
        Ok(())
    }

    #[inline(always)]
    pub fn observe(&mut self, rules: &Rules, state: &State, event: Event) {
        self.evidence.observe(rules, state, event);
        if !self.info_states.viewers.is_empty() {
            // A copy, or the event would be kept in memory for everyone.
            self.tell_instances(rules, state, &{ event });
        }
    }

    #[inline(never)]
    fn tell_instances(&mut self, rules: &Rules, state: &State, &event: &Event) {
        self.info_states.observe(rules, state, event);
        for seat in self.listeners.iter() {
            if let (Some(instance), Some(event)) = (&mut self.instances[seat], event.seen_by(seat)) {
                instance.strategy.observe(&state.view(rules, seat), event);
            }
        }
    }

    pub fn add_time(&mut self, seat: usize, time: Duration) {
        if let Some(clocks) = &mut self.clocks {
            clocks[seat] = [clocks[seat][0] + 1, clocks[seat][1] + time.as_nanos() as u64];
        }
    }

    /// For a seat that a function plays: the choices to ask it about, or as an error the one that needs no question.
    pub fn offer(
        &mut self,
        matchup: Matchup,
        state: &State,
        seat: usize,
        legal: Legal,
    ) -> Result<Legal, Choice> {
        let (agent, stream) = (self.agent(matchup.agents, seat), &mut self.streams[seat]);
        let legal = agent.offered(&state.view(matchup.rules, seat), legal, stream);
        match agent.mistake(legal, stream) {
            Some(mistake) => Err(mistake),
            None if self.faults.iter().any(|fault| fault.0 == seat) => Err(choose_at_random(legal, stream)),
            None if legal.choices.has_several() => Ok(legal),
            None => Err(legal.choices.first()),
        }
    }

    /// The choice of the bot in `seat`. With `advice`, it also adds what it thinks to that list.
    #[inline(always)]
    pub fn decide(
        &mut self,
        matchup: Matchup,
        state: &State,
        seat: usize,
        legal: Legal,
        advice: Option<&mut Vec<Advice>>,
    ) -> Result<Choice> {
        let (agent, view) = (self.agent(matchup.agents, seat), state.view(matchup.rules, seat));
        let started = self.clocks.is_some().then(Instant::now);
        let legal = agent.offered(&view, legal, &mut self.streams[seat]);
        let (actions, mut thought) = (legal.named_by(view.rules.ranks), None);
        let choice = match &agent.controller {
            _ if let Some(mistake) = agent.mistake(legal, &mut self.streams[seat]) => mistake,
            Controller::Policy(policy) => policy.choose(
                &self.info_states.view(matchup.rules, state, seat),
                legal,
                &mut self.streams[seat],
            ),
            Controller::Network(evaluator) if legal.choices.has_several() => self.evidence.consult(
                seat,
                #[inline(always)]
                |evidence| match advice {
                    None => Ok(evaluator.favorite(&mut self.scratch, &view, evidence, legal)),
                    Some(_) => actions.require(
                        thought.insert(evaluator.advise(&mut self.scratch, &view, evidence, legal)).action,
                    ),
                },
            )?,
            Controller::Network(_) => legal.choices.first(),
            Controller::Strategy(_) => {
                self.ask_instance(matchup, state, seat, &{ legal }, advice.is_some().then_some(&mut thought))?
            }
            Controller::Caller | Controller::Learner | Controller::Function(_) => {
                unreachable!("a game waits for these")
            }
        };
        started.into_iter().for_each(|started| self.add_time(seat, started.elapsed()));
        if let Some(list) = advice {
            list.push(thought.unwrap_or_else(|| Advice::new(actions.action(choice))));
        }
        Ok(choice)
    }

    #[inline(never)]
    fn ask_instance(
        &mut self,
        matchup: Matchup,
        state: &State,
        seat: usize,
        &legal: &Legal,
        thought: Option<&mut Option<Advice>>,
    ) -> Result<Choice> {
        let info_states = std::mem::take(&mut self.info_states);
        let (view, actions) =
            (info_states.view(matchup.rules, state, seat), legal.named_by(matchup.rules.ranks));
        let answer = self.call(matchup, seat, |bot, context| {
            let action = match thought {
                _ if actions.len() == 1 => return Ok(legal.choices.first()),
                Some(thought) => thought.insert(bot.advise(&view, actions, context)?).action,
                None => bot.decide(&view, actions, context)?,
            };
            // A bot that was cut short has not played its real game.
            if context.is_cancelled() {
                return Err(Error::interrupted("interrupted"));
            }
            actions.choice_of(action).ok_or_else(|| {
                Error::new(format!(
                    "it chose the illegal action `{action}`; the legal actions were {actions}"
                ))
            })
        });
        self.info_states = info_states;
        Ok(answer?.unwrap_or_else(|| choose_at_random(legal, &mut self.streams[seat])))
    }

    pub fn end_game(&mut self, matchup: Matchup, outcome: Outcome) -> Result<()> {
        let mut seats = self.info_states.viewers.iter();
        seats.try_for_each(|seat| {
            self.call(matchup, seat, |bot, context| bot.end_game(outcome, context)).map(drop)
        })
    }

    /// Calls on the instance in `seat`, and puts its name on an error. `None` if the seat has forfeited.
    fn call<T>(
        &mut self,
        Matchup { agents, cancel, .. }: Matchup,
        seat: usize,
        call: impl FnOnce(&mut dyn Strategy, &mut Context) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(instance) = &mut self.instances[seat] else { return Ok(None) };
        let error = match call(
            instance.strategy.as_mut(),
            &mut Context { stream: &mut self.streams[seat], cancel },
        ) {
            Ok(answer) => return Ok(Some(answer)),
            Err(error) if error.is_interruption() => return Err(error),
            Err(error) => error,
        };
        self.instances[seat] = None;
        self.fail(agents, seat, error).map(|()| None)
    }

    /// Notes a fault of the bot in `seat`. The game goes on only if bots forfeit.
    pub fn fail(&mut self, agents: &[Agent], seat: usize, error: Error) -> Result<()> {
        self.faults.push((seat, error.clone()));
        let label = quoted(&self.agent(agents, seat).label);
        if self.forfeits { Ok(()) } else { Err(error.at(format!("bot {label} in seat {seat} failed"))) }
    }

    /// Dropping them ends their programs. The game must then be started again.
    pub fn dismiss(&mut self) -> impl Send + use<> {
        self.instances.iter_mut().filter_map(Option::take).chain(self.idle.drain(..)).collect::<Vec<_>>()
    }
}
