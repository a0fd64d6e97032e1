//! Settings that cannot have, or did not have, any effect on the games.

use super::TableResult;
use crate::bots::BotSpec;
use crate::input::counted;
use crate::rules::governed_by;
use crate::rules::{Options, Wild4};
use crate::sim::Variant;

/// A sentence on why `key` has no effect, if it has none in any of these variants.
pub(crate) fn idle_remark<'a>(key: &str, variants: impl IntoIterator<Item = &'a Variant>) -> Option<String> {
    let why = |it: &Variant| why_idle_among(&Vec::from_iter(it.all_bots()), key, &it.rules, it.players);
    let reasons = variants.into_iter().map(why).collect::<Option<Vec<_>>>()?;
    Some(format!("`{key}` has no effect {}.", reasons.first()?))
}

/// Words to follow "has no effect".
pub(super) fn why_idle_among(
    bots: &[&BotSpec],
    key: &str,
    rules: &Options,
    players: usize,
) -> Option<String> {
    let bots = || bots.iter().map(|bot| bot.attention());
    let lapse = match key {
        "uno_penalty" if bots().all(|it| it.forget_uno == 0.0) => Some(
            "while no bot has `forget_uno`, since they always call UNO; add --set bot.all.forget_uno=0.2",
        ),
        "uno_penalty" if bots().all(|it| it.notice_uno == 0.0) => {
            Some("while no bot notices a missed call; add --set bot.all.notice_uno=1")
        }
        "jump_in" if bots().all(|it| it.notice_jump == 0.0) => {
            Some("while no bot notices its chance; add --set bot.all.notice_jump=1")
        }
        _ => None,
    };
    lapse.map(String::from).or_else(|| rules.why_idle(key, players))
}

/// Sentences on why a variant's games were those of its baseline, and on what to change.
pub(crate) fn why_identical(table: &TableResult, base: &TableResult) -> Vec<String> {
    let both = [table.spec.variant, base.spec.variant];
    let changes = both[0].rules.changes_from(&both[1].rules);
    if changes.is_empty() {
        let words = match both[0].bots == both[1].bots {
            true => "Its settings are those of the baseline; give it another value.",
            false => {
                "The rules are the same, and the change in the bots altered none of their moves; try a larger one."
            }
        };
        return vec![words.into()];
    }
    let explain = |key: &str| idle_remark(key, both).unwrap_or_else(|| unmet(key, table, base));
    let mut reasons: Vec<String> = changes.iter().map(|(key, _)| explain(key)).collect();
    reasons.dedup();
    reasons
}

/// If a variant's one change is idle, or opens or closes a choice that the bots never make: a sentence on that.
pub(crate) fn unused_rule(table: &TableResult, base: &TableResult) -> Option<String> {
    let reasons = table.with_panel().zip(base.with_panel()).map(|(table, base)| unused_at(table, base));
    reasons.collect::<Option<Vec<_>>>()?.into_iter().next()
}

fn unused_at(table: &TableResult, base: &TableResult) -> Option<String> {
    let (own, theirs) = (table.spec.variant, base.spec.variant);
    let changes = own.rules.changes_from(&theirs.rules);
    let [(key, _)] = changes.as_slice() else { return None };
    if key == "teams" && own.players == theirs.players && table.tally.lengths == base.tally.lengths {
        let words = "The bots never use the rule: a partner changes none of their games. Try --bots mcts, which plays for its team.";
        return Some(words.into());
    }
    let is_all_else_equal = (own.players, &own.bots) == (theirs.players, &theirs.bots);
    // A network reads the rules, so even an idle option can change its luck.
    let reason = idle_remark(key, [own, theirs]).or_else(|| declined(key, table, base));
    reason.filter(|_| is_all_else_equal).map(|reason| format!("The bots never use the rule: {reason}"))
}

fn declined(key: &str, table: &TableResult, base: &TableResult) -> Option<String> {
    let [own, theirs] = [table, base].map(|it| &it.spec.variant.rules);
    // These also decide which cards may be played, and whether a drawn one must be.
    let does_more =
        (own.wild4 == Wild4::Restricted) != (theirs.wild4 == Wild4::Restricted) || key == "must_play";
    let uses = |name: &str| [table, base].map(|it| it.tally.mechanic(name));
    let is_unused = governed_by(key).iter().flat_map(|name| uses(name)).all(|it| it.occurrences == 0);
    let offered = governed_by(key).iter().find(|name| uses(name).iter().any(|it| it.offered > 0))?;
    (is_unused && (!does_more || table.tally.lengths == base.tally.lengths)).then(|| {
        format!(
            "`{key}` is about the move `{offered}`, which they could make but never do. Try other --bots, without \
             `never`; `uniform` tries every move."
        )
    })
}

/// For an option that could have had an effect.
fn unmet(key: &str, table: &TableResult, base: &TableResult) -> String {
    match key.split('.').next().unwrap_or(key) {
        "points" | "knockout_points" if !table.spec.variant.rules.is_match() => {
            "Points decide nothing in a single round; add --set match_to=500.".into()
        }
        "max_turns" => "No game lasted as long as `max_turns`; try a lower one.".into(),
        "hand_limit" => "No hand grew to `hand_limit`; try a lower one.".into(),
        "table_changes" => "No game lasted until the first of `table_changes`; try an earlier turn.".into(),
        _ => declined(key, table, base).unwrap_or_else(|| {
            let games = counted(table.tally.games(), "game");
            format!("What `{key}` is about made no difference in {games}; try more --games, or other --bots.")
        }),
    }
}
