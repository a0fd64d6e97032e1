//! One iteration: down the tree, a short rollout, and the value estimate.

use super::Tuning;
use super::inference::Manners;
use super::minds::Minds;
use super::tells::Manner;
use super::tree::{Tree, Visit};
use crate::bots::greedy::{Greedy, choose_greedily};
use crate::bots::network::general::merit;
use crate::bots::{Never, random};
use crate::cards::{Choice, Face, SEAT_SLOTS, Scope, Seats};
use crate::engine::{Chance, Event, Host, Legal, Phase, Pick, State, View};
use crate::random::{Stream, mix};
use crate::rules::Rules;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering};

/// What stays the same through a search.
pub(super) struct Guide<'a> {
    pub rules: &'a Rules,
    pub tuning: &'a Tuning,
    pub model: &'a Greedy,
    pub never: Never,
    pub me: usize,
}

/// How the other seats play in one imagined game.
#[derive(Clone, Copy)]
struct Opponents {
    manners: Manners,
    /// Those that do not play by the network search the tree, for as long as the game is in it.
    are_searching: bool,
}

/// What the actions of one round of the race share, beside the hidden cards.
#[derive(Clone)]
pub(super) struct Fate {
    luck: u64,
    stream: Stream,
    opponents: Opponents,
}

impl Fate {
    #[inline(always)]
    pub fn new(guide: &Guide, manners: Manners, luck: u64) -> Self {
        let mut stream = Stream::new(luck);
        let are_searching = stream.chance(guide.tuning.adversary);
        Self { luck, stream, opponents: Opponents { manners, are_searching } }
    }
}

/// Each seat draws from a sequence of its own, so that one extra draw by the searcher
/// leaves the luck of the others as it was.
pub(super) struct SeatLuck {
    seed: u64,
    draws: [u32; SEAT_SLOTS],
}

