//! Networks of format 2, which read cards by what they do and take the rules as input.
//!
//! The features and the layers are the format: any change to them needs a new one.

mod action;
mod activations;
mod colors;
mod features;
mod lanes;
mod layers;
mod model;
mod position;
mod quantized;
mod setting;

pub(crate) use activations::{Activations, Fitted, Rated};
pub(super) use lanes::WideSteps;
pub(crate) use layers::{Head, Heads, LEAK, Sum, WIDE, Weights, add_head, add_scaled};
pub(super) use model::{Model, evaluate};
pub(super) use quantized::Quantized;
pub(crate) use setting::Setting;

use crate::bots::Evidence;
use crate::cards::{Choice, Choices};
use crate::engine::{Legal, Phase, State, View};
use crate::rules::Rules;

/// The turns of a round after which the network no longer holds back a card that it could play.
const PATIENCE: u32 = 300;

/// The choices that the network considers. It leaves out those by which a table of networks could stall for ever.
#[inline(always)]
pub(super) fn considered(view: &View, evidence: &Evidence, legal: Legal) -> Choices {
    let has_no_card_to_draw = view.draw_pile_size() + view.play_pile().len() + view.set_aside_size() == 0;
    let stalling = match legal.phase {
        Phase::Free if has_no_card_to_draw || evidence.turns > PATIENCE => Choices::of(Choice::DRAW),
        Phase::Drawn if evidence.turns > PATIENCE => Choices::of(Choice::PASS),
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
