//! What only some games need: bots with memory, records and clocks.

use super::forfeit::Faults;
use super::worker_state::Seat;
use super::{OnFault, Player, Role, Table};
use crate::bots::info_states::InfoStates;
use crate::bots::network::{Evaluator, Scratch};
use crate::bots::{Brain, Context, Strategy};
use crate::cards::{Choice, MAX_SEATS, Seats};
use crate::engine::{Event, Legal, Outcome, State, View};
use crate::error::{Error, Result};
use crate::input::quoted;
use crate::notation::Recorder;
use crate::random::Stream;
use crate::rules::Rules;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

/// Who plays a seat.
#[derive(Clone, Copy)]
pub(super) struct Occupant<'p> {
    pub player: &'p Player,
    /// Which of the worker's boxed bots, if the player is one.
    pub instance: usize,
}

/// Which game is being played.
#[derive(Clone, Copy)]
pub(super) struct Place<'p> {
    pub table: &'p Table,
    pub game: u64,
}

impl Place<'_> {
    fn of_seat(self, seat: usize) -> String {
        let skill = if self.table.role == Role::Skill { " (skill table)" } else { "" };
        format!("game {}, seat {seat}, table `{}`{skill}", self.game, self.table.label)
    }
}

pub(super) type Autosave<'p> = dyn Fn(&Recorder, &State) -> Result<()> + 'p;

pub(super) struct Extras<'p> {
    pub place: Option<Place<'p>>,
    /// By seat.
    pub occupants: Vec<Occupant<'p>>,
    pub instances: Vec<Option<Box<dyn Strategy>>>,
    /// The seats that want events.
    pub listeners: Seats,
    /// Those of the `network` bots.
    info_states: InfoStates,
    scratch: Scratch,
    pub recorder: Option<Recorder>,
    /// Gets the game so far before each question to a boxed bot.
    pub autosave: Option<&'p Autosave<'p>>,
    /// By seat: decisions and nanoseconds.
    pub clocks: Option<[[u64; 2]; MAX_SEATS]>,
    pub cancel: &'p AtomicBool,
    pub failure: Option<Error>,
    pub faults: Faults,
}

impl<'p> Extras<'p> {
    /// Nobody is seated yet.
    pub fn new(recorder: Option<Recorder>, on_fault: OnFault, cancel: &'p AtomicBool) -> Self {
        Self {
            place: None,
            occupants: Vec::new(),
            instances: Vec::new(),
            listeners: Seats::NONE,
            info_states: InfoStates::default(),
            scratch: Scratch::default(),
            recorder,
            autosave: None,
            clocks: None,
            cancel,
            failure: None,
            faults: Faults::new(on_fault),
        }
    }

    /// Calls on the boxed bot in `seat`, if there is one, and puts its name on an error.
    /// A seat that has forfeited has none, and its policy plays on.
    fn call<T>(
        &mut self,
        rules: &Rules,
        seat: usize,
        stream: &mut Stream,
        call: impl FnOnce(&mut dyn Strategy, &mut Context) -> Result<T>,
    ) -> Option<Result<T>> {
        let Occupant { player, instance } = self.occupants[seat];
        let Brain::Boxed { factory, .. } = &player.brain else { return None };
        if self.faults.has(seat) {
            return None;
        }
        if self.instances.len() <= instance {
            self.instances.resize_with(instance + 1, || None);
        }
        let strategy = self.instances[instance].get_or_insert_with(|| factory(rules));
        let result = call(strategy.as_mut(), &mut Context { stream, cancel: self.cancel });
        if let (Err(error), Some(log), Some(place)) = (&result, &player.log, self.place)
            && !error.is_interruption()
        {
            log.add_fault(&error.clone().at(place.of_seat(seat)));
        }
        if result.as_ref().is_err_and(|error| self.faults.forfeits(seat, error)) {
            self.instances[instance] = None;
            return None;
        }
        Some(result.map_err(|error| error.at(format!("bot {} in seat {seat} failed", quoted(&player.label)))))
    }

    pub fn start_game(&mut self, rules: &Rules, seats: &mut [Seat]) -> Result<()> {
        self.listeners = Seats::NONE;
        self.faults.clear();
        self.recorder.iter_mut().for_each(Recorder::clear);
        for (seat, Seat { stream, .. }) in seats.iter_mut().enumerate().take(rules.players) {
            let start = |bot: &mut dyn Strategy, context: &mut Context| {
                bot.start_game(rules, seat, context).map(|()| bot.wants_events())
            };
            if self.call(rules, seat, stream, start).transpose()? == Some(true) {
                self.listeners = self.listeners | Seats::of(seat);
            }
        }
        let is_network = |seat: &usize| matches!(self.occupants[*seat].player.brain, Brain::Network(_));
        self.info_states.start_game(rules, (0..rules.players).filter(is_network).collect());
        Ok(())
    }

