//! Retires the stored searches that this version would play differently.

use crate::bots::BotSpec;
use crate::bots::registry::BotKind;
use crate::store::local::restore_folders;
use serde_json::Value as Json;
use std::path::Path;

const NO_INFERENCE: &str = "it searched without inference (`infer=0`), which this version no longer does";
const FIRST_NETWORK: &str =
    "it searched with a network of format 1, in a way that this version no longer has";
const JUMP_IN: &str = "its search took a jump-in for a free choice, which this version no longer does";
/// Only the file tells its format, so this mark stays until that is found.
const UNREAD_NETWORK: &str = "it may have searched with a network of format 1, whose file is not as it was";

/// Marks a search that can no longer be played.
pub(super) fn migrate(bot: &mut Json, jumps_in: bool) {
    if bot["params"]["infer"].as_f64() != Some(1.0) {
        bot["retired"] = NO_INFERENCE.into();
        return;
    }
    if let Some(params) = bot["params"].as_object_mut() {
        params.retain(|name, _| !BotKind::Mcts.removed_params().contains(&name.as_str()));
    }
    if jumps_in {
        bot["retired"] = JUMP_IN.into();
    } else if !bot["files"].is_null() {
        bot["retired"] = UNREAD_NETWORK.into();
    } else if bot["network"] != "general" && bot["network"] != "classic-duel-2" {
        bot["retired"] = FIRST_NETWORK.into();
    }
}

/// Looks into the network files of the searches in a manifest at `path`.
pub(in crate::store) fn settle_searches(bots: Vec<&mut BotSpec>, path: &Path) {
    for bot in bots.into_iter().filter(|bot| bot.retired.as_deref() == Some(UNREAD_NETWORK)) {
        let mut located = bot.clone();
        restore_folders([&mut located], path);
        if let Ok(is_early) = located.has_early_network() {
            bot.retired = is_early.then(|| FIRST_NETWORK.into());
        }
    }
}
