//! Runs one game: asks the bots, and tells the observers.

use super::extras::Extras;
use super::worker_state::Seat;
use crate::bots::choose_at_random;
use crate::cards::{Choice, SEAT_SLOTS, Scope};
use crate::engine::{Dealer, Event, Host, Legal, Listener, Luck, Phase, State};
use crate::error::{Error, Result};
use crate::rules::Rules;
use crate::stats::{Counters, GameStats, Observer};
use std::mem::ManuallyDrop;
use std::ops::DerefMut;

// What a table needs, from least to most.
/// Plain `random` bots that miss nothing.
pub(super) const RANDOM: u8 = 0;
/// Any bots without memory.
pub(super) const POLICIES: u8 = 1;
pub(super) const EXTRAS: u8 = 2;

// What its rules need, from least to most: either scope, and then scripts too.
pub(super) const BASIC: u8 = 0;
pub(super) const FULL: u8 = 1;
pub(super) const SCRIPTED: u8 = 2;

/// `STATS` turns the observer on. What is off, or not needed, costs nothing.
pub(super) struct Referee<'a, 'p, const STATS: bool, const NEEDS: u8, const RULES: u8> {
    pub rules: &'a Rules,
    pub chance: &'a mut Dealer,
    pub seats: &'a mut [Seat<'p>; SEAT_SLOTS],
    pub observer: &'a mut Observer,
    pub counters: &'a mut Counters,
    pub extras: &'a mut Extras<'p>,
}

impl<const STATS: bool, const NEEDS: u8, const RULES: u8> Referee<'_, '_, STATS, NEEDS, RULES> {
    #[inline(always)]
    pub fn play(mut self, state: &mut State) -> Result<GameStats> {
        let rules = self.rules;
        if NEEDS == EXTRAS {
            self.extras.arena.start_game(self.extras.matchup)?;
        }
        if STATS {
            self.observer.start(rules);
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
            self.extras.arena.end_game(self.extras.matchup, outcome)?;
        }
        Ok(if STATS {
            self.observer.finish(rules, Self::SCOPE, state, outcome)
        } else {
            GameStats::of_outcome(state, outcome)
        })
    }
}

impl<const STATS: bool, const NEEDS: u8, const RULES: u8> Host for Referee<'_, '_, STATS, NEEDS, RULES> {
    const SCOPE: Scope = if RULES == BASIC { Scope::Basic } else { Scope::Full };
    const HAS_SCRIPTS: bool = RULES == SCRIPTED;
    const IS_ATTENTIVE: bool = NEEDS == RANDOM;

    type Chance = Dealer;

    #[inline(always)]
    fn chance(&mut self) -> &mut Dealer {
        self.chance
    }

    #[inline(always)]
    fn lend(&mut self) -> impl DerefMut<Target = impl Host> {
        let Self { rules, chance, seats, observer, counters, extras } = self;
        ManuallyDrop::new(Referee::<STATS, NEEDS, RULES> { rules, chance, seats, observer, counters, extras })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decide(&mut self, state: &State, seat: usize, legal: Legal) -> Option<Choice> {
        if NEEDS == EXTRAS {
            return self.extras.decide(state, seat, legal);
        }
        let chair = &mut self.seats[seat % SEAT_SLOTS];
        if NEEDS == RANDOM {
            return Some(choose_at_random(legal, &mut chair.stream));
        }
        let view = || state.view(self.rules, seat).within(Self::SCOPE);
        // A copy of `greedy` for every rare question would crowd the registers of the common ones.
        let is_rare = matches!(legal.phase, Phase::JumpIn | Phase::LateColor | Phase::Aim | Phase::Swap)
            || legal.phase.is_scripted();
        if let Some(greedy) = chair.habits.plain_greedy.filter(|_| !is_rare) {
            return Some(match Self::HAS_SCRIPTS {
                true => greedy.choose_under_any_rules(&view(), legal, &mut chair.stream),
                false => greedy.choose(&view(), legal, &mut chair.stream),
            });
        }
        // It is not rare, but without this hint `greedy` loses a register in its loop.
        std::hint::cold_path();
        let legal = chair.habits.agent.offered(&view(), legal, &mut chair.stream);
        let mistake = chair.habits.agent.mistake(legal, &mut chair.stream);
        Some(if let Some(choice) = mistake {
            choice
        } else {
            chair.habits.policy().choose(&view(), legal, &mut chair.stream)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn event(&mut self, state: &State, event: Event) {
        if STATS {
            self.observer.event(self.counters, self.rules, Self::SCOPE, state, event);
            if Self::HAS_SCRIPTS {
                self.observer.scripted_event(self.counters, state, event);
            }
        }
        if NEEDS == EXTRAS {
            self.extras.event(state, event);
        }
    }

    #[inline(always)]
    fn dealt(&mut self, state: &State) {
        if STATS {
            self.observer.dealt(self.counters, self.rules, Self::SCOPE, state);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn acting(&mut self, state: &State, seat: usize, legal: Legal, choice: Choice) {
        if STATS {
            self.observer.acting(
                self.counters,
                &state.view(self.rules, seat).within(Self::SCOPE),
                legal,
                choice,
            );
        }
    }

    #[inline(always)]
    fn luck(&mut self, luck: Luck) {
        if NEEDS == EXTRAS {
            self.extras.recorder.iter_mut().for_each(|recorder| recorder.luck(luck));
        }
    }

    #[inline(always)]
    fn attack_began(&mut self, state: &State) {
        if STATS {
            self.observer.attack_began(state);
        }
    }

    #[inline(always)]
    fn attack_answered(&mut self, state: &State, growth: u32) {
        if STATS {
            self.observer.attack_answered(state, growth);
        }
    }

    #[inline(always)]
    fn attack_drew(&mut self, state: &State, seat: usize, cards: u32) {
        if STATS {
            self.observer.attack_drew(self.counters, &state.public, seat, cards);
        }
    }

    #[inline(always)]
    fn roulette_drew(&mut self, state: &State, seat: usize, cards: u32) {
        if STATS {
            self.observer.roulette_drew(self.counters, &state.public, seat, cards);
        }
    }

    #[inline(always)]
    fn effect_drew(&mut self, state: &State, seat: usize, cards: u32) {
        if STATS {
            self.observer.effect_drew(self.counters, &state.public, seat, cards);
        }
    }

    #[inline(always)]
    fn turn_passed(&mut self, state: &State) {
        if STATS {
            self.observer.turn_passed(&state.public);
        }
    }
}