    pub fn end_game(&mut self, rules: &Rules, seats: &mut [Seat], outcome: Outcome) -> Result<()> {
        for (seat, Seat { stream, .. }) in seats.iter_mut().enumerate().take(rules.players) {
            self.call(rules, seat, stream, |bot, context| bot.end_game(outcome, context)).transpose()?;
        }
        Ok(())
    }

    #[inline(never)]
    pub fn decide(
        &mut self,
        rules: &Rules,
        state: &State,
        seat: usize,
        chair: &mut Seat,
        legal: Legal,
    ) -> Option<Choice> {
        let view = state.view(rules, seat);
        let offered = chair.offered(&view, legal);
        let started = self.clocks.is_some().then(Instant::now);
        let choice = match &chair.habits.player.brain {
            Brain::Policy(policy) => policy.choose(&view, offered, &mut chair.stream),
            Brain::Network(evaluator) => self.ask_network(evaluator, &view, offered),
            Brain::Boxed { .. } => {
                self.autosave(state, seat, &{ legal })?;
                self.ask_boxed(chair, &view, &{ offered })?
            }
        };
        if let (Some(clocks), Some(started)) = (&mut self.clocks, started) {
            clocks[seat] = [clocks[seat][0] + 1, clocks[seat][1] + started.elapsed().as_nanos() as u64];
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.decision(seat, legal, choice);
        }
        Some(choice)
    }

    #[inline(always)]
    fn ask_network(&mut self, evaluator: &Evaluator, view: &View, offered: Legal) -> Choice {
        if !offered.choices.has_several() {
            return offered.choices.first();
        }
        self.info_states.consult(view.seat, |info| evaluator.favorite(&mut self.scratch, view, info, offered))
    }

    /// `None` if it fails.
    #[inline(never)]
    fn autosave(&mut self, state: &State, seat: usize, &legal: &Legal) -> Option<()> {
        let Some((save, recorder)) = self.autosave.zip(self.recorder.as_ref()) else { return Some(()) };
        let mut waiting = state.clone();
        (waiting.pending.seat, waiting.pending.legal) = (seat as u8, legal);
        save(recorder, &waiting).map_err(|error| self.failure = Some(error)).ok()
    }

    /// `None` if the bot has failed.
    #[inline(never)]
    fn ask_boxed(&mut self, chair: &mut Seat, view: &View, &offered: &Legal) -> Option<Choice> {
        let ask = |bot: &mut dyn Strategy, context: &mut Context| {
            if !offered.choices.has_several() {
                return Ok(offered.choices.first());
            }
            let offered = offered.named_by(view.rules.ranks);
            let action = bot.decide(view, offered, context)?;
            // A bot that was cut short has not played its real game.
            if context.is_cancelled() {
                return Err(Error::interrupted("interrupted"));
            }
            let illegal = || {
                Error::new(format!(
                    "it chose the illegal action `{action}`; the legal actions were {offered}"
                ))
            };
            offered.choice_of(action).ok_or_else(illegal)
        };
        match self.call(view.rules, view.seat, &mut chair.stream, ask) {
            Some(result) => result.map_err(|error| self.failure = Some(error)).ok(),
            None => Some(chair.habits.player.policy().choose(view, offered, &mut chair.stream)),
        }
    }

    #[inline(always)]
    pub fn event(&mut self, rules: &Rules, state: &State, event: Event) {
        self.info_states.observe(rules, state, event);
        if self.recorder.is_some() || !self.listeners.is_empty() {
            // A copy, or the event would be kept in memory for everyone.
            self.pass_on(rules, state, &{ event });
        }
    }

    #[inline(never)]
    fn pass_on(&mut self, rules: &Rules, state: &State, &event: &Event) {
        if let Some(recorder) = &mut self.recorder {
            recorder.event(state, event);
        }
        for seat in self.listeners.iter() {
            if let Some(bot) = &mut self.instances[self.occupants[seat].instance] {
                bot.observe(&state.view(rules, seat), event.seen_by(seat));
            }
        }
    }
}
