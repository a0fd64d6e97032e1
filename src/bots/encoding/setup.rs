//! What all games of one rule set share.

use super::Encoding;
use crate::cards::MAX_SEATS;
use crate::error::{Error, refuse};
use crate::input::fold;
use crate::rules::{Options, Rules};
use std::sync::{Arc, OnceLock};

/// Rules, with their encoding.
pub struct Setup {
    pub(crate) rules: Rules,
    pub(crate) encoding: Arc<Encoding>,
    /// Version 1, in whose numbers a game keeps its actions.
    pub(crate) numbering: Arc<Encoding>,
    /// The same rules in the other version.
    twin: OnceLock<Arc<Setup>>,
}

impl Setup {
    /// With version 1 of the encoding.
    pub fn of(rules: Rules) -> Arc<Self> {
        let numbering = Arc::new(Encoding::of(&rules, 1));
        Arc::new(Self { encoding: numbering.clone(), numbering, rules, twin: OnceLock::new() })
    }

    /// The same rules, with this version of the encoding.
    pub fn with_encoding(self: &Arc<Self>, version: u64) -> Result<Arc<Self>, Error> {
        Ok(self.using(Encoding::check_version(version).map_err(|error| error.at("encoding"))?).clone())
    }

    #[inline(always)]
    pub(crate) fn using(self: &Arc<Self>, version: u32) -> &Arc<Self> {
        let twin = || {
            let (rules, numbering) = (self.rules.clone(), self.numbering.clone());
            Arc::new(Self {
                encoding: Encoding::of(&rules, version).into(),
                rules,
                numbering,
                twin: OnceLock::new(),
            })
        };
        if version == self.encoding.version() { self } else { self.twin.get_or_init(twin) }
    }

    /// Without `players`, the table is the smallest that suits the teams, or else has `usual_players`.
    pub fn new(
        name: &str,
        changes: &[(String, String)],
        players: Option<usize>,
        usual_players: usize,
    ) -> Result<Arc<Self>, Error> {
        let is_about_bots = |key: &str| matches!(fold(key).split_once('.'), Some(("bot" | "bots", _)));
        if let Some((key, _)) = changes.iter().find(|(key, _)| is_about_bots(key)) {
            refuse!("set: `{key}` is no rule option; put it in the bot's name, as in greedy:forget_uno=0.2");
        }
        let options = Options::find_and_change(name, changes)?;
        let usual = if options.teams.0 > 0 { 2 * options.teams.0 as usize } else { usual_players };
        Rules::compile(options, players.unwrap_or(usual.clamp(2, MAX_SEATS))).map(Self::of)
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Their action numbers and features.
    pub fn encoding(&self) -> &Encoding {
        &self.encoding
    }

    /// The names of the columns of the hidden state.
    pub fn hidden_features(&self) -> &[String] {
        &self.encoding.hidden_features
    }

    /// The options as records hold them.
    pub fn rules_json(&self) -> String {
        self.rules.json().to_string()
    }
}
