//! Applies a list of edits to the defaults, giving one variant's rules and bots.

use super::origin::origin_text;
use super::request::{Edit, Given};
use crate::bots::BotSpec;
use crate::cards::MAX_SEATS;
use crate::error::{Error, Result, refuse};
use crate::input::{Node, Value, count, limits};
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
pub(super) fn bot_key(key: &str) -> Option<(&str, Option<&str>)> {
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
        let last = |name: &str| edits.iter().rfind(|(key, _)| key == name).map(|(_, given)| given);
        let (rules_label, base) = match last("rules") {
            Some(Given { node: table @ Node { value: Value::Table(_), .. }, .. }) => {
                ("custom".into(), Options::from_table(table)?)
            }
            Some(given) => given.node.parse(|name| Options::find(name, &given.folder))?,
            None => ("classic".into(), Options::default()),
        };
        let is_option = |key: &str| !["rules", "bots", "players"].contains(&key) && bot_key(key).is_none();
        let (mut options, of_options) = (base.clone(), edits.iter().filter(|(key, _)| is_option(key)));
        of_options.clone().try_for_each(|(key, given)| check_option_name(key, given))?;
        let mut of_options =
            options.set_all(of_options.map(|(key, it)| (key.as_str(), &it.node)))?.into_iter();

        let default = Given::flag("greedy", "");
        let bots = last("bots").unwrap_or(&default);
        let players = match (last("players"), shared_size, bots.node.items()?.len()) {
            (Some(given), ..) => given.node.parse(|text| count(text, 2..=MAX_SEATS as u64))? as usize,
            (_, Some(size), _) => size,
            // The smallest table with partners.
            _ if options.teams.0 > 0 => 2 * options.teams.0 as usize,
            _ if command == Question::Tournament => 2,
            (.., listed) if listed > 1 && command != Question::Tune => listed.min(MAX_SEATS),
            _ => 4,
        };
        options.check_teams(players)?;
        let is_sized = last("players").is_some();
        let mut draft = Self { rules_label, base, options, players, is_sized, bots: vec![], spelled: vec![] };
        draft.seat_bots(bots, command)?;
        let seated = draft.bots.iter().map(|bot| bot.label.as_str()).collect::<Vec<_>>().join(",");
        for (key, given) in edits {
            let spelled = match key.as_str() {
                "rules" => (key.clone(), draft.rules_label.clone()),
                "players" => (key.clone(), players.to_string()),
                "bots" => (key.clone(), seated.clone()),
                _ if is_option(key) => of_options.next().unwrap_or_default(),
                _ => (key.clone(), given.node.parse(|value| draft.edit_bots(key, value, given))?),
            };
            draft.spelled.push(spelled);
        }
        if command == Question::Tournament {
            let mut labels = HashSet::new();
            draft.bots.iter_mut().for_each(|bot| bot.label = unique(&bot.label, &mut labels));
        }
        Ok(draft)
    }

    pub fn parse_bots(&self, given: &Given) -> Result<Vec<BotSpec>> {
        let items = given.node.items()?;
        if !(1..=limits::ENTRANTS).contains(&items.len()) {
            refuse!("{}: expected 1 to {} bots, found {}", given.node.place, limits::ENTRANTS, items.len());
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
        let (listed, sides) = (self.bots.len(), self.options.sides(self.players));
        let misfit = |places| Err(given.node.error(format!("{listed} bots do not fit {sides} {places}")));
        match command {
            Question::Tournament if listed < 2 => {
                refuse!("a tournament needs two or more entrants, as in --bots mcts,greedy")
            }
            Question::Tournament | Question::Tune => {}
            _ if listed <= sides => self.bots.resize(sides, self.bots[listed - 1].clone()),
            _ if sides < self.players => return misfit("teams; name one bot for each team"),
            _ if listed > MAX_SEATS => return misfit("seats; a table has at most 10"),
            _ => return misfit("seats; name fewer, or raise the number of players"),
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
        let changes = self.options.changes_from(&self.base);
        let listed: String = changes.iter().map(|(key, value)| format!(";{key}={value}")).collect();
        format!("{}{}{listed}", if changes.is_empty() { "" } else { "rules=" }, self.rules_label)
    }
}

/// Numbers a label that is taken.
pub(super) fn unique(label: &str, taken: &mut HashSet<String>) -> String {
    let mut candidates = [label.to_owned()].into_iter().chain((2..).map(|copy| format!("{label} #{copy}")));
    candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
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
