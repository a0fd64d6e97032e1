//! Networks of format 2, which read cards by what they do and take the rules as input.
//!
//! The features and the layers are the format: any change to them needs a new one.

mod action;
mod colors;
mod description;
mod features;
mod groups;
mod lanes;
mod layers;
mod player;
mod position;
mod setting;
mod stored;

pub(crate) use description::Description;
pub(crate) use layers::{Activity, Head, Heads, LEAK, NARROW, Sum, WIDE, Weights, add, add_head, add_scaled};
pub(super) use player::{ActionSums, Player, rate};
pub(crate) use setting::Setting;
pub(crate) use stored::Stored;

use crate::bots::info_state::InfoState;
use crate::cards::{Choice, Choices};
use crate::engine::{Legal, Phase, State, View};
use crate::rules::Rules;
use description::{ActionFeatures, DescribedAction, PositionFeatures};
use layers::sum_of;
use std::ops::Range;
use std::sync::Arc;

const RULE_FEATURES: usize = 193;
const POSITION_FEATURES: usize = 1574;
const FEATURES: usize = RULE_FEATURES + POSITION_FEATURES + 1826;
const TRAITS: usize = 10;

/// The turns of a round after which the network no longer holds back a card that it could play.
const PATIENCE: u32 = 300;

/// A network in training, with the rules worked into it.
#[derive(Clone)]
pub(crate) struct Fitted {
    weights: Arc<Weights>,
    pub setting: Setting,
    /// The wide layer's response to the rules.
    start: Sum,
    pub heads: Heads,
}

impl Fitted {
    pub fn new(weights: Arc<Weights>, setting: Setting) -> Self {
        let heads = Heads::for_traits(weights.heads(), setting.traits);
        Self { start: sum_of(weights.rows(), [0.0; WIDE], &setting.features), weights, setting, heads }
    }
}

pub(crate) struct RatedPosition {
    pub activity: Activity,
    pub features: PositionFeatures,
    /// The logit of the seat's return.
    pub logit: f32,
    /// Its place in `Activations::actions`.
    pub actions: Range<usize>,
}

pub(crate) struct RatedAction {
    pub activity: Activity,
    pub features: ActionFeatures,
    pub choice: Choice,
    pub logit: f32,
}

/// What the network made of some positions, with all that learning needs.
#[derive(Default)]
pub(crate) struct Activations {
    pub positions: Vec<RatedPosition>,
    pub actions: Vec<RatedAction>,
}

impl Activations {
    pub fn clear(&mut self) {
        self.positions.clear();
        self.actions.clear();
    }
}

crate::cpu::for_each_vector_width! {
    /// Adds the described position and actions to `activations`.
    pub(crate) fn forward(network: &Fitted, description: &Description, activations: &mut Activations) {
        let (rows, features, first) = (network.weights.rows(), description.position, activations.actions.len());
        let sum = sum_of(rows, network.start, &description.position);
        let actions = first..first + description.actions().len();
        let seen = activations.positions.push_mut(RatedPosition { activity: Activity::NONE, features, logit: 0.0, actions });
        seen.logit = seen.activity.run(&network.heads.value, &sum);
        for &DescribedAction { features, choice } in description.actions() {
            let action = activations.actions.push_mut(RatedAction { activity: Activity::NONE, features, choice, logit: 0.0 });
            action.logit = action.activity.run(&network.heads.policy, &sum_of(rows, sum, &action.features));
        }
    }
}

/// The choices that the network considers. It leaves out those by which a table of networks could stall for ever.
#[inline(always)]
pub(crate) fn considered(view: &View, info: &InfoState, legal: Legal) -> Choices {
    let has_no_card_to_draw = view.draw_pile_size() + view.play_pile().len() + view.set_aside_size() == 0;
    let stalling = match legal.phase {
        Phase::Free if has_no_card_to_draw || info.turns > PATIENCE => Choices::of(Choice::DRAW),
        Phase::Drawn if info.turns > PATIENCE => Choices::of(Choice::PASS),
        _ => Choices::NONE,
    };
    if legal.choices.has_several() { legal.choices & !stalling } else { legal.choices }
}

/// What the network plays for, from 0 to 1, once a round is over. Outside a match it is the win itself. In a match it
/// is mostly the points gained on the other teams, so that no win is bought with the risk of a huge hand.
pub(crate) fn round_return(state: &State, rules: &Rules, seat: usize) -> f32 {
    /// A lead worth this many average cards counts as the whole match.
    const DECISIVE_CARDS: f32 = 35.0;
    const WIN: f32 = 0.16;
    let Some(winner) = state.public.winner() else { return 0.0 };
    let has_won = f32::from(rules.team_seats(seat).has(winner));
    if !rules.options.is_match() {
        return has_won;
    }
    let lead = state.lead_gained(rules, seat) / (DECISIVE_CARDS * setting::mean_points(rules));
    (0.5 + WIN * (has_won - 1.0 / rules.sides as f32) + lead / 2.0).clamp(0.0, 1.0)
}
