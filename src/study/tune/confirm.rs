//! Measures a tuned bot beside the bot that it started from, on deals that the tuning did not see.

use crate::bots::{Agent, BotSpec};
use crate::engine::End;
use crate::error::Result;
use crate::random::Seed;
use crate::rules::{Options, Rules};
use crate::sim::{Plan, Seating, Table};
use crate::stats::{Difference, Estimate};
use crate::store::Manifest;
use crate::study::Controls;

const CONFIRMING_GAMES: u64 = 200_000;

/// How the tuned bot and the bot it started from do against one opponent.
#[derive(Clone, Debug)]
pub struct Confirmation {
    /// The rules and the number of seats.
    pub variant: String,
    /// The bot in the other seats.
    pub opponent: String,
    /// The win rate of the bot that the tuning started from.
    pub before: Estimate,
    /// That of the result.
    pub after: Estimate,
    /// Of the games that had a winner, after tuning.
    pub(crate) fair_share: f64,
    pub(crate) gain: Difference,
    pub(crate) rules: Options,
    /// The share of the games that the turn limit ended.
    pub(crate) cut_off: f64,
}

pub(super) fn duplicate_table(rules: &Rules, hero: &BotSpec, rival: &BotSpec) -> Result<Table> {
    let mut players = vec![Agent::of_spec(rival, rules)?; rules.sides];
    players[0] = Agent::of_spec(hero, rules)?;
    Ok(Table::new(rules.clone(), players, Seating::Duplicate))
}

/// Without a `start`, each variant's first bot is that, and any others are its opponents.
pub(super) fn confirm(
    manifest: &Manifest,
    tuned: &BotSpec,
    start: Option<&BotSpec>,
    fresh_deal: u64,
    controls: &Controls,
) -> Result<Vec<Confirmation>> {
    let (variants, mut confirmations) = (&manifest.settings.variants, Vec::new());
    for variant in variants {
        let (rules, bots) = (variant.compile()?, &variant.bots[..]);
        let (start, opponents) = start.map_or((&bots[0], opponents_of_first(bots)), |start| (start, bots));
        // A short tuning gets a short trial.
        let deals = CONFIRMING_GAMES.min(manifest.games).div_ceil((variant.sides() * variants.len()) as u64);
        let is_first_of_its_name = |(at, bot): &(usize, &BotSpec)| !opponents[..*at].contains(bot);
        for (_, opponent) in opponents.iter().enumerate().filter(is_first_of_its_name) {
            let mut after = duplicate_table(&rules, tuned, opponent)?;
            after.baseline = Some(0);
            let tables = vec![duplicate_table(&rules, start, opponent)?, after];
            let plan =
                Plan::new(Seed::for_tuning(manifest.settings.seed), tables).apart(confirmations.len() as u64);
            let tallies =
                plan.totals(fresh_deal..fresh_deal + deals, controls.pool, controls.interrupt)?.tables;
            let won: f64 = (0..rules.sides).filter_map(|entry| tallies[1].entry(entry).1.value).sum();
            let cut_off: u64 = tallies.iter().map(|tally| tally.ended(End::TurnLimit).games).sum();
            confirmations.push(Confirmation {
                variant: format!("{}, {} seats", variant.label, variant.players),
                opponent: opponent.label.clone(),
                fair_share: won / rules.sides as f64,
                before: tallies[0].entry(0).1,
                after: tallies[1].entry(0).1,
                gain: tallies[1].entry_difference(&tallies[0], 0),
                rules: variant.rules.clone(),
                cut_off: cut_off as f64 / (2 * tallies[0].games()).max(1) as f64,
            });
        }
    }
    Ok(confirmations)
}

/// A bot that is named alone meets itself.
pub(super) fn opponents_of_first(bots: &[BotSpec]) -> &[BotSpec] {
    &bots[usize::from(bots.len() > 1)..]
}
