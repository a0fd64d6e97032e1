//! `tune`: fits a bot to a rule set on deals that no other command plays, and confirms the gain on fresh ones.

mod adam;
mod destination;
mod lesson;
mod network;
mod weights;

use super::{Controls, Key, Request, Study};
use crate::bots::{BotSpec, Brain, Kind};
use crate::error::{Error, Result, refuse};
use crate::input::quoted;
use crate::random::Seed;
use crate::rules::Rules;
use crate::sim::{Plan, Player, Seating, Table, Variant};
use crate::stats::{Difference, Estimate};
use destination::Destination;
use lesson::Lesson;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

const CONFIRMING_GAMES: u64 = 200_000;
/// A bot that learns to stall would use up the training on a few endless games.
const LONGEST_GAME: u32 = 500;

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Weights,
    Network,
}

/// How the tuned bot and the bot it started from do against one opponent, on fresh deals.
pub(crate) struct Confirmation {
    pub variant: String,
    pub opponent: String,
    pub before: Estimate,
    pub after: Estimate,
    pub gain: Difference,
}

pub(crate) struct Tuned {
    pub path: PathBuf,
    pub start: String,
    pub confirmations: Vec<Confirmation>,
}

pub(crate) fn tune(study: &Study, request: &Request, controls: &Controls) -> Result<Tuned> {
    let method = if request.choice(Key::Method, &["weights", "network"])? == Some(1) {
        Method::Network
    } else {
        Method::Weights
    };
    let mut manifest = study.manifest.clone();
    if request.get(Key::Games).is_none() {
        manifest.games = if method == Method::Network { 2_000_000 } else { 20_000_000 };
    }
    let (variants, seed) = (&manifest.settings.variants, Seed::for_tuning(manifest.settings.seed));
    let start = &variants[0].bots[0];
    if method == Method::Weights && start.kind != Kind::Greedy {
        refuse!(
            "the first bot is the one to tune, and must be `greedy` or a file built on it, not {}",
            quoted(&start.label)
        );
    }
    let lessons =
        variants.iter().filter(|_| method == Method::Network).map(lesson).collect::<Result<Vec<_>>>()?;
    let destination =
        Destination::prepare(study, method == Method::Network).map_err(Error::into_bad_input)?;

    let mut trained = None;
    let (bot, fresh_deal) = match method {
        Method::Weights => weights::fit(variants, seed, manifest.games, controls)?,
        Method::Network => {
            let progress = |games| {
                (controls.progress)(games, manifest.games);
                if controls.interrupt.load(Ordering::Relaxed) {
                    Err(Error::interrupted("interrupted"))
                } else {
                    Ok(())
                }
            };
            let (network, deals) =
                controls.pool.install(|| network::train(&lessons, seed, manifest.games, progress))?;
            let trained = trained.insert(destination.draft_network(&network)?);
            (network_bot(trained.draft.path())?, deals)
        }
    };
    let games = CONFIRMING_GAMES.min(manifest.games);
    let confirmations = confirm(variants, method, &bot, seed, (fresh_deal, games), controls)?;
    let command = manifest.reproduction(None).replacen("unolab run", "unolab tune", 1);
    let (path, settings) = (destination.strategy.clone(), settings_text(&bot, &destination.network_path()));
    destination.write(&comments_text(&command, &confirmations), &settings, trained)?;
    Ok(Tuned { path, start: start.label.clone(), confirmations })
}

fn with_short_games(variant: &Variant) -> Result<Rules> {
    let mut short = variant.rules.clone();
    let longest_round = LONGEST_GAME.max(20 * short.hand_size.0);
    short.max_turns.0 = short.max_turns.0.min(longest_round * (1 + short.match_to.0.div_ceil(100)));
    Rules::compile(short, variant.players)
}

fn lesson(variant: &Variant) -> Result<Lesson> {
    let rules = with_short_games(variant)?;
    let opponent = |bot: &BotSpec| match bot.brain(&rules)? {
        Brain::Policy(policy) => Ok(policy),
        Brain::Boxed { .. } => refuse!(
            "a network trains against `greedy`, `random` and files built on them, not {}",
            quoted(&bot.label)
        ),
    };
    let opponents = variant.bots.iter().map(opponent).collect::<Result<_>>()?;
    Ok(Lesson { rules, opponents })
}

fn network_bot(path: &Path) -> Result<BotSpec> {
    let mut bot = BotSpec::new(Kind::Network);
    bot.change(
        "network",
        &path.file_name().unwrap_or_default().to_string_lossy(),
        path.parent().unwrap_or(Path::new("")),
    )?;
    Ok(bot)
}

fn duplicate_table(rules: &Rules, hero: &BotSpec, rival: &BotSpec) -> Result<Table> {
    let mut players = vec![Player::of_spec(rival, rules)?; rules.sides];
    players[0] = Player::of_spec(hero, rules)?;
    Ok(Table::new(rules.clone(), players, Seating::Duplicate))
}

fn confirm(
    variants: &[Variant],
    method: Method,
    tuned: &BotSpec,
    seed: Seed,
    (fresh_deal, games): (u64, u64),
    controls: &Controls,
) -> Result<Vec<Confirmation>> {
    let mut confirmations = Vec::new();
    for variant in variants {
        let (rules, start) = (variant.compile()?, &variant.bots[0]);
        let opponents = if method == Method::Weights && variant.bots.len() > 1 {
            &variant.bots[1..]
        } else {
            &variant.bots[..1]
        };
        for opponent in opponents {
            let mut after = duplicate_table(&rules, tuned, opponent)?;
            after.baseline = Some(0);
            let plan = Plan::new(seed, vec![duplicate_table(&rules, start, opponent)?, after]);
            let deals = games.div_ceil((variant.sides() * variants.len()) as u64);
            let tallies =
                plan.totals(fresh_deal..fresh_deal + deals, controls.pool, controls.interrupt)?.tables;
            confirmations.push(Confirmation {
                variant: format!("{}, {} seats", variant.label, variant.players),
                opponent: opponent.label.clone(),
                before: tallies[0].entry(0).1,
                after: tallies[1].entry(0).1,
                gain: tallies[1].entry_difference(&tallies[0], 0),
            });
        }
    }
    Ok(confirmations)
}

fn comments_text(command: &str, confirmations: &[Confirmation]) -> String {
    let mut text = format!("# Written by `{}`\n", command.replace(char::is_control, " "));
    let percent = |estimate: Estimate| 100.0 * estimate.value.unwrap_or(0.0);
    for Confirmation { variant, opponent, before, after, .. } in confirmations {
        _ = writeln!(
            text,
            "# {variant}, against {opponent}, on fresh deals: {:.1}% before, {:.1}% after.",
            percent(*before),
            percent(*after)
        );
    }
    text
}

fn settings_text(bot: &BotSpec, network: &Path) -> String {
    let mut text = "format = 1\n".to_owned();
    if bot.kind == Kind::Network {
        let name = network.file_name().unwrap_or_default().to_string_lossy();
        _ = writeln!(text, "bot = \"mcts\"\nnetwork = {}", toml::Value::from(&*name));
        return text;
    }
    text += "bot = \"greedy\"\n";
    if !bot.never.is_empty() {
        _ = writeln!(text, "never = \"{}\"", bot.never.join("+"));
    }
    for param in bot.kind.params() {
        _ = writeln!(text, "{} = {:?}", param.name, bot.param(param.name).unwrap_or(param.default));
    }
    text
}
