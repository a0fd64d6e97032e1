//! Runs one game: asks the bots, and tells the observers.

use super::Player;
use super::forfeit::Faults;
use crate::bots::{Brain, Context, Never, Policy, Strategy};
use crate::cards::{Card, mask};
use crate::engine::{Actions, Chance, Dealer, Event, Host, Outcome, State};
use crate::error::{Error, Result};
use crate::input::quoted;
use crate::notation::Recorder;
use crate::random::Stream;
use crate::rules::{MAX_HAND_SIZE, MAX_SEATS, Rules, SEAT_SLOTS};
use crate::stats::{Counters, GameStats, Watch};
use std::sync::atomic::AtomicBool;
use std::time::Instant;

/// What a seat needs in every turn, kept together.
pub(super) struct Seat<'p> {
    pub stream: Stream,
    pub policy: &'p Policy,
    pub never: Never,
}

/// What only some runs need: boxed bots, records and clocks.
pub(super) struct Extras<'p> {
    /// By seat.
    pub players: Vec<&'p Player>,
    pub instances: Vec<Option<Box<dyn Strategy>>>,
    /// The seats that want events, as a mask.
    pub listeners: u16,
    pub recorder: Option<Recorder>,
    /// By seat: decisions and nanoseconds.
    pub clocks: Option<[[u64; 2]; MAX_SEATS]>,
    pub cancel: &'p AtomicBool,
    pub failure: Option<Error>,
    pub faults: Faults,
}

impl Extras<'_> {
    /// Calls on the boxed bot in `seat`, if there is one, and puts its name on an error.
    /// A seat that has forfeited has none, and its policy plays on.
    fn call<T>(
        &mut self,
        rules: &Rules,
        seat: usize,
        stream: &mut Stream,
        call: impl FnOnce(&mut dyn Strategy, &mut Context) -> Result<T>,
    ) -> Option<Result<T>> {
        let player = self.players[seat];
        let Brain::Boxed { factory, .. } = &player.brain else { return None };
        if self.faults.has(seat) {
            return None;
        }
        if self.instances.len() <= player.instance {
            self.instances.resize_with(player.instance + 1, || None);
        }
        let strategy = self.instances[player.instance].get_or_insert_with(|| factory(rules));
        let result = call(strategy.as_mut(), &mut Context { stream, cancel: self.cancel });
        if result.as_ref().is_err_and(|error| self.faults.forfeits(seat, error)) {
            self.instances[player.instance] = None;
            return None;
        }
        Some(result.map_err(|error| error.at(format!("bot {} in seat {seat} failed", quoted(&player.label)))))
    }

    pub fn start_game(&mut self, rules: &Rules, seats: &mut [Seat]) -> Result<()> {
        self.listeners = 0;
        self.faults.clear();
        self.recorder.iter_mut().for_each(Recorder::clear);
        for (seat, Seat { stream, .. }) in seats.iter_mut().enumerate().take(rules.players) {
            let start = |bot: &mut dyn Strategy, context: &mut Context| {
                bot.start_game(rules, seat, context).map(|()| bot.wants_events())
            };
            self.listeners |=
                u16::from(self.call(rules, seat, stream, start).transpose()? == Some(true)) << seat;
        }
        Ok(())
    }

    pub fn end_game(&mut self, rules: &Rules, seats: &mut [Seat], outcome: Outcome) -> Result<()> {
        for (seat, Seat { stream, .. }) in seats.iter_mut().enumerate().take(rules.players) {
            self.call(rules, seat, stream, |bot, context| bot.end_game(outcome, context)).transpose()?;
        }
        Ok(())
    }

    #[inline(never)]
    fn decide(
        &mut self,
        rules: &Rules,
        state: &State,
        seat: usize,
        chair: &mut Seat,
        legal: Actions,
    ) -> Option<u8> {
        let view = state.view(rules, seat);
        let offered = chair.never.filter(rules, &state.public, legal);
        let started = self.clocks.is_some().then(Instant::now);
        let ask = |bot: &mut dyn Strategy, context: &mut Context| {
            if offered.len() == 1 {
                return Ok(offered.bits.trailing_zeros() as u8);
            }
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
            offered.bit_of(action).ok_or_else(illegal)
        };
        let action = match self.call(rules, seat, &mut chair.stream, ask) {
            Some(result) => result.map_err(|error| self.failure = Some(error)).ok()?,
            None => chair.policy.choose(&view, offered, &mut chair.stream),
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
    fn event(&mut self, rules: &Rules, state: &State, event: Event) {
        if let Some(recorder) = &mut self.recorder {
            recorder.event(state, event);
        }
        for seat in mask::bits(self.listeners.into()).map(usize::from) {
            if let Some(bot) = &mut self.instances[self.players[seat].instance] {
                bot.observe(&state.view(rules, seat), event.seen_by(seat));
            }
        }
    }
}

// What a table needs, from least to most.
/// Plain `random` bots that always call UNO.
pub(super) const RANDOM: u8 = 0;
/// Any bots without memory.
pub(super) const POLICIES: u8 = 1;
pub(super) const EXTRAS: u8 = 2;

/// `STATS` turns the watch on. What is off, or not needed, costs nothing.
pub(super) struct Referee<'a, 'p, const STATS: bool, const NEEDS: u8> {
    pub rules: &'a Rules,
    pub dealer: Dealer<'a>,
    pub seats: &'a mut [Seat<'p>; SEAT_SLOTS],
    pub watch: &'a mut Watch,
    pub counters: &'a mut Counters,
    pub extras: &'a mut Extras<'p>,
}

