//! Small learned networks: a policy that rates actions, and an estimate of the chance to win.

mod bot;
mod common;
mod early;
mod file;
pub(crate) mod general;

pub(crate) use bot::NetworkBot;
pub(crate) use common::CommonMemory;

use super::Never;
use super::memory::Memory;
use crate::cards::{Choice, Choices, Color};
use crate::engine::{Legal, Mechanic, View};
use crate::rules::{Options, Rules};
use general::{Description, Player, Setting};
use std::sync::Arc;

/// What a network file holds.
#[derive(Clone)]
pub(crate) enum Network {
    Early(Arc<early::Weights>),
    General(Arc<general::Stored>),
}

#[derive(Default)]
pub(crate) struct Opinion {
    /// The actions that were rated, in the order of the deck.
    pub logits: Vec<(Choice, f32)>,
    value_logit: f32,
}

impl Opinion {
    /// The deciding seat's chance to win.
    #[inline(always)]
    pub fn value(&self) -> f32 {
        logistic(self.value_logit)
    }

    #[inline(always)]
    pub fn favorite(&self) -> Choice {
        favorite(self.logits.iter().copied())
    }

    pub fn probabilities(&self) -> impl Iterator<Item = (Choice, f32)> {
        let mut chances = [0.0; Choice::COUNT];
        chances.iter_mut().zip(&self.logits).for_each(|(chance, rated)| *chance = rated.1);
        softmax(&mut chances[..self.logits.len()]);
        self.logits.iter().map(|rated| rated.0).zip(chances)
    }
}

/// What to ask of a network.
#[derive(Clone, Copy)]
struct Wanted {
    actions: Choices,
    /// The logits may be a little off, as long as the favorite stays the same.
    only_favorite: bool,
    value: bool,
}

/// A network at work for one bot.
pub(crate) struct Mind {
    kind: MindKind,
    opinion: Opinion,
}

enum MindKind {
    Early(Arc<early::Weights>),
    General(Box<GeneralMind>),
}

struct GeneralMind {
    draws_by_choice: bool,
    player: Player,
    /// What it is fitted to: the options and the number of seats.
    game: (Options, usize),
    description: Description,
}

impl Mind {
    pub fn new(network: &Network, never: Never, rules: &Rules) -> Self {
        let kind = match network {
            Network::Early(weights) => MindKind::Early(weights.clone()),
            Network::General(weights) => {
                let draws_by_choice = !never.has(Mechanic::DrawByChoice);
                MindKind::General(Box::new(GeneralMind {
                    draws_by_choice,
                    player: Player::new(weights.clone(), Setting::new(rules, draws_by_choice)),
                    game: (rules.options.clone(), rules.players),
                    description: Description::new(),
                }))
            }
        };
        Self { kind, opinion: Opinion::default() }
    }

    pub fn is_general(&self) -> bool {
        matches!(self.kind, MindKind::General(_))
    }

    /// One bot may serve the tables of several variants.
    pub fn fit_to(&mut self, rules: &Rules) {
        if let MindKind::General(mind) = &mut self.kind
            && (mind.game.1 != rules.players || mind.game.0 != rules.options)
        {
            mind.player = Player::new(mind.player.stored.clone(), Setting::new(rules, mind.draws_by_choice));
            mind.game = (rules.options.clone(), rules.players);
        }
    }

    /// The legal choices that it would ever make.
    #[inline(always)]
    pub fn considered(&self, view: &View, memory: &Memory, legal: Legal) -> Choices {
        if self.is_general() { general::considered(view, memory, legal) } else { legal.choices }
    }

    /// Rates the position and each action that it considers.
    pub fn rate(&mut self, view: &View, memory: &Memory, legal: Legal) -> &Opinion {
        self.think(
            view,
            memory,
            legal,
            Wanted { actions: self.considered(view, memory, legal), only_favorite: false, value: true },
        )
    }

    #[inline(always)]
    pub fn favorite(&mut self, view: &View, memory: &Memory, legal: Legal) -> Choice {
        let actions = self.considered(view, memory, legal);
        self.think(view, memory, legal, Wanted { actions, only_favorite: true, value: false }).favorite()
    }

    pub fn favorite_and_value(&mut self, view: &View, memory: &Memory, legal: Legal) -> (Choice, f32) {
        let actions = self.considered(view, memory, legal);
        let opinion = self.think(view, memory, legal, Wanted { actions, only_favorite: true, value: true });
        (opinion.favorite(), opinion.value())
    }

    pub fn value(&mut self, view: &View, memory: &Memory, legal: Legal) -> f32 {
        self.think(view, memory, legal, Wanted { actions: Choices::NONE, only_favorite: false, value: true })
            .value()
    }

    #[inline(always)]
    fn think(&mut self, view: &View, memory: &Memory, legal: Legal, wanted: Wanted) -> &Opinion {
        self.opinion.logits.clear();
        match &mut self.kind {
            MindKind::Early(weights) => early::think(weights, view, memory, legal, wanted, &mut self.opinion),
            MindKind::General(mind) => {
                mind.description.fill(&mind.player.setting, view, memory, legal, wanted.actions);
                general::rate(&mind.player, &mind.description, wanted, &mut self.opinion);
            }
        }
        &self.opinion
    }
}

/// The first choice with the highest logit.
#[inline(always)]
pub(crate) fn favorite(mut rated: impl Iterator<Item = (Choice, f32)>) -> Choice {
    let first = rated.next().unwrap_or((Choice::PASS, 0.0));
    rated.fold(first, |best, next| std::hint::select_unpredictable(next.1 > best.1, next, best)).0
}

/// The colors from the highest key down, without a branch. A key's two lowest bits must be its color.
#[inline(always)]
fn colors_by(key: impl Fn(Color) -> u32) -> [Color; 4] {
    let order = |a: u32, b: u32| (a.max(b), a.min(b));
    let ((a, b), (c, d)) =
        (order(key(Color::Red), key(Color::Yellow)), order(key(Color::Green), key(Color::Blue)));
    let ((first, c), (b, fourth)) = (order(a, c), order(b, d));
    let (second, third) = order(b, c);
    [first, second, third, fourth].map(|key| Color::from_index(key as u8))
}

/// From `libm`, whose results are the same on every platform.
#[inline(always)]
pub(crate) fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logit))
}

/// Turns logits into probabilities.
#[inline(always)]
pub(crate) fn softmax(logits: &mut [f32]) {
    let top = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    logits.iter_mut().for_each(|logit| *logit = libm::expf(*logit - top));
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|weight| *weight /= total);
}
