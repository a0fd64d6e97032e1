//! What only some games need: boxed bots, records and clocks.

use super::forfeit::Faults;
use super::workbench::Seat;
use super::{OnFault, Player, Role, Table};
use crate::bots::network::CommonMemory;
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

pub(super) struct Extras<'p> {
    pub place: Option<Place<'p>>,
    /// By seat.
    pub occupants: Vec<Occupant<'p>>,
    pub instances: Vec<Option<Box<dyn Strategy>>>,
    /// The seats that want events.
    pub listeners: Seats,
    /// It listens for all the `network` bots, if there are any and the rules allow it.
    common_memory: Option<CommonMemory>,
    pub recorder: Option<Recorder>,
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
            common_memory: None,
            recorder,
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
        let mut networks = Seats::NONE;
        self.faults.clear();
        self.recorder.iter_mut().for_each(Recorder::clear);
        for (seat, Seat { stream, .. }) in seats.iter_mut().enumerate().take(rules.players) {
            let start = |bot: &mut dyn Strategy, context: &mut Context| {
                if bot.__as_network().is_some() {
                    networks = networks | Seats::of(seat);
                }
                bot.start_game(rules, seat, context).map(|()| bot.wants_events())
            };
            if self.call(rules, seat, stream, start).transpose()? == Some(true) {
                self.listeners = self.listeners | Seats::of(seat);
            }
        }
        self.common_memory = if networks == Seats::NONE { None } else { CommonMemory::for_game(rules) };
        if self.common_memory.is_some() {
            self.listeners = self.listeners & !networks;
        }
        Ok(())
    }

    /// `None` unless the seat plays by the common memory.
    #[inline(always)]
    fn choose_by_common_memory(&mut self, view: &View, offered: Legal) -> Option<Choice> {
        let (memory, Occupant { player, instance }) =
            (self.common_memory.as_mut()?, self.occupants[view.seat]);
        let Brain::Boxed { .. } = player.brain else { return None };
        let bot = self.instances[instance].as_mut()?.__as_network()?;
        Some(if offered.choices.has_several() {
            memory.choose(bot, view, offered)
        } else {
            offered.choices.first()
        })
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
        let ask = |bot: &mut dyn Strategy, context: &mut Context| {
            if !offered.choices.has_several() {
                return Ok(offered.choices.first());
            }
            let offered = offered.named_by(rules.ranks);
            let action = bot.decide(&view, offered, context)?;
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
        let action = match self
            .choose_by_common_memory(&view, offered)
            .map(Ok)
            .or_else(|| self.call(rules, seat, &mut chair.stream, ask))
        {
            Some(result) => result.map_err(|error| self.failure = Some(error)).ok()?,
            None => chair.habits.player.policy().choose(&view, offered, &mut chair.stream),
        };
        if let (Some(clocks), Some(started)) = (&mut self.clocks, started) {
            clocks[seat] = [clocks[seat][0] + 1, clocks[seat][1] + started.elapsed().as_nanos() as u64];
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.decision(seat, legal, action);
        }
        Some(action)
    }

    #[inline(never)]
    pub fn event(&mut self, rules: &Rules, state: &State, event: Event) {
        if let Some(recorder) = &mut self.recorder {
            recorder.event(state, event);
        }
        if let Some(memory) = &mut self.common_memory {
            memory.observe(&state.view(rules, 0), event);
        }
        for seat in self.listeners.iter() {
            if let Some(bot) = &mut self.instances[self.occupants[seat].instance] {
                bot.observe(&state.view(rules, seat), event.seen_by(seat));
            }
        }
    }
}
