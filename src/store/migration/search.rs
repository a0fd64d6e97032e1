//! Retires the stored searches that this version would play differently.

use crate::bots::network::Network;
use crate::bots::{BotSpec, Kind};
use serde_json::Value as Json;

const NO_INFERENCE: &str = "it searched without inference (`infer=0`), which this version no longer does";
const FIRST_NETWORK: &str =
    "it searched with a network of format 1, in a way that this version no longer has";
const JUMP_IN: &str = "its search took a jump-in for a free choice, which this version no longer does";
/// Only the file tells its format, so this mark stays until somebody wants to play the bot.
pub(in crate::store) const UNREAD_NETWORK: &str = "it may have searched with a network of format 1";

/// Marks a search that can no longer be played.
pub(super) fn migrate(bot: &mut Json, jumps_in: bool) {
    if bot["params"]["infer"].as_f64() != Some(1.0) {
        bot["retired"] = NO_INFERENCE.into();
        return;
    }
    if let Some(params) = bot["params"].as_object_mut() {
        params.retain(|name, _| !Kind::Mcts.removed_params().contains(&name.as_str()));
    }
    if jumps_in {
        bot["retired"] = JUMP_IN.into();
    } else if !bot["files"].is_null() {
        bot["retired"] = UNREAD_NETWORK.into();
    } else if bot["network"] != "general" && bot["network"] != "classic-duel-2" {
        bot["retired"] = FIRST_NETWORK.into();
    }
}

/// For a bot whose files have been looked for. One whose file is missing or changed is refused for that.
pub(in crate::store) fn located(bot: &mut BotSpec) {
    if bot.retired.as_deref() == Some(UNREAD_NETWORK) {
        bot.retired = matches!(bot.load_network(), Ok(Network::Early(_))).then(|| FIRST_NETWORK.into());
    }
}
