//! Settings that cannot have any effect on the games.

use crate::sim::Variant;

/// A sentence on why `key` has no effect, if it has none in any of these variants.
pub(crate) fn idle_remark<'a>(key: &str, variants: impl IntoIterator<Item = &'a Variant>) -> Option<String> {
    let reasons = variants.into_iter().map(|variant| why_idle(key, variant)).collect::<Option<Vec<_>>>()?;
    Some(format!("`{key}` has no effect {}.", reasons.first()?))
}

fn why_idle(key: &str, variant: &Variant) -> Option<String> {
    let mut bots = variant.bots.iter().chain(variant.skill.iter().flatten());
    let is_never_due = key == "uno_penalty" && bots.all(|bot| bot.attention().forget_uno == 0.0);
    is_never_due
        .then(|| "while no bot has `forget_uno`".to_owned())
        .or_else(|| variant.rules.why_idle(key, variant.players))
}
