//! Keeps a bot the same from a baseline to its variants, so that a difference is the rules' doing.

use crate::bots::{BotSpec, GENERAL_NETWORK};
use crate::sim::Variant;

/// Where the rules would choose a specialist for only some of these variants, all get the general network.
pub(super) fn share_a_network(variants: &mut [Variant]) {
    if variants.iter().all(|variant| variant.baseline.is_none()) {
        return;
    }
    let bots = variants.iter_mut().flat_map(|it| it.bots.iter_mut().chain(it.skill.iter_mut().flatten()));
    let chosen_by_rules: Vec<&mut BotSpec> = bots.filter(|bot| bot.has_default_network).collect();
    if chosen_by_rules.iter().any(|bot| bot.network != chosen_by_rules[0].network) {
        chosen_by_rules.into_iter().for_each(|bot| bot.network = GENERAL_NETWORK.to_owned());
    }
}
