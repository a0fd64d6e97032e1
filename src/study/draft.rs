//! Applies a list of edits to the defaults, giving one variant's rules and bots.

use super::origin::origin_text;
use super::request::{Edit, Given};
use crate::bots::BotSpec;
use crate::cards::MAX_SEATS;
use crate::error::{Error, Result, refuse};
use crate::input::{Value, count, limits};
use crate::rules::{Options, unknown_in_rules};
use crate::sim::Question;
use std::collections::HashSet;

/// Edits applied to the defaults.
pub(super) struct Draft {
    rules_label: String,
    base: Options,
    pub options: Options,
    pub players: usize,
    /// Whether an edit gave the number of players.
    pub is_sized: bool,
    pub bots: Vec<BotSpec>,
    /// Each edit in its standard spelling.
    pub spelled: Vec<(String, String)>,
}

/// The two parts after `bot.` in `bot.0.forget_uno`: which bots, and the parameter unless they are replaced.
fn bot_key(key: &str) -> Option<(&str, Option<&str>)> {
    let rest = key.strip_prefix("bot.").or(key.strip_prefix("bots."))?;
    Some(rest.split_once('.').map_or((rest, None), |(bots, parameter)| (bots, Some(parameter))))
}

/// Applies each `bot.all.PARAMETER` to a bot that is not in the list, if it has that parameter.
pub(super) fn edit_like_all(bot: &mut BotSpec, edits: &[&Edit]) -> Result<()> {
    for (key, given) in edits {
        let Some(("all" | "*", Some(parameter))) = bot_key(key) else { continue };
        let has_it = match parameter {
            "never" => true,
            "network" => bot.kind.uses_network(),
            _ => bot.param(parameter).is_some(),
        };
        if has_it {
            given.node.parse(|value| bot.change(parameter, value, &given.folder))?;
        }
    }
    Ok(())
}

impl Draft {
    /// `shared_size` is the number of players, unless an edit gives one.
    pub fn new(edits: &[&Edit], command: Question, shared_size: Option<usize>) -> Result<Self> {
        let base = Options::default();
        let spelled = edits.iter().map(|(key, _)| (key.clone(), String::new())).collect();
        let mut draft = Self {
            rules_label: "classic".into(),
            options: base.clone(),
            base,
            players: 0,
            is_sized: false,
            bots: Vec::new(),
            spelled,
        };
        let last = |name: &str| edits.iter().rposition(|(key, _)| key == name).map(|at| (at, &edits[at].1));
        if let Some((at, given)) = last("rules") {
            (draft.rules_label, draft.base) = match given.node.value {
                Value::Table(_) => ("custom".into(), Options::from_table(&given.node)?),
                _ => given.node.parse(|name| Options::find(name, &given.folder))?,
            };
            (draft.options, draft.spelled[at].1) = (draft.base.clone(), draft.rules_label.clone());
        }
        let is_about_bots = |key: &str| bot_key(key).is_some();
        let is_option = |key: &str| !["rules", "bots", "players"].contains(&key) && !is_about_bots(key);
        let of_options = || edits.iter().enumerate().filter(|(_, (key, _))| is_option(key));
        of_options().try_for_each(|(_, (key, given))| check_option_name(key, given))?;
        let spelled =
            draft.options.set_all(of_options().map(|(_, (key, given))| (key.as_str(), &given.node)))?;
        of_options().zip(spelled).for_each(|((at, _), spelled)| draft.spelled[at] = spelled);

        let lists_entrants = matches!(command, Question::Tournament | Question::Tune);
        let listed =
            last("bots").map(|(_, given)| given.node.items()).transpose()?.map_or(1, |bots| bots.len());
        let own_size = match command {
            // The smallest table with partners.
            _ if draft.options.teams.0 > 0 => 2 * draft.options.teams.0 as usize,
            Question::Tournament => 2,
            _ if listed <= 1 || lists_entrants => 4,
            _ => listed.min(MAX_SEATS),
        };
        draft.is_sized = last("players").is_some();
        draft.players = match last("players") {
            Some((_, given)) => given.node.parse(|text| count(text, 2..=MAX_SEATS as u64))? as usize,
            None => shared_size.unwrap_or(own_size),
        };
        last("players").into_iter().for_each(|(at, _)| draft.spelled[at].1 = draft.players.to_string());
        draft.options.check_teams(draft.players)?;
        let default = Given::flag("greedy", "");
        draft.seat_bots(last("bots").map_or(&default, |(_, given)| given), command)?;
        if let Some((at, _)) = last("bots") {
            draft.spelled[at].1 =
                draft.bots.iter().map(|bot| bot.label.as_str()).collect::<Vec<_>>().join(",");
        }
        for (at, (key, given)) in edits.iter().enumerate().filter(|(_, (key, _))| is_about_bots(key)) {
            draft.spelled[at].1 = given.node.parse(|value| draft.edit_bots(key, value, given))?;
        }
        if command == Question::Tournament {
            let mut labels = HashSet::new();
            draft.bots.iter_mut().for_each(|bot| bot.label = unique(&bot.label, &mut labels));
        }
        Ok(draft)
    }

