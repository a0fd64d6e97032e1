//! What a training is asked to do.

use crate::bots::network::general::{WIDE, Weights};
use crate::bots::network::{Evaluator, NARROW, Shortcuts};
use crate::bots::registry::BotKind;
use crate::bots::{BotSpec, GENERAL_NETWORK, GENERAL_NETWORKS, Never};
use crate::error::{Result, refuse};
use crate::input::{fold, quoted};
use crate::random::{Purpose, Seed, Stream};
use crate::rules::Options;
use crate::sim::Variant;
use crate::store::Manifest;
use crate::study::{Key, Request, Study};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// All that decides what a training gives.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TrainingSettings {
    pub manifest: Manifest,
    /// The bot whose network is trained further; `None` for a blank one.
    pub start: Option<BotSpec>,
    pub league: bool,
    pub any_rules: bool,
    #[serde(default)]
    pub value_only: bool,
}

impl TrainingSettings {
    pub fn of(study: &Study, request: &Request) -> Result<Self> {
        Ok(Self {
            manifest: study.manifest.clone(),
            start: match request.get(Key::Start) {
                Some(given) => given.node.parse(|name| start(name, &given.folder))?,
                None => start(GENERAL_NETWORK, Path::new(""))?,
            },
            league: request.league,
            any_rules: request.any_rules,
            value_only: request.value_only,
        })
    }

    /// A training that began with the general network of its release goes on from that one.
    pub fn keep_start_of(&mut self, stored: &Self) {
        if stored.start.as_ref().is_some_and(|bot| GENERAL_NETWORKS.contains(&bot.network.as_str())) {
            self.start.clone_from(&stored.start);
        }
    }

    pub fn is_same_study(&self, other: &Self) -> bool {
        let identity = |it: &Self| {
            let start = it.start.clone().map(|bot| (bot.label, Vec::from_iter(bot.files.into_values())));
            (start, it.league, it.any_rules, it.value_only)
        };
        self.manifest.differences_from(&other.manifest).is_empty() && identity(self) == identity(other)
    }

    /// By variant: those of the general network, which do not change as the training goes on.
    pub fn shortcuts(&self) -> Result<Vec<Shortcuts>> {
        let network = network_bot(GENERAL_NETWORK, Path::new(""))?.load_network()?;
        let of_variant = |variant: &Variant| match variant.compile()? {
            _ if self.any_rules || self.value_only => Ok(Shortcuts::default()),
            rules => Ok(Evaluator::new(&network, Never::NONE, &rules).find_shortcuts(&rules)),
        };
        self.manifest.settings.variants.iter().map(of_variant).collect()
    }

    pub fn first_weights(&self) -> Result<Weights> {
        let Some(bot) = &self.start else {
            return Ok(blank(&mut Seed::for_tuning(self.manifest.settings.seed).stream(Purpose::Tuning)));
        };
        let weights = bot.load_network()?.to_weights().map_err(|error| error.at(quoted(&bot.network)));
        weights.map_err(|error| error.advise(format!("Leave out --start to begin with `{GENERAL_NETWORK}`.")))
    }
}

fn start(name: &str, folder: &Path) -> Result<Option<BotSpec>> {
    if fold(name) == "blank" {
        return Ok(None);
    } else if !fold(name).ends_with(".toml") {
        return network_bot(name, folder).map(Some);
    }
    let bot = BotSpec::parse(name, folder, &Options::default(), 4)?;
    if !bot.kind.uses_network() {
        refuse!(
            "{} has no network; give a file from `tune --method network`, or `{GENERAL_NETWORK}`",
            quoted(name)
        );
    }
    Ok(Some(BotSpec { strategy_files: bot.strategy_files, ..network_bot(&bot.network, &bot.folder)? }))
}

pub(crate) fn network_bot(name: &str, folder: &Path) -> Result<BotSpec> {
    let mut bot = BotSpec::new(BotKind::Network);
    bot.label = bot.change("network", name, folder)?;
    Ok(bot)
}

/// Features start at zero, so one that training never meets says nothing. The first is always on, as is the first trait.
fn blank(stream: &mut Stream) -> Weights {
    let mut weights = Weights::zeroed();
    weights.rows_mut()[0].fill_with(|| stream.unit() as f32 * 0.3);
    for head in &mut weights.heads_mut()[0] {
        head.as_flattened_mut()[..WIDE * NARROW].fill_with(|| (stream.unit() as f32 - 0.5) * 0.4);
        head[WIDE + 1].fill_with(|| (stream.unit() as f32 - 0.5) * 0.6);
    }
    weights
}