impl<const STATS: bool, const NEEDS: u8> Referee<'_, '_, STATS, NEEDS> {
    #[inline(always)]
    pub fn play(mut self, state: &mut State) -> Result<GameStats> {
        let rules = self.rules;
        if NEEDS == EXTRAS {
            self.extras.start_game(rules, self.seats)?;
        }
        if STATS {
            self.watch.start(rules);
        }
        state.start(rules, &mut self);
        let Some(outcome) = state.outcome() else {
            return Err(self
                .extras
                .failure
                .take()
                .unwrap_or_else(|| Error::new("the game stopped without an end")));
        };
        if NEEDS == EXTRAS {
            self.extras.end_game(rules, self.seats, outcome)?;
        }
        Ok(if STATS { self.watch.finish(rules, state, outcome) } else { GameStats::of_outcome(outcome) })
    }
}

impl<const STATS: bool, const NEEDS: u8> Chance for Referee<'_, '_, STATS, NEEDS> {
    #[inline(always)]
    fn pick(&mut self, seat: usize, pile: &[Card]) -> usize {
        self.dealer.pick(seat, pile)
    }

    #[inline(always)]
    fn pick_opening(&mut self, pile: &[Card], allowed: u64) -> usize {
        self.dealer.pick_opening(pile, allowed)
    }

    #[inline(always)]
    fn calls_can_be_missed(&self) -> bool {
        NEEDS != RANDOM && self.dealer.calls_can_be_missed()
    }

    #[inline(always)]
    fn is_caught(&mut self, seat: usize, present: u16, turn: u32) -> bool {
        self.dealer.is_caught(seat, present, turn)
    }
}

impl<const STATS: bool, const NEEDS: u8> Host for Referee<'_, '_, STATS, NEEDS> {
    type Chance = Self;

    #[inline(always)]
    fn chance(&mut self) -> &mut Self {
        self
    }

    #[inline(always)]
    fn decide(&mut self, state: &State, seat: usize, legal: Actions) -> Option<u8> {
        let chair = &mut self.seats[seat % SEAT_SLOTS];
        if NEEDS == EXTRAS {
            return self.extras.decide(self.rules, state, seat, chair, legal);
        }
        if NEEDS == RANDOM {
            return Some(Policy::Random.choose(&state.view(self.rules, seat), legal, &mut chair.stream));
        }
        let legal = chair.never.filter(self.rules, &state.public, legal);
        Some(chair.policy.choose(&state.view(self.rules, seat), legal, &mut chair.stream))
    }

    #[inline(always)]
    fn event(&mut self, state: &State, event: Event) {
        if STATS {
            self.watch.event(self.counters, self.rules, state, event);
        }
        if NEEDS == EXTRAS {
            self.extras.event(self.rules, state, event);
        }
    }

    #[inline(always)]
    fn dealt(&mut self, seat: usize, cards: &[Card; MAX_HAND_SIZE]) {
        if STATS {
            self.watch.dealt(seat, cards);
        }
    }

    #[inline(always)]
    fn acting(&mut self, state: &State, seat: usize, legal: Actions, action: u8) {
        if STATS {
            self.watch.acting(self.counters, self.rules, state, seat, legal, action);
        }
    }

    #[inline(always)]
    fn attack_began(&mut self, state: &State) {
        if STATS {
            self.watch.attack_began(state);
        }
    }

    #[inline(always)]
    fn attack_answered(&mut self, state: &State, growth: u32) {
        if STATS {
            self.watch.attack_answered(state, growth);
        }
    }

    #[inline(always)]
    fn attack_drew(&mut self, _: &State, cards: u32) {
        if STATS {
            self.watch.attack_drew(self.counters, cards);
        }
    }

    #[inline(always)]
    fn turn_passed(&mut self, state: &State) {
        if STATS {
            self.watch.turn_passed(state);
        }
    }
}

/// The game loop is compiled once for each use. Its parts are separate arguments so that the
/// compiler knows that they do not overlap, and can keep them in registers.
macro_rules! game_loop {
    ($name:ident, $stats:literal, $needs:ident) => {
        crate::cpu::for_each_cpu! {
            pub(super) fn $name<'p>(
                rules: &Rules,
                state: &mut State,
                dealer: Dealer,
                seats: &mut [Seat<'p>; SEAT_SLOTS],
                watch: &mut Watch,
                counters: &mut Counters,
                extras: &mut Extras<'p>,
            ) -> Result<GameStats> {
                Referee::<$stats, $needs> { rules, dealer, seats, watch, counters, extras }.play(state)
            }
        }
    };
}

game_loop!(play_random_unwatched, false, RANDOM);
game_loop!(play_random_watched, true, RANDOM);
game_loop!(play_unwatched, false, POLICIES);
game_loop!(play_watched, true, POLICIES);
game_loop!(play_in_full, true, EXTRAS);