    pub fn parse_bots(&self, given: &Given) -> Result<Vec<BotSpec>> {
        let items = given.node.items()?;
        if items.is_empty() || items.len() > limits::ENTRANTS {
            return Err(given.node.error(format!(
                "expected 1 to {} bots, found {}",
                limits::ENTRANTS,
                items.len()
            )));
        }
        items.iter().map(|bot| bot.parse(|text| self.parse_bot(text, given))).collect()
    }

    /// Only the user's own words can name a program to start.
    fn parse_bot(&self, text: &str, given: &Given) -> Result<BotSpec> {
        let bot = BotSpec::parse(text, &given.folder, &self.options, self.players)?;
        Ok(BotSpec { may_start: bot.may_start && given.is_flag, ..bot })
    }

    fn seat_bots(&mut self, given: &Given, command: Question) -> Result<()> {
        self.bots = self.parse_bots(given)?;
        let (listed, players) = (self.bots.len(), self.options.sides(self.players));
        match command {
            Question::Tournament if listed < 2 => {
                refuse!("a tournament needs two or more entrants, as in --bots mcts,greedy")
            }
            Question::Tournament | Question::Tune => {}
            _ if listed > players && players < self.players => {
                return Err(given
                    .node
                    .error(format!("{listed} bots do not fit {players} teams; name one bot for each team")));
            }
            _ if listed > players => {
                let fix = if listed > MAX_SEATS {
                    "a table has at most 10"
                } else {
                    "name fewer, or raise the number of players"
                };
                return Err(given.node.error(format!("{listed} bots do not fit {players} seats; {fix}")));
            }
            _ => self.bots.resize(players, self.bots[listed - 1].clone()),
        }
        Ok(())
    }

    /// `bot.0=mcts`, `bot.0.forget_uno=0.2` or `bot.all.forget_uno=0.2`. Returns the value's standard spelling.
    fn edit_bots(&mut self, key: &str, value: &str, given: &Given) -> Result<String> {
        let (chosen, parameter) = bot_key(key).unwrap_or_default();
        let entries = match chosen {
            "all" | "*" => 0..self.bots.len(),
            entry => {
                let within = |error: Error| {
                    error.at(format!("`{key}` must be bot.N.PARAMETER or bot.all.PARAMETER; for N"))
                };
                let entry = count(entry, 0..=self.bots.len() as u64 - 1).map_err(within)? as usize;
                entry..entry + 1
            }
        };
        let mut spelled = String::new();
        for entry in entries {
            let Some(parameter) = parameter else {
                self.bots[entry] = self.parse_bot(value, given)?;
                spelled = self.bots[entry].label.clone();
                continue;
            };
            spelled = self.bots[entry].change(parameter, value, &given.folder)?;
            self.bots[entry].may_start &= given.is_flag || parameter != "command";
        }
        Ok(spelled)
    }

    pub fn remarks_on_new_ranks(&self) -> Vec<String> {
        self.options.remarks_on_new_ranks(&self.base)
    }

    /// The preset or rules file, and what was changed in it.
    pub fn origin(&self) -> String {
        origin_text(&self.rules_label, &self.options.changes_from(&self.base))
    }

    /// For a variant that has no name and varies nothing.
    pub fn label(&self) -> String {
        match self.options.changes_from(&self.base).as_slice() {
            [] => self.rules_label.clone(),
            changes => changes.iter().fold(format!("rules={}", self.rules_label), |label, (key, value)| {
                format!("{label};{key}={value}")
            }),
        }
    }
}

/// Numbers a label that is taken.
pub(super) fn unique(label: &str, taken: &mut HashSet<String>) -> String {
    let mut candidate = label.to_owned();
    for copy in 2.. {
        if taken.insert(candidate.clone()) {
            break;
        }
        candidate = format!("{label} #{copy}");
    }
    candidate
}

/// A study can set more than rule options, so its list of what is valid is longer.
pub(super) fn check_option_name(key: &str, given: &Given) -> Result<()> {
    let names = Options::names();
    if key.contains('.') || names.iter().any(|name| name.split('.').next() == Some(key)) {
        return Ok(());
    }
    let valid = [&names[..], &["rules", "players", "bot.N.PARAMETER"]].concat();
    Err(unknown_in_rules("option", key, &valid, &[]).at(&given.node.place))
}
