//! Keeps a bot the same within a study, where the choice of its network is left to the program.

use crate::bots::{BotSpec, GENERAL_NETWORK};
use crate::sim::Variant;

/// Where the rules would choose a specialist for only some of these variants, all get the general network,
/// so that a difference is the rules' doing.
pub(super) fn share_a_network(variants: &mut [Variant]) {
    if variants.iter().all(|variant| variant.baseline.is_none()) {
        return;
    }
    let chosen_by_rules: Vec<&mut BotSpec> =
        variants.iter_mut().flat_map(Variant::all_bots_mut).filter(|bot| bot.has_default_network).collect();
    if chosen_by_rules.iter().any(|bot| bot.network != chosen_by_rules[0].network) {
        chosen_by_rules.into_iter().for_each(|bot| bot.network = GENERAL_NETWORK.to_owned());
    }
}

/// A run goes on with the shipped networks and the deals that it began with, though this release would choose others.
pub(super) fn keep_as_begun(variants: &mut [Variant], stored: &[Variant]) {
    let stored = stored.iter().flat_map(Variant::all_bots);
    for (bot, earlier) in variants.iter_mut().flat_map(Variant::all_bots_mut).zip(stored) {
        bot.shares_deals = earlier.shares_deals;
        bot.keep_defaults_of(earlier);
    }
}
