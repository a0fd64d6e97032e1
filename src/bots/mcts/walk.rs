//! One iteration: down the tree, a short rollout, and the value estimate.

use super::Tuning;
use super::tree::{Tree, Visit};
use crate::bots::greedy::Greedy;
use crate::bots::memory::Memory;
use crate::bots::network::{Network, Position, softmax};
use crate::bots::{Never, random};
use crate::cards::{Card, mask};
use crate::engine::{Actions, Chance, Event, Host, Phase, State};
use crate::random::{Stream, mix};
use crate::rules::{Rules, SEAT_SLOTS};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering};

/// What stays the same through a search.
pub(super) struct Guide<'a> {
    pub rules: &'a Rules,
    pub tuning: &'a Tuning,
    pub network: &'a Network,
    pub model: &'a Greedy,
    pub never: Never,
    pub me: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Opponents {
    Greedy,
    Random,
    Searching,
}

/// Each seat draws from a sequence of its own, so that one extra draw by the searcher
/// leaves the luck of the others as it was.
pub(super) struct SeatLuck {
    seed: u64,
    draws: [u32; SEAT_SLOTS],
}

impl Chance for SeatLuck {
    #[inline(always)]
    fn pick(&mut self, seat: usize, pile: &[Card]) -> usize {
        let draws = &mut self.draws[seat % SEAT_SLOTS];
        *draws += 1;
        (((mix(self.seed ^ (u64::from(*draws) << 4 | seat as u64)) >> 32) * pile.len() as u64) >> 32) as usize
    }

    fn pick_opening(&mut self, _: &[Card], _: u64) -> usize {
        unreachable!("a search starts after the deal")
    }

    #[inline(always)]
    fn calls_can_be_missed(&self) -> bool {
        false
    }

    #[inline(always)]
    fn is_caught(&mut self, _: usize, _: u16, _: u32) -> bool {
        false
    }
}

pub(super) struct Walk<'a> {
    guide: &'a Guide<'a>,
    tree: &'a mut Tree,
    memory: &'a mut Memory,
    cancel: &'a AtomicBool,
    luck: SeatLuck,
    whims: Stream,
    opponents: Opponents,
    root_action: Option<u8>,
    /// A hash of all that the searcher has observed since the root, forced moves included.
    history: u64,
    in_tree: bool,
    rollout_left: u32,
    estimate: f32,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    pub fn new(
        guide: &'a Guide,
        tree: &'a mut Tree,
        memory: &'a mut Memory,
        root_action: u8,
        luck: u64,
        cancel: &'a AtomicBool,
    ) -> Self {
        let mut whims = Stream::new(luck);
        let opponents = match (whims.chance(guide.tuning.adversary), whims.chance(guide.tuning.noise)) {
            (true, _) => Opponents::Searching,
            (_, true) => Opponents::Random,
            _ => Opponents::Greedy,
        };
        Self {
            guide,
            tree,
            memory,
            cancel,
            luck: SeatLuck { seed: luck, draws: [0; SEAT_SLOTS] },
            whims,
            opponents,
            root_action: Some(root_action),
            history: 0,
            in_tree: true,
            rollout_left: guide.tuning.rollout as u32,
            estimate: 0.0,
        }
    }

    /// Returns the searcher's chance to win from here.
    #[inline(always)]
    pub fn run(mut self, game: &mut State) -> f32 {
        game.resume(self.guide.rules, &mut self);
        let value =
            game.outcome().map_or(self.estimate, |outcome| f32::from(outcome.winner == Some(self.guide.me)));
        self.tree.back_up(value);
        value
    }
}

crate::cpu::for_each_cpu! {
    /// Out of line, since the engine asks in many places.
    fn own_move(walk: &mut Walk, state: &State, legal: Actions) -> Option<u8> {
        let Guide { rules, tuning, network, never, me, .. } = *walk.guide;
        let view = state.view(rules, me);
        let legal = never.filter(rules, &state.public, legal);
        let visit = if walk.in_tree { walk.tree.visit(walk.history) } else { Visit::First };
        if let Visit::Expanded(value) = visit {
            return Some(walk.tree.select(walk.history, legal.bits, value, 1.0, tuning.exploration as f32));
        }
        walk.in_tree = false;
        let position = Position::new(&view, walk.memory);
        let sum = network.perceive(&position, legal);
        if let Visit::Second = visit {
            let (mut priors, mut len) = ([0.0; 64], 0);
            network.rate(&position, &sum, legal, |_, logit| (priors[len], len) = (logit, len + 1));
            softmax(&mut priors[..len]);
            let value = network.value(&sum);
            walk.tree.expand(walk.history, value, mask::bits(legal.bits).zip(priors));
            return Some(walk.tree.select(walk.history, legal.bits, value, 1.0, tuning.exploration as f32));
        }
        // Estimates err differently in the middle of a turn, which would favor some actions over others.
        if matches!(legal.phase, Phase::Free | Phase::Attacked) {
            if walk.rollout_left == 0 || walk.cancel.load(Ordering::Relaxed) {
                walk.estimate = network.value(&sum);
                return None;
            }
            walk.rollout_left -= 1;
        }
        Some(network.favorite(&position, &sum, legal))
    }
}

impl Host for Walk<'_> {
    type Chance = SeatLuck;

    #[inline(always)]
    fn chance(&mut self) -> &mut SeatLuck {
        &mut self.luck
    }

    #[inline(always)]
    fn decide(&mut self, state: &State, seat: usize, legal: Actions) -> Option<u8> {
        if seat == self.guide.me {
            let action = match self.root_action.take() {
                Some(action) => action,
                None => own_move(self, state, legal)?,
            };
            self.history = mix(self.history ^ u64::from(action));
            return Some(action);
        }
        Some(match self.opponents {
            Opponents::Searching if self.in_tree && self.tree.has_room() => {
                let (exploration, fair_share) =
                    (self.guide.tuning.exploration as f32, 1.0 / self.guide.rules.players as f32);
                self.tree.select(
                    self.history ^ (seat as u64 + 1) << 8,
                    legal.bits,
                    fair_share,
                    -1.0,
                    exploration,
                )
            }
            Opponents::Random => random::random(legal, &mut self.whims),
            _ => self.guide.model.choose(&state.view(self.guide.rules, seat), legal, &mut self.whims),
        })
    }

    #[inline(always)]
    fn event(&mut self, state: &State, event: Event) {
        let event = event.seen_by(self.guide.me);
        self.memory.observe(&state.view(self.guide.rules, self.guide.me), event);
        self.history = FxBuildHasher.hash_one((self.history, event));
    }
}
