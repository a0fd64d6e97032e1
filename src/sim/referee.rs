//! Runs one game: asks the bots, and tells the observers.

use super::extras::Extras;
use super::worker_state::{GameChance, Seat};
use crate::bots::{Never, choose_at_random};
use crate::cards::{Choice, Choices, Face, SEAT_SLOTS, Scope, Seats};
use crate::engine::{Attention, Chance, Event, Host, Legal, Phase, Pick, State, View};
use crate::error::{Error, Result};
use crate::random::Stream;
use crate::rules::Rules;
use crate::stats::{Counters, GameStats, Watch};
use std::mem::ManuallyDrop;
use std::ops::DerefMut;

impl Seat<'_> {
    #[inline(always)]
    pub fn offered(&mut self, view: &View, legal: Legal) -> Legal {
        let player = self.habits.player;
        offered(player.never, player.attention.notice_jump as f32, &mut self.stream, view, legal)
    }
}

/// What is left for a bot to choose from, after `never=` and a chance to jump in that it overlooks.
#[inline(always)]
pub(crate) fn offered(
    never: Never,
    notice_jump: f32,
    stream: &mut Stream,
    view: &View,
    legal: Legal,
) -> Legal {
    if legal.phase == Phase::JumpIn && notice_jump < 1.0 && !stream.chance(notice_jump.into()) {
        return Legal { choices: Choices::of(Choice::PASS), ..legal };
    }
    never.filter(view.rules, view.table, legal).within(view.scope)
}

// What a table needs, from least to most.
/// Plain `random` bots that miss nothing.
pub(super) const RANDOM: u8 = 0;
/// Any bots without memory.
pub(super) const POLICIES: u8 = 1;
pub(super) const EXTRAS: u8 = 2;

/// `STATS` turns the watch on, and `FULL` stands for the scope. What is off, or not needed, costs nothing.
pub(super) struct Referee<'a, 'p, const STATS: bool, const NEEDS: u8, const FULL: bool> {
    pub rules: &'a Rules,
    pub chance: &'a mut GameChance,
    pub seats: &'a mut [Seat<'p>; SEAT_SLOTS],
    pub watch: &'a mut Watch,
    pub counters: &'a mut Counters,
    pub extras: &'a mut Extras<'p>,
}

impl<const STATS: bool, const NEEDS: u8, const FULL: bool> Referee<'_, '_, STATS, NEEDS, FULL> {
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
        let Some(outcome) = state.outcome(rules) else {
            return Err(self
                .extras
                .failure
                .take()
                .unwrap_or_else(|| Error::new("the game stopped without an end")));
        };
        if NEEDS == EXTRAS {
            self.extras.end_game(rules, self.seats, outcome)?;
        }
        Ok(if STATS {
            self.watch.finish(rules, Self::SCOPE, state, outcome)
        } else {
            GameStats::of_outcome(state, outcome)
        })
    }
}

impl<const STATS: bool, const NEEDS: u8, const FULL: bool> Chance for Referee<'_, '_, STATS, NEEDS, FULL> {
    #[inline(always)]
    fn pick(&mut self, purpose: Pick, pile: &[Face]) -> usize {
        self.chance.dealer.pick(purpose, pile)
    }

    #[inline(always)]
    fn begin_round(&mut self, round: u32) {
        self.chance.dealer.begin_round(round)
    }

    #[inline(always)]
    fn calls_can_be_missed(&self) -> bool {
        NEEDS != RANDOM && self.chance.can_forget
    }

    #[inline(always)]
    fn is_caught(&mut self, seat: usize, present: Seats, _turn: u32) -> bool {
        let by_seat = self.seats.each_ref().map(|seat| seat.habits.player.attention);
        Attention::is_caught(&by_seat, &mut self.chance.lapses, seat, present)
    }
}

impl<const STATS: bool, const NEEDS: u8, const FULL: bool> Host for Referee<'_, '_, STATS, NEEDS, FULL> {
    const SCOPE: Scope = if FULL { Scope::Full } else { Scope::Basic };

    type Chance = Self;

    #[inline(always)]
    fn chance(&mut self) -> &mut Self {
        self
    }

    #[inline(always)]
    fn lend(&mut self) -> impl DerefMut<Target = impl Host> {
        let Self { rules, chance, seats, watch, counters, extras } = self;
        ManuallyDrop::new(Referee::<STATS, NEEDS, FULL> { rules, chance, seats, watch, counters, extras })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decide(&mut self, state: &State, seat: usize, legal: Legal) -> Option<Choice> {
        let chair = &mut self.seats[seat % SEAT_SLOTS];
        if NEEDS == EXTRAS {
            return self.extras.decide(self.rules, state, seat, chair, legal);
        }
        if NEEDS == RANDOM {
            return Some(choose_at_random(legal, &mut chair.stream));
        }
        let view = || state.view(self.rules, seat).within(Self::SCOPE);
        // A copy of `greedy` for every rare question would crowd the registers of the common ones.
        let is_rare = matches!(legal.phase, Phase::JumpIn | Phase::LateColor | Phase::Aim | Phase::Swap);
        if let Some(greedy) = chair.habits.plain_greedy.filter(|_| !is_rare) {
            return Some(greedy.choose(&view(), legal, &mut chair.stream));
        }
        let legal = chair.offered(&view(), legal);
        Some(chair.habits.player.policy().choose(&view(), legal, &mut chair.stream))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn event(&mut self, state: &State, event: Event) {
        if STATS {
            self.watch.event(self.counters, self.rules, Self::SCOPE, state, event);
        }
        if NEEDS == EXTRAS {
            self.extras.event(self.rules, state, event);
        }
    }

    #[inline(always)]
    fn dealt(&mut self, state: &State) {
        if STATS {
            self.watch.dealt(self.counters, self.rules, Self::SCOPE, state);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn acting(&mut self, state: &State, seat: usize, legal: Legal, choice: Choice) {
        if STATS {
            self.watch.acting(
                self.counters,
                &state.view(self.rules, seat).within(Self::SCOPE),
                legal,
                choice,
            );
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
    fn effect_drew(&mut self, state: &State, cards: u32) {
        if STATS {
            self.watch.effect_drew(self.counters, &state.public, cards);
        }
    }

    #[inline(always)]
    fn turn_passed(&mut self, state: &State) {
        if STATS {
            self.watch.turn_passed(&state.public);
        }
    }
}
