//! What the network is told of the rules.

use super::deck::{Deck, EFFECTS, share};
use super::features::Features;
use super::further;
use super::layers::{RULE_FEATURES, Traits};
use crate::bots::network::groups::{Groups, Sink, roughly};
use crate::bots::trial::Summary;
use crate::cards::Faces;
use crate::rules::{
    AgainDeflects, Deflect, Draw, DrawStacking, EffectKind, Rules, Scoring, SkipDeflects, Trains, Wild4,
    Wild4Color,
};
use std::sync::Arc;

/// Who plays the other seats in a game of training. The value learns each apart, and in play it is that against the
/// network's own kind. The policy is never told.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rival {
    OwnKind,
    Random,
    Other,
}

/// The rules as the network reads them.
pub(crate) struct Setting {
    pub(super) deck: Deck,
    pub(super) summary: Option<Arc<Summary>>,
    pub features: Features<128>,
    /// The broad kinds of game that these rules belong to. Each adds a layer of its own to the heads.
    pub traits: Traits,
}

impl Setting {
    /// `draws_by_choice` is false for a bot that `never=` keeps from it.
    pub fn new(real_rules: &Rules, draws_by_choice: bool, rival: Rival) -> Self {
        let summary = Summary::of(real_rules);
        let (rules, tried) =
            summary.as_ref().map_or((real_rules, Faces::NONE), |it| (&it.stand_in, it.tried));
        let (options, deck) = (&rules.options, Deck::of(rules, tried));
        let must_play = options.must_play || !draws_by_choice;
        let mut features = Features::NONE;
        features.rewrite(|listing| {
            describe_rules(rules, must_play, listing);
            further::describe_rules(real_rules, summary.as_deref(), listing);
        });
        let traits = [
            true,
            rules.players == 2,
            options.sets || options.trains != Trains::Off,
            options.draw == Draw::UntilPlayable,
            options.draw_stacking != DrawStacking::Off || options.deflect != Deflect::Off,
            share(rules, deck.exchanging) > 1,
            options.has_hand_limit(),
            rules.has_teams(),
            options.is_match(),
            must_play,
            summary.as_deref().is_some_and(Summary::has_own_scripts),
            options.play_on,
        ];
        let of_rivals = [Rival::Random, Rival::Other].map(|kind| [false, rival == kind]);
        let traits = std::array::from_fn(|at| {
            traits.get(at).map_or_else(|| of_rivals[at - traits.len()], |&applies| [applies; 2])
        });
        Self { deck, summary, features, traits }
    }
}

fn describe_rules(rules: &Rules, must_play: bool, sink: &mut impl Sink) {
    let (options, mut groups) = (&rules.options, Groups::in_rows(0..RULE_FEATURES, sink));
    groups.one(0, 1);
    groups.one(rules.players as u32 - 2, 7);
    groups.one(rules.deck.len() as u32 / 45, 9);
    groups.one(roughly(options.hand_size.0).0, 15);
    groups.unless_zero(u32::from(options.draw == Draw::UntilPlayable) * (1 + options.max_draw.0), 6);
    groups.unless_zero(options.trains as u32, 2);
    groups.unless_zero(options.draw_stacking as u32, 3);
    groups.unless_zero(options.skip_stacking as u32, 2);
    groups.unless_zero(options.deflect as u32, 2);
    groups.unless_zero(options.jump_in as u32, 3);
    groups.unless_zero(options.hand_limit.0.div_ceil(5), 8);
    groups.unless_zero(options.teams.0, 4);
    for is_unlike_classic in [
        !options.play_drawn,
        options.must_play,
        must_play,
        options.must_play_drawn,
        options.sets,
        options.two_matches_draw2,
        options.skip_reversing,
        options.skip_deflects == SkipDeflects::OverNext,
        options.again_deflects == AgainDeflects::Passes,
        options.wild_cancels,
        options.wild4 == Wild4::Free,
        options.wild4 == Wild4::Challenge,
        options.wild4_color == Wild4Color::OnPickup,
        !options.finish_on_wild,
        !options.finish_on_wild4,
        !options.finish_on_action,
        !options.two_player_reverse_skips,
        !options.penalty_ends_turn,
        !options.table_changes.is_empty(),
        options.is_match(),
        options.is_match() && options.scoring == Scoring::Lowest,
        options.ranks().any(|(_, rank)| !rank.stacks && rank.effect.kind() == EffectKind::Draw),
    ] {
        groups.unless_zero(is_unlike_classic.into(), 1);
    }
    groups.one(share(rules, rules.ranks.wilds()), 7);
    EFFECTS[1..].iter().for_each(|&effect| groups.unless_zero(share(rules, rules.with_effect(effect)), 6));
}