impl Chance for SeatLuck {
    #[inline(always)]
    fn pick(&mut self, purpose: Pick, pile: &[Face]) -> usize {
        let (Pick::Draw(seat) | Pick::Pooled(seat)) = purpose else {
            unreachable!("a search starts after the deal")
        };
        let draws = &mut self.draws[seat % SEAT_SLOTS];
        *draws += 1;
        (((mix(self.seed ^ (u64::from(*draws) << 4 | seat as u64)) >> 32) * pile.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn calls_can_be_missed(&self) -> bool {
        false
    }

    #[inline(always)]
    fn is_caught(&mut self, _: usize, _: Seats, _: u32) -> bool {
        false
    }
}

/// `FULL` stands for its scope.
pub(super) struct Walk<'a, const FULL: bool> {
    guide: &'a Guide<'a>,
    tree: &'a mut Tree,
    minds: &'a mut Minds,
    cancel: &'a AtomicBool,
    luck: SeatLuck,
    stream: Stream,
    opponents: Opponents,
    root_action: Option<Choice>,
    /// A hash of all that the searcher has observed since the root, forced moves included.
    history: u64,
    in_tree: bool,
    /// Own turns to play before the last estimate.
    rollout_left: u32,
    estimates_left: u32,
    /// The sum of the estimates so far.
    estimated: f32,
}

impl<'a, const FULL: bool> Walk<'a, FULL> {
    #[inline(always)]
    pub fn new(
        guide: &'a Guide,
        tree: &'a mut Tree,
        minds: &'a mut Minds,
        root_action: Choice,
        Fate { luck, stream, opponents }: Fate,
        cancel: &'a AtomicBool,
    ) -> Self {
        let Tuning { rollout, blend, .. } = *guide.tuning;
        let is_mirrored = opponents.manners.iter().fold(false, |any, &it| any | (it == Manner::Network));
        minds.begin_imagining(guide.rules, Self::SCOPE, guide.me, is_mirrored);
        Self {
            guide,
            tree,
            minds,
            cancel,
            luck: SeatLuck { seed: luck, draws: [0; SEAT_SLOTS] },
            stream,
            opponents,
            root_action: Some(root_action),
            history: 0,
            in_tree: true,
            rollout_left: (rollout as u32).max(blend as u32 - 1),
            estimates_left: blend as u32,
            estimated: 0.0,
        }
    }

    /// Returns the chance that the searcher's side wins the round from here.
    #[inline(always)]
    pub fn run(mut self, game: &mut State) -> f32 {
        let Guide { rules, tuning, me, .. } = *self.guide;
        game.resume_round(rules, &mut self);
        // The result stands for each estimate that the end of the round has cut off.
        let result = game.outcome(rules).map_or(0.0, |_| merit(game, rules, me));
        let value = (self.estimated + result * self.estimates_left as f32) / tuning.blend as f32;
        self.tree.back_up(value);
        value
    }

    #[inline(always)]
    fn view<'s>(&self, state: &'s State, seat: usize) -> View<'s>
    where
        'a: 's,
    {
        state.view(self.guide.rules, seat).within(Self::SCOPE)
    }
}

crate::cpu::for_each_cpu! {
    /// Out of line, since the engine asks in many places.
    fn own_move<const FULL: bool>(walk: &mut Walk<FULL>, state: &State, legal: Legal) -> Option<Choice> {
        let Guide { rules, tuning, never, me, .. } = *walk.guide;
        let view = walk.view(state, me);
        let legal = never.filter(rules, &state.public, legal).within(view.scope);
        let (mind, memory) = (&mut walk.minds.mind, walk.minds.imagined.of(me));
        let considered = mind.considered(&view, memory, legal);
        let visit = if walk.in_tree { walk.tree.visit(walk.history) } else { Visit::First };
        if let Visit::Expanded(value) = visit {
            return Some(walk.tree.select(walk.history, considered, value, 1.0, tuning.exploration as f32));
        }
        walk.in_tree = false;
        if let Visit::Second = visit {
            let opinion = mind.rate(&view, memory, legal);
            let value = opinion.value();
            walk.tree.expand(walk.history, value, opinion.probabilities());
            return Some(walk.tree.select(walk.history, considered, value, 1.0, tuning.exploration as f32));
        }
        // Estimates err differently in the middle of a turn, which would favor some actions over others.
        if !matches!(legal.phase, Phase::Free | Phase::Attacked) {
            return Some(mind.favorite(&view, memory, legal));
        }
        let (value, choice) = if walk.rollout_left == 0 || walk.cancel.load(Ordering::Relaxed) {
            (mind.value(&view, memory, legal), None)
        } else {
            walk.rollout_left -= 1;
            if walk.rollout_left + 1 >= walk.estimates_left {
                return Some(mind.favorite(&view, memory, legal));
            }
            let (favorite, value) = mind.favorite_and_value(&view, memory, legal);
            (value, Some(favorite))
        };
        walk.estimated += value;
        walk.estimates_left -= 1;
        choice
    }
}

impl<const FULL: bool> Host for Walk<'_, FULL> {
    const SCOPE: Scope = if FULL { Scope::Full } else { Scope::Basic };

    type Chance = SeatLuck;

    #[inline(always)]
    fn chance(&mut self) -> &mut SeatLuck {
        &mut self.luck
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decide(&mut self, state: &State, seat: usize, legal: Legal) -> Option<Choice> {
        let Guide { rules, tuning, me, model, .. } = *self.guide;
        if seat == me {
            let action = match self.root_action.take() {
                Some(action) => action,
                None => own_move(self, state, legal)?,
            };
            self.history = mix(self.history ^ u64::from(action.index()));
            return Some(action);
        }
        let is_partner = rules.team_seats(me).has(seat);
        Some(match self.opponents.manners[seat % SEAT_SLOTS] {
            Manner::Network => self.minds.mirrored_move(&state.view(rules, seat), legal),
            _ if self.opponents.are_searching && self.in_tree && self.tree.has_room() && !is_partner => {
                let (history, fair_share) = (self.history ^ (seat as u64 + 1) << 8, 1.0 / rules.sides as f32);
                self.tree.select(history, legal.choices, fair_share, -1.0, tuning.exploration as f32)
            }
            Manner::Random if !is_partner => random::random(legal, &mut self.stream),
            _ => choose_greedily(model, &self.view(state, seat), legal, &mut self.stream),
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn event(&mut self, state: &State, event: Event) {
        self.minds.imagined.observe(self.guide.rules, state, event);
        if self.in_tree {
            self.history = FxBuildHasher.hash_one((self.history, event.seen_by(self.guide.me)));
        }
    }
}
