//! Networks of formats 2 and 3, which read cards by what they do and take the rules as input.
//!
//! The features and the layers are the format: any change to them needs a new one. Format 3 only adds to format 2,
//! whose files load with zeros for the rest.

mod action;
mod activations;
mod colors;
mod deck;
mod description;
mod features;
mod further;
mod goal;
mod lanes;
mod layers;
mod model;
mod position;
mod quantized;
mod setting;

pub(crate) use activations::{Activations, Fitted, Rated};
pub(super) use description::Situation;
pub(crate) use goal::Goal;
pub(super) use lanes::WideSteps;
pub(crate) use layers::{Head, Heads, LEAK, Sum, WIDE, Weights, add_heads, add_scaled};
pub(super) use model::{Model, evaluate};
pub(super) use quantized::Quantized;
pub(crate) use setting::{Rival, Setting};

use crate::bots::Evidence;
use crate::cards::{Choice, Choices};
use crate::engine::{Legal, Phase, View};

/// The turns of a round after which the network no longer holds back a card that it could play.
pub(super) const PATIENCE: u32 = 300;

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
